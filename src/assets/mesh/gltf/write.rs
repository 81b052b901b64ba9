//! A mesh as a GLB file that reads back equal.

use glam::Vec3;
use serde_json::{Value, json};

use super::document::MAGIC;
use crate::assets::mesh::triangles::{Corner, Triangles};

const FLOAT: u32 = 5126;

#[derive(Default)]
struct Chunk {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Chunk {
    fn view(&mut self, bytes: &[u8]) -> usize {
        self.views.push(
            json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() }),
        );
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.len() - 1
    }

    fn accessor<const N: usize>(&mut self, elements: impl Iterator<Item = [f32; N]>) -> usize {
        let bytes: Vec<u8> = elements.flatten().flat_map(f32::to_le_bytes).collect();
        let (view, count) = (self.view(&bytes), bytes.len() / (4 * N));
        self.accessors.push(json!({ "bufferView": view, "componentType": FLOAT, "count": count, "type": format!("VEC{N}") }));
        self.accessors.len() - 1
    }
}

/// `triangles` has its finishes.
pub fn glb(triangles: &Triangles) -> Vec<u8> {
    let (mut chunk, mut primitives, mut first) = (Chunk::default(), Vec::new(), 0);
    for run in triangles.finishes.chunk_by(|one, next| one.texture == next.texture) {
        let positions = triangles.positions[first..][..run.len()].as_flattened();
        let corners = || run.iter().flat_map(|finish| finish.corners);
        let position = chunk.accessor(positions.iter().map(Vec3::to_array));
        for (key, pick) in [("min", Vec3::min as fn(_, _) -> _), ("max", Vec3::max)] {
            chunk.accessors[position][key] =
                json!(positions.iter().copied().fold(positions[0], pick).to_array());
        }
        let attributes = json!({
            "POSITION": position,
            "NORMAL": chunk.accessor(corners().map(|Corner { normal, .. }| normal.to_array())),
            "TEXCOORD_0": chunk.accessor(corners().map(|Corner { uv, .. }| uv.to_array())),
            "COLOR_0": chunk.accessor(corners().map(|Corner { color, .. }| color.to_array())),
        });
        primitives.push(json!({ "attributes": attributes, "material": run[0].texture.map_or(0, |own| own + 1) }));
        first += run.len();
    }
    let mut root = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0, "translation": triangles.origin.to_array() }],
        "meshes": [{ "primitives": primitives }],
    });
    let mut append = |list: &str, item: Value| match root[list].as_array_mut() {
        Some(items) => items.push(item),
        None => root[list] = json!([item]),
    };
    append("materials", json!({ "alphaMode": "BLEND" }));
    for (number, texture) in triangles.textures.iter().enumerate() {
        append(
            "images",
            json!({ "bufferView": chunk.view(&texture.to_png()), "mimeType": "image/png" }),
        );
        append("textures", json!({ "source": number }));
        append(
            "materials",
            json!({ "alphaMode": "BLEND", "pbrMetallicRoughness": { "baseColorTexture": { "index": number } } }),
        );
    }
    append("buffers", json!({ "byteLength": chunk.bytes.len() }));
    (root["bufferViews"], root["accessors"]) = (chunk.views.into(), chunk.accessors.into());

    let mut text = root.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let [version, whole, json, binary] =
        [2, 28 + text.len() + chunk.bytes.len(), text.len(), chunk.bytes.len()]
            .map(|number| (number as u32).to_le_bytes());
    [MAGIC, &version, &whole, &json, b"JSON", &text, &binary, b"BIN\0", &chunk.bytes].concat()
}
