//! Which of a file's columns mean something, and which are slips of the finger.

use super::colors::ALPHA;
use super::columns::{AGE, COLUMNS, Column, RED, is_color, is_time};
use super::lines::trim;
use crate::error::{Faults, InputError};

/// What other programs call the columns, in letters and digits alone.
#[rustfmt::skip]
const ALIASES: [(&str, &[&str]); 11] = [
    ("x", &["points0", "positionx", "posx"]),
    ("y", &["points1", "positiony", "posy"]),
    ("z", &["points2", "positionz", "posz"]),
    ("vx", &["velocity0", "velocityx", "velx"]),
    ("vy", &["velocity1", "velocityy", "vely"]),
    ("vz", &["velocity2", "velocityz", "velz"]),
    ("r", &["red", "diffusered", "rf"]),
    ("g", &["green", "diffusegreen", "gf"]),
    ("b", &["blue", "diffuseblue", "bf"]),
    ("a", &["alpha", "diffusealpha"]),
    ("life", &["lifetime", "lifespan"]),
];

/// Vectors whose components have a column each, as in `P.x`, `Cd[0]` and `RGB:0`: the names, the
/// first column and the length.
const VECTORS: [(&[&str], usize, usize); 3] = [
    (&["p"], Column::Position as usize, 3),
    (&["v"], Column::Velocity as usize, 3),
    (&["cd", "rgb", "rgba", "color", "colors", "colour"], RED, 4),
];

/// The columns of a file that names none: the first three, or all.
pub const UNNAMED: [&str; 6] = ["x", "y", "z", "r", "g", "b"];

/// Who names a format's columns. A program makes no slips, and its files cannot be mended by hand.
#[derive(PartialEq)]
pub enum Author {
    Person,
    Program,
}

/// Words that are one letter from a column's name, and yet no slips.
const WORDS: [&str; 5] = ["face", "girth", "line", "side", "site"];

/// A name in lower-case letters and digits, and apart from them its unit, as in `Life (s)`.
fn split(name: &str) -> (String, Option<String>) {
    let name = name.trim_matches(['"', '\'', ' ']).to_lowercase();
    let bracketed = name.strip_suffix([')', ']']).and_then(|rest| rest.split_once(['(', '[']));
    let (word, unit) = bracketed.map_or((&*name, None), |(word, unit)| (word, Some(unit.into())));
    // CloudCompare puts this before the name of every value but a position, colour or normal.
    let word = word.strip_prefix("scalar_").unwrap_or(word);
    (word.chars().filter(|letter| letter.is_alphanumeric()).collect(), unit)
}

/// The column of a name from `VECTORS`. It needs its punctuation, since `px` is often a momentum.
fn component(name: &str) -> Option<usize> {
    let name = name.trim_matches(['"', '\'']).to_lowercase();
    let (vector, part) = name.trim_end_matches([']', ')']).split_once(['.', '[', '(', ':'])?;
    let &(_, first, length) = VECTORS.iter().find(|(names, ..)| names.contains(&vector))?;
    let parts = [["0", "x", "r"], ["1", "y", "g"], ["2", "z", "b"], ["3", "w", "a"]];
    Some(first + parts[..length].iter().position(|names| names.contains(&part))?)
}

/// Whether a column of this name may hold `#rrggbb`.
pub fn is_whole_color(name: &str) -> bool {
    let known = ["color", "colour", "hex", "rgb", "rgba"];
    known.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// The column that `name` means, and whether by another name than its own.
pub fn column(name: &str) -> Option<(usize, bool)> {
    let name = trim(name);
    if name.starts_with('_') {
        return None;
    }
    if let Some(column) = component(name) {
        return Some((column, true));
    }
    let (word, _) = split(name);
    let alias = ALIASES.iter().find(|(_, aliases)| aliases.contains(&&*word));
    let own = alias.map_or(&*word, |(own, _)| own);
    let column = COLUMNS.iter().position(|(known, _)| *known == own)?;
    Some((column, !name.eq_ignore_ascii_case(own)))
}

/// For each of `names`, the column that it fills. `place` puts a fault at the name with an index.
pub fn columns(
    names: &[&str],
    author: Author,
    place: impl Fn(InputError, usize) -> InputError,
) -> Result<Vec<Option<usize>>, InputError> {
    let is_gaussian = is_gaussian(names);
    let meaning = |name: &&str| match GAUSSIAN.iter().position(|own| own == name) {
        Some(channel) if is_gaussian => Some((RED + channel, true)),
        _ => column(name),
    };
    let meanings: Vec<_> = names.iter().map(meaning).collect();
    let has = |wanted| meanings.iter().flatten().any(|&(column, _)| column == wanted);
    let present: [bool; COLUMNS.len()] = std::array::from_fn(has);
    let (mut columns, mut faults) = (Vec::new(), Faults::default());
    for (index, (&name, &meaning)) in names.iter().zip(&meanings).enumerate() {
        let (column, outcome) = match meaning {
            Some((AGE, _)) if !present[Column::Life as usize] => (None, Ok(())),
            Some((column, true)) if meanings.contains(&Some((column, false))) => (None, Ok(())),
            Some((column, _)) if columns.contains(&Some(column)) => {
                let problem = format!("two columns are named `{}`", COLUMNS[column].0);
                (None, Err(InputError::new(problem, "remove one, or put `_` before its name")))
            }
            Some((column, _)) => (Some(column), check_unit(name, column)),
            None if author == Author::Program => (None, Ok(())),
            None => (None, check_spelling(name, &present)),
        };
        columns.push(column);
        faults.keep(outcome.map_err(|error| place(error, index)));
        if faults.is_full() {
            break;
        }
    }
    for axis in (0..3).filter(|&axis| !present[axis]) {
        let problem = format!("there is no column `{}`", COLUMNS[axis].0);
        faults.add(place(InputError::new(problem, "every particle needs `x`, `y` and `z`"), 0));
    }
    faults.finish().map(|()| columns)
}

fn check_unit(name: &str, column: usize) -> Result<(), InputError> {
    let in_seconds = is_time(column) || column == Column::Fade as usize;
    match split(name).1 {
        Some(unit) if in_seconds && !["s", "sec", "seconds"].contains(&unit.trim()) => {
            let cure = format!("give it in seconds, and name it `{}`", COLUMNS[column].0);
            Err(InputError::new(format!("the column `{name}` is not in seconds"), cure))
        }
        _ => Ok(()),
    }
}

/// Refuses a name that is nearly that of a column which the file lacks.
fn check_spelling(name: &str, present: &[bool]) -> Result<(), InputError> {
    let (word, _) = split(name);
    if name.starts_with('_') || word.len() > 6 || WORDS.contains(&&*word) {
        return Ok(());
    }
    let is_near = |&column: &usize| {
        let known = COLUMNS[column].0;
        let is_one_away = strsim::damerau_levenshtein(&word, known) == 1;
        match known.len() {
            // Most names of two letters are near each other, as `nx` and `vx` are.
            2 => {
                let has_others = present[column / 3 * 3..][..3].contains(&true);
                word.chars().rev().eq(known.chars())
                    || has_others && is_one_away && word.starts_with(&known[..1])
            }
            length => length > 3 && is_one_away,
        }
    };
    match (0..COLUMNS.len()).filter(|&column| !present[column]).find(is_near) {
        Some(column) => Err(InputError::new(
            format!("no column is called `{name}`"),
            format!("did you mean `{}`? To skip it, name it `_{name}`", COLUMNS[column].0),
        )),
        None => Ok(()),
    }
}

/// What a Gaussian splat calls red, green, blue and alpha.
pub const GAUSSIAN: [&str; 4] = ["f_dc_0", "f_dc_1", "f_dc_2", "opacity"];

/// Whether a file's only colours are those of Gaussian splats.
pub fn is_gaussian(names: &[&str]) -> bool {
    let is_plain = |name: &&str| column(name).is_some_and(|(column, _)| is_color(column));
    GAUSSIAN[..ALPHA].iter().all(|name| names.contains(name)) && !names.iter().any(is_plain)
}
