// One person: all their photos, and renaming, merging and removing.
import { computed } from "@preact/signals";
import { useState } from "preact/hooks";
import { trained } from "../engine.js";
import { importFiles } from "../importing.js";
import { change, history, photos, photosOf, undo } from "../library.js";
import { NameForm } from "../parts/choosing.jsx";
import { Dialog, useMore } from "../parts/controls.jsx";
import { DropZone } from "../parts/drop.jsx";
import { Crop } from "../parts/picture.jsx";
import { fileName, plural } from "../words.js";

/** Whom each doubtful photo looks like, by its id, for as long as that is still someone else. */
export const doubts = computed(() => {
  const all = new Map(trained.value?.doubts.map(({ id, looksLike }) => [id, looksLike]));
  const standing = photos.value.filter(
    ({ id, person }) => all.get(id) !== person && photosOf.value.has(all.get(id) ?? ""),
  );
  return new Map(standing.map(({ id }) => [id, all.get(id) ?? ""]));
});

export const UndoButton = () => (
  <button type="button" disabled={history.value.length === 0} title={history.value.at(-1)?.what} onClick={undo}>
    Undo last change
  </button>
);

/** @param {string} name */
export const removePerson = (name) =>
  change(
    photos.value.filter(({ person }) => person !== name),
    `Removed ${name}.`,
  );

/** @param {(photo: import("eigenfaces").PhotoRecord) => boolean} isMoved @param {string} person @param {string} what */
const move = (isMoved, person, what) =>
  change(
    photos.value.map((photo) => (isMoved(photo) ? { ...photo, person } : photo)),
    what,
  );

/** @param {{ name: string, onClose: () => void, onEnrol: () => void }} props */
export function PersonDialog({ name, onClose, onEnrol }) {
  const own = photosOf.value.get(name) ?? [];
  const [shown, more] = useMore([...new Set([...own.filter(({ id }) => doubts.value.has(id)), ...own])], 60);
  const rename = (/** @type {string} */ next) => {
    onClose();
    if (next !== name)
      move(
        ({ person }) => person === name,
        next,
        photosOf.value.has(next) ? `Merged ${name} into ${next}.` : `Renamed ${name} to ${next}.`,
      );
  };
  const [picked, setPicked] = useState(/** @type {typeof own} */ ([]));
  const selected = picked.filter((photo) => own.includes(photo));
  const toggle = (/** @type {(typeof own)[number]} */ photo) =>
    setPicked(selected.includes(photo) ? selected.filter((other) => other !== photo) : [...selected, photo]);
  const some = plural(selected.length, "photo");
  return (
    <Dialog title={name} onClose={onClose}>
      {selected.length > 0 ? (
        <NameForm
          key="move"
          label={`Move ${some} to`}
          action={() => "Move"}
          onName={(next) => move((photo) => selected.includes(photo), next, `Moved ${some} to ${next}.`)}
        />
      ) : (
        <NameForm
          label="Name (to merge two people, type the other's)"
          initial={name}
          action={(isKnown, typed) => (isKnown && typed !== name ? "Merge" : "Rename")}
          onName={rename}
        />
      )}
      <p class="note">Select photos to move them to someone else.</p>
      <div class="faces">
        {shown.map((photo) => {
          const [file, other] = [fileName(photo.path), doubts.value.get(photo.id)];
          return (
            <figure key={photo.id} class={other && "doubtful"}>
              <button
                type="button"
                class="bare tile"
                aria-pressed={selected.includes(photo)}
                onClick={() => toggle(photo)}
              >
                <Crop face={photo} label={photo.path} />
              </button>
              <figcaption>
                <span class="by-its-end" title={photo.path}>
                  <bdi>{file.replace(/\.\w{3,4}$/, "")}</bdi>
                </span>
                <button
                  type="button"
                  class="icon"
                  aria-label={`Remove ${file}`}
                  title="Remove"
                  onClick={() =>
                    change(
                      photos.value.filter((kept) => kept !== photo),
                      `Removed ${file}.`,
                    )
                  }
                >
                  ×
                </button>
              </figcaption>
              {other && (
                <button
                  type="button"
                  class="quiet flag"
                  onClick={() => move((moved) => moved === photo, other, `Moved ${file} to ${other}.`)}
                >
                  Looks like {other}: move
                </button>
              )}
            </figure>
          );
        })}
      </div>
      {more}
      <DropZone
        title="Add more photos"
        takes="files"
        onFiles={(files) => {
          onClose();
          importFiles(files, name);
        }}
      >
        <button type="button" onClick={onEnrol}>
          Use the camera
        </button>
      </DropZone>
      <div class="row">
        <button
          type="button"
          class="danger"
          onClick={() => {
            onClose();
            removePerson(name);
          }}
        >
          Remove this person
        </button>
        <UndoButton />
      </div>
    </Dialog>
  );
}
