// What a worker holds between calls.
import { Gallery } from "eigenfaces";

/** One wasm object at a time, which is freed when another takes its place. @template {{ free(): void }} T */
export class Slot {
  /** @type {T | undefined} */
  value;
  /** @type {string | undefined} */
  key;

  /** @param {T} [value] @param {string} [key] */
  set(value, key) {
    this.value?.free();
    this.value = value;
    this.key = key;
  }

  get() {
    if (!this.value) throw Object.assign(new Error("The recognizer is not trained yet."), { code: "untrained" });
    return this.value;
  }

  /** The object that was made for `key`, or else a new one. @param {string} key @param {() => Promise<T>} make */
  async for(key, make) {
    if (this.key !== key) this.set(await make(), key);
    return this.get();
  }
}

/** @type {Gallery | undefined} */
let own;
export const gallery = () => (own ??= new Gallery());

/** Everything that a training makes, or that depends on one. */
export const trained = {
  model: /** @type {Slot<import("eigenfaces").Model>} */ (new Slot()),
  finder: /** @type {Slot<import("eigenfaces").Model>} */ (new Slot()),
  eigenfaces: /** @type {Slot<import("eigenfaces").Eigenfaces>} */ (new Slot()),
  study: /** @type {Slot<import("eigenfaces").Study>} */ (new Slot()),
  morph: /** @type {Slot<import("eigenfaces").Morph>} */ (new Slot()),
  watcher: /** @type {Slot<import("eigenfaces").Watcher>} */ (new Slot()),
};

/** Photos arrive in parts, so that no message holds up the page. @type {any[]} */
export const staged = [];
