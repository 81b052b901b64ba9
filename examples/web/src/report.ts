// Verifying and timing, as text that can be pasted into a message.
import { adapterName, bench, type MeasureOptions, type Scene, type Spread, verify } from "motes";

export interface Line {
  passed?: boolean;
  text: string;
}

export type Measure = (scene: Scene, options: MeasureOptions) => Promise<Line>;

/** Each with its particles for `bench`. */
export const WORKLOADS = { swarm: 1_000_000, sparks: 200_000, mist: 500_000, smoke: 4_000 };

const count = (number: number): string => number.toLocaleString("en");
const milliseconds = ({ min, median, max }: Spread): string => `${median.toFixed(2)} ms (${min.toFixed(2)} to ${max.toFixed(2)})`;

export async function heading({ mode, integrator }: MeasureOptions): Promise<string> {
  return `Motes on WebGPU: ${await adapterName()}\n${navigator.userAgent}\nmode ${mode}, integrator ${integrator}\n`;
}

export const verifying: Measure = async (scene, options) => {
  const { passed, particles, instants, positionError, matchingPixels, notes, failures } = await verify(scene, options);
  const findings = [`${passed ? "passed" : "FAILED"}, ${count(particles)} particles at ${instants} instants`];
  if (positionError !== null) findings.push(`largest position error ${positionError.toExponential(1)}`);
  findings.push(`${(100 * matchingPixels).toFixed(2)}% of lit pixels match`);
  return { passed, text: [findings.join(", "), ...failures, ...notes].join("\n  ") };
};

export const timing: Measure = async (scene, options) => {
  const { alive, size, step, frame } = await bench(scene, options);
  return { text: `${count(alive)} particles at ${size.join("×")}, step ${milliseconds(step)}, frame ${milliseconds(frame)}` };
};
