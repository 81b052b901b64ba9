//! The box in which matter moves.

use glam::{Vec3, vec3};

use crate::bounds::Bounds;
use crate::scene::keys::{Entry, Rules, Subtable, keys};

/// A node's index has to fit 32 bits, with room for its sums.
const MOST_CELLS: f32 = (1 << 28) as f32;

keys! {
    /// The box in which [matter](super::Matter) moves, and the grid on which its particles meet.
    #[derive(Debug, Clone, Copy, PartialEq)]
    #[non_exhaustive]
    public struct Domain in KEYS {
        /// The middle of the box.
        center: Vec3 = Vec3::ZERO;
        /// Half its sides. With a z of 0, matter moves in a plane.
        @no_setter half_size: Vec3 = Vec3::splat(0.5), required(), not_negative(2.0);
        /// The side of a grid cell. Matter rests at 8 particles to a cell, or 4 in a plane.
        @no_setter cell: f32 = 0.05, required(), within(Bounds(1e-6, 1e6, "a number from 1e-6 to 1e6"), 0.5);
        /// Coulomb's coefficient of its walls.
        friction: f32 = 0.0, not_negative(2.0);
    }
}

impl Subtable for Domain {
    const ENTRIES: &[Entry] = Self::KEYS;

    fn after_checking(&self, rules: &mut Rules) {
        let cells = self.cells();
        rules.require(
            self.half_size.x > 0.0 && self.half_size.y > 0.0,
            &["half_size"],
            "the domain has no width or no height",
            "only its z may be 0, which makes it a plane",
        );
        rules.require(
            cells.min_element() >= 1.0,
            &["cell", "half_size"],
            "the domain is thinner than one `cell`",
            "lower `cell`, or make it a plane with a `half_size` whose z is 0",
        );
        rules.require(
            cells.element_product() <= MOST_CELLS,
            &["cell", "half_size"],
            &format!("the domain has {:.3e} cells, which no GPU holds", cells.element_product()),
            &format!(
                "raise `cell` to {:.2e} or more, or make the domain smaller",
                self.cell_for(4e6)
            ),
        );
    }
}

impl Domain {
    /// A box about the origin.
    pub fn new(half_size: Vec3, cell: f32) -> Self {
        Self { half_size, cell, center: Vec3::ZERO, friction: 0.0 }
    }

    pub(crate) fn is_plane(self) -> bool {
        self.half_size.z == 0.0
    }

    pub(crate) fn dimensions(self) -> f32 {
        if self.is_plane() { 2.0 } else { 3.0 }
    }

    /// Its sides, in cells. A plane is one deep.
    pub(crate) fn cells(self) -> Vec3 {
        let Vec3 { x, y, z } = 2.0 * self.half_size / self.cell;
        vec3(x, y, if self.is_plane() { 1.0 } else { z })
    }

    /// The `cell` that gives it about so many `cells`.
    pub(crate) fn cell_for(self, cells: f32) -> f32 {
        let sides = (2.0 * self.half_size).as_dvec3();
        let volume = sides.x * sides.y * if self.is_plane() { 1.0 } else { sides.z };
        (volume / f64::from(cells)).powf(self.dimensions().recip().into()) as f32
    }

    /// How far particles stay from a wall: half the way between two.
    pub(crate) fn margin(self) -> f32 {
        0.25 * self.cell
    }

    pub(crate) fn corners(self) -> [Vec3; 2] {
        [self.center - self.half_size, self.center + self.half_size]
    }
}
