// Runs an evaluation on the pool, and keeps its results as they arrive.
import { signal } from "@preact/signals";
import { failure, onPool, stage } from "./bridge.js";
import { ask } from "./engine.js";
import { readPhotos } from "./importing.js";
import { isAdjusted, photos, settings } from "./library.js";
import { runJob, tell } from "./notices.js";
import { PRESETS } from "./words.js";

/** @import { EvaluationOptions, PhotoRecord as Photo, Report, Settings } from "eigenfaces" */
/** `gallery` is what it trained on, and `setAside` the test files that gave no face. @typedef {{ report: Report, gallery: Photo[], test: Photo[], setAside: { path: string, message: string }[] }} Evaluation */

export const evaluation = signal(/** @type {Evaluation | undefined} */ (undefined));
export const isEvaluating = signal(false);
const REPORT_EVERY_MS = 600;
/** Every worker holds all the photos' features, about 200 kB each with its fit. Together they hold at most this many. */
const MOST_PHOTOS_HELD = 10_000;

/** The presets in order, and then the user's own settings if they are none of those. @returns {Settings[]} */
const contenders = () => [
  .../** @type {import("eigenfaces").Preset[]} */ (Object.keys(PRESETS)).map((preset) => ({ preset })),
  ...(isAdjusted(settings.peek()) ? [{ ...settings.peek(), threshold: undefined }] : []),
];

/** Cross-validates, or with `testFiles` tests on those. @param {EvaluationOptions & { repeats: number, folds: number }} how @param {import("./files.js").Dropped[]} [testFiles] */
export async function evaluate(how, testFiles) {
  if (isEvaluating.peek()) return tell("error", { text: "An evaluation is running. Cancel it, or wait for it." });
  isEvaluating.value = true;
  await runJob(async (signal, onProgress) => {
    const [gallery, options] = [photos.peek(), { ...how, contenders: contenders() }];
    const rule = testFiles && (await ask((api) => api.testRule(testFiles.map(({ path }) => path))));
    const own = testFiles && (await readPhotos(testFiles, signal, onProgress, { rule }));
    const test = own?.read.map(({ photo }) => photo) ?? [];
    if (own && test.length === 0)
      throw failure(
        "no-face",
        "No face was found in those files. Drop a folder of photos, named as the gallery's are.",
      );
    const unread = own?.setAside.filter(({ code }) => code !== "stray") ?? [];
    const jobs = options.contenders.length * (own ? 1 : how.repeats * how.folds);
    /** @type {Map<import("./bridge.js").Helper, Evaluation["setAside"]>} */
    const planned = new Map();
    /** @type {Uint8Array[]} */
    const arrived = [];
    let [done, reportedAt] = [0, 0];
    onProgress("Evaluating", 0, jobs);
    /** @param {import("./bridge.js").Helper} helper @param {number} job */
    const work = async (helper, job) => {
      if (!planned.has(helper)) {
        const plan = await helper.withGallery(gallery, (api) => stage(api, test).then(() => api.plan(options)));
        planned.set(helper, plan);
      }
      arrived.push(await helper.run((api) => api.runJob(job)));
      onProgress("Evaluating", ++done, jobs);
      // The first worker to have planned does all the reporting, between its own jobs.
      const [[reporter, skipped]] = planned;
      if (done < jobs && (helper !== reporter || performance.now() - reportedAt < REPORT_EVERY_MS)) return;
      const report = await reporter.run((api) => api.report(arrived.splice(0)));
      evaluation.value = { report, gallery, test, setAside: [...unread, ...skipped] };
      reportedAt = performance.now();
    };
    await onPool(jobs, signal, work, Math.max(1, Math.floor(MOST_PHOTOS_HELD / (gallery.length + test.length))));
  }, "The evaluation was cancelled.");
  isEvaluating.value = false;
}
