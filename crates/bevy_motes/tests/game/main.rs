//! The plugin in real Bevy, on any adapter.

mod app;

use bevy::camera::visibility::RenderLayers;
use bevy::camera::{Exposure, Hdr, Viewport};
use bevy::prelude::*;
use bevy_motes::prelude::*;

use self::app::{Game, SIDE};

const BLACK: [u8; 3] = [0; 3];
const WHITE: [u8; 3] = [255; 3];
const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
/// A white one, two units wide.
const SQUARE: &str = "count = 1; life = 1e5; sprite = 'square'; size = 2; size_unit = 'world'";

fn at(x: f32, y: f32, z: f32) -> Transform {
    Transform::from_xyz(x, y, z)
}

fn tinted(scene: &Handle<EffectScene>, [red, green, blue]: [u8; 3]) -> Effect {
    Effect::new(scene.clone()).with_tint(Color::srgb_u8(red, green, blue))
}

fn wall(game: &mut Game, material: StandardMaterial, place: Transform) {
    let (mesh, material) = (
        game.world().add_asset::<Mesh>(Rectangle::new(2.0, 2.0)),
        game.world().add_asset::<StandardMaterial>(material),
    );
    game.spawn((Mesh3d(mesh), MeshMaterial3d(material), place));
}

#[test]
fn a_mesh_hides_what_is_behind_it_with_and_without_hdr_and_msaa() {
    let mut game = Game::new();
    let (camera, scene) = (game.camera(Camera3d::default()), game.load("a.toml", SQUARE));
    game.spawn((tinted(&scene, RED), at(-1.0, 0.0, -1.0)));
    game.spawn((tinted(&scene, GREEN), at(1.0, 0.0, 1.0)));
    wall(
        &mut game,
        StandardMaterial { unlit: true, ..Color::srgb(0.0, 0.0, 1.0).into() },
        at(0.0, 0.0, 0.0),
    );
    game.picture_with(RED, -1.5, 0.0);
    for (is_hdr, msaa) in
        [(false, Msaa::Off), (false, Msaa::Sample4), (true, Msaa::Off), (true, Msaa::Sample4)]
    {
        game.insert(camera, msaa);
        if is_hdr {
            game.insert(camera, Hdr);
        }
        let picture = game.picture();
        let row = [-2.5, -1.5, -0.5, 0.5, 1.5, 2.5].map(|x| picture.at(x, 0.0));
        assert_eq!(row, [BLACK, RED, BLUE, GREEN, GREEN, BLACK], "{is_hdr} {msaa:?}");
    }
}

#[test]
fn in_2d_an_effect_follows_its_parent_its_parameters_and_its_visibility() {
    let mut game = Game::new();
    game.camera(Camera2d);
    let keys = "space = 'local'; color_over_life = [{ time = 0, value = { parameter = 'hue' } }]; [parameters]; hue = '#ffffff'";
    let scene = game.load("a.toml", &format!("{SQUARE}; {keys}"));
    let parent = game.spawn((at(2.0, 2.0, 0.0), Visibility::Visible));
    let effect = game.spawn((Effect::new(scene), ChildOf(parent)));
    assert_eq!(game.picture_with(WHITE, 2.0, 2.0).at(0.5, 2.0), BLACK);

    game.insert(parent, at(-2.0, -2.0, 0.0).with_scale(Vec3::splat(1.75)));
    game.effect(effect).set_parameter("hue", Color::srgb(0.0, 1.0, 0.0));
    let picture = game.picture();
    assert_eq!([picture.at(2.0, 2.0), picture.at(-0.5, -2.0)], [BLACK, GREEN]);

    for (visibility, color) in [(Visibility::Hidden, BLACK), (Visibility::Visible, GREEN)] {
        game.insert(parent, visibility);
        assert_eq!(game.picture().at(-2.0, -2.0), color);
    }
    game.world().despawn(parent);
    assert_eq!(game.picture().at(-2.0, -2.0), BLACK);
}

#[test]
fn each_camera_draws_its_own_layers_in_its_viewport() {
    let mut game = Game::new();
    let scene = game.load("a.toml", SQUARE);
    for (half, color) in [(0, RED), (1, GREEN)] {
        let viewport = Viewport {
            physical_position: UVec2::splat(half * SIDE / 2),
            physical_size: UVec2::splat(SIDE / 2),
            ..default()
        };
        let layers = RenderLayers::layer(1 + half as usize);
        let clear_color = if half == 0 { default() } else { ClearColorConfig::None };
        let camera =
            Camera { viewport: Some(viewport), order: half as isize, clear_color, ..default() };
        game.camera((Camera3d::default(), camera, layers.clone()));
        game.spawn((tinted(&scene, color), layers));
    }
    game.spawn((tinted(&scene, BLUE), at(0.0, 0.0, 1.0)));
    let picture = game.picture_with(RED, -2.0, 2.0);
    assert_eq!([picture.at(2.0, -2.0), picture.at(0.0, 0.0)], [GREEN, BLACK]);
}

#[test]
fn a_lit_particle_is_as_bright_as_a_matt_mesh_in_bevys_light() {
    let mut game = Game::new();
    game.camera((Camera3d::default(), Exposure::default()));
    game.world().insert_resource(GlobalAmbientLight::NONE);
    let scene = game.load("a.toml", &format!("{SQUARE}; lit = true"));
    game.spawn((Effect::new(scene), at(-2.0, 0.0, 0.0)));
    wall(
        &mut game,
        StandardMaterial { reflectance: 0.0, perceptual_roughness: 1.0, ..default() },
        at(2.0, 0.0, 0.0),
    );
    let color = Color::srgb(1.0, 0.5, 0.0);
    let sun = game.spawn(DirectionalLight { color, illuminance: 1500.0, ..default() });
    game.run_until("light", |game| game.picture().at(-2.0, 0.0) != BLACK);
    let compare = |game: &mut Game| {
        let picture = game.picture();
        let [particle, mesh] = [-2.0, 2.0].map(|x| picture.at(x, 0.0));
        assert!(
            mesh[0] > 100 && (0..3).all(|own| particle[own].abs_diff(mesh[own]) < 8),
            "{particle:?} {mesh:?}"
        );
    };
    compare(&mut game);
    game.world().despawn(sun);
    game.spawn((PointLight { color, intensity: 2e6, range: 1e3, ..default() }, at(0.0, 0.0, 9.0)));
    game.run(5);
    compare(&mut game);
}

#[test]
fn a_one_shot_hits_an_entity_tells_of_it_and_despawns() {
    let mut game = Game::new();
    let keys = "name = 'shot'; count = 1; life = 1; velocity = [4, 0, 0]; report = ['collision', 'death']; [[collider]]; name = 'ball'; kind = 'sphere'; radius = 0.5; center = [0, 99, 0]; restitution = 1";
    let scene = game.load("a.toml", keys);
    game.spawn((EffectCollider("ball".into()), at(2.5, 3.0, 0.0)));
    let shot = game.spawn((Effect::new(scene).one_shot(), at(0.0, 3.0, 0.0)));
    game.run_until("two events", |game| {
        game.heard().events.len() == 2 && !game.heard().finished.is_empty()
    });
    game.run(10);
    let [hit, death] = &game.heard().events[..] else { panic!("{:?}", game.heard().events) };
    assert_eq!(
        (hit.entity, hit.kind, &*hit.emitter, death.kind),
        (shot, EventKind::Collision, "shot", EventKind::Death)
    );
    assert!((hit.time - 0.5).abs() < 1e-4 && hit.normal.distance(Vec3::NEG_X) < 1e-4, "{hit:?}");
    assert!(
        hit.position.distance(vec3(2.0, 3.0, 0.0)) < 1e-3 && death.position.x.abs() < 1e-2,
        "{death:?}"
    );
    assert_eq!(game.heard().finished, [shot]);
    assert!(game.world().get_entity(shot).is_err());
}

#[test]
fn bevys_clock_halts_an_effect_and_one_that_lingers_outlives_its_entity() {
    let mut game = Game::new();
    game.camera(Camera2d);
    game.world().resource_mut::<Time<Virtual>>().pause();
    let scene = game.load("a.toml", &(SQUARE.replace("1e5", "1") + "; name = 'a'"));
    let mut effect = Effect::new(scene).lingering();
    effect.fire("a", Burst::of(1).at(vec3(2.5, 0.0, 0.0).to_motes()));
    let effect = game.spawn(effect);
    game.picture_with(WHITE, 0.0, 0.0);
    game.world().despawn(effect);
    game.run(70);
    let picture = game.picture();
    assert_eq!([0.0, 2.5].map(|x| picture.at(x, 0.0)), [WHITE; 2]);
    game.world().resource_mut::<Time<Virtual>>().unpause();
    game.run(70);
    assert_eq!(game.picture().at(0.0, 0.0), BLACK);
}

#[test]
fn a_save_reloads_and_a_broken_one_keeps_the_last_good_effect() {
    let mut game = Game::new();
    game.camera(Camera2d);
    let dots = "points = 'dots.csv'; life = 1e5; sprite = 'square'; size = 2; size_unit = 'world'";
    game.write("fx/dots.csv", "x,y,z\n-2,0,0");
    let scene = game.load("fx/a.toml", dots);
    game.spawn(Effect::new(scene));
    game.picture_with(WHITE, -2.0, 0.0);

    game.write("fx/dots.csv", "x,y,z\n2,0,0");
    assert_eq!(game.picture_with(WHITE, 2.0, 0.0).at(-2.0, 0.0), BLACK);

    game.save("fx/a.toml", &format!("{dots}; colr = '#ff0000'"));
    game.run_until("an error", |game| !game.heard().failures.is_empty());
    let error = &game.heard().failures[0];
    assert!(error.contains("fx/a.toml:7") && error.contains("`color`"), "{error}");
    assert_eq!(game.picture().at(2.0, 0.0), WHITE);

    game.save("fx/a.toml", &format!("{dots}; color = '#ff0000'"));
    game.picture_with(RED, 2.0, 0.0);
}
