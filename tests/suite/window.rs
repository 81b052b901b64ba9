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
