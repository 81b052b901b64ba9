//! The programs in `examples/`, run as a user would.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use image::{Rgb, RgbImage};

/// Builds an example and returns its path. Only a plain `cargo test` has built it already.
fn example(name: &str) -> PathBuf {
    // The tests' own profile, folder and features, so that no dependency is built again.
    let profile = if cfg!(debug_assertions) { "test" } else { "release" };
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .args(["build", "--frozen", "--message-format=json-render-diagnostics"])
        .args(["--profile", profile, "--example", name, "--target-dir"])
        .arg(Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap())
        .args((!cfg!(feature = "cli")).then_some("--no-default-features"));
    let executable = |line: &str| {
        let message: serde_json::Value = serde_json::from_str(line).ok()?;
        message["executable"].as_str().filter(|_| message["target"]["name"] == name).map(Into::into)
    };
    output(&mut cargo).lines().find_map(executable).expect("cargo names what it has built")
}

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// What an example prints, and the picture that it writes.
fn picture(name: &str) -> (String, RgbImage) {
    let folder = tempfile::tempdir().unwrap();
    let printed = output(Command::new(example(name)).current_dir(&folder));
    (printed, image::open(folder.path().join(format!("{name}.png"))).unwrap().into_rgb8())
}

/// The pixels in which one channel is well above the other two.
fn tinted(picture: &RgbImage, channel: usize) -> HashSet<[u32; 2]> {
    let leads = |Rgb(color): &Rgb<u8>| {
        let others = color[(channel + 1) % 3].max(color[(channel + 2) % 3]);
        color[channel].saturating_sub(others) > 50
    };
    picture.enumerate_pixels().filter(|(.., color)| leads(color)).map(|(x, y, _)| [x, y]).collect()
}

const RED: usize = 0;
const BLUE: usize = 2;

/// The number of patches of pixels that touch.
fn patches(mut pixels: HashSet<[u32; 2]>) -> usize {
    let mut patches = 0;
    while let Some(&first) = pixels.iter().next() {
        patches += 1;
        let mut open = vec![first];
        while let Some([x, y]) = open.pop() {
            if pixels.remove(&[x, y]) {
                open.extend(
                    [x.saturating_sub(1), x, x + 1]
                        .into_iter()
                        .flat_map(|x| [y.saturating_sub(1), y, y + 1].map(|y| [x, y])),
                );
            }
        }
    }
    patches
}

#[test]
fn minimal_holds_and_draws_one_life_of_births() {
    let printed = output(&mut Command::new(example("minimal")));
    assert_eq!(printed, "2000 particles are alive at 3 s\n2000 were drawn\n");
}

#[test]
fn instances_lights_a_thousand_torches() {
    let (printed, picture) = picture("instances");
    let (_, rest) = printed.split_once("1000 torches have ").expect(&printed);
    let particles: u32 = rest.split(' ').next().unwrap().parse().unwrap();
    // A pole of 80, and 150 a second that live for 0.5 s on average. The count lags by a tick.
    assert!((154_000..159_000).contains(&particles), "{printed}");
    // Far flames overlap, and near ones shed embers.
    let flames = patches(tinted(&picture, RED));
    assert!((300..=1500).contains(&flames), "{flames} flames");
}

#[test]
fn campfire_leans_in_the_breeze_and_stands_in_the_lee() {
    let (_, picture) = picture("campfire");
    // The fires stand 4.5 from a camera whose field of view is 0.7.
    let unit = 360.0 / (4.5 * 0.35_f32.tan());
    let [lee, breeze] = [(0..640, -1.6), (640..1280, 0.8)].map(|(columns, place)| {
        let flames = picture
            .enumerate_pixels()
            .filter(|(x, _, color)| columns.contains(x) && color[RED] > 200);
        let all = Vec::from_iter(flames.map(|(x, ..)| (x as f32 - 640.0) / unit - place));
        assert!(all.len() > 5000, "{} pixels", all.len());
        all.iter().sum::<f32>() / all.len() as f32
    });
    assert!(lee.abs() < 0.1 && breeze > 0.15, "{lee} and {breeze}");
}

#[test]
fn own_shader_colors_drops_by_their_velocity() {
    let (_, picture) = picture("own_shader");
    let [rising, falling] = [RED, BLUE].map(|channel| {
        let pixels = tinted(&picture, channel);
        assert!(pixels.len() > 5000, "{} pixels of channel {channel}", pixels.len());
        let from_the_axis = pixels.iter().map(|[x, _]| x.abs_diff(picture.width() / 2));
        from_the_axis.sum::<u32>() / pixels.len() as u32
    });
    assert!(falling > 2 * rising, "drops rise {rising} px from the axis, and fall at {falling}");
}

#[cfg(all(feature = "cli", target_os = "linux"))]
#[test]
fn window_fires_bolts_of_the_chosen_colour_and_counts_the_hits() {
    use crate::desktop::{Desktop, Running, wait_for};
    const GREEN: usize = 1;

    let (program, desktop) = (example("window"), Desktop::new());
    let mut window = Running(desktop.command(program, "").spawn().unwrap());
    let on_window = |title: &str, action: &str| {
        desktop.xdotool(&format!("search --onlyvisible --name {title} {action}"))
    };
    let score_is =
        |score: &str| wait_for(score, || on_window(&score.replace(' ', "."), "windowfocus"));
    let shows = |channel: usize, [x, y]: [u32; 2]| {
        let is_near = |at: &&[u32; 2]| at[0].abs_diff(x).max(at[1].abs_diff(y)) < 60;
        wait_for("sparks", || {
            tinted(&desktop.screenshot(), channel).iter().filter(is_near).count() > 200
        });
    };
    let shoot = |[x, y]: [u32; 2]| desktop.xdotool(&format!("mousemove {x} {y} click 1"));
    // In pixels, by the camera's matrices.
    let ([left, right], pillar) = ([[166, 209], [642, 154]], [400, 290]);

    score_is("0 hits of 0 shots");
    shoot(left);
    shows(RED, left);
    score_is("1 hits of 1 shots");
    desktop.xdotool("click 3");
    shoot(pillar);
    shows(GREEN, pillar);
    score_is("1 hits of 2 shots");
    shoot(right);
    shows(GREEN, right);
    score_is("2 hits of 3 shots");

    // X11 has no smaller window.
    assert!(on_window("Motes", "windowsize --sync 1 1"));
    assert!(on_window("Motes", "windowsize --sync 400 300"));
    shoot(left.map(|own| own / 2));
    score_is("3 hits of 4 shots");
    assert!(window.0.try_wait().unwrap().is_none());
}
