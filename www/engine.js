// Keeps a recognizer trained on the library. One worker serves while another trains, and then they trade places.
import { batch, computed, effect, signal } from "@preact/signals";
import { Helper } from "./bridge.js";
import { photos, settings } from "./library.js";
import { complain, tell } from "./notices.js";

/** @import { Doubt, Expectation, Person, PhotoRecord as Photo, Settings, Spectrum } from "eigenfaces" */
/** @typedef {{ photos: Photo[], settings: Settings, doubts: Doubt[], spectrum: Spectrum }} Trained */

/** A training that has run for this long is replaced rather than waited for. */
const PATIENCE_MS = 2000;

export const people = signal(/** @type {Person[]} */ ([]));
export const trained = signal(/** @type {Trained | undefined} */ (undefined));
/** Changes whenever the recognizer may answer differently. While there is none, it must not be asked. */
export const expectation = signal(/** @type {Expectation | undefined} */ (undefined));
export const isTraining = signal(false);
/** Why the recognizer is behind the library, if it is. */
export const setback = signal("");

/** The settings but for the threshold, which needs no training. */
const recipe = computed(() => JSON.stringify({ ...settings.value, threshold: undefined }));

/** @type {Helper | undefined} */
let serving;
/** @type {Helper | undefined} */
let training;
let startedAt = 0;

function hire() {
  const helper = new Helper();
  helper.onCrash = () => {
    if (helper !== serving) return;
    batch(() => {
      [serving, trained.value, expectation.value] = [undefined, undefined, undefined];
      setback.value = "A background worker crashed, perhaps for lack of memory. Your gallery is whole.";
    });
  };
  return helper;
}

export const server = () => (serving ??= hire());

/** @template T @param {(api: import("./bridge.js").Api) => Promise<T>} call */
export const ask = (call) => server().run(call);

/** Has the serving model use the threshold of the settings, and gives what to expect of it. @param {Helper} helper */
async function applyThreshold(helper) {
  if (helper !== serving || !trained.peek()) return undefined;
  // A threshold is in the units of its own settings.
  const threshold = JSON.stringify(trained.peek()?.settings) === recipe.peek() ? settings.peek().threshold : undefined;
  return helper.run((api) => api.setThreshold(threshold));
}

/** Brings the serving worker up to the library, which makes new people recognizable before any refit. */
async function serve() {
  const [helper, current] = [server(), photos.peek()];
  const everyone = await helper.withGallery(current, (api) => api.people());
  const expected = await applyThreshold(helper);
  if (helper !== serving) return;
  batch(() => {
    people.value = everyone;
    expectation.value = trained.peek() && expected;
  });
}

async function followThreshold() {
  const helper = server();
  const expected = await applyThreshold(helper);
  if (expected && helper === serving && trained.peek()) expectation.value = expected;
}

/** Trains until the model is that of the library. */
export async function train() {
  if (isTraining.peek()) {
    if (performance.now() - startedAt > PATIENCE_MS) training?.stop(Object.assign(new Error(), { name: "outdated" }));
    return;
  }
  [isTraining.value, setback.value] = [true, ""];
  while (
    photos.peek().length > 0 &&
    (trained.peek()?.photos !== photos.peek() || JSON.stringify(trained.peek()?.settings) !== recipe.peek())
  ) {
    const job = { photos: photos.peek(), settings: JSON.parse(recipe.peek()) };
    const helper = training && !training.stopped ? training : hire();
    [training, startedAt] = [helper, performance.now()];
    try {
      const summary = await helper.withGallery(job.photos, (api) => api.train(job.settings));
      if (photos.peek().length === 0) break;
      [serving, training] = [helper, serving];
      training?.run((api) => api.retire()).catch(() => {});
      trained.value = { ...job, ...summary };
      await serve();
    } catch (error) {
      const { name, message } = /** @type {Error} */ (error);
      if (name === "outdated") continue;
      const rest = expectation.peek()
        ? "Your gallery is whole, and the last model still answers."
        : "Your gallery is whole.";
      setback.value = `${name === "AbortError" ? "Training was cancelled." : message} ${rest}`;
      break;
    }
  }
  isTraining.value = false;
}

export const cancelTraining = () => training?.stop();

export function startEngine() {
  effect(() => {
    if (photos.value.length === 0) {
      batch(() => {
        [trained.value, expectation.value, people.value, setback.value] = [undefined, undefined, [], ""];
      });
      serving?.run((api) => api.retire()).catch(complain);
    }
    if (serving || photos.value.length > 0) queueMicrotask(() => serve().catch(complain));
  });
  settings.subscribe(() => trained.peek() && queueMicrotask(() => followThreshold().catch(complain)));
  effect(() => {
    if (recipe.value && photos.value.length > 0) queueMicrotask(train);
  });
  effect(() =>
    tell(
      "training",
      setback.value ? { text: setback.value, isProblem: true, action: ["Train again", train] } : undefined,
    ),
  );
}

/** Starts both workers, so that the code has loaded by the time that photos come. */
export function warmUp() {
  server();
  training ??= hire();
}
