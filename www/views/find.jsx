// Find: every face in a picture, by the detector or by the UW report's face-space search.
import { signal } from "@preact/signals";
import { zipSync } from "fflate";
import { useState } from "preact/hooks";
import { aside } from "../bridge.js";
import { ask, expectation, people } from "../engine.js";
import { canvasOf, download, newCanvas, safeName } from "../files.js";
import { addOrFail } from "../importing.js";
import { complain, runJob } from "../notices.js";
import { SnapshotButton } from "../parts/camera.jsx";
import { NameForm } from "../parts/choosing.jsx";
import { Check, Choice, Dialog, NumberField, Panel } from "../parts/controls.jsx";
import { DropZone } from "../parts/drop.jsx";
import { useAnnouncement, useAnswer } from "../parts/hooks.js";
import { Crop, Marks, Picture } from "../parts/picture.jsx";
import { labelOf, plural, REASONS } from "../words.js";

/** @import { Rect, Scene, SceneFace } from "eigenfaces" */
/** A box in the preview's pixels. @typedef {{ box: Rect, label: string, isKnown: boolean, face?: SceneFace, reason?: import("eigenfaces").Reason }} Finding */

const scene = signal(/** @type {Scene | undefined} */ (undefined));
/** The search sees the picture at no more than this many pixels a side, so that its scales mean the same for any camera. */
const SEARCH_SIDE = 640;
/** The side of the UW report's eigenfaces. */
const WINDOW = 25;

/** @param {File | ImageData | Promise<ImageData> | undefined} source @param {string} path */
const open = (source, path) =>
  runJob(async (signal, onProgress) => {
    onProgress("Finding faces", 0, 0);
    const image = await source;
    const found = image && (await aside((api) => api.readScene(image, path, 2048)));
    if (!signal.aborted) scene.value = found;
  }, "");

/** Five sample photos that no gallery holds, side by side: four known people and a stranger. */
async function sampleGroup() {
  const { unseen, strangers } = await aside((api) => api.sampleFaces());
  const context = newCanvas(1280, 560);
  context.fillStyle = "#3a3a3a";
  context.fillRect(0, 0, 1280, 560);
  for (const [index, { record, path }] of [unseen[1], unseen[5], strangers[0], unseen[12], unseen[20]].entries()) {
    const { preview } = await aside((api) => api.readScene(record, path, 256));
    context.drawImage(canvasOf(preview), 60 + 240 * index, index % 2 ? 250 : 90, 2 * preview.width, 2 * preview.height);
  }
  return context.getImageData(0, 0, 1280, 560);
}

/** @param {Rect} box @param {number} factor */
const scaled = ({ x, y, width, height }, factor) => ({
  x: x * factor,
  y: y * factor,
  width: width * factor,
  height: height * factor,
});

/** A part of a picture, at this zoom. @param {ImageData} picture @param {Rect} box */
function cut(picture, { x, y, width, height }, zoom = 1) {
  const context = newCanvas(width * zoom, height * zoom);
  context.imageSmoothingQuality = "high";
  context.drawImage(canvasOf(picture), x, y, width, height, 0, 0, context.canvas.width, context.canvas.height);
  return context;
}

/** @param {OffscreenCanvasRenderingContext2D} context */
const pixels = (context) => context.getImageData(0, 0, context.canvas.width, context.canvas.height);

/** @param {ImageData} picture @param {Finding[]} findings */
async function downloadMarked(picture, findings) {
  const context = newCanvas(picture.width, picture.height, picture);
  const size = Math.max(12, picture.width / 60);
  [context.font, context.lineWidth] = [`600 ${size}px system-ui, sans-serif`, size / 7];
  for (const { box, label, isKnown } of findings) {
    context.fillStyle = context.strokeStyle = isKnown ? "#3f5bd9" : "#555b66";
    context.strokeRect(box.x, box.y, box.width, box.height);
    context.fillRect(box.x, box.y + box.height, context.measureText(label).width + size, 1.5 * size);
    context.fillStyle = "#fff";
    context.fillText(label, box.x + size / 2, box.y + box.height + 1.1 * size);
  }
  download(await context.canvas.convertToBlob(), "faces", "png");
}

/** @param {ImageData} picture @param {Finding[]} findings */
async function downloadCrops(picture, findings) {
  const files = findings.map(async ({ box, label }, index) => [
    `${index + 1} ${safeName(label)}.png`,
    new Uint8Array(await (await cut(picture, box).canvas.convertToBlob()).arrayBuffer()),
  ]);
  download(zipSync(Object.fromEntries(await Promise.all(files)), { level: 0 }), "faces", "zip");
}

/** @typedef {Required<import("eigenfaces").SearchOptions>} Options */

/** The search starts out looking for faces as many and as large as those that the detector found. @param {Scene} shown @returns {Options} */
function firstOptions({ faces, width, height }) {
  const shrink = Math.min(1, SEARCH_SIDE / Math.max(width, height));
  const scales = faces.flatMap(({ box }) => (box ? WINDOW / (box.width * shrink) : []));
  const rounded = (/** @type {number} */ scale) => Math.min(2, Math.max(0.01, Math.round(100 * scale) / 100));
  const [minScale, maxScale] =
    scales.length > 0 ? [0.8 * Math.min(...scales), 1.1 * Math.max(...scales)].map(rounded) : [0.15, 0.65];
  const count = Math.min(100, Math.max(1, scales.length));
  return { count, minScale, maxScale, scaleStep: rounded((maxScale - minScale) / 6), overlap: 0.2 };
}

/** @param {{ options: Options, onChange: (options: Options) => void }} props */
function SearchControls({ options, onChange }) {
  const field = (/** @type {keyof Options} */ name) => ({
    value: options[name],
    onChange: (value = 0) => onChange({ ...options, [name]: value }),
  });
  return (
    <>
      <NumberField label="Faces" min={1} max={100} {...field("count")} />
      <NumberField label="Least scale" min={0.01} max={options.maxScale} step={0.01} {...field("minScale")} />
      <NumberField label="Greatest scale" min={options.minScale} max={2} step={0.01} {...field("maxScale")} />
      <NumberField label="Scale step" min={0.01} max={1} step={0.01} {...field("scaleStep")} />
      <NumberField label="Overlap allowed" min={0} max={1} step={0.05} {...field("overlap")} />
    </>
  );
}

/** @param {{ shown: Scene }} props */
function Findings({ shown }) {
  const [finder, setFinder] = useState(/** @type {"detector" | "search"} */ ("detector"));
  const [options, setOptions] = useState(() => firstOptions(shown));
  const [[showsHeat, setShowsHeat], [cropsToBest, setCropsToBest]] = [useState(false), useState(false)];
  const [adding, setAdding] = useState(/** @type {Finding | undefined} */ (undefined));
  const { preview } = shown;
  const isSearch = finder === "search";
  const shrink = Math.min(1, SEARCH_SIDE / Math.max(preview.width, preview.height));

  const named = useAnswer(
    () =>
      Promise.all(
        shown.faces.flatMap((face) => {
          const box = face.box && scaled(face.box, preview.width / shown.width);
          const result = Promise.resolve(expectation.value && ask((api) => api.recognize(face.record)));
          return box
            ? result.then(
                (seen) =>
                  /** @type {Finding} */ ({
                    box,
                    face,
                    label: labelOf(seen),
                    reason: seen?.reason,
                    isKnown: Boolean(seen?.person),
                  }),
              )
            : [];
        }),
      ),
    [expectation.value],
  );
  const searched = useAnswer(() => {
    const whole = { x: 0, y: 0, width: preview.width, height: preview.height };
    return isSearch && people.value.length > 0
      ? ask((api) => api.search(pixels(cut(preview, whole, shrink)), options))
      : undefined;
  }, [isSearch, options, people.value]);
  // A window is named after the detector's face that it is centred on.
  const windows = searched?.found.map((found) => {
    const box = scaled(found, 1 / shrink);
    const isUnder = (/** @type {Finding} */ { box: face }) =>
      Math.hypot(face.x - box.x + (face.width - box.width) / 2, face.y - box.y + (face.height - box.height) / 2) <
      face.width / 2;
    return { label: "unknown", isKnown: false, ...named?.find(isUnder), box };
  });
  const findings = (isSearch ? windows : named) ?? [];
  const best = isSearch && cropsToBest ? findings[0] : undefined;
  useAnnouncement(named && `${plural(findings.length, "face")}: ${findings.map(({ label }) => label).join(", ")}.`);

  const add = (/** @type {SceneFace} */ { id, path, record }, /** @type {string} */ person) => {
    setAdding(undefined);
    addOrFail([{ id, path, record, person }], { chosen: true }).catch(complain);
  };
  const [least, most] = [options.maxScale, options.minScale].map((scale) => Math.round(WINDOW / scale / shrink));
  const note = isSearch
    ? `Ten 25×25 eigenfaces of your gallery slide over the picture, here for faces of ${least} to ${most} of its ${preview.width} pixels. A window scores well when they rebuild it and it is not blank. It always marks as many as you ask for, and errs far more than the detector, above all in a light unlike your gallery's.`
    : "Click a face to add it to a person.";
  const downloads = (
    <>
      <button type="button" disabled={findings.length === 0} onClick={() => downloadMarked(preview, findings)}>
        Download the marked picture
      </button>
      <button
        type="button"
        disabled={findings.length === 0}
        onClick={() => downloadCrops(preview, best ? [best] : findings)}
      >
        Download the crops
      </button>
    </>
  );
  return (
    <Panel
      title={isSearch ? `The best ${plural(findings.length, "window")}` : plural(findings.length, "face")}
      actions={downloads}
      note={
        isSearch && people.value.length === 0
          ? "The search uses your gallery's eigenfaces, so add some people first."
          : note
      }
    >
      <Choice
        label="Finder"
        value={finder}
        options={{ detector: "Detector", search: "Face-space search" }}
        onChange={setFinder}
      />
      {isSearch && (
        <div class="row fields">
          <SearchControls options={options} onChange={setOptions} />
          <Check label="Heat map" checked={showsHeat} onChange={setShowsHeat} />
          <Check label="Crop to the best" checked={cropsToBest} onChange={setCropsToBest} />
        </div>
      )}
      {best ? (
        <div class="portraits">
          <Picture picture={pixels(cut(preview, best.box))} label={`The best window: ${best.label}`} />
        </div>
      ) : (
        <div class="scene">
          <Picture picture={preview} label="The picture" class="whole" />
          {isSearch && showsHeat && (
            <Picture picture={searched?.heat} label="Heat map: brighter is more like a face" class="heat" />
          )}
          <Marks
            marks={findings.map((finding) => ({ ...finding, onClick: finding.face && (() => setAdding(finding)) }))}
            width={preview.width}
            height={preview.height}
          />
        </div>
      )}
      {adding?.face && (
        <Dialog title="Add this face" onClose={() => setAdding(undefined)}>
          <div class="portraits">
            <Crop face={adding.face} label="The face" />
          </div>
          {adding.reason && !["match", "too-far"].includes(adding.reason) && (
            <p class="flag">{REASONS[adding.reason][1]} Someone who has only such photos is not recognized.</p>
          )}
          <NameForm
            label="Name"
            initial={adding.isKnown ? adding.label : ""}
            action={(isKnown) => (isKnown ? "Add to this person" : "Add this person")}
            onName={(name) => adding.face && add(adding.face, name)}
          />
        </Dialog>
      )}
    </Panel>
  );
}

export const Find = () => (
  <>
    <DropZone
      title="Drop or paste a picture"
      hint="Every face in it gets a box and a name."
      takes="file"
      isLarge={!scene.value}
      onFiles={([first]) => open(first?.file, first?.path)}
    >
      <SnapshotButton onSnap={(picture) => open(picture, "Snapshot")} />
      <button type="button" onClick={() => open(sampleGroup(), "Sample group")}>
        Try a sample group
      </button>
    </DropZone>
    {scene.value && <Findings key={scene.value} shown={scene.value} />}
  </>
);
