//! Lit surfaces against the formula, shadows, erosion, and a user's shading.

use motes::glam::{Vec2, Vec3};
use motes::scene::{Light, LightKind, ShadeCode};
use motes::{Camera, Lighting, Mode, View};
use wgpu::TextureFormat;

use crate::stage::*;
use crate::support::*;

const LIGHTS: &str = "[world]; ambient = [0.3, 0, 0.1]; \
    [[light]]; kind = 'point'; center = [1, 0, 2.5]; radius = 0.5; color = [0, 1, 0.5]; intensity = 2; \
    [[light]]; kind = 'sun'; direction = [0, -3, -4]; intensity = [{ time = 0, value = 0 }, { time = 2, value = 1 }]";

/// The colour of a surface of [0.8, 0.6, 1] under those, after 1 s.
fn matte(position: Vec3, normal: Vec3) -> [f32; 3] {
    let way = Vec3::new(1.0, 0.0, 2.5) - position;
    let point = Vec3::new(0.0, 1.0, decoded(0.5)) * 2.0 * normal.dot(way.normalize()).max(0.0)
        / (way.length_squared() + 0.25);
    let light = Vec3::new(decoded(0.3), 0.0, decoded(0.1))
        + point
        + 0.5 * normal.dot(Vec3::new(0.0, 0.6, 0.8)).max(0.0);
    (Vec3::new(0.8, 0.6, 1.0).map(decoded) * light).map(encoded).into()
}

#[test]
fn sprites_meshes_and_props_are_matte_by_the_formula() {
    let keys = "lit = true; color = [0.8, 0.6, 1]";
    let ball = |place: Vec2| place.extend((1.0 - place.length_squared()).sqrt());
    let flat = |_| Vec3::Z;
    type Normal<'a> = &'a dyn Fn(Vec2) -> Vec3;
    let cases: [(String, f32, Normal); 5] = [
        (format!("{keys}; size = 2; facing = 'fixed'; normal = [0, 0, -1]"), 0.0, &flat),
        (format!("{keys}; size = 2; size_unit = 'world'; rotation = 90"), 0.0, &ball),
        (format!("{keys}; size = 2; mesh = 'cube'"), 1.0, &flat),
        (format!("mute = true; [[prop]]; mesh = 'cube'; scale = [2, 3, 1]; {keys}"), 0.5, &flat),
        (
            format!(
                "{keys}; size = 32; order = 'depth'; [[emitter]]; count = 1; life = 9; position = [1.5, 0, 0]; order = 'depth'"
            ),
            0.0,
            &ball,
        ),
    ];
    for (keys, depth, normal) in cases {
        eprintln!("{keys}");
        let picture = shot(&one(&format!("{keys}; {LIGHTS}")), 1.0);
        for (x, y) in [(0.01, 0.01), (0.6, 0.4), (-0.5, -0.7)] {
            let place = center_at(x, y);
            assert_color(at(&picture, x, y), matte(place.extend(depth), normal(place)));
        }
    }
}

#[test]
fn a_normal_map_turns_with_its_sprite_and_translucency_lets_light_through() {
    let mut scene = one(&format!(
        "lit = true; color = [0.8, 0.6, 1]; size = 2; size_unit = 'world'; rotation = 90; {LIGHTS}"
    ));
    scene.emitters[0].normal_map = Some(image([2, 2], |_, _| [204, 128, 230, 255]));
    let normal = Vec3::new(0.0, 76.0, 102.0).normalize();
    assert_color(at(&shot(&scene, 1.0), 0.3, 0.3), matte(center_at(0.3, 0.3).extend(0.0), normal));

    let backlit = one(
        "lit = true; translucency = 0.4; size = 2; size_unit = 'world'; [[light]]; kind = 'sun'; direction = [0, 0, 1]",
    );
    assert_color(at(&shot(&backlit, 1.0), 0.0, 0.0), [encoded(0.4); 3]);
}

#[test]
fn a_hosts_lighting_takes_the_place_of_the_scenes_in_a_target_of_linear_light() {
    let (gpu, format) = (Gpu::new(), TextureFormat::Rgba8UnormSrgb);
    let scene = one(&format!(
        "lit = true; mesh = 'cube'; size = 2; {LIGHTS}; [[prop]]; mesh = 'cube'; scale = 9"
    ));
    let mut simulation = gpu.start(&scene, Mode::Compute);
    seek(&mut simulation, 1.0);
    let mut view = View::new(&gpu.device, format).unwrap();
    let sun = Light::new(LightKind::sun(Vec3::new(4.0, 0.0, -3.0)), 0.5);
    view.set_lighting(Some(Lighting::new(Vec3::X, [sun.clone()]).unwrap()));
    let bytes = gpu.host_pass(format, SIZE, |encoder| {
        view.prepare(encoder, &[&simulation], &Camera::of_scene(&scene.camera, SIZE)).unwrap();
        &view
    });
    assert_color(
        bytes[4 * (32 * 64 + 32)..][..3].try_into().unwrap(),
        [1.0, encoded(0.3), encoded(0.3)],
    );
    assert_eq!(bytes[..4], [0; 4], "a host draws its own props");
    assert!(
        Lighting::new(Vec3::NAN, []).is_err() && Lighting::new(Vec3::ONE, vec![sun; 33]).is_err()
    );
}

#[test]
fn smoke_dims_the_sun_by_beers_law_in_each_instance() {
    // A column of 2 × 3 × 2 holds sprites with 0.01 × 0.5 of area each, so a unit of its height has an optical depth of 0.5.
    let keys = "count = 12000; life = 9; position = { shape = 'box', half_size = [1, 1.5, 1] }; size = 0.1; size_unit = 'world'; \
        sprite = 'square'; color = [1, 1, 1, 0.5]; lit = true; translucency = 1; self_shadow = 0.1; [[light]]; kind = 'sun'";
    let gpu = Gpu::new();
    let mut simulation = gpu.start(&staged(keys, &[]), Mode::Compute);
    simulation.spawn(motes::Spawn::at(Vec3::new(500.0, 100.0, 0.0))).unwrap();
    seek(&mut simulation, 1.0);
    let picture = gpu.picture(&simulation, SIZE);
    for y in [1.0, 0.0, -1.0] {
        let row =
            (-8..8).map(|step| decoded(f32::from(at(&picture, step as f32 / 16.0, y)[0]) / 255.0));
        // It looks a cell and a half toward the sun, and the grid spans the column with 29.
        assert_near(-(row.sum::<f32>() / 16.0).ln(), 0.5 * (1.5 - y - 1.5 * 3.0 / 29.0), 0.09);
    }
}

#[test]
fn erosion_eats_what_is_fainter_than_its_level() {
    let mut scene = one(
        "size = 4; size_unit = 'world'; erosion_edge = 0; erosion_over_life = [{ time = 0, value = 0 }, { time = 1, value = 1 }]",
    );
    scene.emitters[0].sprite = image([64, 64], |x, _| [255, 255, 255, 4 * x as u8]);
    let picture = shot(&scene, 4.5);
    assert_eq!([at(&picture, -0.1, 0.0)[0], at(&picture, 0.5, 0.0)[0]], [0, 160]);
}

#[test]
fn a_users_function_gives_each_pixel_of_its_own_emitter() {
    let code = |body: &str| {
        ShadeCode::new(&format!("fn shade(f: Fragment) -> vec4f {{ return {body}; }}"))
    };
    let second = "[[emitter]]; count = 1; life = 4; size = 1; size_unit = 'world'; position = [-1, 0, 0]; sprite = 'square'; order = 'depth'";
    let third = "[[emitter]]; count = 1; life = 4; size = 1; position = [0, 1.5, 0]; mesh = 'cube'";
    let mut scene = one(&format!(
        "size = 1; size_unit = 'world'; position = [1, 0, 0]; order = 'depth'; {second}; {third}"
    ));
    scene.emitters[0].shade = code("vec4(f.uv, 0.5 * f.position.x, 1.0)").ok();
    scene.emitters[1].shade = code("vec4(f.age / f.life, 0.1 * f.time, f.to_eye.z, 1.0)").ok();
    scene.emitters[2].shade = code("vec4(f.uv.x, f.age / f.life, f.normal.z, 1.0)").ok();
    let (picture, place) = (shot(&scene, 1.0), center_at(1.2, 0.3));
    assert_color(
        at(&picture, 1.2, 0.3),
        [place.x - 0.5, 0.5 - place.y, 0.5 * place.x].map(encoded),
    );
    assert_color(at(&picture, -1.0, 0.0), [0.25, 0.1, 1.0].map(encoded));
    assert_color(at(&picture, 0.2, 1.5), [center_at(0.2, 1.5).x + 0.5, 0.25, 1.0].map(encoded));
    assert!(code("f.uv").is_err() && code("vec4(dpdx(f.age))").is_err());
}
