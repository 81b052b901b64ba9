export type { Controls } from "./controls.js";
export { type Fault, MotesError } from "./error.js";
export { isSupported, type Options } from "./gpu.js";
export { adapterName, bench, type MeasureOptions, type Spread, type Timings, type Verdict, verify } from "./measure.js";
export { play, type Player, type PlayOptions } from "./player.js";
export { type ParseOptions, Scene, type SceneSource } from "./scene.js";
export type { Burst, Color, Counts, ParticleEvent, Triple, Value, Vector } from "./values.js";
