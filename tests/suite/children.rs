//! Particles that are born from particles.

use motes::glam::{Vec3, Vec4};
use motes::{Burst, InstanceId, Mode, Particle, Sample, Scene, Simulation, Spawn};

use crate::support::*;

fn start(keys: &str) -> Simulation {
    Gpu::new().start(&emitter(keys), Mode::Compute)
}

fn of(emitter: u32, simulation: &mut Simulation, seconds: f64) -> Vec<Sample> {
    let mut particles = particles_at(simulation, seconds);
    particles.retain(|particle| particle.emitter == emitter);
    particles
}

#[test]
fn no_child_is_lost_at_any_tick_or_frame_rate() {
    let scene = emitter(
        "name = 'drops'; count = 100; life = 5; position = { min = [-1, 0.5, 0], max = [1, 2, 0] }; force = [0, -10, 0]; \
         [[emitter]]; parent = 'drops'; on = 'death'; count = 5; life = 9; \
         [[emitter]]; parent = 'drops'; on = 'collision'; count = 5; life = 9; \
         [[collider]]; kind = 'plane'; kill = true",
    );
    let gpu = Gpu::new();
    for (tick_rate, fps) in [(3, 50), (60, 1), (240, 24)] {
        let mut simulation = gpu.start(&scene.clone().tick_rate(tick_rate), Mode::Compute);
        let parents = particles_at(&mut simulation, 0.0);
        play(&mut simulation, fps, 1.0);
        let children = simulation.particles().unwrap();
        assert_eq!(ids(&children), (0..500).chain(0..500).collect::<Vec<_>>());
        for child in children {
            let start = parents[child.id as usize / 5].position;
            assert_at(child.position, start.with_y(0.0));
            assert_near(child.age, 1.0 - (start.y / 5.0).sqrt(), 1e-5);
        }
        assert_eq!(particles_at(&mut simulation, 14.1), []);
        assert_eq!(simulation.audit().unwrap().live, 0);
    }
}

#[test]
fn a_child_is_born_at_the_very_instant_and_inherits_what_is_asked() {
    let mut simulation = start(
        "name = 'shell'; count = 1; life = 0.505; velocity = [2, 0, 0]; force = [0, -4, 0]; color = [1, 0.5, 1, 0.1]; \
         color_over_life = [{ time = 0, value = [1, 1, 1] }, { time = 1, value = [1, 1, 0.5] }]; \
         [[emitter]]; parent = 'shell'; count = 2; life = 1; position = [0, 0, 3]; velocity = [0, 0, 1]; \
         inherit_velocity = 0.5; inherit_color = true; color = [0.5, 1, 1]",
    );
    assert_eq!(of(1, &mut simulation, 0.504_999_999), []);
    assert_eq!(of(1, &mut simulation, 0.505).len(), 2);
    let child = of(1, &mut simulation, 1.005)[1];
    assert_at(child.velocity, Vec3::new(1.0, -1.01, 1.0));
    assert_at(child.position, Vec3::new(1.01, -2.0 * 0.505 * 0.505, 3.0) + 0.5 * child.velocity);
    assert!(child.color.abs_diff_eq(Vec4::new(0.5, 0.5, 0.5, 1.0), 1e-6), "{child:?}");
    assert_eq!([1.504_999_999, 1.505].map(|time| of(1, &mut simulation, time).len()), [2, 0]);
}

#[test]
fn children_follow_their_parents_life_through_several_levels() {
    let mut simulation = start(
        "name = 'rocket'; rate = 1; life = 1; velocity = [0, 1, 0]; \
         [[emitter]]; name = 'star'; parent = 'rocket'; count = 3; life = { min = 0.3, max = 1 }; speed = 2; velocity = [1, 0, 0]; spread = 180; \
         [[emitter]]; name = 'spark'; parent = 'star'; rate = 10; life = 0.25; \
         [[emitter]]; parent = 'spark'; count = 1; life = 0.1; velocity = [0, 0, 1]",
    );
    let stars = of(1, &mut simulation, 1.0);
    assert_eq!(ids(&stars), [0, 1, 2]);
    let all = particles_at(&mut simulation, 1.73);
    for (emitter, delay, life) in [(2, 0.0, 0.25), (3, 0.25, 0.1)] {
        let due = |(star, spark): (&Sample, u64)| {
            let (born, age) = (0.1 * spark as f32, 0.73 - delay - 0.1 * spark as f32);
            let position =
                star.position + star.velocity * born + Vec3::Z * age * (emitter - 2) as f32;
            (born < star.life && (0.0..life).contains(&age))
                .then_some((10 * star.id + spark, position))
        };
        let expected: Vec<_> = stars
            .iter()
            .flat_map(|star| (0..10).map(move |spark| (star, spark)))
            .filter_map(due)
            .collect();
        let found: Vec<_> = all.iter().filter(|particle| particle.emitter == emitter).collect();
        assert!(!found.is_empty() && found.len() == expected.len(), "{found:?} {expected:?}");
        for (particle, (id, position)) in found.into_iter().zip(expected) {
            assert_eq!(particle.id, id);
            assert_at(particle.position, position);
        }
    }
}

#[test]
fn a_stream_of_children_keeps_the_exact_instants() {
    let mut simulation =
        start("name = 'a'; count = 1; life = 2; [[emitter]]; parent = 'a'; rate = 30; life = 0.1");
    assert_eq!(ids(&of(1, &mut simulation, 0.999_999_999)), [27, 28, 29]);
    assert_eq!(ids(&of(1, &mut simulation, 1.0)), [28, 29, 30]);
    assert_eq!(ids(&of(1, &mut simulation, 2.0)), [58, 59]);
}

#[test]
fn a_parent_fires_up_to_max_events_and_rest_is_no_event() {
    for (events, bursts) in [("", 1), ("max_events = 3", 3), ("max_events = 99", 5)] {
        let mut simulation = start(&format!(
            "name = 'ball'; count = 1; life = 3; position = [0, 1, 0]; velocity = [1, 0, 0]; force = [0, -10, 0]; \
             [[emitter]]; parent = 'ball'; on = 'collision'; count = 1; life = 9; {events}; [[collider]]; kind = 'plane'"
        ));
        // It lands at 4.5, 2.2, 1.1, 0.56 and 0.28, and the next hop would be too low.
        let children = of(1, &mut simulation, 4.0);
        assert_eq!(children.len(), bursts);
        for (bounce, child) in children.iter().enumerate() {
            assert_near(
                child.position.x,
                0.2_f32.sqrt() * (3.0 - 2.0 * 0.5_f32.powi(bounce as i32)),
                1e-4,
            );
        }
    }
}

#[test]
fn a_burst_of_children_can_share_a_draw() {
    let mut simulation = start(
        "name = 'a'; count = 2; life = 1; [[emitter]]; parent = 'a'; count = 3; life = 1; \
         size = { min = 0, max = 9, per = 'burst' }; velocity = { min = [0, 0, 0], max = [1, 1, 1] }",
    );
    let children = of(1, &mut simulation, 1.5);
    assert!(
        children
            .chunks(3)
            .all(|burst| burst[0].size == burst[2].size && burst[0].velocity != burst[2].velocity)
    );
    assert_ne!(children[0].size, children[3].size);
}

#[test]
fn children_follow_what_the_host_does_to_their_ancestor() {
    let mut simulation = start(
        "name = 'a'; rate = 0; life = 0.5; velocity = [0, 2, 0]; [[emitter]]; name = 'b'; parent = 'a'; count = 2; life = 1; inherit_color = true",
    );
    let id = simulation.spawn(Spawn::at(Vec3::Z).one_shot()).unwrap();
    let mut instance = simulation.instance(id).unwrap();
    instance.fire("a", Burst::of(1).toward(Vec3::X).tint(Vec4::new(1.0, 0.0, 0.0, 1.0))).unwrap();
    instance.add_particles("a", &[Particle::at(Vec3::Y).size(1.0).life(0.25)]).unwrap();
    assert!(instance.fire("b", Burst::of(1)).is_err());
    simulation.first().unwrap().set_rate("a", 2.0).unwrap();
    let children = of(1, &mut simulation, 1.2);
    let expected = [
        (InstanceId::FIRST, Vec3::Y, 1.0),
        (InstanceId::FIRST, Vec3::Y, 1.0),
        (id, Vec3::X + Vec3::Z, 0.0),
        (id, Vec3::Y, 1.0),
    ];
    assert_eq!(ids(&children), [0, 1, 2, 3, 0, 1, 2, 3]);
    for (pair, (instance, position, green)) in children.chunks(2).zip(expected) {
        assert_at(pair[1].position, position);
        assert_eq!((pair[1].instance, pair[1].color.y), (instance, green));
    }
    seek(&mut simulation, 1.6);
    assert!(simulation.is_finished(id));
    assert_clean(&simulation);
}

#[test]
fn scaling_counts_children_and_leaves_their_counts() {
    let scene = emitter(
        "name = 'a'; rate = 10; life = 1; [[emitter]]; parent = 'a'; count = 20; life = 0.5; [[emitter]]; parent = 'a'; rate = 30; life = 0.3",
    );
    assert!(scene.peak().alive.abs_diff(10 + 100 + 90) <= 10, "{:?}", scene.peak());
    let scaled = scene.with_particles(20_000).unwrap();
    assert_eq!(scaled.emitters[1..], scene.emitters[1..]);
    let alive = particles_at(&mut Gpu::new().start(&scaled, Mode::Compute), 5.0).len();
    assert!(alive.abs_diff(20_000) < 1000, "{alive}");
}

#[test]
fn a_wrong_family_field_or_shape_is_refused_at_its_line() {
    for (keys, line, advice) in [
        ("[[emitter]]; life = 1; count = 1; parent = 'sprks'", 8, "did you mean `sparks`"),
        ("parent = 'sparks'", 5, "generations"),
        ("[[emitter]]; life = 1; rate = 1; on = 'death'; parent = 'sparks'", 9, "need a `count`"),
        ("[[emitter]]; life = 1; count = 1; on = 'death'", 5, "parent = "),
        ("[[emitter]]; parent = 'sparks'; life = 1; count = 1; stop = 1", 9, "first ancestor"),
        ("[[emitter]]; parent = 'sparks'; life = 1; count = 900000000", 6, "lower the counts"),
        ("[[field]]; kind = 'atractor'", 6, "did you mean `attractor`"),
        ("[[field]]; kind = 'radial'; radius = 1", 7, "use one of"),
        ("[[field]]; kind = 'vortex'; axis = [0, 0, 0]", 7, "such as"),
        ("[[collider]]; kind = 'plane'; only = ['spark']", 7, "did you mean `sparks`"),
        ("[[collider]]; kind = 'sphere'", 5, "radius = 1"),
        ("[[collider]]; kind = 'plane'; restitution = 2", 7, "from 0 to 1"),
        ("position = { shape = 'sphere', radius = -1 }", 5, "from 0"),
        ("position = { shape = 'disc', radius = 1, half_size = 1 }", 5, "use one of"),
        ("flipbook = { columns = 2, frames = 3 }", 5, "columns × rows"),
        ("drag = nan", 5, "from 0"),
    ] {
        let source = format!("[[emitter]]; name = 'sparks'; count = 2; life = 1; {keys}")
            .replace("; ", "\n");
        let Err(motes::Error::Input(error)) = Scene::parse(&source) else {
            panic!("{keys} passed")
        };
        assert!(error.line() == Some(line) && error.cure().contains(advice), "{keys}: {error}");
    }
}

#[test]
fn the_peak_of_the_most_child_emitters_is_their_sum() {
    let life = |child: u32| 0.5 + f64::from(child) / 1000.0;
    let child = |child| format!("; [[emitter]]; parent = 'a'; count = 2; life = {}", life(child));
    let children: String = (0..999).map(child).collect();
    let expected = 10.0 + (0..999).map(|child| 10.0 * 2.0 * life(child)).sum::<f64>();
    let alive = emitter(&format!("name = 'a'; rate = 10; life = 1{children}")).peak().alive;
    assert_near(alive as f32, expected as f32, 0.1 * expected as f32);
}

#[test]
fn only_the_living_count_and_hold_slots() {
    let scene = Scene::preset("fireworks").unwrap();
    let mut simulation = Gpu::new().start(&scene, Mode::Compute);
    let mut peak = 0;
    for tenth in 1..=15 {
        let alive = particles_at(&mut simulation, f64::from(tenth) / 10.0).len() as u64;
        assert_eq!(simulation.counts().alive, alive);
        peak = peak.max(alive);
    }
    let slots = simulation.counts().alive + simulation.counts().free;
    assert!(slots <= 2 * peak, "{slots} slots for {peak}");
}
