//! An X server of a test's own.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use image::RgbImage;

pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub struct Desktop {
    _server: Running,
    display: String,
    pub folder: tempfile::TempDir,
}

impl Desktop {
    const SIZE: [u32; 2] = [800, 600];

    pub fn new() -> Self {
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

    pub fn command(&self, program: impl AsRef<OsStr>, line: &str) -> Command {
        let mut command = Command::new(program);
        command
            .args(line.split_whitespace())
            .current_dir(self.folder.path())
            .env("DISPLAY", &self.display)
            .env("XDG_STATE_HOME", self.folder.path())
            .env_remove("WAYLAND_DISPLAY");
        command
    }

    pub fn xdotool(&self, line: &str) -> bool {
        self.command("xdotool", line)
            .output()
            .expect("this test needs xdotool; scripts/test installs it")
            .status
            .success()
    }

    /// What the screen shows, from the server's XWD file.
    pub fn screenshot(&self) -> RgbImage {
        let file = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let [width, height] = Self::SIZE;
        let pixels = file[file.len() - (4 * width * height) as usize..].chunks(4);
        let rgb = pixels.flat_map(|bgr| [bgr[2], bgr[1], bgr[0]]).collect();
        RgbImage::from_raw(width, height, rgb).unwrap()
    }
}

#[track_caller]
pub fn wait_for(what: &str, mut happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(90);
    while !happened() {
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}
