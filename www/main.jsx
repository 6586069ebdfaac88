import { render } from "preact";
import { App } from "./app.jsx";
import { startEngine, warmUp } from "./engine.js";
import { claim } from "./library.js";
import { tell } from "./notices.js";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/controls.css";
import "./styles/pictures.css";
import "./styles/results.css";
import "./styles/views.css";

/** A module with one SIMD instruction. */
const SIMD = [
  0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 10, 1, 8, 0, 65, 0, 253, 15, 253, 98, 11,
];

/** Keeps the page for offline use, and offers a new deployment once all of it has arrived. */
async function keepOffline() {
  const registration = await navigator.serviceWorker.register("service-worker.js");
  const offer = () => {
    const next = registration.waiting;
    if (next && navigator.serviceWorker.controller)
      tell("update", { text: "A new version is ready.", action: ["Reload", () => next.postMessage("take over")] });
  };
  const watch = () => registration.installing?.addEventListener("statechange", offer);
  registration.addEventListener("updatefound", watch);
  watch();
  offer();
  let hadOne = Boolean(navigator.serviceWorker.controller);
  navigator.serviceWorker.addEventListener("controllerchange", () => {
    // The old version's files are gone, so every tab moves on.
    if (hadOne) location.reload();
    hadOne = true;
  });
}

// Where anything is missing, the explanation in index.html stays.
if (
  globalThis.WebAssembly?.validate(new Uint8Array(SIMD)) &&
  "OffscreenCanvas" in globalThis &&
  "DecompressionStream" in globalThis
) {
  const root = /** @type {HTMLElement} */ (document.getElementById("app"));
  root.replaceChildren();
  render(<App />, root);
  startEngine();
  claim();
  warmUp();
  // Plain http and some private windows have no service workers; the page then works online only.
  keepOffline().catch(() => {});
}
