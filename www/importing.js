// From dropped files to photos in the library, and the report of what became of each.
import { signal } from "@preact/signals";
import { aside, failure, Helper, onPool } from "./bridge.js";
import { ask, server } from "./engine.js";
import { change, history, photos, photosOf } from "./library.js";
import { runJob } from "./notices.js";
import { mark } from "./store.js";
import { plural } from "./words.js";

/** @import { NameRule, PhotoRecord as Photo } from "eigenfaces" */
/** @import { Dropped } from "./files.js" */
/** One that was read before it was set aside has its `read`. @typedef {Dropped & { person: string, code: string, message: string, read?: Read }} SetAside */
/** @typedef {{ photo: Photo, file: File, faces: number }} Read */
/** @typedef {{ files: Dropped[], names: Omit<import("eigenfaces").Names, "people">, added: Read[], setAside: SetAside[] }} Report */

export const report = signal(/** @type {Report | undefined} */ (undefined));
/** An opened gallery file, while the user chooses what to do with it. */
export const offered = signal(/** @type {Photo[] | undefined} */ (undefined));

// Once the last change that it tells of is undone, the report would tell of what is no longer so.
let told = history.peek().at(-1);
report.subscribe(() => {
  told = history.peek().at(-1);
});
history.subscribe((changes) => {
  if (told && !changes.includes(told)) report.value = undefined;
});

const UNREADABLE = failure(
  "unreadable",
  "It could not be opened. Check that it is on this device, and that you may read it.",
);

/** @param {Dropped[]} files @param {NameRule} [rule] @param {boolean} [areNew] */
export const survey = (files, rule, areNew) =>
  ask((api) =>
    api.survey(
      files.map(({ path, file }) => ({ path, size: file?.size ?? 0 })),
      rule,
      areNew,
    ),
  );

/**
 * Calls `read` for each file on the pool. One that fails gives its error, and costs nothing else.
 * @template T @param {Dropped[]} files @param {AbortSignal} signal @param {import("./notices.js").OnProgress} onProgress
 * @param {(api: import("./bridge.js").Api, file: File, path: string) => Promise<T>} read
 */
export async function readAll(files, signal, onProgress, read) {
  const results = /** @type {(T | Error)[]} */ ([]);
  let done = 0;
  /** @param {Pick<Helper, "run">} helper @param {number} index */
  const readOne = async (helper, index) => {
    const { path, file } = files[index];
    results[index] = file ? await helper.run((api) => read(api, file, path)).catch((error) => error) : UNREADABLE;
    const result = results[index];
    if (result instanceof Error && result.name === "unavailable") throw result;
    onProgress("Reading photos", ++done, files.length);
  };
  onProgress("Reading photos", 0, files.length);
  // One photo is read sooner than a pool starts.
  await (files.length === 1 ? readOne({ run: aside }, 0) : onPool(files.length, signal, readOne));
  signal.throwIfAborted();
  return results;
}

/**
 * Reads the most prominent face of each file, and who it is from the paths.
 * @param {Dropped[]} files @param {AbortSignal} signal @param {import("./notices.js").OnProgress} onProgress
 * @param {{ person?: string, rule?: NameRule, areNew?: boolean }} how
 */
export async function readPhotos(files, signal, onProgress, { person, rule, areNew }) {
  const { names, skipped } = await survey(files, rule, areNew);
  const named = files.map((file, index) => ({ ...file, person: person ?? names.people[index] }));
  /** @type {SetAside[]} */
  const setAside = skipped.map(({ index, code, message }) => ({ ...named[index], code, message }));
  const strays = new Set(skipped.map(({ index }) => index));
  const wanted = named.filter((_, index) => !strays.has(index));
  const read = /** @type {Read[]} */ ([]);
  for (const [index, result] of (
    await readAll(wanted, signal, onProgress, (api, file, path) => api.readPhoto(file, path))
  ).entries()) {
    const { path, person, file } = wanted[index];
    if (result instanceof Error) setAside.push({ ...wanted[index], code: result.name, message: result.message });
    else
      read.push({
        photo: { id: result.id, record: result.record, path, person },
        file: /** @type {File} */ (file),
        faces: result.faces,
      });
  }
  return { read, setAside, names: { ...names, choices: person ? [] : names.choices } };
}

/**
 * Adds what the gallery accepts of these photos, in one change.
 * @param {Photo[]} candidates @param {{ chosen?: boolean, instead?: string, signal?: AbortSignal }} [how] whether
 * the user chose these very faces, and the id of a photo to take out
 */
async function addPhotos(candidates, { chosen = false, instead, signal } = {}) {
  const { added, skipped } = await server().admit(photos.peek(), candidates, chosen);
  signal?.throwIfAborted();
  const known = new Set(photos.peek().map(({ id }) => id));
  const fresh = added.filter(({ id }) => !known.has(id));
  const people = new Set(fresh.map(({ person }) => person));
  const whose = people.size === 1 ? fresh[0].person : plural(people.size, "person", "people");
  if (fresh.length > 0)
    change(
      [...photos.peek().filter(({ id }) => id !== instead), ...fresh],
      `Added ${plural(fresh.length, "photo")} of ${whose}.`,
    );
  return { added: fresh, skipped };
}

/** As `addPhotos`, but it is an error if none is added. @type {typeof addPhotos} */
export async function addOrFail(candidates, how) {
  const outcome = await addPhotos(candidates, how);
  const [first] = outcome.skipped;
  if (outcome.added.length === 0 && first) throw failure(first.code, `Nothing was added. ${first.message}`);
  return outcome;
}

/** @param {Dropped[]} files @param {string} [person] whose they all are, whatever the paths say */
export function importFiles(files, person) {
  return runJob(async (signal, onProgress) => {
    if (files.length === 0) throw failure("empty", "There were no files in that. Drop photos, or folders of them.");
    mark("import", true);
    try {
      const { read, setAside, names } = await readPhotos(files, signal, onProgress, { person, areNew: true });
      const pairs = read.map(({ photo }) => /** @type {[string, string]} */ ([photo.id, photo.person]));
      const renamed = new Map(person ? [] : await server().withGallery(photos.peek(), (api) => api.renamings(pairs)));
      for (const one of [...read.map(({ photo }) => photo), ...setAside])
        one.person = renamed.get(one.person) ?? one.person;
      const { added, skipped } = await addPhotos(
        read.map(({ photo }) => photo),
        { signal },
      );
      await new Promise((resolve) => setTimeout(resolve)); // The cards and the report are drawn in separate tasks.
      for (const { index, code, message } of skipped)
        setAside.push({ ...read[index].photo, file: read[index].file, code, message, read: read[index] });
      const joined = new Set(added);
      report.value = { files, names, added: read.filter(({ photo }) => joined.has(photo)), setAside };
    } finally {
      mark("import", false);
    }
  }, "The import was cancelled. The gallery is as it was.");
}

/** Names the last import's photos by another rule. @param {Report} last @param {NameRule} rule */
export async function rename(last, rule) {
  const { names } = await survey(last.files, rule);
  const byPath = new Map(last.files.map(({ path }, index) => [path, names.people[index]]));
  /** @template {{ path: string, person: string }} T @param {T} photo */
  const renamed = (photo) => ({ ...photo, person: byPath.get(photo.path) ?? photo.person });
  // Photos that the user has since renamed or moved stay as they are.
  const asImported = new Map(last.added.map(({ photo }) => [photo.id, photo.person]));
  change(
    photos.peek().map((photo) => (asImported.get(photo.id) === photo.person ? renamed(photo) : photo)),
    rule === "folder" && names.loose
      ? "They are now one person."
      : `Names now come from the ${rule === "outer" ? "outer folder" : rule} names.`,
  );
  report.value = {
    ...last,
    names,
    added: last.added.map((read) => ({ ...read, photo: renamed(read.photo) })),
    setAside: last.setAside.map(renamed),
  };
}

/** What a person of the last import is called now. @param {Report} last @param {string} person */
export function nameNow(last, person) {
  const own = new Set(last.added.filter(({ photo }) => photo.person === person).map(({ photo }) => photo.id));
  return photosOf.peek().has(person) ? person : (photos.peek().find(({ id }) => own.has(id))?.person ?? person);
}

/** Adds files in which no face was found, each as one whole face. @param {Report} last @param {SetAside[]} files */
export const addWhole = (last, files) =>
  runJob(async (signal, onProgress) => {
    const results = await readAll(files, signal, onProgress, (api, file, path) => api.readPhoto(file, path, true));
    const names = new Map([...new Set(files.map(({ person }) => person))].map((name) => [name, nameNow(last, name)]));
    const read = results.map((result, index) => {
      if (result instanceof Error) throw result;
      const { path, person, file } = files[index];
      return {
        photo: { id: result.id, record: result.record, path, person: names.get(person) ?? person },
        file: /** @type {File} */ (file),
        faces: 0,
      };
    });
    await addOrFail(
      read.map(({ photo }) => photo),
      { chosen: true, signal },
    );
    report.value = {
      ...last,
      added: [...last.added, ...read],
      setAside: last.setAside.filter((file) => !files.includes(file)),
    };
  }, "Nothing was added.");

/** @param {Dropped[]} files */
export const openGalleryFile = ([first]) =>
  runJob(async (signal, onProgress) => {
    const file = first?.file;
    if (!file) return;
    onProgress("Opening the gallery", 0, 0);
    const helper = new Helper();
    signal.addEventListener("abort", () => helper.stop());
    const opened = /** @type {Photo[]} */ ([]);
    await helper.run(async (api) => {
      await api.openGallery(file);
      for (let part = await api.takeOpened(); part.length > 0; part = await api.takeOpened()) opened.push(...part);
    });
    if (photos.peek().length > 0) offered.value = opened;
    else change(opened, `Opened ${plural(opened.length, "photo")}.`);
  }, "The gallery file was not opened.");

export const addSample = () =>
  runJob(async (signal, onProgress) => {
    onProgress("Fetching the sample faces", 0, 0);
    const { enrolled } = await ask((api) => api.sampleFaces());
    await addOrFail(enrolled, { signal });
  }, "The sample was not added.");
