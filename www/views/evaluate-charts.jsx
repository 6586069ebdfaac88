// The evaluation's plots.
import { Chart } from "../parts/chart.jsx";
import { Panel } from "../parts/controls.jsx";
import { counted, DISTANCES, figure, PRESETS, percent } from "../words.js";

/** @import { Repetition, Row } from "eigenfaces" */

/** @param {Row} row */
export function titleOf({ contender, settings: { preset = "default", distance = "cosine", components } }) {
  const variant = { default: "", herrero: `, ${DISTANCES[distance]}`, uw: `, ${components ?? "all"} eigenfaces` }[
    preset
  ];
  return (contender === 3 ? "Your settings" : PRESETS[preset]) + variant;
}

/** Herrero's plots. @param {{ rows: Row[] }} props */
export function Tuning({ rows }) {
  const own = rows.filter(({ contender }) => contender === 1);
  if (!own.some(({ repetitions }) => repetitions.length > 1)) return null;
  const x = { label: "Repetition", isWhole: true };
  /** @param {Row} row @param {keyof Repetition} figure */
  const line = (row, figure) => row.repetitions.map((repetition, at) => [at + 1, repetition[figure] ?? 0]);
  const name = (/** @type {Row} */ { settings }) => DISTANCES[settings.distance ?? "cosine"];
  const accuracies = own.flatMap((row, tone) => [
    { name: name(row), tone, points: line(row, "accuracy") },
    { tone, isDashed: true, points: line(row, "trainAccuracy") },
  ]);
  return (
    <Panel
      title="Herrero's tuning"
      note="Means over each repetition's folds, by the protocol above. Solid lines are on test photos, dashed ones on the training photos themselves. Each threshold is the best of a 200-step sweep; the distances have different units, so each has its own plot."
    >
      <Chart x={x} y={{ label: "Right", isShare: true }} series={accuracies} />
      <div class="triple">
        {own.map((row, tone) => (
          <Chart
            key={tone}
            x={x}
            y={{ label: `${name(row)} threshold` }}
            series={[
              { tone, points: line(row, "testThreshold") },
              { tone, isDashed: true, points: line(row, "trainThreshold") },
            ]}
          />
        ))}
      </div>
    </Panel>
  );
}

/** Each contender's own settings, side by side. @param {{ rows: Row[] }} props */
export function Curves({ rows }) {
  const own = rows.filter((row, at) => row.contender !== rows[at - 1]?.contender);
  /** @param {(row: Row) => number[][] | undefined} points */
  const series = (points) =>
    own
      .map((row) => ({ name: titleOf(row), tone: row.contender, points: points(row) ?? [] }))
      .filter(({ points }) => points.length > 0);
  const charts = [
    {
      x: { label: "Eigenfaces (log scale)", isLog: true },
      y: { label: "Nearest right", isShare: true },
      series: series((row) => row.byComponents),
    },
    {
      x: { label: "Rank k", isWhole: true },
      y: { label: "Among the nearest k", isShare: true },
      series: series((row) => row.ranks.map((part, at) => [at + 1, part])),
    },
    {
      x: {
        label: "Impostors accepted (log scale)",
        isShare: true,
        isLog: true,
        domain: /** @type {[number, number]} */ ([0.001, 1]),
      },
      y: { label: "Owners accepted (ROC)", isShare: true },
      series: series((row) => row.verifying?.roc.filter(([impostors]) => impostors >= 0.001)),
    },
  ];
  return (
    <Panel
      title="Eigenfaces, ranks and ROC"
      note="All on the same folds, by the protocol above. The first plot is the UW report's: more eigenfaces help, up to a point. The default recognizer keeps every component, so it has no such curve."
    >
      <div class="triple">
        {charts.map((chart) => chart.series.length > 0 && <Chart key={chart.x.label} {...chart} />)}
      </div>
    </Panel>
  );
}

/** The UW report's verification experiment. @param {{ row: Row }} props */
export function Verification({ row }) {
  if (!row.verifying) return null;
  const { histogram, threshold, falseAccepts, falseRejects, equalErrorRate } = row.verifying;
  const steps = (/** @type {number[]} */ counts, /** @type {number} */ total) => {
    const tops = counts.flatMap((count, bin) => [
      [histogram.edges[bin], count / total],
      [histogram.edges[bin + 1], count / total],
    ]);
    return [[tops[0][0], 0], ...tops, [tops[tops.length - 1][0], 0]];
  };
  const series = [
    { name: "Genuine claims", isArea: true, points: steps(histogram.genuine, falseRejects.of) },
    { name: "Impostors", isArea: true, points: steps(histogram.impostor, falseAccepts.of) },
  ];
  return (
    <Panel
      title={`Verification: ${titleOf(row)}`}
      note="Every test photo claims to be its own person, and other people. As in the UW report, the threshold is the one with the fewest errors, weighing both kinds of claim alike. It is picked on these same distances, so its counts are optimistic."
    >
      <Chart
        x={{ label: "Distance" }}
        y={{ label: "Share of claims", isShare: true }}
        series={series}
        marker={{ at: threshold, label: `threshold ${figure(threshold)}` }}
      />
      <dl class="rates">
        <div>
          <dt>False accepts</dt>
          <dd>{counted(falseAccepts)}</dd>
        </div>
        <div>
          <dt>False rejects</dt>
          <dd>{counted(falseRejects)}</dd>
        </div>
        <div>
          <dt>Equal error rate</dt>
          <dd>{percent(equalErrorRate)}</dd>
        </div>
      </dl>
    </Panel>
  );
}
