//! `motes view`: the studio.
//!
//! The `editor` holds the scene. The `panels` around it ask for a picture, with no GPU and no
//! window of their own, and the `stage` makes it. The `window` runs the three in turn.

mod args;
mod editor;
mod panels;
mod request;
mod stage;
mod typed;
mod window;

pub use self::args::ViewArgs;
use self::editor::Editor;
use self::panels::Panels;
use crate::failure::{Failure, Outcome};

const DEFAULT_SCENE: &str = "nebula";

pub fn run(args: ViewArgs) -> Outcome {
    let mut panels = args.panels()?;
    if let Some(folder) = editor::recovery_folder() {
        panels.editor.keep_edits_in(folder);
    }
    // With no window to show a scene's fault in, that fault comes first.
    let fault =
        panels.editor.problem().map(|problem| Failure { status: 2, message: problem.into() });
    window::run(panels, args.picture.size, args.gpu).map_err(|failure| fault.unwrap_or(failure))
}

impl ViewArgs {
    fn panels(&self) -> Outcome<Panels> {
        let name = self.scene.clone().unwrap_or(DEFAULT_SCENE.into());
        let editor = Editor::open(&name)?;
        if editor.problem().is_none() {
            self.changes.set_parameters(&mut editor.scene().clone(), &name)?;
        }
        Ok(Panels::new(editor, self))
    }

    #[cfg(test)]
    fn of(words: &[&str]) -> Self {
        <crate::cli::Cli as clap::Parser>::parse_from([&["motes"], words].concat()).view
    }
}
