// People: the way in, and a card a person.
import { useEffect, useRef, useState } from "preact/hooks";
import { ask, expectation, trained } from "../engine.js";
import { addSample, importFiles, offered, report } from "../importing.js";
import { history, photos, photosOf } from "../library.js";
import { namesLike } from "../parts/choosing.jsx";
import { DropZone } from "../parts/drop.jsx";
import { useAnswer, useWidth } from "../parts/hooks.js";
import { CropRow, Picture } from "../parts/picture.jsx";
import { plural } from "../words.js";
import { Enrol } from "./enrol.jsx";
import { ImportReport } from "./import-report.jsx";
import { doubts, PersonDialog, removePerson, UndoButton } from "./person.jsx";
import { Expectations, SettingsPanel } from "./settings.jsx";
import { OfferDialog, Storage } from "./storage.jsx";

/** In pixels. Every row is as high as any other, so only those in sight need to exist. */
const [CARD_WIDTH, ROW_HEIGHT] = [264, 144];

/** @param {{ name: string, onOpen: (name: string) => void }} props */
function Card({ name, onOpen }) {
  const own = photosOf.value.get(name) ?? [];
  const doubtful = own.filter(({ id }) => doubts.value.has(id));
  return (
    <li class="card">
      <button type="button" class="bare" onClick={() => onOpen(name)}>
        <span class="heading">
          <b>{name}</b>
          <span class={doubtful.length > 0 ? "flag" : "note"}>
            {doubtful.length > 0 ? `${doubtful.length} to check` : plural(own.length, "photo")}
          </span>
        </span>
        <CropRow faces={[...new Set([...doubtful, ...own])]} flagged={doubtful.length} />
      </button>
      <button
        type="button"
        class="icon"
        aria-label={`Remove ${name}`}
        title="Remove"
        onClick={() => removePerson(name)}
      >
        ×
      </button>
    </li>
  );
}

/** @param {{ names: string[], onOpen: (name: string) => void }} props */
function Cards({ names, onOpen }) {
  const frame = useRef(/** @type {HTMLDivElement | null} */ (null));
  const columns = Math.max(1, Math.floor(useWidth(frame) / CARD_WIDTH));
  const [first, setFirst] = useState(0);
  useEffect(() => {
    const follow = () =>
      setFirst(Math.max(0, Math.floor(-(frame.current?.getBoundingClientRect().top ?? 0) / ROW_HEIGHT) - 2));
    follow();
    addEventListener("scroll", follow, { passive: true });
    return () => removeEventListener("scroll", follow);
  }, []);
  const count = columns * (Math.ceil(screen.height / ROW_HEIGHT) + 4);
  // A card that scrolls out comes back in at the other end, so scrolling makes no garbage.
  const slot = (/** @type {number} */ at) => (first * columns + at) % count;
  return (
    <div
      ref={frame}
      style={{ height: `${Math.ceil(names.length / columns) * ROW_HEIGHT}px`, paddingTop: `${first * ROW_HEIGHT}px` }}
    >
      <ul class="cards" aria-label="People" style={{ gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))` }}>
        {names.slice(first * columns, first * columns + count).map((name, at) => (
          <Card key={slot(at)} name={name} onOpen={onOpen} />
        ))}
      </ul>
    </div>
  );
}

/** What training came to, and where to go next. */
function Outcome() {
  const count = Math.min(5, trained.value?.spectrum.shares.length ?? 0);
  const pictures = useAnswer(
    () => trained.value && ask(async (api) => [...(await api.render([[]])), ...(await api.components(count))]),
    [trained.value],
  );
  return (
    <section class="panel outcome" aria-label="Your recognizer">
      <a href="#/space" class="strip" aria-label="Look inside: the mean face and the first eigenfaces">
        {Array.from({ length: 6 }, (_, index) => (
          <Picture
            key={index}
            picture={pictures?.[index]}
            label={pictures?.[index] && (index ? `Eigenface ${index}` : "Mean face")}
          />
        ))}
      </a>
      <div class="stack">
        {expectation.value ? (
          <Expectations expected={expectation.value} />
        ) : (
          <p class="note">Your recognizer will be ready in a moment.</p>
        )}
        <div class="row">
          <a class="button primary" href="#/recognize">
            Recognize a face
          </a>
          <a class="button" href="#/space">
            Look inside
          </a>
        </div>
      </div>
    </section>
  );
}

export function People() {
  const [opened, setOpened] = useState("");
  const [enrolling, setEnrolling] = useState(/** @type {string | undefined} */ (undefined));
  const [filter, setFilter] = useState("");
  const isEmpty = photos.value.length === 0;
  const names = namesLike(filter).filter((name) => photosOf.value.has(name));
  return (
    <>
      {isEmpty && (
        <div class="welcome">
          <h2>Teach it some faces</h2>
          <p>
            Get a face recognizer in seconds, then use it, look inside it and measure it. Your photos never leave this
            device.
          </p>
        </div>
      )}
      <DropZone
        title="Drop folders of photos here"
        hint="A folder for each person, or files named like “Ann Lee (3).jpg”."
        takes="folder"
        isLarge={isEmpty}
        onFiles={(files) => importFiles(files)}
        first={
          isEmpty && (
            <button type="button" class="primary" onClick={addSample}>
              Try the sample faces
            </button>
          )
        }
      >
        <button type="button" onClick={() => setEnrolling("")}>
          Use the camera
        </button>
      </DropZone>
      {report.value && <ImportReport last={report.value} />}
      {!isEmpty && <Outcome />}
      <div class="folds">
        {!isEmpty && <SettingsPanel />}
        <Storage />
      </div>
      {(!isEmpty || history.value.length > 0) && (
        <div class="heading">
          <h2>{plural(photosOf.value.size, "person", "people")}</h2>
          <div class="row">
            {(photosOf.value.size > 12 || filter) && (
              <input
                type="search"
                aria-label="Find a person"
                placeholder="Find a person"
                value={filter}
                onInput={(event) => setFilter(event.currentTarget.value)}
              />
            )}
            <UndoButton />
          </div>
        </div>
      )}
      <Cards names={names} onOpen={setOpened} />
      {photosOf.value.has(opened) && enrolling === undefined && (
        <PersonDialog name={opened} onClose={() => setOpened("")} onEnrol={() => setEnrolling(opened)} />
      )}
      {enrolling !== undefined && <Enrol person={enrolling} onClose={() => setEnrolling(undefined)} />}
      {offered.value && <OfferDialog opened={offered.value} />}
    </>
  );
}
