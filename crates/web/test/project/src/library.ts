// The Rust library's own checks.
import init, { Checks, has_closed_form, preset_names } from "./checks/motes_web_test.js";
import { check } from "./harness";

export async function checkLibrary(): Promise<void> {
  await init();
  const checks = await Checks.open();
  const settled = (name: string, run: () => unknown) =>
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
