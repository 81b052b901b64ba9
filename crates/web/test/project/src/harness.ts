// Tells the tool that has started the browser how each check went.

/** In milliseconds. */
const PATIENCE = 90_000;

export const post = (kind: "ok" | "fail" | "done", body = "") => fetch(`/${kind}`, { method: "POST", body });

export async function check(name: string, run: () => unknown): Promise<void> {
  const start = performance.now();
  try {
    await run();
    await post("ok", `${name} (${((performance.now() - start) / 1000).toFixed(1)} s)`);
  } catch (error) {
    await post("fail", `${name}: ${error}`);
  }
}

export function expect(holds: unknown, found: unknown): void {
  if (!holds) throw new Error(`found ${JSON.stringify(found)}`);
}

export function expectSame(found: unknown, expected: unknown): void {
  expect(JSON.stringify(found) === JSON.stringify(expected), found);
}

export async function expectRefusal(run: () => unknown, words: string): Promise<void> {
  const message = await Promise.try(run).then(() => "no error", String);
  expect(message.includes(words), message);
}

/** Looks after each frame of `view`. */
export async function until(what: string, holds: () => unknown, view: Window = window): Promise<void> {
  for (const start = performance.now(); performance.now() - start < PATIENCE; ) {
    // Asking between frames puts this behind a player's own callback, while the canvas can be read.
    await new Promise((resolve) => setTimeout(resolve));
    await new Promise((resolve) => view.requestAnimationFrame(resolve));
    if (holds()) return;
  }
  throw new Error(`there came no ${what}`);
}

export function pixels(canvas: HTMLCanvasElement): Uint8ClampedArray {
  const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d", { willReadFrequently: true })!;
  copy.drawImage(canvas, 0, 0);
  return copy.getImageData(0, 0, canvas.width, canvas.height).data;
}

/** The colours at places along the middle of a canvas that shows from -4 to 4. */
export function row(canvas: HTMLCanvasElement, places: number[]): string[] {
  const all = pixels(canvas);
  return places.map((x) => {
    const first = 4 * ((canvas.height >> 1) * canvas.width + Math.floor(((x + 4) / 8) * canvas.width));
    return [...all.slice(first, first + 3)].map((channel) => Math.round(channel / 17).toString(16)).join("");
  });
}

/** A white one, two units wide, with further lines that "; " parts. */
export function square(keys = ""): string {
  return `[[emitter]]; name = "a"; count = 1; life = 1e5; sprite = "square"; size = 2; size_unit = "world"; ${keys}`.replaceAll("; ", "\n");
}

/** It hits a ball at x = 2 after half a second. */
export const SHOT = square(`velocity = [4, 0, 0]; report = ["collision"]; [[collider]]; name = "ball"; kind = "sphere"; radius = 0.5; center = [2.5, 0, 0]`);
