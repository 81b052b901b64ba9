//! Particle Designer effects.

mod command;
mod files;
mod keys;
mod random;

use std::io::{Cursor, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use image::{ImageFormat, Rgba, RgbaImage};
use motes::import::{Effect, Options};
use motes::scene::{Emitter, Sprite};
use motes::{Error, InputError, Scene};

/// Ten white particles, ten pixels wide, that live for two seconds.
const PLAIN: &str = "maxParticles=10 particleLifespan=2 duration=-1 startParticleSize=10 finishParticleSize=10 \
    startColorRed=1 startColorGreen=1 startColorBlue=1 startColorAlpha=1 \
    finishColorRed=1 finishColorGreen=1 finishColorBlue=1 finishColorAlpha=1 \
    blendFuncSource=770 blendFuncDestination=1";

/// `PLAIN` with these `key=value` in place of its own.
fn pairs(changes: &str) -> Vec<(&str, &str)> {
    let split = |text| str::split_whitespace(text).map(|pair| pair.split_once('=').unwrap());
    let kept = split(PLAIN).filter(|(key, _)| split(changes).all(|(other, _)| other != *key));
    split(changes).chain(kept).collect()
}

/// The first change is on line 4, and each has a line.
fn plist(changes: &str) -> String {
    let line = |(key, value)| format!("<key>{key}</key><string>{value}</string>\n");
    let lines: String = pairs(changes).into_iter().map(line).collect();
    format!(
        "<?xml version=\"1.0\"?>\n<!DOCTYPE plist SYSTEM \"plist.dtd\">\n<plist><dict>\n{lines}</dict></plist>\n"
    )
}

fn binary(changes: &str) -> Vec<u8> {
    let entry = |(key, text): (&str, &str)| {
        (key.to_owned(), text.parse().map_or_else(|_| text.into(), plist::Value::Real))
    };
    let mut bytes = Vec::new();
    plist::Value::Dictionary(pairs(changes).into_iter().map(entry).collect())
        .to_writer_binary(&mut bytes)
        .unwrap();
    bytes
}

fn pex(changes: &str) -> String {
    let line = |(key, value): (&str, &str)| {
        let mut parts = ["Red", "Green", "Blue", "Alpha", "x", "y"].into_iter();
        let (element, attribute) = match key {
            "textureFileName" => ("texture", "name"),
            "textureImageData" => ("texture", "data"),
            _ => parts
                .find_map(|part| Some((key.strip_suffix(part)?, part)))
                .unwrap_or((key, "value")),
        };
        format!("<{element} {}=\"{value}\"/>\n", attribute.to_lowercase())
    };
    let lines: String = pairs(changes).into_iter().map(line).collect();
    format!("<particleEmitterConfig>\n{lines}</particleEmitterConfig>\n")
}

fn import(file: impl AsRef<[u8]>) -> Effect {
    Effect::from_memory(file.as_ref(), &[], &Options::default()).unwrap()
}

fn emitter_of(file: impl AsRef<[u8]>) -> Emitter {
    import(file).scene().emitters[0].clone()
}

fn refusal(file: impl AsRef<[u8]>) -> InputError {
    match Effect::from_memory(file.as_ref(), &[], &Options::default()) {
        Err(Error::Input(error)) => error,
        other => panic!("{other:?}"),
    }
}

fn warns(effect: &Effect, words: &str) -> bool {
    effect.warnings().iter().any(|warning| warning.contains(words))
}

fn texture([width, height]: [u32; 2], format: ImageFormat) -> (Sprite, Vec<u8>) {
    let image =
        RgbaImage::from_fn(width, height, |x, y| Rgba([60 * x as u8, 60 * y as u8, 9, 200]));
    let mut bytes = Vec::new();
    image.write_to(&mut Cursor::new(&mut bytes), format).unwrap();
    (Sprite::from_rgba([width, height], image.into_raw()).unwrap(), bytes)
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn embedding(bytes: &[u8]) -> String {
    format!("textureImageData={}", BASE64_STANDARD.encode(bytes))
}
