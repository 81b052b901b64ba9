import { MotesError } from "./error.js";
import type { Instance } from "./motes_web.js";
import { type Burst, type Color, numbers, type Value, written, writtenColor } from "./values.js";

/** What a player and an effect in three.js both do. A call that throws changes nothing. */
export interface Controls {
  /** Halts its clock. It is still drawn. */
  paused: boolean;
  /** How fast its clock runs. */
  speed: number;
  /** Its clock, in seconds. */
  readonly time: number;
  /** Whether nothing is alive, and no birth is to come unless it is fired. */
  readonly finished: boolean;
  /** Gives one of the scene's `[parameters]` a value. */
  setParameter(name: string, value: Value): void;
  /** Multiplies the colours of all its particles. */
  setTint(color: Color): void;
  /** Has the emitter with this `name` give a burst now. */
  fire(emitter: string, burst: Burst | number): void;
  /** Ends the births. The living go on. */
  stop(): void;
  /** Lets them go on again. */
  start(): void;
}

/** @internal */
export const instances = new WeakMap<object, Instance>();

/** @internal */
export function instanceOf(owner: object): Instance {
  const instance = instances.get(owner);
  if (!instance) throw new MotesError("this was disposed of; make a new one");
  return instance;
}

/** What an owner has been told, for another instance to be told too. @internal */
export interface Wishes {
  parameters: Map<string, string>;
  tint?: string;
  isStopped?: boolean;
}

/** @internal */
export const wishes = new WeakMap<object, Wishes>();

/** Makes `instance` that of `owner`, and tells it `told`. @internal */
export function adopt(owner: object, instance: Instance, told: Wishes = { parameters: new Map() }): void {
  instances.set(owner, instance);
  wishes.set(owner, structuredClone(told));
  told.parameters.forEach((value, name) => instance.set_parameter(name, value));
  if (told.tint) instance.set_tint(told.tint);
  if (told.isStopped) instance.set_emitting(false);
}

/** The class `base` with the controls of its entry in `instances`. */
export function withControls<Base extends object>(base: new () => Base): new () => Base & Controls {
  return class extends (base as new () => object) implements Controls {
    paused = false;
    #speed = 1;

    get speed(): number {
      return this.#speed;
    }

    set speed(speed: number) {
      if (!(speed >= 0 && speed <= 1e9)) throw new MotesError(`a speed is a number from 0 up, not ${speed}; to go back, use \`seek\``);
      this.#speed = speed;
    }

    get time(): number {
      return instanceOf(this).time();
    }

    get finished(): boolean {
      return instanceOf(this).is_finished();
    }

    setParameter(name: string, value: Value): void {
      instanceOf(this).set_parameter(name, written(value));
      wishes.get(this)!.parameters.set(name, written(value));
    }

    setTint(color: Color): void {
      instanceOf(this).set_tint(writtenColor(color));
      wishes.get(this)!.tint = writtenColor(color);
    }

    fire(emitter: string, burst: Burst | number): void {
      if (typeof emitter !== "string" || burst == null) throw new MotesError('`fire` takes the name of an emitter and a count, as in fire("sparks", 50)');
      const { count, at, toward, tint }: Burst = typeof burst === "number" ? { count: burst } : burst;
      const [place, direction] = [at, toward].map((own) => own && Float32Array.from(numbers(own)));
      instanceOf(this).fire(emitter, count, place, direction, tint === undefined ? undefined : writtenColor(tint));
    }

    stop(): void {
      instanceOf(this).set_emitting(false);
      wishes.get(this)!.isStopped = true;
    }

    start(): void {
      instanceOf(this).set_emitting(true);
      wishes.get(this)!.isStopped = false;
    }
  } as unknown as new () => Base & Controls;
}

/** In seconds. After a pause, or on a slow adapter, time slows instead of jumping. @internal */
export const LONGEST_FRAME = 0.1;
