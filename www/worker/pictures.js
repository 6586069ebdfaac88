// The pixel eigenfaces: pictures, reconstructions and morphs.
import { trained } from "./held.js";

/** @import { MorphOptions } from "eigenfaces" */
/** A photo by its record, or else a person's mean, or else the mean face. @typedef {{ id: string, record?: Uint8Array, person?: string }} Sitter */
/** @typedef {{ faces: Sitter[], options: MorphOptions }} MorphPlan */

const eigenfaces = () => trained.eigenfaces.get();

/** @param {number} count */
export const components = (count) => Array.from({ length: count }, (_, index) => eigenfaces().component(index));

/** @param {number[][]} faces the weights of each */
export const render = (faces) => faces.map((weights) => eigenfaces().render(weights));

/** @param {number} seed */
export const randomWeights = (seed) => eigenfaces().randomWeights(seed);

/** @param {Sitter} face */
export const project = async ({ record, person }) =>
  record ? eigenfaces().project(record) : eigenfaces().meanOf(person);

/** @param {{ id: string, record: Uint8Array }} face @param {number} count */
export const rebuild = async ({ id, record }, count) =>
  (await trained.study.for(id, () => eigenfaces().study(record))).rebuild(count);

export const weights = () => eigenfaces().weights();

/** @param {number[]} axes */
export const coordinates = (axes) => weights().map((row) => axes.map((axis) => row[axis] ?? 0));

/** @param {number} photo @param {number} count */
export const neighbours = (photo, count) => eigenfaces().neighbours(photo, count);

/** @param {MorphPlan} plan */
const morphOf = ({ faces, options }) =>
  trained.morph.for(JSON.stringify([faces.map(({ id }) => id), options]), async () =>
    eigenfaces().morph(await Promise.all(faces.map(project)), options),
  );

/** The frame at a phase of the animation, or at a t. @param {MorphPlan} plan @param {{ phase: number } | { t: number }} at */
export async function morphFrame(plan, at) {
  const morph = await morphOf(plan);
  const [t, phase] = "t" in at ? [at.t, morph.phase(at.t)] : [morph.position(at.phase), at.phase];
  return { t, phase, range: morph.range(), picture: morph.frame(t) };
}

/** @param {MorphPlan} plan @param {number} seconds @param {boolean} looping */
export const morphGif = async (plan, seconds, looping) => (await morphOf(plan)).gif(seconds, looping);
