// Formatting, lints and types. The types need a build.
import { run } from "./tools.mjs";

run("cargo", "fmt", "--all", "--check");
run("cargo", "clippy", "--locked", "--workspace", "--all-targets", "--", "--deny=warnings");
run("cargo", "clippy", "--locked", "--features=web", "--target=wasm32-unknown-unknown", "--", "--deny=warnings");
run("npx", "biome", "check", "--error-on-warnings", ".");
run("npx", "tsc");
