//! The Rust side of the structs in `shaders`, where their fields are described.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4};

use crate::scene::{MOST_COLLIDERS, MOST_FIELDS, MOST_LEVELS};
use crate::schedule::{Birth, Lattice};

/// A 64-bit integer as two words, low first.
pub type Wide = [u32; 2];

/// A first key and a number of keys.
pub type Curve = [u32; 2];

/// Enough for every curve of every level and field at its longest.
pub const MOST_KEYS: usize = 832;

pub fn wide(value: u64) -> Wide {
    [value as u32, (value >> 32) as u32]
}

/// Declares structs, and lists their offsets for the test against naga's.
macro_rules! shared_with_wgsl {
    ($(struct $name:ident { $($field:ident: $type:ty,)+ })+) => {
        $(
            #[repr(C)]
            #[derive(Debug, Clone, Copy, Pod, Zeroable)]
            pub struct $name { $(pub $field: $type,)+ }
        )+

        #[cfg(test)]
        fn rust_layouts() -> Vec<tests::Layout> {
            vec![$(tests::layout!($name: $($field),+),)+]
        }
    };
}

shared_with_wgsl! {
    struct Emitter {
        position: Lattice,
        offset: Lattice,
        velocity: Lattice,
        force: Lattice,
        color: Lattice,
        size: Lattice,
        fade: Lattice,
        speed: Lattice,
        drag: Lattice,
        hold: Lattice,
        outward: Lattice,
        rotation: Lattice,
        spin: Lattice,
        end_rotation: Lattice,
        angle: Lattice,
        orbit: Lattice,
        shape_x: Vec3,
        shape_first: u32,
        shape_y: Vec3,
        shape_count: u32,
        shape_z: Vec3,
        spread: f32,
        shape_origin: Vec3,
        collision_radius: f32,
        hold_sweep: Vec3,
        force_from_velocity: f32,
        wrap_center: Vec3,
        fade_in: f32,
        wrap_half_size: Vec3,
        padding: f32,
        shape_faces: Vec2,
        size_curve: Curve,
        opacity_curve: Curve,
        color_curve: Curve,
        gradient: Curve,
        path: Curve,
        shortest_life: Wide,
        life_range: Wide,
        loop_period: Wide,
        child_period: Wide,
        salt: [u32; 2],
        per_burst: u32,
        burst_count: u32,
        litter: u32,
        brood: u32,
        descendants: u32,
        inherit_velocity: f32,
        tick_length: u32,
        tick_remainder: u32,
        tick_rate: u32,
        trail_apart: u32,
        child_period_fraction: u32,
        trail_points: u32,
        form: u32,
        is_hollow: u32,
    }

    struct Key {
        instant: Wide,
        time: f32,
        ease: f32,
        min: Vec4,
        max: Vec4,
    }

    struct Field {
        center: Vec3,
        strength: f32,
        axis: Vec3,
        size: f32,
        pace: Wide,
        strength_keys: Curve,
        variation: f32,
        pull: f32,
        key: [u32; 2],
    }

    struct Collider {
        center: Vec3,
        radius: f32,
        half_size: Vec3,
        restitution: f32,
        rotation: Vec4,
        friction: f32,
        kill: u32,
        padding: [u32; 2],
    }

    struct World {
        fields: [Field; MOST_FIELDS],
        colliders: [Collider; MOST_COLLIDERS],
        wrap_offset: Vec4,
    }

    struct Parameters {
        world: World,
        levels: [Emitter; MOST_LEVELS],
        keys: [Key; MOST_KEYS],
    }

    struct Run {
        gravity: Vec3,
        count: u32,
        newest_rounding: [u32; 3],
        newest_entry: u32,
        period_fraction: [u32; 3],
        burst_count: u32,
        position: Vec3,
        base: u32,
        travel: Vec3,
        top: u32,
        inherited_velocity: Vec3,
        first_place: u32,
        rotation: Vec4,
        turn: Vec4,
        newest_id: Wide,
        newest_burst: Wide,
        newest_age: Wide,
        now: Wide,
        period: Wide,
        key: [u32; 2],
        scene_now: Wide,
        entries: u32,
        unstepped: u32,
        newest_in_burst: u32,
        newest_in_kept: u32,
        kept: u32,
        skipped: u32,
        brood: u32,
        newest_in_brood: u32,
        cycle: u32,
        newest_in_cycle: u32,
        anchor: Vec3,
        places: u32,
        shift: Vec3,
        padding: u32,
    }

    struct Interval {
        first_tick: u32,
        length: u32,
        tick_rounding: u32,
        pieces: u32,
        tick_phase: u32,
        writes_state: u32,
        writes_preview: u32,
        padding: u32,
    }

    struct Reading {
        first_output: u32,
        label: u32,
        by_slot: u32,
        padding: u32,
        first_change: u32,
        changes: u32,
        trail_newest: u32,
        trail_since: f32,
    }

    struct Batch {
        first_page: u32,
        pages: u32,
        page_shift: u32,
        lanes: u32,
    }

    struct Bound {
        batch: Batch,
        lone_run: Run,
        lone_words: [u32; 8],
    }

    struct SpawnData {
        position: Vec3,
        size: f32,
        velocity: Vec3,
        fade: f32,
        force: Vec3,
        hold: f32,
        color: Vec4,
        instant: Wide,
        life: Wide,
        id: Wide,
        number: Wide,
    }

    struct Sample {
        position: Vec3,
        size: f32,
        velocity: Vec3,
        alive: u32,
        color: Vec4,
        id: Wide,
        age: f32,
        life: f32,
    }

    struct Camera {
        view_projection: Mat4,
        unproject_z: Vec4,
        unproject_w: Vec4,
        depth_axis: Vec4,
        size: Vec2,
        origin: Vec2,
        size_scale: f32,
        softness: f32,
        depth_sign: f32,
        focal_length: f32,
    }

    struct DepthCopy {
        origin: [u32; 2],
        depth_sign: f32,
        samples: i32,
    }

    struct Look {
        intensity: f32,
        stretch: f32,
        flipbook_fps: f32,
        flipbook_starts: f32,
        trail_length: f32,
        trail_width: f32,
        style: u32,
        largest_splat: f32,
        smooth_side: f32,
        first_record: u32,
        records: u32,
        first_mark: u32,
        list_stride: u32,
        splat_box: u32,
        reduced_box: u32,
        first_shade: u32,
        prominence: f32,
        padding: u32,
        more_padding: [u32; 2],
    }

    struct Lists {
        first_word: u32,
        stride: u32,
        tiles: u32,
        places: u32,
        first_entry: u32,
        capacity: u32,
        reduced_capacity: u32,
        first_draw: u32,
        slices: u32,
        slice_length: u32,
        first_record: u32,
        is_split: u32,
    }

    struct Draw {
        index_count: u32,
        instance_count: u32,
        first_index: u32,
        base_vertex: u32,
        first_instance: u32,
        first: u32,
        count: u32,
        is_listed: u32,
        to_clip: Vec4,
        first_record: u32,
        first_route: u32,
        last_route: u32,
        largest_triangle: f32,
    }

    struct SortPass {
        first: u32,
        next_first: u32,
        length_word: u32,
        shift: u32,
        tiles: u32,
        first_record: u32,
        key: u32,
        padding: u32,
    }

    struct Upsample {
        to_clip: Vec4,
        to_uv: Vec4,
        layer_box: u32,
        padding: u32,
        more_padding: [u32; 2],
    }

    struct Post {
        glow_size: Vec2,
        direct_gain: f32,
        glow_gain: f32,
    }

    struct Band {
        tint: Vec3,
        saturation: f32,
        size: [u32; 2],
        top: u32,
        bottom: u32,
        unit: f32,
        skip_from: u32,
        layer_box: u32,
        carry_box: u32,
    }
}

impl From<&Birth> for SpawnData {
    fn from(birth: &Birth) -> Self {
        Self {
            position: birth.position,
            size: birth.size,
            velocity: birth.velocity,
            fade: birth.fade,
            force: birth.force,
            color: birth.color,
            instant: wide(birth.instant as u64),
            life: wide(birth.life as u64),
            id: wide(birth.id),
            number: wide(birth.number),
            hold: birth.hold,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::{shader::Stage, translation::whole};

    pub type Layout = (&'static str, usize, Vec<(String, usize)>);

    macro_rules! layout {
        ($name:ident: $($field:ident),+) => {(
            stringify!($name),
            size_of::<$name>(),
            vec![$((stringify!($field).to_owned(), std::mem::offset_of!($name, $field))),+],
        )};
    }
    pub(super) use layout;

    #[test]
    fn rust_and_wgsl_agree_on_every_struct() {
        let accessor = naga::front::wgsl::parse_str(&crate::Snapshot::wgsl(0)).unwrap();
        let modules: Vec<_> = Stage::ALL.iter().copied().map(whole).chain([accessor]).collect();
        type MotesSample = Sample;
        let others = [
            layout!(Lattice: min, steps, step),
            layout!(MotesSample: position, size, velocity, alive, color, id, age, life),
        ];
        for (name, size, fields) in rust_layouts().into_iter().chain(others) {
            let mut types = modules.iter().flat_map(|module| module.types.iter());
            let (_, found) = types.find(|(_, ty)| ty.name.as_deref() == Some(name)).expect(name);
            let naga::TypeInner::Struct { members, span } = &found.inner else {
                panic!("{name} is not a struct");
            };
            let members: Vec<_> = members
                .iter()
                .map(|member| (member.name.clone().unwrap(), member.offset as usize))
                .collect();
            assert_eq!((*span as usize, members), (size, fields), "{name}");
        }
    }
}
