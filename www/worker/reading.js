// Files and camera frames to face records.
import * as core from "eigenfaces";
import { Slot } from "./held.js";

export { cleanName, compare, completeSettings, sampleFaces, toCsv } from "eigenfaces";

/** @typedef {Blob | core.Image} Source */

/**
 * Calls `read` with the source. A format that Rust cannot decode, such as AVIF or HEIC, goes through the browser.
 * @template T @param {Source} source @param {(image: core.Image) => Promise<T>} read
 */
async function decoded(source, read) {
  if (!(source instanceof Blob)) return read(source);
  core.checkLimits(source.size, 0, 0);
  try {
    return await read(new Uint8Array(await source.arrayBuffer()));
  } catch (error) {
    const isUnsupported = /** @type {core.EigenfacesError} */ (error).code === "unsupported";
    const bitmap = isUnsupported && (await createImageBitmap(source).catch(() => undefined));
    if (!bitmap) throw error;
    try {
      const { width, height } = bitmap;
      core.checkLimits(source.size, width, height);
      const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
        new OffscreenCanvas(width, height).getContext("2d")
      );
      context.drawImage(bitmap, 0, 0);
      const file = new Uint8Array(await source.arrayBuffer());
      return await read({ width, height, data: context.getImageData(0, 0, width, height).data, file });
    } finally {
      bitmap.close();
    }
  }
}

/** @param {Source} source @param {string} path @param {boolean} [whole] */
export const readPhoto = (source, path, whole) => decoded(source, (image) => core.readPhoto(image, path, whole));

/** @param {Source} source @param {string} path @param {number} previewSide */
export const readScene = (source, path, previewSide) =>
  decoded(source, (image) => core.readScene(image, path, previewSide));

/** @type {core.PhotoRecord[]} */
let opened = [];

/** @param {Blob} file */
export async function openGallery(file) {
  const gallery = core.Gallery.open(new Uint8Array(await file.arrayBuffer()));
  opened = gallery.photos();
  gallery.free();
}

/** The next of the opened gallery's photos, few enough not to hold up the page. */
export const takeOpened = () => opened.splice(0, 100);

/** @type {Slot<core.Enrolment>} */
const enrolment = new Slot();

/** @param {string} capture @param {ImageData} frame @param {number} seconds @param {boolean} shutter */
export async function enrol(capture, frame, seconds, shutter) {
  const own = await enrolment.for(capture, core.Enrolment.start);
  return { ...own.offer(frame, seconds, shutter), records: own.records() };
}
