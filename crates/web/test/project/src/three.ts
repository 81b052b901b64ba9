// The package in the real three.js.
import { attach, createRenderer, Effect, Scene, update } from "motes/three";
import { pass } from "three/tsl";
import * as THREE from "three/webgpu";
import { check, expect, expectRefusal, expectSame, row, SHOT, square, until } from "./harness";

async function stage(parameters: Parameters<typeof createRenderer>[0] = {}) {
  const renderer = await createRenderer({ autoUpdate: false, ...parameters });
  renderer.onError = (error) => reportError(JSON.stringify(error));
  renderer.setSize(64, 64);
  const world = new THREE.Scene();
  const camera = new THREE.PerspectiveCamera(2 * THREE.MathUtils.radToDeg(Math.atan(4 / 40)), 1, 1, 100).translateZ(40);
  const effects: Effect[] = [];
  return {
    renderer,
    world,
    camera,
    async add(scene: Scene, x = 0, z = 0): Promise<Effect> {
      const effect = await Effect.load(scene);
      world.add(effect.translateX(x).translateZ(z));
      effects.push(effect);
      return effect;
    },
    row(places: number[], render: () => unknown = () => renderer.render(world, camera)): string[] {
      update(1 / 60);
      render();
      return row(renderer.domElement, places);
    },
    [Symbol.dispose](): void {
      effects.forEach((effect) => effect.dispose());
      renderer.setAnimationLoop(null);
    },
  };
}

const SETUPS = {
  plain: {},
  antialiased: { antialias: true },
  "straight on the canvas": { antialias: true },
  "post-processed": {},
  // Last of all, since three.js itself then draws nothing with a later renderer whose depth is not reversed.
  "reversed, with a stencil": { reversedDepthBuffer: true, stencil: true },
};

export async function checkThree(): Promise<void> {
  await check("three.js: an effect follows its parent, visibility and layers, and a resize", async () => {
    using own = await stage();
    const effect = await own.add(await Scene.parse(square(`space = "local"`)));
    const parent = new THREE.Group().add(effect).translateX(2);
    own.world.add(parent);
    expectSame(own.row([0, 2]), ["000", "fff"]);
    own.renderer.setSize(96, 96);
    parent.translateX(-4).scale.setScalar(1.75);
    expectSame(own.row([-0.5, 2]), ["fff", "000"]);
    effect.layers.set(3);
    expectSame(own.row([-2]), ["000"]);
    own.camera.layers.enable(3);
    expectSame(own.row([-2]), ["fff"]);
    parent.visible = false;
    expectSame(own.row([-2]), ["000"]);
  });
  await check("three.js: one effect of a batch seeks, and another fires", async () => {
    using own = await stage();
    const scene = await Scene.parse(square("velocity = [1, 0, 0]"));
    const [first, second] = [await own.add(scene, -3), await own.add(scene, 3)];
    first.seek(3);
    expectSame(own.row([-3, 0, 3]), ["000", "fff", "fff"]);
    first.seek(0);
    second.fire("a", { count: 1, at: new THREE.Vector3(), tint: "#ff0000" });
    expectSame(own.row([-3, 0, 3]), ["fff", "f00", "fff"]);
  });
  await check("three.js: added light shows with no background, where a late effect or a clone is put and fired", async () => {
    using own = await stage();
    const first = await own.add(await Scene.parse(square(`blend = "add"`)));
    first.removeFromParent().setTint(0xff0000);
    expectSame(own.row([0]), ["000"]);
    const clone = first.clone().translateX(2.5);
    own.world.add(first.translateX(-2.5), clone);
    clone.fire("a", 1);
    expectSame(own.row([-2.5, 0, 2.5]), ["f00", "000", "f00"]);
    clone.dispose();
  });
  await check("three.js: the last events come before the end", async () => {
    using own = await stage({ autoUpdate: true });
    const effect = await own.add(await Scene.parse(`[[emitter]]\ncount = 20\nlife = 0.1\nreport = ["death"]`));
    const heard: string[] = [];
    effect.addEventListener("death", ({ type }) => heard.push(type));
    effect.addEventListener("finished", ({ type }) => heard.push(type));
    own.renderer.setAnimationLoop(() => own.renderer.render(own.world, own.camera));
    await until("end", () => heard.includes("finished"));
    expectSame(heard, [...Array(20).fill("death"), "finished"]);
  });
  await check("three.js: it runs by itself, and hits an object", async () => {
    using own = await stage({ autoUpdate: true });
    const effect = await own.add(await Scene.parse(SHOT));
    effect.setCollider("ball", new THREE.Object3D().translateX(1.5));
    let hit: { time: number; normal: number[] } | undefined;
    effect.addEventListener("collision", (event) => (hit ??= { time: event.time, normal: event.normal }));
    own.renderer.setAnimationLoop(() => own.renderer.render(own.world, own.camera));
    await until("event", () => hit);
    expect(hit && Math.abs(hit.time - 0.25) + Math.abs(hit.normal[0] + 1) < 1e-3, hit);
  });
  await check("three.js: a renderer on another device is refused", () =>
    expectRefusal(() => attach(new THREE.WebGPURenderer()), "createRenderer"));
  for (const [name, parameters] of Object.entries(SETUPS)) {
    await check(`three.js, ${name}: a mesh hides what is behind it`, async () => {
      using own = await stage(parameters);
      const scene = await Scene.parse(square());
      (await own.add(scene, -1, -1)).setTint("#ff0000");
      (await own.add(scene, 1, 1)).setTint(new THREE.Color("lime"));
      own.world.add(new THREE.Mesh(new THREE.PlaneGeometry(2, 2), new THREE.MeshBasicMaterial({ color: "blue" })));
      if (name === "straight on the canvas") own.renderer.outputColorSpace = THREE.LinearSRGBColorSpace;
      const pipeline = name === "post-processed" && new THREE.RenderPipeline(own.renderer, pass(own.world, own.camera));
      const found = own.row([-2.5, -1.5, -0.5, 0.5, 1.5, 2.5], pipeline ? () => pipeline.render() : undefined);
      expectSame(found, ["000", "f00", "00f", "0f0", "0f0", "000"]);
    });
  }
}
