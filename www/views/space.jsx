// Face space: the eigenfaces, their variances, reconstruction, and the mixer.
import { useState } from "preact/hooks";
import { ask, trained } from "../engine.js";
import { downloadCsv } from "../files.js";
import { commit, settings } from "../library.js";
import { complain } from "../notices.js";
import { Chart } from "../parts/chart.jsx";
import { FaceButton, readFace, sitterOf } from "../parts/choosing.jsx";
import { Panel, Slider, useMore } from "../parts/controls.jsx";
import { DropZone } from "../parts/drop.jsx";
import { useAnswer } from "../parts/hooks.js";
import { Figure, Picture } from "../parts/picture.jsx";
import { Gauge, Verdict } from "../parts/verdict.jsx";
import { fileName, percent, plural } from "../words.js";
import { FaceMap } from "./map.jsx";

/** @import { Trained } from "../engine.js" */
/** @import { Sitter } from "../parts/choosing.jsx" */

/** @param {number} value */
const sigmas = (value) => `${value > 0 ? "+" : value < 0 ? "−" : ""}${Number(Math.abs(value).toFixed(1))}σ`;

/** @param {{ space: Trained }} props */
function Components({ space }) {
  const { shares, eigenvalues } = space.spectrum;
  const [shown, more] = useMore(shares, 24);
  const [[chosen, setChosen], [sigma, setSigma]] = [useState(0), useState(2)];
  const index = Math.min(chosen, shares.length - 1);
  const moved = (/** @type {number} */ by) => [...Array(index).fill(0), by * Math.sqrt(eigenvalues[index])];
  const pictures = useAnswer(() => ask((api) => api.components(shown.length)), [space, shown.length]);
  const steps = useAnswer(() => ask((api) => api.render([-3, -1.5, 0, 1.5, 3].map(moved))), [space, index]);
  const live = useAnswer(() => ask((api) => api.render([moved(sigma)])), [space, index, sigma]);
  return (
    <Panel
      title="Eigenfaces"
      note="Take the mean face from every photo, and what is left is how faces differ. The first eigenface is the pattern along which they differ most; each next one is the strongest pattern that remains. Adding more of one lightens its light parts against its dark ones. Select one to push the mean face along it, in standard deviations (σ) of your gallery."
    >
      <div class="pair wide-first">
        <div class="stack">
          <div class="faces small">
            {shown.map((part, at) => (
              <button
                key={at}
                type="button"
                class="bare tile"
                aria-pressed={at === index}
                aria-label={`Eigenface ${at + 1}, ${percent(part)}`}
                onClick={() => setChosen(at)}
              >
                <Picture picture={pictures?.[at]} />
                {percent(part)}
              </button>
            ))}
          </div>
          {more}
        </div>
        <div class="stack">
          <div class="strip three">
            <Figure picture={steps?.[2]} label="Mean face" />
            <Figure picture={pictures?.[index]} label={`Eigenface ${index + 1}`} />
            <Figure picture={live?.[0]} label={`Mean ${sigmas(sigma)}`} />
          </div>
          <Slider
            label={`Along eigenface ${index + 1}`}
            text={sigmas(sigma)}
            value={sigma}
            min={-3}
            max={3}
            step={0.1}
            onInput={setSigma}
          />
          <div class="strip five">
            {[-3, -1.5, 0, 1.5, 3].map((by, at) => (
              <Figure key={by} picture={steps?.[at]} label={sigmas(by)} />
            ))}
          </div>
        </div>
      </div>
    </Panel>
  );
}

/** @typedef {{ space: Trained, count: number, onCount: (count: number) => void }} Cut */

/** @param {Cut} props */
function Variance({ space, count, onCount }) {
  const { eigenvalues, shares, cumulative } = space.spectrum;
  const saveValues = () =>
    downloadCsv(
      [
        ["component", "eigenvalue", "share", "cumulative"],
        ...eigenvalues.map((value, at) => [at + 1, value, shares[at], cumulative[at]]),
      ],
      "eigenvalues",
    );
  const saveWeights = async () => {
    const rows = await ask((api) => api.weights());
    const head = ["photo", "person", ...rows[0].map((_, at) => `w${at + 1}`)];
    await downloadCsv(
      [head, ...rows.map((row, at) => [space.photos[at].path, space.photos[at].person, ...row])],
      "weights",
    );
  };
  const common = {
    x: { label: "Eigenface", isWhole: true },
    marker: { at: count, label: `cut-off ${count}` },
    onPick: (/** @type {number} */ x) => onCount(Math.max(1, Math.round(x))),
  };
  const recognizeWithThese = () =>
    commit(
      {
        settings: {
          ...settings.value,
          features: "pixels",
          components: count,
          variance: undefined,
          threshold: undefined,
        },
      },
      `Recognition now uses ${plural(count, "pixel eigenface")}. People shows its errors.`,
    );
  const line = (/** @type {number[]} */ values) => [{ points: values.map((value, at) => [at + 1, value]) }];
  const actions = (
    <>
      <button type="button" onClick={() => saveValues().catch(complain)}>
        Eigenvalues as CSV
      </button>
      <button type="button" onClick={() => saveWeights().catch(complain)}>
        Weights as CSV
      </button>
    </>
  );
  return (
    <Panel
      title="Variance"
      actions={actions}
      note="An eigenvalue is the variance of the gallery along its eigenface. They fall fast, so a few dozen numbers describe a face nearly as well as all its pixels. The cut-off is how many are kept; drag it, and watch the reconstruction below."
    >
      <div class="pair">
        <Chart
          {...common}
          y={{ label: "Share of variance (scree, log scale)", isShare: true, isLog: true }}
          series={line(shares)}
        />
        <Chart
          {...common}
          y={{ label: "Cumulative variance", isShare: true, domain: [0, 1] }}
          series={line(cumulative)}
        />
      </div>
      <Slider
        label="Cut-off"
        text={`${count} of ${shares.length} hold ${percent(cumulative[Math.max(0, count - 1)])}`}
        value={count}
        min={1}
        max={shares.length}
        onInput={onCount}
      />
      <div class="row">
        <button type="button" class="quiet" onClick={recognizeWithThese}>
          Recognize with {plural(count, "pixel eigenface")}
        </button>
      </div>
    </Panel>
  );
}

/** @param {Cut} props */
function Reconstruction({ space, count, onCount }) {
  const [chosen, setChosen] = useState(/** @type {Sitter | undefined} */ (undefined));
  const { id, record = space.photos[0].record } = chosen ?? sitterOf(space.photos[0]);
  const rebuilt = useAnswer(() => ask((api) => api.rebuild({ id, record }, count)), [space, id, count]);
  /** @type {import("../parts/drop.jsx").OnFiles} */
  const onFiles = ([first]) =>
    first?.file &&
    readFace(first.file, first.path, true).then(
      (face) => setChosen({ ...face, label: fileName(first.path) }),
      complain,
    );
  return (
    <Panel
      title="Reconstruction"
      note="A face is rebuilt as the mean face plus its own amount of each eigenface. The residual is what is still missing. A gallery photo comes back exactly with all of them; a new face comes close, and anything else does not, which is how eigenfaces tell a face from a non-face."
    >
      <div class="pair wide-first">
        <div class="strip three">
          <Figure picture={rebuilt?.original} label="Original" />
          <Figure picture={rebuilt?.picture} label="Reconstruction">
            From {plural(count, "eigenface")}
          </Figure>
          <Figure picture={rebuilt?.residual} label="Residual" />
        </div>
        <div class="stack">
          <Slider
            label="Eigenfaces used"
            text={`${count}`}
            value={count}
            min={1}
            max={space.spectrum.shares.length}
            onInput={onCount}
          />
          {rebuilt && (
            <Verdict
              word={rebuilt.isFace ? "A face" : "Not a face"}
              isYes={rebuilt.isFace}
              detail={`The error is ${rebuilt.error.toFixed(1)} grey levels a pixel.`}
            />
          )}
          {rebuilt && <Gauge name="Unlikeness" distance={rebuilt.score} threshold={rebuilt.threshold} />}
          <DropZone title="Drop any image" takes="file" onFiles={onFiles}>
            <FaceButton label="Gallery or camera" onChoose={setChosen} />
          </DropZone>
        </div>
      </div>
    </Panel>
  );
}

/** @param {{ space: Trained }} props */
function Mixer({ space }) {
  const [weights, setWeights] = useState(/** @type {number[]} */ ([]));
  const [deviations, more] = useMore(space.spectrum.eigenvalues.map(Math.sqrt), 12);
  const picture = useAnswer(() => ask((api) => api.render([weights])), [space, weights]);
  const set = (/** @type {number} */ index, /** @type {number} */ weight) =>
    setWeights(
      Array.from({ length: Math.max(weights.length, index + 1) }, (_, at) =>
        at === index ? weight : (weights[at] ?? 0),
      ),
    );
  const actions = (
    <>
      <button type="button" onClick={() => setWeights([])}>
        Mean face
      </button>
      <FaceButton
        label="Start from a face"
        means
        onChoose={(face) => ask((api) => api.project(face)).then((place) => setWeights(place.weights), complain)}
      />
      <button
        type="button"
        onClick={() => ask((api) => api.randomWeights(Math.random() * 2 ** 32)).then(setWeights, complain)}
      >
        Random face
      </button>
    </>
  );
  return (
    <Panel
      title="Mixer"
      actions={actions}
      note="Every face is a point, and these sliders are its coordinates. The first few tend to change light and outline, and later ones finer features. A random face draws each weight from the spread of your gallery, and shows someone who does not exist."
    >
      <div class="mixer">
        <Figure picture={picture?.[0]} label="Mixed face" />
        <div class="stack">
          <div class="sliders">
            {deviations.map((deviation, at) => {
              const sigma = (weights[at] ?? 0) / deviation;
              return (
                <Slider
                  key={at}
                  label={`Eigenface ${at + 1}`}
                  text={sigmas(sigma)}
                  value={sigma}
                  min={-3}
                  max={3}
                  step={0.05}
                  onInput={(next) => set(at, next * deviation)}
                />
              );
            })}
          </div>
          {more}
        </div>
      </div>
    </Panel>
  );
}

export function Space() {
  const [asked, setAsked] = useState(/** @type {number | undefined} */ (undefined));
  const space = trained.value;
  if (!space || space.spectrum.shares.length === 0)
    return <p class="empty">These faces do not vary at this size. Add more photos.</p>;
  const { kept, shares, fitted } = space.spectrum;
  const cut = { space, count: Math.min(asked ?? kept, shares.length), onCount: setAsked };
  return (
    <>
      <p class="note">
        These are eigenfaces of pixels, from {fitted < space.photos.length && "an even sample of "}
        {plural(fitted, "photo")}, whatever features recognition uses.
        {shares.length >= fitted && " One photo has no variance, so sample faces fill the space."}
      </p>
      <Components space={space} />
      <Variance {...cut} />
      <Reconstruction {...cut} />
      <Mixer space={space} />
      <FaceMap key={space} space={space} />
    </>
  );
}
