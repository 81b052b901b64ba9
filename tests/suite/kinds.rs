//! Fields, colliders and births from code are those of the scene file.

use motes::glam::Vec3;
use motes::scene::{Births, ColliderKind, FieldKind, Mesh, Points, Shape};

use crate::support::emitter;

#[test]
fn each_constructor_gives_what_its_keys_do() {
    let scene = emitter(
        "count = 3; every = 2; life = 1
        [[field]]; kind = 'attractor'; softening = 2
        [[field]]; kind = 'vortex'; axis = [1, 0, 0]; radius = 2; pull = 3
        [[field]]; kind = 'wind'; velocity = [1, 0, 0]
        [[field]]; kind = 'radial'
        [[field]]; kind = 'tangential'; axis = [1, 0, 0]
        [[field]]; kind = 'noise'; size = 2; octaves = 3; speed = 4
        [[collider]]; kind = 'plane'; normal = [1, 0, 0]
        [[collider]]; kind = 'sphere'; radius = 2
        [[collider]]; kind = 'box'; half_size = [1, 1, 1]; rotation = [1, 0, 0]
        [[collider]]; kind = 'capsule'; axis = [1, 0, 0]; half_length = 2; radius = 3
        [[collider]]; kind = 'cylinder'; axis = [1, 0, 0]; half_length = 2; radius = 3",
    );
    assert_eq!(scene.emitters[0].births, Births::bursts(3, 2.0));
    assert!(scene.fields.into_iter().map(|field| field.kind).eq([
        FieldKind::attractor(2.0),
        FieldKind::vortex(Vec3::X, 2.0, 3.0),
        FieldKind::wind(Vec3::X),
        FieldKind::radial(),
        FieldKind::tangential(Vec3::X),
        FieldKind::noise(2.0, 3, 4.0),
    ]));
    assert!(scene.colliders.into_iter().map(|collider| collider.kind).eq([
        ColliderKind::plane(Vec3::X),
        ColliderKind::sphere(2.0),
        ColliderKind::cuboid(Vec3::ONE, Vec3::X),
        ColliderKind::capsule(Vec3::X, 2.0, 3.0),
        ColliderKind::cylinder(Vec3::X, 2.0, 3.0),
    ]));
}

#[test]
fn points_and_meshes_load_alone_as_they_do_in_a_scene() {
    let (csv, obj) = ("tests/reference/billow.csv", "tests/reference/triangle.obj");
    let listed = emitter(&format!("life = 1; points = '{csv}'"));
    assert_eq!(listed.emitters[0].births, Births::Points(Points::load(csv).unwrap()));
    let shaped =
        emitter(&format!("life = 1; rate = 1; position = {{ shape = 'mesh', file = '{obj}' }}"));
    assert_eq!(shaped.emitters[0].shape, Some(Shape::mesh(Mesh::load(obj).unwrap(), 1.0)));
    assert!(Mesh::load(csv).is_err_and(|error| error.to_string().contains(csv)));
}
