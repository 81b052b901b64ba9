/** One thing that is wrong with a scene or an argument. */
export interface Fault {
  file: string | null;
  /** Counted from 1. */
  line: number | null;
  column: number | null;
  problem: string;
  cure: string;
}

/** What Motes refuses a scene or a value with. Its message has every fault, with its line of the file. */
export class MotesError extends Error {
  override name = "MotesError";

  constructor(message: string, readonly faults: readonly Fault[] = []) {
    super(message);
  }
}
