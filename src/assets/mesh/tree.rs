//! A bounding volume hierarchy, in the order in which a search with no stack walks it.
//!
//! Each box is cut where the surface area heuristic says, among a few even bins. A crate's tree
//! would still have to be laid out again like this, which is most of the code.

use glam::{Vec3, Vec3A};

const BINS: usize = 12;
/// From this depth on, boxes are halved by count, which bounds the recursion.
const DEEPEST_HEURISTIC: u32 = 48;

/// Its children follow it.
pub struct Node {
    pub low: Vec3,
    pub high: Vec3,
    /// The triangles below it, so that it takes `2 * count - 1` nodes in all.
    pub count: u32,
    /// A leaf's.
    pub triangle: u32,
}

#[derive(Clone, Copy)]
struct Bounds([Vec3A; 2]);

impl Bounds {
    const EMPTY: Self = Self([Vec3A::INFINITY, Vec3A::NEG_INFINITY]);

    fn with(self, Self([low, high]): Self) -> Self {
        Self([self.0[0].min(low), self.0[1].max(high)])
    }

    fn half_area(self) -> f32 {
        let sides = (self.0[1] - self.0[0]).max(Vec3A::ZERO);
        sides.dot(Vec3A::new(sides.y, sides.z, sides.x))
    }

    fn middle(self) -> Vec3A {
        self.0[0].midpoint(self.0[1])
    }
}

pub fn build(triangles: &[[Vec3; 3]]) -> Vec<Node> {
    let bounds = |corners: &[Vec3; 3]| {
        corners.iter().fold(Bounds::EMPTY, |all, &own| all.with(Bounds([own.into(); 2])))
    };
    let mut items: Vec<(Bounds, u32)> = triangles.iter().map(bounds).zip(0..).collect();
    let mut nodes = Vec::with_capacity(2 * items.len());
    add(&mut items, 0, &mut nodes);
    nodes
}

fn add(items: &mut [(Bounds, u32)], depth: u32, nodes: &mut Vec<Node>) {
    let [Bounds([low, high]), Bounds([least, most])] =
        items.iter().fold([Bounds::EMPTY; 2], |[all, middles], (own, _)| {
            [all.with(*own), middles.with(Bounds([own.middle(); 2]))]
        });
    nodes.push(Node {
        low: low.into(),
        high: high.into(),
        count: items.len() as u32,
        triangle: items[0].1,
    });
    if items.len() == 1 {
        return;
    }
    let axis = (most - least).max_position();
    let place = |own: Bounds| own.middle()[axis];
    let scale = BINS as f32 / (most - least)[axis];
    let bin_of = |own: Bounds| (((place(own) - least[axis]) * scale) as usize).min(BINS - 1);
    let is_worthwhile = items.len() > 4 && depth < DEEPEST_HEURISTIC;
    let count =
        is_worthwhile.then(|| cheapest_cut(items, bin_of)).flatten().unwrap_or(items.len() / 2);
    items.select_nth_unstable_by(count, |one, other| place(one.0).total_cmp(&place(other.0)));
    let (before, after) = items.split_at_mut(count);
    add(before, depth + 1, nodes);
    add(after, depth + 1, nodes);
}

/// How many lie before it.
fn cheapest_cut(items: &[(Bounds, u32)], bin_of: impl Fn(Bounds) -> usize) -> Option<usize> {
    let mut bins = [(Bounds::EMPTY, 0); BINS];
    for &(own, _) in items {
        let (bounds, count) = &mut bins[bin_of(own)];
        (*bounds, *count) = (bounds.with(own), *count + 1);
    }
    let join = |bins: &[(Bounds, usize)]| {
        bins.iter().fold((Bounds::EMPTY, 0), |all, own| (all.0.with(own.0), all.1 + own.1))
    };
    let cuts = (1..BINS).map(|cut| [join(&bins[..cut]), join(&bins[cut..])]);
    let cuts = cuts.filter(|sides| sides.iter().all(|&(_, count)| count > 0));
    let costs = cuts.map(|sides| {
        (sides.iter().map(|(own, count)| own.half_area() * *count as f32).sum::<f32>(), sides[0].1)
    });
    costs.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, count)| count)
}
