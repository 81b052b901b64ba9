//! Gives each input to the parser that its first byte names. An error is fine; a panic, a hang or
//! too much memory is a finding.

#![no_main]

use motes::Scene;
use motes::import::Effect;

const POINTS: &str = "[[emitter]]\nlife = 1\npoints = 'file'";
const MESH: &str = "[[emitter]]\nlife = 1\nposition = { shape = 'mesh', file = 'file' }";
const SPRITE: &str = "[[emitter]]\nlife = 1\nsprite = 'file'";
const GRID: &str = "[[emitter]]\nlife = 1\n[[field]]\nkind = 'grid'\nfile = 'file'";
const FONT: &str = "[[emitter]]\nlife = 1\nposition = { shape = 'text', text = 'a', font = 'file' }";

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((kind, file)) = input.split_first() else { return };
    let naming_it = |source| Scene::from_memory(source, &[("file", file)]);
    // `scripts/fuzz` puts these letters before the seeds.
    let outcome = match kind {
        b's' => Scene::from_memory(&String::from_utf8_lossy(file), &[]),
        b'p' => naming_it(POINTS),
        b'm' => naming_it(MESH),
        b'i' => naming_it(SPRITE),
        b'g' => naming_it(GRID),
        b'f' => naming_it(FONT),
        b'e' => Effect::from_memory(file, &[], &Default::default()).map(|own| own.scene().clone()),
        _ => return,
    };
    match outcome {
        Ok(scene) => {
            scene.validate().expect("a scene that loads is valid");
            std::hint::black_box(scene.peak());
        }
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});
