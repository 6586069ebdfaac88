// The worker. Every one is the same; the page gives each a role, and replaces any of them at will.
import { expose } from "comlink";
import { load } from "eigenfaces";
import * as experiment from "./experiment.js";
import * as pictures from "./pictures.js";
import * as reading from "./reading.js";
import * as recognizer from "./recognizer.js";

const calls = { ...reading, ...recognizer, ...pictures, ...experiment };
/** @typedef {typeof calls} Calls */

/** @param {Function} call */
const guarded =
  (call) =>
  async (/** @type {unknown[]} */ ...args) => {
    try {
      await load();
      return await call(...args);
    } catch (error) {
      // Only an error's name and message cross to the page, so its code travels as its name.
      const { code, name, message } = /** @type {Error & { code?: unknown }} */ (error);
      throw Object.assign(new Error(message), { name: typeof code === "string" ? code : name });
    }
  };

load().catch(() => {}); // The first call tries again, and reports.
expose(Object.fromEntries(Object.entries(calls).map(([name, call]) => [name, guarded(call)])));
