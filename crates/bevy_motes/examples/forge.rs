//! Sparks from a file, a ball that they bounce off, and a puff of dust where a pebble lands.
//! Hold Space for more sparks, and edit `assets/sparks.toml` while it runs.

use bevy::camera::Hdr;
use bevy::prelude::*;
use bevy_motes::prelude::*;

#[derive(Resource)]
struct Puff(Handle<EffectScene>);

#[derive(Component)]
struct Forge;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, MotesPlugin))
        .insert_resource(ClearColor(Color::srgb(0.03, 0.03, 0.05)))
        .add_systems(Startup, start)
        .add_systems(Update, (roll, stoke, raise_dust))
        .run();
}

fn start(
    mut commands: Commands,
    assets: Res<AssetServer>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    commands.spawn((
        Effect::new(assets.load("sparks.toml")),
        Forge,
        Transform::from_xyz(0.0, 0.1, 0.0),
    ));
    commands.insert_resource(Puff(assets.load("puff.toml")));

    let stone = MeshMaterial3d(materials.add(Color::srgb(0.3, 0.32, 0.36)));
    commands.spawn((Mesh3d(meshes.add(Plane3d::new(Vec3::Y, Vec2::splat(6.0)))), stone.clone()));
    commands.spawn((Mesh3d(meshes.add(Sphere::new(0.5))), stone, EffectCollider("ball".into())));
    commands.spawn((
        PointLight { color: Color::srgb(1.0, 0.7, 0.4), ..default() },
        Transform::from_xyz(0.0, 2.5, 1.0),
    ));
    commands.spawn((
        Camera3d::default(),
        Hdr,
        bevy::core_pipeline::tonemapping::Tonemapping::AcesFitted,
        EffectCamera { softness: 0.05, ..default() },
        Transform::from_xyz(0.0, 2.2, 5.5).looking_at(Vec3::Y * 0.7, Vec3::Y),
    ));
}

fn roll(mut ball: Single<&mut Transform, With<EffectCollider>>, time: Res<Time>) {
    let (sine, cosine) = time.elapsed_secs().sin_cos();
    ball.translation = Vec3::new(1.1 * cosine, 0.5, 1.1 * sine);
}

fn stoke(mut forge: Single<&mut Effect, With<Forge>>, keys: Res<ButtonInput<KeyCode>>) {
    forge.set_parameter("power", if keys.pressed(KeyCode::Space) { 8.0 } else { 1.0 });
}

fn raise_dust(mut commands: Commands, mut events: MessageReader<EffectEvent>, puff: Res<Puff>) {
    for event in events.read().filter(|event| event.velocity.dot(event.normal) < -2.0) {
        commands.spawn((
            Effect::new(puff.0.clone()).one_shot(),
            Transform::from_translation(event.position),
        ));
    }
}
