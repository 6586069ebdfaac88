// An evaluation's jobs. Every worker of the pool plans the same experiment, and one of them reports.
import { Gallery } from "eigenfaces";
import { gallery, Slot, staged } from "./held.js";

/** @type {Slot<import("eigenfaces").Experiment>} */
const experiment = new Slot();

/** Tests on the staged photos, if there are any, and returns those that it set aside. @param {import("eigenfaces").EvaluationOptions} options */
export async function plan(options) {
  const isOwnSplit = staged.length > 0;
  const test = new Gallery();
  const { skipped } = test.insert(staged.splice(0));
  experiment.set(await (isOwnSplit ? gallery().experimentOn(test, options) : gallery().experiment(options)));
  test.free();
  return skipped;
}

/** @param {number} job */
export const runJob = (job) => experiment.get().run(job);

/** @param {Uint8Array[]} results new since the last report */
export function report(results) {
  for (const result of results) experiment.get().collect(result);
  return experiment.get().report();
}
