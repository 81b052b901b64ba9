//! Moving and trimming a part in time, as changes of its values.

use serde_json::{Map, Value as Json, json};

use super::inspector::{Selection, set};
use super::values::{self, rounded};

/// The least seconds between two keys.
const GAP: f64 = 0.001;

/// In seconds.
#[derive(Clone, Debug)]
pub enum Retiming {
    /// Moves its births and all its keys on by so much.
    Shift(f64),
    Start(f64),
    Stop(Option<f64>),
    Every(f64),
    /// The longest life. The shortest keeps its share of that.
    Life(f64),
    Key {
        name: String,
        index: usize,
        time: f64,
    },
}

/// The name and the times of each of a part's values that has keys over the scene's time.
pub fn timed_keys(part: &Map<String, Json>) -> Vec<(String, Vec<f64>)> {
    let times = |(name, value): (&String, &Json)| {
        let times: Option<Vec<f64>> =
            value.as_array()?.iter().map(|key| key["time"].as_f64()).collect();
        Some((name.clone(), times.filter(|times| !times.is_empty())?))
    };
    part.iter().filter(|(name, _)| !name.contains("_over_")).filter_map(times).collect()
}

pub fn apply(scene: &mut Json, part: Selection, retiming: &Retiming) -> Result<(), String> {
    let Some(part) = scene.pointer_mut(&part.pointer()).and_then(Json::as_object_mut) else {
        return Ok(());
    };
    let seconds = |seconds: f64| rounded(seconds, 6);
    let change = |part: &mut Map<String, Json>, key: &str, change: &dyn Fn(&mut Json)| {
        let before = part.get(key).cloned().unwrap_or(json!(0));
        values::change(part, key, before, change)
    };
    match *retiming {
        Retiming::Shift(later) => {
            let shift = |time: &mut Json| *time = seconds(time.as_f64().unwrap_or(0.0) + later);
            for (name, times) in timed_keys(part) {
                (0..times.len()).for_each(|index| shift(&mut part[&name][index]["time"]));
            }
            if part.contains_key("stop") {
                change(part, "stop", &shift)?;
            }
            change(part, "start", &shift)
        }
        Retiming::Start(time) => change(part, "start", &|own| *own = seconds(time)),
        Retiming::Stop(time) => {
            change(part, "stop", &|_| ())?;
            set(part, "stop", time.map(seconds));
            Ok(())
        }
        Retiming::Every(period) => change(part, "every", &|own| *own = seconds(period)),
        Retiming::Life(longest) => change(part, "life", &|life| match life["min"]
            .as_f64()
            .zip(life["max"].as_f64().filter(|&max| max > 0.0))
        {
            Some((min, max)) => {
                (life["min"], life["max"]) = (rounded(min * longest / max, 4), seconds(longest))
            }
            None => *life = seconds(longest),
        }),
        Retiming::Key { ref name, index, time } => {
            if let Some((_, times)) =
                timed_keys(part).into_iter().find(|(own, times)| own == name && index < times.len())
            {
                let earliest = index.checked_sub(1).map_or(f64::MIN, |before| times[before] + GAP);
                let latest = times.get(index + 1).map_or(f64::MAX, |after| after - GAP);
                part[name][index]["time"] = seconds(time.min(latest).max(earliest));
            }
            Ok(())
        }
    }
}
