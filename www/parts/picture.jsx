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

/** The places in a row of crops, the gap between them, and their corners' radius; the last two in crop widths. */
const [PLACES, GAP, RADIUS] = [4, 1 / 16, 1 / 10];

/** @param {HTMLCanvasElement} canvas @param {ImageData[]} pictures all of one size @param {number} flagged */
function drawRow(canvas, pictures, flagged) {
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
  context.clearRect(0, 0, canvas.width, canvas.height);
  if (pictures.length === 0) return;
  const [{ width, height }, frames, flags] = [pictures[0], new Path2D(), new Path2D()];
  const pitch = Math.round(width * (1 + GAP));
  const size = { width: (PLACES - 1) * pitch + width, height };
  if (canvas.width !== size.width || canvas.height !== height) Object.assign(canvas, size);
  for (const [at, picture] of pictures.entries()) {
    context.putImageData(picture, at * pitch, 0);
    for (const path of at < flagged ? [frames, flags] : [frames])
      path.roundRect(at * pitch, 0, width, height, RADIUS * width);
  }
  if (flagged > 0) {
    Object.assign(context, {
      strokeStyle: getComputedStyle(canvas).getPropertyValue("--warning"),
      lineWidth: RADIUS * width,
    });
    context.stroke(flags);
  }
  context.globalCompositeOperation = "destination-in";
  context.fill(frames);
  context.globalCompositeOperation = "source-over";
}

/**
 * The first few of these faces on one canvas, because every canvas is a layer that the browser has to scroll.
 * @param {{ faces: Face[], flagged: number }} props the first `flagged` are outlined
 */
export function CropRow({ faces, flagged }) {
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const shown = faces.slice(0, PLACES);
  const ids = `${shown.map(({ id }) => id)}`;
  // Nobody's faces may linger under the next name.
  useLayoutEffect(() => () => canvas.current && drawRow(canvas.current, [], 0), [ids]);
  useEffect(() => {
    let isCurrent = true;
    Promise.all(shown.map(cropOf)).then(
      (crops) =>
        isCurrent &&
        canvas.current &&
        drawRow(
          canvas.current,
          crops.filter((crop) => crop !== undefined),
          flagged,
        ),
    );
    return () => {
      isCurrent = false;
    };
  }, [ids, flagged, trained.value]);
  return <canvas ref={canvas} class="thumbs" width={402} height={120} />;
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
