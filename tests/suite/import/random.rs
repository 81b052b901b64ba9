//! Seeded mutations and odd numbers.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::*;

fn runner(cases: u32) -> TestRunner {
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha))
}

#[test]
fn mutated_effects_are_imported_or_refused() {
    let keys = format!(
        "speed=9 radialAcceleration=3 {}",
        embedding(&gzip(&texture([3, 2], ImageFormat::Tiff).1))
    );
    let files = [plist(&keys).into_bytes(), pex(&keys).into_bytes(), binary(&keys)];
    let edits = prop::collection::vec(
        (any::<prop::sample::Index>(), 0..3_usize, any::<u8>(), 0..2_usize),
        1..4,
    );
    let outcome = runner(1500).run(&(0..files.len(), edits), |(file, edits)| {
        let mut bytes = files[file].clone();
        for (at, removed, byte, added) in edits {
            let at = at.index(bytes.len() - removed);
            bytes.splice(at..at + removed, vec![if file == 2 { byte } else { byte & 0x7f }; added]);
        }
        match Effect::from_memory(&bytes, &[], &Options::default()) {
            Ok(effect) => prop_assert!(effect.scene().validate().is_ok()),
            Err(error) => prop_assert!(error.to_string().contains("help: ")),
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn odd_numbers_still_make_a_scene() {
    let keys = "maxParticles particleLifespan particleLifespanVariance duration emissionRate speed speedVariance \
        angle gravityy radialAcceleration maxRadius minRadius rotatePerSecond startParticleSize \
        finishParticleSizeVariance startColorAlpha finishColorVarianceRed rotationEnd";
    let keys: Vec<_> = keys.split_whitespace().collect();
    let numbers =
        prop::sample::select(&[0.0, -0.0, 1e-30, 1e-8, 0.002, 1.0, -1.0, 7.3, -90.0, 500.0][..]);
    let outcome = runner(150).run(
        &(prop::collection::vec(numbers, keys.len()), 0..2, any::<bool>()),
        |(mut values, kind, is_pex)| {
            values[0] = f64::abs(values[0]);
            let pairs: Vec<_> =
                keys.iter().zip(values).map(|(key, value)| format!("{key}={value:e}")).collect();
            let changes = format!("emitterType={kind} {}", pairs.join(" "));
            let effect = import(if is_pex { pex(&changes) } else { plist(&changes) });
            prop_assert!(effect.scene().peak().alive <= 502, "{}", effect.source());
            Ok(())
        },
    );
    outcome.unwrap();
}
