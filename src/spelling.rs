//! Suggesting the word that a user meant.

/// The one of `known` that `word` seems to be a misspelling of.
pub(crate) fn nearest<'a>(word: &str, known: &[&'a str]) -> Option<&'a str> {
    // The distance costs the product of the lengths.
    const LONGEST: usize = 100;
    let word = (word.len() <= LONGEST).then(|| word.to_lowercase())?;
    let near =
        known.iter().filter(|candidate| candidate.len() <= LONGEST).filter_map(|&candidate| {
            let distance = strsim::osa_distance(&word, &candidate.to_lowercase());
            (distance * 3 <= candidate.len().max(word.len())).then_some((distance, candidate))
        });
    // As `life` is for `lifetime`.
    let stems = known.iter().filter(|known| known.len() > 3 && word.starts_with(*known));
    near.min().map(|(_, candidate)| candidate).or(stems.max_by_key(|stem| stem.len()).copied())
}

/// Advice for a `word` that is none of `known`: the nearest one, or else all of them.
pub(crate) fn suggest(word: &str, known: &[&str]) -> String {
    match nearest(word, known) {
        Some(candidate) => format!("did you mean `{candidate}`?"),
        None => format!("use one of: {}", known.join(", ")),
    }
}
