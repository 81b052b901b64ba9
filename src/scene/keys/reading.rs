//! One reading of a scene's text. A value that cannot be read is noted as a fault at its place and
//! then counts as missing, so that reading goes on and finds the other faults too.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

use toml_edit::Item;

use super::amount::Amount;
use super::entry::{Entry, Section};
use crate::assets::Library;
use crate::error::{Faults, InputError};

/// The text that is being read, and what is wrong with it so far.
pub struct Reading<'a> {
    pub(super) source: &'a str,
    /// The keys of its top level.
    pub(super) root: &'static [Entry],
    pub(super) library: &'a Library<'a>,
    /// Each with its offset in `source`, and whether it has a place of its own already.
    faults: RefCell<Vec<(usize, InputError, bool)>>,
    pub spoilt: RefCell<Vec<(Section, String)>>,
    /// Whether dates stand for values whose syntax was at fault.
    pub(super) is_mended: bool,
    pub parameters: OnceCell<Vec<(String, Amount)>>,
    /// By the address of each item that names a parameter. One that is at fault has none.
    pub substitutes: OnceCell<HashMap<*const Item, Option<Substitute>>>,
}

/// What is read in place of an item that names a parameter.
pub struct Substitute {
    pub item: Item,
    /// For a key that is a whole number.
    pub rounded: Item,
    /// As in "the parameter `tint` gives a colour", and the cure if that does not suit.
    pub gives: String,
    pub cure: String,
}

impl<'a> Reading<'a> {
    /// `syntax` holds the faults that were mended to get `source`, with their offsets in it.
    pub fn new(
        source: &'a str,
        syntax: Vec<(usize, InputError)>,
        root: &'static [Entry],
        library: &'a Library<'a>,
    ) -> Self {
        let is_mended = !syntax.is_empty();
        let faults = syntax.into_iter().map(|(offset, error)| (offset, error, true)).collect();
        let (faults, spoilt) = (RefCell::new(faults), RefCell::default());
        let (parameters, substitutes) = Default::default();
        Self { source, root, library, faults, spoilt, is_mended, parameters, substitutes }
    }

    pub fn is_full(&self) -> bool {
        self.faults.borrow().len() >= Faults::GATHERED
    }

    pub fn add(&self, offset: usize, error: InputError) {
        if !self.is_full() {
            let is_placed = error.file().is_some();
            self.faults.borrow_mut().push((offset, error, is_placed));
        }
    }

    /// Keeps validation from judging a key whose fault has been noted.
    pub(super) fn spoil(&self, (section, key): (Section, &str)) {
        if !self.is_full() {
            self.spoilt.borrow_mut().push((section, key.into()));
        }
    }

    /// The faults in the order of the file.
    pub fn finish(&self) -> Result<(), InputError> {
        let (mut found, mut faults) = (self.faults.take(), Faults::default());
        found.sort_by_key(|&(offset, ..)| offset);
        for (offset, error, is_placed) in found {
            if !faults.is_full() {
                faults.add(if is_placed { error } else { error.at(self.source, offset) });
            }
        }
        faults.finish()
    }
}
