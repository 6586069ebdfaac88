// Verify: is this who they claim to be, and are these two photos of one person?
import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { aside, handOver } from "../bridge.js";
import { ask, expectation, people } from "../engine.js";
import { hasSample, photos, photosOf } from "../library.js";
import { complain } from "../notices.js";
import { Camera } from "../parts/camera.jsx";
import { PersonSelect, readFace, somebody } from "../parts/choosing.jsx";
import { Choice } from "../parts/controls.jsx";
import { DropZone, useStrayFiles } from "../parts/drop.jsx";
import { useAnswer } from "../parts/hooks.js";
import { Crop, Picture } from "../parts/picture.jsx";
import { Verdict, Verified } from "../parts/verdict.jsx";
import { fileName } from "../words.js";
import { Enrol } from "./enrol.jsx";

/** @import { FaceRecord, Verification } from "eigenfaces" */
/** @import { OnFiles } from "../parts/drop.jsx" */
/** The face of a photo: undefined before any, and null if it shows none. @typedef {FaceRecord & { faces?: number } | null | undefined} Shown */

const claimed = signal("");
/** @type {Verification} */
const NO_FACE = { accepted: false, distance: null, threshold: 0, reason: "no-face" };
/** @type {Verification} */
const SEVERAL_FACES = { ...NO_FACE, reason: "several-faces" };

/** @returns {[Shown, OnFiles, (face: FaceRecord) => void]} */
function useDroppedFace() {
  const [face, setFace] = useState(/** @type {Shown} */ (undefined));
  return [
    face,
    ([first]) => {
      setFace(undefined);
      if (first?.file)
        readFace(first.file, first.path).then(setFace, (error) =>
          error.name === "no-face" ? setFace(null) : complain(error),
        );
    },
    setFace,
  ];
}

/** @param {{ person: string, verification: Verification | undefined, waiting: string, caption?: string, children: import("preact").ComponentChildren }} props */
const Outcome = ({ person, verification, waiting, caption = "Now", children }) => (
  <div class="panel stack">
    {verification ? <Verified verification={verification} /> : <Verdict word="No verdict" detail={waiting} />}
    <div class="portraits">
      <figure>
        <Crop face={photosOf.value.get(person)?.[0]} label={`${person}, as enrolled`} />
        <figcaption>Enrolled</figcaption>
      </figure>
      <figure>
        {children}
        <figcaption>
          <span>{caption}</span>
        </figcaption>
      </figure>
    </div>
  </div>
);

/** @param {{ person: string, onFiles: OnFiles }} props */
function ByCamera({ person, onFiles }) {
  useStrayFiles(onFiles);
  const [isOn, setOn] = useState(false);
  const look = async (/** @type {ImageData} */ frame, /** @type {string} */ watch) => ({
    person,
    ...(await ask((api) => api.verifyFrame(watch, handOver(frame), person))),
  });
  const [last, setLast] = useState(/** @type {Awaited<ReturnType<typeof look>> | undefined} */ (undefined));
  const seen = isOn && last?.person === person ? last : undefined;
  const toggle = (
    <button type="button" class={isOn ? "" : "primary"} onClick={() => setOn(!isOn)}>
      {isOn ? "Stop the camera" : "Start the camera"}
    </button>
  );
  return (
    <div class="pair">
      <div class="stack">
        {isOn ? (
          <Camera
            look={look}
            onSeen={setLast}
            subject={person}
            marks={seen?.boxes.map((box) => ({ box, isKnown: seen.verification.accepted }))}
          />
        ) : (
          <div class="scene camera">
            <p class="over-camera">The camera is off.</p>
          </div>
        )}
        <div class="row">{toggle}</div>
      </div>
      <Outcome person={person} verification={seen?.verification} waiting="Start the camera and look into it.">
        <Picture picture={seen?.face} />
      </Outcome>
    </div>
  );
}

/** @param {{ person: string, dropped: ReturnType<typeof useDroppedFace> }} props */
function ByPhoto({ person, dropped: [face, onFiles, setFace] }) {
  const trySample = async (/** @type {boolean} */ isOwner) => {
    const { unseen, strangers } = await ask((api) => api.sampleFaces());
    const own = unseen.find((photo) => photo.person === person) ?? unseen[0];
    claimed.value = own.person;
    setFace(isOwner ? own : strangers[Math.floor(Math.random() * strangers.length)]);
  };
  const samples = hasSample.value && (
    <>
      <button type="button" onClick={() => trySample(true).catch(complain)}>
        Try the owner
      </button>
      <button type="button" onClick={() => trySample(false).catch(complain)}>
        Try an impostor
      </button>
    </>
  );
  const answer = useAnswer(
    async () => face && { face, person, verification: await ask((api) => api.verify(face.record, person)) },
    [face, person, expectation.value],
  );
  const current = answer && answer.face === face && answer.person === person ? answer.verification : undefined;
  return (
    <div class="pair">
      <DropZone title="Drop or paste a photo" takes="file" isLarge first={samples} onFiles={onFiles} />
      <Outcome
        person={person}
        verification={face === null ? NO_FACE : (face?.faces ?? 1) > 1 ? SEVERAL_FACES : current}
        waiting="Give it a photo."
        caption={face ? fileName(face.path) : "The photo"}
      >
        <Crop face={face ?? undefined} />
      </Outcome>
    </div>
  );
}

function Compare() {
  const sides = [useDroppedFace(), useDroppedFace()];
  const [[first], [second]] = sides;
  const answer = useAnswer(
    async () => first && second && aside((api) => api.compare(first.record, second.record)),
    [first, second],
  );
  const verification = first === null || second === null ? NO_FACE : first && second && answer;
  /** Two files at once fill both sides. @param {number} side @returns {OnFiles} */
  const into = (side) => (files) =>
    files.length === 2 ? sides.map(([, onFiles], at) => onFiles([files[at]])) : sides[side][1](files);
  return (
    <>
      <div class="pair">
        {["First photo", "Second photo"].map((title, side) => (
          <DropZone
            key={title}
            title={title}
            takes="file"
            onFiles={into(side)}
            onStrayFiles={into(first === undefined ? 0 : 1)}
            first={
              <span class="portraits">
                <Crop face={sides[side][0] ?? undefined} />
              </span>
            }
            isLarge
          />
        ))}
      </div>
      <div class="panel">
        {verification ? (
          <Verified verification={verification} words={{ match: "Same person", "too-far": "No match" }} />
        ) : (
          <Verdict word="No verdict" detail="Give it two photos. Nobody needs to be enrolled." />
        )}
        {verification?.reason === "too-far" && (
          <p class="note">
            One photo is little to go on: the same person in another light or pose often does not match.
          </p>
        )}
      </div>
    </>
  );
}

export function Verify() {
  const [mode, setMode] = useState(/** @type {"camera" | "photo" | "compare"} */ ("camera"));
  const [isEnrolling, setEnrolling] = useState(false);
  const [person, dropped] = [somebody(claimed.value), useDroppedFace()];
  /** @type {OnFiles} */
  const turnToPhoto = (files) => {
    setMode("photo");
    dropped[1](files);
  };
  const claim = (/** @type {string} */ name) => {
    claimed.value = name;
  };
  const isReady = expectation.value && people.value.some(({ name }) => name === person);
  const content = () => {
    if (mode === "compare") return <Compare />;
    if (isEnrolling)
      return (
        <Enrol
          person=""
          onClose={(added) => {
            setEnrolling(false);
            claim(added ?? person);
          }}
        />
      );
    if (isReady)
      return mode === "camera" ? (
        <ByCamera person={person} onFiles={turnToPhoto} />
      ) : (
        <ByPhoto person={person} dropped={dropped} />
      );
    if (photos.value.length > 0) return <p class="empty">Waiting for the recognizer…</p>;
    return (
      <div class="empty">
        <p>Nobody is enrolled yet. It takes about ten seconds.</p>
        <button type="button" class="primary" onClick={() => setEnrolling(true)}>
          Add me from the camera
        </button>
      </div>
    );
  };
  return (
    <>
      <div class="heading">
        <Choice
          label="How to verify"
          value={mode}
          options={{ camera: "By camera", photo: "By photo", compare: "Compare two photos" }}
          onChange={setMode}
        />
        {mode !== "compare" && person && (
          <div class="row fields">
            <PersonSelect label="I claim to be" value={person} onChange={claim} />
            <button type="button" onClick={() => setEnrolling(true)}>
              Add me from the camera
            </button>
          </div>
        )}
      </div>
      {content()}
      <p class="note">
        There is no liveness check, so a photograph held up to the camera passes. This is not access control.
      </p>
    </>
  );
}
