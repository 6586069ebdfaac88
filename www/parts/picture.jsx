// Pictures on the page: any pixels, a face as the recognizer frames it, and boxes over a scene.
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { ask, trained } from "../engine.js";
import { downloadPng } from "../files.js";
import { settings } from "../library.js";
import { DownloadButton } from "./controls.jsx";

/** @import { ComponentChildren as Children } from "preact" */
/** @typedef {{ id: string, record: Uint8Array }} Face */

/** With no `label`, it is decoration. @param {{ picture: ImageData | null | undefined, label?: string, class?: string }} props */
export function Picture({ picture, label, class: kind = "face" }) {
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  useLayoutEffect(() => {
    if (!canvas.current) return;
    Object.assign(canvas.current, { width: picture?.width ?? 96, height: picture?.height ?? 120 });
    if (picture) canvas.current.getContext("2d", { willReadFrequently: true })?.putImageData(picture, 0, 0);
  }, [picture]);
  return (
    <canvas ref={canvas} class={kind} {...(label ? { role: "img", "aria-label": label } : { "aria-hidden": true })} />
  );
}

/** A captioned picture that can be downloaded. @param {{ picture: ImageData | undefined, label: string, children?: Children }} props */
export const Figure = ({ picture, label, children }) => (
  <figure>
    <Picture picture={picture} label={label} />
    <figcaption>
      <span>{children ?? label}</span>
      <DownloadButton label={label} onClick={() => picture && downloadPng(picture, label)} />
    </figcaption>
  </figure>
);

const MOST_CROPS = 1000;
const CROPS_A_CALL = 40;
/** For the current model, the least recently used first. @type {Map<string, Promise<ImageData | undefined>>} */
const crops = new Map();
/** @type {{ face: Face, resolve: (crop: ImageData | undefined) => void }[]} */
const wanted = [];
trained.subscribe(() => crops.clear());
let isFetching = false;

/** The latest wishes come first, since the earlier ones may have scrolled out of sight. */
async function fetchCrops() {
  while (wanted.length > 0) {
    const part = wanted.splice(-CROPS_A_CALL);
    const framing = trained.peek()?.settings ?? settings.peek();
    const pictures = await ask((api) =>
      api.crops(
        part.map(({ face }) => face.record),
        framing,
      ),
    ).catch(() => []);
    for (const [index, { resolve }] of part.entries()) resolve(pictures[index]);
  }
  isFetching = false;
}

/** A face as the recognizer frames it. @param {Face} face */
export function cropOf(face) {
  const crop = crops.get(face.id) ?? new Promise((resolve) => wanted.push({ face, resolve }));
  crops.delete(face.id);
  crops.set(face.id, crop);
  if (crops.size > MOST_CROPS) crops.delete(crops.keys().next().value ?? "");
  if (!isFetching) queueMicrotask(fetchCrops);
  isFetching = true;
  return crop;
}

/** @param {{ face: Face | undefined, label?: string }} props */
export function Crop({ face, label }) {
  const [picture, setPicture] = useState(/** @type {ImageData | undefined} */ (undefined));
  useEffect(() => {
    let isCurrent = true;
    Promise.resolve(face && cropOf(face)).then((crop) => isCurrent && setPicture(crop));
    return () => {
      isCurrent = false;
    };
  }, [face?.id, trained.value]);
  return <Picture picture={picture} label={label} />;
}

/** @typedef {{ box: import("eigenfaces").Rect, label?: string, isKnown?: boolean, onClick?: () => void }} Mark */

/**
 * Boxes over a picture of this size. In a mirrored one the boxes follow, and the labels still read normally.
 * @param {{ marks: Mark[], width: number, height: number, mirrored?: boolean }} props
 */
export function Marks({ marks, width, height, mirrored }) {
  return marks.map(({ box, label, isKnown, onClick }, index) => {
    const left = mirrored ? width - box.x - box.width : box.x;
    const style = {
      left: `${(100 * left) / width}%`,
      top: `${(100 * box.y) / height}%`,
      width: `${(100 * box.width) / width}%`,
      height: `${(100 * box.height) / height}%`,
    };
    const [kind, text] = [isKnown ? "mark known" : "mark", label && <span>{label}</span>];
    return onClick ? (
      <button key={index} type="button" class={kind} style={style} onClick={onClick}>
        {text}
      </button>
    ) : (
      <div key={index} class={kind} style={style}>
        {text}
      </div>
    );
  });
}
