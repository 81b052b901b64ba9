import { MotesError } from "./error.js";
import { loadModule } from "./gpu.js";
import * as wasm from "./motes_web.js";

/** A scene, or the URL of its file. */
export type SceneSource = Scene | string | URL;

export interface ParseOptions {
  /** Where the text is taken to be. Errors name it, and its sprites and models are fetched from beside it. */
  url?: string | URL;
  /** Other places for those, by the names that the scene gives them. */
  files?: Record<string, string | URL | Uint8Array>;
}

/** The bytes, or the reason why there are none. */
async function download(url: string | URL): Promise<Uint8Array | string> {
  try {
    const response = await fetch(url);
    if (!response.ok) return `the server answers ${response.status}`;
    // That is how many servers answer for a file that they lack.
    if (response.headers.get("content-type")?.startsWith("text/html")) return "the server sends a web page";
    return new Uint8Array(await response.arrayBuffer());
  } catch (error) {
    return String(error);
  }
}

async function read(bytes: Uint8Array, { url = "scene.toml", files = {} }: ParseOptions): Promise<wasm.Scene> {
  await loadModule();
  const base = new URL(url, globalThis.document?.baseURI ?? location.href);
  // A bundler may have made a small file into its own URL.
  const loading = new wasm.Loading(base.protocol === "data:" ? "scene.toml" : String(url), bytes);
  for (let name; (name = loading.next_wanted()) !== undefined; ) {
    const beside = URL.parse(`./${name.split("/").map(encodeURIComponent).join("/")}`, base);
    const file = Object.hasOwn(files, name) ? files[name] : beside;
    const found = file instanceof Uint8Array ? file : file && (await download(file));
    // The scene's own error tells of one that is missing, with the line that names it.
    if (found instanceof Uint8Array) loading.give(name, found);
  }
  return loading.finish();
}

/** What to emit: a scene file, with its sprites and models. */
export class Scene {
  /** Their names. */
  declare readonly emitters: readonly string[];
  /** Their defaults: numbers, vectors, and colours as sRGB and alpha. */
  declare readonly parameters: Readonly<Record<string, number | readonly number[]>>;
  /** How many are alive at its fullest, and when that is, in seconds. */
  declare readonly particles: number;
  declare readonly peakTime: number;
  /** What is allowed, but probably not meant. */
  declare readonly warnings: readonly string[];
  /** @internal */
  readonly handle: wasm.Scene;

  private constructor(handle: unknown) {
    this.handle = handle as wasm.Scene;
    Object.assign(this, this.handle.outline());
  }

  /** Fetches a scene file, and the files that it names. */
  static async load(source: SceneSource, options: Pick<ParseOptions, "files"> = {}): Promise<Scene> {
    if (source instanceof Scene) return source;
    if (String(source).includes("\n")) throw new MotesError("this is a scene's text, and not its URL; give it to `Scene.parse`");
    const [bytes] = await Promise.all([download(source), loadModule()]);
    if (typeof bytes === "string") {
      throw new MotesError(`cannot load ${source}: ${bytes}; put it among the page's static files, such as in public/`);
    }
    return new Scene(await read(bytes, { ...options, url: source }));
  }

  /** Reads the text of a scene file, and fetches the files that it names. */
  static async parse(text: string, options: ParseOptions = {}): Promise<Scene> {
    return new Scene(await read(new TextEncoder().encode(text), options));
  }

  /** The same, scaled so that about so many particles are alive at its fullest. */
  withParticles(particles: number): Scene {
    return particles === this.particles ? this : new Scene(this.handle.with_particles(particles));
  }
}
