// The scene's text, with each fault under its line.
import type { Fault } from "motes";
import { byId, make } from "./elements";

/** In milliseconds. */
const PAUSE_IN_TYPING = 400;

export const text = byId<HTMLTextAreaElement>("text");

function numberLines(): void {
  const lines = text.value.split("\n");
  text.rows = lines.length + 1;
  byId("numbers").textContent = lines.map((_, index) => index + 1).join("\n");
}

export function setText(value: string): void {
  text.value = value;
  numberLines();
}

export function onEdit(listener: () => void): void {
  let timer: number | undefined;
  text.oninput = () => {
    numberLines();
    showFaults([]);
    clearTimeout(timer);
    timer = setTimeout(listener, PAUSE_IN_TYPING);
  };
}

export function showFaults(faults: readonly Fault[]): void {
  const marks = [...Map.groupBy(faults, ({ line }) => line ?? 1)].map(([line, own]) => {
    const mark = make("div", { className: "fault" }, ...own.map(({ problem, cure }) => make("p", {}, `${problem}; ${cure}`)));
    mark.style.top = `calc(${line - 1} * var(--line))`;
    return mark;
  });
  byId("faults").replaceChildren(...marks);
  marks[0]?.scrollIntoView({ block: "nearest" });
}
