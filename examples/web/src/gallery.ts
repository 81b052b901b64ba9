// The presets, each a link to its name in the page's address.
import { byId, make } from "./elements";

function byName(files: Record<string, string>): Map<string, string> {
  return new Map(Object.entries(files).map(([path, value]) => [path.replace(/.*\/|\.\w+$/g, ""), value]));
}

export const presets = byName(import.meta.glob<string>("../../../scenes/*.toml", { eager: true, query: "?raw", import: "default" }));
const pictures = byName(import.meta.glob<string>("../../../docs/gallery/*.jpg", { eager: true, query: "?url", import: "default" }));
const FIRST = "nebula";

export function chosenPreset(): string {
  const name = location.hash.slice(1);
  return presets.has(name) ? name : FIRST;
}

export function showGallery(): void {
  const names = [...presets.keys()].sort((first, second) => Number(pictures.has(second)) - Number(pictures.has(first)));
  const link = (name: string): HTMLElement => {
    const summary = presets.get(name)?.split("\n")[0].replace("# ", "");
    const own = make("a", { href: `#${name}`, title: summary, ariaCurrent: name === chosenPreset() ? "true" : null }, name);
    if (pictures.has(name)) own.style.backgroundImage = `url("${pictures.get(name)}")`;
    return own;
  };
  byId("gallery").replaceChildren(...names.map(link));
}
