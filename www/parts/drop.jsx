// Where files come in: by drop anywhere on the page, by paste, or by picker.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { pick, transferred } from "../files.js";
import { openGalleryFile } from "../importing.js";
import { access } from "../library.js";
import { runJob, tell } from "../notices.js";

/** @typedef {(files: import("../files.js").Dropped[]) => void} OnFiles */

/** The zones on the page. A drop or a paste outside them all goes to the last one's `onStrayFiles`. @type {{ current: OnFiles }[]} */
const zones = [];

/** A gallery file opens wherever it comes in. @param {import("../files.js").Dropped[]} files @param {OnFiles | undefined} onFiles */
function handOn(files, onFiles) {
  if (access.peek() !== "open") tell("error", { text: "This tab does not have the gallery, so it takes no files." });
  else if (files.length === 1 && files[0].path.endsWith(".faces")) {
    location.hash = "#/people";
    openGalleryFile(files);
  } else if (onFiles) onFiles(files);
  else tell("error", { text: "This view takes no files. To add photos, drop them on People." });
}

/** @param {Event} event @param {DataTransfer | null} transfer @param {OnFiles | undefined} onFiles */
function receive(event, transfer, onFiles) {
  if (!transfer?.types.includes("Files")) return;
  // Otherwise the browser leaves the page to show the file.
  event.preventDefault();
  event.stopPropagation();
  runJob(async (signal, onProgress) => {
    const slow = setTimeout(onProgress, 300, "Listing files", 0, 0);
    handOn(await transferred(transfer, signal).finally(() => clearTimeout(slow)), onFiles);
  }, "The drop was cancelled.");
}

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => receive(event, event.dataTransfer, zones.at(-1)?.current));
addEventListener("paste", (event) => receive(event, event.clipboardData, zones.at(-1)?.current));

/** Takes the drops and pastes outside every zone, unless a later caller does. @param {OnFiles} onFiles */
export function useStrayFiles(onFiles) {
  const zone = useRef(onFiles);
  zone.current = onFiles;
  useLayoutEffect(() => {
    zones.push(zone);
    return () => zones.splice(zones.indexOf(zone), 1);
  }, []);
}

/**
 * @param {{ title: string, takes: "file" | "files" | "folder", onFiles: OnFiles, onStrayFiles?: OnFiles, hint?: string, isLarge?: boolean,
 *   first?: import("preact").ComponentChildren, children?: import("preact").ComponentChildren }} props
 */
export function DropZone({ title, takes, onFiles, onStrayFiles = onFiles, hint, isLarge, first, children }) {
  const [isOver, setOver] = useState(false);
  useStrayFiles(onStrayFiles);
  const choose = (/** @type {typeof takes} */ what) =>
    pick(what).then((files) => files.length > 0 && handOn(files, onFiles));
  return (
    <section
      class={`drop${isLarge ? " large" : ""}${isOver ? " over" : ""}`}
      aria-label={title}
      onDragOver={() => setOver(true)}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        setOver(false);
        receive(event, event.dataTransfer, onFiles);
      }}
    >
      <div>
        <p class="title">{title}</p>
        {hint && <p class="note">{hint}</p>}
      </div>
      <div class="row">
        {first}
        {takes === "folder" && (
          <button type="button" onClick={() => choose("folder")}>
            Choose a folder
          </button>
        )}
        <button type="button" onClick={() => choose(takes === "file" ? "file" : "files")}>
          {takes === "file" ? "Choose a photo" : "Choose photos"}
        </button>
        {children}
      </div>
    </section>
  );
}
