//! Logs each error once, though its cause may last for every frame.

use std::collections::HashSet;
use std::fmt::Display;

use bevy::prelude::*;

/// After so many, it forgets them all.
const MOST_KEPT: usize = 256;

#[derive(Resource, Default)]
pub struct Complaints(HashSet<String>);

impl Complaints {
    /// The value, or nothing if there is an error to log about `subject`.
    pub fn check<T>(&mut self, subject: &str, outcome: Result<T, impl Display>) -> Option<T> {
        let complaint = match outcome {
            Ok(value) => return Some(value),
            Err(error) => format!("{subject}: {error}"),
        };
        if self.0.len() >= MOST_KEPT {
            self.0.clear();
        }
        if !self.0.contains(&complaint) {
            error!("{complaint}");
            self.0.insert(complaint);
        }
        None
    }
}
