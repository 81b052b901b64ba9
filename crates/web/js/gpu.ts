import { MotesError } from "./error.js";
import init, { Gpu, Settings, type Texture } from "./motes_web.js";

/** How a scene is simulated. */
export interface Options {
  /** By default `"compute"`. The closed form keeps no state, and not every scene has one. */
  mode?: "compute" | "closed-form";
  /** By default `"exact"`. Euler's drifts, which shows that `verify` can fail. */
  integrator?: "exact" | "euler";
  /** The most bytes of GPU memory for particles, since a browser does not tell how much there is. By default 1 GiB. */
  memoryLimit?: number;
}

let loaded: Promise<unknown> | undefined;
let opened: Promise<Gpu> | undefined;

/** @internal */
export function loadModule(): Promise<unknown> {
  return (loaded ??= init().catch((cause: unknown) => {
    loaded = undefined;
    throw new MotesError(`the WebAssembly of Motes did not load: ${cause}`);
  }));
}

/** Whether this browser offers WebGPU here. It downloads nothing. */
export async function isSupported(): Promise<boolean> {
  return Boolean(await navigator.gpu?.requestAdapter());
}

async function open(): Promise<Gpu> {
  if (!(await isSupported())) {
    const cure = isSecureContext
      ? "use a browser that has it switched on, with hardware acceleration"
      : "open the page over HTTPS or from localhost";
    throw new MotesError(`Motes needs WebGPU, and this browser offers none; ${cure}`);
  }
  await loadModule();
  const gpu = await Gpu.open();
  void gpu.device.lost.then(() => (opened = undefined));
  return gpu;
}

/** The page's one device. @internal */
export function openGpu(): Promise<Gpu> {
  return (opened ??= open().catch((error: unknown) => {
    opened = undefined;
    throw error;
  }));
}

/** @internal */
export function settings(options: Options, hasFewInstances: boolean): Settings {
  const { mode = "compute", integrator = "exact", memoryLimit = 2 ** 30 } = options;
  if (!["compute", "closed-form"].includes(mode)) throw new MotesError(`a mode is "compute" or "closed-form", not "${mode}"`);
  if (!["exact", "euler"].includes(integrator)) throw new MotesError(`an integrator is "exact" or "euler", not "${integrator}"`);
  return new Settings(mode === "closed-form", integrator === "euler", memoryLimit, hasFewInstances);
}

/** @internal */
export function wrap(gpu: Gpu, texture: GPUTexture): Texture {
  return gpu.wrap(texture, texture.format);
}
