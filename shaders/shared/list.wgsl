// The list through which the splat renderer hands a batch's large sprites to the quads.
//
// A header is the arguments of an indirect draw, and then the number of large sprites. If they
// overflow the list, or their order matters, the quads walk the whole batch and skip the small ones.

// An instance is many quads, because GPUs schedule tiny instances poorly.
override QUADS_PER_INSTANCE: u32;

// Words of a header.
const INSTANCES = 1u;
const LISTED = 5u;
