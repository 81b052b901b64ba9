// Whether a scene is right on this GPU, and how fast.
import { openGpu, type Options, settings, wrap } from "./gpu.js";
import * as wasm from "./motes_web.js";
import { Scene, type SceneSource } from "./scene.js";

export interface MeasureOptions extends Options {
  /** Hears the share that is done. */
  onProgress?: (share: number) => void;
}

export interface Verdict {
  passed: boolean;
  /** The most that were compared at one instant. */
  particles: number;
  instants: number;
  /** The largest against the closed form, if there is one. */
  positionError: number | null;
  /** The share of lit pixels in which two ways of drawing agree. */
  matchingPixels: number;
  notes: string[];
  failures: string[];
}

/** In milliseconds. */
export interface Spread {
  min: number;
  median: number;
  max: number;
}

export interface Timings {
  alive: number;
  size: [number, number];
  /** One sixtieth of a second, with no drawing. */
  step: Spread;
  /** The same with drawing. */
  frame: Spread;
}

const SIZE: [number, number] = [1280, 720];
const ROUNDS = 7;
/** In milliseconds. Shorter work is repeated, since a browser's clock is coarse and its answer late. */
const SHORTEST_ROUND = 100;
const MOST_REPEATS = 256;

/** Compares compute with the closed form and an f64 reference, particle by particle, as `motes verify` does. */
export async function verify(source: SceneSource, options: MeasureOptions = {}): Promise<Verdict> {
  const gpu = await openGpu();
  const scene = await Scene.load(source);
  return wasm.verify(gpu, scene.handle, settings(options, true), options.onProgress ?? (() => {}));
}

/** Times a scene from its fullest on, in wall time with the GPU waited on. Suspend all players first. */
export async function bench(source: SceneSource, options: MeasureOptions = {}): Promise<Timings> {
  const gpu = await openGpu();
  const [scene, { device }] = [await Scene.load(source), gpu];
  const simulation = new wasm.Simulation(gpu, scene.handle, settings(options, true));
  const screen = new wasm.Screen(gpu);
  const target = device.createTexture({ size: SIZE, format: "rgba8unorm", usage: GPUTextureUsage.RENDER_ATTACHMENT });
  const step = (): unknown => simulation.advance(1 / 60);
  const frame = (): void => (step(), screen.draw(simulation, wrap(gpu, target)));

  async function fill(): Promise<void> {
    for (let arrived = false; !arrived; await device.queue.onSubmittedWorkDone()) arrived = simulation.seek(scene.peakTime);
  }

  async function time(work: () => unknown, repeats: number): Promise<number> {
    await fill();
    const start = performance.now();
    for (let nth = 0; nth < repeats; nth++) work();
    await device.queue.onSubmittedWorkDone();
    return (performance.now() - start) / repeats;
  }

  async function spread(work: () => unknown, done: number): Promise<Spread> {
    // The first run compiles.
    await time(work, 1);
    const repeats = Math.min(Math.ceil(SHORTEST_ROUND / (await time(work, 2))), MOST_REPEATS);
    const times: number[] = [];
    while (times.length < ROUNDS) {
      times.push(await time(work, repeats));
      options.onProgress?.(done + times.length / ROUNDS / 2);
    }
    times.sort((first, second) => first - second);
    return { min: times[0], median: times[ROUNDS >> 1], max: times[ROUNDS - 1] };
  }

  try {
    simulation.spawn().free();
    return { alive: scene.particles, size: SIZE, step: await spread(step, 0), frame: await spread(frame, 0.5) };
  } finally {
    [simulation, screen].forEach((own) => own.free());
    target.destroy();
  }
}

/** What the browser tells of its GPU. */
export async function adapterName(): Promise<string> {
  const { vendor, architecture, device, description } = (await openGpu()).device.adapterInfo;
  return [vendor, architecture, device, description].filter(Boolean).join(" ") || "unnamed";
}
