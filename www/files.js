// Files in from drops and pickers, and out as downloads.
import { aside } from "./bridge.js";

/** A file with its path. One that could not be opened has none. @typedef {{ path: string, file?: File }} Dropped */

/** @param {Dropped[]} files */
const inOrder = (files) => {
  const { compare } = new Intl.Collator("en", { numeric: true });
  return files.sort((a, b) => compare(a.path, b.path));
};

/** @param {FileSystemEntry} entry @returns {Promise<Dropped[]>} */
async function filesUnder(entry) {
  const path = entry.fullPath.slice(1);
  try {
    if (entry.isFile)
      return [
        {
          path,
          file: await new Promise((resolve, reject) =>
            /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
          ),
        },
      ];
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    const found = [];
    // A reader gives at most 100 entries a call.
    for (;;) {
      const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
      if (entries.length === 0) return found;
      for (const files of await Promise.all(entries.map(filesUnder))) found.push(...files);
    }
  } catch {
    return [{ path }];
  }
}

/** Call this inside the drop or paste handler: after any await, the browser has emptied the list. @param {DataTransfer} transfer */
export async function transferred(transfer) {
  const items = [...transfer.items]
    .filter(({ kind }) => kind === "file")
    .map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  const lists = items.map((item) =>
    item instanceof File ? [{ path: item.name, file: item }] : item ? filesUnder(item) : [],
  );
  return inOrder((await Promise.all(lists)).flat());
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
