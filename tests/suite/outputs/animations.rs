//! GIF, video and flipbooks.

use motes::{Mode, Scene};
use serde_json::{Value, json};

use super::{CAMERA, shell_with, squares};
use crate::commands::Shell;
use crate::support::{Gpu, assert_near, pixel};

const MOVER: &str = "every = 1; count = 1; life = 1; size = 8; position = [-8, 0, 0]; \
    velocity = [16, 0, 0]; color = [1, 0.4, 0.2, 1]";

fn tool(shell: &Shell, program: &str, line: &str) -> Vec<u8> {
    let output = shell.command(program, &format!("-v error {line}")).output();
    let output = output.expect("the tests need ffmpeg; scripts/test installs it");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn probe(shell: &Shell, name: &str) -> Value {
    let line = format!("-count_frames -show_streams -show_packets -of json file:{name}");
    serde_json::from_slice(&tool(shell, "ffprobe", &line)).unwrap()
}

fn decode(shell: &Shell, input: &str) -> Vec<[u8; 4]> {
    let line = format!(
        "{input} -vsync 0 -sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt rgba -"
    );
    tool(shell, "ffmpeg", &line).as_chunks().0.to_vec()
}

#[test]
fn a_gif_lasts_one_loop_and_keeps_its_colours_still() {
    let scenery = "count = 900; life = 1; size = 2; color = { min = [0, 0, 0, 1], max = [1, 1, 1, 1] }; \
        position = { min = [-60, 6, 0], max = [60, 15, 0] }";
    let shell =
        shell_with(&squares("loop = 1; [world]; background = [0.2, 0.2, 0.4]", &[scenery, MOVER]));
    shell.succeed("render s.toml --size 128x32 --fps 30 -o x.gif");
    shell.succeed("render s.toml --size 128x32 --time 0.5 -o x.png");
    let packets = probe(&shell, "x.gif")["packets"].as_array().unwrap().clone();
    let hundredths = packets.iter().map(|packet| packet["duration"].as_u64().unwrap());
    assert_eq!((packets.len(), hundredths.sum()), (30, 100));
    assert!(shell.read("x.gif").windows(16).any(|at| at == b"NETSCAPE2.0\x03\x01\0\0\0"));

    let pixels = decode(&shell, "-i x.gif");
    let frames: Vec<_> = pixels.chunks(128 * 32).collect();
    assert!(frames.iter().all(|frame| frame[..128 * 12] == frames[0][..128 * 12]));
    assert!(frames[15][128 * 20..].iter().all(|&pixel| pixel == [51, 51, 102, 255]));
    let exact = image::open(shell.path("x.png")).unwrap().into_rgba8();
    let errors = exact.iter().zip(frames[15].as_flattened()).take(4 * 128 * 10);
    // 255 colours cut the cube into cells of 40, in which the mean error is 10.
    let mean = errors.map(|(a, b)| f32::from(a.abs_diff(*b))).sum::<f32>() / (3.0 * 1280.0);
    assert!(mean > 0.0 && mean < 10.0, "{mean}");
}

#[test]
fn a_transparent_gif_leaves_no_trail() {
    let shell = shell_with(&squares("", &[MOVER]));
    shell.succeed("render s.toml --size 32x32 --to 1 --fps 2 --transparent -o x.gif");
    let pixels = decode(&shell, "-i x.gif");
    let at = |frame: usize, x: usize| pixels[1024 * frame + 32 * 16 + x];
    assert_eq!([at(0, 8), at(1, 16)], [[255, 102, 51, 255]; 2]);
    assert_eq!([at(0, 16)[3], at(1, 8)[3]], [0, 0]);
}

#[test]
fn videos_have_the_rate_the_colours_and_the_alpha_at_odd_sizes() {
    let shell = shell_with(&squares("loop = 1", &[&MOVER.replace("size = 8", "size = 16")]));
    // As options or as a protocol, these names would fail.
    let cases =
        [("-y/a:b%d.mp4", "", "", 34), ("concat:x.webm", " --transparent", "-c:v libvpx-vp9 ", 33)];
    for (name, options, decoder, side) in cases {
        shell.succeed(&format!(
            "render s.toml --size 33x33 --fps 24000/1001 --output={name}{options}"
        ));
        let stream = &probe(&shell, name)["streams"][0];
        let keys = ["width", "height", "r_frame_rate", "nb_read_frames"];
        assert_eq!(json!(keys.map(|key| &stream[key])), json!([side, side, "24000/1001", "24"]));
        let tags = ["color_space", "color_primaries", "color_transfer", "color_range"];
        assert_eq!(tags.map(|key| &stream[key]), ["bt709", "bt709", "iec61966-2-1", "tv"]);
        let pixels = decode(&shell, &format!("{decoder}-i file:{name}"));
        let middle = &pixels[12 * side * side..];
        for (found, expected) in middle[16 * side + 16].into_iter().zip([255.0, 102.0, 51.0, 255.0])
        {
            assert_near(found.into(), expected, 4.0);
        }
        assert_near(middle[0][3].into(), if options.is_empty() { 255.0 } else { 0.0 }, 2.0);
    }
}

#[test]
fn a_sheet_holds_one_loop_and_plays_as_a_sprite() {
    let shell = shell_with(&squares("loop = 1", &[MOVER]));
    shell.succeed("render s.toml --size 32x32 --flipbook 2x2 --transparent -o a'b.png");
    let sheet = image::open(shell.path("a'b.png")).unwrap().into_rgba8();
    let text: Value = serde_json::from_slice(&shell.read("a'b.json")).unwrap();
    let meta = ["image", "columns", "rows", "frames", "fps", "loop"].map(|key| &text["meta"][key]);
    assert_eq!(json!(meta), json!(["a'b.png", 2, 2, 4, 4.0, true]));
    assert_eq!(sheet.dimensions(), (64, 64));
    for index in 0..4 {
        let name = text["animations"]["a'b"][index as usize].as_str().unwrap();
        let (x, y) = (32 * (index % 2), 32 * (index / 2));
        assert_eq!(text["frames"][name]["frame"], json!({ "x": x, "y": y, "w": 32, "h": 32 }));
        let edge = [2, 3, 4].map(|along| sheet[(x + 4 * index + along, y + 16)].0);
        assert_eq!(edge, [[0; 4], [255, 102, 51, 0], [255, 102, 51, 255]]);
    }

    let keys = "count = 1\nlife = 9\nsize = 32\nflipbook = { columns = 2, rows = 2, fps = 4 }";
    shell.write("t.toml", &format!("{CAMERA}[[emitter]]\nsprite = \"a'b.png\"\n{keys}"));
    let scene = Scene::load(shell.path("t.toml")).unwrap();
    let played = Gpu::new().picture_at(&scene, Mode::Compute, 1.5, [32, 32]);
    assert_eq!([pixel(&played, 8, 16), pixel(&played, 16, 16)], [[0; 3], [255, 102, 51]]);
}

#[test]
fn a_sheet_is_no_loop_if_a_capacity_drops_births() {
    for (capacity, loops) in [(3, false), (30, true)] {
        let shell = shell_with(&squares(
            "loop = 1",
            &[&format!("rate = 10; life = 0.7; capacity = {capacity}")],
        ));
        shell.succeed("render s.toml --size 8x8 --flipbook 2x1 -o a.png");
        let text: Value = serde_json::from_slice(&shell.read("a.json")).unwrap();
        assert_eq!(text["meta"]["loop"], loops);
    }
}

#[test]
fn motion_vectors_lead_to_each_particles_place_in_the_next_cell() {
    let thrown = "count = 1; life = 9; size = 4; position = [-10, -8, 0]; velocity = [8, 0, 0]; force = [0, 16, 0]";
    let dying = "count = 1; life = 0.1; size = 4; position = [8, 10, 0]; velocity = [-4, 0, 0]";
    let shell = shell_with(&squares("", &[thrown, dying]));
    let line =
        "render s.toml --size 32x32 --to 1 --flipbook 2x2 --transparent --motion-vectors -o a.png";
    (0..2).for_each(|_| drop(shell.succeed(line)));
    let text: Value = serde_json::from_slice(&shell.read("a.json")).unwrap();
    assert_eq!(text["meta"]["motionVectors"]["image"], "a-motion.png");
    let scale = text["meta"]["motionVectors"]["scale"].as_f64().unwrap() as f32;
    let sheet = image::open(shell.path("a-motion.png")).unwrap().into_rgb16();
    let check = |cell: u32, [x, y]: [f32; 2], expected: [f32; 2]| {
        let pixel =
            sheet[(32 * (cell % 2) + (16.0 + x) as u32, 32 * (cell / 2) + (16.0 - y) as u32)];
        let found = [0, 1].map(|axis| (f32::from(pixel[axis]) / 32767.5 - 1.0) * scale * 32.0);
        assert!(
            (0..2).all(|axis| (found[axis] - expected[axis]).abs() < 0.01),
            "{cell}: {found:?}"
        );
    };
    let height = |cell: u32| -8.0 + 8.0 * (cell as f32 / 4.0).powi(2);
    for cell in 0..4 {
        let step = [2.0, height(cell + 1) - height(cell)];
        check(cell, [-10.0 + 2.0 * cell as f32, height(cell)], step);
        // Where it has yet to come.
        check(cell, [-5.0 + 2.0 * cell as f32, height(cell)], step);
    }
    check(0, [8.0, 10.0], [-1.0, 0.0]);

    shell.write("b-motion.png", "mine");
    assert_eq!(shell.run(&line.replace("a.png", "b.png")).status, 2);
    assert_eq!(shell.read("b-motion.png"), b"mine");
}

#[test]
fn a_sheet_warns_of_the_cells_that_cut_the_effect_off() {
    // Its top passes the edge, at 16, between the third frame and the fourth.
    let rising = "count = 1; life = 9; size = 4; velocity = [0, 20, 0]; blend = 'add'";
    let shell = shell_with(&squares("[world]; background = '#336699'", &[rising]));
    for options in ["", " --transparent", " --transparent --premultiplied"] {
        let said = |to: f32| {
            shell
                .run(&format!(
                    "render s.toml --size 32x32 --to {to} --flipbook 2x2 -o a.png{options}"
                ))
                .stderr
        };
        assert!(
            said(1.0).contains("cut off in 1 of 4 cells, first in frame 3, at the top;"),
            "{options}"
        );
        assert!(!said(0.8).contains("warning"), "{options}");
    }
}
