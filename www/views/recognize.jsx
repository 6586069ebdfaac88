// Recognize: one image, many, or the camera.
import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { handOver } from "../bridge.js";
import { ask, expectation, trained } from "../engine.js";
import { readAll, survey } from "../importing.js";
import { hasSample, photosOf } from "../library.js";
import { runJob } from "../notices.js";
import { Camera } from "../parts/camera.jsx";
import { Panel } from "../parts/controls.jsx";
import { DropZone } from "../parts/drop.jsx";
import { isOfReplacedModel, useAnnouncement, useAnswer } from "../parts/hooks.js";
import { Crop, Figure, Marks, Picture } from "../parts/picture.jsx";
import { Gauge, Verdict } from "../parts/verdict.jsx";
import { figure, labelOf, plural, REASONS } from "../words.js";
import { Batch } from "./batch.jsx";
import { Threshold } from "./settings.jsx";

/** @import { FaceRecord, Recognition, Scene } from "eigenfaces" */
/** A face to recognize, or a file that gave none. @typedef {{ label: string, face?: FaceRecord, scene?: Scene, problem?: string }} Probe */
/** @typedef {Recognition | undefined} Result */

/** So many faces are recognized too soon to need a progress bar. */
const QUIET_BATCH = 30;
const probes = signal(/** @type {Probe[]} */ ([]));
const selected = signal(0);
let tries = 0;

/** @param {Probe[]} next */
function show(next) {
  [probes.value, selected.value] = [next, 0];
}

/** Only a group's picture is shown, so the others' are let go. @param {string} label @param {Scene} scene @returns {Probe[]} */
const probesOf = (label, scene) =>
  scene.faces.length > 1
    ? scene.faces.map((face, at) => ({ label: `${label}, face ${at + 1}`, face, scene }))
    : [scene.faces.length === 1 ? { label, face: scene.faces[0] } : { label, problem: REASONS["no-face"][1] }];

/** @param {import("../files.js").Dropped[]} dropped */
const readProbes = (dropped) =>
  runJob(async (signal, onProgress) => {
    const strays = new Set(
      (await survey(dropped)).skipped.filter(({ code }) => code === "stray").map(({ index }) => index),
    );
    const files = dropped.filter((_, index) => !strays.has(index) || strays.size === dropped.length);
    const side = files.length > 100 ? 160 : files.length > 10 ? 400 : 1000;
    const read = await readAll(files, signal, onProgress, async (api, file, path) =>
      probesOf(path, await api.readScene(file, path, side)),
    );
    show(
      read.flatMap((own, index) => (own instanceof Error ? { label: files[index].path, problem: own.message } : own)),
    );
  }, "Recognition was cancelled.");

/** @param {"unseen" | "strangers"} kind */
const trySample = (kind) =>
  runJob(async () => {
    const all = (await ask((api) => api.sampleFaces()))[kind];
    const face = all[(7 * tries++) % all.length];
    show([
      {
        label:
          kind === "unseen"
            ? `A photo of ${face.person} that it has not seen`
            : `${face.person}, whom it has never seen`,
        face,
      },
    ]);
  }, "");

/** @param {{ probe: Probe, result: Recognition | undefined }} props */
function Detail({ probe: { label, face, problem }, result }) {
  const kept = trained.value?.spectrum.kept ?? 0;
  const rebuilt = useAnswer(() => face && ask((api) => api.rebuild(face, kept)), [face, trained.value]);
  const nearest = result?.candidates.slice(0, 5) ?? [];
  if (!face || result?.reason === "no-face")
    return (
      <Panel title={label}>
        <Verdict word="No face" detail={problem ?? REASONS["no-face"][1]} />
      </Panel>
    );
  if (!result) return null;
  const detail =
    result.reason === "too-far"
      ? `Nobody is near enough. The nearest is ${nearest[0].person}.`
      : REASONS[result.reason][1];
  return (
    <Panel title={label}>
      <div class="pair">
        <div class="stack">
          <Verdict word={result.person ?? "Unknown"} detail={detail} isYes={result.person !== null} />
          <Gauge distance={nearest[0].distance} threshold={result.threshold} far={nearest.at(-1)?.distance} />
          <div class="portraits">
            <figure>
              <Crop face={face} label="The face" />
              <figcaption>The face</figcaption>
            </figure>
            <Figure picture={rebuilt?.picture} label="Reconstruction">
              {plural(kept, "eigenface")}
            </Figure>
          </div>
        </div>
        <ol class="list ranked" aria-label="The nearest people">
          {nearest.map(({ person, distance }) => (
            <li key={person}>
              {photosOf.value
                .get(person)
                ?.slice(0, 3)
                .map((photo) => (
                  <Crop key={photo.id} face={photo} />
                ))}
              <b class="grow">{person}</b>
              <span class="number">{figure(distance)}</span>
            </li>
          ))}
        </ol>
      </div>
    </Panel>
  );
}

/** The results of these probes, made anew whenever the recognizer may answer differently. @param {Probe[]} all */
function useResults(all) {
  const [answer, setAnswer] = useState({ all: /** @type {Probe[]} */ ([]), results: /** @type {Result[]} */ ([]) });
  useEffect(() => {
    let isCurrent = true;
    const recognize = async (/** @type {Probe} */ { face }) => face && ask((api) => api.recognize(face.record));
    runJob(async (signal, onProgress) => {
      const results = [];
      try {
        for (const probe of all) {
          if (!isCurrent) return;
          signal.throwIfAborted();
          if (all.length > QUIET_BATCH) onProgress("Recognizing", results.length, all.length);
          results.push(await recognize(probe));
        }
        if (isCurrent) setAnswer({ all, results });
      } catch (error) {
        // If the model was replaced meanwhile, the next run answers.
        if (!isCurrent || isOfReplacedModel(error)) return;
        show([]);
        throw error;
      }
    }, "Recognition was cancelled.");
    return () => {
      isCurrent = false;
    };
  }, [all, expectation.value]);
  return answer.all === all ? answer.results : undefined;
}

/** @param {{ all: Probe[] }} props */
function Results({ all }) {
  const [results, probe] = [useResults(all), all[selected.value]];
  if (!results) return <p class="empty">Recognizing…</p>;
  const select = (/** @type {number} */ index) => {
    selected.value = index;
  };
  const marks = all.flatMap(({ face }, index) => {
    const box = probe.scene?.faces.find((other) => other === face)?.box;
    return box
      ? {
          box,
          label: labelOf(results[index]),
          isKnown: Boolean(results[index]?.person),
          onClick: () => select(index),
        }
      : [];
  });
  return (
    <>
      {probe.scene && (
        <div class="scene">
          <Picture picture={probe.scene.preview} label="The photo" class="whole" />
          <Marks marks={marks} width={probe.scene.width} height={probe.scene.height} />
        </div>
      )}
      <Detail probe={probe} result={results[selected.value]} />
      {all.length > 1 && <Batch probes={all} results={results} onSelect={select} />}
    </>
  );
}

function Live() {
  const [faces, setFaces] = useState(/** @type {import("eigenfaces").LiveFace[] | undefined} */ (undefined));
  const marks = faces?.map(({ box, person, reason }) => ({
    box,
    isKnown: person !== null,
    label: labelOf({ person, reason }),
  }));
  useAnnouncement(marks && `In view: ${marks.map(({ label }) => label).join(", ") || "nobody"}.`);
  return (
    <Camera
      look={(frame, watch) => ask((api) => api.recognizeFrame(`names ${watch}`, handOver(frame)))}
      onSeen={setFaces}
      marks={marks}
    />
  );
}

export function Recognize() {
  const [isLive, setLive] = useState(false);
  /** @param {() => void} action */
  const still = (action) => {
    setLive(false);
    action();
  };
  const samples = hasSample.value && (
    <>
      <button type="button" class="primary" onClick={() => still(() => trySample("unseen"))}>
        Try a known face
      </button>
      <button type="button" onClick={() => still(() => trySample("strangers"))}>
        Try a stranger
      </button>
    </>
  );
  return (
    <>
      <DropZone
        title="Drop or paste photos to recognize"
        hint="One, many, or a group."
        takes="folder"
        isLarge={!isLive && probes.value.length === 0}
        first={samples}
        onFiles={(files) => still(() => readProbes(files))}
      >
        <button type="button" onClick={() => setLive(!isLive)}>
          {isLive ? "Stop the camera" : "Use the camera"}
        </button>
      </DropZone>
      {isLive ? <Live /> : probes.value.length > 0 && <Results all={probes.value} />}
      <details class="panel">
        <summary>Move the threshold</summary>
        <Threshold />
      </details>
    </>
  );
}
