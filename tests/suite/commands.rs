//! The command line, run as a script would run it.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

struct Shell(tempfile::TempDir);

struct Ran {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Shell {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn run(&self, line: &str) -> Ran {
        let mut command = Command::new(env!("CARGO_BIN_EXE_motes"));
        command.current_dir(self.0.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        let output = command.args(line.split(' ')).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { status: output.status.code().unwrap(), stdout, stderr }
    }

    #[track_caller]
    fn succeed(&self, line: &str) -> String {
        let ran = self.run(line);
        assert_eq!(ran.status, 0, "{line}\n{}{}", ran.stdout, ran.stderr);
        ran.stdout
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    fn list(&self, folder: &str) -> Vec<String> {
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
    assert_eq!(shell.succeed("presets").lines().count(), 18);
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
fn ranges_rendered_apart_fit_together() {
    let shell = Shell::new();
    let render = "render billow --size 96x54 --fps 24000/1001";
    shell.succeed(&format!("{render} --from 3 --to 3.2 -o whole/####.png"));
    shell.succeed(&format!("{render} --from 3 --to 3.1 -o parts/%04d.png"));
    shell.succeed(&format!("{render} --from 3.1 --to 3.2 -o parts/%04d.png"));
    assert_eq!(shell.list("whole"), ["0072.png", "0073.png", "0074.png", "0075.png", "0076.png"]);
    assert_eq!(shell.list("parts"), shell.list("whole"));
    assert!(
        shell.list("whole").iter().all(
            |name| shell.read(&format!("whole/{name}")) == shell.read(&format!("parts/{name}"))
        )
    );
}

#[test]
fn csv_and_npy_hold_the_same_particles() {
    let shell = Shell::new();
    shell.succeed("export cannon --time 3.5 -o sought.csv");
    shell.succeed("export cannon --time 3.5 --play 47 -o played.csv");
    shell.succeed("export cannon --time 3.5 --seed 9 -o seeded.csv");
    shell.succeed("export cannon --time 3.5 -o sought.npy");
    assert!(
        shell.read("played.csv") == shell.read("sought.csv")
            && shell.read("seeded.csv") != shell.read("sought.csv")
    );

    let csv = String::from_utf8(shell.read("sought.csv")).unwrap();
    assert_eq!(csv.lines().next(), Some("emitter,id,age,life,x,y,z,vx,vy,vz,size,r,g,b,a"));
    let rows: Vec<Vec<f32>> = csv
        .lines()
        .skip(1)
        .map(|line| line.split(',').map(|cell| cell.parse().unwrap()).collect())
        .collect();
    assert_eq!(
        rows.iter().map(|row| row[1]).collect::<Vec<_>>(),
        [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]
    );
    for (column, expected) in
        [(2, 3.0), (5, 3.0 - 0.80665 * 4.5), (6, 0.9 - 3.0), (10, 8.0), (14, 0.4)]
    {
        crate::support::assert_near(rows[0][column], expected, 1e-4);
    }

    let npy = shell.read("sought.npy");
    let data_start = 10 + usize::from(u16::from_le_bytes([npy[8], npy[9]]));
    let header = std::str::from_utf8(&npy[10..data_start]).unwrap();
    assert!(
        npy.starts_with(b"\x93NUMPY\x01\x00") && data_start % 64 == 0 && header.ends_with('\n')
    );
    assert!(
        header.contains("[('emitter', '<u4'), ('id', '<u8'), ('age', '<f4')")
            && header.contains("'shape': (7,)")
    );
    let record = |row: &Vec<f32>| {
        let floats = row[2..].iter().flat_map(|float| float.to_le_bytes());
        [0; 4].into_iter().chain((row[1] as u64).to_le_bytes()).chain(floats).collect::<Vec<u8>>()
    };
    assert_eq!(npy[data_start..], rows.iter().flat_map(record).collect::<Vec<_>>());
}

#[test]
fn verify_reports_and_fails_with_status_1() {
    let shell = Shell::new();
    let list: Value = serde_json::from_str(
        &shell.succeed("verify ring pulse --json --size 160x90 --difference d.png"),
    )
    .unwrap();
    assert_eq!(
        (&list[0]["scene"], &list[0]["passed"], &list[1]["particles"]),
        (&"ring".into(), &true.into(), &700.into())
    );
    assert!(list[0]["max_position_error"].as_f64().unwrap() < 1e-4);
    assert_eq!(shell.list("."), ["d-pulse.png", "d-ring.png"]);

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
    std::fs::write(
        shell.path("a&b.toml"),
        "[[emitter]]\nrate = 9\nlife = 0.1\nsize = 1\nblend = 'add'",
    )
    .unwrap();
    let line =
        "bench a&b.toml --sweep --json --particles 12k --rounds 1 --size 32x32 --plot plot.svg";
    let report: Value = serde_json::from_str(&shell.succeed(line)).unwrap();
    assert_eq!(
        [&report["sweep"][0]["particles"], &report["sweep"][1]["particles"]],
        [10_000, 12_000]
    );
    assert!(
        report["sweep"][0]["closed_form_quads_ms"].is_number()
            && report["particles_at_60_fps"].is_number()
    );
    let plot = String::from_utf8(shell.read("plot.svg")).unwrap();
    assert!(plot.contains("a&amp;b.toml") && plot.contains("compute splat"));
}

#[test]
fn bad_input_gives_status_2_a_cure_and_no_file() {
    let shell = Shell::new();
    std::fs::write(shell.path("bad.toml"), "[[emitter]]\nlife = -1").unwrap();
    let faults = [
        ("check bad.toml", "bad.toml:2:1"),
        ("check missing.toml", "missing.toml"),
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
