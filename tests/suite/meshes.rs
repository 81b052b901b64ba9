//! Mesh files: faces of any shape, their looks in each format, and their faults.

use base64::Engine;
use motes::glam::Vec3;
use motes::scene::Mesh;
use motes::{Mode, Scene};

use crate::points_files::input_error;
use crate::stage::*;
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

const CORNERS: [[f32; 3]; 4] =
    [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]];
/// Red, green, blue and white, in rows from the top left.
fn quadrants() -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let colors = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]];
    let mut scene = one("size = 1");
    scene.emitters[0].sprite = image([16, 16], |x, y| colors[(x / 8 + y / 8 * 2) as usize]);
    scene.save(folder.path().join("a.toml")).unwrap();
    let mut files = folder.path().read_dir().unwrap().map(|file| file.unwrap().path());
    std::fs::read(files.find(|path| path.extension().unwrap() == "png").unwrap()).unwrap()
}

/// A square of half that size under a node that doubles it, as a fan. Its vertices are half grey.
fn gltf(buffer: &str, image: &str) -> (String, Vec<u8>) {
    let positions = CORNERS.as_flattened().iter().flat_map(|own| (0.5 * own).to_le_bytes());
    let bytes: Vec<u8> = positions.chain([0, 255, 255, 255, 255, 0, 0, 0, 0, 1, 2, 3]).collect();
    let buffer = buffer.replace("DATA", &base64::prelude::BASE64_STANDARD.encode(&bytes));
    let text = format!(
        r#"{{ "asset": {{ "version": "2.0" }}, "scenes": [{{ "nodes": [0] }}], "nodes": [{{ "children": [1], "scale": [2, 2, 2] }}, {{ "mesh": 0 }}],
        "meshes": [{{ "primitives": [{{ "attributes": {{ "POSITION": 0, "TEXCOORD_0": 1 }}, "indices": 2, "mode": 6, "material": 0 }}] }}],
        "materials": [{{ "pbrMetallicRoughness": {{ "baseColorFactor": [0.214, 0.214, 0.214, 1], "baseColorTexture": {{ "index": 0 }} }} }}],
        "textures": [{{ "source": 0 }}], "images": [{{ "uri": "{image}" }}],
        "buffers": [{{ {buffer} "byteLength": 60 }}], "bufferViews": [{{ "buffer": 0, "byteLength": 60 }}],
        "accessors": [{{ "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" }},
            {{ "bufferView": 0, "byteOffset": 48, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC2" }},
            {{ "bufferView": 0, "byteOffset": 56, "componentType": 5121, "count": 4, "type": "SCALAR" }}] }}"#
    );
    (text, bytes)
}

fn glb(text: &str, bytes: &[u8]) -> Vec<u8> {
    let word = |number: usize| (number as u32).to_le_bytes();
    [
        b"glTF",
        &word(2)[..],
        &word(28 + text.len() + bytes.len()),
        &word(text.len()),
        b"JSON",
        text.as_bytes(),
        &word(bytes.len()),
        b"BIN\0",
        bytes,
    ]
    .concat()
}

fn ply(format: &str) -> Vec<u8> {
    let mut bytes = format!(
        "ply\r\nformat {format} 1.0\r\ncomment TextureFile my map.png\r\nelement vertex 4\r\n{}{}element face 1\r\nproperty list uchar int vertex_indices\r\nend_header\r\n",
        ["x", "y", "z", "s", "t"].map(|name| format!("property float {name}\r\n")).concat(),
        ["red", "green", "blue"].map(|name| format!("property uchar {name}\r\n")).concat(),
    )
    .into_bytes();
    for [x, y, z] in CORNERS {
        let values = [x, y, z, 0.5 * x + 0.5, 0.5 * y + 0.5];
        match format {
            "ascii" => bytes.extend(
                format!("{} 128 128 128\r\n", values.map(|own| own.to_string()).join(" ")).bytes(),
            ),
            _ => bytes.extend(values.into_iter().flat_map(f32::to_be_bytes).chain([128; 3])),
        }
    }
    bytes.extend(if format == "ascii" {
        &b"4 0 1 2 3\r\n"[..]
    } else {
        &[4, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3]
    });
    bytes
}

fn models() -> [Vec<u8>; 6] {
    let obj = CORNERS
        .map(|[x, y, z]| format!("v {x} {y} {z}\nvt {} {}\n", 0.5 * x + 0.5, 0.5 * y + 0.5))
        .concat();
    let (text, bytes) = gltf("", "my%20map.png");
    [
        format!("mtllib a b.mtl\n{obj}usemtl grey\nf 1/1 2/2 3/3 4/4").into(),
        gltf(r#""uri": "data:application/octet-stream;base64,DATA","#, "./my map.png").0.into(),
        gltf(r#""uri": "m.bin","#, "my%20map.png").0.into(),
        glb(&text, &bytes),
        ply("ascii"),
        ply("binary_big_endian"),
    ]
}

#[test]
fn every_format_gives_the_same_painted_square_and_the_same_shape() {
    let folder = tempfile::tempdir().unwrap();
    let library = b"newmtl grey\nKd 0.5 0.5 0.5\nmap_Kd my map.png".to_vec();
    for (name, bytes) in
        [("my map.png", quadrants()), ("m.bin", gltf("", "").1), ("a b.mtl", library)]
    {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    for model in models() {
        let path = folder.path().join("model");
        std::fs::write(&path, model).unwrap();
        let mut scene =
            emitter(&format!("count = 1; life = 9; mesh = '{}'; size = 1", path.display()));
        scene.camera = one("").camera;
        assert_eq!(scene.emitters[0].mesh, Some(Mesh::load(&path).unwrap()));
        let picture = shot(&scene, 1.0);
        for (x, y, color) in [
            (-0.5, 0.5, [0.5, 0.0, 0.0]),
            (0.5, 0.5, [0.0, 0.5, 0.0]),
            (0.5, -0.5, [0.5; 3]),
            (1.1, 0.0, [0.0; 3]),
        ] {
            assert_color(at(&picture, x, y), color);
        }
        let shaped = emitter(&format!(
            "count = 99; life = 1; outward = 1; position = {{ shape = 'mesh', file = '{}' }}",
            path.display()
        ));
        let particles = particles_at(&mut Gpu::new().start(&shaped, Mode::ClosedForm), 0.0);
        assert!(particles.iter().all(|own| own.position.abs().max_element() <= 1.0
            && own.velocity.abs_diff_eq(Vec3::Z, 1e-6)));
    }
}

#[test]
fn a_texture_of_an_obj_takes_its_options_and_the_place_of_black() {
    let library = b"newmtl grey\nKd 0 0 0\nmap_Kd -s 0.5 0.5 1 -o 0.5 0.5 0 a.png";
    let files = [("m", &models()[0][..]), ("a b.mtl", library), ("a.png", &quadrants())];
    let picture = shot(&staged("count = 1; life = 9; mesh = 'm'; size = 1", &files), 1.0);
    // The top right quadrant covers it.
    [-0.5, 0.5]
        .into_iter()
        .for_each(|place| assert_color(at(&picture, place, place), [0.0, 1.0, 0.0]));
}

#[test]
fn a_model_that_cannot_be_used_says_why() {
    let (text, bytes) = gltf("", "a.png");
    let changed = |from: &str, to: &str| glb(&text.replace(from, to), &bytes);
    for (file, cause) in [
        (b"ply\nformat ascii 1.0\nelement vertex 0\nend_header\n".to_vec(), "no faces"),
        (
            String::from_utf8(ply("ascii")).unwrap().replace("face 1", "face 9999999999").into(),
            "triangles, the limit",
        ),
        (String::from_utf8(ply("ascii")).unwrap().replace("2 3\r", "2 4\r").into(), "not there"),
        (b"solid a\nendsolid a".into(), "STL"),
        (b"version https://git-lfs.github.com/spec/v1\n".into(), "LFS"),
        (b"glTF\x01\0\0\0".into(), "glTF 1"),
        (glb(&text, &bytes)[..200].into(), "ends too soon"),
        (
            changed(
                "\"asset\"",
                "\"extensionsRequired\": [\"KHR_draco_mesh_compression\"], \"asset\"",
            ),
            "KHR_draco",
        ),
        (changed("\"POSITION\": 0", "\"POSITION\": 7"), "accessor 7"),
        (changed("\"count\": 4", "\"count\": 4000000000"), "vertices, the limit"),
        (changed("\"children\": [1]", "\"children\": [0]"), "its own ancestor"),
        (gltf(r#""uri": "https://example.invalid/m.bin","#, "").0.into(), "network"),
        (gltf(r#""uri": "m.bin","#, "").0.into(), "m.bin"),
    ] {
        let error = input_error(with_mesh(&file));
        assert!(
            error.problem().contains(cause)
                && error.file().is_some_and(|own| own.ends_with("m.obj")),
            "{cause}: {error}"
        );
    }
    // A texture matters only where it is drawn.
    assert!(with_mesh(&glb(&text, &bytes)).is_ok());
    let error = input_error(Scene::from_memory(
        "[[emitter]]\nlife = 1\nmesh = 'm'",
        &[("m", &glb(&text, &bytes))],
    ));
    assert!(error.problem().contains("a.png") && error.line() == Some(3), "{error}");
}

#[test]
fn no_cut_or_changed_byte_of_a_model_panics() {
    for model in models() {
        for place in 0..model.len() {
            let mut changed = model.clone();
            changed[place] = [b'9', 255, b'-', 0][place % 4];
            for bytes in [&model[..place], &changed] {
                assert!(matches!(Mesh::from_bytes(bytes), Ok(_) | Err(motes::Error::Input(_))));
            }
        }
    }
}
