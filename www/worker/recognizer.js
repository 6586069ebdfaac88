// The gallery, and the model that is trained on it.
import { Gallery, Watcher } from "eigenfaces";
import { gallery, staged, trained } from "./held.js";

/** @import { Image, NameRule, SearchOptions, Settings } from "eigenfaces" */

/** @param {{ path: string, size: number }[]} files @param {NameRule} [rule] @param {boolean} [areNew] whether they count towards the gallery's limit */
export function survey(files, rule, areNew) {
  const empty = new Gallery();
  try {
    return (areNew ? gallery() : empty).survey(files, rule);
  } finally {
    empty.free();
  }
}

/** @param {string[]} paths */
export const testRule = (paths) => gallery().testRule(paths);

/** @param {[string, string][]} photos */
export const renamings = (photos) => gallery().renamings(photos);

/** @param {{ id: string, person: string, record?: Uint8Array }[]} photos */
export function stage(photos) {
  staged.push(...photos);
}

/** Whether the gallery has too many new people for the model to take on before a refit. */
let isBehind = false;

/** Makes the gallery hold exactly the staged photos, and the model know their people at once. */
export function arrange() {
  gallery().arrange(staged.splice(0));
  trained.finder.set();
  isBehind = false;
  try {
    trained.model.value?.enrol(gallery());
  } catch (error) {
    isBehind = /** @type {import("eigenfaces").EigenfacesError} */ (error).code === "too-large";
    if (!isBehind) throw error;
  }
}

export const people = () => gallery().people();

/** @param {boolean} chosen */
export const insert = (chosen) =>
  gallery().insert(
    staged.splice(0).map(({ person, record }) => ({ person, record })),
    chosen,
  );

export const save = () => new Blob([gallery().save()]);

/** @param {Image[]} images @param {Settings} settings */
export const crops = (images, settings) => gallery().crops(images, settings);

/** Frees what training made, for a worker that serves no more. */
export function retire() {
  for (const slot of Object.values(trained)) slot.set();
}

/** @param {Settings} settings */
export async function train(settings) {
  retire();
  const model = await gallery().train({ ...settings, threshold: undefined });
  trained.model.set(model);
  isBehind = false;
  // The pictures are in colour where the photos are, and never standardised.
  const eigenfaces = await gallery().eigenfaces({ ...settings, color: undefined, standardize: false });
  trained.eigenfaces.set(eigenfaces);
  return { doubts: model.doubts(), spectrum: eigenfaces.spectrum() };
}

/** Gives what to expect, unless the model must not answer. @param {number | undefined} threshold */
export function setThreshold(threshold) {
  trained.model.get().setThreshold(threshold);
  return isBehind ? undefined : trained.model.get().expectation();
}

/** @param {Image} image */
export const recognize = (image) => trained.model.get().recognize(image);

/** @param {Image} image @param {string} person */
export const verify = (image, person) => trained.model.get().verify(image, person);

/** @param {string} watch names one unbroken run of frames @param {ImageData} frame */
export const recognizeFrame = async (watch, frame) =>
  (await trained.watcher.for(watch, Watcher.start)).recognize(trained.model.get(), frame);

/** @param {string} watch @param {ImageData} frame @param {string} person */
export const verifyFrame = async (watch, frame, person) =>
  (await trained.watcher.for(watch, Watcher.start)).verify(trained.model.get(), frame, person);

/** The UW report's search, with its own ten eigenfaces. @param {ImageData} image @param {SearchOptions} options */
export async function search(image, options) {
  // A search uses no threshold, so none needs calibrating.
  const finder = await trained.finder.for("uw", () => gallery().train({ preset: "uw", threshold: 0 }));
  return finder.searchWithHeat(image, options);
}
