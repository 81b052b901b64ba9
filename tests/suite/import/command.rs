//! `motes import`

use super::*;
use crate::commands::Shell;

#[test]
fn the_command_writes_what_opening_gives_and_overwrites_only_when_told() {
    let shell = Shell::new();
    let path = |name| shell.path(name);
    let run = |line| {
        let ran = shell.run(line);
        (ran.status, ran.stderr)
    };
    let keys = format!(
        "speed=9 blendFuncSource=774 textureFileName=../x.png {}",
        embedding(&texture([2, 2], ImageFormat::Tiff).1)
    );
    std::fs::write(path("a.PLIST"), binary(&keys)).unwrap();
    for line in ["check a.PLIST", "import a.PLIST -o out/b.toml"] {
        let (status, messages) = run(line);
        assert!(
            status == 0 && messages.contains("warning: a.PLIST: `blendFuncSource`"),
            "{messages}"
        );
    }
    let opened = import(binary(&keys));
    assert_eq!(&Scene::load(path("out/b.toml")).unwrap(), opened.scene());
    assert_eq!([path(""), path("out")].map(|folder| folder.read_dir().unwrap().count()), [2, 2]);

    for (kept, other) in [("out/b.toml", "out/b-sprite.png"), ("out/b-sprite.png", "out/b.toml")] {
        std::fs::write(path(kept), "mine").unwrap();
        std::fs::remove_file(path(other)).unwrap();
        let (status, messages) = run("import a.PLIST -o out/b.toml");
        assert!(status == 2 && messages.contains("--force") && !path(other).exists(), "{messages}");
        assert_eq!(std::fs::read(path(kept)).unwrap(), b"mine");
        assert_eq!(run("import a.PLIST -o out/b.toml --force").0, 0);
        assert_eq!(&Scene::load(path("out/b.toml")).unwrap(), opened.scene());
    }
    std::fs::create_dir(path("c.toml")).unwrap();
    assert_eq!(run("import a.PLIST -o c.toml --force").0, 2);
    assert_eq!(path("").read_dir().unwrap().count(), 3);
}

#[test]
fn the_command_never_replaces_the_effects_own_texture() {
    let (shell, tiff) = (Shell::new(), texture([2, 2], ImageFormat::Tiff).1);
    std::fs::write(shell.path("a.plist"), binary("textureFileName=a-sprite.png")).unwrap();
    std::fs::write(shell.path("a-sprite.png"), &tiff).unwrap();
    assert_eq!(shell.run("import a.plist -o a.toml --force").status, 2);
    assert_eq!(shell.read("a-sprite.png"), tiff);
}
