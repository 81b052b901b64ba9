//! The texts that a document has had, for undo and redo.

use std::collections::VecDeque;

/// The oldest steps go when all of them take more.
const MOST_BYTES: usize = 64 << 20;

pub struct History {
    earlier: VecDeque<String>,
    now: String,
    later: Vec<String>,
    /// Whether the next change joins the last, as those of one drag do.
    is_open: bool,
}

impl History {
    pub fn new(text: String) -> Self {
        Self { earlier: VecDeque::new(), now: text, later: Vec::new(), is_open: false }
    }

    pub fn now(&self) -> &str {
        &self.now
    }

    pub fn change(&mut self, text: String) {
        if text == self.now {
            return;
        }
        let before = std::mem::replace(&mut self.now, text);
        if !std::mem::replace(&mut self.is_open, true) {
            self.earlier.push_back(before);
        }
        self.later.clear();
        while self.earlier.iter().map(String::len).sum::<usize>() > MOST_BYTES {
            self.earlier.pop_front();
        }
    }

    pub fn end_step(&mut self) {
        self.is_open = false;
    }

    pub fn abandon_step(&mut self) {
        if self.is_open {
            self.undo();
            self.later.clear();
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.earlier.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.later.is_empty()
    }

    pub fn undo(&mut self) {
        self.end_step();
        if let Some(text) = self.earlier.pop_back() {
            self.later.push(std::mem::replace(&mut self.now, text));
        }
    }

    pub fn redo(&mut self) {
        self.end_step();
        if let Some(text) = self.later.pop() {
            self.earlier.push_back(std::mem::replace(&mut self.now, text));
        }
    }

    /// Changes every step alike.
    pub fn rewrite(&mut self, change: impl Fn(&str) -> String) {
        for text in self.earlier.iter_mut().chain([&mut self.now]).chain(&mut self.later) {
            *text = change(text);
        }
    }
}
