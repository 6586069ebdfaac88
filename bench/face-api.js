// face-api's jobs, in the same Chromium: wasm backend, tiny detector at 224, landmarks and descriptor.
import * as faceapi from "./node_modules/@vladmandic/face-api/dist/face-api.esm.js";
import { median, timed } from "./ours.js";

async function start() {
  faceapi.tf.setWasmPaths("/bench/node_modules/@tensorflow/tfjs-backend-wasm/dist/");
  if (!(await faceapi.tf.setBackend("wasm"))) throw new Error("The wasm backend did not start.");
  const { tinyFaceDetector, faceLandmark68Net, faceRecognitionNet } = faceapi.nets;
  for (const net of [tinyFaceDetector, faceLandmark68Net, faceRecognitionNet])
    await net.loadFromUri("/bench/node_modules/@vladmandic/face-api/model");
}

const describe = (image) =>
  faceapi
    .detectSingleFace(image, new faceapi.TinyFaceDetectorOptions({ inputSize: 224 }))
    .withFaceLandmarks()
    .withFaceDescriptor();

export async function camera(urls) {
  await start();
  const [frame, times] = [faceapi.createCanvasFromMedia(await faceapi.fetchImage(urls[0])), []];
  const { descriptor } = await describe(frame);
  for (let round = 0; round < 21; round++)
    times.push(await timed(async () => faceapi.euclideanDistance((await describe(frame)).descriptor, descriptor)));
  return { ms: median(times) };
}

export async function folder(urls) {
  const ms = await timed(async () => {
    await start();
    const described = [];
    for (const url of urls) {
      const face = await describe(await faceapi.fetchImage(url));
      if (face) described.push(new faceapi.LabeledFaceDescriptors(url.split("/").at(-2), [face.descriptor]));
    }
    return new faceapi.FaceMatcher(described);
  });
  return { ms };
}
