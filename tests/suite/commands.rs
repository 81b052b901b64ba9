//! The command line, run as a script would run it.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

pub const MOTES: &str = env!("CARGO_BIN_EXE_motes");

pub struct Shell(tempfile::TempDir);

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().unwrap(), stdout, stderr }
    }
}

impl Shell {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn command(&self, program: &str, line: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command.args(line.split(' '));
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        Ran::of(&mut self.command(MOTES, line))
    }

    #[track_caller]
    pub fn succeed(&self, line: &str) -> String {
        let ran = self.run(line);
        assert_eq!(ran.status, 0, "{line}\n{}{}", ran.stdout, ran.stderr);
        ran.stdout
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<String> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

#[test]
fn a_new_scene_checks_and_renders_like_its_preset() {
    let shell = Shell::new();
    assert_eq!(shell.succeed("presets").lines().count(), 29);
    shell.succeed("new effects/word.toml --preset logo");
    shell.succeed("check effects/word.toml");
    assert!(shell.succeed("adapters").lines().count() >= 2);
    shell.succeed("new mine.toml --preset ring");
    assert!(shell.succeed("check mine.toml").contains("about 100 alive"));
    assert_eq!(shell.succeed("render mine.toml --time 1 -o mine.png"), "");
    shell.succeed("render ring --time 1 -o ring.png");
    assert!(shell.read("mine.png") == shell.read("ring.png"));
    let picture = image::open(shell.path("mine.png")).unwrap();
    assert_eq!(
        (picture.width(), picture.height(), picture.color().has_alpha()),
        (1280, 720, false)
    );

    std::fs::write(shell.path("mine.toml"), "my work").unwrap();
    assert_eq!(shell.run("new mine.toml").status, 2);
    assert_eq!(shell.read("mine.toml"), b"my work");
}

#[test]
fn check_tells_of_children_that_no_collider_can_cause() {
    let shell = Shell::new();
    let family = "[[emitter]]\nname = 'a'\ncount = 1\nlife = 1\n\
        [[emitter]]\nname = 'b'\nparent = 'a'\non = 'collision'\ncount = 1\nlife = 1\n";
    for (keys, is_told) in [("", false), ("only = ['b']", true), ("mute = true", true)] {
        shell.write("a.toml", &format!("{family}[[collider]]\nkind = 'plane'\n{keys}"));
        let ran = shell.run("check a.toml");
        assert_eq!((ran.status, ran.stderr.contains("no `[[collider]]` meets")), (0, is_told));
    }
}

#[test]
fn verify_reports_and_fails_with_status_1() {
    let shell = Shell::new();
    let list: Value = serde_json::from_str(
        &shell.succeed("verify ring pulse ring --json --size 160x90 --difference d.png"),
    )
    .unwrap();
    assert_eq!(
        (&list[0]["scene"], &list[0]["passed"], &list[1]["particles"]),
        (&"ring".into(), &true.into(), &700.into())
    );
    assert!(list[0]["max_position_error"].as_f64().unwrap() < 1e-4);
    assert_eq!(shell.list("."), ["d-pulse.png", "d-ring-2.png", "d-ring.png"]);

    let euler = shell.run("verify cannon --integrator euler --size 160x90");
    assert!(
        euler.status == 1
            && euler.stdout.contains("FAIL")
            && euler.stdout.contains("times the bound")
    );
}

#[test]
fn bench_prints_the_promised_keys() {
    let report: Value = serde_json::from_str(
        &Shell::new().succeed("bench --json --particles 10k --rounds 2 --size 160x90"),
    )
    .unwrap();
    assert!(["adapter", "backend", "driver"].iter().all(|key| report[key].is_string()));
    assert_eq!(report["alive"], 10_000);
    assert!(report["bytes_per_slot"].is_number());
    for key in ["step_ms", "frame_ms", "closed_form_frame_ms", "touch_ms", "copy_ms"] {
        assert!(report[key].is_number() && report["spread"][key]["max"].is_number(), "{key}");
    }
}

#[test]
fn a_sweep_gives_a_row_for_each_count_and_a_plot() {
    let shell = Shell::new();
    let name = if cfg!(unix) { "a&<b>\"\u{1b}.toml" } else { "a&b.toml" };
    std::fs::write(shell.path(name), "[[emitter]]\nrate = 9\nlife = 0.1\nsize = 1\nblend = 'add'")
        .unwrap();
    let line = format!(
        "bench {name} --sweep --json --particles 12k --rounds 1 --size 32x32 --plot plot.svg"
    );
    let report: Value = serde_json::from_str(&shell.succeed(&line)).unwrap();
    assert_eq!(
        [&report["sweep"][0]["particles"], &report["sweep"][1]["particles"]],
        [10_000, 12_000]
    );
    assert!(
        report["sweep"][0]["closed_form_quads_ms"].is_number()
            && report["particles_at_60_fps"].is_number()
    );
    let plot = String::from_utf8(shell.read("plot.svg")).unwrap();
    let plot = roxmltree::Document::parse(&plot).unwrap();
    let shows = |wanted| {
        plot.descendants().filter_map(|node| node.text()).any(|text| text.contains(wanted))
    };
    assert!(shows(name.trim_end_matches("\u{1b}.toml")) && shows("compute splat"));
}

#[test]
fn bad_input_gives_status_2_a_cure_and_no_file() {
    let shell = Shell::new();
    std::fs::write(shell.path("bad.toml"), "[[emitter]]\nlife = -1").unwrap();
    let faults = [
        ("check bad.toml", "bad.toml:2:1"),
        ("check missing.toml", "missing.toml"),
        ("check cloud.PLY", "`points`"),
        ("check swram", "`swarm`"),
        ("render ring -o x.bmp", ".png"),
        ("render ring -o x.png --to 1", "####"),
        ("render ring -o x.png --time nan", "seconds"),
        ("render ring -o x.png --size 0x5", "1280x720"),
        ("render ring -o x.png --size 99999x5", "sides from 1"),
        ("render ring -o bad.toml/x.png", "cannot write"),
        ("render ring -o x.png --adapter abacus", "there are:"),
        ("export swarm -o x.csv --particles 100M --memory 1GB", "lower --particles"),
    ];
    for (line, cure) in faults {
        let ran = shell.run(line);
        assert!(
            ran.status == 2 && ran.stdout.is_empty() && ran.stderr.contains(cure),
            "{line}: {}",
            ran.stderr
        );
    }
    assert_eq!(shell.list("."), ["bad.toml"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_missing_driver_or_display_gives_status_3_and_a_cure() {
    let shell = Shell::new();
    for (line, cure) in
        [("verify ring --backend metal", "mesa-vulkan-drivers"), ("view ring", "motes render")]
    {
        let ran = shell.run(line);
        assert!(ran.status == 3 && ran.stderr.contains(cure), "{}", ran.stderr);
    }
}

#[test]
fn a_slip_in_a_command_is_named_and_completions_know_the_presets() {
    let shell = Shell::new();
    shell.write("long.toml", "[[emitter]]\nlifetime = 2");
    shell.write("xml.toml", "<plist/>");
    for (line, cure) in [
        ("rendr pulse -o a.png", "did you mean `motes render`"),
        ("verfy", "did you mean `motes verify`"),
        ("--seed 1 render pulse -o a.png", "`render` must come first"),
        ("check long.toml", "did you mean `life`"),
        ("check xml.toml", "ends in .plist"),
    ] {
        let ran = shell.run(line);
        assert!(ran.status == 2 && ran.stderr.contains(cure), "{}", ran.stderr);
    }
    assert!(shell.succeed("completions bash").contains("billow-up"));
    assert!(shell.succeed("completions zsh").contains("motes-command-$line[1]"));
}

#[test]
fn one_instant_of_verify_has_particles_to_compare() {
    let shell = Shell::new();
    shell.write("a.toml", "[[emitter]]\ncount = 10\nlife = 2\nforce = [0, -1, 0]");
    assert_eq!(shell.run("verify a.toml --instants 1 --integrator euler --size 32x32").status, 1);
}
