// The camera's picture, with its problems and its device picker. The camera is on only while this is seen.
import { signal } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import { CAMERA_PROBLEMS, startCamera, watchFrames } from "../camera.js";
import { Dialog, Select } from "./controls.jsx";
import { unlessUntrained } from "./hooks.js";
import { Marks } from "./picture.jsx";

/** An answer older than this no longer says anything of who is in view. */
const STALE_MS = 1500;
const chosenDevice = signal("");
const isVisible = signal(!document.hidden);
document.addEventListener("visibilitychange", () => {
  isVisible.value = !document.hidden;
});
let watches = 0;

/**
 * Puts each frame to `look`, and hands the answer to `onSeen`; that gets undefined as soon as frames stop.
 * `watch` names an unbroken run of frames, and a new `subject` starts a new one.
 * @template T
 * @param {{ look: (frame: ImageData, watch: string) => Promise<T>, onSeen: (seen: T | undefined) => void,
 *   marks?: import("./picture.jsx").Mark[], subject?: string }} props
 */
export function Camera({ look, onSeen, marks = [], subject }) {
  const video = useRef(/** @type {HTMLVideoElement | null} */ (null));
  const latest = useRef({ look, onSeen, subject });
  latest.current = { look, onSeen, subject };
  const [problem, setProblem] = useState("");
  const [camera, setCamera] = useState(/** @type {Awaited<ReturnType<typeof startCamera>>} */ (undefined));
  const [attempt, setAttempt] = useState(0);

  useEffect(() => {
    const element = video.current;
    if (!element || !isVisible.value) return;
    const [control, watch] = [new AbortController(), ++watches];
    let expiry = 0;
    const forget = () => latest.current.onSeen(undefined);
    control.signal.addEventListener("abort", () => {
      clearTimeout(expiry);
      setCamera(undefined);
      forget();
    });
    const onFrame = async (/** @type {ImageData} */ frame) => {
      const asked = latest.current;
      const seen = await asked.look(frame, `${watch} ${asked.subject}`).catch((error) => void unlessUntrained(error));
      if (control.signal.aborted) return;
      latest.current.onSeen(asked.subject === latest.current.subject ? seen : undefined);
      clearTimeout(expiry);
      expiry = window.setTimeout(forget, STALE_MS);
    };
    const onProblem = (/** @type {string} */ found) => {
      setProblem(found);
      if (found !== "prompt") control.abort();
    };
    setProblem("");
    startCamera(element, chosenDevice.value, control.signal, onProblem).then((started) => {
      if (!started) return;
      setProblem("");
      setCamera(started);
      watchFrames(element, control.signal, onFrame);
    });
    return () => control.abort();
  }, [chosenDevice.value, isVisible.value, attempt]);

  const retry = () => {
    if (["OverconstrainedError", "ended"].includes(problem)) chosenDevice.value = "";
    setAttempt(attempt + 1);
  };
  const [width, height] = [video.current?.videoWidth || 640, video.current?.videoHeight || 480];
  return (
    <div class="stack">
      <div class="scene camera" style={{ aspectRatio: `${width} / ${height}` }}>
        <video ref={video} muted playsInline aria-label="The camera's picture, mirrored" />
        <Marks marks={marks} width={width} height={height} mirrored />
        {!camera && (
          <div class="over-camera">
            {problem ? <p role="alert">{CAMERA_PROBLEMS[problem]}</p> : <p>Starting the camera…</p>}
            {problem && problem !== "insecure" && (
              <button type="button" onClick={retry}>
                Try again
              </button>
            )}
          </div>
        )}
      </div>
      {camera && camera.devices.length > 1 && (
        <Select
          label="Camera"
          value={camera.deviceId}
          options={camera.devices.map(({ deviceId, label }) => [deviceId, label])}
          onChange={(id) => {
            chosenDevice.value = id;
          }}
        />
      )}
    </div>
  );
}

/** A button that opens the camera for one picture. @param {{ onSnap: (picture: ImageData) => void }} props */
export function SnapshotButton({ onSnap }) {
  const [isOpen, setOpen] = useState(false);
  const [frame, setFrame] = useState(/** @type {ImageData | undefined} */ (undefined));
  const snap = () => {
    if (frame) onSnap(frame);
    setOpen(false);
  };
  return (
    <>
      <button type="button" onClick={() => setOpen(true)}>
        Take a snapshot
      </button>
      {isOpen && (
        <Dialog title="Snapshot" onClose={() => setOpen(false)}>
          <Camera look={async (seen) => seen} onSeen={setFrame} />
          <button type="button" class="primary" disabled={!frame} onClick={snap}>
            Take it
          </button>
        </Dialog>
      )}
    </>
  );
}
