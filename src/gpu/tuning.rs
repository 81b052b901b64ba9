//! The numbers that suit a kind of device. They follow from its `DeviceType` and its features, never
//! from a driver's name or from timings, so that pictures repeat.
//!
//! Those for software were measured on lavapipe. Those for hardware come from vendors' guidance.

use wgpu::{DeviceType, Features, Limits};

pub const WORKGROUP_SIZE: u32 = 256;
pub const QUADS_PER_INSTANCE: u32 = 256;
const WIDEST_TEXTURE: u32 = 4096;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tuning {
    /// A CPU pays for starting each thread, and a GPU needs many to be busy.
    pub items_per_thread: u32,
    /// So many neighbouring threads read neighbouring items: a CPU's vector, or a GPU's warp.
    pub lanes: u32,
    /// The threads that share a tile of marks.
    pub tile_rows: u32,
    /// The threads of a workgroup of the sort.
    pub sort_lanes: u32,
    /// A tile of the sort has about so many keys. Short ones keep a GPU busy, and long ones spread
    /// the cost of their counts.
    pub sort_tile: u32,
    /// An instance too large for one chunk needs one more than its slots fill. Many chunks keep
    /// that one small, and few save a GPU the barriers between their dispatches.
    pub fewest_chunks: u64,
    /// A slot's tag has 24 bits for its entry plus one.
    pub most_slots_in_an_arena: u64,
    /// The pixels at which a splat costs what a quad does, with one atomic a pixel and with several.
    pub break_even_areas: [f32; 2],
    /// A tile-based GPU keeps the corners of a whole pass in memory, and Mali loses the device
    /// beyond about 180 MB of them.
    pub most_quads_in_a_pass: u32,
    /// Whether adding into 8 bits gives the same bytes in any order. On AMD and Intel it does not.
    pub blends_commute: bool,
    /// The texels in a row of a texture that stands for an array.
    pub texture_width: u32,
    /// See `in_place.rs`.
    pub copies_uniforms: bool,
    pub defers_carries: bool,
    /// Whether small sprites are sampled from stamps, where a filter between mipmaps costs double.
    pub uses_stamps: bool,
    pub has_wide_loads: bool,
    pub has_wide_atomics: bool,
}

impl Tuning {
    /// The optional features that are put to use if a device has them.
    pub const FEATURES: Features =
        Features::SHADER_INT64.union(Features::SHADER_INT64_ATOMIC_ALL_OPS);

    pub fn new(device_type: DeviceType, features: Features, limits: &Limits) -> Self {
        let texture_width = 1 << limits.max_texture_dimension_2d.clamp(1, WIDEST_TEXTURE).ilog2();
        let discrete = Self {
            items_per_thread: 1,
            lanes: 32,
            tile_rows: 64,
            sort_lanes: 256,
            sort_tile: 2048,
            fewest_chunks: 4,
            most_slots_in_an_arena: (1 << 24) - 256,
            break_even_areas: [18.5, 9.5],
            most_quads_in_a_pass: 1 << 24,
            blends_commute: false,
            texture_width,
            copies_uniforms: false,
            defers_carries: true,
            uses_stamps: false,
            has_wide_loads: false,
            has_wide_atomics: features.contains(Self::FEATURES),
        };
        match device_type {
            DeviceType::DiscreteGpu => discrete,
            DeviceType::Cpu => Self {
                items_per_thread: 16,
                lanes: 8,
                tile_rows: 8,
                sort_lanes: 32,
                sort_tile: 8192,
                fewest_chunks: 16,
                most_slots_in_an_arena: 1 << 23,
                break_even_areas: [150.0, 41.5],
                blends_commute: true,
                copies_uniforms: true,
                defers_carries: false,
                uses_stamps: texture_width == WIDEST_TEXTURE,
                has_wide_loads: features.contains(Features::SHADER_INT64),
                ..discrete
            },
            // It shares its memory with the system, and may be tile-based. So may a browser's.
            _ => Self {
                items_per_thread: 4,
                sort_lanes: 64,
                fewest_chunks: 8,
                most_quads_in_a_pass: 1 << 19,
                ..discrete
            },
        }
    }
}
