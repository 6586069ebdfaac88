// The user's gallery and settings: the one true copy, with undo, saved as it changes.
import { batch, computed, signal } from "@preact/signals";
import { jobs, tell } from "./notices.js";
import * as store from "./store.js";
import { plural } from "./words.js";

/** @import { PhotoRecord as Photo, Settings } from "eigenfaces" */
/** @typedef {Partial<import("./store.js").Library>} Parts */

export const photos = signal(/** @type {Photo[]} */ ([]));
export const settings = signal(/** @type {Settings} */ ({}));
/** One tab at a time has the gallery. */
export const access = signal(/** @type {"opening" | "open" | "elsewhere"} */ ("opening"));
export const saving = signal(/** @type {"saved" | "saving" | "failed"} */ ("saved"));
/** Each change that can be undone, the latest last, with what it replaced. */
export const history = signal(/** @type {{ what: string, before: Parts }[]} */ ([]));

export const photosOf = computed(() => {
  const byPerson = /** @type {Map<string, Photo[]>} */ (new Map());
  for (const photo of photos.value) byPerson.get(photo.person)?.push(photo) ?? byPerson.set(photo.person, [photo]);
  return byPerson;
});

export const hasSample = computed(() => photos.value.some(({ path }) => path.startsWith("sample/s")));

const EXPORT = "Export the gallery to keep it.";
/** @type {Record<string, string>} */
const NOT_SAVED = {
  QuotaExceededError: `This device's storage is full, so the last changes are not saved. The gallery saved before is whole. Free some space. ${EXPORT}`,
  conflict: `Another tab has changed the stored gallery, so this tab's changes are not saved. ${EXPORT}`,
  other: `This browser's storage is unavailable, so nothing here is saved. What was saved before is untouched. ${EXPORT}`,
};

/** @param {unknown} error */
function notSaved(error) {
  saving.value = "failed";
  tell("storage", { text: NOT_SAVED[/** @type {Error} */ (error).name] ?? NOT_SAVED.other, isProblem: true });
}

/** The photos as this tab last read or saved them. @type {Photo[]} */
let safe = [];

/** Saves until what is stored is what is shown. */
async function save() {
  if (saving.peek() === "saving" || access.peek() !== "open") return;
  saving.value = "saving";
  store.mark("save", true);
  try {
    let saved;
    while (saved?.photos !== photos.peek() || saved.settings !== settings.peek()) {
      saved = { photos: photos.peek(), settings: settings.peek() };
      await store.write(saved);
      safe = saved.photos;
    }
    saving.value = "saved";
    tell("storage");
  } catch (error) {
    notSaved(error);
  }
  store.mark("save", false);
}

/** Whether these settings differ from their preset in more than the threshold. @param {Settings} own */
export const isAdjusted = ({ preset: _preset, threshold: _threshold, ...rest }) =>
  Object.values(rest).some((value) => value !== undefined);

/** @param {Settings} own */
export const isDefault = (own) => (own.preset ?? "default") === "default" && !isAdjusted(own);

/** Puts these parts in place, and returns those that they replace. @param {Parts} parts @returns {Parts} */
function swap(parts) {
  const before = { photos: parts.photos && photos.peek(), settings: parts.settings && settings.peek() };
  batch(() => {
    [photos.value, settings.value] = [parts.photos ?? photos.peek(), parts.settings ?? settings.peek()];
  });
  save();
  return before;
}

/** A change that is told, and can be undone. @param {Parts} parts @param {string} what happened, in words */
export function commit(parts, what) {
  history.value = [...history.peek().slice(-29), { what, before: swap(parts) }];
  tell("change", { text: what, action: ["Undo", undo] });
}

/** @param {Photo[]} next @param {string} what */
export function change(next, what) {
  const [before, own] = [photos.peek(), settings.peek()];
  const areSameFaces = next.length === before.length && next.every(({ id }, at) => id === before[at].id);
  // Only the default space's distances mean the same in every gallery. Elsewhere, an old threshold can name everyone.
  if (own.threshold === undefined || areSameFaces || isDefault(own)) commit({ photos: next }, what);
  else
    commit({ photos: next, settings: { ...own, threshold: undefined } }, `${what} The threshold is calibrated anew.`);
}

export function undo() {
  const last = history.peek().at(-1);
  if (!last) return;
  history.value = history.peek().slice(0, -1);
  const undone = swap(last.before);
  tell("change", { text: `Undone: ${last.what}`, action: ["Redo", () => commit(undone, last.what)] });
}

/** @param {Settings} next */
export function setSettings(next) {
  settings.value = next;
  save();
}

async function open() {
  /** @type {Photo[]} */
  let unsaved = [];
  try {
    const stored = await store.read();
    // Another tab may have taken the gallery before these could be saved.
    const known = new Set([...safe, ...stored.photos].map(({ id }) => id));
    unsaved = photos.peek().filter(({ id }) => !known.has(id));
    safe = stored.photos;
    batch(() => {
      [photos.value, settings.value, history.value, saving.value] = [stored.photos, stored.settings, [], "saved"];
      tell("change");
      tell("storage");
    });
  } catch (error) {
    notSaved(error);
  }
  const [cutShort] = ["import", "save"].filter((work) => store.mark(work, false));
  if (cutShort)
    tell("error", {
      text: `The page closed during the last ${cutShort}. This is the gallery as it was last saved, whole.`,
      isProblem: true,
    });
  access.value = "open";
  if (unsaved.length > 0)
    change([...safe, ...unsaved], `Brought back ${plural(unsaved.length, "photo")} that had not been saved.`);
}

/** @type {AbortController | undefined} */
let waiting;

/** Opens the gallery as soon as no other tab has it, or by taking it from that tab. */
export async function claim(steal = false) {
  // Plain http has no locks; there, a save notices that another tab has saved.
  if (!navigator.locks) return open();
  waiting?.abort();
  const own = new AbortController();
  waiting = own;
  let isHeld = false;
  // After a reload, the last page's lock takes a moment to go.
  setTimeout(() => {
    if (!isHeld && access.peek() === "opening") access.value = "elsewhere";
  }, 500);
  try {
    await navigator.locks.request(store.NAME, steal ? { steal } : { signal: own.signal }, async () => {
      isHeld = true;
      await open();
      await new Promise(() => {}); // Held until the tab closes, or another takes it.
    });
  } catch {
    if (own.signal.aborted) return;
    if (!isHeld) return open(); // The browser refuses locks along with storage.
    access.value = "elsewhere";
    for (const { cancel } of jobs.peek().values()) cancel();
    claim();
  }
}

export async function deleteEverything() {
  await store.erase();
  for (const work of ["import", "save"]) store.mark(work, false);
  // Reloading also drops every face that the page and its workers hold in memory.
  location.reload();
}
