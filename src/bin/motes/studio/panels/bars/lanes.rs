//! What the timeline has a row for, and when each of those does something.

use motes::scene::Births;
use motes::{Scene, Time};
use serde_json::Value as Json;

use crate::studio::editor::{List, Retiming, Selection, timed_keys};

/// The least seconds of a trimmed bar, a life, or the time between bursts.
const SHORTEST: f64 = 0.01;

/// In seconds.
#[derive(Clone, Copy)]
pub struct Span {
    /// The first birth and the last, which may never come.
    pub births: [f64; 2],
    pub life: f64,
    /// Between its bursts, if it has any. One alone has infinity.
    pub every: Option<f64>,
    /// Its births follow from its parent or its file.
    pub is_fixed: bool,
}

/// What can be dragged in a row.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Handle {
    Bar,
    Start,
    Stop,
    Every,
    Life,
    Key(String, usize),
}

/// The emitters, each child under its parent with its depth, and then the other parts that have keys.
pub fn lanes(scene: &Scene, values: &Json) -> Vec<(Selection, usize)> {
    let mut lineages = Vec::from_iter((0..scene.emitters.len()).map(|index| scene.lineage(index)));
    lineages.sort();
    let emitters = lineages
        .iter()
        .map(|own| (Selection::Part(List::Emitter, own[own.len() - 1]), own.len() - 1));
    let others = List::ALL.into_iter().filter(|&list| list != List::Emitter).flat_map(|list| {
        (0..values[list.key()].as_array().map_or(0, Vec::len))
            .map(move |index| Selection::Part(list, index))
    });
    let keyed = others.chain([Selection::Camera]).filter(|&part| !keys(values, part).is_empty());
    emitters.chain(keyed.map(|part| (part, 0))).collect()
}

/// Each of a part's keys over the scene's time, with its seconds.
pub fn keys(values: &Json, part: Selection) -> Vec<(Handle, f64)> {
    let all = values
        .pointer(&part.pointer())
        .and_then(Json::as_object)
        .map(timed_keys)
        .unwrap_or_default();
    let of_value = |(name, times): (String, Vec<f64>)| {
        (0..).map(move |index| Handle::Key(name.clone(), index)).zip(times)
    };
    all.into_iter().flat_map(of_value).collect()
}

impl Span {
    /// None if only a host program fires it.
    pub fn of(scene: &Scene, index: usize) -> Option<Self> {
        let seconds = |nanos| Time::from_nanos(nanos).seconds();
        let (own, first) = (&scene.emitters[index], &scene.emitters[scene.lineage(index)[0]]);
        let (start, stop) = (first.start, first.stop.unwrap_or(f64::INFINITY));
        let written = first.written_births();
        let ([start, last], every) = match (&first.births, written) {
            (Births::Host, _) if !first.fill => return None,
            (_, Some([earliest, latest])) => ([earliest, latest.min(stop)], None),
            (Births::Bursts { every: None, .. } | Births::Points(_) | Births::Host, _) => {
                ([start; 2], Some(f64::INFINITY))
            }
            (&Births::Bursts { every, .. }, _) => ([start, stop], every),
            _ => ([start, stop], None),
        };
        let ([soonest, latest], is_fixed) =
            (scene.delays(index).map(seconds), own.parent.is_some() || written.is_some());
        let life = seconds(own.longest_life());
        Some(Self {
            births: [start + soonest, last + latest],
            life,
            every: every.filter(|_| !is_fixed),
            is_fixed,
        })
    }

    /// The birth whose life the row shows: the last or, with no end, the first.
    pub fn shown_birth(&self) -> f64 {
        match (self.births, self.every) {
            ([first, f64::INFINITY], _) => first,
            ([first, last], Some(every)) if last > first => {
                first + (((last - first) / every).ceil() - 1.0) * every
            }
            ([_, last], _) => last,
        }
    }

    /// Each with its seconds. The stop of an endless one is at the `edge` of the view.
    pub fn handles(&self, can_stop: bool, edge: f64) -> Vec<(Handle, f64)> {
        let ([first, last], is_own) = (self.births, !self.is_fixed);
        let is_long = is_own && self.every != Some(f64::INFINITY);
        let all = [
            (is_long && can_stop)
                .then(|| (Handle::Stop, if last.is_finite() { last } else { edge })),
            is_long.then_some((Handle::Start, first)),
            self.every
                .filter(|every| first + every < last)
                .map(|every| (Handle::Every, first + every)),
            Some((Handle::Life, self.shown_birth() + self.life)),
        ];
        all.into_iter().flatten().collect()
    }
}

impl Handle {
    /// What it means to drag it from one time `to` another. A stop beyond the `edge` of the view is none.
    pub fn retiming(&self, span: Option<Span>, [from, to]: [f64; 2], edge: f64) -> Retiming {
        let [first, last] = span.map_or([0.0; 2], |span| span.births);
        // It would leave the ruler. An earlier start can be typed.
        let to = to.max(from.min(0.0));
        match self {
            Self::Bar => Retiming::Shift(to - from),
            Self::Start => Retiming::Start(to.min(last - SHORTEST)),
            Self::Stop => Retiming::Stop((to < edge).then(|| to.max(first + SHORTEST))),
            Self::Every => Retiming::Every((to - first).max(SHORTEST)),
            Self::Life => {
                Retiming::Life((to - span.map_or(0.0, |span| span.shown_birth())).max(SHORTEST))
            }
            Self::Key(name, index) => Retiming::Key { name: name.clone(), index: *index, time: to },
        }
    }

    pub fn label(&self) -> String {
        match self {
            Self::Key(name, index) => format!("{name} key {index}"),
            other => format!("{other:?}").to_lowercase(),
        }
    }
}
