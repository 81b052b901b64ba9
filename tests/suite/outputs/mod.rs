//! What `render` and `export` write.

mod animations;
mod failures;
mod farm;
mod older_files;
mod particles;
mod pictures;
mod steering;

use crate::commands::Shell;

/// At a height of 32 pixels, a unit is a pixel, and the origin is the picture's centre.
const CAMERA: &str = "[camera]\nprojection = 'orthographic'\nheight = 32\n";

/// A scene with these top-level keys and tables, and a square for each emitter's keys.
fn squares(top: &str, emitters: &[&str]) -> String {
    let emitter = |keys| format!("[[emitter]]\nsprite = 'square'\n{keys}\n");
    let emitters: String = emitters.iter().map(emitter).collect();
    format!("{top}\n{CAMERA}{emitters}").replace("; ", "\n")
}

/// A folder with `scene` as `s.toml`.
fn shell_with(scene: &str) -> Shell {
    let shell = Shell::new();
    shell.write("s.toml", scene);
    shell
}
