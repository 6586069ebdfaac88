// Runs the Rust tests natively and as WebAssembly, then the package's and the page's.
import { readdirSync } from "node:fs";
import { needRustTarget, ROOT, run } from "./tools.mjs";

run("cargo", "test", "--locked");
needRustTarget("wasm32-wasip1");
run("cargo", "test", "--locked", "--lib", "--target=wasm32-wasip1");

const files = ["package", "browser"].flatMap((folder) =>
  readdirSync(`${ROOT}tests/${folder}`).map((name) => `tests/${folder}/${name}`),
);
run(process.execPath, "--test", "--test-concurrency=1", "--test-reporter=spec", ...files);
