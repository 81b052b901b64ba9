//! What the CPU shares with the shaders: structs, limits and the numbers of kinds. Each is written
//! once, in `shaders`, and the build script makes this side of it.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4};

/// A 64-bit integer as two words, low first.
pub type Wide = [u32; 2];

/// A first key and a number of keys.
pub type Curve = [u32; 2];

/// What a stage keeps of a dispatch range for itself.
pub type StageWords = [u32; 8];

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

            const _: () = assert!(
                size_of::<$name>() == 0 $(+ size_of::<$type>())+,
                concat!("`", stringify!($name), "` has a gap; fill it with members of `u32` in its shader"),
            );
        )+

        /// The name and the size of each, and its fields' names and offsets.
        #[cfg(test)]
        pub const ALL: &[(&str, usize, &[(&str, usize)])] = &[$((
            stringify!($name),
            size_of::<$name>(),
            &[$((stringify!($field), std::mem::offset_of!($name, $field))),+],
        )),+];
    };
}

include!(concat!(env!("OUT_DIR"), "/layout.rs"));
