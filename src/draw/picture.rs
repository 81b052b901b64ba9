//! Pixels in the CPU's memory.

/// Pixels in the CPU's memory.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Picture {
    /// Width and height.
    pub size: [u32; 2],
    /// Four bytes of sRGB and straight alpha for each pixel, row by row from the top left. A
    /// [`Shot`](crate::Shot) can ask for premultiplied alpha.
    pub rgba: Vec<u8>,
}

/// Pixels of linear light, after exposure and bloom and before tone mapping.
#[derive(Clone, PartialEq)]
#[non_exhaustive]
pub struct LinearPicture {
    /// Width and height.
    pub size: [u32; 2],
    /// Premultiplied colour and alpha for each pixel, row by row from the top left. Added light
    /// has colour and no alpha.
    pub rgba: Vec<f32>,
}

impl Picture {
    /// Many blends may have rounded the alpha down.
    pub(super) fn of_opaque(size: [u32; 2], mut rgba: Vec<u8>) -> Self {
        rgba.iter_mut().skip(3).step_by(4).for_each(|alpha| *alpha = 255);
        Self { size, rgba }
    }

    /// Straight alpha cannot hold light that covers nothing, so added light takes the least alpha
    /// that carries it. Multiplying by that alpha gives the same bytes back.
    pub(super) fn of_premultiplied(size: [u32; 2], mut rgba: Vec<u8>) -> Self {
        for pixel in rgba.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| pixel[3] < 255) {
            let alpha = u32::from(pixel.iter().copied().fold(0, u8::max));
            *pixel = pixel.map(|part| ((255 * u32::from(part) + alpha / 2) / alpha.max(1)) as u8);
            pixel[3] = alpha as u8;
        }
        Self { size, rgba }
    }
}

impl LinearPicture {
    pub(super) fn of_opaque(size: [u32; 2], bytes: Vec<u8>) -> Self {
        let mut picture = Self::of_premultiplied(size, bytes);
        picture.rgba.iter_mut().skip(3).step_by(4).for_each(|alpha| *alpha = 1.0);
        picture
    }

    pub(super) fn of_premultiplied(size: [u32; 2], bytes: Vec<u8>) -> Self {
        let floats = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes);
        Self { size, rgba: floats.collect() }
    }
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Picture({}x{})", self.size[0], self.size[1])
    }
}

impl std::fmt::Debug for LinearPicture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "LinearPicture({}x{})", self.size[0], self.size[1])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_light_and_cover_comes_back_over_black() {
        for (light, cover) in (0..=255).flat_map(|light| (0..=255).map(move |cover| (light, cover)))
        {
            let rgba = Picture::of_premultiplied([1, 1], vec![light, light / 3, 0, cover]).rgba;
            let over_black =
                |part: u8| (f32::from(part) * f32::from(rgba[3]) / 255.0).round() as u8;
            assert_eq!([over_black(rgba[0]), over_black(rgba[1])], [light, light / 3]);
            assert_eq!(rgba[3], light.max(cover));
        }
    }
}
