//! Water, sand and goo. `motes verify` has the two experiments that take a software driver a minute each.

use motes::glam::{Quat, Vec3, Vec3Swizzles, vec3};
use motes::scene::{Mesh, Shape};
use motes::verify::Experiment;
use motes::{Error, Mode, Options, Sample, Scene, Simulation, Spawn};

use crate::support::*;

pub const GRAVITY: &str = "[world]; gravity = [0, -10, 0]";
/// From (-0.5, 0) to (0.5, 1).
pub const PLANE: &str = "[domain]; center = [0, 0.5, 0]; half_size = [0.5, 0.5, 0]; cell = 0.05";

pub fn filled(kind: &str, [left, bottom, right, top]: [f32; 4]) -> String {
    let (center, half) = (
        [left + right, bottom + top, 0.0].map(|own| own / 2.0),
        [right - left, top - bottom, 2.0].map(|own| own / 2.0),
    );
    format!(
        "matter = {{ kind = {kind} }}; fill = true; life = 99; position = {{ shape = 'box', center = {center:?}, half_size = {half:?} }}"
    )
}

fn start(keys: &str) -> Simulation {
    Gpu::new().start(&emitter(keys), Mode::Compute)
}

fn mean(all: &[Sample], emitter: u32, of: fn(&Sample) -> Vec3) -> Vec3 {
    let own = all.iter().filter(|own| own.emitter == emitter);
    own.clone().map(of).sum::<Vec3>() / own.count() as f32
}

fn refusal(text: &str) -> String {
    let scene = Scene::parse(&format!("[[emitter]]\n{}", text.replace("; ", "\n")));
    match scene
        .and_then(|scene| Simulation::bytes_needed(&Gpu::new().device, &scene, Options::default()))
    {
        Err(Error::Input(error)) => error.to_string(),
        other => panic!("{text}: {other:?}"),
    }
}

#[test]
fn the_quick_experiments_pass() {
    let gpu = Gpu::tuned_as(wgpu::DeviceType::Cpu, Default::default());
    for experiment in
        [Experiment::DamBreak, Experiment::Momentum, Experiment::Film, Experiment::Neighbours]
    {
        let finding = experiment.run(&gpu.device, &gpu.queue, |_| ()).unwrap();
        assert!(
            finding.passed() && !finding.checks.is_empty(),
            "{experiment:?}: {:?}",
            finding.checks
        );
    }
}

#[test]
fn a_fill_has_eight_to_a_cell_and_leaves_out_colliders() {
    let cube = "[domain]; half_size = [1, 1, 1]; cell = 0.1";
    let count = |keys: String| emitter(&keys).peak().alive;
    assert_eq!(
        count(format!("{}; {cube}", filled("'water'", [-0.5, -0.2, 0.5, 0.2]))),
        8 * 10 * 4 * 20
    );
    assert_eq!(count(format!("{}; {PLANE}", filled("'water'", [-9.0, 0.0, 9.0, 0.2]))), 4 * 20 * 4);
    assert_eq!(
        count(format!(
            "{}; {cube}; [[collider]]; kind = 'plane'",
            filled("'sand'", [-0.5, -0.2, 0.5, 0.2])
        )),
        8 * 10 * 2 * 20
    );
}

#[test]
fn a_fill_turns_with_its_shape() {
    let keys = "matter = { kind = 'water' }; fill = true; life = 9; position = { shape = 'sphere', radius = 1 }";
    let mut scene = emitter(&format!("{keys}; [domain]; half_size = [1, 1, 1]; cell = 0.04"));
    let degrees = Vec3::new(0.0, 0.0, 30.0);
    let sides = Vec3::AXES.map(|axis| axis * Vec3::new(0.8, 0.3, 0.4));
    let ([x, y, z], o) = (sides, Vec3::ZERO);
    let corner = Mesh::new([[o, y, x], [o, x, z], [o, z, y], [x, y, z]]).unwrap();
    // Their volumes and centroids.
    for (shape, volume, middle) in [
        (Shape::cuboid(x + y + z), 8.0 * 0.096, Vec3::ZERO),
        (Shape::mesh(Mesh::cube(), 0.8), 0.512, Vec3::ZERO),
        (Shape::mesh(corner, 1.0), 0.096 / 6.0, (x + y + z) / 4.0),
    ] {
        scene.emitters[0].shape = Some(shape.rotation(degrees));
        let places = particles_at(&mut Gpu::new().start(&scene, Mode::Compute), 0.0);
        assert_near(places.len() as f32 * 0.02_f32.powi(3) / volume, 1.0, 0.03);
        let turn = Quat::from_rotation_z(30_f32.to_radians());
        assert!(mean(&places, 0, |own| own.position).distance(turn * middle) < 0.005);
        let upright = places.iter().map(|own| (turn.inverse() * own.position).abs());
        assert!(upright.fold(Vec3::ZERO, Vec3::max).cmplt(Vec3::new(0.8, 0.4, 0.4) + 1e-3).all());
    }
}

#[test]
fn a_fill_leaves_out_a_keyed_collider_as_it_is_at_the_start() {
    let keys = |first, second| {
        format!("[{{ time = 0, value = {first} }}, {{ time = 2, value = {second} }}]")
    };
    let (center, rotation) =
        (keys("[0.2, 0.5, 0]", "[0, 0.5, 0]"), keys("[0, 0, 0]", "[0, 0, 180]"));
    let paddle = format!(
        "[[collider]]; kind = 'box'; half_size = [0.3, 0.1, 1]; center = {center}; rotation = {rotation}"
    );
    let water = filled("'water'", [-0.5, 0.0, 0.5, 1.0]);
    let count =
        |collider: &str| emitter(&format!("{water}; start = 1; {PLANE}; {collider}")).peak().alive;
    // It is upright by then, with 8 by 24 places in it.
    assert_eq!(count("") - count(&paddle), 8 * 24);
    let particles =
        particles_at(&mut start(&format!("{water}; start = 1; {PLANE}; {paddle}")), 1.0);
    assert!(
        particles
            .iter()
            .all(|own| (own.position.x - 0.1).abs() > 0.1 || (own.position.y - 0.5).abs() > 0.3)
    );
}

#[test]
fn a_muted_fill_makes_no_places_and_a_target_gives_a_fill_no_count() {
    let huge = format!(
        "{}; mute = true; [domain]; half_size = [1, 1, 1]; cell = 0.004",
        filled("'water'", [-1.0, -1.0, 1.0, 1.0])
    );
    assert!(particles_at(&mut start(&huge), 0.1).is_empty());

    let target = "target = { shape = 'points', file = 'p.csv', each = true }";
    let keys =
        format!("[[emitter]]; {}; {target}; {PLANE}", filled("'water'", [-9.0, 0.0, 9.0, 0.2]));
    let scene = Scene::from_memory(&keys.replace("; ", "\n"), &[("p.csv", &b"x,y,z\n1,2,3"[..])]);
    assert_eq!(scene.unwrap().peak().alive, 4 * 20 * 4);
}

#[test]
fn a_parameter_moves_a_tap_with_its_scatter_and_cannot_reshape_a_fill() {
    let tap = "matter = { kind = 'water' }; count = 50; start = 1; life = 9; offset = { parameter = 'at' }";
    let fill = "matter = { kind = 'water' }; fill = true; start = 2; life = 9; position = { shape = 'sphere', radius = { parameter = 'size' } }";
    let mut simulation = start(&format!(
        "{tap}; [[emitter]]; {fill}; {PLANE}; [parameters]; at = [0, 0.5, 0]; size = 0.2"
    ));
    let error = simulation.first().unwrap().set_parameter("size", 0.3).unwrap_err().to_string();
    assert!(error.contains("`position.radius`") && error.contains("filled once"), "{error}");
    let tap = vec3(0.2, 0.7, 0.0);
    simulation.first().unwrap().set_parameter("at", tap).unwrap();
    let aside =
        Vec::from_iter(particles_at(&mut simulation, 1.0).iter().map(|own| own.position.x - tap.x));
    assert!(aside.iter().all(|own| own.abs() < 0.2501 * 0.05), "{aside:?}");
    assert!(
        aside.iter().any(|&own| own < -0.005) && aside.iter().any(|&own| own > 0.005),
        "{aside:?}"
    );
}

#[test]
fn a_column_of_water_ends_level_with_its_volume() {
    let mut simulation =
        start(&format!("{}; {PLANE}; {GRAVITY}", filled("'water'", [-0.5, 0.0, 0.0, 0.8])));
    let level = (0..10).map(|nth| {
        2.0 * mean(&particles_at(&mut simulation, 9.0 + 0.1 * f64::from(nth)), 0, |own| {
            own.position
        })
        .y
    });
    // It still sloshes, and is level twice in each swing.
    assert_near(level.fold(f32::MAX, f32::min), 0.4, 0.03 * 0.4);
}

#[test]
fn sand_sinks_in_water_and_holds_a_slope_by_its_angle() {
    let [water, sand] =
        [filled("'water'", [-0.5, 0.0, 0.5, 0.4]), filled("'sand'", [-0.1, 0.4, 0.1, 0.6])];
    let all =
        particles_at(&mut start(&format!("{water}; [[emitter]]; {sand}; {PLANE}; {GRAVITY}")), 4.0);
    assert!(mean(&all, 1, |own| own.position).y < 0.6 * mean(&all, 0, |own| own.position).y);

    let [gentle, steep] = [20, 40].map(|angle| {
        let sand = filled(&format!("'sand', friction_angle = {angle}"), [-0.5, 0.0, -0.2, 0.4]);
        let heap =
            particles_at(&mut start(&format!("{sand}; {PLANE}; friction = 1; {GRAVITY}")), 2.0);
        assert!(mean(&heap, 0, |own| own.velocity.abs()).length() < 0.01);
        mean(&heap, 0, |own| own.position).y
    });
    // Level, its centre would be at 0.06.
    assert!(gentle > 0.07 && steep > 1.15 * gentle, "{gentle} {steep}");
}

#[test]
fn nothing_explodes_or_leaves_whether_dropped_shot_or_overfilled() {
    for (kind, births, fastest) in [
        ("water", "count = 300; position = { min = [-0.1, 0.9, 0], max = [0.1, 5, 0] }", 15.0),
        ("sand", "rate = 2000; stop = 0.1; position = [0, 0.5, 0]; velocity = [40, -30, 9]", 100.0),
        ("goo", "count = 20000; position = [0, 0.5, 0]", 15.0),
        ("water", "count = 5000; position = { min = [-0.5, 0, 0], max = [0.5, 1, 0] }", 15.0),
    ] {
        let mut simulation = start(&format!(
            "matter = {{ kind = '{kind}' }}; life = 9; {births}; {PLANE}; {GRAVITY}"
        ));
        for own in particles_at(&mut simulation, 0.4) {
            let is_inside = (own.position - 0.5 * Vec3::Y).abs().cmple(vec3(0.5, 0.5, 0.0)).all();
            assert!(is_inside && own.velocity.length() < fastest, "{births}: {own:?}");
        }
    }
}

#[test]
fn a_burst_from_one_point_becomes_a_puddle() {
    let burst = "matter = { kind = 'water' }; count = 160; life = 9; position = [0, 0.3, 0]";
    let all = particles_at(&mut start(&format!("{burst}; {GRAVITY}; {PLANE}")), 4.0);
    // So many cover the floor 0.1 deep.
    let (height, spread) =
        (mean(&all, 0, |own| own.position), mean(&all, 0, |own| own.position.abs()));
    assert!(
        (0.04..0.07).contains(&height.y) && (0.2..0.3).contains(&spread.x),
        "{height} {spread}"
    );
}

#[test]
fn a_moving_collider_pushes_water_and_a_field_pulls_it() {
    let water = filled("'water'", [-0.3, 0.0, 0.5, 0.2]);
    let piston = "[[collider]]; kind = 'plane'; normal = [1, 0, 0]; center = [{ time = 0, value = [-0.3, 0, 0] }, { time = 2, value = [0.1, 0, 0] }]";
    let all = particles_at(&mut start(&format!("{water}; {PLANE}; {GRAVITY}; {piston}")), 3.0);
    assert!(all.iter().all(|own| own.position.x > 0.1));
    assert_near(2.0 * mean(&all, 0, |own| own.position).y, 0.4, 0.03);

    let blob = filled("'goo'", [-0.1, 0.4, 0.1, 0.6]);
    let all = particles_at(
        &mut start(&format!(
            "{blob}; {PLANE}; [[field]]; kind = 'wind'; velocity = [1, 0, 0]; strength = 2"
        )),
        0.3,
    );
    assert_near(mean(&all, 0, |own| own.velocity).x, 1.0 - (-0.6_f32).exp(), 2e-3);
}

#[test]
fn a_closed_mesh_holds_water() {
    let water = "matter = { kind = 'water' }; fill = true; life = 9; position = { shape = 'sphere', radius = 0.2 }";
    let mesh = "[[collider]]; kind = 'mesh'; file = 'cube'; scale = 0.5; rotation = [20, 0, 30]";
    let all = particles_at(
        &mut start(&format!(
            "{water}; [domain]; half_size = [1, 1, 1]; cell = 0.1; {GRAVITY}; {mesh}"
        )),
        0.7,
    );
    assert!(
        all.len() > 200
            && all.iter().all(|own| own.position.length() < 0.44)
            && mean(&all, 0, |own| own.position).y < -0.08
    );
}

#[test]
fn a_stream_recycles_its_slots_and_has_children_and_events() {
    let stream = "name = 'a'; matter = { kind = 'water' }; rate = 200; life = 9; position = { min = [-0.1, 0.4, 0], max = [0.1, 0.5, 0] }; report = ['death']";
    let drain = "[[emitter]]; parent = 'a'; count = 1; life = 0.1; [[collider]]; kind = 'plane'; center = [0, 0.1, 0]; kill = true; only = 'a'";
    let (gpu, mut deaths) = (Gpu::new(), Vec::new());
    let mut simulation = start(&format!("{stream}; {drain}; {PLANE}; {GRAVITY}"));
    for _ in 0..20 {
        let mut encoder = gpu.encoder();
        assert!(
            simulation.advance(&mut encoder, std::time::Duration::from_millis(50)).unwrap().arrived
        );
        gpu.submit(encoder);
        deaths.extend(simulation.events());
    }
    let all = simulation.particles().unwrap();
    // The fall of about 0.34 takes 0.26 s, and a particle keeps a quarter of a cell from the drain.
    assert!(
        deaths.len().abs_diff(148) < 8
            && deaths.iter().all(|own| (own.position.y - 0.1125).abs() < 2e-3),
        "{}",
        deaths.len()
    );
    assert_eq!(all.iter().filter(|own| own.emitter == 0).count() + deaths.len(), 201);
    let recent = deaths.iter().filter(|own| own.time.seconds() > 0.9).count();
    assert_eq!(all.iter().filter(|own| own.emitter == 1).count(), recent);
    assert_clean(&simulation);
}

#[test]
fn instances_in_local_space_each_have_their_own_domain() {
    let (gpu, water) = (Gpu::new(), filled("'water'", [-0.5, 0.0, -0.2, 0.4]));
    let mut simulation = start(&format!("{water}; space = 'local'; {PLANE}; {GRAVITY}"));
    simulation.spawn(Spawn::at(vec3(0.25, 0.0, 3.0))).unwrap();
    let all = particles_at(&mut simulation, 0.3);
    let (first, second) = all.split_at(all.len() / 2);
    first
        .iter()
        .zip(second)
        .for_each(|(own, other)| assert_at(other.position - own.position, vec3(0.25, 0.0, 3.0)));
    assert!(first.iter().any(|own| own.position.xy().x > 0.0));

    let mut fixed = gpu.start(&emitter(&format!("{water}; {PLANE}")), Mode::Compute);
    assert!(fixed.spawn(Spawn::at(Vec3::X)).unwrap_err().to_string().contains("space = \"local\""));
}

#[test]
fn what_cannot_work_is_refused_with_its_cure() {
    let water = "matter = { kind = 'water' }; life = 1";
    for (keys, cure) in [
        ("count = 1".into(), "add a [domain]"),
        (format!("fill = true; {PLANE}"), "a shape with an inside"),
        (format!("count = 1; velocity = [1e5, 0, 0]; {PLANE}"), "raise the domain's `cell`"),
        ("count = 1; [domain]; half_size = [1, 1, 1]; cell = 0.005".into(), "raise its `cell` to"),
        ("count = 1; [domain]; half_size = [1, 1, 1]; cell = 1e-5".into(), "raise `cell` to"),
        (format!("count = 1; position = [0, 2, 0]; {PLANE}"), "make the [domain] larger"),
        (format!("count = 1; wrap = {{ half_size = [1, 1, 1] }}; {PLANE}"), "a hollow collider"),
        (format!("count = 1; fill = true; {PLANE}"), "`fill` takes the place"),
        (format!("count = 1; [[emitter]]; {water}; space = 'local'; {PLANE}"), "one `space`"),
        (
            format!(
                "fill = true; position = {{ shape = 'disc', radius = 1, center = [0, 5, 0] }}; {PLANE}"
            ),
            "holds no place",
        ),
        (format!("count = 1; flock = {{ radius = 1 }}; {PLANE}"), "matter cannot flock"),
        (
            format!("parent = 'a'; count = 1; [[emitter]]; name = 'a'; life = 1; {PLANE}"),
            "children cannot",
        ),
    ] {
        let error = refusal(&format!("{water}; {keys}"));
        assert!(error.contains(cure), "{keys}: {error}");
    }
}
