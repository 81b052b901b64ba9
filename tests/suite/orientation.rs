//! Sprites and meshes that are turned in space.

use std::f32::consts::{FRAC_PI_2, SQRT_2};

use motes::glam::{Quat, Vec3};
use motes::{Burst, Mode, Particle, Spawn, Transform};

use crate::stage::*;
use crate::support::*;

#[test]
fn each_facing_shows_the_sides_that_it_should() {
    let (slant, long) = (2.0 / SQRT_2, "scale = [0.5, 1, 1]; size = 2");
    for (keys, center, sides) in [
        ("facing = 'fixed'; normal = [0, 0, 1]", [0.0; 2], [1.0, 2.0]),
        ("facing = 'fixed'; normal = [0, 1, 1]", [0.0; 2], [1.0, slant]),
        (
            "facing = 'fixed'; normal = [1, 0, -1]; pivot = [0, -0.25, 0]",
            [0.0, 0.5],
            [0.5 * slant, 2.0],
        ),
        ("facing = 'axis'; normal = [1, 0, 1]", [0.0; 2], [slant, 1.0]),
        ("facing = 'velocity'; velocity = [0.5, 0, 0]; stretch = 1", [0.5, 0.0], [2.5, 1.0]),
        (
            "facing = 'surface'; position = { shape = 'disc', radius = 1e-4, normal = [0, -1, 1] }",
            [0.0; 2],
            [1.0, slant],
        ),
        (
            "facing = 'surface'; position = { shape = 'text', text = 'I', size = 1e-4, rotation = [45, 0, 0] }",
            [0.0; 2],
            [1.0, slant],
        ),
        ("size_unit = 'world'; pivot = [0.5, 0.25, 0]", [-0.5, -0.5], [1.0, 2.0]),
        ("size_unit = 'world'; pivot = [0, -0.25, 0]; rotation = 90", [-0.5, 0.0], [2.0, 1.0]),
        ("size_unit = 'world'; tumble = [60, 0, 0]", [0.0; 2], [1.0, 1.0]),
        ("mesh = 'cube'; orientation = [90, 0, 90]; pivot = [0.5, 0, 0]", [0.0, -0.5], [2.0, 1.0]),
        ("mesh = 'cube'; tumble = [0, 45, 0]", [0.0; 2], [1.5 * slant, 2.0]),
    ] {
        eprintln!("{keys}");
        assert_rectangle(&shot(&one(&format!("{long}; {keys}")), 1.0), center, sides);
    }
}

#[test]
fn a_sprite_on_the_ground_reads_upright_from_the_front() {
    let mut scene = one("facing = 'fixed'; size = 2");
    scene.emitters[0].sprite =
        image([8, 8], |x, y| [255 * u8::from(x < 4), 255 * u8::from(y < 4), 0, 255]);
    scene.camera.eye = Vec3::new(0.0, 10.0, 1.0);
    let picture = shot(&scene, 0.0);
    assert_eq!(
        [at(&picture, -0.5, 0.5), at(&picture, 0.5, 0.5), at(&picture, -0.5, -0.5)],
        [[255, 255, 0], [0, 255, 0], [255, 0, 0]]
    );
}

#[test]
fn a_particle_keeps_the_turn_that_its_instance_had_at_its_birth() {
    let (gpu, turned) = (Gpu::new(), Transform::new(Vec3::ZERO, Quat::from_rotation_z(FRAC_PI_2)));
    let bar = "mesh = 'cube'; size = 1; scale = [2, 1, 1]; life = 9";
    for mode in MODES {
        let mut simulation = gpu.empty(&staged(&format!("count = 1; {bar}"), &[]), mode);
        let id = simulation.spawn(Spawn::at(turned)).unwrap();
        advance(&mut simulation, 0.5);
        simulation.instance(id).unwrap().move_to(Vec3::X).unwrap();
        advance(&mut simulation, 0.5);
        assert_rectangle(&gpu.picture(&simulation, SIZE), [0.0; 2], [1.0, 2.0]);
    }
    for is_fired in [false, true] {
        let mut simulation = gpu.start(&staged(&format!("name = 'a'; {bar}"), &[]), Mode::Compute);
        let mut instance = simulation.first().unwrap();
        instance.teleport(turned).unwrap();
        match is_fired {
            true => instance.fire("a", Burst::of(2)).unwrap(),
            false => instance
                .add_particles("a", &[Particle::at(Vec3::ZERO).life(9.0).size(1.0); 2])
                .unwrap(),
        }
        advance(&mut simulation, 0.5);
        simulation.first().unwrap().teleport(Vec3::ZERO).unwrap();
        advance(&mut simulation, 0.5);
        // Added particles are given in the world.
        assert_rectangle(
            &gpu.picture(&simulation, SIZE),
            [0.0; 2],
            if is_fired { [1.0, 2.0] } else { [2.0, 1.0] },
        );
    }
}

#[test]
fn tumbling_ends_when_a_particle_comes_to_rest() {
    // It lands after 1 s, with a quarter of a turn.
    let keys = "mesh = 'cube'; size = 1; scale = [2, 1, 1]; tumble = [0, 0, 90]; position = [0, 1, 0]; force = [0, -2, 0]; \
        [[collider]]; kind = 'plane'; restitution = 0";
    for seconds in [1.5, 2.3] {
        assert_rectangle(&shot(&one(keys), seconds), [0.0; 2], [1.0, 2.0]);
    }
}

#[test]
fn a_child_of_a_collision_takes_the_normal_of_the_contact() {
    let parent = "name = 'a'; count = 1; life = 9; size = 0; color = '#0000'; position = [0, 1, 0]; velocity = [0, -1, 0]; \
        [[collider]]; kind = 'plane'; normal = [0, 3, 4]; kill = true; only = 'a'; \
        [[emitter]]; parent = 'a'; on = 'collision'; count = 1; life = 9; sprite = 'square'; size = 2";
    assert_rectangle(
        &shot(&staged(&format!("{parent}; facing = 'surface'"), &[]), 2.0),
        [0.0; 2],
        [2.0, 1.6],
    );

    let scene = staged(
        &format!(
            "{parent}; inherit_normal = true; velocity = [0, 1, 0]; position = [0.5, 0, 0]; facing = 'fixed'"
        ),
        &[],
    );
    let mut simulation = Gpu::new().start(&scene, Mode::Compute);
    assert_at(lone(&mut simulation, 2.0).position, Vec3::new(0.5, 0.6, 0.8));
    assert_rectangle(&Gpu::new().picture(&simulation, SIZE), [0.5, 0.6], [2.0, 1.6]);
}

#[test]
fn export_gives_each_ones_turn_and_scale() {
    let shell = crate::commands::Shell::new();
    let keys = "count = 2\nlife = 9\nmesh = 'cube'\ntumble = [0, 60, 0]\nscale = [1, 2, 3]";
    shell.write("a.toml", &format!("[[emitter]]\n{keys}"));
    let expected = [0.0, 0.5, 0.0, 0.75_f32.sqrt(), 1.0, 2.0, 3.0];
    for format in ["csv", "npy", "ply"] {
        shell.succeed(&format!("export a.toml --time 1 -o a.{format}"));
        let bytes = shell.read(&format!("a.{format}"));
        let text = String::from_utf8_lossy(&bytes);
        let last: Vec<f32> = if format == "csv" {
            assert!(text.lines().next().unwrap().ends_with(",a,qx,qy,qz,qw,sx,sy,sz"));
            text.lines()
                .last()
                .unwrap()
                .split(',')
                .skip(15)
                .map(|own| own.parse().unwrap())
                .collect()
        } else {
            bytes[bytes.len() - 28..]
                .as_chunks()
                .0
                .iter()
                .map(|&own| f32::from_le_bytes(own))
                .collect()
        };
        (0..7).for_each(|column| assert_near(last[column], expected[column], 1e-4));
        if format != "csv" {
            shell.write("b.toml", &format!("[[emitter]]\npoints = 'a.{format}'"));
            assert!(shell.succeed("check b.toml").contains("about 2 alive"));
        }
    }
}
