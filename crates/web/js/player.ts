import { adopt, instanceOf, instances, LONGEST_FRAME, wishes, withControls } from "./controls.js";
import { MotesError } from "./error.js";
import { openGpu, type Options, settings, wrap } from "./gpu.js";
import { type Gpu, Screen, Simulation } from "./motes_web.js";
import { Scene, type SceneSource } from "./scene.js";
import type { Counts, ParticleEvent } from "./values.js";

export interface PlayOptions extends Options {
  /** Starts a scene again when it has finished, unless it was stopped. */
  repeat?: boolean;
}

/** In CSS pixels, without its padding. */
function shownSize(canvas: HTMLCanvasElement): [width: number, height: number] {
  const style = getComputedStyle(canvas);
  const [left, right, top, bottom] = [style.paddingLeft, style.paddingRight, style.paddingTop, style.paddingBottom].map((own) => parseFloat(own) || 0);
  return [Math.max(canvas.clientWidth - left - right, 0), Math.max(canvas.clientHeight - top - bottom, 0)];
}

/** A scene on a canvas, with its own camera, background and light. `play` makes one. */
export class Player extends withControls(class {}) {
  onEvent?: (event: ParticleEvent) => void;
  /** Runs after each frame is drawn. */
  onFrame?: () => void;
  /** Hears why it has halted, which lasts until the next `load`. */
  onError: (error: unknown) => void = (error) => reportError(error);
  /** While this is set it uses no GPU time, and the canvas keeps its picture. */
  suspended = false;

  readonly #gpu: Gpu;
  readonly #canvas: HTMLCanvasElement;
  readonly #context: GPUCanvasContext;
  readonly #screen: Screen;
  #simulation?: Simulation;
  #repeats = false;
  #hasFailed = false;
  #framesUnderWay = 0;
  #request = 0;
  #previous?: number;

  /** @internal */
  constructor(gpu: Gpu, canvas: HTMLCanvasElement) {
    super();
    const context = canvas?.getContext?.("webgpu") as GPUCanvasContext | null | undefined;
    if (!context) throw new MotesError("this is no canvas, or one that is drawn on in another way; give Motes a <canvas> of its own");
    context.configure({ device: gpu.device, format: navigator.gpu.getPreferredCanvasFormat() });
    [this.#gpu, this.#canvas, this.#context, this.#screen] = [gpu, canvas, context, new Screen(gpu)];
    this.#request = requestAnimationFrame(this.#frame);
  }

  /** Plays another scene from its start. If that cannot run, the present one goes on. */
  load(scene: Scene, options: PlayOptions = {}): void {
    if (!(scene instanceof Scene)) throw new MotesError("`load` takes a Scene; get one with `await Scene.load(url)`");
    const simulation = new Simulation(this.#gpu, scene.handle, settings(options, true));
    try {
      const instance = simulation.spawn();
      this.#unload();
      adopt(this, instance);
    } catch (error) {
      simulation.free();
      throw error;
    }
    [this.#simulation, this.#repeats, this.#hasFailed] = [simulation, options.repeat ?? false, false];
  }

  /** Goes to a time, forward or back. Going back forgets bursts that were fired. */
  seek(seconds: number): void {
    this.#running().seek(seconds);
  }

  counts(): Counts {
    return this.#running().counts();
  }

  /** Stops it for good, and frees its memory. */
  dispose(): void {
    if (this.#request === 0) return;
    cancelAnimationFrame(this.#request);
    this.#request = 0;
    this.#unload();
    this.#screen.free();
  }

  #running(): Simulation {
    instanceOf(this);
    return this.#simulation as Simulation;
  }

  #unload(): void {
    instances.get(this)?.free();
    instances.delete(this);
    this.#simulation?.free();
    this.#simulation = undefined;
  }

  readonly #frame = (now: DOMHighResTimeStamp): void => {
    this.#request = requestAnimationFrame(this.#frame);
    const simulation = this.#simulation;
    // A browser would queue frames for a slow GPU without end.
    if (!simulation || this.suspended || this.#hasFailed || this.#framesUnderWay > 2) return;
    const seconds = Math.min((now - (this.#previous ?? now)) / 1000, LONGEST_FRAME);
    this.#previous = now;
    try {
      if (this.#repeats && this.finished && !this.paused && !wishes.get(this)?.isStopped) simulation.seek(0);
      simulation.advance(this.paused ? 0 : seconds * this.speed);
      this.#fitCanvas();
      this.#screen.draw(simulation, wrap(this.#gpu, this.#context.getCurrentTexture()));
    } catch (error) {
      this.#hasFailed = true;
      return this.onError(error);
    }
    this.#framesUnderWay++;
    void this.#gpu.device.queue.onSubmittedWorkDone().then(() => this.#framesUnderWay--);
    for (const [, event] of simulation.events()) this.onEvent?.(event);
    this.onFrame?.();
  };

  #fitCanvas(): void {
    const canvas = this.#canvas;
    const [shownWidth, shownHeight] = shownSize(canvas);
    const most = this.#gpu.device.limits.maxTextureDimension2D;
    const [width, height] = [shownWidth, shownHeight].map((side) => Math.min(Math.round(side * devicePixelRatio), most));
    if (!width || !height || (width === canvas.width && height === canvas.height)) return;
    Object.assign(canvas, { width, height });
    // One that no style sizes takes the size of its pixels, and would grow without end.
    if (shownSize(canvas)[0] !== shownWidth) Object.assign(canvas.style, { boxSizing: "content-box", width: `${shownWidth}px` });
  }
}

/** Plays a scene on a canvas, which keeps the size that the page gives it. */
export async function play(canvas: HTMLCanvasElement | null, source: SceneSource, options: PlayOptions = {}): Promise<Player> {
  const gpu = await openGpu();
  const scene = await Scene.load(source);
  const player = new Player(gpu, canvas!);
  try {
    player.load(scene, options);
  } catch (error) {
    player.dispose();
    throw error;
  }
  return player;
}
