//! The colours and textures of an OBJ file's materials.

use std::collections::HashMap;

use glam::{Vec2, Vec3, Vec4};

use super::triangles::{Companions, texture};
use crate::assets::Sprite;
use crate::color::to_linear;
use crate::error::InputError;

/// Further ones are left unread.
const MOST_FILES: usize = 128;

#[derive(Clone)]
pub struct Material {
    pub color: Vec4,
    pub texture: Option<Sprite>,
    /// What multiplies its texture coordinates, and what is then added to them.
    pub tiling: [Vec2; 2],
}

impl Default for Material {
    fn default() -> Self {
        Self { color: Vec4::ONE, texture: None, tiling: [Vec2::ONE, Vec2::ZERO] }
    }
}

pub struct Materials<'a> {
    companions: Companions<'a>,
    libraries: usize,
    /// Each one without its texture, and the path of that.
    described: HashMap<String, (Material, Option<String>)>,
    textures: HashMap<String, Result<Sprite, InputError>>,
}

impl<'a> Materials<'a> {
    pub fn new(companions: Companions<'a>) -> Self {
        Self { companions, libraries: 0, described: HashMap::new(), textures: HashMap::new() }
    }

    /// Exporters name a library even for a bare mesh, so one that is missing is no fault.
    pub fn read(&mut self, name: &str) {
        self.libraries += 1;
        if self.libraries > MOST_FILES {
            return;
        }
        let bytes = (self.companions)(name).unwrap_or_default();
        let folder = &name[..name.rfind(['/', '\\']).map_or(0, |end| end + 1)];
        let mut current = String::new();
        for line in encoding_rs::UTF_8.decode(&bytes).0.split(['\n', '\r']) {
            let Some((word, rest)) = line.trim().split_once(char::is_whitespace) else { continue };
            if word == "newmtl" {
                current = rest.trim().into();
            }
            let (material, path) = self.described.entry(current.clone()).or_default();
            let numbers: Vec<f32> =
                rest.split_whitespace().map_while(|own| own.parse().ok()).collect();
            match (word, &numbers[..]) {
                ("Kd", &[red, green, blue]) => {
                    material.color = to_linear(Vec3::new(red, green, blue)).extend(1.0)
                }
                // A name may have spaces, unless options come before it.
                ("map_Kd", _) if rest.trim().starts_with('-') => {
                    *path = rest.split_whitespace().last().map(|own| format!("{folder}{own}"));
                    material.tiling = [option(rest, "-s", 1.0), option(rest, "-o", 0.0)];
                }
                ("map_Kd", _) => *path = Some(format!("{folder}{}", rest.trim())),
                _ => {}
            }
        }
    }

    pub fn named(&mut self, name: &str) -> Result<Material, InputError> {
        let Some((material, path)) = self.described.get(name) else {
            return Ok(Material::default());
        };
        let has_room = self.textures.len() < MOST_FILES;
        let path = path.as_ref().filter(|&path| has_room || self.textures.contains_key(path));
        let load = |path: &String| texture(path, (self.companions)(path));
        let texture =
            path.map(|path| self.textures.entry(path.clone()).or_insert_with_key(load).clone());
        // Some tools write black where a texture takes the colour's place.
        let is_replaced = texture.is_some() && material.color == Vec4::W;
        let color = if is_replaced { Vec4::ONE } else { material.color };
        Ok(Material { color, texture: texture.transpose()?, tiling: material.tiling })
    }
}

/// The u and v that follow `name`.
fn option(words: &str, name: &str, default: f32) -> Vec2 {
    let after = words.split_whitespace().skip_while(|&word| word != name).skip(1);
    let mut numbers = after.map_while(|word| word.parse().ok()).fuse();
    std::array::from_fn(|_| numbers.next().unwrap_or(default)).into()
}
