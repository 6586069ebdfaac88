// The page's side of a worker, and the pool. A worker is disposable: to cancel or to recover is to replace it.
import { transfer, wrap } from "comlink";
import workerUrl from "./worker/index.js?worker&url";

/** @typedef {import("comlink").Remote<import("./worker/index.js").Calls>} Api */
/** @typedef {import("eigenfaces").PhotoRecord} Photo */

// The page's content security policy does not bind a worker that is loaded by URL, but it binds one from a blob.
const STARTER = URL.createObjectURL(
  new Blob([`import ${JSON.stringify(new URL(workerUrl, location.href))};`], { type: "text/javascript" }),
);
/** Photos to a message. */
const PART = 100;
/** A worker that reads 12 MP photos takes about 100 MB. */
const POOL_SIZE = Math.min(navigator.hardwareConcurrency || 2, 4);

/** An error whose name is its code, as those from a worker are. @param {string} name @param {string} message */
export const failure = (name, message) => Object.assign(new Error(message), { name });

/**
 * Sends photos in parts, for the next call that takes them.
 * @param {Api} api @param {Photo[]} photos @param {Set<string>} [held] the ids whose records need not be sent
 */
export async function stage(api, photos, held) {
  const entry = (/** @type {Photo} */ { id, person, record }) =>
    held?.has(id) ? { id, person } : { id, person, record };
  for (let at = 0; at < photos.length; at += PART) await api.stage(photos.slice(at, at + PART).map(entry));
}

/** Marks a frame to be moved to the worker: thirty copies a second would pile up as garbage. @param {ImageData} frame */
export const handOver = (frame) => transfer(frame, [frame.data.buffer]);

export class Helper {
  #worker = new Worker(STARTER, { type: "module" });
  #api = /** @type {Api} */ (wrap(this.#worker));
  /** @type {Set<(error: Error) => void>} */
  #waiting = new Set();
  /** @type {Promise<unknown>} */
  #turn = Promise.resolve();
  /** The ids of the records in its gallery. @type {Set<string>} */
  #held = new Set();
  /** Why it stopped, if it has. @type {Error | undefined} */
  stopped;
  onCrash = () => {};

  constructor() {
    this.#worker.onerror = () => this.#crash();
  }

  #crash() {
    if (this.stopped) return;
    this.stop(failure("crashed", "A background worker crashed, perhaps for lack of memory."));
    this.onCrash();
  }

  stop(reason = failure("AbortError", "Cancelled.")) {
    this.stopped ??= reason;
    this.#worker.terminate();
    for (const reject of this.#waiting) reject(this.stopped);
    this.#waiting.clear();
  }

  /** @template T @param {(api: Api) => Promise<T>} call @returns {Promise<T>} */
  run(call) {
    return new Promise((resolve, reject) => {
      if (this.stopped) return reject(this.stopped);
      this.#waiting.add(reject);
      // After a panic, the wasm instance is of no more use.
      const fail = (/** @type {Error} */ error) => (error.name === "RuntimeError" ? this.#crash() : reject(error));
      call(this.#api)
        .then(resolve, fail)
        .finally(() => this.#waiting.delete(reject));
    });
  }

  /**
   * Makes its gallery exactly these photos, sending only the records that it lacks, and makes a call before it can change.
   * @template T @param {Photo[]} photos @param {(api: Api) => Promise<T>} call
   */
  withGallery(photos, call) {
    const sequence = async (/** @type {Api} */ api) => {
      await stage(api, photos, this.#held);
      this.#held = new Set(); // If arranging fails halfway, nothing is sure to be there.
      await api.arrange();
      this.#held = new Set(photos.map(({ id }) => id));
      return call(api);
    };
    const result = this.#turn.then(() => this.run(sequence));
    this.#turn = result.catch(() => {});
    return result;
  }

  /** What a gallery of `photos` accepts of the `candidates`. @param {Photo[]} photos @param {Photo[]} candidates @param {boolean} chosen */
  admit(photos, candidates, chosen) {
    return this.withGallery(photos, async (api) => {
      await stage(api, candidates);
      const { skipped } = await api.insert(chosen);
      const refused = new Set(skipped.map(({ index }) => index));
      const added = candidates.filter((_, index) => !refused.has(index));
      for (const { id } of added) this.#held.add(id);
      return { added, skipped };
    });
  }
}

/** A worker that stays for the next small job, and is replaced if it has crashed. @type {Helper | undefined} */
let spare;

/** @template T @param {(api: Api) => Promise<T>} call */
export function aside(call) {
  if (!spare || spare.stopped) spare = new Helper();
  return spare.run(call);
}

/**
 * Calls `work` for every index under `count`, on fresh workers that end with it, which returns their memory.
 * A worker that crashes is replaced for the next index.
 * @param {number} count @param {AbortSignal} signal @param {(helper: Helper, index: number) => Promise<void>} work
 * @param {number} [mostWorkers]
 */
export async function onPool(count, signal, work, mostWorkers = count) {
  signal.throwIfAborted();
  const helpers = Array.from({ length: Math.min(POOL_SIZE, count, mostWorkers) }, () => new Helper());
  let next = 0;
  const end = () => {
    next = count;
    for (const helper of helpers) helper.stop();
  };
  signal.addEventListener("abort", end);
  const lane = async (/** @type {Helper} */ _, /** @type {number} */ at) => {
    while (next < count) {
      if (helpers[at].stopped) helpers[at] = new Helper();
      await work(helpers[at], next++);
    }
  };
  try {
    await Promise.all(helpers.map(lane));
    signal.throwIfAborted();
  } finally {
    end();
  }
}
