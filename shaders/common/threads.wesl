// The flags of a device: the shapes of dispatches, draws and tables, which
// `src/gpu/tuning.rs` chooses.

override WORKGROUP_SIZE: u32;
// A thread that walks a batch takes several items, to share its set-up and its atomics.
override ITEMS_PER_THREAD: u32;
// An instance is many quads, because GPUs schedule tiny instances poorly.
override QUADS_PER_INSTANCE: u32;
// The texels in a row of a texture that stands for an array.
override TEXTURE_WIDTH: u32;
// An array's elements are loaded as two 64-bit words, on a device that pays for each word.
override WIDE_LOADS: bool;
// A tile of marks has a thread for each of its rows of words.
override TILE_ROWS: u32;
override ROW_WORDS: u32;
// The cells along a side of the grid in `draw/grid.wesl`.
override GRID_SIDE: u32;
// The threads in a workgroup of the sort.
override SORT_LANES: u32;
// An add's carry is looked at a turn later, so that a thread does not wait for each atomic.
override DEFERS_CARRIES: bool;
// So many neighbouring threads read neighbouring records.
override LANES: u32;
// Uniforms are read once at the start, and not where they are used.
override COPIES_UNIFORMS: bool;
// Two sums take one atomic of 64 bits.
override WIDE_ATOMICS: bool;
