// The kinds of shape that particles are born in, and the data of those that come from files.

const NO_SHAPE = 0u;
const SPHERE = 1u;
const DISC = 2u;
const BOX = 3u;
const CONE = 4u;
const LINE = 5u;
const MESH = 6u;
const IMAGE = 7u;
const IMAGE_IN_TURN = 8u;

// Three texels for a triangle: its corners, with a threshold and an alias that pick triangles by
// area. One for a pixel: column, row and colour.
@group(0) @binding(6) var shape_data: texture_2d<u32>;
// The texels in a full row.
const SHAPE_WIDTH = 4096u;
