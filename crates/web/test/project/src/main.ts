import { checkCanvas } from "./canvas";
import { post } from "./harness";
import { checkLibrary } from "./library";
import { checkPlayground } from "./playground";
import { checkThree } from "./three";

/** Panics, uncaptured WebGPU errors and a lost device. */
const fatal = new Promise<never>((_, reject) => {
  addEventListener("error", (event) => reject(event.error ?? event.message));
  addEventListener("unhandledrejection", (event) => reject(event.reason));
});

try {
  await Promise.race([fatal, checkCanvas().then(checkThree).then(checkPlayground).then(checkLibrary)]);
} catch (error) {
  await post("fail", String(error));
}
await post("done");
