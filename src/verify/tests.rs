//! Faults that are planted in a pool or in a shader, and that `verify` must find.

use super::*;
use crate::gpu::{self, Context};

/// Verifies one instant after `tamper` has rewritten the free list: its count, then its stack.
fn report_after(tamper: impl Fn(&mut [u32])) -> Report {
    let (device, queue) = gpu::test_device();
    let scene = Scene::parse("[[emitter]]\nrate = 500\nlife = { min = 0.2, max = 1 }").unwrap();
    let mut verifier = Verifier::new(&device, &queue, &scene, Settings::default()).unwrap();
    let stop = instants::Stop { play_from: Time::ZERO, time: Time::from_seconds(2.0) };
    wait::block_on(verifier.reach(&stop, |_| ())).unwrap();

    let indices = &verifier.compute.pools[0].arenas[0].buffers.indices;
    let (staging, mut encoder) = (gpu::staging(&device, indices.size()), gpu::encoder(&device));
    encoder.copy_buffer_to_buffer(indices, 0, &staging, 0, None);
    let read = |bytes: &[u8]| bytemuck::cast_slice(bytes).to_vec();
    let mut all: Vec<u32> =
        wait::block_on(wait::submit_and_read(&device, &queue, encoder, &staging, read)).unwrap();
    let slots = verifier.compute.pools[0].slots() as usize;
    let places = [0].into_iter().chain(all.len() - slots..all.len());
    let mut words: Vec<u32> = places.clone().map(|place| all[place]).collect();
    tamper(&mut words);
    places.zip(words).for_each(|(place, word)| all[place] = word);
    queue.write_buffer(indices, 0, bytemuck::cast_slice(&all));

    wait::block_on(verifier.compare_particles(|_| ())).unwrap();
    verifier.report
}

#[test]
fn an_untouched_pool_passes() {
    let report = report_after(|_| ());
    assert!(report.passed() && report.audit.live > 200, "{report:?}");
}

#[test]
fn a_leaked_slot_fails_the_audit() {
    let report = report_after(|words| words[0] += 1);
    assert_eq!((report.audit.leaked, report.audit.doubled), (1, 0));
    assert!(!report.passed());
}

#[test]
fn a_slot_freed_twice_fails_the_audit() {
    let report = report_after(|words| {
        let used = words[0];
        let slot = words[1 + used as usize] ^ used;
        words[used as usize] = slot ^ (used - 1);
        words[0] -= 1;
    });
    assert_eq!((report.audit.leaked, report.audit.doubled), (0, 1));
    assert!(!report.passed());
}

const SPRAY: &str = "[world]; gravity = [0, -3, 0]; [[emitter]]; name = 'a'; rate = 300; life = 1; \
    position = [0.1, 0.6, 0.2]; velocity = { min = [-1, -2, -1], max = [1, 0, 1] }";

/// Keys that are added to `SPRAY`, and mistakes in the WGSL that they use: its text, and what takes its place.
#[rustfmt::skip]
const MISTAKES: &[(&str, &[[&str; 2]])] = &[
    ("[[field]]; kind = 'attractor'; softening = 0.5", &[["field.size * field.size, 1e-20", "field.size, 1e-20"]]),
    ("[[field]]; kind = 'vortex'; pull = 0.2", &[["- field.pull * arm", "+ field.pull * arm"]]),
    ("[[field]]; kind = 'wind'; velocity = [1, 0, 0]", &[["pull.drag += strength", "pull.drag += 0.99 * strength"]]),
    ("[[field]]; kind = 'radial'; variation = 0.5", &[
        ["return with_length(offset, 1.0)", "return offset"],
        ["field.variation * (2", "field.variation * (1"],
    ]),
    ("[[field]]; kind = 'tangential'", &[["cross(field.axis, offset)", "cross(offset, field.axis)"]]),
    ("[[field]]; kind = 'noise'; octaves = 2; speed = 0.3", &[["* cross(offset, potential)", "* 0.99 * cross(offset, potential)"]]),
    ("[[field]]; kind = 'wgsl'; center = [1, 0, 0]; code = 'fn force(p: Probe) -> vec3f { return -p.velocity;}'", &[
        ["(state.anchor - field.center)", "state.anchor"],
    ]),
    ("[[collider]]; kind = 'plane'; friction = 0.2; restitution = 0.1", &[
        ["material.friction * max(closing + rebound", "material.friction * max(closing"],
        ["along - grip * way", "along - 0.9 * grip * way"],
    ]),
    ("[[collider]]; kind = 'sphere'; radius = 0.4", &[["body.offset, collider.radius", "body.offset, 0.99 * collider.radius"]]),
    ("[[collider]]; kind = 'box'; half_size = [0.5, 0.1, 0.5]; rotation = [10, 20, 30]", &[
        ["rotate(collider.rotation, local.normal)", "local.normal"],
    ]),
    ("[[collider]]; kind = 'box'; half_size = [1, 0.7, 1]; hollow = true", &[["+ dot(collider.half_size, axis)", "+ collider.half_size.x"]]),
    ("[[collider]]; kind = 'capsule'; radius = 1; half_length = 0.3; axis = [1, 0, 0]; hollow = true", &[
        ["clamp(local, -collider.half_size, collider.half_size)", "vec3(0.0)"],
    ]),
    ("[[collider]]; kind = 'cylinder'; radius = 0.4; half_length = 0.2; axis = [1, 2, 0]", &[["abs(local.y) - half_length", "abs(local.y) - 0.9 * half_length"]]),
    ("[[collider]]; kind = 'cylinder'; radius = 0.5; half_length = 0.4; hollow = true; open = true; restitution = 0.9", &[
        ["WALL = 1.0 / 20.0", "WALL = 1.0 / 2.0"],
        ["up * local.y + collider.half_size.y", "up * local.y + collider.radius"],
    ]),
    ("[[collider]]; kind = 'mesh'; file = 'sphere'; scale = [1, 0.5, 2]", &[["* collider.half_size;", "* collider.half_size.x;"]]),
    ("[[collider]]; kind = 'heightfield'; file = 'tests/reference/puff.png'; scale = [3, 1, 3]; center = [0, -0.5, 0]", &[["corners.z / scale.y", "corners.y / scale.y"]]),
    ("[[collider]]; kind = 'plane'; normal = [1, 2, 0]; only = 'a'; [[emitter]]; parent = 'a'; on = 'collision'; count = 1; life = 1; velocity = [0, 1, 0]; inherit_normal = true", &[
        ["rotate(upright, own.velocity)", "own.velocity"],
    ]),
    ("[[collider]]; kind = 'plane'; kill = true; only = 'a'; [[emitter]]; parent = 'a'; count = 2; life = 1; inherit_velocity = 0.5", &[
        ["u32((duration - sweep.left) *", "u32((duration) *"],
        ["inherit_velocity * parent_state.motion.velocity", "inherit_velocity * -parent_state.motion.velocity"],
    ]),
    ("[[collider]]; kind = 'plane'; [[emitter]]; parent = 'a'; on = 'collision'; count = 1; life = 1", &[["(number << 8u)", "((number + 1u) << 8u)"]]),
    ("color = [1, 0.5, 0]; [[emitter]]; parent = 'a'; rate = 5; life = 1; inherit_color = true", &[["birth_color(subject.identity).rgb", "birth_color(subject.identity).bgr"]]),
    ("drag = 2; [[emitter]]; parent = 'a'; rate = 90; life = 1", &[["f32(max(flown, 0))", "f32(min(flown, 0))"]]),
    ("[[field]]; kind = 'vortex'; center = [{ time = 0, value = [0, 0, 0] }, { time = 2, value = [1, 0, 0] }]; rotation = [{ time = 0, value = [0, 0, 0] }, { time = 2, value = [90, 0, 40] }]", &[
        ["field.center += keyed", "field.center -= keyed"],
        ["value.xyz / 360.0", "value.xyz / 350.0"],
    ]),
    ("[[field]]; kind = 'grid'; file = 'tests/reference/flow.fga'; tile = true; rotation = [0, 30, 0]", &[["mix(near, far, share.z)", "mix(far, near, share.z)"]]),
    ("target = { shape = 'sphere', radius = 1, depart = 0.2, arrive = 0.8 }; wrap = { half_size = [9, 9, 9] }", &[["gap * way.x", "gap * way.x * way.x"]]),
    ("wrap = { half_size = [1, 0.7, 1] }", &[["sides * round(", "sides * floor("]]),
];

#[test]
fn a_mistake_in_any_field_collider_or_child_strays_from_the_reference() {
    let (device, queue) = gpu::test_device();
    let (context, mut earlier) = (Context::of(&device), Vec::new());
    for &(keys, mistakes) in MISTAKES {
        let scene = Scene::parse(&format!("{SPRAY}; {keys}").replace("; ", "\n")).unwrap();
        for mistake in mistakes.iter().copied().map(Some).chain([None]) {
            earlier.push(context.pipelines.plant(mistake));
            let mut verifier = Verifier::new(&device, &queue, &scene, Settings::default()).unwrap();
            let time = Time::from_seconds(1.51);
            wait::block_on(verifier.reach(&instants::Stop { play_from: time, time }, |_| ()))
                .unwrap();
            wait::block_on(verifier.track(1)).unwrap();
            let tracking = verifier.report.tracking.last().unwrap();
            assert_eq!(tracking.passed(), mistake.is_none(), "{keys} {mistake:?}: {tracking:?}");
            assert!(
                mistake.is_some() || tracking.compared > 100 && tracking.strayed == 0,
                "{keys}: {tracking:?}"
            );
        }
    }
}

#[test]
fn a_slip_of_rounding_is_no_excuse_for_a_frames_delay() {
    let (device, queue) = gpu::test_device();
    let source = "[[emitter]]\nrate = 100\nlife = 30\nvelocity = { min = [-0.03, -0.03, 0], max = [0.03, 0.03, 0] }";
    let mut verifier =
        Verifier::new(&device, &queue, &Scene::parse(source).unwrap(), Settings::default())
            .unwrap();
    let time = Time::from_seconds(40.0);
    wait::block_on(verifier.reach(&instants::Stop { play_from: time, time }, |_| ())).unwrap();
    wait::block_on(verifier.compare_particles(|_| ())).unwrap();
    wait::block_on(verifier.compare_pictures()).unwrap();
    assert!(verifier.report.passed(), "{:?}", verifier.report);

    verifier.compute.seek_and_wait(Time::from_seconds(40.0 + 1.0 / 60.0), |_| ()).unwrap();
    wait::block_on(verifier.compare_pictures()).unwrap();
    assert!(!verifier.report.pictures.passed(), "{:?}", verifier.report);
}
