// Evaluate: how good is this on my photos, and which settings are best?
import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { evaluate, evaluation, isEvaluating } from "../evaluating.js";
import { download, downloadCsv } from "../files.js";
import { commit, photos, photosOf } from "../library.js";
import { complain } from "../notices.js";
import { Check, NumberField, Panel, Select, Table } from "../parts/controls.jsx";
import { DropZone } from "../parts/drop.jsx";
import { useAnnouncement } from "../parts/hooks.js";
import { PRESETS, percent, plural, share } from "../words.js";
import { Curves, Tuning, titleOf, Verification } from "./evaluate-charts.jsx";
import { ByPerson, Confusions, Mistakes } from "./evaluate-errors.jsx";

/** @import { Rate, Report, Row } from "eigenfaces" */

/** What the user has set in the form. */
const typed = signal(/** @type {import("eigenfaces").EvaluationOptions} */ ({}));

/** @param {Rate} rate */
const interval = ({ of, interval: [low, high] }) => (of > 0 ? `${(100 * low).toFixed(1)}–${percent(high)}` : "");

/** @param {Report} report */
function saveCsv({ rows, protocol }) {
  /** @type {("accuracy" | "nearestRight" | "knownNamed" | "strangersNamed")[]} */
  const rates = ["accuracy", "nearestRight", "knownNamed", "strangersNamed"];
  const head = [
    "settings",
    ...rates.flatMap((name) => [name, `${name} count`, `${name} of`, `${name} low`, `${name} high`]),
    "optimistic",
    "equalErrorRate",
    "threshold",
    "protocol",
  ];
  const cells = (/** @type {Rate} */ { count, of, interval }) => [of > 0 ? count / of : null, count, of, ...interval];
  const lines = rows.map((row) => [
    titleOf(row),
    ...rates.flatMap((name) => cells(row[name])),
    row.optimistic,
    row.verifying?.equalErrorRate,
    row.settings.threshold,
    protocol,
  ]);
  downloadCsv([head, ...lines], "evaluation").catch(complain);
}

/** @param {Row} row */
function apply(row) {
  // The first row of a preset is that preset itself.
  const isPreset =
    row.contender < Object.keys(PRESETS).length &&
    evaluation.value?.report.rows.find(({ contender }) => contender === row.contender) === row;
  // A tuned threshold belongs to the photos that it was tuned on.
  const threshold = evaluation.value?.gallery === photos.value ? row.settings.threshold : undefined;
  const settings = { ...(isPreset ? { preset: row.settings.preset } : row.settings), threshold };
  commit({ settings }, `Now training on all photos with: ${titleOf(row)}.`);
}

/** @param {{ shown: import("../evaluating.js").Evaluation }} props */
function Summary({ shown: { report, gallery, test, setAside } }) {
  const best = report.rows.reduce((best, row) =>
    row.accuracy.count / row.accuracy.of > best.accuracy.count / best.accuracy.of ? row : best,
  );
  const isWhole = report.done === report.jobs;
  const hasWinner = isWhole && best.knownNamed.of > 0;
  const title = hasWinner
    ? `Best: ${titleOf(best)}, with ${share(best.accuracy)} right`
    : isWhole
      ? "Only strangers were tested, so no settings are best"
      : `So far: ${report.done} of ${report.jobs} fits`;
  const timid = report.rows.filter(({ knownNamed }) => knownNamed.count < knownNamed.of / 10);
  useAnnouncement(isWhole ? title : undefined);
  const actions = (
    <>
      <button type="button" onClick={() => saveCsv(report)}>
        Results as CSV
      </button>
      <button type="button" onClick={() => download(JSON.stringify(report, null, 1), "evaluation", "json")}>
        Results as JSON
      </button>
    </>
  );
  const some = (/** @type {string[]} */ names) =>
    names.slice(0, 12).join(", ") + (names.length > 12 ? ` and ${names.length - 12} more` : "");
  return (
    <Panel
      title={title}
      actions={actions}
      note="“Right” counts a known face given its name and a stranger given none, with its 95% interval; among many strangers, naming nobody scores well too. The optimistic figure is the paper's: it picks each threshold on the very photos that it scores. “Nearest right” ignores the threshold."
    >
      <p>{report.protocol}</p>
      {gallery !== photos.value && <p class="flag">The gallery has changed since this was run.</p>}
      {report.untested.length > 0 && (
        <p class="flag">
          {test.length > 0
            ? `Not tested, for want of test photos: ${some(report.untested)}.`
            : `Too few photos to be tested under their own name: ${some(report.untested)}. A camera capture counts as one, so capture them again another time.`}
        </p>
      )}
      {report.copies.length > 0 && (
        <p class="flag">
          {plural(report.copies.length, "test photo")} left out, as the same as a gallery photo or nearly:{" "}
          {some(report.copies)}. To test those that are other files, tick “Test near-copies too” and drop the folder
          again.
        </p>
      )}
      {isWhole && timid.length > 0 && (
        <p class="flag">
          To keep strangers out, these must turn away nearly every known face too, so go by their “Nearest right”:{" "}
          {timid.map(titleOf).join("; ")}.
        </p>
      )}
      {setAside.length > 0 && (
        <p class="flag">
          {plural(setAside.length, "test file")} left out: {some(setAside.map(({ path }) => path))}. The first:{" "}
          {setAside[0].message}
        </p>
      )}
      <Table
        label="Summary"
        head={[
          "Settings",
          "Right",
          "Optimistic",
          "Nearest right",
          "Known named",
          "Strangers named",
          "Equal error",
          "Apply",
        ]}
      >
        {report.rows.map((row, at) => (
          <tr key={at} class={hasWinner && row === best ? "marked" : ""}>
            <th scope="row">{titleOf(row)}</th>
            <td class="number">
              <b>{share(row.accuracy)}</b>
              <small>{interval(row.accuracy)}</small>
            </td>
            <td class="number">{percent(row.optimistic)}</td>
            {[row.nearestRight, row.knownNamed, row.strangersNamed].map((rate, column) => (
              <td key={column} class="number">
                {share(rate)}
                <small>{interval(rate)}</small>
              </td>
            ))}
            <td class="number">{row.verifying ? percent(row.verifying.equalErrorRate) : "–"}</td>
            <td class="number">
              <button type="button" disabled={!isWhole} onClick={() => apply(row)}>
                Use these settings
              </button>
            </td>
          </tr>
        ))}
      </Table>
    </Panel>
  );
}

/** @param {{ shown: import("../evaluating.js").Evaluation }} props */
function Results({ shown }) {
  const [chosen, setChosen] = useState("0");
  const { rows } = shown.report;
  const row = rows[Number(chosen)] ?? rows[0];
  return (
    <>
      <Summary shown={shown} />
      <Tuning rows={rows} />
      <Curves rows={rows} />
      <div class="row fields">
        <Select
          label="Look closer at"
          value={chosen}
          options={rows.map((one, at) => [`${at}`, titleOf(one)])}
          onChange={setChosen}
        />
      </div>
      <Verification row={row} />
      {!isEvaluating.value && (
        <>
          <Mistakes row={row} shown={shown} />
          <div class="pair">
            <Confusions row={row} people={shown.report.people} />
            <ByPerson row={row} />
          </div>
        </>
      )}
    </>
  );
}

export function Evaluate() {
  const how = { repeats: photos.value.length > 1500 ? 1 : 5, folds: 6, seed: 1, ...typed.value };
  const field = (/** @type {"repeats" | "folds" | "unknown" | "seed"} */ name) => ({
    value: how[name] ?? undefined,
    onChange: (/** @type {number | undefined} */ value) => {
      typed.value = { ...typed.value, [name]: value };
    },
  });
  return (
    <>
      <div class="pair wide-first">
        <Panel
          title="How good is it on your photos?"
          note="Tests the default recognizer and two published methods (Herrero's 2019 paper, and a University of Washington report) on the same folds, always on photos that they were not trained on."
        >
          <div class="row fields">
            <button type="button" class="primary" disabled={isEvaluating.value} onClick={() => evaluate(how)}>
              Evaluate
            </button>
            <NumberField label="Repetitions" min={1} max={50} {...field("repeats")} />
            <NumberField label="Folds" min={2} max={50} {...field("folds")} />
            <NumberField
              label="Strangers"
              min={0}
              max={Math.max(0, photosOf.value.size - 2)}
              placeholder="A tenth"
              {...field("unknown")}
            />
            <NumberField label="Seed" min={0} max={2 ** 32 - 1} {...field("seed")} />
          </div>
        </Panel>
        <DropZone
          title="Or drop your own test folder"
          hint="It trains on the gallery. Names that the gallery lacks count as strangers."
          takes="folder"
          isLarge
          onFiles={(files) => evaluate(how, files)}
        >
          <Check
            label="Test near-copies too"
            checked={how.keepNearCopies ?? false}
            onChange={(keepNearCopies) => {
              typed.value = { ...typed.value, keepNearCopies };
            }}
          />
        </DropZone>
      </div>
      {evaluation.value && <Results shown={evaluation.value} />}
    </>
  );
}
