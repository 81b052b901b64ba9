//! The studio in a real window, on an X server of the test's own.

use std::time::Duration;

use crate::desktop::{Desktop, Running, wait_for};

const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const DOT: &str = "[world]\nbackground = '#0000ff'\n\n\
    [[emitter]]\ncount = 1 # one\nlife = 9000\nsize = 20\ncolor = '#00ff00'\nsprite = 'square'\n";

/// The inspector, on the left, has swatches of the same colours.
const STAGE_LEFT: u32 = 320;

/// The mean column of the stage's pixels of `color`, and their number.
fn find(desktop: &Desktop, color: [u8; 3]) -> (u32, u32) {
    let screen = desktop.screenshot();
    let found =
        screen.enumerate_pixels().filter(|(x, _, pixel)| *x >= STAGE_LEFT && pixel.0 == color);
    let (sum, count) = found.fold((0, 0), |(sum, count), (x, ..)| (sum + x, count + 1));
    (sum / count.max(1), count)
}

fn has_title(desktop: &Desktop, pattern: &str) -> bool {
    desktop.xdotool(&format!("search --onlyvisible --name {pattern}"))
}

/// Opens `scene` paused, and turns off the outlines that would cover its particle.
fn open(desktop: &Desktop, scene: &str, flags: &str) -> Running {
    std::fs::write(desktop.folder.path().join("dot.toml"), scene).unwrap();
    let line = format!("view dot.toml --paused --size 800x600 {flags}");
    let studio = Running(desktop.command(env!("CARGO_BIN_EXE_motes"), &line).spawn().unwrap());
    wait_for("a window", || desktop.xdotool("search --onlyvisible --name Motes windowfocus"));
    wait_for("the particle under its outline", || (200..400).contains(&find(desktop, GREEN).1));
    desktop.xdotool("key o");
    wait_for("the whole particle", || find(desktop, GREEN).1 == 400);
    studio
}

fn quit(desktop: &Desktop, mut studio: Running) {
    desktop.xdotool("key q");
    wait_for("the exit", || studio.0.try_wait().unwrap().is_some());
    assert!(studio.0.wait().unwrap().success());
}

#[test]
fn the_studio_plays_outlives_any_size_compares_and_quits() {
    let desktop = Desktop::new();
    let studio = open(&desktop, &format!("{DOT}velocity = [0.02, 0, 0]"), "");
    let (start, _) = find(&desktop, GREEN);
    desktop.xdotool("key space");
    wait_for("it to move", || find(&desktop, GREEN).0 >= start + 2);
    desktop.xdotool("key space r");
    wait_for("the restart", || find(&desktop, GREEN) == (start, 400));

    // The last line has the GPU's times, which are never the same twice.
    let picture = || desktop.screenshot().into_raw()[..3 * 800 * 570].to_vec();
    let mut first = Vec::new();
    wait_for("a still picture", || {
        first = picture();
        std::thread::sleep(Duration::from_millis(500));
        first == picture()
    });
    // X has no window of 0×0.
    for size in ["1 1", "17000 40", "800 600"] {
        assert!(desktop.xdotool(&format!("search --name Motes windowsize --sync {size}")));
        std::thread::sleep(Duration::from_millis(500));
    }
    wait_for("the same picture", || picture() == first);
    desktop.xdotool("key 3");
    wait_for("both modes", || find(&desktop, GREEN).1 == 800);
    quit(&desktop, studio);
}

#[test]
fn a_scene_is_edited_undone_saved_and_reloaded() {
    let desktop = Desktop::new();
    let path = desktop.folder.path().join("dot.toml");
    let scene = format!(
        "{DOT}\n[[emitter]]\ncount = 1\nlife = 9000\nsize = 10\nposition = [0.5, 0, 0]\ncolor = '#ff0000'\nsprite = 'square'\n"
    );
    let studio = open(&desktop, &scene, "");
    let is_edited = || has_title(&desktop, "^dot.toml.[*].-.Motes$");
    let shows = |green: u32| wait_for("the edit", || find(&desktop, GREEN).1 == green);

    // The inspector's Remove button, which acts on the first emitter.
    desktop.xdotool("mousemove 112 113 click 1");
    shows(0);
    wait_for("the mark in the title", is_edited);
    desktop.xdotool("key ctrl+z");
    shows(400);
    wait_for("the mark to go", || !is_edited());
    desktop.xdotool("key ctrl+y");
    shows(0);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), scene);
    desktop.xdotool("key ctrl+s");
    wait_for("the save", || !is_edited());
    let saved = motes::Scene::load(&path).unwrap();
    assert_eq!(saved.emitters, motes::Scene::parse(&scene).unwrap().emitters[1..]);

    let save_by_rename = |text: &str| {
        std::fs::write(path.with_extension("new"), text).unwrap();
        std::fs::rename(path.with_extension("new"), &path).unwrap();
    };
    save_by_rename(&DOT.replace("size = 20", "size = 30"));
    shows(900);
    let (_, stage) = find(&desktop, BLUE);
    save_by_rename("[[emitter");
    wait_for("the error's panel beside the last good scene", || {
        find(&desktop, BLUE).1 < stage * 9 / 10 && find(&desktop, GREEN).1 == 900
    });
    save_by_rename(DOT);
    shows(400);
    quit(&desktop, studio);
}

#[test]
fn a_drag_takes_over_from_a_keyed_camera_in_hdr() {
    let desktop = Desktop::new();
    let keyed = "[hdr]\nbloom = 0\ntone_map = 'none'\n\
        [camera]\neye = [{ time = 0, value = [0, 0, 1] }, { time = 1, value = [0.2, 0, 1] }]\n\
        target = [{ time = 0, value = [0, 0, 0] }, { time = 1, value = [0.2, 0, 0] }]\n";
    let _studio = open(&desktop, &format!("{keyed}{DOT}"), "--time 1");
    let is_about = |column: u32| find(&desktop, GREEN).0.abs_diff(column) <= 2;

    let screen = desktop.screenshot();
    let height = (0..600).filter(|&row| screen.get_pixel(780, row).0 == BLUE).count() as f32;
    let (middle, _) = find(&desktop, BLUE);
    let keyed_column = middle - (0.2 * height / 2.0 / 42.5f32.to_radians().tan()) as u32;
    assert!(is_about(keyed_column));
    desktop.xdotool("mousemove 600 150 mousedown 1");
    wait_for("the drag", || {
        desktop.xdotool("mousemove_relative 5 5");
        !is_about(keyed_column)
    });
    desktop.xdotool("mouseup 1 key r");
    std::thread::sleep(Duration::from_millis(500));
    assert!(!is_about(middle));
    desktop.xdotool("key c");
    wait_for("the first key's view", || is_about(middle));
}

#[test]
fn a_gizmo_moves_an_emitter_which_is_exported_in_the_background() {
    let desktop = Desktop::new();
    let folder = desktop.folder.path();
    let studio =
        open(&desktop, &format!("[camera]\nprojection = 'orthographic'\nheight = 10\n\n{DOT}"), "");
    let screen = desktop.screenshot();
    let rows = Vec::from_iter((0..600).filter(|&row| screen.get_pixel(780, row).0 == BLUE));
    let (x, y, unit) = (find(&desktop, GREEN).0, rows[rows.len() / 2], rows.len() as u32 / 10);

    // With snapping, a click on the particle, and then a drag of the red arrow.
    desktop.xdotool(&format!("key n mousemove {x} {y} click 1"));
    wait_for("the gizmo", || find(&desktop, [240, 80, 80]).1 > 0);
    desktop.xdotool(&format!(
        "mousemove {} {y} mousedown 1 mousemove {} {} mouseup 1",
        x + 60,
        x + 60 + 2 * unit,
        y + 30
    ));
    wait_for("the move", || find(&desktop, GREEN).0.abs_diff(x + 2 * unit) <= 4);
    desktop.xdotool("key ctrl+s");
    let saved = || std::fs::read_to_string(folder.join("dot.toml")).unwrap();
    wait_for("the save", || saved().ends_with("'square'\nposition = [2, 0, 0]\n"));

    desktop.xdotool("key ctrl+e");
    wait_for("the dialog", || find(&desktop, BLUE).1 == 0);
    desktop.xdotool("key Return");
    wait_for("the picture", || folder.join("export/dot.png").exists());
    let picture = image::open(folder.join("export/dot.png")).unwrap().into_rgb8();
    assert_eq!([picture[(960 + 2 * 108, 540)].0, picture[(960, 540)].0], [GREEN, BLUE]);
    drop(studio);
}

#[test]
fn a_supervised_export_tells_its_progress_and_leaves_nothing_when_its_input_closes() {
    use std::io::BufRead;
    use std::process::{Command, Stdio};
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_motes"));
    command
        .args("render cannon --to 150 --size 640x360 --supervised -o a.gif".split(' '))
        .current_dir(folder.path());
    let mut export = Running(command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    let mut lines = std::io::BufReader::new(export.0.stderr.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().starts_with("progress: writing ")));
    drop(export.0.stdin.take());
    assert_eq!(export.0.wait().unwrap().code(), Some(130));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
