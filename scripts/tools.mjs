// What the scripts share: running programs, and saying how to get a missing one.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
const WINDOWS = process.platform === "win32";

/** @param {string} message @returns {never} */
export function fail(message) {
  console.error(message);
  process.exit(1);
}

/**
 * What a program prints, or undefined if it is missing or fails.
 * @param {string} program @param {string[]} args
 */
export function ask(program, ...args) {
  const { status, stdout } = spawnSync(program, args, { cwd: ROOT, encoding: "utf8" });
  return status === 0 ? stdout : undefined;
}

/**
 * Runs a program in the project's folder, and stops if it fails. Its output goes to stderr while npm packs.
 * @param {string} program @param {string[]} args
 */
export function run(program, ...args) {
  const output = process.env.npm_lifecycle_event === "prepare" ? 2 : 1;
  const shell = WINDOWS && ["npm", "npx"].includes(program);
  const { status } = spawnSync(program, args, { cwd: ROOT, stdio: [0, output, 2], shell });
  if (status !== 0) fail(`Failed: ${program} ${args.join(" ")}`);
}

/** @param {string} target */
export function needRustTarget(target) {
  const installed = ask("rustup", "target", "list", "--installed");
  if (installed === undefined) fail("Rust is missing. Install rustup from https://rustup.rs, then try again.");
  if (!installed.includes(target)) run("rustup", "target", "add", target);
}

/** The name of a Python that has pip. */
export function python() {
  const found = ["python3", "python", "py"].find((name) => ask(name, "-m", "pip", "--version"));
  return found ?? fail("Python's pip is missing. Install Python 3 with pip from https://python.org, then try again.");
}

/** A Python with the peers that the tests and the benchmark compare with, set up on first use. */
export function peerPython() {
  const program = `${ROOT}.cache/peers/${WINDOWS ? "Scripts" : "bin"}/python`;
  if (ask(program, "--version") === undefined) run(python(), "-m", "venv", ".cache/peers");
  run(program, "-m", "pip", "install", "--quiet", "--requirement", "bench/requirements.txt");
  return program;
}
