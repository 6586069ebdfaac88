// What the last import made of each file, and the ways to put it right.
import { useState } from "preact/hooks";
import { aside } from "../bridge.js";
import { addOrFail, addWhole, nameNow, rename, report } from "../importing.js";
import { photos } from "../library.js";
import { complain } from "../notices.js";
import { Choice, Dialog, Panel, useMore } from "../parts/controls.jsx";
import { useAnswer } from "../parts/hooks.js";
import { Crop, Marks, Picture } from "../parts/picture.jsx";
import { plural } from "../words.js";

/** @import { Read, Report } from "../importing.js" */

/** Puts another face in the place of one that was added, or for a duplicate, beside the first. @param {{ last: Report, read: Read, onClose: () => void }} props */
function PickFace({ last, read, onClose }) {
  const duplicate = last.setAside.find((file) => file.read === read);
  const { id, path } = read.photo;
  const person =
    (duplicate && nameNow(last, duplicate.person)) ??
    photos.value.find((photo) => photo.id === id)?.person ??
    read.photo.person;
  const scene = useAnswer(() => aside((api) => api.readScene(read.file, path, 1000)), [read]);
  const pick = async (/** @type {import("eigenfaces").SceneFace} */ face) => {
    onClose();
    if (face.id === id && !duplicate) return;
    const how = { chosen: true, instead: duplicate ? undefined : id };
    const [photo] = (await addOrFail([{ id: face.id, record: face.record, path, person }], how)).added;
    if (!photo) return;
    const picked = { ...read, photo };
    report.value = {
      ...last,
      added: duplicate ? [...last.added, picked] : last.added.map((other) => (other === read ? picked : other)),
      setAside: last.setAside.filter((file) => file !== duplicate),
    };
  };
  const marks = scene?.faces.flatMap((face, index) =>
    face.box
      ? {
          box: face.box,
          label: face.id === id ? "In use" : `Face ${index + 1}`,
          isKnown: face.id === id,
          onClick: () => pick(face).catch(complain),
        }
      : [],
  );
  return (
    <Dialog title={`Which face is ${person}?`} onClose={onClose}>
      {scene && marks ? (
        <div class="scene">
          <Picture picture={scene.preview} label={path} class="whole" />
          <Marks marks={marks} width={scene.width} height={scene.height} />
        </div>
      ) : (
        <p>Finding the faces…</p>
      )}
    </Dialog>
  );
}

/** @param {{ last: Report }} props */
export function ImportReport({ last }) {
  const [picking, setPicking] = useState(/** @type {Read | undefined} */ (undefined));
  const crowded = last.added.filter(({ faces }) => faces > 1);
  const faceless = last.setAside.filter(({ code }) => code === "no-face");
  const [someCrowded, moreCrowded] = useMore(crowded, 20);
  const [someAside, moreAside] = useMore(
    [...new Set([...faceless, ...last.setAside.filter(({ code }) => code !== "stray"), ...last.setAside])],
    20,
  );
  const byPerson = new Map(last.added.map(({ photo }) => [photo.person, photo.path]));
  const rules = Object.entries({
    folder: last.names.loose ? "All are one person" : "The folder is the person",
    outer: "The outer folder is the person",
    file: "The file name is the person",
  }).filter(([rule]) => last.names.choices.some((choice) => choice === rule));
  return (
    <Panel
      title={`Added ${plural(last.added.length, "photo")} of ${plural(byPerson.size, "person", "people")}`}
      actions={
        <button
          type="button"
          class="quiet"
          onClick={() => {
            report.value = undefined;
          }}
        >
          Dismiss report
        </button>
      }
    >
      {byPerson.size > 0 && (
        <div class="heading">
          <ul class="examples" aria-label="How names were read">
            {[...byPerson].slice(0, 3).map(([person, path]) => (
              <li key={person}>
                <code>{path}</code> → <b>{person}</b>
              </li>
            ))}
          </ul>
          {last.names.choices.length > 1 && (
            <Choice
              label="What names the person"
              value={last.names.rule}
              options={Object.fromEntries(rules)}
              onChange={(rule) => rename(last, rule).catch(complain)}
            />
          )}
        </div>
      )}
      {byPerson.has("Unnamed") && <p class="flag">Some paths name nobody. Click the card “Unnamed” to give a name.</p>}
      {crowded.length > 0 && (
        <details>
          <summary>{plural(crowded.length, "photo")} with several faces: the most prominent was added</summary>
          <ul class="list">
            {someCrowded.map((read) => (
              <li key={read.photo.id}>
                <Crop face={read.photo} />
                <code class="grow">{read.photo.path}</code>
                <button type="button" onClick={() => setPicking(read)}>
                  Pick another face
                </button>
              </li>
            ))}
          </ul>
          {moreCrowded}
        </details>
      )}
      {last.setAside.length > 0 && (
        <details open={last.added.length === 0 || faceless.length > 0}>
          <summary>{plural(last.setAside.length, "file")} set aside</summary>
          <ul class="list">
            {someAside.map((file, index) => (
              <li key={index}>
                <span class="grow">
                  <code>{file.path}</code>
                  <br />
                  <span class="note">{file.message}</span>
                </span>
                {file.read && file.read.faces > 1 && (
                  <button type="button" onClick={() => setPicking(file.read)}>
                    Pick another face
                  </button>
                )}
                {file.code === "no-face" && (
                  <button type="button" onClick={() => addWhole(last, [file])}>
                    Use the whole image
                  </button>
                )}
              </li>
            ))}
          </ul>
          <div class="row">
            {moreAside}
            {faceless.length > 1 && (
              <button type="button" onClick={() => addWhole(last, faceless)}>
                Use all {faceless.length} whole
              </button>
            )}
          </div>
        </details>
      )}
      {picking && <PickFace last={last} read={picking} onClose={() => setPicking(undefined)} />}
    </Panel>
  );
}
