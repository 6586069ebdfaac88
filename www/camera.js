// Starts and stops the camera, and names what went wrong.

/** A prompt that is ignored never settles, so after this long the page says what it is waiting for. */
const PROMPT_MS = 4000;

/** What happened, and the remedy. @type {Record<string, string>} */
export const CAMERA_PROBLEMS = {
  insecure: "The camera works only over https or on localhost. Open this page from such an address.",
  NotAllowedError:
    "Camera access was refused. Allow it in the address bar's site settings, or open this page in its own tab, then try again.",
  NotFoundError: "No camera was found. Plug one in and try again, or use a photo instead.",
  NotReadableError: "Another program is using the camera. Close it, then try again.",
  OverconstrainedError: "The chosen camera is gone. Try again to use another.",
  prompt: "The browser is waiting for your answer. Choose Allow in its camera prompt.",
  ended: "The camera was unplugged or turned off. Reconnect it, then try again.",
  unplayable: "The browser would not show the camera. Try again, which allows it to.",
  other: "The camera could not be started. Try again, or use a photo instead.",
};

/**
 * Shows a camera in `video` until `signal` aborts. A stream that arrives after that is stopped at once.
 * @param {HTMLVideoElement} video @param {string} deviceId @param {AbortSignal} signal
 * @param {(problem: string) => void} onProblem is given a key of CAMERA_PROBLEMS
 * @returns {Promise<{ devices: MediaDeviceInfo[], deviceId?: string } | undefined>}
 */
export async function startCamera(video, deviceId, signal, onProblem) {
  const fail = (/** @type {string} */ problem) =>
    void (signal.aborted || onProblem(problem in CAMERA_PROBLEMS ? problem : "other"));
  if (!navigator.mediaDevices) return fail("insecure");
  const reminder = setTimeout(fail, PROMPT_MS, "prompt");
  const device = deviceId ? { deviceId: { exact: deviceId } } : { facingMode: "user" };
  const stream = await navigator.mediaDevices
    .getUserMedia({ video: { width: 640, height: 480, ...device } })
    .catch(({ name }) => fail(name));
  clearTimeout(reminder);
  if (!stream) return;
  const [track] = stream.getVideoTracks();
  if (signal.aborted) return void track.stop();
  signal.addEventListener("abort", () => {
    track.stop();
    video.srcObject = null;
  });
  track.onended = () => fail("ended");
  video.srcObject = stream;
  try {
    await video.play();
  } catch {
    return fail("unplayable");
  }
  // Cameras have names only once one has been allowed.
  const devices = (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === "videoinput");
  return signal.aborted ? undefined : { devices, deviceId: track.getSettings().deviceId };
}

/**
 * The video's current frame, if the browser can copy it out upright as RGBA. Drawing it on a canvas takes twice as
 * long, and fills Chromium's image cache with hundreds of megabytes of past frames.
 * @param {HTMLVideoElement} video
 */
async function copyFrame(video) {
  if (!("VideoFrame" in globalThis)) return undefined;
  const frame = /** @type {VideoFrame & { rotation?: number, flip?: boolean }} */ (new VideoFrame(video));
  try {
    const picture = new ImageData(video.videoWidth, video.videoHeight);
    const isUpright = !frame.rotation && !frame.flip && frame.visibleRect?.width === picture.width;
    if (!isUpright || frame.allocationSize({ format: "RGBA" }) !== picture.data.length) return undefined;
    await frame.copyTo(picture.data, { format: "RGBA" });
    return picture;
  } finally {
    frame.close();
  }
}

/** @param {HTMLVideoElement} video @param {HTMLCanvasElement} canvas */
function drawFrame(video, canvas) {
  const { videoWidth: width, videoHeight: height } = video;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  context.drawImage(video, 0, 0);
  return context.getImageData(0, 0, width, height);
}

/**
 * Hands each new frame to `onFrame`, one at a time, until `signal` aborts.
 * @param {HTMLVideoElement} video @param {AbortSignal} signal @param {(frame: ImageData) => Promise<unknown>} onFrame
 */
export function watchFrames(video, signal, onFrame) {
  const canvas = document.createElement("canvas");
  const next = async () => {
    const copied = await copyFrame(video).catch(() => undefined);
    if (signal.aborted) return;
    await onFrame(copied ?? drawFrame(video, canvas));
    video.requestVideoFrameCallback(next);
  };
  video.requestVideoFrameCallback(next);
}
