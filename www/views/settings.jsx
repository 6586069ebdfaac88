// Every setting of the API, and what the threshold is expected to do.
import { aside } from "../bridge.js";
import { expectation, trained } from "../engine.js";
import { isAdjusted, isDefault, setSettings, settings } from "../library.js";
import { Check, Choice, NumberField, Select, Slider } from "../parts/controls.jsx";
import { useAnswer } from "../parts/hooks.js";
import { counted, DISTANCES, figure, PRESETS, plural } from "../words.js";

/** @import { Expectation, Settings } from "eigenfaces" */

/** @type {Record<import("eigenfaces").Basis, string>} */
const BASES = {
  "held-out":
    "That rests on your own photos, each scored by a model trained without it. Another camera or light can do worse.",
  "public-sets":
    "With under eight clearly different people, the threshold rests on public test sets instead. There, under 1% of same-camera impostors passed, and about nine in ten owners with three photos.",
  background:
    "With under eight people, the threshold rests on the sample faces as strangers. People at your own camera will pass more often; the default settings are safer.",
};

/** @type {Record<import("eigenfaces").Preset, string>} */
const ABOUT = {
  default: "Eigenfaces of the gradients of aligned faces. This makes the fewest errors.",
  herrero: "Diego Herrero's 2019 paper: standardised colour pixels, 95% of the variance, Manhattan distance.",
  uw: "A report from a University of Washington course: ten eigenfaces of 25×25 grey pixels.",
};

/** @param {{ expected: Expectation }} props */
export function Expectations({ expected: { strangersNamed, knownMissed, basis, apart } }) {
  const isOwn = settings.value.threshold !== undefined;
  const advice = isOwn
    ? "Raise the threshold."
    : isDefault(settings.value)
      ? "Add more photos of each person, large, sharp and facing the camera."
      : "The Default preset usually does far better.";
  const doubted = isDefault(settings.value) && !isOwn ? (trained.value?.doubts.length ?? 0) : 0;
  return (
    <div>
      <dl class="rates">
        <div>
          <dt>Strangers given a name</dt>
          <dd>{strangersNamed.of > 0 ? counted(strangersNamed) : "None to test on"}</dd>
        </div>
        <div>
          <dt>Known faces missed</dt>
          <dd>{knownMissed.of > 0 ? counted(knownMissed) : "No spare photo to test on"}</dd>
        </div>
      </dl>
      <p class="note">
        {isOwn
          ? "At the threshold that you set, on your own photos, each scored by a model trained without it."
          : BASES[basis]}
        {!isOwn &&
          basis === "held-out" &&
          apart > 0 &&
          ` To be safe, the threshold is stricter for ${plural(apart, "person", "people")} whose photos have a size that few others share, as if from another camera.`}
      </p>
      {doubted > 0 && 10 * strangersNamed.count > strangersNamed.of && (
        <p class="flag">
          Wrong names raise these rates, and {plural(doubted, "photo")} may have one. In People, open the cards that say
          “to check”.
        </p>
      )}
      {knownMissed.of >= 10 && 2 * knownMissed.count > knownMissed.of && (
        <p class="flag">It misses most known faces. {advice}</p>
      )}
    </div>
  );
}

/** The threshold on a slider, with both error rates following it. */
export function Threshold() {
  const expected = expectation.value;
  if (!expected) return null;
  const own = settings.value.threshold;
  const [value, [min, max]] = [own ?? expected.threshold, expected.range];
  return (
    <div class="pair">
      <div class="stack">
        <Slider
          label="Threshold (lower is stricter)"
          text={figure(value)}
          value={value}
          min={min}
          max={max}
          step={(max - min) / 400}
          onInput={(threshold) => setSettings({ ...settings.value, threshold })}
        />
        <div class="row">
          <button
            type="button"
            disabled={own === undefined}
            onClick={() => setSettings({ ...settings.value, threshold: undefined })}
          >
            Use the calibrated threshold
          </button>
        </div>
      </div>
      <div>
        <Expectations expected={expected} />
        {expected.impostorsAccepted.of > 0 && (
          <p class="note">
            When verifying: false claims accepted {counted(expected.impostorsAccepted)}; true claims rejected{" "}
            {counted(expected.ownersRejected)}.
          </p>
        )}
      </div>
    </div>
  );
}

/** A threshold is in the units of the other settings, so it goes when they change. @param {Settings} changes */
const adjust = (changes) => setSettings({ ...settings.value, threshold: undefined, ...changes });

export function SettingsPanel() {
  const completed = useAnswer(() => aside((api) => api.completeSettings(settings.value)), [settings.value]);
  // What the user has set shows at once; only what the preset decides waits for the worker.
  const chosen = Object.fromEntries(Object.entries(settings.value).filter(([, value]) => value !== undefined));
  /** @type {Settings} */
  const full = { ...completed, ...chosen };
  const [width, height] = full.size ?? [];
  const keep = full.components ? "count" : full.variance && full.variance < 1 ? "share" : "all";
  /** @type {Record<typeof keep, Settings>} */
  const keeps = {
    all: { variance: full.preset === "default" ? undefined : 1 },
    count: { components: 50 },
    share: { variance: 0.95 },
  };
  const setKeep = (/** @type {Settings} */ kept) => adjust({ components: undefined, variance: undefined, ...kept });
  const isCustom = Object.keys(chosen).some((name) => name !== "preset");
  return (
    <details class="panel">
      <summary>
        Settings{" "}
        <span class="note">
          {PRESETS[full.preset ?? "default"]}
          {isCustom && ", adjusted"}
        </span>
      </summary>
      <div class="stack">
        <div class="row">
          <Choice
            label="Preset"
            value={full.preset ?? "default"}
            options={PRESETS}
            onChange={(preset) => setSettings({ preset })}
          />
          {isCustom && (
            <button type="button" class="quiet" onClick={() => setSettings({ preset: full.preset })}>
              Reset to the preset
            </button>
          )}
        </div>
        <p class="note">
          {isAdjusted(settings.value)
            ? "These settings differ from the preset. The rates below show how they do."
            : ABOUT[full.preset ?? "default"]}
        </p>
        <div class="row fields">
          <Select
            label="Features"
            value={full.features}
            options={{ gradients: "Gradients", pixels: "Pixels" }}
            onChange={(features) => adjust({ features })}
          />
          <Select
            label="Distance"
            value={full.distance}
            options={DISTANCES}
            onChange={(distance) => adjust({ distance })}
          />
          <Select
            label="Keep"
            value={keep}
            options={{ all: "All components", count: "A count", share: "A share of variance" }}
            onChange={(kind) => setKeep(keeps[kind])}
          />
          {keep === "count" && (
            <NumberField
              label="Components"
              value={full.components}
              min={1}
              max={20000}
              onChange={(components) => setKeep({ components })}
            />
          )}
          {keep === "share" && (
            <NumberField
              label="Variance"
              value={full.variance}
              min={0.001}
              max={1}
              step="any"
              onChange={(variance) => setKeep({ variance })}
            />
          )}
          <NumberField
            label="Width"
            value={width}
            min={1}
            max={512}
            onChange={(next) => adjust({ size: [next ?? 1, height ?? 1] })}
          />
          <NumberField
            label="Height"
            value={height}
            min={1}
            max={512}
            onChange={(next) => adjust({ size: [width ?? 1, next ?? 1] })}
          />
          <NumberField
            label="Exact threshold"
            value={settings.value.threshold}
            min={0}
            max={1e12}
            step="any"
            placeholder="Auto"
            onChange={(threshold) => adjust({ threshold })}
          />
        </div>
        <div class="row">
          <Check label="Align by eyes and mouth" checked={full.align} onChange={(align) => adjust({ align })} />
          <Check label="Colour" checked={full.color} onChange={(color) => adjust({ color })} />
          <Check label="Standardise" checked={full.standardize} onChange={(standardize) => adjust({ standardize })} />
        </div>
        {full.features === "gradients" && (
          <p class="note">Gradients are always taken in grey at 96×120. The size then applies to the pictures only.</p>
        )}
        <Threshold />
      </div>
    </details>
  );
}
