// The shapes of dispatches, draws and tables, which `src/gpu/tuning.rs` chooses.

override WORKGROUP_SIZE: u32;
// A thread that walks a batch takes several items, to share its set-up and its atomics.
override ITEMS_PER_THREAD: u32;
// An instance is many quads, because GPUs schedule tiny instances poorly.
override QUADS_PER_INSTANCE: u32;
// The texels in a row of a texture that stands for an array.
override TEXTURE_WIDTH: u32;
