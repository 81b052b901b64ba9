//! What becomes of the files that are there before a run.

use super::{shell_with, squares};

#[test]
fn a_sheet_replaces_only_its_own_json() {
    let shell = shell_with(&squares("loop = 1", &["count = 1; life = 1"]));
    let render = |rest: &str| shell.run(&format!("render s.toml --size 8x8 --flipbook 2x1 {rest}"));
    shell.write("k.json", "{ \"mine\": 1 }");
    let ran = render("-o k.png");
    assert!(ran.status == 2 && ran.stderr.contains("k.json exists"), "{}", ran.stderr);
    assert_eq!(shell.read("k.json"), b"{ \"mine\": 1 }");

    std::fs::remove_file(shell.path("k.json")).unwrap();
    shell.write("k.png", "kept");
    let ran = render("--skip-existing -o k.png");
    assert!(ran.status == 0 && ran.stderr.contains("k.json is missing"), "{}", ran.stderr);
    assert_eq!(shell.read("k.png"), b"kept");

    for (sheet, json) in [("k.png", "k.json"), ("k.exr", "k.exr.json"), ("k.png", "k.json")] {
        let ran = render(&format!("-o {sheet}"));
        assert!(ran.status == 0 && ran.stderr.contains(&format!("wrote {json}")), "{}", ran.stderr);
    }
    assert_eq!(shell.list("."), ["k.exr", "k.exr.json", "k.json", "k.png", "s.toml"]);
}

#[test]
#[cfg(unix)]
fn a_link_is_written_through_and_a_file_keeps_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let shell = shell_with(&squares("", &["count = 1; life = 1"]));
    std::fs::create_dir(shell.path("links")).unwrap();
    shell.write("old.csv", "old");
    std::fs::set_permissions(shell.path("old.csv"), PermissionsExt::from_mode(0o640)).unwrap();
    for name in ["old.csv", "new.csv"] {
        let link = format!("links/{name}");
        symlink(format!("../{name}"), shell.path(&link)).unwrap();
        shell.succeed(&format!("export s.toml -o {link}"));
        assert!(shell.path(&link).is_symlink() && shell.read(name).starts_with(b"emitter,id"));
    }
    assert_eq!(shell.path("old.csv").metadata().unwrap().permissions().mode() & 0o777, 0o640);

    assert!(shell.command("mkfifo", "pipe").status().unwrap().success());
    symlink("pipe", shell.path("pipe.csv")).unwrap();
    let ran = shell.run("export s.toml -o pipe.csv");
    assert!(ran.status == 2 && ran.stderr.contains("not a plain file"), "{}", ran.stderr);
}

#[test]
fn no_output_replaces_a_file_that_the_scene_reads() {
    let shell = shell_with("[[emitter]]\npoints = 'dots-2.csv'\nlife = 1");
    shell.write("dots-2.csv", "x,y,z\n0,0,0");
    shell.succeed("new logo.toml --preset logo");
    let effect = "<particleEmitterConfig><texture name='Fire.png'/><maxParticles value='1'/>\
        <particleLifeSpan value='1'/><startParticleSize value='5'/></particleEmitterConfig>";
    shell.write("fire.pex", effect);
    let (files, logo) = (shell.list("."), shell.read("logo.png"));
    for line in [
        "render logo.toml -o ./logo.png",
        "verify logo.toml --difference logo.png",
        "export s.toml --to 1 -o dots-%d.csv",
        "export s.toml -o new/../dots-2.csv",
        "render fire.pex -o fire.png",
    ] {
        let ran = shell.run(line);
        assert!(ran.status == 2 && ran.stderr.contains("the scene reads"), "{}", ran.stderr);
    }
    assert!(shell.list(".") == files && shell.read("logo.png") == logo);
}

#[test]
#[cfg(unix)]
fn no_spelling_of_a_name_replaces_the_scene_or_the_effect() {
    let scene = squares("", &["count = 1; life = 1"]);
    let effect = "<particleEmitterConfig><maxParticles value='1'/></particleEmitterConfig>";
    let shell = shell_with(&scene);
    shell.write("fx.toml", effect);
    for (link, target) in [("link.csv", "s.toml"), ("here", "."), ("far.png", "new/../link.csv")] {
        std::os::unix::fs::symlink(target, shell.path(link)).unwrap();
    }
    let files = shell.list(".");
    for (line, cause) in [
        ("export s.toml -o link.csv", "the scene reads"),
        ("export here/s.toml -o new/../here/link.csv", "the scene reads"),
        ("render s.toml -o far.png", "the scene reads"),
        ("import fx.toml -o fx.toml --force", "the scene reads"),
        ("import fx.toml -o new/../s.toml", "exists already"),
        ("new new/../s.toml", "exists already"),
    ] {
        let ran = shell.run(line);
        assert!(ran.status == 2 && ran.stderr.contains(cause), "{line}: {}", ran.stderr);
    }
    assert_eq!(shell.list("."), files);
    assert_eq!(
        [shell.read("s.toml"), shell.read("fx.toml")],
        [scene.as_bytes(), effect.as_bytes()]
    );
}
