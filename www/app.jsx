// The frame around the views: navigation, what is going on, and notices.
import { signal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { cancelTraining, expectation, isTraining, people, setback } from "./engine.js";
import { addSample } from "./importing.js";
import { access, claim, photos, saving } from "./library.js";
import { announcement, jobs, notices, tell } from "./notices.js";
import { Evaluate } from "./views/evaluate.jsx";
import { Find } from "./views/find.jsx";
import { Morph } from "./views/morph.jsx";
import { People } from "./views/people.jsx";
import { Recognize } from "./views/recognize.jsx";
import { Space } from "./views/space.jsx";
import { Verify } from "./views/verify.jsx";
import { plural } from "./words.js";

const VIEWS = [
  { path: "people", title: "People", View: People },
  { path: "recognize", title: "Recognize", View: Recognize, needsModel: true },
  { path: "verify", title: "Verify", View: Verify },
  { path: "find", title: "Find", View: Find },
  { path: "space", title: "Face space", View: Space, needsModel: true },
  { path: "morph", title: "Morph", View: Morph, needsModel: true },
  { path: "evaluate", title: "Evaluate", View: Evaluate, needsModel: true },
];

const hash = signal(location.hash);
addEventListener("hashchange", () => {
  hash.value = location.hash;
  tell("change");
  tell("error");
});

function Status() {
  const size = `${plural(people.value.length, "person", "people")}, ${plural(photos.value.length, "photo")}`;
  if (photos.value.length === 0) return null;
  return (
    <p class="status" role="status">
      {isTraining.value ? (
        <>
          <progress aria-label="Training" /> Training…
          <button type="button" class="quiet" aria-label="Cancel training" onClick={cancelTraining}>
            Cancel
          </button>
        </>
      ) : (
        `${setback.value ? "Not trained" : "Trained"}: ${size}`
      )}
    </p>
  );
}

/** @param {{ topic: string, notice: import("./notices.js").Notice }} props */
function Toast({ topic, notice }) {
  useEffect(() => {
    // A change can still be undone from the People view.
    const timer = topic === "change" ? setTimeout(() => tell(topic), 8000) : undefined;
    return () => clearTimeout(timer);
  }, [notice]);
  return (
    <div class={notice.isProblem ? "toast problem" : "toast"}>
      <p>{notice.text}</p>
      {notice.action && (
        <button type="button" onClick={notice.action[1]}>
          {notice.action[0]}
        </button>
      )}
      <button type="button" class="icon" aria-label="Dismiss" onClick={() => tell(topic)}>
        ×
      </button>
    </div>
  );
}

const Toasts = () => (
  <aside class="toasts" aria-label="Notices">
    {[...jobs.value.values()].map(({ label, done, total, cancel }, index) => (
      <div key={index} class="toast">
        <p>
          {label}
          {total > 1 && `: ${done.toLocaleString("en")} of ${total.toLocaleString("en")}`}
        </p>
        {total > 1 ? <progress aria-label={label} value={done} max={total} /> : <progress aria-label={label} />}
        <button type="button" onClick={cancel}>
          Cancel
        </button>
      </div>
    ))}
    {Object.entries(notices.value).map(
      ([topic, notice]) => notice && <Toast key={topic} topic={topic} notice={notice} />,
    )}
    <p class="unseen" aria-live="polite">
      {announcement}
    </p>
  </aside>
);

/** @param {{ view: (typeof VIEWS)[number] }} props */
function Content({ view: { View, needsModel } }) {
  if (access.value === "opening") return null;
  if (access.value === "elsewhere") {
    return (
      <div class="empty">
        <p>
          Your gallery is open in another tab. One tab at a time has it, so that neither overwrites the other's changes.
        </p>
        {saving.value === "failed" && (
          <p class="flag">Photos that this tab could not save are still here. Take the gallery back to keep them.</p>
        )}
        <button type="button" class="primary" onClick={() => claim(true)}>
          Use it here
        </button>
      </div>
    );
  }
  if (!needsModel || (expectation.value && people.value.length > 0)) return <View />;
  if (photos.value.length > 0)
    return <p class="empty">{setback.value ? "This view needs a trained recognizer." : "Training…"}</p>;
  if (jobs.value.size > 0) return <p class="empty">The photos are being read…</p>;
  return (
    <div class="empty">
      <p>
        This view needs some faces. <a href="#/people">Add your own photos</a>, or start with the sample.
      </p>
      <button type="button" class="primary" onClick={addSample}>
        Try the sample faces
      </button>
    </div>
  );
}

export function App() {
  const view = VIEWS.find(({ path }) => hash.value === `#/${path}`) ?? VIEWS[0];
  const heading = useRef(/** @type {HTMLHeadingElement | null} */ (null));
  const shown = useRef(view);
  useEffect(() => {
    document.title = `${view.title} · eigenfaces`;
    if (shown.current !== view) heading.current?.focus();
    shown.current = view;
  }, [view]);
  return (
    <>
      <header>
        <a class="brand" href="#/people">
          <img src="icon.svg" alt="" width="24" height="24" />
          eigenfaces
        </a>
        <nav aria-label="Views">
          {VIEWS.map(({ path, title }) => (
            <a key={path} href={`#/${path}`} aria-current={path === view.path ? "page" : undefined}>
              {title}
            </a>
          ))}
        </nav>
        <Status />
      </header>
      <main>
        <h1 class="unseen" tabIndex={-1} ref={heading}>
          {view.title}
        </h1>
        <Content view={view} />
      </main>
      <footer>
        Everything runs on this device. Sample faces by AT&amp;T Laboratories Cambridge.{" "}
        <a href="NOTICE.txt">Credits and licences</a>
      </footer>
      <Toasts />
    </>
  );
}
