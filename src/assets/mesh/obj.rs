//! Wavefront OBJ. The kept crates do not say which line is at fault, and only two of its words
//! matter.

use glam::{DVec3, Vec3};

use super::polygon;
use super::triangles::{MOST_TRIANGLES, area, too_many_triangles};
use crate::bounds::check_vector;
use crate::error::{Faults, InputError};

/// More than the most triangles have if they share none.
const MOST_VERTICES: usize = 4 * MOST_TRIANGLES;

/// From here on, a mesh is taken to be in survey coordinates.
const SURVEYED: f64 = 16_384.0;

/// The triangles that have an area, and the place that they count from.
pub fn read(bytes: &[u8]) -> Result<(Vec<[Vec3; 3]>, DVec3), InputError> {
    // Names and comments may be in any encoding.
    let (source, ..) = encoding_rs::UTF_8.decode(bytes);
    let first = source.lines().find_map(|line| line.strip_prefix("v "));
    let mut coordinates =
        first.unwrap_or_default().split_whitespace().map(|word| word.parse().unwrap_or(0.0));
    let first = DVec3::from(std::array::from_fn(|_| coordinates.next().unwrap_or(0.0_f64)));
    let origin = first.map(|at| {
        if (SURVEYED..1e9).contains(&at.abs()) { (at / 64.0).round() * 64.0 } else { 0.0 }
    });
    let near = triangles(&source, origin)?;
    // One that reaches back toward zero is just large, and has its finest digits there.
    let reaches_back = |corner: &Vec3| {
        (corner.abs().as_dvec3().cmpgt(0.5 * origin.abs()) & origin.cmpne(DVec3::ZERO)).any()
    };
    if near.as_flattened().iter().any(reaches_back) {
        return Ok((triangles(&source, DVec3::ZERO)?, DVec3::ZERO));
    }
    Ok((near, origin))
}

fn triangles(source: &str, origin: DVec3) -> Result<Vec<[Vec3; 3]>, InputError> {
    let (mut vertices, mut triangles, mut faults) = (Vec::new(), Vec::new(), Faults::default());
    let mut offset = 0;
    while offset < source.len() && !faults.is_full() {
        let line = statement(&source[offset..]);
        let code = line.split('#').next().unwrap_or_default();
        let mut words = code.split_whitespace().filter(|&word| word != "\\");
        let place = |error: InputError| error.at(source, offset);
        match words.next() {
            // A faulty one keeps its number, so that the faces are judged rightly.
            Some("v") => {
                vertices.push(faults.keep(vertex(words, origin).map_err(place)).unwrap_or_default())
            }
            Some("f") => _ = faults.keep(face(words, &vertices, &mut triangles).map_err(place)),
            _ => {}
        }
        if vertices.len() > MOST_VERTICES {
            let problem = format!("the mesh has more than {MOST_VERTICES} vertices, the limit");
            faults.add(place(InputError::new(problem, "simplify it")));
            break;
        }
        if triangles.len() > MOST_TRIANGLES {
            faults.add(place(too_many_triangles()));
            break;
        }
        offset += line.len();
    }
    match other_format(source).filter(|_| triangles.is_empty()) {
        Some(format) => Err(InputError::new(
            format!("this is {format}, and a mesh shape reads only Wavefront OBJ"),
            "export it as OBJ",
        )),
        None => faults.finish().map(|()| triangles),
    }
}

fn other_format(source: &str) -> Option<&'static str> {
    let starts = [
        ("ply", "PLY"),
        ("glTF", "glTF"),
        ("{", "glTF"),
        ("solid", "STL"),
        ("Kaydara", "FBX"),
        ("; FBX", "FBX"),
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

fn vertex<'a>(mut words: impl Iterator<Item = &'a str>, origin: DVec3) -> Result<Vec3, InputError> {
    let coordinate = |axis| match (words.next()?, origin[axis]) {
        (word, 0.0) => word.parse().ok(),
        (word, origin) => word.parse::<f64>().ok().map(|far| (far - origin) as f32),
    };
    match std::array::from_fn(coordinate) {
        [Some(x), Some(y), Some(z)] => {
            check_vector("vertex", Vec3::new(x, y, z)).map(|()| Vec3::new(x, y, z))
        }
        _ => Err(InputError::new("a vertex needs three numbers", "write it like `v 0 1.5 0`")),
    }
}

fn face<'a>(
    words: impl Iterator<Item = &'a str>,
    vertices: &[Vec3],
    triangles: &mut Vec<[Vec3; 3]>,
) -> Result<(), InputError> {
    let corner = |word: &str| {
        let index = match word.split('/').next()?.parse::<isize>().ok()? {
            from_the_end @ ..0 => vertices.len().checked_add_signed(from_the_end)?,
            number => (number as usize).checked_sub(1)?,
        };
        vertices.get(index).copied()
    };
    let corners: Option<Vec<Vec3>> = words.map(corner).take(MOST_TRIANGLES + 3).collect();
    let corners = corners.filter(|corners| corners.len() > 2).ok_or_else(|| {
        let cure = format!(
            "name three or more of the {} vertices before it, counting from 1",
            vertices.len()
        );
        InputError::new("this face names too few vertices, or one that is not there", cure)
    })?;
    if corners.len() > MOST_TRIANGLES + 2 {
        return Err(too_many_triangles());
    }
    triangles.extend(polygon::triangles(&corners)?.into_iter().filter(|&own| area(own) > 0.0));
    Ok(())
}
