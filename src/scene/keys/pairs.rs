//! The text of a table that is being written, and the files that it names.

use std::cell::RefCell;

use super::entry::{Entry, Known, Tagged, Variant};

/// The files that go beside a scene, each with its name.
#[derive(Default)]
pub struct SavedFiles {
    /// What their names start with.
    pub stem: String,
    pub files: RefCell<Vec<(String, Vec<u8>)>>,
}

impl SavedFiles {
    /// The name for a file of these bytes. It depends on them, so it never takes another's place.
    pub fn add(&self, bytes: Vec<u8>, extension: &str) -> String {
        let fnv = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        let hash = bytes.iter().fold(0xcbf2_9ce4_8422_2325, fnv);
        let name = format!("{}-{hash:016x}.{extension}", self.stem);
        let mut files = self.files.borrow_mut();
        if files.iter().all(|(known, _)| *known != name) {
            files.push((name.clone(), bytes));
        }
        name
    }
}

/// The pairs of a table, in the order of their declaration.
pub struct Pairs<'a> {
    pub files: &'a SavedFiles,
    texts: Vec<(&'static Entry, String)>,
}

impl<'a> Pairs<'a> {
    pub fn new(known: impl Into<Known>, files: &'a SavedFiles) -> Self {
        Self { files, texts: known.into().iter().map(|entry| (entry, String::new())).collect() }
    }

    /// Those of a `variant`, which start with its choice.
    pub fn of_variant(tagged: &Tagged, variant: &Variant, files: &'a SavedFiles) -> Self {
        let mut pairs = Self::new(tagged.known(variant), files);
        pairs.set_text(tagged.common[0].name, format!("\"{}\"", variant.name));
        pairs
    }

    pub fn entry(&self, key: &str) -> Option<&'static Entry> {
        self.texts.iter().map(|&(entry, _)| entry).find(|entry| entry.name == key)
    }

    /// No text leaves the key out.
    pub fn set_text(&mut self, key: &str, text: String) -> &mut Self {
        let pair = self.texts.iter_mut().find(|(entry, _)| entry.name == key);
        pair.expect("the writer names only keys of the format").1 = text;
        self
    }

    fn pairs(&self) -> impl Iterator<Item = String> {
        let written = self.texts.iter().filter(|(_, text)| !text.is_empty());
        written.map(|(entry, text)| format!("{} = {text}", entry.name))
    }

    pub fn lines(&self) -> String {
        self.pairs().map(|pair| pair + "\n").collect()
    }

    pub fn inline(&self) -> String {
        let pairs: Vec<String> = self.pairs().collect();
        if pairs.is_empty() { "{}".into() } else { format!("{{ {} }}", pairs.join(", ")) }
    }
}
