//! Points as scanners, NumPy and Gaussian splatting write them.

use motes::scene::Points;

use crate::points_files::{floats, input_error, npy, ply, read, xyz};

#[test]
fn rows_without_a_header_are_positions_and_colours() {
    let plain = read("x,y,z\n1.5,-2,3\n4,5,6");
    for file in [
        "1.5 -2 3\n4 5 6",
        "# a scan, Z up\n2\n1.5, -2, 3\r\n4, 5, 6\r\n",
        "1,5;-2;3\n4;5;6",
        "1,5 -2 3\n4 5  6",
        "1.5\t-2\t3\n4\t5\t6",
    ] {
        assert_eq!(read(file), plain, "{file}");
    }
    assert_eq!(
        read("1 2 3 255 51 0\n4 5 6 0 0 102"),
        read("x,y,z,r,g,b\n1,2,3,1,0.2,0\n4,5,6,0,0,0.4")
    );
    for (file, cause) in [
        ("1 2 3 0 0 1\n4 5 6 0 1 0", "normals"),
        ("1 2 3 9 9 9\n4 5 6 0.6 -0.8 0", "normals"),
        ("1 2 3 4\n5 6 7 8", "of 4 it is not known"),
    ] {
        let error = input_error(Points::from_bytes(file.as_bytes()));
        assert!(error.problem().contains(cause) && error.cure().contains("x y z"), "{error}");
    }
}

#[test]
fn an_array_may_be_in_fortran_order_and_have_colours() {
    let mut transposed = npy("'<f4'", "(2, 3)", &floats(&[1.0, 4.0, 2.0, 5.0, 3.0, 6.0]));
    let order = transposed.windows(5).position(|word| word == b"False").unwrap();
    transposed[order..][..5].copy_from_slice(b"True ");
    assert_eq!(read(transposed), read("x,y,z\n1,2,3\n4,5,6"));

    let expected = read("x,y,z,r,g,b\n1,2,3,1,0.2,0");
    assert_eq!(read(npy("'<f4'", "(1, 6)", &floats(&[1.0, 2.0, 3.0, 1.0, 0.2, 0.0]))), expected);
    assert_eq!(
        read(npy("'>i8'", "(1, 6)", &[1_i64, 2, 3, 255, 51, 0].map(i64::to_be_bytes).concat())),
        expected
    );

    let nested = format!("{}'<f4'{}", "[(".repeat(40), ")]".repeat(40));
    for file in [
        npy("'<f4'", "(3, 4)", &[0; 48]),
        npy("'<f4'", "(99999999999, 99999999999)", &[]),
        npy(&nested, "(1,)", &[]),
    ] {
        assert!(input_error(Points::from_bytes(&file)).cure().contains("(N, 3)"));
    }
}

#[test]
fn a_lists_length_may_have_any_type() {
    for (kind, two) in [("int64", &2_i64.to_le_bytes()[..]), ("float", &2_f32.to_le_bytes())] {
        let header =
            format!("element vertex 1; property list {kind} short links; {}", xyz("uchar"));
        assert_eq!(
            read(ply("binary_little_endian", &header, [two, &[9; 4], &[1, 2, 3]].concat())),
            read("1 2 3")
        );
    }
}

#[test]
fn a_gaussian_splat_has_its_base_colour_and_its_opacity() {
    let names = ["f_dc_0", "f_dc_1", "f_dc_2", "f_rest_0", "opacity"]
        .map(|name| format!("property float {name}"));
    let header = format!("element vertex 1; {}; {}", xyz("float"), names.join("; "));
    let file = ply(
        "binary_little_endian",
        &header,
        floats(&[1.0, 2.0, 3.0, 1.0, -9.0, 0.0, 7.0, 3_f32.ln()]),
    );
    let scene =
        motes::Scene::from_memory("[[emitter]]\npoints = 'p'\nlife = 1", &[("p", &file)]).unwrap();
    let mut simulation = crate::support::Gpu::new().start(&scene, motes::Mode::ClosedForm);
    let color = crate::support::lone(&mut simulation, 0.0).color;
    assert!(color.abs_diff_eq([0.7821, 0.0, 0.5, 0.75].into(), 1e-4), "{color}");
}
