//! One shot, split among processes.

use super::{shell_with, squares};
use crate::commands::{MOTES, Ran};

const SPARKS: &str = "rate = 400; life = { min = 0.2, max = 1 }; size = 2; color = [1, 0.5, 0.2, 0.7]; \
    velocity = { min = [-20, -20, 0], max = [20, 20, 0] }";

#[test]
fn two_processes_write_the_bytes_that_one_does() {
    let shell = shell_with(&squares("[hdr]", &[SPARKS]));
    let render = "render s.toml --size 48x32 --supersample 2 --motion-blur 4 --shutter 1";
    for (command, extension) in [(render, "png"), (render, "exr"), ("export s.toml", "ply")] {
        let line = |range: &str, folder: &str| {
            format!("{command} --fps 24000/1001 {range} -o {extension}/{folder}/%04d.{extension}")
        };
        shell.succeed(&line("--from 3 --to 3.2", "whole"));
        // They overlap by a frame, which both may write at once.
        let parts = ["--from 3 --to 3.1", "--from 3.05 --to 3.2 --skip-existing"]
            .map(|range| shell.command(MOTES, &line(range, "parts")).spawn().unwrap());
        assert!(parts.map(|mut part| part.wait().unwrap().success()) == [true; 2]);

        let names: Vec<_> = (72..=76).map(|number| format!("{number:04}.{extension}")).collect();
        let [whole, parts] = ["whole", "parts"].map(|folder| {
            assert_eq!(shell.list(&format!("{extension}/{folder}")), names);
            let read = |name| shell.read(&format!("{extension}/{folder}/{name}"));
            names.iter().map(read).collect::<Vec<_>>()
        });
        assert!(whole == parts && whole[0] != whole[1], "{extension}");
    }
}

#[test]
fn frames_that_exist_are_kept_and_need_no_gpu() {
    let shell = shell_with(&squares("loop = 1", &[SPARKS]));
    for (command, extension) in [("render s.toml --size 8x8", "png"), ("export s.toml", "csv")] {
        let name = |number| format!("{number:02}.{extension}");
        shell.write(&name(1), "kept");
        shell.write(&name(2), "");
        let line = format!("{command} --fps 3 --skip-existing -o ##.{extension}");
        let ran = shell.run(&line);
        assert!(ran.stderr.contains("wrote 2 frames and skipped 1"), "{}", ran.stderr);
        assert!(shell.read(&name(1)) == b"kept" && !shell.read(&name(2)).is_empty());
        let again = Ran::of(shell.command(MOTES, &line).args(["--adapter", "abacus"]));
        assert!(again.status == 0 && again.stderr.contains("skipped 3"), "{}", again.stderr);
    }
}
