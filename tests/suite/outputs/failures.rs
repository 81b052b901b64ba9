//! Runs that are refused, fail or are interrupted.

use crate::commands::{MOTES, Ran, Shell};

#[test]
fn what_cannot_be_written_is_refused_before_the_gpu_is_opened() {
    let shell = Shell::new();
    for (options, cure) in [
        ("-o x.mp4", "add --to"),
        ("-o x.png --flipbook 4x4", "add --to"),
        ("-o x.webm --time 1", "--from and --to"),
        ("-o x##.gif --to 1", "plain name"),
        ("-o x.mp4 --to 1 --transparent", ".webm"),
        ("-o x.mp4 --to 1 --fps 5000", "0.01 to 1000"),
        ("-o x.gif --to 1e6", "10,000 frames"),
        ("-o ##.png --to 1e9", "1,000,000 frames"),
        ("-o x.png --size 16000x16000", "in all"),
        ("-o x.png --supersample 17", "1 to 16"),
        ("-o x.png --motion-blur 0", "1 to 1024"),
        ("-o x.png --motion-blur 4 --shutter nan", "0 to 1"),
        ("-o x.png --to 1 --flipbook 33x1", "1 to 32"),
        ("-o x.png --to 1 --flipbook 16x16", "one frame"),
        ("-o x.png --to 1 --flipbook 2x2 --fps 5", "up to 4 frames"),
        ("-o x.png --from 2 --to 1 --flipbook 2x2", "no frame"),
        ("-o x.gif --to 1 --flipbook 2x2", ".png or .exr"),
    ] {
        let ran = shell.run(&format!("render ring --adapter abacus {options}"));
        assert!(ran.status == 2 && ran.stderr.contains(cure), "{options}: {}", ran.stderr);
    }
    let line = "render ring --adapter abacus --to 1 -o x.mp4";
    let ran = Ran::of(shell.command(MOTES, line).env("PATH", shell.path("")));
    assert!(ran.status == 3 && ran.stderr.contains("apt install ffmpeg"), "{}", ran.stderr);
    assert!(shell.list(".").is_empty());
}

#[test]
fn a_picture_counts_against_the_memory_with_its_copies_and_its_particles() {
    let shell = Shell::new();
    for (line, cause) in [
        ("pulse --size 8192x8192 --memory 600MB", "a picture of 8192x8192 would"),
        ("pulse --size 1024x1024 --to 1 --flipbook 8x8 --memory 400MB", "64 pictures of 1024x1024"),
        ("swarm --size 1024x1024 --memory 60MB", "the scene needs"),
    ] {
        let ran = shell.run(&format!("render {line} -o x.png"));
        assert!(ran.status == 2 && ran.stderr.contains(cause), "{line}: {}", ran.stderr);
    }
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::PermissionsExt;
    use std::time::{Duration, Instant};

    use super::super::{shell_with, squares};
    use super::*;

    const CONFETTI: &str = "rate = 2000; life = 1; size = 1; start = -1; \
        position = { min = [-16, -16, 0], max = [16, 16, 0] }; \
        color = { min = [0, 0, 0, 1], max = [1, 1, 1, 1] }";

    #[test]
    fn a_disk_without_room_is_an_error_and_the_old_file_stays() {
        let shell = shell_with(&squares("", &[CONFETTI]));
        // Past this limit, writes fail as on a full disk. The driver's cache would be limited too.
        shell.write("full.sh", "ulimit -f 1; MESA_SHADER_CACHE_DISABLE=true exec \"$@\"");
        for (name, command) in [
            ("x.ply", "export s.toml"),
            ("x.png", "render s.toml --size 32x32"),
            ("x.gif", "render s.toml --size 32x32 --to 0.1"),
            ("x.mp4", "render s.toml --size 32x32 --to 0.1"),
        ] {
            shell.write(name, "old");
            let mut limited = shell.command("sh", "full.sh");
            let ran = Ran::of(limited.arg(MOTES).args(command.split(' ')).args(["-o", name]));
            assert!(ran.status == 3 && ran.stderr.contains(name), "{name}: {}", ran.stderr);
            assert_eq!(shell.read(name), b"old");
        }
        assert_eq!(shell.list("."), ["full.sh", "s.toml", "x.gif", "x.mp4", "x.ply", "x.png"]);
    }

    #[test]
    fn a_protected_or_unreachable_output_is_refused_before_the_gpu_is_opened() {
        let shell = shell_with(&squares("", &[CONFETTI]));
        let protected = ["x.csv", "x.png", "x.svg", "x.toml", "7.png"];
        for name in protected {
            shell.write(name, "old");
            std::fs::set_permissions(shell.path(name), PermissionsExt::from_mode(0o444)).unwrap();
        }
        let before = shell.list(".");
        for (line, cause) in [
            ("export s.toml -o x.csv", "read-only"),
            ("export s.toml -o new/../x.csv", "read-only"),
            ("render s.toml -o x.png", "read-only"),
            ("render s.toml --to 1 -o %d.png", "7.png: it is read-only"),
            ("verify s.toml --difference x.png", "read-only"),
            ("bench s.toml --sweep --plot x.svg", "read-only"),
            // No user can write there.
            ("export s.toml -o x.csv/y.csv", "cannot write x.csv/y.csv"),
            ("verify s.toml --difference x.csv/y.png", "cannot write x.csv/y.png"),
        ] {
            let ran = shell.run(&format!("{line} --adapter abacus"));
            assert!(ran.status == 2 && ran.stderr.contains(cause), "{line}: {}", ran.stderr);
        }
        let saved = motes::Scene::preset("ring").unwrap().save(shell.path("x.toml"));
        assert!(matches!(saved, Err(motes::Error::Write { .. })));
        assert!(
            shell.list(".") == before && protected.iter().all(|name| shell.read(name) == b"old")
        );
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_run_that_is_refused_memory_says_so() {
        let shell = shell_with("[[emitter]]\npoints = 'huge.csv'\nlife = 1");
        std::fs::File::create(shell.path("huge.csv")).unwrap().set_len(2_000_000_000).unwrap();
        shell.write("small.sh", "ulimit -v 1000000; exec \"$@\"");
        let ran = Ran::of(shell.command("sh", "small.sh").args([MOTES, "check", "s.toml"]));
        assert!(ran.status == 2 && ran.stderr.contains("does not fit in memory"), "{}", ran.stderr);
    }

    #[test]
    fn an_ffmpeg_that_talks_much_and_reads_nothing_is_reported() {
        let shell = shell_with(&squares("", &[CONFETTI]));
        let script = "#!/bin/sh\n[ \"$2\" = -encoders ] && echo ' libx264 ' && exit\n\
            i=0; while [ $((i += 1)) -lt 9999 ]; do echo 'a line of chatter' >&2; done\n\
            echo 'the last word' >&2; exit 7";
        shell.write("ffmpeg", script);
        std::fs::set_permissions(shell.path("ffmpeg"), PermissionsExt::from_mode(0o755)).unwrap();
        let mut render = shell.command(MOTES, "render s.toml --size 256x256 --to 9 -o x.mp4");
        let ran = Ran::of(render.env("PATH", shell.path("")));
        assert!(ran.status == 3 && ran.stderr.contains("the last word"), "{}", ran.stderr);
        assert_eq!(shell.list("."), ["ffmpeg", "s.toml"]);
    }

    #[test]
    fn an_interrupt_leaves_the_old_file_and_no_other() {
        let shell = shell_with(&squares("", &[CONFETTI]));
        for (name, signal) in [("x.gif", "INT"), ("x.mp4", "TERM")] {
            shell.write(name, "old");
            let before = shell.list(".");
            let line = format!("render s.toml --size 64x64 --to 190 --motion-blur 64 -o {name}");
            let mut child = shell.command(MOTES, &line).spawn().unwrap();
            let deadline = Instant::now() + Duration::from_secs(120);
            while shell.list(".") == before && Instant::now() < deadline {
                std::thread::sleep(Duration::from_millis(10));
            }
            let mut kill = shell.command("sh", "-c");
            Ran::of(kill.arg(format!("kill -{signal} {}", child.id())));
            assert_eq!(child.wait().unwrap().code(), Some(130));
            assert_eq!((shell.list("."), shell.read(name)), (before, b"old".to_vec()));
        }
    }
}
