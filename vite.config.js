import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { defineConfig } from "vite";

/** Adds the notices, and the service worker with the list of files that make up this deployment. */
const finish = {
  name: "finish",
  writeBundle() {
    writeFileSync(
      "dist/NOTICE.txt",
      ["NOTICE", "LICENSE-MIT", "LICENSE-APACHE"].map((name) => readFileSync(name, "utf8")).join("\n\n"),
    );
    const files = [
      "index.html",
      "icon.svg",
      "NOTICE.txt",
      ...readdirSync("dist/assets").map((name) => `assets/${name}`),
    ];
    const version = files
      .reduce((hash, file) => hash.update(readFileSync(`dist/${file}`)), createHash("sha256"))
      .digest("hex")
      .slice(0, 16);
    const deployment = `const DEPLOYMENT = ${JSON.stringify({ version, files })};\n`;
    writeFileSync("dist/service-worker.js", deployment + readFileSync("www/service-worker.js", "utf8"));
  },
};

export default defineConfig({
  base: "./",
  publicDir: "www/public",
  plugins: [finish],
  oxc: { jsx: { importSource: "preact" } },
  worker: { format: "es" },
  build: {
    target: ["chrome111", "firefox115", "safari16.4"],
    assetsInlineLimit: 0,
    modulePreload: false,
    license: { fileName: "assets/licenses.md" },
  },
});
