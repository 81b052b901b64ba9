export { MotesError, Scene } from "../index.js";
export { Effect, type EffectEventMap, type EffectOptions, update } from "./effect.js";
export { attach, type AttachOptions, createRenderer, sharedDevice } from "./renderer.js";
