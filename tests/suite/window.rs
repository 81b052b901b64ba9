//! The viewer in a real window, on an X server of the test's own.

use crate::desktop::{Desktop, Running, wait_for};

/// The mean column of the pure green pixels, and their number.
fn green(desktop: &Desktop) -> (u32, u32) {
    let screen = desktop.screenshot();
    let green = screen.enumerate_pixels().filter(|(.., color)| color.0 == [0, 255, 0]);
    let (sum, count) = green.fold((0, 0), |(sum, count), (x, ..)| (sum + x, count + 1));
    (sum / count.max(1), count)
}

#[test]
fn the_viewer_draws_plays_compares_and_quits() {
    let desktop = Desktop::new();
    let scene = "[[emitter]]\ncount = 1\nlife = 9000\nsize = 20\nvelocity = [0.01, 0, 0]\ncolor = '#00ff00'\nsprite = 'square'";
    std::fs::write(desktop.folder.path().join("dot.toml"), scene).unwrap();
    let mut viewer = Running(
        desktop
            .command(env!("CARGO_BIN_EXE_motes"), "view dot.toml --paused --size 800x600")
            .spawn()
            .unwrap(),
    );

    wait_for("a window called Motes", || {
        desktop.xdotool("search --onlyvisible --name Motes windowfocus")
    });
    wait_for("the particle", || green(&desktop).1 == 400);
    let (start, _) = green(&desktop);
    desktop.xdotool("key space");
    wait_for("it to move", || green(&desktop).0 >= start + 2);
    desktop.xdotool("key space r");
    wait_for("the restart", || green(&desktop) == (start, 400));
    desktop.xdotool("key 3");
    wait_for("both modes", || green(&desktop).1 == 800);
    desktop.xdotool("key q");
    wait_for("the exit", || viewer.0.try_wait().unwrap().is_some());
    assert!(viewer.0.wait().unwrap().success());
}

#[test]
fn a_drag_takes_over_from_a_keyed_camera_in_hdr() {
    let desktop = Desktop::new();
    let scene = "[hdr]\nbloom = 0\ntone_map = 'none'\n\
        [camera]\ntarget = [{ time = 0, value = [0, 0, 0] }, { time = 1, value = [0.2, 0, 0] }]\n\
        [[emitter]]\ncount = 1\nlife = 9000\nsize = 20\ncolor = '#00ff00'\nsprite = 'square'";
    std::fs::write(desktop.folder.path().join("dot.toml"), scene).unwrap();
    let line = "view dot.toml --paused --time 1 --size 800x600";
    let _viewer = Running(desktop.command(env!("CARGO_BIN_EXE_motes"), line).spawn().unwrap());
    let is_about = |column: u32| green(&desktop).0.abs_diff(column) <= 2;

    wait_for("a window", || desktop.xdotool("search --onlyvisible --name Motes windowfocus"));
    // The stage's middle is at 545, and a unit is 300 / tan(42.5°) pixels.
    wait_for("the last key's view", || is_about(545 - 65));
    desktop.xdotool("mousemove 600 100 mousedown 1");
    wait_for("the drag", || {
        desktop.xdotool("mousemove_relative 0 5");
        desktop.xdotool("mousemove_relative 5 0");
        !is_about(545 - 65)
    });
    desktop.xdotool("mouseup 1 key r");
    std::thread::sleep(std::time::Duration::from_millis(500));
    assert!(!is_about(545));
    desktop.xdotool("key c");
    wait_for("the first key's view", || is_about(545));
}
