// @ts-check
// Runs the library's checks, then uses the example page in a frame as a visitor would.
import init, { Checks, has_closed_form, preset_names } from "./motes_web_test.js";

/** In milliseconds. */
const PATIENCE = 90_000;

/** @param {"ok" | "fail" | "done"} kind */
const post = (kind, body = "") => fetch(`/${kind}`, { method: "POST", body });

/** Panics, uncaptured WebGPU errors and a lost device. @type {Promise<never>} */
const fatal = new Promise((_, reject) => {
  addEventListener("error", (event) => reject(event.error ?? event.message));
  addEventListener("unhandledrejection", (event) => reject(event.reason));
});

/** @param {string} name @param {() => unknown} run */
async function check(name, run) {
  const start = performance.now();
  try {
    await run();
    await post("ok", `${name} (${((performance.now() - start) / 1000).toFixed(1)} s)`);
  } catch (error) {
    await post("fail", `${name}: ${error}`);
  }
}

async function checkLibrary() {
  const checks = await Checks.open();
  /** @param {string} name @param {() => unknown} run */
  const settled = (name, run) =>
    check(name, async () => {
      await run();
      await checks.settle();
    });
  for (const name of preset_names().filter(has_closed_form)) {
    await settled(`${name} verifies`, () => checks.preset_passes(name));
  }
  await settled("a scene with every kind of effect verifies", () => checks.effects_pass());
  await settled("Euler fails on cannon", () => checks.euler_fails());
  await settled("a blocking call is refused", () => checks.blocking_is_refused());
  await settled("drift and the snapshot's WGSL work", () => checks.tools_run());
  for (const mode of ["compute", "closed form"]) {
    const closed = mode !== "compute";
    await settled(`${mode}: instances and a burst are read back`, () => checks.instances_are_read_back(closed));
    await settled(`${mode}: depth hides in sRGB`, () => checks.host_depth_hides(closed, false));
    await settled(`${mode}: depth hides in multisampled float`, () => checks.host_depth_hides(closed, true));
  }
}

class Page {
  frame = Object.assign(document.createElement("iframe"), { src: "index.html", width: 700, height: 300 });

  async open() {
    document.body.append(this.frame);
    await new Promise((resolve) => (this.frame.onload = resolve));
    await this.until("presets", () => this.get("preset").children.length === preset_names().length);
  }

  /** @param {string} id */
  get(id) {
    return /** @type {HTMLElement} */ (this.frame.contentDocument?.getElementById(id));
  }

  /** @param {Record<string, string>} values By the id of their control. */
  choose(values) {
    for (const [id, value] of Object.entries(values)) {
      Object.assign(this.get(id), { value }).dispatchEvent(new Event("change"));
    }
  }

  error() {
    return this.get("error").hidden ? "" : this.get("error").textContent ?? "";
  }

  /** Looks after each of the page's frames. @param {string} what @param {() => unknown} holds */
  async until(what, holds) {
    for (const start = performance.now(); performance.now() - start < PATIENCE; ) {
      // Asking between frames puts this behind the page's own callback, while the canvas can be read.
      await new Promise((resolve) => setTimeout(resolve));
      await new Promise((resolve) => this.frame.contentWindow?.requestAnimationFrame(resolve));
      if (this.error()) throw new Error(`the page shows: ${this.error()}`);
      if (holds()) return;
    }
    throw new Error(`the page shows no ${what}`);
  }

  /** Counts the canvas's pixels that have more red than blue, as no grey background has. */
  warmPixels() {
    const canvas = /** @type {HTMLCanvasElement} */ (this.get("canvas"));
    const { width, height } = canvas;
    const copy = /** @type {OffscreenCanvasRenderingContext2D} */ (
      new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true })
    );
    copy.drawImage(canvas, 0, 0);
    const { data } = copy.getImageData(0, 0, width, height);
    return data.filter((red, index) => index % 4 === 0 && red > data[index + 2] + 16).length;
  }

  /** @param {Record<string, string>} values */
  async play(values) {
    this.choose(values);
    await this.until("second of play", () => parseFloat(this.get("time").textContent ?? "") >= 1);
    await this.until("count", () => parseInt(this.get("alive").textContent ?? "") > 0);
    await this.until("particles", () => this.warmPixels() > 20);
  }

  /** @param {Record<string, string>} values @param {string} expected */
  async verify(values, expected) {
    this.choose(values);
    this.get("verify").click();
    await this.until("verdict", () => this.get("verdict").textContent);
    const verdict = this.get("verdict").textContent;
    if (verdict !== expected) throw new Error(`${verdict}: ${this.get("findings").innerText}`);
  }
}

async function checkPage() {
  const page = new Page();
  await page.open();
  for (const mode of ["compute", "closed-form"]) {
    await check(`the page plays cannon in ${mode}`, () => page.play({ mode, preset: "cannon" }));
    await check(`the page plays swarm in ${mode}`, () => page.play({ mode, preset: "swarm", particles: "20000" }));
  }
  await check("the page shows an error of Motes", () => {
    page.choose({ mode: "compute", particles: "500000000" });
    if (!page.error().includes("GPU memory")) throw new Error(`it shows "${page.error()}"`);
  });
  await check("the page passes cannon", () => page.verify({ preset: "cannon" }, "Passed"));
  await check("the page fails Euler", () => page.verify({ integrator: "euler" }, "Failed"));
}

try {
  await Promise.race([fatal, init().then(checkLibrary).then(checkPage)]);
} catch (error) {
  await post("fail", String(error));
}
await post("done");
