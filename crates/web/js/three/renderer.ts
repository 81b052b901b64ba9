// Draws effects into each pass of a renderer, after three.js has drawn its own.
import { type Camera, type Object3D, type Scene, Vector3, WebGPURenderer, type WebGPURendererParameters } from "three/webgpu";
import { instanceOf, LONGEST_FRAME } from "../controls.js";
import { MotesError } from "../error.js";
import { openGpu, wrap } from "../gpu.js";
import { type Gpu, Overlay } from "../motes_web.js";
import { type Attachments, attachmentsOf, backendOf, type RenderContext } from "./attachments.js";
import { type Batch, batches, update } from "./effect.js";

export interface AttachOptions {
  /** The distance over which particles fade where they meet a mesh. By default 0. */
  softness?: number;
  /** Whether rendering advances the effects by the time that has passed. With `false`, call `update`. */
  autoUpdate?: boolean;
}

const attached = new WeakSet<WebGPURenderer>();
let lastUpdate: number | undefined;

/** The timeline stands still within a frame, so several renders advance once. */
function updateToNow(): void {
  const now = Number(document.timeline.currentTime);
  const before = lastUpdate;
  lastUpdate = now;
  if (now !== before) update(Math.min((now - (before ?? now)) / 1000, LONGEST_FRAME));
}

function isShownIn(root: Object3D, object: Object3D | null): boolean {
  return object !== null && object.visible && (object === root || isShownIn(root, object.parent));
}

/** Hides the effects that `camera` does not see in `root`, and gives the batches with any others, the farthest first. */
function batchesIn(root: Object3D, camera: Camera): Batch[] {
  const place = new Vector3();
  const seen = [...batches.values()].flatMap((batch) => {
    let [sum, count] = [0, 0];
    for (const effect of batch.effects.values()) {
      const isShown = effect.layers.test(camera.layers) && isShownIn(root, effect);
      instanceOf(effect).set_layers(Number(isShown));
      if (!isShown) continue;
      sum += place.setFromMatrixPosition(effect.matrixWorld).applyMatrix4(camera.matrixWorldInverse).z;
      count++;
    }
    return count > 0 ? [{ batch, z: sum / count }] : [];
  });
  return seen.sort((first, second) => first.z - second.z).map(({ batch }) => batch);
}

/** One for each kind of pass, with the textures that it had last. */
class Overlays {
  readonly #all = new Map<string, Attachments & { overlay: Overlay }>();

  constructor(readonly gpu: Gpu) {}

  for({ color, resolved, depth }: Attachments, isReversed: boolean): Overlay {
    const wrapped = (texture?: GPUTexture) => texture && wrap(this.gpu, texture);
    const kind = [color.format, color.sampleCount, depth?.format, isReversed].join();
    const last = this.#all.get(kind);
    const overlay = last?.overlay ?? new Overlay(this.gpu, wrap(this.gpu, color), wrapped(depth), isReversed);
    if (last?.color !== color || last.resolved !== resolved || last.depth !== depth) {
      overlay.attach(wrap(this.gpu, color), wrapped(resolved), wrapped(depth));
    }
    this.#all.set(kind, { color, resolved, depth, overlay });
    return overlay;
  }
}

function draw(renderer: WebGPURenderer, root: Object3D, context: RenderContext, overlays: Overlays, softness: number): void {
  const { camera } = context;
  const shown = batchesIn(root, camera);
  if (shown.length === 0) return;
  const attachments = attachmentsOf(renderer, context);
  const { width, height, depthOrArrayLayers } = attachments.color;
  if (depthOrArrayLayers > 1 || "isArrayCamera" in camera) return;
  const overlay = overlays.for(attachments, camera.reversedDepth);
  shown.forEach(({ simulation }) => overlay.add(simulation));
  overlay.draw(
    Float32Array.from(camera.matrixWorldInverse.elements),
    Float32Array.from(camera.projectionMatrix.elements),
    Uint32Array.from(context.viewportValue),
    Uint32Array.from(context.scissor ? context.scissorValue : [0, 0, width, height]),
    renderer.getPixelRatio(),
    softness,
  );
}

/** The device that Motes runs on, for a renderer that you make yourself. */
export async function sharedDevice(): Promise<GPUDevice> {
  return (await openGpu()).device;
}

/** Has a renderer on the `sharedDevice` draw the effects in its scenes. */
export async function attach(renderer: WebGPURenderer, { softness = 0, autoUpdate = true }: AttachOptions = {}): Promise<void> {
  const gpu = await openGpu();
  await renderer.init?.();
  const backend = backendOf(renderer);
  if (backend?.device !== gpu.device) {
    throw new MotesError("this renderer is not on the device of Motes; make it with `createRenderer`, or as `new WebGPURenderer({ device: await sharedDevice() })`");
  }
  if (renderer.logarithmicDepthBuffer) throw new MotesError("Motes cannot read a logarithmic depth buffer; use `reversedDepthBuffer`");
  if (attached.has(renderer)) return;
  attached.add(renderer);

  const overlays = new Overlays(gpu);
  const [render, finishRender] = [renderer.render.bind(renderer), backend.finishRender.bind(backend)];
  // Renders nest, as for shadows and post-processing.
  let current: { root: Object3D; camera: Camera } | undefined;
  renderer.render = (root, camera) => {
    const outer = current;
    if (autoUpdate && !outer) updateToNow();
    current = { root, camera };
    try {
      return render(root, camera);
    } finally {
      current = outer;
    }
  };
  backend.finishRender = (context) => {
    finishRender(context);
    if (current?.camera !== context.camera || (current.root as Scene).overrideMaterial) return;
    draw(renderer, current.root, context, overlays, softness);
  };
}

/** A `WebGPURenderer` that is ready and by default opaque, and draws the effects in its scenes. */
export async function createRenderer(parameters: WebGPURendererParameters & AttachOptions = {}): Promise<WebGPURenderer> {
  // Added light has no alpha, and three.js drops the colour of a clear pixel.
  const renderer = new WebGPURenderer({ alpha: false, ...parameters, device: await sharedDevice() });
  await attach(renderer, parameters);
  return renderer;
}
