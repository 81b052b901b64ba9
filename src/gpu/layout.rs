//! The Rust side of the structs in `shaders/shared`, where their fields are described.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4};

use crate::scene::MOST_CURVE_KEYS;
use crate::schedule::{Birth, Lattice};

/// A 64-bit integer as two words, low first.
pub type Wide = [u32; 2];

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
        shortest_life: Wide,
        life_range: Wide,
        force_from_velocity: f32,
        size_keys: u32,
        tick_length: u32,
        tick_remainder: u32,
        tick_rate: u32,
        reserved: u32,
        padding: [u32; 2],
    }

    struct Parameters {
        emitter: Emitter,
        size_curve: [Vec4; MOST_CURVE_KEYS],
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
        tint: Vec4,
        newest_id: Wide,
        newest_burst: Wide,
        newest_age: Wide,
        now: Wide,
        period: Wide,
        key: [u32; 2],
        newest_in_burst: u32,
        newest_in_kept: u32,
        kept: u32,
        skipped: u32,
        entries: u32,
        places: u32,
        unstepped: u32,
        first_tick: u32,
        step_length: u32,
        tick_rounding: u32,
        first_change: u32,
        changes: u32,
        first_sample: u32,
        instance: u32,
        pieces: u32,
        reserved: u32,
    }

    struct Batch {
        first_page: u32,
        pages: u32,
        page_shift: u32,
        lanes: u32,
        places: u32,
        largest_splat: f32,
        list_header: u32,
        list_start: u32,
        list_capacity: u32,
        one_triangle: f32,
        padding: [u32; 2],
    }

    struct Bound {
        batch: Batch,
        lone_run: Run,
    }

    struct Record {
        position: Vec3,
        size: f32,
        velocity: Vec3,
        fade: f32,
        force: Vec3,
        reserved: f32,
        color: Vec4,
        instant: Wide,
        life: Wide,
        id: Wide,
        padding: Wide,
    }

    struct Particle {
        position: Vec3,
        size: f32,
        velocity: Vec3,
        alive: u32,
        color: [f32; 4],
        id: Wide,
        age: f32,
        life: f32,
    }

    struct Camera {
        view_projection: Mat4,
        unproject_z: Vec4,
        unproject_w: Vec4,
        size: Vec2,
        origin: Vec2,
        size_scale: f32,
        softness: f32,
        depth_sign: f32,
        reserved: f32,
    }

    struct DepthCopy {
        origin: [u32; 2],
        depth_sign: f32,
        samples: i32,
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
    }
}

impl From<&Birth> for Record {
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
            ..Self::zeroed()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::shaders::Stage;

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
        let modules: Vec<naga::Module> = Stage::all()
            .iter()
            .map(|stage| stage.source())
            .chain([crate::Snapshot::wgsl(0)])
            .map(|source| naga::front::wgsl::parse_str(&source).unwrap())
            .collect();
        type MotesSample = Particle;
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
