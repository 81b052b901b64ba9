import { MotesError } from "./error.js";
import type { Instance } from "./motes_web.js";
import { type Burst, type Color, numbers, type Value, written } from "./values.js";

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

/** The class `base` with the controls of its entry in `instances`. */
export function withControls<Base extends object>(base: new () => Base): new () => Base & Controls {
  return class extends (base as new () => object) implements Controls {
    paused = false;
    speed = 1;

    get time(): number {
      return instanceOf(this).time();
    }

    get finished(): boolean {
      return instanceOf(this).is_finished();
    }

    setParameter(name: string, value: Value): void {
      instanceOf(this).set_parameter(name, written(value));
    }

    setTint(color: Color): void {
      instanceOf(this).set_tint(written(color));
    }

    fire(emitter: string, burst: Burst | number): void {
      const { count, at, toward, tint }: Burst = typeof burst === "number" ? { count: burst } : burst;
      const [place, direction] = [at, toward].map((own) => own && Float32Array.from(numbers(own)));
      instanceOf(this).fire(emitter, count, place, direction, tint && written(tint));
    }

    stop(): void {
      instanceOf(this).set_emitting(false);
    }

    start(): void {
      instanceOf(this).set_emitting(true);
    }
  } as new () => Base & Controls;
}

/** In seconds. After a pause, or on a slow adapter, time slows instead of jumping. @internal */
export const LONGEST_FRAME = 0.1;
