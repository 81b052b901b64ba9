// Uses the playground in a frame, as a visitor would.
import { check, expect, pixels, until } from "./harness";

class Page {
  frame = Object.assign(document.createElement("iframe"), { src: "playground/index.html#cannon", width: 900, height: 500 });

  async open(): Promise<void> {
    document.body.append(this.frame);
    await new Promise((resolve) => (this.frame.onload = resolve));
  }

  get(id: string): HTMLInputElement {
    return this.frame.contentDocument!.getElementById(id) as HTMLInputElement;
  }

  /** By the id of their control. */
  choose(values: Record<string, string>): void {
    for (const [id, value] of Object.entries(values)) {
      Object.assign(this.get(id), { value }).dispatchEvent(new Event(id === "text" ? "input" : "change"));
    }
  }

  error(): string {
    return this.get("error").hidden ? "" : this.get("error").textContent;
  }

  until(what: string, holds: () => unknown): Promise<void> {
    return until(what, () => (expect(!this.error(), this.error()), holds()), this.frame.contentWindow!);
  }

  /** Waits for pixels that have more of a channel than of the next but one, as no grey background has. */
  async shows(channel: number): Promise<void> {
    const isColored = (value: number, index: number, all: Uint8ClampedArray) =>
      index % 4 === channel && value > all[index - channel + ((channel + 2) % 3)] + 16;
    await this.until("particles", () => pixels(this.get("canvas") as never).filter(isColored).length > 20);
    await this.until("count", () => parseInt(this.get("alive").textContent) > 0);
  }

  async press(button: string, verdict: string, report: RegExp): Promise<void> {
    this.get("verdict").textContent = "";
    this.get(button).click();
    await this.until("verdict", () => this.get("verdict").textContent);
    const found = [this.get("verdict").textContent, this.get("report").textContent];
    expect(found[0] === verdict && report.test(found[1]) && !this.get("copy").hidden, found);
  }
}

export async function checkPlayground(): Promise<void> {
  const page = new Page();
  await page.open();
  await check("the playground plays cannon", () => page.shows(0));
  await check("the playground passes cannon", () => page.press("verify", "Passed", /cannon: passed/));
  await check("the playground times it", () => page.press("bench", "Measured", /step [\d.]+ ms .* frame [\d.]+ ms/));
  await check("the playground fails Euler", () => {
    page.choose({ integrator: "euler" });
    return page.press("verify", "Failed", /cannon: FAILED/);
  });
  await check("the playground shows a fault at its line, and plays the mended text", async () => {
    const text = "[[emitter]]\ncount = 1\nlife = 99\nsize = 40\ncolr = '#0000ff'";
    page.choose({ text, mode: "closed-form" });
    await page.until("fault", () => page.get("faults").textContent.includes("`color`"));
    const mark = page.get("faults").firstElementChild as HTMLElement;
    expect(mark.offsetTop === 4 * parseFloat(getComputedStyle(page.get("text")).lineHeight), mark.offsetTop);
    await page.shows(0);
    page.choose({ text: text.replace("colr", "color") });
    await page.shows(2);
  });
  await check("the playground opens a scene of its gallery", async () => {
    page.get("gallery").querySelector<HTMLElement>("[href='#swarm']")!.click();
    await page.until("text", () => page.get("text").value.includes("rate"));
    page.choose({ particles: "20000", mode: "compute" });
    await page.shows(0);
  });
  await check("the playground says when the memory is too small", async () => {
    page.choose({ particles: "500000000" });
    await until("error", () => page.error().includes("GPU memory"));
  });
  page.frame.remove();
}
