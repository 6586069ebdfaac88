// The package and the crate, installed outside the checkout. What is installed from git is the last commit.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { build, createServer } from "vite";
import { ROOT } from "../../scripts/tools.mjs";
import { program, serve, setUp } from "../support/browser.js";
import { files, folderOf, ORL, range } from "../support/faces.js";

const { visit } = await setUp(after);
// Sharing the checkout's compiled dependencies saves minutes, and changes no result.
const plainEnvironment = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_local)/.test(name)),
  ),
  CARGO_TARGET_DIR: `${ROOT}target`,
};
const run = (cwd, command, args, env = plainEnvironment) => execFileSync(command, args, { cwd, env, encoding: "utf8" });
const examples = (page, language) =>
  [...readFileSync(`${ROOT}${page}`, "utf8").matchAll(new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``, "g"))].map(
    (match) => match[1],
  );

/** A project with a folder of photos and a probe, as the docs' examples expect. */
function project() {
  const folder = folderOf([
    { path: "package.json", bytes: '{ "type": "module" }' },
    ...files(range(31, 34), range(1, 4)).map(({ path, bytes }) => ({ path: `photos/${path}`, bytes })),
  ]);
  cpSync(`${ORL}/s34/8.pgm`, `${folder}/who.jpg`);
  return folder;
}

const IN_BROWSER = `import { Gallery, load, type Recognition } from "eigenfaces";
await load();
const bytes = new Uint8Array(await (await fetch(new URL("./who.jpg?no-inline", import.meta.url))).arrayBuffer());
const gallery = new Gallery();
await gallery.add([{ path: "Ada/1.pgm", bytes }]);
const result: Recognition = await (await gallery.train({ preset: "default" })).recognize(bytes);
document.body.textContent = "It is " + result.person;
// @ts-expect-error The types know the distances.
export const wrong = () => gallery.train({ distance: "far" });`;

async function check(t, folder, env) {
  assert.match(
    run(folder, "node", ["--input-type=module", "--eval", examples("docs/api.md", "js").join("\n")], env),
    /^s34\n/,
  );
  assert.ok(existsSync(`${folder}/node_modules/eigenfaces/NOTICE`));

  const server = spawn("npx", ["eigenfaces", "0"], { cwd: folder, env, detached: true });
  t.after(() => process.kill(-server.pid));
  const [url] = `${await once(server.stdout, "data")}`.match(/http\S+/);
  await (await visit(t, { url })).sample();

  writeFileSync(`${folder}/main.ts`, IN_BROWSER);
  writeFileSync(`${folder}/index.html`, '<body><script type="module" src="./main.ts"></script></body>');
  run(folder, `${ROOT}node_modules/.bin/tsc`, [
    "--strict",
    "--noEmit",
    "--module",
    "nodenext",
    "--target",
    "esnext",
    "main.ts",
  ]);
  const config = { root: folder, configFile: false, logLevel: "error" };
  await build({ ...config, base: "./" });
  const [built, developing] = [await serve(`${folder}/dist`), await (await createServer(config)).listen(0)];
  t.after(() => developing.close().then(built.close));
  for (const url of [built.url, developing.resolvedUrls.local[0]]) await (await visit(t, { url })).sees("It is Ada");
}

test("the tarball works with no Rust or Python", async (t) => {
  const [folder, tools] = [project(), folderOf()];
  for (const name of ["node", "npm", "npx", "sh"]) symlinkSync(program(name), join(tools, name));
  const env = { ...plainEnvironment, PATH: tools };
  const tarball = run(ROOT, "npm", ["pack", "--silent", `--pack-destination=${folder}`])
    .trim()
    .split("\n")
    .at(-1);
  run(folder, "npm", ["install", `./${tarball}`], env);
  await check(t, folder, env);
});

test("a git URL works", async (t) => {
  const folder = project();
  run(folder, "npm", ["install", `git+${pathToFileURL(ROOT)}`]);
  await check(t, folder, plainEnvironment);
});

test("the crate works as a git dependency", () => {
  const folder = project();
  const write = (path, text) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  };
  write(
    "Cargo.toml",
    `[package]\nname = "user"\nedition = "2024"\n[dependencies]\neigenfaces = { git = "${pathToFileURL(ROOT)}" }\n[profile.dev]\nopt-level = 2\ndebug = false\n[profile.dev.build-override]\nopt-level = 0\n`,
  );
  write("src/main.rs", examples("docs/api.md", "rust")[0]);
  cpSync(`${ROOT}Cargo.lock`, `${folder}/Cargo.lock`);
  for (const name of ["detector", "mesh", "sample"])
    write(name, execFileSync("gzip", ["-d"], { input: readFileSync(`${ROOT}pkg/${name}.bin`), maxBuffer: 1e7 }));
  assert.equal(run(folder, "cargo", ["run", "--quiet"]), 'Some("s34")\n');
});
