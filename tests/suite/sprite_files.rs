//! Images as sprites. Pillow, tifffile and ImageMagick wrote those in `tests/images`: each has three
//! by two blocks of eight pixels, and a name that begins with what they hold.

use std::path::PathBuf;

use motes::scene::Sprite;
use motes::{Mode, Picture, Scene, Simulation};
use proptest::prelude::*;

use crate::points_files::{config, input_error, mutated};
use crate::support::*;

const COLORS: [[u8; 3]; 6] =
    [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255], [255, 170, 0], [85, 0, 170]];
const GREYS: [u8; 6] = [0, 85, 170, 255, 170, 85];
const ALPHAS: [u8; 6] = [255, 51, 255, 153, 255, 102];

fn images() -> Vec<(String, Vec<u8>)> {
    let entries = std::fs::read_dir("tests/images").unwrap();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let name = |path: &PathBuf| path.file_name().unwrap().to_str().unwrap().to_owned();
    paths.iter().map(|path| (name(path), std::fs::read(path).unwrap())).collect()
}

fn block(name: &str, index: usize) -> [u8; 4] {
    let [r, g, b] = if name.starts_with("grey") { [GREYS[index]; 3] } else { COLORS[index] };
    [r, g, b, if name.contains("alpha") { ALPHAS[index] } else { 255 }]
}

fn sprite([width, height]: [u32; 2], color: impl Fn(u32, u32) -> [u8; 4]) -> Sprite {
    let rgba = (0..width * height).flat_map(|at| color(at % width, at / width));
    Sprite::from_rgba([width, height], rgba.collect()).unwrap()
}

/// One particle of `side` pixels, which fills the picture.
fn picture(gpu: &Gpu, sprite: Sprite, side: u32, keys: &str) -> Picture {
    let source = format!(
        "camera.projection = 'clip'\n[[emitter]]\ncount = 1\nlife = 1\nsize = {side}\n{keys}"
    );
    let mut scene = Scene::parse(&source).unwrap();
    scene.emitters[0].sprite = sprite;
    gpu.picture_at(&scene, Mode::ClosedForm, 0.0, [side; 2])
}

/// An uncompressed big-endian TIFF of RGB with associated alpha.
fn tiff([width, height]: [u32; 2], bits: u32, pixels: &[u8]) -> Vec<u8> {
    let length = pixels.len() as u32;
    let tags: [u16; 8] = [256, 257, 258, 262, 273, 277, 279, 338];
    let values = [width, height, bits, 2, 8, 4, length, 1];
    let mut file = [b"MM\0*", &(8 + length).to_be_bytes()[..], pixels, &[0, 8]].concat();
    for (tag, value) in tags.into_iter().zip(values) {
        let (kind, value) = if value <= 0xffff { (3, value << 16) } else { (4, value) };
        file.extend(
            [&tag.to_be_bytes()[..], &[0, kind, 0, 0, 0, 1], &value.to_be_bytes()].concat(),
        );
    }
    [file, vec![0; 4]].concat()
}

#[test]
fn every_kind_of_png_and_tiff_gives_its_pixels() {
    let lossless: Vec<_> =
        images().into_iter().filter(|(name, _)| !name.ends_with("jpg")).collect();
    assert_eq!(lossless.len(), 15);
    for (name, bytes) in lossless {
        let expected = sprite([24, 16], |x, y| block(&name, (y / 8 * 3 + x / 8) as usize));
        assert_eq!(Sprite::from_bytes(&bytes).expect(&name), expected, "{name}");
    }
}

#[test]
#[cfg(feature = "more-images")]
fn the_usual_textures_give_their_pixels() {
    use image::ImageFormat::{Bmp, Gif, OpenExr, Tga, WebP};
    let encoded = |image: image::DynamicImage, format| {
        let mut file = std::io::Cursor::new(Vec::new());
        image.write_to(&mut file, format).unwrap();
        Sprite::from_bytes(file.get_ref()).unwrap()
    };
    for (format, name) in [(Bmp, "alpha"), (Tga, "alpha"), (WebP, "alpha"), (Gif, "opaque")] {
        let image =
            image::RgbaImage::from_fn(3, 2, |x, y| block(name, (3 * y + x) as usize).into());
        assert_eq!(
            encoded(image.into(), format),
            sprite([3, 2], |x, y| block(name, (3 * y + x) as usize)),
            "{format:?}"
        );
    }

    // Premultiplied linear light: half cover of sRGB's middle grey, light that covers nothing, and too much.
    let light = [0.108, 0.108, 0.108, 0.5, 0.2, 0.0, 0.0, 0.0, 9.0, 9.0, 0.0, 1.0];
    let straight = [[128, 128, 128, 128], [255, 0, 0, 51], [255, 255, 0, 255]];
    let exr = image::Rgba32FImage::from_raw(3, 1, light.into()).unwrap();
    assert_eq!(encoded(exr.into(), OpenExr), sprite([3, 1], |x, _| straight[x as usize]));

    // One block of DXT1, all of its first colour, which is red.
    let mut words = [0_u32; 34];
    words[..5].copy_from_slice(&[u32::from_le_bytes(*b"DDS "), 124, 0x1007, 4, 4]);
    words[19..22].copy_from_slice(&[32, 4, u32::from_le_bytes(*b"DXT1")]);
    words[32] = 0xf800;
    let dds = Sprite::from_bytes(words.map(u32::to_le_bytes).as_flattened()).unwrap();
    assert_eq!(dds, sprite([4, 4], |_, _| [255, 0, 0, 255]));
}

#[test]
fn a_jpeg_is_drawn_upright_in_its_colours() {
    let gpu = Gpu::new();
    for name in ["color-turned.jpg", "color-cmyk.jpg", "grey.jpg"] {
        let picture = picture(&gpu, Sprite::load(format!("tests/images/{name}")).unwrap(), 48, "");
        for index in 0..6 {
            let [r, g, b, _] = block(name, index as usize).map(|byte| f32::from(byte) / 255.0);
            assert_color(pixel(&picture, 8 + index % 3 * 16, 12 + index / 3 * 24), [r, g, b]);
        }
    }
}

#[test]
fn associated_alpha_leaves_no_dark_edge() {
    let file =
        tiff([5, 1], 8, &[[51, 0, 0, 51], [0; 4], [0; 4], [0; 4], [0, 0, 204, 204]].concat());
    let straight =
        [[255, 0, 0, 51], [255, 0, 0, 0], [51, 0, 204, 0], [0, 0, 255, 0], [0, 0, 255, 204]];
    assert_eq!(Sprite::from_bytes(&file).unwrap(), sprite([5, 1], |x, _| straight[x as usize]));
}

#[test]
fn a_sprite_of_any_shape_keeps_its_halves_when_it_shrinks() {
    let gpu = Gpu::new();
    let halves = |is_first| if is_first { [255, 0, 0, 255] } else { [0, 0, 255, 255] };
    let tall = |size: [u32; 2]| sprite(size, |_, y| halves(y < size[1] / 2));
    let wide = |size: [u32; 2]| sprite(size, |x, _| halves(x < size[0] / 2));
    for (sprite, keys) in [
        (tall([1, 94]), "mipmaps = true"),
        (wide([150, 1]), "mipmaps = true\norder = 'depth'"),
        (tall([111, 70]), "mipmaps = true\nflipbook = { columns = 3, blend = false }"),
    ] {
        let picture = picture(&gpu, sprite, 32, keys);
        assert_color(pixel(&picture, 6, 6), [1.0, 0.0, 0.0]);
        assert_color(pixel(&picture, 25, 25), [0.0, 0.0, 1.0]);
    }
}

#[test]
fn an_image_past_a_limit_is_refused_by_its_header() {
    let mut jpeg = std::fs::read("tests/images/grey.jpg").unwrap();
    let frame = jpeg.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    jpeg[frame + 5..][..4].fill(0xff);
    for (file, words) in [
        (jpeg, "65535x65535"),
        (tiff([16_385, 1], 8, &[0; 4]), "16384 pixels a side"),
        (tiff([8193, 8192], 8, &[0; 4]), "67108864 in all"),
        (tiff([8192, 8192], 32, &[0; 4]), "512 MiB"),
        (tiff([64, 64], 8, &[0; 4]), "cannot read the sprite"),
        (b"8BPS, and so on and on".to_vec(), "not a PNG, JPEG"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\x04CgBI".to_vec(), "for iOS"),
    ] {
        let error = input_error(Sprite::from_bytes(&file)).to_string();
        assert!(error.contains(words), "{error}");
    }

    let gpu = Gpu::new();
    let mut scene = emitter("count = 1; life = 1");
    scene.emitters[0].sprite = sprite([8193, 1], |_, _| [255; 4]);
    let error = input_error(Simulation::new(&gpu.device, &gpu.queue, &scene));
    assert!(error.problem().contains("8193x1") && error.problem().contains("8192"), "{error}");
}

proptest! {
    #![proptest_config(config(1500))]

    #[test]
    fn a_damaged_image_gives_a_sprite_or_advice(
        file in mutated(images().into_iter().map(|(_, bytes)| bytes).collect()),
    ) {
        match Sprite::from_bytes(&file) {
            Ok(sprite) => {
                let mut scene = emitter("count = 1; life = 1");
                scene.emitters[0].sprite = sprite;
                prop_assert!(scene.validate().is_ok());
            }
            outcome => prop_assert!(!input_error(outcome).cure().is_empty()),
        }
    }
}
