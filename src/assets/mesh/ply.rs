//! The faces of a PLY file.

use glam::{DVec3, Vec2, Vec3, Vec4};

use super::triangles::{
    Companions, Corner, MOST_VERTICES, Triangles, origin_near, texture, too_many_vertices,
};
use crate::assets::points::{Element, Header, Row, Type, each_row};
use crate::bounds::check_vector;
use crate::color::to_linear;
use crate::error::InputError;

/// The names that each value of a vertex goes by.
const NAMES: [&[&str]; 12] = [
    &["x"],
    &["y"],
    &["z"],
    &["nx"],
    &["ny"],
    &["nz"],
    &["s", "u", "texture_u", "texture_s"],
    &["t", "v", "texture_v", "texture_t"],
    &["red", "r", "diffuse_red"],
    &["green", "g", "diffuse_green"],
    &["blue", "b", "diffuse_blue"],
    &["alpha", "a"],
];

/// `head` is the start of `bytes` as text.
pub fn read(head: &str, bytes: &[u8], companions: Companions<'_>) -> Result<Triangles, InputError> {
    let header = Header::read(head)?;
    let element = |name: &str| {
        header.elements.iter().find(|own| own.name.eq_ignore_ascii_case(name) && own.count > 0)
    };
    let (Some(vertex), Some(face)) = (element("vertex"), element("face")) else {
        let cure = "export it with its faces; a cloud of points belongs in `points`";
        return Err(InputError::new("the PLY file has no faces", cure));
    };
    let mut triangles = Triangles::default();
    triangles.check_count(usize::try_from(face.count).unwrap_or(usize::MAX))?;
    if vertex.count > MOST_VERTICES as u64 {
        return Err(too_many_vertices());
    }
    let places = NAMES.map(|names| place_of(vertex, names, false));
    let [indices, uvs] = [&["vertex_indices", "vertex_index"][..], &["texcoord"]]
        .map(|names| place_of(face, names, true));
    let (false, Some(indices)) = (places[..3].contains(&None), indices) else {
        let problem = "its vertices lack `x`, `y` or `z`, or its faces the list `vertex_indices`";
        return Err(InputError::new(problem, "export it again, or mend its header"));
    };
    let name =
        head[..header.end].lines().find_map(|line| line.strip_prefix("comment TextureFile "));
    let texture =
        name.map(str::trim).and_then(|name| triangles.forgive(texture(name, companions(name))));

    let mut vertices = Vec::new();
    each_row(&header, bytes, |element, row| {
        if std::ptr::eq(element, vertex) {
            let (position, corner) = vertex_of(vertex, row, places);
            if vertices.is_empty() {
                triangles.origin = origin_near(position);
            }
            vertices.push(((position - triangles.origin).as_vec3(), corner));
            return check_vector("vertex", position.as_vec3());
        }
        if !std::ptr::eq(element, face) {
            return Ok(());
        }
        let named = |&index: &f64| vertices.get(index as usize).copied().filter(|_| index >= 0.0);
        let mut corners: Vec<_> =
            row.list(indices).iter().map(named).collect::<Option<_>>().ok_or_else(|| {
                let cure =
                    format!("name only the {} vertices before it, counting from 0", vertices.len());
                InputError::new("a face names a vertex that is not there", cure)
            })?;
        for ((_, corner), &[u, v]) in
            corners.iter_mut().zip(uvs.map_or(&[][..], |own| row.list(own)).as_chunks().0)
        {
            corner.uv = Vec2::new(u as f32, 1.0 - v as f32);
        }
        triangles.push_face(&corners, texture.as_ref())
    })?;
    Ok(triangles)
}

fn place_of(element: &Element<'_>, names: &[&str], is_list: bool) -> Option<usize> {
    let is_named = |own: &str| names.iter().any(|name| name.eq_ignore_ascii_case(own));
    element
        .fields
        .iter()
        .position(|field| is_named(field.name) && field.stored.is_none() == is_list)
}

fn vertex_of(element: &Element<'_>, row: &Row, places: [Option<usize>; 12]) -> (DVec3, Corner) {
    let value = |own: usize| places[own].map_or(0.0, |place| row.list(place)[0]);
    let channel = |own: usize| match places[own].and_then(|place| element.fields[place].stored) {
        None => 1.0,
        Some(Type::Single | Type::Double) => value(own) as f32,
        Some(Type::UnsignedShort) => value(own) as f32 / 65535.0,
        Some(Type::OtherWhole) => value(own) as f32 / 255.0,
    };
    let color = Vec4::from([8, 9, 10, 11].map(channel));
    let corner = Corner {
        normal: Vec3::from([3, 4, 5].map(|own| value(own) as f32)),
        uv: places[6].map_or(Vec2::ZERO, |_| Vec2::new(value(6) as f32, 1.0 - value(7) as f32)),
        color: to_linear(color.truncate()).extend(color.w),
    };
    ([0, 1, 2].map(value).into(), corner)
}
