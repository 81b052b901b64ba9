//! The viewer in a real window, on an X server of the test's own.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

struct Desktop {
    _server: Running,
    display: String,
    folder: tempfile::TempDir,
}

impl Desktop {
    const WIDTH: usize = 800;

    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new("Xvfb");
        command
            .args([
                "-displayfd",
                "1",
                "-noreset",
                "-nolisten",
                "tcp",
                "-screen",
                "0",
                "800x600x24",
                "-fbdir",
            ])
            .arg(folder.path());
        let mut server = Running(
            command
                .stdout(Stdio::piped())
                .spawn()
                .expect("this test needs Xvfb; scripts/test installs it"),
        );
        let mut number = String::new();
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        Self { _server: server, display: format!(":{}", number.trim()), folder }
    }

    fn command(&self, program: &str, line: &str) -> Command {
        let mut command = Command::new(program);
        command
            .args(line.split(' '))
            .current_dir(self.folder.path())
            .env("DISPLAY", &self.display)
            .env_remove("WAYLAND_DISPLAY");
        command
    }

    fn xdotool(&self, line: &str) -> bool {
        self.command("xdotool", line)
            .output()
            .expect("this test needs xdotool; scripts/test installs it")
            .status
            .success()
    }

    /// The mean column of the pure green pixels and their number, from the server's XWD file.
    fn green(&self) -> (usize, usize) {
        let file = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let pixels = file[file.len() - 4 * Self::WIDTH * 600..].chunks(4).enumerate();
        let columns: Vec<usize> = pixels
            .filter(|(_, bgr)| bgr[..3] == [0, 255, 0])
            .map(|(index, _)| index % Self::WIDTH)
            .collect();
        (columns.iter().sum::<usize>() / columns.len().max(1), columns.len())
    }
}

#[track_caller]
fn wait_for(what: &str, mut happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(90);
    while !happened() {
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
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
    wait_for("the particle", || desktop.green().1 == 400);
    let (start, _) = desktop.green();
    desktop.xdotool("key space");
    wait_for("it to move", || desktop.green().0 >= start + 2);
    desktop.xdotool("key space r");
    wait_for("the restart", || desktop.green() == (start, 400));
    desktop.xdotool("key 3");
    wait_for("both modes", || desktop.green().1 == 800);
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
    let is_about = |column: usize| desktop.green().0.abs_diff(column) <= 2;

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
    std::thread::sleep(Duration::from_millis(500));
    assert!(!is_about(545));
    desktop.xdotool("key c");
    wait_for("the first key's view", || is_about(545));
}
