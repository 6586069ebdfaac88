// Choosing a person, a name or a face.
import { useId, useState } from "preact/hooks";
import { aside } from "../bridge.js";
import { people } from "../engine.js";
import { photosOf } from "../library.js";
import { complain } from "../notices.js";
import { fileName } from "../words.js";
import { SnapshotButton } from "./camera.jsx";
import { Dialog, Select, useMore } from "./controls.jsx";
import { DropZone } from "./drop.jsx";
import { Crop } from "./picture.jsx";

/** @typedef {import("../worker/pictures.js").Sitter & { label: string }} Sitter */

/** `name` if it is someone's, or else the first person's. @param {string} name */
export const somebody = (name) => (photosOf.value.has(name) ? name : (people.value[0]?.name ?? ""));

/** A longer list would hold up the page, and nobody would scroll through it. */
const MOST_LISTED = 300;

/** The names that hold this text, in any case. @param {string} text */
export const namesLike = (text) =>
  people.value.map(({ name }) => name).filter((name) => name.toLowerCase().includes(text.toLowerCase()));

/** Among many people, a search narrows the list. @param {{ label: string, value: string, onChange: (name: string) => void }} props */
export function PersonSelect({ label, value, onChange }) {
  const [filter, setFilter] = useState("");
  const isLong = people.value.length > MOST_LISTED;
  const names = new Set([...namesLike(isLong ? filter : "").slice(0, MOST_LISTED), value]);
  const search = (/** @type {string} */ text) => {
    setFilter(text);
    onChange(namesLike(text)[0] ?? value);
  };
  return (
    <>
      {isLong && (
        <label class="field">
          Find among {people.value.length.toLocaleString("en")} people
          <input type="search" value={filter} onInput={(event) => search(event.currentTarget.value)} />
        </label>
      )}
      <Select label={label} value={value} options={[...names].map((name) => [name, name])} onChange={onChange} />
    </>
  );
}

/**
 * Asks for a name, new or known, and hands it over as the gallery spells it.
 * @param {{ label: string, initial?: string, action: (isKnown: boolean, typed: string) => string, disabled?: boolean, onName: (name: string) => unknown }} props
 */
export function NameForm({ label, initial = "", action, disabled, onName }) {
  const [typed, setTyped] = useState(initial);
  const list = useId();
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    aside((api) => api.cleanName(typed))
      .then(onName)
      .catch(complain);
  };
  return (
    <form class="row fields" onSubmit={submit}>
      <label class="field grow">
        {label}
        <input
          type="text"
          list={list}
          value={typed}
          required
          autocomplete="off"
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      </label>
      <datalist id={list}>
        {namesLike(typed)
          .slice(0, 50)
          .map((name) => (
            <option key={name} value={name} />
          ))}
      </datalist>
      <button type="submit" class="primary" disabled={disabled || !typed.trim()}>
        {action(photosOf.value.has(typed.trim()), typed.trim())}
      </button>
    </form>
  );
}

/** The most prominent face of a file or a snapshot; with `orWhole`, all of it if it shows none. @param {File | ImageData} source @param {string} path @param {boolean} [orWhole] */
export const readFace = (source, path, orWhole) =>
  aside((api) =>
    api
      .readPhoto(source, path)
      .catch((error) =>
        orWhole && error.name === "no-face" ? api.readPhoto(source, path, true) : Promise.reject(error),
      ),
  );

/** @param {import("eigenfaces").PhotoRecord} photo @returns {Sitter & { record: Uint8Array }} */
export const sitterOf = ({ id, record, person }) => ({ id, record, label: person });

/** A button that lets the user choose a gallery photo, a file, a snapshot or, with `means`, a mean face. @param {{ label: string, means?: boolean, galleryOnly?: boolean, onChoose: (face: Sitter) => void }} props */
export function FaceButton({ label, means, galleryOnly, onChoose }) {
  const [isOpen, setOpen] = useState(false);
  const [asked, setAsked] = useState("");
  const person = somebody(asked);
  const [own, more] = useMore(photosOf.value.get(person) ?? [], 40);
  const choose = (/** @type {Sitter} */ face) => {
    setOpen(false);
    onChoose(face);
  };
  /** @param {File | ImageData | undefined} source @param {string} path */
  const read = (source, path) =>
    source &&
    readFace(source, path, true).then(
      ({ id, record }) => choose({ id, record, label: fileName(path) }),
      (error) => {
        setOpen(false);
        complain(error);
      },
    );
  return (
    <>
      <button type="button" onClick={() => setOpen(true)}>
        {label}
      </button>
      {isOpen && (
        <Dialog title="Choose a face" onClose={() => setOpen(false)}>
          <div class="row fields">
            <PersonSelect label="From the gallery" value={person} onChange={setAsked} />
            {means && (
              <button
                type="button"
                onClick={() => choose({ id: `mean of ${person}`, person, label: `Mean of ${person}` })}
              >
                This person's mean
              </button>
            )}
            {means && (
              <button type="button" onClick={() => choose({ id: "mean", label: "Mean face" })}>
                The mean face
              </button>
            )}
          </div>
          <div class="faces">
            {own.map((photo) => (
              <button key={photo.id} type="button" class="bare" onClick={() => choose(sitterOf(photo))}>
                <Crop face={photo} label={photo.path} />
              </button>
            ))}
          </div>
          {more}
          {!galleryOnly && (
            <DropZone title="Or drop any image" takes="file" onFiles={([first]) => read(first?.file, first?.path)}>
              <SnapshotButton onSnap={(picture) => read(picture, "Snapshot")} />
            </DropZone>
          )}
        </Dialog>
      )}
    </>
  );
}
