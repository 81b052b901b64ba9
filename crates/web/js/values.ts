// What callers give and get, in plain values or in those of three.js.

export type Triple = [x: number, y: number, z: number];
export type Vector = readonly number[] | { x: number; y: number; z: number };
/** sRGB: `"#ff8800"`, `0xff8800`, three or four numbers from 0 to 1, or a `THREE.Color`. */
export type Color = string | number | readonly number[] | { getHexString(): string };
export type Value = number | Vector | Color;

/** Particles that are born at once. */
export interface Burst {
  count: number;
  /** In the emitter's space. By default it is where the effect is. */
  at?: Vector;
  /** Turns the burst's y axis to this direction. */
  toward?: Vector;
  tint?: Color;
}

/** Something that an emitter's `report` lists. It comes a frame or two later, once. */
export interface ParticleEvent {
  type: "birth" | "collision" | "death";
  /** Its `name`. */
  emitter: string;
  id: number;
  /** The exact instant, in seconds on the effect's clock. */
  time: number;
  position: Triple;
  /** Just before or, at a birth, just after. */
  velocity: Triple;
  /** That of the collider which it hit, or zero. */
  normal: Triple;
}

export interface Counts {
  /** A frame or two old. */
  alive: number;
  born: number;
  dropped: number;
  lostEvents: number;
  /** Of GPU memory. */
  bytes: number;
}

/** @internal */
export function numbers(vector: Vector): readonly number[] {
  return "x" in vector ? [vector.x, vector.y, vector.z] : vector;
}

/** As a scene file has it. @internal */
export function written(value: Value): string {
  if (typeof value !== "object" || value === null) return String(value);
  return "getHexString" in value ? `#${value.getHexString()}` : `[${numbers(value).join(", ")}]`;
}

/** @internal */
export function writtenColor(color: Color): string {
  return typeof color === "number" ? `#${color.toString(16).padStart(6, "0")}` : written(color);
}
