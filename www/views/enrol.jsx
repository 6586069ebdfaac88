// A guided capture from the camera, for a new person or a known one.
import { useRef, useState } from "preact/hooks";
import { aside, handOver } from "../bridge.js";
import { addOrFail } from "../importing.js";
import { complain } from "../notices.js";
import { Camera } from "../parts/camera.jsx";
import { NameForm } from "../parts/choosing.jsx";
import { Dialog } from "../parts/controls.jsx";
import { Crop } from "../parts/picture.jsx";

/** @type {Record<import("eigenfaces").Hint, string>} */
const HINTS = {
  "no-face": "Look into the camera.",
  "several-faces": "One person at a time, please.",
  closer: "Come a little closer.",
  "more-light": "Find more light.",
  "hold-still": "Hold still for a moment.",
  "face-camera": "Face the camera, in the middle of the picture.",
  turn: "Slowly turn a little, left and right.",
  done: "That is enough. Give a name to finish.",
};

/** @param {{ person: string, onClose: (added?: string) => void }} props */
export function Enrol({ person, onClose }) {
  const [capture, setCapture] = useState(() => `${Math.random()}`);
  const [progress, setProgress] = useState(/** @type {import("eigenfaces").Progress | undefined} */ (undefined));
  const [records, setRecords] = useState(/** @type {import("eigenfaces").FaceRecord[]} */ ([]));
  const [isDone, setDone] = useState(false);
  const shutter = useRef(false);
  const look = (/** @type {ImageData} */ frame) => {
    const isPressed = shutter.current;
    shutter.current = false;
    return aside((api) => api.enrol(capture, handOver(frame), performance.now() / 1000, isPressed));
  };
  const onSeen = (/** @type {Awaited<ReturnType<typeof look>> | undefined} */ seen) => {
    setProgress(seen);
    if (seen) setRecords(seen.records);
    if (seen?.hint === "done") setDone(true);
  };
  const restart = () => {
    setCapture(`${Math.random()}`);
    setRecords([]);
    setDone(false);
  };
  const add = (/** @type {string} */ name) =>
    addOrFail(records.map((record) => ({ ...record, person: name }))).then(() => onClose(name), complain);
  return (
    <Dialog title="Add a person from the camera" onClose={() => onClose()}>
      {!isDone && (
        <Camera
          look={look}
          onSeen={onSeen}
          subject={capture}
          marks={progress?.boxes.map((box) => ({ box, isKnown: progress.hint === "turn" }))}
        />
      )}
      <div class="heading">
        <p class="title" role="status">
          {isDone ? HINTS.done : progress && HINTS[progress.hint]}
        </p>
        <div class="row">
          {!isDone && (
            <button
              type="button"
              disabled={progress?.boxes.length !== 1}
              onClick={() => {
                shutter.current = true;
              }}
            >
              Take a frame now
            </button>
          )}
          <button type="button" disabled={records.length === 0} onClick={restart}>
            Start again
          </button>
        </div>
      </div>
      <div class="strip">
        {Array.from({ length: progress?.wanted ?? records.length }, (_, index) => (
          <Crop key={index} face={records[index]} label={records[index]?.path} />
        ))}
      </div>
      <NameForm
        label="Name"
        initial={person}
        disabled={records.length === 0}
        action={(isKnown) => (isKnown ? "Add to this person" : "Add this person")}
        onName={add}
      />
    </Dialog>
  );
}
