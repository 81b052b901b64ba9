//! Two pieces of work that take turns, so that a change of the machine's pace meets both.

/// The ratio and the milliseconds of the round whose ratio is the median. The first is left out, since it compiles pipelines.
pub fn median_ratio(rounds: impl IntoIterator<Item = [f64; 2]>) -> String {
    let mut rounds = Vec::from_iter(rounds.into_iter().skip(1));
    rounds.sort_by(|one, other| (one[0] / one[1]).total_cmp(&(other[0] / other[1])));
    let [first, second] = rounds[rounds.len() / 2];
    format!("{:.3} ({first:.2} ms / {second:.2} ms)", first / second)
}
