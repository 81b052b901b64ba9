//! Ribbons, smooth paths, and trails that are sorted or drain.

use motes::glam::Vec3;
use motes::{Mode, Spawn};

use crate::stage::*;
use crate::support::*;

/// From x = -1.5 at 1 unit a second.
const RUN: &str = "sprite = 'square'; size = 0.5; path = [{ time = 0, value = [-1.5, 0, 0] }, { time = 3, value = [1.5, 0, 0] }]";

#[test]
fn a_ribbon_joins_the_living_whoever_has_died_between() {
    let gpu = Gpu::new();
    for mode in MODES {
        let scene = staged(&format!("rate = 2; life = 2.2; ribbon = {{}}; {RUN}"), &[]);
        assert_rectangle(&gpu.picture_at(&scene, mode, 2.6, SIZE), [0.0; 2], [2.0, 0.5]);
    }
    let scene = staged(
        &format!("rate = 300; life = {{ min = -20, max = 4, clamp = true }}; ribbon = {{}}; {RUN}"),
        &[],
    );
    let mut simulation = gpu.start(&scene, Mode::Compute);
    let living = particles_at(&mut simulation, 2.5);
    let [first, last] = [living[0], living[living.len() - 1]].map(|own| own.position.x);
    assert_rectangle(
        &gpu.picture(&simulation, SIZE),
        [first.midpoint(last), 0.0],
        [last - first, 0.5],
    );
}

#[test]
fn each_moving_instance_has_a_ribbon_of_its_own_which_breaks_at_a_jump() {
    let (gpu, scene) = (
        Gpu::new(),
        staged(
            "rate_over_distance = 16; life = 9; sprite = 'square'; size = 0.5; ribbon = { longest = 1 }",
            &[],
        ),
    );
    let mut simulation = gpu.empty(&scene, Mode::Compute);
    let ids =
        [0.5, -0.25].map(|y| (simulation.spawn(Spawn::at(Vec3::new(-1.5, y, 0.0))).unwrap(), y));
    for step in 0..=20 {
        for (id, y) in ids {
            let (mut instance, place) =
                (simulation.instance(id).unwrap(), Vec3::new(-1.5 + 0.1 * step as f32, y, 0.0));
            if step == 10 && y < 0.0 {
                instance.teleport(place - Vec3::Y * 1.25)
            } else {
                instance.move_to(place - Vec3::Y * 1.25 * f32::from(step > 10 && y < 0.0))
            }
            .unwrap();
        }
        advance(&mut simulation, 0.05);
    }
    let picture = gpu.picture(&simulation, SIZE);
    assert!((-22..6).all(|x| at(&picture, x as f32 / 16.0, 0.5) == [255; 3]));
    assert_eq!([at(&picture, -1.0, -0.25), at(&picture, 0.0, -1.5)], [[255; 3]; 2]);
    assert!(
        (-30..30).all(|x| [0.15, -0.9].map(|y| at(&picture, x as f32 / 16.0, y)) == [[0; 3]; 2])
    );
}

#[test]
fn the_children_of_each_parent_have_a_ribbon() {
    let keys = "name = 'a'; points = 'p.csv'; life = 9; color = '#0000'; velocity = [1, 0, 0]; \
        [[emitter]]; parent = 'a'; rate = 10; life = 9; sprite = 'square'; size = 0.5; ribbon = {}";
    let picture = shot(&staged(keys, &[("p.csv", b"x,y,z\n-1,1,0\n-1,-1,0")]), 2.05);
    assert_near(moments(&picture).0, 2.0, 0.03);
    assert_eq!(
        [at(&picture, 0.0, 1.0), at(&picture, 0.0, 0.0), at(&picture, 0.0, -1.0)],
        [[255; 3], [0; 3], [255; 3]]
    );
}

#[test]
fn a_sprite_is_stretched_or_tiled_from_the_oldest_to_the_newest() {
    for (ribbon, length) in [("texture = 'stretch'", 3.0), ("texture = 'tile', tile = 4", 1.0)] {
        let mut scene = staged(
            &format!(
                "rate = 4; stop = 3.1; life = 9; mipmaps = false; ribbon = {{ {ribbon} }}; {RUN}"
            ),
            &[],
        );
        scene.emitters[0].sprite = image([256, 8], |x, y| [x as u8, 255 * u8::from(y < 4), 0, 255]);
        let picture = shot(&scene, 4.0);
        for (x, y) in [(-1.2, 0.15), (0.1, -0.15), (1.3, 0.15)] {
            assert_color(
                at(&picture, x, y),
                [((center_at(x, y).x + 1.5) / length).fract(), f32::from(y > 0.0), 0.0],
            );
        }
    }
}

#[test]
fn ribbons_and_trails_are_sorted_among_sprites() {
    // It runs from behind the green square to in front of it.
    let square = "order = 'depth'; [[emitter]]; count = 1; life = 9; sprite = 'square'; size = 3.9; size_unit = 'world'; color = [0, 1, 0]; order = 'depth'";
    let ribbon = "rate = 9; ribbon = {}; path = [{ time = 0, value = [-1.5, 0, -1] }, { time = 3, value = [1.5, 0, 1] }]";
    let trail = "count = 1; position = [-1.5, 0, -1]; velocity = [1, 0, 0.666]; trail = { length = 100, segments = 64, sorted = true }";
    for keys in [ribbon, trail] {
        let picture = shot(
            &staged(
                &format!(
                    "life = 9; sprite = 'square'; size = 0.5; size_unit = 'world'; color = [1, 0, 0]; {keys}; {square}"
                ),
                &[],
            ),
            3.0,
        );
        assert_eq!(at(&picture, -1.0, 0.0), [0, 255, 0]);
        assert!(at(&picture, 1.0, 0.0)[0] > 250, "{keys}");
    }
}

#[test]
fn a_trail_drains_after_a_death_or_a_killing_and_then_frees_its_slot() {
    let keys = "count = 1; sprite = 'square'; size = 1; size_unit = 'world'; position = [-1.5, 0, 0]; velocity = [1, 0, 0]; fade = 0.1; \
        trail = { length = 2, segments = 24, drain = true }";
    let wall = "life = 2.5; [[collider]]; kind = 'plane'; normal = [-1, 0, 0]; center = [0.5, 0, 0]; kill = true";
    let gpu = Gpu::new();
    for end in ["life = 2", wall] {
        let scene = staged(&format!("{keys}; {end}"), &[]);
        let mut simulation = gpu.start(&scene, Mode::Compute);
        play(&mut simulation, 23, 3.0);
        let picture = gpu.picture(&simulation, SIZE);
        assert!(simulation.particles().unwrap().is_empty() && picture == shot(&scene, 3.0));
        // It was at x after x + 1.5 s.
        let left = 1.0 - (3.0 - (center_at(0.25, 0.0).x + 1.5)) / 2.0;
        assert_color(at(&picture, 0.25, 0.0), [left; 3]);
        assert_eq!([at(&picture, -0.6, 0.0), at(&picture, 0.6, 0.0)], [[0; 3]; 2]);
        play(&mut simulation, 23, 4.6);
        assert_eq!(
            (moments(&gpu.picture(&simulation, SIZE)).0, simulation.audit().unwrap().live),
            (0.0, 0)
        );
        assert_clean(&simulation);
    }
}

#[test]
fn a_smooth_path_is_the_spline_of_catmull_and_rom() {
    let corners = [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y];
    let path: Vec<String> =
        (0..=4).map(|key| format!("{{ time = {key}, value = {} }}", corners[key % 4])).collect();
    let scene =
        emitter(&format!("rate = 4; life = 9; smooth_path = true; path = [{}]", path.join(", ")));
    in_both_modes(&scene, |simulation| {
        for particle in particles_at(simulation, 3.9) {
            let (leg, t) = (particle.id as usize / 4, (particle.id % 4) as f32 / 4.0);
            let [a, b, c, d] = [3, 4, 5, 6].map(|next| corners[(leg + next) % 4]);
            let spline = b + 0.5
                * t
                * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)));
            assert_at(particle.position, spline);
        }
    });
    let mut inheriting = scene;
    inheriting.emitters[0].inherit_velocity = 1.0;
    assert!(Gpu::new().verify(&inheriting, Default::default()).passed());
}
