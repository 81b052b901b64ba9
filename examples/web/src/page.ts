import { MotesError, type Options, play, type Player, Scene } from "motes";
import { onEdit, setText, showFaults, text } from "./editor";
import { byId, make } from "./elements";
import { chosenPreset, presets, showGallery } from "./gallery";
import { heading, type Measure, timing, verifying, WORKLOADS } from "./report";

/** A heavier preset starts scaled down to this, since the page may be on a phone. */
const MOST_AT_FIRST = 1_000_000;
/** Verifying reads every particle back, many times. */
const MOST_VERIFIED = 20_000;

const [particles, scrub] = ["particles", "scrub"].map(byId<HTMLInputElement>);
const [mode, integrator, scope] = ["mode", "integrator", "scope"].map(byId<HTMLSelectElement>);
const controls = byId<HTMLFieldSetElement>("controls");
const progress = byId<HTMLProgressElement>("progress");
const [error, report, verdict, copy, pause] = ["error", "report", "verdict", "copy", "pause"].map(byId);

let running: { player: Player; scene: Scene } | undefined;
/** Loads run one after the other, so that the last edit wins. */
let loading: Promise<void> = Promise.resolve();

/** By preset, so that a look at another loses none. */
const edits = new Map<string, string>();

const options = (): Options => ({ mode: mode.value, integrator: integrator.value }) as Options;
const fileName = (): string => `${chosenPreset()}.toml`;

function showError(thrown: unknown): void {
  const faults = thrown instanceof MotesError ? thrown.faults : [];
  const placed = faults.filter(({ file, line }) => line !== null && file === fileName());
  showFaults(placed);
  error.textContent = thrown instanceof Error ? thrown.message : String(thrown);
  error.hidden = faults.length > 0 && placed.length === faults.length;
}
addEventListener("error", (event) => showError(event.error ?? event.message));
addEventListener("unhandledrejection", (event) => showError(event.reason));

function showCounts(player: Player): void {
  const { alive, bytes } = player.counts();
  byId("time").textContent = `${player.time.toFixed(1)} s`;
  byId("alive").textContent = `${alive.toLocaleString()} alive`;
  byId("memory").textContent = `${(bytes / 1e6).toFixed(1)} MB`;
  if (scrub.matches(":active")) return;
  Object.assign(scrub, { max: Math.max(Number(scrub.max), player.time), valueAsNumber: player.time });
}

function showParameters(player: Player, scene: Scene): void {
  const field = ([name, value]: [string, number | readonly number[]]): HTMLElement => {
    const input = make("input", { value: [value].flat().map((own) => Number(own.toPrecision(4))).join(", ") });
    input.onchange = () => {
      error.hidden = true;
      player.setParameter(name, input.value.includes(",") ? `[${input.value}]` : input.value);
    };
    return make("label", {}, `${name} `, input);
  };
  byId("parameters").replaceChildren(...Object.entries(scene.parameters).map(field));
}

async function start(isNewPreset: boolean): Promise<void> {
  const written = await Scene.parse(text.value, { url: fileName() });
  if (isNewPreset && written.particles > MOST_AT_FIRST) particles.valueAsNumber ||= MOST_AT_FIRST;
  const scene = written.withParticles(particles.valueAsNumber || written.particles);
  const repeating = { ...options(), repeat: true };
  running?.player.load(scene, repeating);
  const player = running?.player ?? (await play(byId("canvas"), scene, repeating));
  player.onFrame = () => showCounts(player);
  running = { player, scene };
  [error.hidden, controls.disabled, scrub.max] = [true, player.suspended, "10"];
  showFaults([]);
  showParameters(player, scene);
}

function load(isNewPreset = false): void {
  loading = loading.then(() => start(isNewPreset)).catch(showError);
}

function pick(): void {
  showGallery();
  setText(edits.get(chosenPreset()) ?? presets.get(chosenPreset()) ?? "");
  particles.value = "";
  load(true);
}

async function subjects(most: number): Promise<[string, Scene][]> {
  if (scope.value === "scene" && running) {
    const name = text.value === presets.get(chosenPreset()) ? chosenPreset() : `${chosenPreset()}, edited`;
    // Text with a fault is refused, or the last good scene would be measured under its name.
    await Scene.parse(text.value, { url: fileName() });
    const { scene } = running;
    return [[name, particles.value ? scene : scene.withParticles(Math.min(scene.particles, most))]];
  }
  const workload = async ([name, count]: [string, number]): Promise<[string, Scene]> =>
    [name, (await Scene.load(`${name}.toml`)).withParticles(Math.min(count, most))];
  return Promise.all(Object.entries(WORKLOADS).map(workload));
}

async function run(measure: Measure, mostParticles: number): Promise<void> {
  await loading;
  if (!running) return;
  const { player } = running;
  [player.suspended, controls.disabled, progress.hidden, copy.hidden, progress.value] = [true, true, false, true, 0];
  verdict.textContent = "";
  try {
    const all = await subjects(mostParticles);
    const verdicts: (boolean | undefined)[] = [];
    Object.assign(report, { hidden: false, textContent: await heading(options()) });
    for (const [name, scene] of all) {
      const onProgress = (share: number): number => (progress.value = (verdicts.length + share) / all.length);
      const line = await measure(scene, { ...options(), onProgress });
      verdicts.push(line.passed);
      report.append(`\n${name}: ${line.text}`);
    }
    const word = verdicts.includes(false) ? "Failed" : verdicts.includes(true) ? "Passed" : "Measured";
    Object.assign(verdict, { textContent: word, className: word.toLowerCase() });
    Object.assign(copy, { hidden: false, textContent: "Copy the report" });
  } finally {
    [player.suspended, controls.disabled, progress.hidden] = [false, false, true];
  }
}

onhashchange = pick;
onEdit(load);
text.addEventListener("input", () => edits.set(chosenPreset(), text.value));
particles.onchange = mode.onchange = integrator.onchange = () => particles.reportValidity() && load();
scrub.oninput = () => running?.player.seek(scrub.valueAsNumber);
pause.onclick = () => {
  if (!running) return;
  running.player.paused = !running.player.paused;
  pause.textContent = running.player.paused ? "Play" : "Pause";
};
byId("verify").onclick = () => run(verifying, MOST_VERIFIED);
byId("bench").onclick = () => run(timing, Infinity);
copy.onclick = async () => {
  await navigator.clipboard.writeText(report.textContent ?? "");
  copy.textContent = "Copied";
};
pick();
