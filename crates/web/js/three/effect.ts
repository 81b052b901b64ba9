import { Object3D, type Object3DEventMap, Quaternion, Vector3 } from "three/webgpu";
import { instanceOf, instances, withControls } from "../controls.js";
import { openGpu, type Options, settings } from "../gpu.js";
import { type Gpu, Simulation } from "../motes_web.js";
import { Scene, type SceneSource } from "../scene.js";
import type { Counts, ParticleEvent } from "../values.js";

export interface EffectOptions extends Options {
  /** Effects that start with the same one look the same. */
  seed?: number;
}

export interface EffectEventMap extends Object3DEventMap {
  birth: Omit<ParticleEvent, "type">;
  collision: Omit<ParticleEvent, "type">;
  death: Omit<ParticleEvent, "type">;
  finished: object;
}

/** The effects of one scene, which share their dispatches and draws. @internal */
export interface Batch {
  gpu: Gpu;
  simulation: Simulation;
  /** By the numbers of their instances. */
  effects: Map<number, Effect>;
  colliders: Map<string, Object3D>;
}

/** @internal */
export const batches = new Map<Scene, Batch>();

const [position, turn, scale] = [new Vector3(), new Quaternion(), new Vector3()];

/** Its position and quaternion in the world. It leaves its scale in `scale`. */
function placeOf(object: Object3D): Float32Array {
  object.updateWorldMatrix(true, false);
  object.matrixWorld.decompose(position, turn, scale);
  return Float32Array.of(...position, ...turn.normalize());
}

/** A scene that plays where this object is. It follows `visible` and `layers`, and waits while it has no parent. */
export class Effect extends withControls(Object3D<EffectEventMap>) {
  readonly isEffect = true;
  readonly scene: Scene;
  readonly #batch: Batch;
  #jumps = true;
  #wasFinished = false;

  private constructor(gpu: unknown, scene: Scene, options: EffectOptions) {
    super();
    const begin = (): Batch => {
      const simulation = new Simulation(gpu as Gpu, scene.handle, settings(options, false));
      return { gpu: gpu as Gpu, simulation, effects: new Map(), colliders: new Map() };
    };
    [this.scene, this.#batch] = [scene, batches.get(scene) ?? begin()];
    const instance = this.#batch.simulation.spawn(options.seed);
    batches.set(scene, this.#batch);
    instances.set(this, instance);
    this.#batch.effects.set(instance.number(), this);
  }

  /** Effects of one `Scene` object are one batch, which has the options of the first. */
  static async load(source: SceneSource, options: EffectOptions = {}): Promise<Effect> {
    const gpu = await openGpu();
    return new Effect(gpu, await Scene.load(source), options);
  }

  /** Another of its batch, at the start of its time. */
  override clone(recursive?: boolean): this {
    return new Effect(this.#batch.gpu, this.scene, {}).copy(this, recursive) as this;
  }

  /** Goes to a time, forward or back. Going back forgets bursts that were fired, and a long way takes several frames. */
  seek(seconds: number): void {
    this.#place();
    instanceOf(this).seek(seconds);
  }

  /** Takes its next move as a jump, with no births on the way. */
  teleport(): void {
    this.#jumps = true;
  }

  /** Has the `[[collider]]` with this `name` follow `object` from now on, for its whole batch. */
  setCollider(name: string, object: Object3D): void {
    instanceOf(this);
    this.#batch.simulation.move_collider(name, placeOf(object));
    this.#batch.colliders.set(name, object);
  }

  /** Those of its whole batch. */
  counts(): Counts {
    instanceOf(this);
    return this.#batch.simulation.counts();
  }

  /** Removes it for good, with its particles. */
  override dispose(): void {
    const instance = instances.get(this);
    if (!instance) return;
    const { effects, simulation } = this.#batch;
    super.dispose();
    this.removeFromParent();
    effects.delete(instance.number());
    instances.delete(this);
    instance.remove();
    if (effects.size > 0) return;
    batches.delete(this.scene);
    simulation.free();
  }

  #place(): void {
    const place = placeOf(this);
    instanceOf(this).move_to(place, Math.max(...scale.toArray().map(Math.abs)), this.#jumps);
  }

  /** @internal */
  beforeAdvance(): void {
    this.#place();
    this.#jumps = !this.parent;
    instanceOf(this).set_speed(this.paused || !this.parent ? 0 : this.speed);
  }

  /** @internal */
  afterAdvance(): void {
    const wasFinished = this.#wasFinished;
    this.#wasFinished = this.finished;
    if (this.#wasFinished && !wasFinished) this.dispatchEvent({ type: "finished" });
  }
}

/** Advances all effects. A renderer does this itself, unless its `autoUpdate` is off. */
export function update(seconds: number): void {
  for (const { simulation, effects, colliders } of batches.values()) {
    effects.forEach((effect) => effect.beforeAdvance());
    colliders.forEach((object, name) => simulation.move_collider(name, placeOf(object)));
    simulation.advance(seconds);
    for (const [number, event] of simulation.events()) effects.get(number)?.dispatchEvent(event);
    effects.forEach((effect) => effect.afterAdvance());
  }
}
