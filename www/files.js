// Files in from drops and pickers, and out as downloads.
import { aside } from "./bridge.js";

/** A file with its path. One that could not be opened has none. @typedef {{ path: string, file?: File }} Dropped */

/** With `2` before `10`. A collator would hold up the page on thousands of paths. @param {Dropped[]} files */
const inOrder = (files) =>
  files
    .map((file) => ({ file, key: file.path.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(12, "0")) }))
    .sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key))
    .map(({ file }) => file);

/**
 * Adds the files among these entries, and under them, to `found`. Folders go one at a time: the answers to
 * thousands of requests at once would hold up the page.
 * @param {FileSystemEntry[]} entries @param {Dropped[]} found @param {AbortSignal} signal
 */
async function gather(entries, found, signal) {
  /** @param {FileSystemEntry} entry @returns {Promise<Dropped>} */
  const open = (entry) => {
    const path = entry.fullPath.slice(1);
    return new Promise((resolve) =>
      /** @type {FileSystemFileEntry} */ (entry).file(
        (file) => resolve({ path, file }),
        () => resolve({ path }),
      ),
    );
  };
  found.push(...(await Promise.all(entries.filter(({ isFile }) => isFile).map(open))));
  for (const folder of entries.filter(({ isDirectory }) => isDirectory)) {
    const reader = /** @type {FileSystemDirectoryEntry} */ (folder).createReader();
    // A reader gives at most 100 entries a call.
    while (!signal.aborted) {
      /** @type {FileSystemEntry[] | undefined} */
      const part = await new Promise((resolve) => reader.readEntries(resolve, () => resolve(undefined)));
      if (!part) found.push({ path: folder.fullPath.slice(1) });
      if (!part?.length) break;
      await gather(part, found, signal);
    }
  }
}

/**
 * Call this inside the drop or paste handler: after any await, the browser has emptied the list.
 * @param {DataTransfer} transfer @param {AbortSignal} signal
 */
export async function transferred(transfer, signal) {
  const items = [...transfer.items]
    .filter(({ kind }) => kind === "file")
    .map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  /** @type {Dropped[]} */
  const found = items.flatMap((item) => (item instanceof File ? { path: item.name, file: item } : []));
  await gather(
    items.flatMap((item) => (item instanceof File ? [] : (item ?? []))),
    found,
    signal,
  );
  signal.throwIfAborted();
  return inOrder(found);
}

/** Opens the browser's picker. @param {"file" | "files" | "folder"} what @returns {Promise<Dropped[]>} */
export function pick(what) {
  const input = Object.assign(document.createElement("input"), {
    type: "file",
    hidden: true,
    multiple: what !== "file",
    webkitdirectory: what === "folder",
  });
  // Safari drops the change event of an input that is not in the document.
  document.body.append(input);
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => {
      resolve(inOrder([...(input.files ?? [])].map((file) => ({ path: file.webkitRelativePath || file.name, file }))));
      input.remove();
    };
    input.click();
  });
}

/** Users' text as one harmless part of a file name. @param {string} text */
export const safeName = (text) =>
  [...text.replace(/[\p{Cc}\p{Cf}<>:"/\\|?*]/gu, "_").replace(/^[. ]+/, "")].slice(0, 60).join("") || "_";

/** @param {BlobPart | Uint8Array} content @param {string} name @param {string} ending */
export function download(content, name, ending) {
  const href = URL.createObjectURL(new Blob([/** @type {BlobPart} */ (content)], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: `${safeName(name)}.${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {(string | number | null | undefined)[][]} rows @param {string} name */
export const downloadCsv = async (rows, name) => download(await aside((api) => api.toCsv(rows)), name, "csv");

/** @param {number} width @param {number} height @param {ImageData} [picture] */
export function newCanvas(width, height, picture) {
  const canvas = new OffscreenCanvas(Math.max(1, Math.round(width)), Math.max(1, Math.round(height)));
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    canvas.getContext("2d", { willReadFrequently: true })
  );
  if (picture) context.putImageData(picture, 0, 0);
  return context;
}

/** @param {ImageData} picture */
export const canvasOf = (picture) => newCanvas(picture.width, picture.height, picture).canvas;

/** @param {ImageData} picture @param {string} name */
export const downloadPng = async (picture, name) => download(await canvasOf(picture).convertToBlob(), name, "png");
