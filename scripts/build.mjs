// Installs what is missing, then builds the package (pkg/) and the page (dist/).
import { createHash } from "node:crypto";
import { appendFileSync, copyFileSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { ask, fail, needRustTarget, python, ROOT, run } from "./tools.mjs";

process.chdir(ROOT);
if (!process.getBuiltinModule) fail("Node is too old. Install Node 20.19 or later from https://nodejs.org.");
needRustTarget("wasm32-unknown-unknown");
if (!existsSync(".cache/orl")) python();

/** @param {string} path */
const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
// When npm itself calls this as `prepare`, it has installed everything already.
const isInstalling = process.env.npm_lifecycle_event === "prepare" && existsSync("node_modules/vite");
if (!isInstalling && changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json")) {
  run("npm", "ci", "--include=dev", "--ignore-scripts", "--no-dry-run");
}

run("cargo", "build", "--locked", "--release", "--lib", "--features=web", "--target=wasm32-unknown-unknown");
const targetFolder = JSON.parse(ask("cargo", "metadata", "--no-deps", "--format-version=1") ?? "{}").target_directory;
const wasm = `${targetFolder}/wasm32-unknown-unknown/release/eigenfaces.wasm`;

const inputs = [wasm, "www/package/index.js", "scripts/assets.mjs", "package-lock.json"];
const stamp = inputs.reduce((hash, path) => hash.update(readFileSync(path)), createHash("sha256")).digest("hex");
const STAMP = ".cache/package-stamp";
if (!existsSync("pkg/sample.bin") || !existsSync(STAMP) || readFileSync(STAMP, "utf8") !== stamp) {
  mkdirSync(".cache", { recursive: true });
  run("cargo", "run", "--locked", "--package=bindgen", "--profile=tool", "--", wasm, "pkg");
  copyFileSync("www/package/index.js", "pkg/index.js");
  run(
    "npx",
    "tsc",
    "--ignoreConfig",
    "--allowJs",
    "--noCheck",
    "--declaration",
    "--emitDeclarationOnly",
    "pkg/index.js",
  );
  appendFileSync("pkg/index.d.ts", 'export type * from "./core.js";\n');
  await (await import("./assets.mjs")).prepareAssets();
  writeFileSync(STAMP, stamp);
}
await (await import("vite")).build({ logLevel: "warn" });
