// @ts-check
import init, { Player, presets } from "./motes_web.js";

/** A heavier preset starts scaled down to this, since the page may be on a phone. */
const MOST_AT_FIRST = 1_000_000;
/** In seconds. After a pause, or on a slow adapter, time slows instead of jumping. */
const LONGEST_FRAME = 0.1;

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const canvas = /** @type {HTMLCanvasElement} */ (element("canvas"));
const controls = /** @type {HTMLFieldSetElement} */ (element("controls"));
const preset = /** @type {HTMLSelectElement} */ (element("preset"));
const particles = /** @type {HTMLInputElement} */ (element("particles"));
const mode = /** @type {HTMLSelectElement} */ (element("mode"));
const integrator = /** @type {HTMLSelectElement} */ (element("integrator"));
const progress = /** @type {HTMLProgressElement} */ (element("progress"));
const error = element("error");

/** Keeps the first error, as later ones follow from it. @param {unknown} fault */
function showError(fault) {
  if (!error.hidden) return;
  error.textContent = fault instanceof Error ? fault.message : String(fault);
  error.hidden = false;
}
addEventListener("error", (event) => showError(event.error ?? event.message));
addEventListener("unhandledrejection", (event) => showError(event.reason));

/** @param {"" | "Passed" | "Failed"} verdict @param {string[]} lines */
function showVerdict(verdict, lines) {
  Object.assign(element("verdict"), { textContent: verdict, className: verdict.toLowerCase() });
  element("findings").replaceChildren(
    ...lines.map((textContent) => Object.assign(document.createElement("li"), { textContent })),
  );
}

if (!(await navigator.gpu?.requestAdapter())) {
  throw new Error(
    "This page needs WebGPU, and this browser offers none. Use a browser that has it switched " +
      "on, and open the page over HTTPS or from localhost.",
  );
}
await init();
const player = await Player.open(canvas);
const listings = presets();

function load() {
  if (!particles.reportValidity()) return;
  error.hidden = true;
  showVerdict("", []);
  const [isClosedForm, isEuler] = [mode.value === "closed-form", integrator.value === "euler"];
  player.load(preset.value, particles.valueAsNumber, isClosedForm, isEuler);
}

function pick() {
  const listing = listings[preset.selectedIndex];
  element("summary").textContent = listing.summary;
  particles.valueAsNumber = Math.min(listing.particles, MOST_AT_FIRST);
  load();
}

async function verify() {
  showVerdict("", []);
  [controls.disabled, progress.hidden, progress.value] = [true, false, 0];
  try {
    const verdict = await player.verify((/** @type {number} */ share) => (progress.value = share));
    showVerdict(verdict.passed ? "Passed" : "Failed", verdict.lines);
  } finally {
    [controls.disabled, progress.hidden] = [false, true];
  }
}

let previous = 0;

/** @param {DOMHighResTimeStamp} now */
function frame(now) {
  requestAnimationFrame(frame);
  const seconds = Math.min((now - previous) / 1000, LONGEST_FRAME);
  previous = now;
  // A verification borrows the player until it ends.
  if (controls.disabled || !error.hidden) return;
  const { clientWidth, clientHeight } = canvas;
  const counts = player.frame(seconds, clientWidth * devicePixelRatio, clientHeight * devicePixelRatio);
  element("time").textContent = `${counts.seconds.toFixed(1)} s`;
  element("alive").textContent = counts.alive.toLocaleString();
  element("born").textContent = counts.born.toLocaleString();
  element("memory").textContent = `${(counts.bytes / 1e6).toFixed(2)} MB`;
  counts.free();
}

preset.append(...listings.map(({ name }) => new Option(name)));
preset.onchange = pick;
particles.onchange = mode.onchange = integrator.onchange = load;
element("verify").onclick = verify;
controls.disabled = false;
requestAnimationFrame(frame);
pick();
