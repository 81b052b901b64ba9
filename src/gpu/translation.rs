//! Validates every variant of every stage, and translates it for each backend, without a GPU.

use naga::back::{hlsl, msl, spv};
use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::context::device_flags;
use super::flags::{DeviceFlags, Flags};
use super::shader::{Code, Recipe, Stage};
use super::tuning::Tuning;

fn devices() -> [DeviceFlags; 2] {
    use wgpu::DeviceType::{Cpu, DiscreteGpu};
    [Cpu, DiscreteGpu]
        .map(|kind| device_flags(Tuning::new(kind, Tuning::FEATURES, &Default::default())))
}

fn recipe(stage: Stage, mut flags: Flags) -> Recipe {
    flags.draw.reads_particles |= matches!(
        stage,
        Stage::Project | Stage::ProjectTrails | Stage::ProjectStrips | Stage::ProjectMeshes
    );
    flags.draw.reads_particles &= !stage.source().0.contains("lighting");
    flags.draw.reads_particles |= stage.source().0.contains("corner_of_ball");
    let is_drawn = stage.source().0.contains("@fragment");
    let color = wgpu::ColorTargetState::from(wgpu::TextureFormat::Rgba8Unorm);
    let shades = "fn shade_by_user(number: u32, fragment: Fragment, inputs: array<vec4f, 2>) -> vec4<f32> { return fragment.color; }";
    let code = match stage.source().0.contains("shade_by_user") {
        true => Some(Code { text: shades.into(), is_users: true }),
        false => {
            stage.source().0.contains("meet_colliders").then(crate::simulation::code_of_everything)
        }
    };
    Recipe {
        code: code.unwrap_or_default(),
        attachments: is_drawn.then(|| color.into()),
        ..Recipe::compute(stage, flags, &[])
    }
}

/// A stage before any of it is pruned.
fn whole(stage: Stage) -> naga::Module {
    let source = recipe(stage, Flags::switched(&|_| false)).source(devices()[0]);
    naga::front::wgsl::parse_str(&source)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)))
}

/// Variants in which every two flags take all four pairs of settings. A flag only chooses between
/// branches that are all translated, so larger combinations hold no further code.
fn variants() -> impl Iterator<Item = Flags> {
    let halves = (0..8).flat_map(|bit| [(bit, 0), (bit, 1)]);
    let halves = halves.map(|(bit, side)| Flags::switched(&|index| index >> bit & 1 == side));
    halves.chain([false, true].map(|all| Flags::switched(&|_| all)))
}

fn translate(module: &naga::Module) -> Result<(), String> {
    let wide = Capabilities::SHADER_INT64 | Capabilities::SHADER_INT64_ATOMIC_ALL_OPS;
    let mut validator = Validator::new(ValidationFlags::all(), wide);
    let info = &validator.validate(module).map_err(|error| format!("{error:?}"))?;
    spv::write_vec(module, info, &Default::default(), None).map_err(|error| error.to_string())?;
    let mut errors = Vec::new();
    // Metal has no adding of 64 bits, so no device there asks for it.
    let has_wide_atomics = Validator::new(ValidationFlags::all(), Capabilities::SHADER_INT64)
        .validate(module)
        .is_err();
    if !has_wide_atomics {
        let metal = msl::Options { lang_version: (2, 3), ..Default::default() };
        let (_, translated) = msl::write_string(module, info, &metal, &Default::default())
            .map_err(|error| error.to_string())?;
        let failed = translated.entry_point_names.into_iter().filter_map(Result::err);
        errors.extend(failed.map(|error| error.to_string()));
    }
    let (mut text, options, pipeline) = Default::default();
    let reflection = hlsl::Writer::<&mut String>::new(&mut text, &options, &pipeline)
        .write(module, info, None)
        .map_err(|error| error.to_string())?;
    let failed = reflection.entry_point_names.into_iter().filter_map(Result::err);
    errors.extend(failed.map(|error| error.to_string()));
    errors.pop().map_or(Ok(()), Err)
}

#[test]
fn every_variant_is_valid_and_becomes_spirv_msl_and_hlsl() {
    let host = "@compute @workgroup_size(1) fn host() { _ = motes_particle(0u); }";
    let accessor = naga::front::wgsl::parse_str(&(crate::Snapshot::wgsl(1) + host)).unwrap();
    assert_eq!(translate(&accessor), Ok(()));
    for &stage in Stage::ALL {
        for (flags, device) in variants().zip(devices().into_iter().cycle()) {
            let recipe = recipe(stage, flags);
            let specialised = recipe.specialise(&recipe.source(device));
            let module = specialised.unwrap_or_else(|error| panic!("{error}")).module;
            assert_eq!(translate(&module), Ok(()), "{stage:?} {flags:?}");
        }
    }
}

#[test]
fn every_flag_is_one_that_a_shader_uses() {
    let text = Flags::default().wgsl(devices()[0]);
    let names = text.lines().filter_map(|line| line.strip_prefix("const ")?.split(':').next());
    let generated = crate::simulation::code_of_everything().text;
    let sources = Stage::ALL.iter().map(|stage| stage.source().0).chain([&*generated]);
    let used: std::collections::BTreeSet<&str> = sources
        .flat_map(|text| text.split(|letter: char| !(letter.is_ascii_uppercase() || letter == '_')))
        .map(|word| word.trim_start_matches('_'))
        .collect();
    for name in names.filter(|name| !name.starts_with("level")) {
        assert!(used.contains(name.trim_start_matches("own_")), "{name}");
    }
}

#[test]
fn closed_form_has_neither_integrator_nor_state() {
    let mut flags = Flags::switched(&|_| false);
    (flags.emitter.closed_form, flags.draw.reads_particles) = (true, true);
    for stage in [Stage::Quads, Stage::Splat, Stage::Project, Stage::Sample] {
        let recipe = recipe(stage, flags);
        let text = recipe.specialise(&recipe.source(devices()[1])).unwrap().text;
        assert!(text.contains("closed_form_particle"), "{stage:?}");
        assert!(!text.contains("coast") && !text.contains("positions"), "{stage:?}");
    }
}

#[test]
fn rust_and_wgsl_agree_on_every_offset() {
    let accessor = naga::front::wgsl::parse_str(&crate::Snapshot::wgsl(0)).unwrap();
    let modules: Vec<_> = Stage::ALL.iter().copied().map(whole).chain([accessor]).collect();
    let sample = crate::layout::ALL.iter().find(|own| own.0 == "Sample").unwrap();
    for &(name, size, fields) in
        crate::layout::ALL.iter().chain(&[("MotesSample", sample.1, sample.2)])
    {
        let mut types = modules.iter().flat_map(|module| module.types.iter());
        let (_, found) = types.find(|(_, ty)| ty.name.as_deref() == Some(name)).expect(name);
        let naga::TypeInner::Struct { members, span } = &found.inner else {
            panic!("{name} is not a struct");
        };
        let members: Vec<_> = members
            .iter()
            .map(|member| (member.name.as_deref().unwrap(), member.offset as usize))
            .collect();
        assert_eq!((*span as usize, &members[..]), (size, fields), "{name}");
    }
}
