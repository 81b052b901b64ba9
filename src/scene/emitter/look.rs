//! What follows from the keys of an emitter's look, and the rules between them.

use glam::Vec3;

use super::{Blend, Emitter, Facing, Order, SizeUnit, Space};
use crate::scene::keys::Rules;
use crate::time::nanos;

impl Emitter {
    /// Whether its particles may be painted in any order, which the splat renderer needs.
    #[doc(hidden)]
    pub fn is_order_free(&self) -> bool {
        match self.blend {
            Blend::Add => self.order != Order::Depth,
            blend => (blend, self.order) == (Blend::Alpha, Order::None),
        }
    }

    /// Whether a parameter drives `key`, or a part of it.
    pub(crate) fn is_driven(&self, key: &str) -> bool {
        self.drivers.iter().any(|own| own.key.split('.').next() == Some(key))
    }

    pub(crate) fn has_mipmaps(&self) -> bool {
        self.mipmaps.unwrap_or(self.is_world_sized())
    }

    /// Whether its sprites are more than the classic point sprites.
    pub(crate) fn has_billboards(&self) -> bool {
        self.is_world_sized()
            || self.is_turned()
            || self.flipbook.is_some()
            || self.has_mipmaps()
            || self.is_spatial()
    }

    /// Whether its sprites may be anything but upright squares.
    pub(crate) fn is_turned(&self) -> bool {
        self.stretch != 0.0 || self.spins() || self.is_scaled()
    }

    /// Whether its particles turn about their own z.
    pub(crate) fn spins(&self) -> bool {
        !self.rotation.is(0.0) || !self.spin.is(0.0) || self.end_rotation.is_some()
    }

    /// Whether its size is in world units, by `size_unit` or by what it is.
    #[doc(hidden)]
    pub fn is_world_sized(&self) -> bool {
        self.size_unit == SizeUnit::World
            || self.mesh.is_some()
            || self.ribbon.is_some()
            || self.facing != Facing::Camera
    }

    pub(crate) fn is_scaled(&self) -> bool {
        !self.scale.is(Vec3::ONE) || self.pivot != Vec3::ZERO
    }

    pub(crate) fn tumbles(&self) -> bool {
        !self.tumble.is(Vec3::ZERO)
    }

    /// Whether its particles are turned in space, and not only in the picture.
    pub(crate) fn is_posed(&self) -> bool {
        self.mesh.is_some()
            || self.facing != Facing::Camera
            || self.tumbles()
            || !self.orientation.is(Vec3::ZERO)
    }

    /// Whether a size and a turn in the picture do not tell all of how its particles lie.
    #[doc(hidden)]
    pub fn has_poses(&self) -> bool {
        self.is_posed() || self.is_scaled()
    }

    /// Whether a pixel needs more than its sprite and its colour.
    pub(crate) fn is_shaded(&self) -> bool {
        self.lit || self.erodes() || self.shade.is_some()
    }

    pub(crate) fn erodes(&self) -> bool {
        !self.erosion_over_life.is_empty()
    }

    /// Whether drawing it needs its place in the world.
    pub(crate) fn is_spatial(&self) -> bool {
        self.is_posed() || self.is_shaded() || self.ribbon.is_some()
    }

    /// Whether it hides what is behind it by depth, and not by paint order.
    pub(crate) fn is_solid(&self) -> bool {
        self.mesh.is_some() && self.blend != Blend::Add
            || self.substance_drawn() == Some(crate::scene::Substance::Sand)
    }

    /// Whether its particles keep the turn that their instance had at their birth.
    pub(crate) fn keeps_birth_turn(&self) -> bool {
        let has_own_axes = match self.facing {
            Facing::Camera => self.mesh.is_some(),
            facing => facing != Facing::Velocity,
        };
        has_own_axes && self.space == Space::World && self.parent.is_none()
    }

    pub(crate) fn normal_roundness(&self) -> f32 {
        self.roundness.unwrap_or(f32::from(!self.is_posed() && self.normal_map.is_none()))
    }

    /// The nanoseconds for which a trail outlasts its particle.
    pub(crate) fn draining_time(&self) -> i64 {
        self.trail
            .as_ref()
            .filter(|trail| trail.drain)
            .map_or(0, |trail| nanos(trail.length.into()))
    }

    pub(super) fn check_look(&self, rules: &mut Rules) {
        self.mesh.iter().for_each(|mesh| rules.check_drawn(mesh, self.texture.as_ref()));
        let (is_mesh, is_ribbon) = (self.mesh.is_some(), self.ribbon.is_some());
        let (has_map, has_shadow) = (self.normal_map.is_some(), self.self_shadow != 0.0);
        for (key, clashes, other) in [
            ("ribbon", is_ribbon && is_mesh, "mesh"),
            ("flipbook", self.flipbook.is_some() && is_mesh, "mesh"),
            ("normal_map", has_map && is_mesh, "mesh"),
            ("self_shadow", has_shadow && is_mesh, "mesh"),
            ("self_shadow", has_shadow && is_ribbon, "ribbon"),
        ] {
            rules.require(
                !clashes,
                &[key, other],
                &format!("a `{other}` takes no `{key}`"),
                "remove one",
            );
        }
        let is_sorted = self.trail.as_ref().is_some_and(|trail| trail.sorted);
        let can_stretch = self.facing == Facing::Velocity || !self.is_posed();
        for (key, lacks, other, needed) in [
            ("texture", self.texture.is_some() && !is_mesh, "mesh", "a `mesh`"),
            ("normal_map", has_map && !self.lit, "lit", "`lit = true`"),
            ("self_shadow", has_shadow && !self.lit, "lit", "`lit = true`"),
            (
                "trail.sorted",
                is_sorted && self.order != Order::Depth,
                "order",
                "`order = \"depth\"`",
            ),
            (
                "inherit_normal",
                self.inherit_normal && self.parent.is_none(),
                "parent",
                "a `parent`",
            ),
            (
                "stretch",
                self.stretch != 0.0 && !can_stretch,
                "facing",
                "`facing = \"velocity\"` on what is turned in space",
            ),
        ] {
            rules.require(
                !lacks,
                &[key, other],
                &format!("`{key}` needs {needed}"),
                &format!("add that, or remove `{key}`"),
            );
        }
    }
}
