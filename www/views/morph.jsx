// Morph: from face to face along the line between their weights.
import { useEffect, useMemo, useState } from "preact/hooks";
import { ask, people, trained } from "../engine.js";
import { download } from "../files.js";
import { photosOf } from "../library.js";
import { runJob } from "../notices.js";
import { FaceButton, sitterOf } from "../parts/choosing.jsx";
import { Check, Choice, Panel, Slider } from "../parts/controls.jsx";
import { useAnswer } from "../parts/hooks.js";
import { Figure, Picture } from "../parts/picture.jsx";

/** @import { Route } from "eigenfaces" */
/** @import { Sitter } from "../parts/choosing.jsx" */

/** @type {Record<Route, string>} */
const ROUTES = { between: "Between", beyond: "And beyond", tour: "Tour", caricature: "Caricature" };
/** @type {Record<Route, string>} */
const NOTES = {
  between:
    "Two faces are two points, and every point on the line between them is a face too: (1 − t) of the first plus t of the second.",
  beyond:
    "The line goes on past both ends. There, each face is pushed away from the other, which exaggerates how they differ.",
  tour: "The tour walks the straight line from each face to the next, and back to the first.",
  caricature:
    "The line from the mean face (t = 0) through a face (t = 1) leads on to its caricature: more of whatever sets it apart.",
};
const MOST_STOPS = 10;

/** Someone's first photo, from people spread through the gallery. @param {number} stop */
function someFace(stop) {
  const everyone = people.value.map(({ name }) => photosOf.value.get(name) ?? []).filter((own) => own.length > 0);
  const own = everyone[(stop * Math.max(1, Math.floor(everyone.length / 4))) % everyone.length];
  return own ? sitterOf(own[Math.floor(stop / everyone.length) % own.length]) : { id: "mean", label: "Mean face" };
}

/** @param {{ face: Sitter, title: string, onChoose: (face: Sitter) => void, onRemove?: () => void }} props */
function Stop({ face, title, onChoose, onRemove }) {
  const picture = useAnswer(
    () => ask(async (api) => api.render([(await api.project(face)).weights])),
    [face.id, trained.value],
  );
  return (
    <li>
      <Picture picture={picture?.[0]} />
      <b class="grow">{face.label}</b>
      <FaceButton label={title} means onChoose={onChoose} />
      {onRemove && (
        <button type="button" class="icon" aria-label={`Leave out ${face.label}`} onClick={onRemove}>
          ×
        </button>
      )}
    </li>
  );
}

export function Morph() {
  const [all, setAll] = useState(() => /** @type {Sitter[]} */ ([0, 1, 2, 3].map(someFace)));
  const [[route, setRoute], [warp, setWarp]] = [useState(/** @type {Route} */ ("between")), useState(false)];
  const [[speed, setSpeed], [looping, setLooping]] = [useState(1), useState(true)];
  const [isPlaying, setPlaying] = useState(() => !matchMedia("(prefers-reduced-motion: reduce)").matches);
  const [at, setAt] = useState(/** @type {{ phase: number } | { t: number }} */ ({ t: 0.5 }));
  const faces = all.slice(0, { caricature: 1, tour: all.length, between: 2, beyond: 2 }[route]);
  const plan = useMemo(() => ({ faces, options: { route, warp } }), [all, route, warp]);
  const frame = useAnswer(() => ask((api) => api.morphFrame(plan, at)), [plan, at, trained.value]);
  const seconds = (route === "tour" ? 2 * faces.length : 5) / speed;

  useEffect(() => {
    if (!isPlaying) return;
    const [start, first] = [performance.now(), (frame?.phase ?? 0) % 1];
    let request = requestAnimationFrame(function advance() {
      const phase = first + (performance.now() - start) / 1000 / seconds;
      setAt({ phase: looping ? phase % 1 : Math.min(phase, 1) });
      if (looping || phase < 1) request = requestAnimationFrame(advance);
      else setPlaying(false);
    });
    return () => cancelAnimationFrame(request);
  }, [isPlaying, seconds, looping]);

  const scrub = (/** @type {number} */ t) => {
    setPlaying(false);
    setAt({ t });
  };
  const chooseRoute = (/** @type {Route} */ next) => {
    setRoute(next);
    setAt({ phase: frame?.phase ?? 0 });
  };
  const saveGif = () =>
    runJob(async (signal, onProgress) => {
      onProgress("Making the GIF", 0, 0);
      const gif = await ask((api) => api.morphGif(plan, seconds, looping));
      if (!signal.aborted) download(gif, "morph", "gif");
    }, "");
  const [t, [min, max]] = ["t" in at ? at.t : (frame?.t ?? 0), frame?.range ?? [0, 1]];
  const warping = warp
    ? " Warping also bends both faces onto shared landmarks, so that eyes and mouth never double."
    : "";
  return (
    <Panel
      title="Morph"
      actions={
        <button type="button" onClick={saveGif}>
          Download as GIF
        </button>
      }
      note={`${NOTES[route]}${warping} The frames are made of pixel eigenfaces, whatever features recognition uses, so a face from outside the gallery is only as good as its reconstruction.`}
    >
      <div class="stage">
        <div class="stack">
          <Figure picture={frame?.picture} label="The morph" />
          <div class="row player">
            <button type="button" class="primary" onClick={() => setPlaying(!isPlaying)}>
              {isPlaying ? "Pause" : "Play"}
            </button>
            <Slider
              label="Position"
              text={`t = ${t.toFixed(2)}`}
              value={t}
              min={min}
              max={max}
              step={0.01}
              onInput={scrub}
            />
          </div>
        </div>
        <div class="stack">
          <Choice label="Route" value={route} options={ROUTES} onChange={chooseRoute} />
          <ol class="list ranked" aria-label="Faces">
            {faces.map((face, stop) => (
              <Stop
                key={stop}
                face={face}
                title={`Change face ${stop + 1}`}
                onChoose={(next) => setAll(all.with(stop, next))}
                onRemove={faces.length > 2 ? () => setAll(all.toSpliced(stop, 1)) : undefined}
              />
            ))}
          </ol>
          {route === "tour" && all.length < MOST_STOPS && (
            <div class="row">
              <FaceButton label="Add a face" means onChoose={(next) => setAll([...all, next])} />
            </div>
          )}
          <Choice
            label="Mode"
            value={warp ? "warp" : "blend"}
            options={{ blend: "Blend the weights", warp: "Warp and blend" }}
            onChange={(mode) => setWarp(mode === "warp")}
          />
          <Slider label="Speed" text={`${speed}×`} value={speed} min={0.25} max={3} step={0.25} onInput={setSpeed} />
          <Check label="Loop" checked={looping} onChange={setLooping} />
        </div>
      </div>
    </Panel>
  );
}
