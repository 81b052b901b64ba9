// The package on a canvas of its own.
import { MotesError, type ParticleEvent, play, type Player, Scene } from "motes";
import { check, expect, expectRefusal, expectSame, row, SHOT, square, until } from "./harness";

const CAMERA = `\n[camera]\nprojection = "orthographic"\nheight = 8\neye = [0, 0, 10]`;

async function playing(text: string, use: (player: Player, shows: (...row: [number, string][]) => Promise<void>) => unknown) {
  const canvas = document.body.appendChild(Object.assign(document.createElement("canvas"), { width: 64, height: 64 }));
  const player = await play(canvas, await Scene.parse(text + CAMERA, { url: "fx/test.toml" }));
  const shows = (...expected: [number, string][]) =>
    until(`${expected}`, () => expected.every(([x, color]) => row(canvas, [x])[0] === color));
  try {
    await use(player, shows);
  } finally {
    player.dispose();
    canvas.remove();
  }
}

export async function checkCanvas(): Promise<void> {
  await check("without WebGPU the error says so", async () => {
    Object.defineProperty(navigator, "gpu", { value: undefined, configurable: true });
    await expectRefusal(() => play(document.createElement("canvas"), "fx/dots.toml"), "needs WebGPU").finally(() => {
      Reflect.deleteProperty(navigator, "gpu");
    });
  });
  await check("a scene's files come from beside it", async () => {
    expectSame((await Scene.load("fx/dots.toml")).particles, 2);
    await playing(await (await fetch("fx/dots.toml")).text(), (_, shows) => shows([-2, "fff"], [0, "000"], [2, "fff"]));
  });
  await check("faults have their files and lines", async () => {
    const error = await Scene.parse(square(`colr = 1; mesh = "gone.obj"`), { url: "fx/a.toml" }).catch((own) => own);
    expect(error instanceof MotesError, String(error));
    const [first, second] = (error as MotesError).faults;
    expectSame([first.file, first.line, second.line], ["fx/a.toml", 8, 9]);
    expect(first.cure.includes("`color`") && second.problem.includes("gone.obj"), error.message);
    await expectRefusal(() => Scene.load("gone.toml"), "cannot load gone.toml");
  });
  await check("a player takes parameters and bursts", () =>
    playing(square(`color_over_life = [{ time = 0, value = { parameter = "hue" } }]; [parameters]; hue = "#ff0000"`), async (player, shows) => {
      await shows([0, "f00"], [2.5, "000"]);
      player.setParameter("hue", "#00ff00");
      player.fire("a", { count: 1, at: [2.5, 0, 0] });
      await shows([0, "0f0"], [2.5, "0f0"]);
      await expectRefusal(() => player.setParameter("hu", 1), "hue");
    }));
  await check("a player seeks both ways", () =>
    playing(square("velocity = [1, 0, 0]; position = [-3, 0, 0]"), async (player, shows) => {
      player.paused = true;
      player.seek(5);
      await shows([-2, "000"], [2, "fff"]);
      player.seek(1);
      await shows([-2, "fff"], [2, "000"]);
    }));
  await check("a player tells of a collision", () =>
    playing(SHOT, async (player) => {
      const events: ParticleEvent[] = [];
      player.onEvent = (event) => events.push(event);
      await until("event", () => events.length > 0);
      const [{ type, emitter, time, position }] = events;
      expect(type === "collision" && emitter === "a" && Math.abs(time - 0.5) + Math.abs(position[0] - 2) < 1e-3, events);
    }));
}
