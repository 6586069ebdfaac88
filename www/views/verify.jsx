// Verify: is this who they claim to be, and are these two photos of one person?
import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { aside, handOver } from "../bridge.js";
import { ask, expectation, people } from "../engine.js";
import { photos, photosOf } from "../library.js";
import { complain } from "../notices.js";
import { Camera } from "../parts/camera.jsx";
import { PersonSelect, readFace, somebody } from "../parts/choosing.jsx";
import { Choice } from "../parts/controls.jsx";
import { DropZone } from "../parts/drop.jsx";
import { useAnswer } from "../parts/hooks.js";
import { Crop, Picture } from "../parts/picture.jsx";
import { Verdict, Verified } from "../parts/verdict.jsx";
import { Enrol } from "./enrol.jsx";

/** @import { FaceRecord, Verification } from "eigenfaces" */

const claimed = signal("");
/** @type {Verification} */
const NO_FACE = { accepted: false, distance: null, threshold: 0, reason: "no-face" };

/** The face of a dropped photo: undefined before any, and null if it shows none. @returns {[FaceRecord | null | undefined, import("../parts/drop.jsx").OnFiles]} */
function useDroppedFace() {
  const [face, setFace] = useState(/** @type {FaceRecord | null | undefined} */ (undefined));
  return [
    face,
    ([first]) => {
      setFace(undefined);
      if (first?.file)
        readFace(first.file, first.path).then(setFace, (error) =>
          error.name === "no-face" ? setFace(null) : complain(error),
        );
    },
  ];
}

/** @param {{ person: string, verification: Verification | undefined, waiting: string, children: import("preact").ComponentChildren }} props */
const Outcome = ({ person, verification, waiting, children }) => (
  <div class="panel stack">
    {verification ? <Verified verification={verification} /> : <Verdict word="No verdict" detail={waiting} />}
    <div class="portraits">
      <figure>
        <Crop face={photosOf.value.get(person)?.[0]} label={`${person}, as enrolled`} />
        <figcaption>Enrolled</figcaption>
      </figure>
      <figure>
        {children}
        <figcaption>Now</figcaption>
      </figure>
    </div>
  </div>
);

/** @param {{ person: string }} props */
function ByCamera({ person }) {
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

/** @param {{ person: string }} props */
function ByPhoto({ person }) {
  const [face, onFiles] = useDroppedFace();
  const answer = useAnswer(
    async () => face && { face, person, verification: await ask((api) => api.verify(face.record, person)) },
    [face, person, expectation.value],
  );
  const current = answer && answer.face === face && answer.person === person ? answer.verification : undefined;
  return (
    <div class="pair">
      <DropZone title="Drop or paste a photo" takes="file" isLarge onFiles={onFiles} />
      <Outcome person={person} verification={face === null ? NO_FACE : current} waiting="Give it a photo.">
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
  // A paste, or a drop beside the zones, goes to the second; it belongs to the first while that is empty.
  const receivers = [sides[0][1], sides[first === undefined ? 0 : 1][1]];
  return (
    <>
      <div class="pair">
        {["First photo", "Second photo"].map((title, side) => (
          <DropZone
            key={title}
            title={title}
            takes="file"
            onFiles={sides[side][1]}
            onStrayFiles={receivers[side]}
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
  const person = somebody(claimed.value);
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
    if (isReady) return mode === "camera" ? <ByCamera person={person} /> : <ByPhoto person={person} />;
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
