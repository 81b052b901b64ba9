//! Flights to a second shape, and the shapes and the field that come from text, points and grids.

use motes::glam::Vec3;
use motes::scene::{Field, FieldKind, VectorGrid};
use motes::{Error, Mode, Scene};

use crate::support::*;

fn with_files(keys: &str, files: &[(&str, &[u8])]) -> motes::Result<Scene> {
    Scene::from_memory(&format!("[[emitter]]; {keys}").replace("; ", "\n"), files)
}

#[test]
fn particles_set_out_and_arrive_exactly_whatever_pushes_them() {
    let rows = [[1.0, 2.0, 3.0], [-0.1, 0.7, 0.3], [5.0, 5.0, -5.0]].map(Vec3::from);
    let csv: &[u8] = b"x,y,z\n1,2,3\n-0.1,0.7,0.3\n5,5,-5";
    let keys = "count = 3; life = 9; velocity = [1, 0, 0]; \
        target = { shape = 'points', file = 'p.csv', each = true, depart = 1, arrive = 3, ease = 'linear' }";
    in_both_modes(&with_files(keys, &[("p.csv", csv)]).unwrap(), |simulation| {
        particles_at(simulation, 1.0).iter().for_each(|own| assert_at(own.position, Vec3::X));
        for (particle, goal) in particles_at(simulation, 1.5).iter().zip(rows) {
            assert_at(particle.position, (1.5 * Vec3::X).lerp(goal, 0.25));
            assert_at(particle.velocity, 0.75 * Vec3::X + (goal - 1.5 * Vec3::X) / 2.0);
        }
    });
    let stirred =
        with_files(&format!("{keys}; [[field]]; kind = 'noise'; strength = 9"), &[("p.csv", csv)]);
    let mut simulation = Gpu::new().start(&stirred.unwrap(), Mode::Compute);
    for time in [3.0, 7.77] {
        let found = Vec::from_iter(
            particles_at(&mut simulation, time).iter().map(|own| (own.position, own.velocity)),
        );
        assert_eq!(found, rows.map(|goal| (goal, Vec3::ZERO)));
    }
}

#[test]
fn one_word_re_forms_as_another() {
    let scene = emitter(
        "count = 4000; life = 9; position = { shape = 'text', text = 'I', size = 2 }; \
         target = { shape = 'text', text = 'O', size = 2, center = [5, 0, 0] }",
    );
    in_both_modes(&scene, |simulation| {
        let mut extent = |time: f64, center: Vec3| {
            let offsets = Vec::from_iter(
                particles_at(simulation, time).iter().map(|own| own.position - center),
            );
            let nearest = offsets.iter().map(|own| own.length()).fold(f32::MAX, f32::min);
            (offsets.iter().map(|own| own.abs()).fold(Vec3::ZERO, Vec3::max), nearest)
        };
        let (bar, nearest) = extent(0.0, Vec3::ZERO);
        assert!(
            bar.x < 0.15 && (0.5..1.0).contains(&bar.y) && bar.z == 0.0 && nearest < 0.1,
            "{bar} {nearest}"
        );
        let (ring, nearest) = extent(1.0, 5.0 * Vec3::X);
        assert!((0.4..1.0).contains(&ring.x) && nearest > 0.3, "{ring} {nearest}");
    });
}

/// The array `a[x][y][z] = (2 x, 3 y, 4 z)` of the shape (2, 2, 2, 3).
fn npy_grid() -> Vec<u8> {
    use npyz::WriterBuilder;
    let mut bytes = Vec::new();
    let mut writer = npyz::WriteOptions::new()
        .default_dtype()
        .shape(&[2, 2, 2, 3])
        .writer(&mut bytes)
        .begin_nd()
        .unwrap();
    writer
        .extend(
            (0..8).flat_map(|at| [2 * (at >> 2), 3 * (at >> 1 & 1), 4 * (at & 1)]).map(f64::from),
        )
        .unwrap();
    writer.finish().unwrap();
    bytes
}

#[test]
fn a_grid_is_the_same_from_fga_npy_and_code_and_is_interpolated() {
    let vectors = Vec::from_iter(
        (0..8_u8)
            .map(|at| Vec3::from([2 * (at & 1), 3 * (at >> 1 & 1), 4 * (at >> 2)].map(f32::from))),
    );
    let rows =
        String::from_iter(vectors.iter().map(|own| format!("{},{},{},\r\n", own.x, own.y, own.z)));
    let fga = format!("2,2,2,\r\n-1,-1,-1,\r\n1,1,1,\r\n{rows}");
    let keys = "count = 1; life = 9; position = [0.5, 0, -0.5]; [[emitter]]; count = 1; life = 9; position = [1.5, 0, 0]";
    let [from_fga, from_npy] = [fga.into_bytes(), npy_grid()].map(|bytes| {
        with_files(&format!("{keys}; [[field]]; kind = 'grid'; file = 'g'"), &[("g", &bytes)])
            .unwrap()
    });
    let grid = FieldKind::grid(VectorGrid::new([2; 3], vectors).unwrap(), Vec3::ONE);
    assert!(from_fga == from_npy && from_fga == emitter(keys).fields([Field::new(grid, 1.0)]));
    let particles =
        particles_at(&mut Gpu::new().start(&from_fga.tick_rate(10), Mode::Compute), 0.1);
    assert_at(particles[0].velocity, 0.1 * Vec3::new(1.5, 1.5, 1.0));
    assert_eq!(particles[1].velocity, Vec3::ZERO);
}

#[test]
fn a_users_force_reads_the_id_and_the_place_of_birth() {
    let scene = emitter(
        "count = 9; life = 9; position = { shape = 'sphere', radius = 3 }; [[field]]; kind = 'wgsl'; center = [1, 0, 0]; \
         code = 'fn force(p: Probe) -> vec3f {return p.birth_position * f32(p.id);}'",
    );
    let mut simulation = Gpu::new().start(&scene, Mode::Compute);
    let [born, later] = [0.0, 0.5].map(|time| particles_at(&mut simulation, time));
    for (born, later) in born.iter().zip(later) {
        assert_at(later.velocity, 0.5 * (born.position - Vec3::X) * born.id as f32);
    }
}

#[test]
fn a_bad_grid_font_or_text_is_refused_with_its_cause() {
    let grid = "[[field]]; kind = 'grid'; file = 'f'";
    for (keys, file, cause) in [
        (grid, "2,2,2,-1,-1,-1,1,1,1,0,0,0", "cut short"),
        (grid, "1,1,1,-1,-1,-1,1,1,1,0,x,0", "no number"),
        (grid, "9999,9999,9999,-1,-1,-1,1,1,1", "up to"),
        ("position = { shape = 'text', text = 'a', font = 'f' }", "no font", "font"),
        ("position = { shape = 'text', text = '火' }", "", "no letter '火'"),
        ("target = { shape = 'text', text = ' ' }", "", "no letter"),
    ] {
        let Err(Error::Input(error)) =
            with_files(&format!("life = 1; {keys}"), &[("f", file.as_bytes())])
        else {
            panic!("{keys} passed")
        };
        assert!(error.to_string().contains(cause), "{keys}: {error}");
    }
}

#[test]
fn a_target_whose_points_are_taken_in_turn_gives_the_count() {
    let keys = "life = 2; target = { shape = 'points', file = 'f.csv', each = true }";
    let scene = with_files(keys, &[("f.csv", b"x,y,z\n1,0,0\n2,0,0\n3,0,0")]).unwrap();
    let arrived = particles_at(&mut Gpu::new().start(&scene, Mode::Compute), 1.5);
    assert_eq!(Vec::from_iter(arrived.iter().map(|own| own.position.x)), [1.0, 2.0, 3.0]);
}

#[test]
fn a_row_without_a_place_is_not_counted() {
    let keys = "life = 1; position = { shape = 'points', file = 'p.csv', each = true }";
    let scene = with_files(keys, &[("p.csv", b"x,y,z\n0,0,0\nnan,nan,nan\n1,0,0")]).unwrap();
    assert_eq!(scene.peak().alive, 2);
}
