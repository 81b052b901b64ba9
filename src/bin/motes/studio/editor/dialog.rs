//! What the editor is waiting for the user to answer.

use std::path::PathBuf;

use super::chooser::Chooser;
use super::document::Origin;
use super::inspector::FileRequest;

/// What the user asked for, which ends the document.
#[derive(Clone)]
pub enum Leaving {
    Open(Origin),
    Close,
}

pub enum Dialog {
    Open(Chooser),
    ForKey(Chooser, FileRequest),
    SaveAs(Chooser, Option<Leaving>),
    Overwrite(PathBuf, Option<Leaving>),
    Invalid(Option<Leaving>),
    Unsaved(Leaving),
    Exporting,
}
