//! Validates every variant of every stage, and translates it for each backend, without a GPU.

use naga::back::{hlsl, msl, pipeline_constants, spv};
use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::shaders::{Features, Stage};

/// The switches that `source` declares: its flags, masks and number of channels.
fn switches(source: &str) -> Vec<&'static str> {
    let names =
        source.lines().filter_map(|line| Some(line.strip_prefix("override ")?.split_once(':')?.0));
    let sizes = Features::default().constants(source);
    names
        .filter(|name| sizes.iter().all(|(size, _)| size != name))
        .map(|name| &*name.to_owned().leak())
        .collect()
}

/// Variants in which every two switches take all four pairs of settings. A switch only chooses
/// between branches that are all translated, so larger combinations hold no further code.
fn variants(switches: &[&'static str]) -> Vec<Features> {
    let variant = |is_on: &dyn Fn(usize) -> bool, channels: u32| {
        switches.iter().enumerate().fold(Features::default(), |features, (index, &name)| {
            let value = match name {
                _ if !is_on(index) => u32::from(name == "CHANNELS" || name == "TILE"),
                "CHANNELS" => channels,
                "VARIED" | "PER_BURST" => 0xff_ffff,
                "ANCESTORS" | "SPRITES" => 4,
                _ => 1,
            };
            features.with(name, value)
        })
    };
    let bits = switches.len().next_power_of_two().ilog2();
    let halves = (0..bits).flat_map(|bit| [(bit, 0), (bit, 1)]);
    halves
        .map(|(bit, side)| variant(&|index| index >> bit & 1 == side, 3))
        .chain([variant(&|_| false, 1), variant(&|_| true, 4)])
        .collect()
}

fn translate(module: &naga::Module, info: &naga::valid::ModuleInfo) -> Result<(), String> {
    spv::write_vec(module, info, &Default::default(), None).map_err(|error| error.to_string())?;
    let metal = msl::Options { lang_version: (2, 0), ..Default::default() };
    let (_, translated) = msl::write_string(module, info, &metal, &Default::default())
        .map_err(|error| error.to_string())?;
    let (mut text, options, pipeline) = Default::default();
    let reflection = hlsl::Writer::<&mut String>::new(&mut text, &options, &pipeline)
        .write(module, info, None)
        .map_err(|error| error.to_string())?;
    let metal_errors = translated.entry_point_names.into_iter().filter_map(Result::err);
    let hlsl_errors = reflection.entry_point_names.into_iter().filter_map(Result::err);
    let mut errors = metal_errors
        .map(|error| error.to_string())
        .chain(hlsl_errors.map(|error| error.to_string()));
    errors.next().map_or(Ok(()), Err)
}

#[test]
fn every_variant_is_valid_and_becomes_spirv_msl_and_hlsl() {
    let host = "@compute @workgroup_size(1) fn host() { _ = motes_particle(0u); }";
    let stages = Stage::all().into_iter().map(|stage| (format!("{stage:?}"), stage.source()));
    let travel = Stage::Travel.source() + &crate::simulation::code_of_everything();
    let others = [("accessor".into(), crate::Snapshot::wgsl(1) + host), ("Travel".into(), travel)];
    for (name, source) in stages.chain(others) {
        let module = naga::front::wgsl::parse_str(&source)
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
        let info = Validator::new(ValidationFlags::all(), Capabilities::empty())
            .validate(&module)
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
        for features in variants(&switches(&source)) {
            let constants = features.constants(&source);
            let constants = constants.iter().map(|&(name, value)| (name.into(), value)).collect();
            let (module, info) =
                pipeline_constants::process_overrides(&module, &info, None, &constants)
                    .unwrap_or_else(|error| panic!("{name} {features:?}: {error}"));
            assert_eq!(translate(&module, &info), Ok(()), "{name} {features:?}");
        }
    }
}
