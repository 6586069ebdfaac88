// The benchmark. Usage: npm run bench [-- GROUP…]. docs/figures.md gives the method.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { basename, dirname } from "node:path";
import { gzipSync } from "node:zlib";
import { Gallery, load } from "../pkg/index.js";
import { fail, ROOT } from "../scripts/tools.mjs";
import { pgm } from "../tests/support/faces.js";
import { filesIn, inBrowser, inputs, middleOf, native, stopwatch, throughPage } from "./harness.mjs";
import { scale, soak, views } from "./page.mjs";

const time = (ms) => (ms >= 2000 ? `${(ms / 1000).toFixed(1)} s` : `${ms.toFixed(ms < 20 ? 1 : 0)} ms`);
const cell = ({ ms, mb, note }) =>
  [ms !== undefined && time(ms), mb && `${mb.toFixed(0)} MB`, note].filter(Boolean).join(", ");

/** Prints a line for each peer. A ratio under 1 is a loss. */
function row(work, ours, peers = { "": undefined }) {
  for (const [index, [name, peer]] of Object.entries(peers).entries()) {
    const versus = peer ? [`${name}: ${cell(peer)}`, `${(peer.ms / ours.ms).toFixed(1)}×`] : ["", ""];
    console.log(`| ${[...(index === 0 ? [work, cell(ours)] : ["", ""]), ...versus].join(" | ")} |`);
  }
}

const ours = (job, paths, ...args) => middleOf(3, () => inBrowser("ours", job, paths, ...args));

/** Aligned grey crops for both sides: of the photos in $LFW, a folder a person, or else of a made set of that shape. */
async function alignedCrops() {
  await load();
  const [gallery, folder] = [new Gallery(), `${ROOT}.cache/bench/crops`];
  rmSync(folder, { recursive: true, force: true });
  for (const [index, path] of filesIn(process.env.LFW ?? inputs("news")).entries()) {
    const [{ width, height, data }] = await gallery.crops([readFileSync(path)]);
    const grey = Uint8ClampedArray.from(
      { length: width * height },
      (_, at) => 0.299 * data[4 * at] + 0.587 * data[4 * at + 1] + 0.114 * data[4 * at + 2],
    );
    const person = `${folder}/${basename(dirname(path))}`;
    mkdirSync(person, { recursive: true });
    writeFileSync(`${person}/${index % 10 < 5 ? "train" : "test"}${index}.pgm`, pgm({ width, height, grey }));
  }
  return folder;
}

const groups = {
  async pixels() {
    const shapes = [
      ["grey", 400, [92, 112], false],
      ["herrero", 480, [120, 165], true],
      ["odd", 30, [77, 101], true],
      ["large", 2400, [168, 192], false],
    ];
    for (const [set, count, size, color] of shapes) {
      const folder = inputs(set);
      const solvers = set === "large" ? ["randomized"] : ["randomized", "arpack", "full"];
      const [[solver, fastest]] = solvers
        .map((name) => [name, native(`scikit:${name}`, folder)])
        .sort((a, b) => a[1].ms - b[1].ms);
      const peers = {
        ...(set !== "large" && { OpenCV: native("opencv", folder) }),
        [`scikit-learn, ${solver}`]: fastest,
        "NumPy by hand": native("numpy", folder),
      };
      // The peers set no threshold, so neither do we.
      row(
        `Pixel training, ${count} × ${size.join("×")} ${color ? "RGB" : "grey"}`,
        await ours("pixels", filesIn(folder), { size, color, threshold: 1 }),
        peers,
      );
      row("The same, with thresholds calibrated", await inBrowser("ours", "pixels", filesIn(folder), { size, color }));
    }
  },
  async recognizer() {
    const folder = await alignedCrops();
    row(
      `Default recognizer: train on 395 ${process.env.LFW ? "LFW" : "made"} crops, calibrate, name 395`,
      await ours("recognizer", filesIn(folder)),
      { "OpenCV LBPH": native("lbph", folder) },
    );
  },
  async herrero() {
    row("Herrero's 30 folds, two cores", await ours("herrero", filesIn(inputs("herrero"))), {
      "scikit-learn": native("herrero", inputs("herrero")),
    });
  },
  async photos() {
    const folder = inputs("folder");
    const drop = () =>
      throughPage(async (user) => ({ ms: await stopwatch(user, () => user.drop(folder), ".status", "Trained") }));
    row("200 photos of 640×480 to a usable model, through the page", await middleOf(3, drop), {
      "face-api": await inBrowser("face-api", "folder", filesIn(folder)),
    });
    row("A 250×250 JPEG to features and a name, one worker", await ours("read", filesIn(inputs("news")).slice(0, 100)));
    row("Find every face in 640×480", await ours("detection", filesIn(folder).slice(0, 1)));
    row("Find every face in 12 MP", await ours("detection", filesIn(inputs("phone")).slice(0, 1)));
  },
  async camera() {
    const paths = filesIn(inputs("folder")).slice(0, 10);
    const peers = { "face-api": await middleOf(3, () => inBrowser("face-api", "camera", paths)) };
    row("A 640×480 frame to its verdict, from cold", await ours("camera", paths, false), peers);
    row("The same while tracking", await ours("camera", paths, true), peers);
  },
  async search() {
    row("Face-space search, 640×480, seven scales", await ours("search", filesIn(inputs("folder"))), {
      "OpenCV matchTemplate": native("search", inputs("folder")),
    });
  },
  download() {
    const names = ["index.html", "icon.svg", ...readdirSync(`${ROOT}dist/assets`).map((name) => `assets/${name}`)];
    const page = readFileSync(`${ROOT}dist/index.html`, "utf8");
    const size = (isPart) => ({
      note: `${Math.round(names.filter(isPart).reduce((sum, name) => sum + gzipSync(readFileSync(`${ROOT}dist/${name}`)).length, 0) / 1000)} kB`,
    });
    row(
      "Download before the page is usable, gzipped",
      size((name) => name === "index.html" || page.includes(name)),
    );
    row(
      "All code and networks",
      size((name) => !name.includes("sample")),
    );
    row(
      "Sample faces",
      size((name) => name.includes("sample")),
    );
  },
  views: () => views(row),
  scale: () => scale(row),
  soak: () => soak(row),
};

const asked = process.argv.slice(2);
if (!asked.every((name) => Object.hasOwn(groups, name))) fail(`The groups are: ${Object.keys(groups).join(", ")}.`);
console.log(`${cpus().length} × ${cpus()[0].model}\n\n| Work | Ours | Peer | Ratio |\n|---|---|---|---|`);
// The soak takes over ten minutes, so it runs only when asked for.
for (const name of asked.length > 0 ? asked : Object.keys(groups).filter((name) => name !== "soak"))
  await groups[name]();
