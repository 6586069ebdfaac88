// Test images, made from the sample faces that the build leaves in .cache/orl.
// People 31 to 40 are not among the background faces, so they play owner and stranger.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ORL = fileURLToPath(new URL("../../.cache/orl", import.meta.url));
export const range = (first, last) => Array.from({ length: last - first + 1 }, (_, at) => first + at);

/** A PGM file's bytes. */
export const photo = (person, number) => new Uint8Array(readFileSync(`${ORL}/s${person}/${number}.pgm`));

/** Files for `gallery.add`. Two of the 400 photos are missing. */
export const files = (people, numbers) =>
  people.flatMap((person) =>
    numbers
      .filter((number) => existsSync(`${ORL}/s${person}/${number}.pgm`))
      .map((number) => ({ path: `s${person}/${number}.pgm`, bytes: photo(person, number) })),
  );

export const greyOf = (person, number) => ({ width: 92, height: 112, grey: photo(person, number).subarray(-92 * 112) });

/** Grey images on a plain ground, each `{ image, x, y, zoom, angle, gain, mirror }` with its centre at x and y. */
export function compose(parts, width = 640, height = 480) {
  const grey = new Uint8ClampedArray(width * height).fill(60);
  for (const { image, x = width / 2, y = height / 2, zoom = 1, angle = 0, gain = 1, mirror = false } of parts) {
    const [cos, sin] = [Math.cos(angle) / zoom, Math.sin(angle) / zoom];
    const reach = Math.ceil((zoom * Math.hypot(image.width, image.height)) / 2);
    const at = (u, v) => image.grey[Math.min(v, image.height - 1) * image.width + Math.min(u, image.width - 1)];
    for (let row = Math.max(0, Math.floor(y - reach)); row < Math.min(height, y + reach); row++) {
      for (let column = Math.max(0, Math.floor(x - reach)); column < Math.min(width, x + reach); column++) {
        const [dx, dy] = [column + 0.5 - x, row + 0.5 - y];
        const [across, down] = [
          (mirror ? -1 : 1) * (dx * cos + dy * sin) + image.width / 2,
          dy * cos - dx * sin + image.height / 2,
        ];
        if (across < 0 || down < 0 || across > image.width || down > image.height) continue;
        const [u, v] = [Math.max(0, across - 0.5), Math.max(0, down - 0.5)];
        const line = (v) => at(Math.floor(u), v) * (1 - (u % 1)) + at(Math.floor(u) + 1, v) * (u % 1);
        grey[row * width + column] = gain * (line(Math.floor(v)) * (1 - (v % 1)) + line(Math.floor(v) + 1) * (v % 1));
      }
    }
  }
  return { width, height, grey };
}

/** One sample face, as a webcam would see it. */
export const portrait = (person, number, more) => compose([{ image: greyOf(person, number), zoom: 2.6, ...more }]);

export const pgm = ({ width, height, grey }) =>
  new Uint8Array(Buffer.concat([Buffer.from(`P5 ${width} ${height} 255\n`), Buffer.from(grey)]));

/** In the shape of an ImageData. `tint` multiplies red, green and blue. */
export function pixels({ width, height, grey }, tint = [1, 1, 1]) {
  const data = new Uint8ClampedArray(4 * grey.length).fill(255);
  for (let at = 0; at < grey.length; at++)
    for (let channel = 0; channel < 3; channel++) data[4 * at + channel] = grey[at] * tint[channel];
  return { width, height, data };
}

/** A video for Chromium's fake camera, which shows each image for `hold` of its 30 frames a second. */
export function y4m(images, hold = 1) {
  const { width, height } = images[0];
  const chroma = Buffer.alloc((width * height) / 2, 128);
  const frame = ({ grey }) =>
    Buffer.concat([Buffer.from("FRAME\n"), Buffer.from(grey.map((value) => 16 + (value * 219) / 255)), chroma]);
  return Buffer.concat([
    Buffer.from(`YUV4MPEG2 W${width} H${height} F30:1 Ip A1:1 C420jpeg\n`),
    ...images.flatMap((image) => Array(hold).fill(frame(image))),
  ]);
}

/** A new folder with these files, which goes when the process ends. */
export function folderOf(entries = []) {
  const folder = mkdtempSync(join(tmpdir(), "eigenfaces-"));
  process.setMaxListeners(0).on("exit", () => rmSync(folder, { recursive: true, force: true }));
  for (const { path, bytes } of entries) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
  return folder;
}
