//! OBJ faces of any shape, and files that are no OBJ.

use motes::glam::Vec3;
use motes::{Mode, Scene};

use crate::points_files::input_error;
use crate::support::*;

fn with_mesh(file: &[u8]) -> motes::Result<Scene> {
    let source = "[[emitter]]\ncount = 3000\nlife = 1\noutward = 1\nposition = { shape = 'mesh', file = 'm.obj' }";
    Scene::from_memory(source, &[("m.obj", file)])
}

#[test]
fn a_concave_face_is_covered_evenly_and_no_more() {
    let gpu = Gpu::new();
    let corners = "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\n";
    for (face, normal) in
        [("1 2 3 4 5 6", Vec3::Z), ("3 4 5 6 1 2", Vec3::Z), ("5 4 3 2 1 6", -Vec3::Z)]
    {
        let scene = with_mesh(format!("{corners}f {face}").as_bytes()).unwrap();
        let particles = particles_at(&mut gpu.start(&scene, Mode::ClosedForm), 0.0);
        let mut squares = [0.0; 4];
        for particle in particles {
            squares[usize::from(particle.position.x > 1.0)
                + 2 * usize::from(particle.position.y > 1.0)] += 1.0;
            assert_at(particle.velocity, normal);
        }
        // Four standard deviations.
        squares[..3].iter().for_each(|&count| assert_near(count, 1000.0, 104.0));
        assert_eq!(squares[3], 0.0, "{face}");
    }
}

#[test]
fn another_kind_of_mesh_is_named() {
    for (file, kind) in [
        (&b"ply\nformat ascii 1.0\nelement vertex 0\nend_header\n"[..], "PLY"),
        (b"glTF\x02\0\0\0", "glTF"),
        (b"{ \"asset\": {} }", "glTF"),
        (b"solid a\nendsolid a", "STL"),
    ] {
        let error = input_error(with_mesh(file));
        assert!(
            error.problem().contains(kind) && error.problem().contains("only Wavefront OBJ"),
            "{error}"
        );
    }
}
