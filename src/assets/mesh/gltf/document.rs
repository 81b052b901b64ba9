//! A glTF file's JSON, and the numbers that it points to.
//!
//! The `gltf` crate's own readers panic on files that are cut short or name what is not there, so
//! only its JSON types are used, and every index and range is checked here.

use std::borrow::Cow;
use std::cell::OnceCell;

use base64::Engine;
use gltf_json::accessor::{Accessor, ComponentType};
use gltf_json::buffer::View;
use gltf_json::root::Get;
use gltf_json::validation::Checked;
use gltf_json::{Index, Root};

use crate::assets::mesh::triangles::{Companions, MOST_VERTICES, too_many_vertices};
use crate::error::InputError;

pub const MAGIC: &[u8] = b"glTF";
/// The extensions that a file may require, besides those of materials and lights.
const HARMLESS: [&str; 2] = ["KHR_mesh_quantization", "KHR_texture_transform"];

pub struct Document<'a> {
    pub root: Root,
    /// The binary chunk of a GLB.
    chunk: &'a [u8],
    buffers: Vec<OnceCell<Result<Cow<'a, [u8]>, InputError>>>,
    companions: Companions<'a>,
}

pub fn broken(what: impl std::fmt::Display) -> InputError {
    InputError::new(format!("the glTF is broken: {what}"), "copy or export it again")
}

pub fn valid<T>(value: Checked<T>, what: &str) -> Result<T, InputError> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => Err(broken(format_args!("its `{what}` is none that glTF has"))),
    }
}

/// The JSON and the binary chunk of a GLB.
fn chunks(bytes: &[u8]) -> Result<[&[u8]; 2], InputError> {
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let chunk = |at: usize| bytes.get(at + 8..)?.get(..word(at)?);
    if let Some(version) = word(4).filter(|&version| version != 2) {
        return Err(other_version(version));
    }
    let cut_short = || broken("it ends too soon");
    let json = chunk(12).ok_or_else(cut_short)?;
    let next = 20 + json.len();
    Ok([json, if next < bytes.len() { chunk(next).ok_or_else(cut_short)? } else { &[] }])
}

fn other_version(version: impl std::fmt::Display) -> InputError {
    InputError::new(format!("this is glTF {version}"), "export it as glTF 2.0")
}

impl<'a> Document<'a> {
    pub fn new(bytes: &'a [u8], companions: Companions<'a>) -> Result<Self, InputError> {
        let [json, chunk] = if bytes.starts_with(MAGIC) { chunks(bytes)? } else { [bytes, &[]] };
        let (text, ..) = encoding_rs::UTF_8.decode(json);
        // These come first, since a file that fails them need not have the usual shape.
        let loose: serde_json::Value =
            serde_json::from_str(text.trim_end_matches('\0')).map_err(broken)?;
        if let Some(version) =
            loose["asset"]["version"].as_str().filter(|own| !own.starts_with('2'))
        {
            return Err(other_version(version));
        }
        let required = loose["extensionsRequired"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|name| name.as_str());
        let is_harmless = |name: &&str| {
            HARMLESS.contains(name) || name.contains("_materials_") || name.contains("_lights_")
        };
        if let Some(name) = required.into_iter().find(|name| !is_harmless(name)) {
            let cure = "export it without compression, and with PNG or JPEG textures";
            return Err(InputError::new(
                format!("the glTF needs the extension {name}, which Motes lacks"),
                cure,
            ));
        }
        let root: Root = serde_json::from_value(loose).map_err(broken)?;
        Ok(Self { buffers: vec![OnceCell::new(); root.buffers.len()], root, chunk, companions })
    }

    /// `what` names its kind for an error.
    pub fn get<T>(&self, index: Index<T>, what: &str) -> Result<&T, InputError>
    where
        Root: Get<T>,
    {
        let number = index.value();
        self.root
            .get(index)
            .ok_or_else(|| broken(format_args!("it names {what} {number}, which is not there")))
    }

    /// The bytes that are written into a `uri`, or those of the file beside the model that it names.
    pub fn fetch(&self, uri: &str) -> Result<Vec<u8>, InputError> {
        if let Some(data) = uri.strip_prefix("data:") {
            let encoded = data.split_once(";base64,").map_or("?", |(_, encoded)| encoded);
            let bytes = base64::prelude::BASE64_STANDARD.decode(encoded);
            return bytes.map_err(|_| broken("its embedded data is not Base64"));
        }
        (self.companions)(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy())
    }

    pub fn view(&self, index: Index<View>) -> Result<(&[u8], Option<usize>), InputError> {
        let view = self.get(index, "buffer view")?;
        let buffer = self.get(view.buffer, "buffer")?;
        let load = || {
            buffer.uri.as_ref().map_or(Ok(self.chunk.into()), |uri| self.fetch(uri).map(Cow::from))
        };
        let bytes =
            self.buffers[view.buffer.value()].get_or_init(load).as_ref().map_err(Clone::clone)?;
        let part = from(bytes, view.byte_offset.map_or(0, |offset| offset.0));
        let part = usize::try_from(view.byte_length.0).ok().and_then(|length| part.get(..length));
        let part = part.ok_or_else(|| {
            broken(format_args!("buffer view {index} reaches past its buffer's end"))
        })?;
        Ok((part, view.byte_stride.map(|stride| stride.0)))
    }

    /// The elements of an accessor. Components that it lacks are 1.
    pub fn elements(&self, index: Index<Accessor>) -> Result<Vec<[f32; 4]>, InputError> {
        let accessor = self.get(index, "accessor")?;
        let counts =
            [accessor.count.0, accessor.sparse.as_ref().map_or(0, |sparse| sparse.count.0)];
        if counts.iter().any(|&count| count > MOST_VERTICES as u64) {
            return Err(too_many_vertices());
        }
        let format = Format {
            component: valid(accessor.component_type, "componentType")?.0,
            width: valid(accessor.type_, "type")?.multiplicity(),
            is_normalized: accessor.normalized,
        };
        let read = |format: Format, view, offset, count| {
            let (bytes, stride) = self.view(view)?;
            let elements = format.read(from(bytes, offset), stride, count as usize);
            elements.ok_or_else(|| {
                broken(format_args!("accessor {index} reaches past its buffer view's end"))
            })
        };
        let mut elements = match accessor.buffer_view {
            Some(view) => {
                read(format, view, accessor.byte_offset.map_or(0, |own| own.0), counts[0])?
            }
            None => vec![[0.0; 4]; counts[0] as usize],
        };
        if let Some(gltf_json::accessor::sparse::Sparse { indices, values, .. }) = &accessor.sparse
        {
            let whole = Format {
                component: valid(indices.component_type, "componentType")?.0,
                width: 1,
                is_normalized: false,
            };
            let places = read(whole, indices.buffer_view, indices.byte_offset.0, counts[1])?;
            for ([place, ..], value) in places.into_iter().zip(read(
                format,
                values.buffer_view,
                values.byte_offset.0,
                counts[1],
            )?) {
                let lacking =
                    || broken(format_args!("accessor {index} replaces an element that it lacks"));
                *elements.get_mut(place as usize).ok_or_else(lacking)? = value;
            }
        }
        Ok(elements)
    }
}

fn from(bytes: &[u8], offset: u64) -> &[u8] {
    usize::try_from(offset).ok().and_then(|offset| bytes.get(offset..)).unwrap_or_default()
}

#[derive(Clone, Copy)]
struct Format {
    component: ComponentType,
    width: usize,
    is_normalized: bool,
}

impl Format {
    fn read(self, bytes: &[u8], stride: Option<usize>, count: usize) -> Option<Vec<[f32; 4]>> {
        let size = self.component.size();
        let stride = stride.filter(|&stride| stride > 0).unwrap_or(size * self.width);
        let element = |index: usize| {
            let mut parts =
                bytes.get(index.checked_mul(stride)?..)?.get(..size * self.width)?.chunks(size);
            Some(std::array::from_fn(|_| parts.next().map_or(1.0, |part| self.number(part))))
        };
        (0..count).map(element).collect()
    }

    /// An f32 holds every index below the limit of vertices.
    fn number(self, bytes: &[u8]) -> f32 {
        let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u32::from(byte));
        let (whole, largest) = match self.component {
            ComponentType::F32 => return f32::from_bits(bits),
            ComponentType::U32 => return bits as f32,
            ComponentType::U8 => (bits as f32, 255.0),
            ComponentType::U16 => (bits as f32, 65535.0),
            ComponentType::I8 => ((bits as i8).into(), 127.0),
            ComponentType::I16 => ((bits as i16).into(), 32767.0),
        };
        if self.is_normalized { (whole / largest).max(-1.0) } else { whole }
    }
}
