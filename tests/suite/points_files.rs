//! Explicit particles from CSV, PLY and npy, and meshes from OBJ.

use motes::glam::Vec3;
use motes::scene::{Mesh, Points, Shape};
use motes::{Error, InputError, Mode, Scene};
use proptest::prelude::*;

use crate::support::*;

const CLEAN: &str = "x,y,z,life\n1.5,-2,3,0.1\n4,5.125,6,2\n";

#[track_caller]
pub fn input_error<T>(outcome: motes::Result<T>) -> InputError {
    match outcome {
        Err(Error::Input(error)) => error,
        other => panic!("not an input error: {:?}", other.err()),
    }
}

#[track_caller]
pub fn read(file: impl AsRef<[u8]>) -> Points {
    let file = file.as_ref();
    Points::from_bytes(file).unwrap_or_else(|error| panic!("{error}\nin {}", file.escape_ascii()))
}

fn with_points(file: &[u8]) -> motes::Result<Scene> {
    Scene::from_memory("[[emitter]]\npoints = 'points.csv'\nlife = 1", &[("points.csv", file)])
}

fn with_mesh(file: &[u8]) -> motes::Result<Scene> {
    let source = "[[emitter]]\nlife = 1\nposition = { shape = 'mesh', file = 'm.obj' }";
    Scene::from_memory(source, &[("m.obj", file)])
}

/// `header` has the lines below the format, with `; ` between them.
pub fn ply(format: &str, header: &str, data: impl AsRef<[u8]>) -> Vec<u8> {
    let header = format!("ply; format {format} 1.0; {header}; end_header\n").replace("; ", "\n");
    [header.as_bytes(), data.as_ref()].concat()
}

pub fn xyz(scalar: &str) -> String {
    ["x", "y", "z"].map(|name| format!("property {scalar} {name}")).join("; ")
}

pub fn npy(description: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header =
        format!("{{'descr': {description}, 'fortran_order': False, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

pub fn floats(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// `CLEAN` as text and binary PLY, with lists before, among and after its values, and as npy.
fn other_formats() -> Vec<Vec<u8>> {
    let header = format!(
        "comment x; element note 2; property list uchar short codes; element vertex 2; {}; \
         property list uchar uchar links; property float scan angle; property float life; \
         element face 1; property list uchar int vertex_indices",
        xyz("float")
    );
    let [first, second] = [floats(&[1.5, -2.0, 3.0]), floats(&[4.0, 5.125, 6.0])];
    let lives = [floats(&[f32::NAN, 0.1]), floats(&[0.0, 2.0])];
    let binary = [&[1, 9, 9, 0][..], &first, &[2, 7, 7], &lives[0], &second, &[0], &lives[1], &[0]];
    let fields = "[('x', '<f4'), ('y', '<f4'), ('z', '<f4'), ('tag', '<U1'), ('life', '<f4')]";
    vec![
        ply("ascii", &header, "1 9\n0\n1.5 -2 3 2 7 7 nan 0.1\n\n4\t5.125  6 0 0 2 \n3 0 1 1\n"),
        ply("binary_little_endian", &header, binary.concat()),
        npy(fields, "(2,)", &[&first[..], &lives[0], &second, &lives[1]].concat()),
    ]
}

#[test]
fn a_row_is_an_id_and_missing_columns_take_the_emitters_values() {
    let scene = points(
        "x,y,z,birth,vy\n1,0,0,0.5,2\n2,0,0,0,4",
        "life = 2; velocity = [1, 9, 0]; size = 7",
    );
    let particles = particles_at(&mut Gpu::new().start(&scene, Mode::Compute), 1.0);
    assert_eq!((ids(&particles), particles[0].size), (vec![0, 1], 7.0));
    assert!(particles[0].position.abs_diff_eq(Vec3::new(1.5, 1.0, 0.0), 1e-5));
    assert!(particles[1].position.abs_diff_eq(Vec3::new(3.0, 4.0, 0.0), 1e-5));
}

#[test]
fn a_row_with_an_age_lives_what_it_had_left() {
    assert_eq!(read("x,y,z,age,life\n0,0,0,1.1,3.2"), read("x,y,z,life\n0,0,0,2.1"));
    assert_eq!(read("x,y,z,age\n0,0,0,old"), read("x,y,z\n0,0,0"));
    let scene = points("x,y,z,age,life\n0,0,0,1,3\n0,0,0,3,3\n0,0,0,4,3", "");
    in_both_modes(&scene, |simulation| {
        for (seconds, alive) in [(0.0, &[0, 1][..]), (1.99, &[0]), (2.0, &[])] {
            assert_eq!(ids(&particles_at(simulation, seconds)), alive);
        }
    });
}

#[test]
#[cfg(feature = "cli")]
fn what_motes_exports_it_reads_back() {
    let folder = tempfile::tempdir().unwrap();
    let export = |name: &str| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_motes"));
        command.args(["export", "cannon", "--particles", "500", "--time", "3.5", "-o"]);
        command.arg(folder.path().join(name));
        assert!(command.output().unwrap().status.success());
        std::fs::read(folder.path().join(name)).unwrap()
    };
    let csv = String::from_utf8(export("a.csv")).unwrap();
    assert_eq!(read(export("a.npy")), read(&csv));
    assert_eq!(read(export("a.ply")), read(&csv));

    let numbers = |line: &str| line.split(',').map(|cell| cell.parse().unwrap()).collect();
    let rows: Vec<Vec<f32>> = csv.lines().skip(1).map(numbers).collect();
    in_both_modes(&points(&csv, "start = 2"), |simulation| {
        let particles = particles_at(simulation, 2.0);
        assert!(particles.len() == rows.len() && rows.len() > 100);
        for (found, row) in particles.iter().zip(&rows) {
            let vectors = [found.position.to_array(), found.velocity.to_array()].concat();
            assert_eq!([&vectors[..], &[found.size], &found.color.to_array()].concat(), row[4..]);
            assert_near(found.life, row[3] - row[2], 1e-6);
        }
    });
}

#[test]
fn a_csv_as_people_save_it_reads_as_a_clean_one() {
    let clean = read(CLEAN);
    for csv in [
        "\u{feff}X,\"Y\", \"z\" ,Life (s)\r\n1.5,-2, \"3\",.1\r\n\r\n,,,\r\n+4,5.125,6e0,2,\r\n\u{1a}",
        "# a note\rx,y,z,life\r1.5,−2,3,0.1\r#4,4,4,4\r// more\r4,5.125,6,2",
        "```csv\nx,y,z,life\n１．５,－２,3,0.1\n4,5.125,6,2\n```\n",
        "sep=;\nx;y;z;life\n1,5;-2;3;0,1\n4;5,125;6;2",
        "x;y;z;life\n1.5;-2;3;0.1\n4;5.125;6;2",
        "\tlife\tz\ty\tx\n0\t0,1\t3\t-2\t1,5\n1\t2\t6\t5,125\t4",
        "x,y,z,life\n\"1,5\",-2,3,\"0,1\"\n4,\"5,125\",6,2",
        "Points, x, y, z\nOf May; 2026\n\n,x,y,z,life,note\n0,1.5,-2,3,0.1,\"a,\nb\"\n1,4,5.125,6,2,5\" nail",
        "# x y z life\n 1.5  -2 3 0.1\n 4 5.125 6 2",
        "//X,Y,Z,life,Nx,line,_lfe\n1.5,-2,3,0.1,0,0,0\n4,5.125,6,2,0,0,0",
        "\"lifespan\",\"Points:0\",\"Points:1\",\"Points:2\"\n0.1,1.5,-2,3\n2,4,5.125,6",
        "x,y,z,life\n1.5,-2,3,0.1\n\u{feff}x,y,z,life\n4,5.125,6,2",
    ] {
        assert_eq!(read(csv), clean, "{csv}");
        let marked = || "\u{feff}".encode_utf16().chain(csv.encode_utf16());
        assert_eq!(read(marked().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), clean, "{csv}");
        assert_eq!(read(marked().flat_map(u16::to_be_bytes).collect::<Vec<_>>()), clean, "{csv}");
    }
    assert_eq!(read(b"Caf\xe9\nH\xf6he,x,y,z,life\n\xe9,1.5,-2,3,0.1\n\xfc,4,5.125,6,2"), clean);
    assert_eq!(read("x;y;z\n1,250;2;3"), read("x,y,z\n1.250,2,3"));
}

#[test]
fn a_bad_points_file_names_itself_and_its_line() {
    let text = |header: &str, data: &str| {
        let header = format!("element vertex 1; {}{header}", xyz("float"));
        String::from_utf8(ply("ascii", &header, data)).unwrap()
    };
    let faults = [
        ("x,y,z\r\n1,2,3\r\n\r\n1,two,3", 4, "`y` is `two`"),
        ("x,y,z,life\n1,2,3,-1", 2, "`life` cannot be -1"),
        ("x,y,z\n1,2", 2, "`z` is empty"),
        ("x,y,z\n1,2,3,4", 2, "column 4"),
        ("Point ID x y z q\n1 10 20 30 7", 2, "has 5 cells, and the header 6"),
        ("ITEM: ATOMS id x y z vx vy vz q c\n1 2 3 4 5 6 7 8 9", 2, "9 cells, and the header 11"),
        ("id,x,y,z,extra\n1,2,3,4,\n1,2,3,4", 3, "has 4 cells, and the header 5"),
        ("x,y,z,r\n1,2,3,2", 2, "if `r` is a radius"),
        ("x,y,z,r,g,b\n1,2,3,255,9,0\n1,2,3,0.5,0,0", 3, "`r` cannot be 0.5"),
        ("x,y,z,r,g,b,a\n1,2,3,0.5,0,0,255", 2, "`a` cannot be 255"),
        ("x,y,z,r,g,b\n1,2,3,256,9,0", 2, "`r` cannot be 256"),
        ("x,y,z,color\n1,2,3,#ff8800\n1,2,3,red", 3, "as `#rrggbb`"),
        ("x,y\n1,2", 1, "no column `z`"),
        ("x,y,z,lfe\n1,2,3,4", 1, "did you mean `life`"),
        ("x,y,z,vx,vu,vz\n1,2,3,4,5,6", 1, "did you mean `vy`"),
        ("x,y,z,X\n1,2,3,4", 1, "two columns"),
        ("x,y,z,life (ms)\n1,2,3,4", 1, "not in seconds"),
        ("\nlat,lon,h\n1,2,3", 2, "no row names the columns"),
        ("1,2,3\nx,y,z\n4,5,6", 1, "above the header"),
        ("x,y,z\n1,nan,3", 2, "`y` cannot be NaN"),
        ("x,y,z\n1,1e300,3", 2, "`y` cannot be 1e300"),
        ("x,y,z\n#N/A,2,3", 2, "`x` is `#N/A`"),
        ("id,x,y,z\n#1,1,2,3", 2, "a comment or a particle"),
        ("x;y;z\n1,5;2;3\n1.5;2;3", 3, "another decimal mark"),
        ("x;y;z\n1.234,5;2;3", 2, "in groups"),
        ("x;y;z\n1;2;3\n1.234;2;3", 3, "may be 1234"),
        ("x,y,z\n\"1,234\",2.5,3", 2, "may be 1234"),
        ("x,y,z,r,g\n1,2,3,255,128\n1,2,3,9,9", 2, "divide them all by 255"),
        ("x,y,z\n1,2,3\nTotal,2,3", 3, "totals"),
        ("name,x,y,z\na,1,2,3\nSum:,1,2,3\n", 3, "totals"),
        ("x,y,z\nm,m,m\n1,2,3", 2, "no numbers"),
        ("x,y,z,note\n1,2,3,\"a\n4,5,6,b\n", 2, "never closed"),
        (&text("; property flaot size", "1 2 3 4"), 7, "did you mean `float`"),
        (&text("; element face many", "1 2 3"), 7, "element vertex 100"),
        (&text("", "1 2"), 8, "lacks `z`"),
        (&text("", "1 2 3 4"), 8, "`4` follows"),
        (&text("", ""), 7, "after 0 of the 1"),
        (&text("", "1 2 3\n4 5 6"), 9, "more than its header"),
        (&text("; property uchar red", "1 2 3 0.5"), 9, "whole number"),
    ];
    for (file, line, words) in faults {
        let error = input_error(with_points(file.as_bytes()));
        assert!(
            error.file().unwrap().ends_with("points.csv")
                && (error.line(), error.faults().len()) == (Some(line), 1)
                && error.to_string().contains(words),
            "{file}\n{error}"
        );
    }
}

#[test]
fn utf_16_without_its_mark_is_named_as_the_cause() {
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let file: Vec<u8> = "x,y,z\n1,2,3".encode_utf16().flat_map(order).collect();
        assert!(input_error(with_points(&file)).problem().contains("UTF-16"));
    }
}

#[test]
fn a_files_faults_come_together() {
    let lines = |error: InputError| error.faults().map(|fault| fault.line()).collect::<Vec<_>>();
    let error = input_error(with_points(b"x,y,z\n1,a,b\n1,2,3\n1,2"));
    assert!(error.to_string().contains("points.csv:2:5: `z` is `b`"), "{error}");
    assert_eq!(lines(error), [2, 2, 4].map(Some));
    let obj = b"v 0 0 0\nv 1 x 0\nv 0 1 0\nf 1 2 3\nf 1 2 4";
    assert_eq!(lines(input_error(with_mesh(obj))), [2, 5].map(Some));
    let many = format!("x,y,z\n{}", "1,2,c\n".repeat(100_000));
    assert_eq!(input_error(with_points(many.as_bytes())).faults().len(), 21);
}

#[test]
fn ply_and_npy_read_as_the_csv_does() {
    for file in other_formats() {
        assert_eq!(read(file), read(CLEAN));
    }
    let expected = read("x,y,z\n10,13,3");
    let plain = [10.0f64, 13.0, 3.0].map(f64::to_be_bytes).concat();
    assert_eq!(read(npy("'>f8'", "(1, 3)", &plain)), expected);
    // The data begins with the bytes of line ends.
    for end in ["\n", "\r\n", "\r"] {
        let header = ply("binary_big_endian", &format!("element vertex 1; {}", xyz("uchar")), "");
        let header = String::from_utf8(header).unwrap().replace('\n', end);
        let (first, rest) = header.as_bytes().split_at(3);
        let file = [first, end.as_bytes(), b"comment \xe9\xe9 end_header", rest, &[10, 13, 3]];
        assert_eq!(read(file.concat()), expected);
    }
}

#[test]
fn every_ply_type_reads_in_both_byte_orders() {
    for (names, little, number) in [
        (["char", "int8"], &(-5i8).to_le_bytes()[..], "-5"),
        (["uchar", "uint8"], &[200], "200"),
        (["short", "int16"], &(-300i16).to_le_bytes(), "-300"),
        (["ushort", "uint16"], &40_000u16.to_le_bytes(), "40000"),
        (["int", "int32"], &(-70_000i32).to_le_bytes(), "-70000"),
        (["uint", "uint32"], &70_000u32.to_le_bytes(), "70000"),
        (["long", "int64"], &(-9i64).to_le_bytes(), "-9"),
        (["float", "float32"], &0.1f32.to_le_bytes(), "0.1"),
        (["double", "float64"], &(-0.1f64).to_le_bytes(), "-0.1"),
    ] {
        let big: Vec<u8> = little.iter().rev().copied().collect();
        let expected = read(format!("x,y,z\n{number},{number},{number}"));
        for (name, (order, bytes)) in names.into_iter().zip([("little", little), ("big", &big)]) {
            let header = format!("element vertex 1; {}", xyz(name));
            let file = ply(&format!("binary_{order}_endian"), &header, bytes.repeat(3));
            assert_eq!(read(file), expected, "{name}");
        }
    }
}

#[test]
fn a_ply_colour_is_a_share_of_its_type() {
    for (properties, values) in [
        ("uchar red; uchar green; uchar alpha", "255 51 102"),
        ("ushort diffuse_red; ushort diffuse_green; float alpha", "65535 13107 0.4"),
        ("uchar red; uchar green; uchar alpha; float r; float g; float a", "9 9 9 1 0.2 0.4"),
    ] {
        let properties = properties.replace("; ", "; property ");
        let header = format!("element vertex 1; {}; property {properties}", xyz("int"));
        let file = ply("ascii", &header, format!("1 2 3 {values}"));
        assert_eq!(read(file), read("x,y,z,r,g,a\n1,2,3,1,0.2,0.4"));
    }
}

#[test]
fn other_programs_names_and_colours_are_read() {
    let expected = read("x,y,z,r,g,b\n1,2,3,1,0.2,0\n4,5,6,0,0,0.4");
    for csv in [
        "RGB:0,RGB:1,RGB:2,Points:0,Points:1,Points:2\n255,51,0,1,2,3\n0,0,102,4,5,6",
        "x,y,z,Colors:0,Colors:1,Colors:2,px\n1,2,3,1,0.2,0,9\n4,5,6,0,0,0.4",
        "P.x,P.y,P.z,Cd.r,Cd.g,Cd.b\n1,2,3,1,0.2,0\n4,5,6,0,0,0.4",
        "P[x],P[y],P[z],Cd[0],Cd[1],Cd[2]\n1,2,3,1,0.2,0\n4,5,6,0,0,0.4",
        "//X,Y,Z,R,G,B\n1,2,3,255,51,0\n4,5,6,0,0,102",
        "x,y,z,color\n1,2,3,#ff3300\n4,5,6,#000066",
        "Colour,x,y,z\n#FF3300,1,2,3\n# a note\n#000066,4,5,6",
    ] {
        assert_eq!(read(csv), expected, "{csv}");
    }
    let channels = "property float red; property float green; property float blue";
    let header = format!("element vertex 2; {}; {channels}", xyz("float"));
    let values = floats(&[1.0, 2.0, 3.0, 255.0, 51.0, 0.0, 4.0, 5.0, 6.0, 0.0, 0.0, 102.0]);
    assert_eq!(read(ply("binary_little_endian", &header, values)), expected);

    let translucent = read("x,y,z,r,g,b,a\n1,2,3,1,0.2,0,0.4");
    for colour in
        ["r,g,b,a\n1,2,3,255,51,0,102", "r,g,b,a\n1,2,3,255,51,0,0.4", "hex\n1,2,3,#ff330066"]
    {
        assert_eq!(read(format!("x,y,z,{colour}")), translucent, "{colour}");
    }
    assert_eq!(read("x,y,z,v[x],v.y\n1,2,3,4,5"), read("x,y,z,vx,vy\n1,2,3,4,5"));
    assert_eq!(read("x,y,z,color\n1,2,3,red"), read("x,y,z\n1,2,3"));
}

#[test]
fn a_programs_near_misses_are_skipped() {
    let fields = "[('x', '<f4'), ('y', '<f4'), ('z', '<f4'), ('live', '<f4')]";
    let header = format!("element vertex 1; {}; property float live", xyz("float"));
    let values = floats(&[1.0, 2.0, 3.0, 4.0]);
    for file in [npy(fields, "(1,)", &values), ply("binary_little_endian", &header, &values)] {
        let points = read(file);
        assert_eq!(
            (&points, points.columns().last()),
            (&read("x,y,z\n1,2,3"), Some(("live", None)))
        );
    }
}

#[test]
fn a_row_without_a_position_keeps_its_id_and_is_never_alive() {
    let csv = "x,y,z\n1,2,3\nnan,nan,nan\n4,5,6";
    let values = floats(&[1.0, 2.0, 3.0, 0.0, 0.0, f32::NAN, 4.0, 5.0, 6.0]);
    let header = format!("element vertex 3; {}", xyz("float"));
    assert_eq!(read(ply("binary_little_endian", &header, values)), read(csv));
    in_both_modes(&points(csv, "life = 1"), |simulation| {
        assert_eq!(ids(&particles_at(simulation, 0.0)), [0, 2]);
    });
}

#[test]
#[cfg(feature = "cli")]
fn check_says_which_columns_it_reads_and_skips() {
    let shell = crate::commands::Shell::new();
    shell.write("p.csv", "id,P.x,P.y,P.z,r,mass\n7,1,2,3,0.5,9");
    shell.write("s.toml", "[[emitter]]\npoints = 'p.csv'\nlife = 1");
    let ran = shell.run("check s.toml");
    for words in ["`P.z` as `z`, `r`\n", "skips `id`, `mass`", "`r` is read as red"] {
        assert!(ran.status == 0 && ran.stderr.contains(words), "{}", ran.stderr);
    }
}

#[test]
fn what_is_past_a_limit_or_cut_short_is_refused() {
    let binary = |before: &str, count: u64, data: &[f32]| {
        let header = format!("{before}element vertex {count}; {}", xyz("float"));
        ply("binary_little_endian", &header, floats(data))
    };
    let endless = format!("element a {0}; element b {0}; property char c; ", u64::MAX);
    for (file, words) in [
        (binary("", 20_000_001, &[]), "more than 20000000 rows"),
        (binary("", 20_000_000, &[1.0; 4]), "after 1 of the 20000000"),
        (binary(&endless, 1, &[1.0; 3]), "after 0 of the 1"),
        (binary("", 1, &[1.0; 6]), "more than its header"),
        (binary("", 1, &[1.0, f32::INFINITY, 1.0]), "point 0, counting from 0, `y` cannot be inf"),
        (binary(&"comment; ".repeat(140_000), 1, &[1.0; 3]), "in the first 1 MiB"),
        (npy("'<f4'", "(99999999999, 3)", &[]), "more than 20000000 rows"),
        (npy("'|O'", "(1,)", &[]), "does not hold points"),
        (format!("x,y,z{}\n1,2,3", ",".repeat(4094)).into(), "more than 4096 columns"),
        (format!("x,y,z\n{}", "1".repeat(3 << 20)).into(), "longer than 1 MiB"),
        (format!("x,y,z{}", "\n0".repeat(20_000_001)).into(), "more than 20000000 rows"),
        (b"PK\x03\x04\0\0".to_vec(), "not a CSV, PLY or npy file"),
        (b"x,y,z\n".to_vec(), "no particles"),
    ] {
        let error = input_error(Points::from_bytes(&file));
        assert!(error.problem().contains(words), "{error}");
    }
    let fan = format!("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1{}", " 2 3".repeat(600_000));
    let error = input_error(with_mesh(fan.as_bytes()));
    assert!(error.line() == Some(4) && error.problem().contains("1048576 triangles"), "{error}");
}

#[test]
fn a_backslash_joins_the_lines_of_an_obj_face() {
    let obj = b"# C:\\\r\nv 0 0 0\r\nv 1 0 \\\r\n0\r\nv 0 1 0\r\nf 1 \\\r\n2 \\\r\n3\r\n";
    let mesh = Mesh::new([[Vec3::ZERO, Vec3::X, Vec3::Y]]).unwrap();
    assert_eq!(with_mesh(obj).unwrap().emitters[0].shape, Some(Shape::mesh(mesh, 1.0)));
}

pub fn config(cases: u32) -> ProptestConfig {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(6);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

/// One of `files`, with a few bytes changed, added or lost.
pub fn mutated(files: Vec<Vec<u8>>) -> impl Strategy<Value = Vec<u8>> {
    let words = ["", "\"", "\r", "\n", ",", ";", " ", "#", "\\", "-", "é", "1e99", "99999999999"];
    let word = prop::sample::select(words.map(|word| word.as_bytes().to_vec()).to_vec());
    let edit = prop_oneof![any::<u8>().prop_map(|byte| (vec![byte], 1)), (word, 0..6usize)];
    let edits = prop::collection::vec((any::<prop::sample::Index>(), edit), 1..4);
    (prop::sample::select(files), edits).prop_map(|(mut file, edits)| {
        for (place, (bytes, lost)) in edits {
            let at = place.index(file.len());
            file.splice(at..file.len().min(at + lost), bytes);
        }
        file
    })
}

proptest! {
    #![proptest_config(config(4000))]

    #[test]
    fn a_damaged_points_file_gives_a_scene_or_names_itself(
        file in mutated([
            other_formats(),
            vec![CLEAN.into(), "Title\r\nn;X;Y;Z;r;age;life\r\n\"a\";1,5;2;3;1;1;2\r\n".into()],
        ].concat()),
    ) {
        match with_points(&file) {
            Ok(scene) => prop_assert!(scene.validate().is_ok() && scene.peak().alive <= 3),
            outcome => prop_assert!(input_error(outcome).file().is_some()),
        }
    }

    #[test]
    fn a_damaged_obj_file_gives_a_scene_or_names_itself(
        file in mutated(vec![b"v 0 0 0\nv 1 0 0\nv 1 1 \\\n0\nv 0 1 0\nf 1/1/1 2//1 -2 -1\n".into()]),
    ) {
        match with_mesh(&file) {
            Ok(scene) => prop_assert!(scene.validate().is_ok()),
            outcome => prop_assert!(input_error(outcome).file().is_some()),
        }
    }
}
