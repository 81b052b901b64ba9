import { Object3D, type Object3DEventMap, Quaternion, Vector3 } from "three/webgpu";
import { adopt, instanceOf, instances, type Wishes, wishes, withControls } from "../controls.js";
import { MotesError } from "../error.js";
import { openGpu, type Options, settings } from "../gpu.js";
import { type Gpu, Simulation } from "../motes_web.js";
import { Scene, type SceneSource } from "../scene.js";
import type { Burst, Counts, ParticleEvent } from "../values.js";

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

/** Events are copied once the GPU has a buffer free, and read when it has finished that. */
const ROUNDS_FOR_EVENTS = 2;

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
  readonly #seed?: number;
  #jumps = true;
  /** It has not been placed yet, and an idle one has had its first births all the same. */
  #stage: "new" | "idle" | "playing" = "new";
  /** How often the GPU has caught up since it finished. */
  #rounds = 0;
  #waitsForGpu = false;
  #lastError?: string;

  private constructor(gpu: unknown, scene: Scene, options: EffectOptions, told?: unknown) {
    super();
    const begin = (): Batch => {
      const simulation = new Simulation(gpu as Gpu, scene.handle, settings(options, false));
      return { gpu: gpu as Gpu, simulation, effects: new Map(), colliders: new Map() };
    };
    [this.scene, this.#batch, this.#seed] = [scene, batches.get(scene) ?? begin(), options.seed];
    this.#spawn(told as Wishes | undefined);
    batches.set(scene, this.#batch);
  }

  /** Effects of one `Scene` object are one batch, which has the options of the first. */
  static async load(source: SceneSource, options: EffectOptions = {}): Promise<Effect> {
    const gpu = await openGpu();
    return new Effect(gpu, await Scene.load(source), options);
  }

  /** Another of its batch with its parameters, tint and speed, at the start of its time. */
  override clone(recursive?: boolean): this {
    const copy = new Effect(this.#batch.gpu, this.scene, {}, { ...wishes.get(this), isStopped: false });
    copy.speed = this.speed;
    return copy.copy(this, recursive) as this;
  }

  override fire(emitter: string, burst: Burst | number): void {
    this.#place();
    super.fire(emitter, burst);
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
    if (!object?.isObject3D) throw new MotesError("`setCollider` takes the name of a collider and an Object3D");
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
    if (!instances.has(this)) return;
    super.dispose();
    this.removeFromParent();
    this.#despawn();
    if (this.#batch.effects.size > 0) return;
    batches.delete(this.scene);
    this.#batch.simulation.free();
  }

  #spawn(told?: Wishes): void {
    const instance = this.#batch.simulation.spawn(this.#seed);
    adopt(this, instance, told);
    this.#batch.effects.set(instance.number(), this);
  }

  #despawn(): void {
    const instance = instanceOf(this);
    this.#batch.effects.delete(instance.number());
    instances.delete(this);
    instance.remove();
  }

  #place(): void {
    if (this.#stage === "idle") {
      this.#despawn();
      this.#spawn(wishes.get(this));
    }
    this.#stage = "playing";
    const place = placeOf(this);
    instanceOf(this).move_to(place, Math.max(...scale.toArray().map(Math.abs)), this.#jumps);
  }

  /** @internal */
  beforeAdvance(): void {
    try {
      if (this.parent) this.#place();
      else if (this.#stage === "new") this.#stage = "idle";
    } catch (error) {
      // One effect's fault must not stop the whole picture.
      if (String(error) !== this.#lastError) reportError(error);
      this.#lastError = String(error);
    }
    this.#jumps = !this.parent;
    instanceOf(this).set_speed(this.paused || !this.parent ? 0 : this.speed);
  }

  /** @internal */
  hear(event: ParticleEvent): void {
    if (this.#stage === "playing") this.dispatchEvent(event);
  }

  /** It tells of its end after its last events, since a listener may dispose of it. @internal */
  afterAdvance(): void {
    if (this.#stage !== "playing" || !this.finished) return void (this.#rounds = 0);
    if (this.#waitsForGpu || this.#rounds > ROUNDS_FOR_EVENTS) return;
    if (this.#rounds++ === ROUNDS_FOR_EVENTS) return this.dispatchEvent({ type: "finished" });
    this.#waitsForGpu = true;
    void this.#batch.gpu.device.queue.onSubmittedWorkDone().then(() => (this.#waitsForGpu = false));
  }
}

/** Advances all effects. A renderer does this itself, unless its `autoUpdate` is off. */
export function update(seconds: number): void {
  for (const { simulation, effects, colliders } of batches.values()) {
    effects.forEach((effect) => effect.beforeAdvance());
    colliders.forEach((object, name) => simulation.move_collider(name, placeOf(object)));
    simulation.advance(seconds);
    for (const [number, event] of simulation.events()) effects.get(number)?.hear(event);
    effects.forEach((effect) => effect.afterAdvance());
  }
}
