// Runs every other job of an experiment.
import { Gallery, load } from "../pkg/index.js";

self.onmessage = async ({ data: { photos, options, first } }) => {
  await load();
  const gallery = new Gallery();
  gallery.insert(photos, true);
  const [experiment, results] = [await gallery.experiment(options), []];
  for (let job = first; job < experiment.jobs(); job += 2) results.push(experiment.run(job));
  postMessage(results);
};
