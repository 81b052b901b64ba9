//! Wavefront OBJ. The kept crates do not say which line is at fault, and few of its words matter.

use glam::{DVec3, Vec2, Vec3, Vec4};

use super::mtl::{Material, Materials};
use super::triangles::{
    Companions, Corner, MOST_TRIANGLES, MOST_VERTICES, Triangles, origin_near, too_many_vertices,
};
use crate::bounds::check_vector;
use crate::color::to_linear;
use crate::error::{Faults, InputError};

pub fn read(bytes: &[u8], companions: Companions<'_>) -> Result<Triangles, InputError> {
    // Names and comments may be in any encoding.
    let (source, ..) = encoding_rs::UTF_8.decode(bytes);
    let first = source.lines().find_map(|line| line.strip_prefix("v "));
    let mut coordinates =
        first.unwrap_or_default().split_whitespace().map(|word| word.parse().unwrap_or(0.0));
    let origin = origin_near(std::array::from_fn(|_| coordinates.next().unwrap_or(0.0_f64)).into());

    let near = triangles(&source, origin, companions)?;
    // One that reaches back toward zero is just large, and has its finest digits there.
    let reaches_back = |corner: &Vec3| {
        (corner.abs().as_dvec3().cmpgt(0.5 * origin.abs()) & origin.cmpne(DVec3::ZERO)).any()
    };
    if near.positions.as_flattened().iter().any(reaches_back) {
        return triangles(&source, DVec3::ZERO, companions);
    }
    Ok(near)
}

/// What a face can name.
#[derive(Default)]
struct Lists {
    vertices: Vec<(Vec3, Vec4)>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
}

fn triangles(
    source: &str,
    origin: DVec3,
    companions: Companions<'_>,
) -> Result<Triangles, InputError> {
    let mut triangles = Triangles { origin, ..Triangles::default() };
    let (mut lists, mut faults) = (Lists::default(), Faults::default());
    let (mut materials, mut material) = (Materials::new(companions), Material::default());
    let mut offset = 0;
    while offset < source.len() && !faults.is_full() {
        let line = statement(&source[offset..]);
        let code = line.split('#').next().unwrap_or_default();
        let mut words = code.split_whitespace().filter(|&word| word != "\\");
        let rest =
            || line.trim().split_once(char::is_whitespace).map_or("", |(_, rest)| rest.trim());
        let place = |error: InputError| error.at(source, offset);
        match words.next() {
            // A faulty one keeps its number, so that the faces are judged rightly.
            Some("v") => lists
                .vertices
                .push(faults.keep(vertex(words, origin).map_err(place)).unwrap_or_default()),
            Some("vt") => lists.uvs.push(numbers(words).into()),
            Some("vn") => lists.normals.push(numbers(words).into()),
            Some("mtllib") => materials.read(rest()),
            Some("usemtl") => {
                material = triangles.forgive(materials.named(rest())).unwrap_or_default()
            }
            Some("f") => {
                let face = lists.face(words, &material);
                let pushed =
                    face.and_then(|face| triangles.push_face(&face, material.texture.as_ref()));
                faults.keep(pushed.map_err(place));
            }
            _ => {}
        }
        if lists.vertices.len() > MOST_VERTICES {
            faults.add(place(too_many_vertices()));
        }
        if lists.vertices.len() > MOST_VERTICES || triangles.positions.len() > MOST_TRIANGLES {
            break;
        }
        offset += line.len();
    }
    match other_format(source).filter(|_| triangles.positions.is_empty()) {
        Some(format) => Err(InputError::new(
            format!("this is {format}, and a mesh must be glTF, OBJ or PLY"),
            "export it as one of those",
        )),
        None => faults.finish().map(|()| triangles),
    }
}

fn other_format(source: &str) -> Option<&'static str> {
    let starts = [
        ("solid", "STL"),
        ("Kaydara", "FBX"),
        ("; FBX", "FBX"),
        ("BLENDER", "a Blender file"),
        ("#usda", "USD"),
        ("PXR-USDC", "USD"),
        ("<", "XML"),
    ];
    let known = starts.into_iter().find(|(start, _)| source.trim_start().starts_with(start));
    known.map(|(_, format)| format).or(source.contains('\0').then_some("a binary file"))
}

/// The first line, and those that backslashes join to it. A comment or a name may end in one too.
fn statement(source: &str) -> &str {
    let may_go_on = source.starts_with("v ") || source.starts_with("f ");
    let mut length = 0;
    for line in source.split_inclusive(['\n', '\r']) {
        let ends_crlf = line == "\n" && source[..length].ends_with('\r');
        length += line.len();
        let goes_on = ends_crlf || line.trim_end().ends_with('\\') && !line.contains('#');
        if !(may_go_on && goes_on) {
            break;
        }
    }
    &source[..length]
}

/// One that is missing or no number is 0.
fn numbers<'a, const N: usize>(mut words: impl Iterator<Item = &'a str>) -> [f32; N] {
    std::array::from_fn(|_| words.next().and_then(|word| word.parse().ok()).unwrap_or(0.0))
}

/// Its position, and the colour that may follow that.
fn vertex<'a>(
    mut words: impl Iterator<Item = &'a str>,
    origin: DVec3,
) -> Result<(Vec3, Vec4), InputError> {
    let coordinate = |axis| match (words.next()?, origin[axis]) {
        (word, 0.0) => word.parse().ok(),
        (word, origin) => word.parse::<f64>().ok().map(|far| (far - origin) as f32),
    };
    let [Some(x), Some(y), Some(z)] = std::array::from_fn(coordinate) else {
        return Err(InputError::new("a vertex needs three numbers", "write it like `v 0 1.5 0`"));
    };
    let color = match std::array::from_fn(|_| words.next()?.parse().ok()) {
        [Some(red), Some(green), Some(blue)] => to_linear(Vec3::new(red, green, blue)),
        _ => Vec3::ONE,
    };
    check_vector("vertex", Vec3::new(x, y, z)).map(|()| (Vec3::new(x, y, z), color.extend(1.0)))
}

fn named<T: Copy>(list: &[T], word: Option<&str>) -> Option<T> {
    let index = match word?.parse::<isize>().ok()? {
        from_the_end @ ..0 => list.len().checked_add_signed(from_the_end)?,
        number => (number as usize).checked_sub(1)?,
    };
    list.get(index).copied()
}

impl Lists {
    fn face<'a>(
        &self,
        words: impl Iterator<Item = &'a str>,
        material: &Material,
    ) -> Result<Vec<(Vec3, Corner)>, InputError> {
        let corner = |word: &str| {
            let mut parts = word.split('/');
            let (position, color) = named(&self.vertices, parts.next())?;
            let [scale, offset] = material.tiling;
            let from_top = |uv: Vec2| Vec2::new(uv.x, 1.0 - uv.y);
            let uv = named(&self.uvs, parts.next())
                .map_or(Vec2::ZERO, |uv| from_top(uv * scale + offset));
            let normal = named(&self.normals, parts.next()).unwrap_or_default();
            Some((position, Corner { normal, uv, color: color * material.color }))
        };
        let corners: Option<Vec<_>> = words.map(corner).take(MOST_TRIANGLES + 3).collect();
        corners.filter(|corners| corners.len() > 2).ok_or_else(|| {
            let cure = format!(
                "name three or more of the {} vertices before it, counting from 1",
                self.vertices.len()
            );
            InputError::new("this face names too few vertices, or one that is not there", cure)
        })
    }
}
