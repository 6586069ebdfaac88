// The package's jobs, as they run in Chromium. Each runs once in a new process, so its time is a first call's.
import { detect, Gallery, load, readPhoto, readScene, Watcher } from "../pkg/index.js";

const fetchBytes = async (url) => new Uint8Array(await (await fetch(url)).arrayBuffer());
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** With `whole`, the images are crops already, as the peers take them. */
async function recordsOf(urls, whole) {
  await load();
  const photos = [];
  for (const url of urls)
    photos.push({ ...(await readPhoto(await fetchBytes(url), url, whole)), person: url.split("/").at(-2) });
  return photos;
}

function galleryOf(photos) {
  const gallery = new Gallery();
  gallery.insert(photos, true);
  return gallery;
}

const frameOf = async (url) => (await readScene(await fetchBytes(url), url, 640)).preview;

export async function pixels(urls, settings) {
  const gallery = galleryOf(await recordsOf(urls, true));
  return { ms: await timed(() => gallery.train({ features: "pixels", align: false, components: 150, ...settings })) };
}

export async function recognizer(urls) {
  const photos = await recordsOf(urls, true);
  const trains = ({ path }) => path.includes("/train");
  const gallery = galleryOf(photos.filter(trains));
  const ms = await timed(async () => {
    const model = await gallery.train();
    for (const photo of photos) if (!trains(photo)) await model.recognize(photo.record);
  });
  return { ms };
}

/** On two workers, which are started and given the photos inside the time. */
export async function herrero(urls) {
  const [photos, options] = [await recordsOf(urls, true), { unknown: 6, contenders: [{ preset: "herrero" }] }];
  const lane = (first) =>
    new Promise((resolve, reject) => {
      const worker = new Worker("/bench/fold-worker.js", { type: "module" });
      Object.assign(worker, { onmessage: ({ data }) => resolve(data), onerror: reject });
      worker.postMessage({ photos, options, first });
    });
  const ms = await timed(async () => {
    const results = (await Promise.all([0, 1].map(lane))).flat();
    const experiment = await galleryOf(photos).experiment(options);
    for (const result of results) experiment.collect(result);
    experiment.report();
  });
  return { ms };
}

/** A photo's bytes to its features: reading it, and its share of a crop and its gradients. */
export async function read(urls) {
  const files = await Promise.all(urls.map(fetchBytes));
  const model = await galleryOf(await recordsOf(urls.slice(0, 1))).train();
  const times = [];
  for (const file of files) times.push(await timed(async () => model.recognize((await readPhoto(file, "")).record)));
  return { ms: median(times) };
}

/** From cold, every frame is searched. While tracking, the mean includes the regular looks for newcomers. */
export async function camera(urls, isTracking) {
  const model = await galleryOf(await recordsOf(urls.slice(1, 10))).train();
  const [frame, times] = [await frameOf(urls[0]), []];
  let watcher = await Watcher.start();
  for (let round = 0; round < 15; round++) {
    const sixFrames = async () => {
      for (let count = 0; count < 6; count++) {
        if (!isTracking) watcher = await Watcher.start();
        if (watcher.verify(model, frame, "p0").verification.distance === null) throw new Error("No face was seen.");
      }
    };
    times.push((await timed(sixFrames)) / 6);
  }
  return { ms: median(times) };
}

export async function search(urls) {
  const model = await galleryOf(await recordsOf(urls.slice(0, 40))).train({ preset: "uw" });
  const [frame, times] = [await frameOf(urls[0]), []];
  for (let round = 0; round < 5; round++) times.push(await timed(() => model.search(frame, { count: 3 })));
  return { ms: median(times), note: `first call ${times[0].toFixed(0)} ms` };
}

export async function detection(urls) {
  await load();
  const file = await fetchBytes(urls[0]);
  return { ms: await timed(() => detect(file)) };
}
