//! A sorted list of instants, in which equal ones take the room of one.

/// Each different instant, with the number up to and including it.
#[derive(Debug, Clone, Default)]
pub(crate) struct Instants(Vec<(i64, u64)>);

impl Instants {
    pub fn count(&self) -> u64 {
        self.by(i64::MAX)
    }

    /// How many lie at or before `now`.
    pub fn by(&self, now: i64) -> u64 {
        let passed = self.0.partition_point(|&(instant, _)| instant <= now);
        self.0[..passed].last().map_or(0, |&(_, count)| count)
    }

    /// The one at `index`, which is below their count.
    pub fn get(&self, index: u64) -> i64 {
        self.0[self.0.partition_point(|&(_, count)| count <= index)].0
    }

    /// Each different one, from the earliest, with the number up to and including it.
    pub fn steps(&self) -> impl DoubleEndedIterator<Item = (i64, u64)> {
        self.0.iter().copied()
    }
}

/// They may come in any order.
impl FromIterator<i64> for Instants {
    fn from_iter<I: IntoIterator<Item = i64>>(instants: I) -> Self {
        let mut steps: Vec<(i64, u64)> = Vec::new();
        for instant in instants {
            match steps.last_mut() {
                Some((last, count)) if *last == instant => *count += 1,
                _ => steps.push((instant, 1)),
            }
        }
        steps.sort_unstable();
        steps.dedup_by(|later, earlier| {
            // Both are summed from the start, whether or not they merge.
            later.1 += earlier.1;
            let is_same = later.0 == earlier.0;
            if is_same {
                *earlier = *later;
            }
            is_same
        });
        steps.shrink_to_fit();
        Self(steps)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn instants_in_any_order_count_as_a_sorted_list() {
        let instants: Instants = [5, 5, -1, 9, 5, -1].into_iter().collect();
        assert_eq!([-2, -1, 4, 5, 9].map(|now| instants.by(now)), [0, 2, 2, 5, 6]);
        assert_eq!([0, 1, 2, 4, 5].map(|index| instants.get(index)), [-1, -1, 5, 5, 9]);
    }
}
