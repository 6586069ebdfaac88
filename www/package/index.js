// The package's entry. The build copies it to pkg/, beside the bindings (core.js) and the assets.
import init, { setAssetSource } from "./core.js";

export {
  checkLimits,
  cleanName,
  compare,
  completeSettings,
  detect,
  Eigenfaces,
  Enrolment,
  Experiment,
  Gallery,
  Model,
  Morph,
  readPhoto,
  readScene,
  Study,
  sampleFaces,
  toCsv,
  Watcher,
} from "./core.js";

// Spelt out one by one, so that bundlers find them.
const WASM = new URL("./core_bg.wasm", import.meta.url);
const ASSETS = {
  detector: new URL("./detector.bin", import.meta.url),
  mesh: new URL("./mesh.bin", import.meta.url),
  sample: new URL("./sample.bin", import.meta.url),
};

/** @param {URL} url */
async function open(url) {
  const response =
    url.protocol === "file:"
      ? new Response(await process.getBuiltinModule("node:fs/promises").readFile(url), {
          headers: { "content-type": "application/wasm" },
        })
      : await fetch(url).catch(() => undefined);
  if (response?.ok) return response;
  const message = `${url.pathname.split("/").pop()} could not be loaded. Check the connection, and reload.`;
  throw Object.assign(new Error(message), { code: "unavailable" });
}

/**
 * Assets are stored gzipped, because static hosts compress only the types that they know.
 * @param {keyof typeof ASSETS} name
 */
async function readAsset(name) {
  const stream = (await open(ASSETS[name])).body?.pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** @type {Promise<void> | undefined} */
let loading;

/** Loads the WebAssembly code. Await it before any other call. The networks and sample faces load when first needed. */
export function load() {
  loading ??= init({ module_or_path: open(WASM) }).then(
    () => setAssetSource(readAsset),
    (error) => {
      loading = undefined;
      throw error;
    },
  );
  return loading;
}
