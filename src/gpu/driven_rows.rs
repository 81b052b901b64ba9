//! The WGSL that overwrites the rows of `Emitter` which parameters drive, for which
//! `shaders/emitter/driven.wesl` has stand-ins.

use std::ops::Range;

use crate::layout::{EMITTER_ROWS, Emitter};

/// The rows that each particle keeps as they were at its birth.
pub const BIRTH_ROWS: Range<usize> = 0..std::mem::offset_of!(Emitter, collision_radius) / 16;
pub const ALL_ROWS: Range<usize> = 0..EMITTER_ROWS.len();
const _: () = assert!(ALL_ROWS.end <= u128::BITS as usize, "a mask has a bit for each row");

/// Those of `rows` whose bits are set in `driven`.
pub fn among(driven: u128, rows: Range<usize>) -> impl Iterator<Item = usize> {
    rows.filter(move |row| driven >> row & 1 == 1)
}

/// The functions that `stage` calls.
pub fn wgsl(driven: u128, stage: &str) -> String {
    let body = |rows, is_stored: &str, first: &str| -> String {
        let adopt = |(nth, row): (usize, usize)| {
            format!(
                "{{ let row = driven_row({is_stored}, {first} + {nth}u); {} }}\n",
                EMITTER_ROWS[row]
            )
        };
        among(driven, rows).enumerate().map(adopt).collect()
    };
    let mut text = String::new();
    if stage.contains("adopt_birth_rows") {
        let body = body(BIRTH_ROWS, "is_stored", "first");
        text += &format!("fn adopt_birth_rows(is_stored: bool, first: u32) {{ {body} }}\n");
    }
    if stage.contains("adopt_living_rows") {
        let body = body(BIRTH_ROWS.end..ALL_ROWS.end, "false", "range.edition + BIRTH_ROWS");
        text += &format!("fn adopt_living_rows() {{ {body} }}\n");
    }
    text
}
