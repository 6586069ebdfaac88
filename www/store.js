// The gallery on this device. Records are written first, and one last transaction points the gallery at them,
// so whenever a save is cut short, the gallery before it is whole.
import { deleteDB, openDB } from "idb";
import { failure } from "./bridge.js";

/** @import { PhotoRecord as Photo, Settings } from "eigenfaces" */
/** @typedef {{ photos: Photo[], settings: Settings }} Library */

/** Other pages may share this origin, so whatever is kept goes under this name. */
export const NAME = `eigenfaces ${new URL(".", location.href).pathname}`;
const FORMAT = 1;
/** Records to a transaction, so that none holds up the page. */
const PART = 50;

/** @type {import("idb").IDBPDatabase | undefined} */
let database;
/** Counts saves, which shows whether another tab has made one. */
let revision = 0;

/** @returns {Promise<Library>} */
export async function read() {
  database?.close();
  database = undefined;
  const opened = await openDB(NAME, FORMAT, {
    upgrade(created) {
      created.createObjectStore("records", { keyPath: "id" });
      created.createObjectStore("gallery");
    },
    blocking: () => opened.close(),
  });
  const stored = (await opened.get("gallery", "current")) ?? { revision: 0, photos: [], settings: {} };
  const records = new Map();
  for (let part = await opened.getAll("records", null, PART); part.length > 0; ) {
    for (const { id, bytes } of part) records.set(id, new Uint8Array(bytes));
    part = await opened.getAll("records", IDBKeyRange.lowerBound(part[part.length - 1].id, true), PART);
  }
  const photos = stored.photos.map((/** @type {Photo} */ photo) => ({ ...photo, record: records.get(photo.id) }));
  [database, revision] = [opened, stored.revision];
  if (records.size > photos.length) await commit(opened).catch(() => {});
  return { photos, settings: stored.settings };
}

/**
 * Points the gallery at `library`, or with none leaves it as it is, and deletes the records that it does not use.
 * @param {import("idb").IDBPDatabase} opened @param {Library} [library]
 */
async function commit(opened, library) {
  const transaction = opened.transaction(["records", "gallery"], "readwrite", { durability: "strict" });
  const [records, gallery] = [transaction.objectStore("records"), transaction.objectStore("gallery")];
  const write = async () => {
    const [stored, ids] = await Promise.all([gallery.get("current"), records.getAllKeys()]);
    /** @type {Omit<Photo, "record">[]} */
    const photos = library?.photos.map(({ id, path, person }) => ({ id, path, person })) ?? stored?.photos ?? [];
    const used = new Set(photos.map(({ id }) => id));
    const unused = ids.filter((id) => !used.has(String(id)));
    if ((stored?.revision ?? 0) !== revision || ids.length - unused.length < used.size)
      throw failure("conflict", "Another tab has changed the gallery.");
    await Promise.all([
      ...unused.map((id) => records.delete(id)),
      library && gallery.put({ revision: revision + 1, photos, settings: library.settings }, "current"),
    ]);
  };
  await Promise.all([write(), transaction.done]);
  if (library) revision += 1;
}

/** Resolves only once all of it is on disk. @param {Library} library */
export async function write(library) {
  if (!database) throw failure("unavailable", "Storage is unavailable.");
  const kept = new Set(await database.getAllKeys("records"));
  const missing = library.photos.filter(({ id }) => !kept.has(id));
  try {
    for (let at = 0; at < missing.length; at += PART) {
      const { store, done } = database.transaction("records", "readwrite");
      await Promise.all([
        done,
        ...missing.slice(at, at + PART).map(({ id, record }) => store.put({ id, bytes: record.slice().buffer })),
      ]);
    }
    await commit(database, library);
  } catch (error) {
    await commit(database).catch(() => {});
    throw error;
  }
}

export async function erase() {
  database = undefined;
  await deleteDB(NAME);
}

/** Notes that something is under way, so that the next visit can tell if it never ended. @param {string} work @param {boolean} isUnderWay */
export function mark(work, isUnderWay) {
  try {
    const was = localStorage.getItem(`${NAME} ${work}`) !== null;
    if (isUnderWay) localStorage.setItem(`${NAME} ${work}`, "");
    else localStorage.removeItem(`${NAME} ${work}`);
    return was;
  } catch {
    return false; // Where storage is unavailable, the user has been told so.
  }
}
