// Where an evaluation went wrong: as pictures, as a matrix, and by person.
import { downloadCsv } from "../files.js";
import { complain } from "../notices.js";
import { ChartDownload } from "../parts/chart-download.jsx";
import { Panel, Table, useMore } from "../parts/controls.jsx";
import { Crop } from "../parts/picture.jsx";
import { counted, plural } from "../words.js";

/** @import { Row } from "eigenfaces" */

/** Past this many people, the matrix shows only those who were confused with someone. */
const MOST_PEOPLE = 60;
/** Of the matrix, in about pixels. */
const SIDE = 420;

/** @param {string} name */
const short = (name) => (name.length > 12 ? `${[...name].slice(0, 11).join("")}…` : name);

/** @param {{ row: Row, shown: import("../evaluating.js").Evaluation }} props */
export function Mistakes({ row, shown: { gallery, test } }) {
  const [some, more] = useMore(row.mistakes, 9);
  return (
    <Panel
      title="The mistakes"
      note={
        row.mistakes.length === 0
          ? "There were none."
          : "Wrong names come first. A miss is a known face that was called unknown."
      }
    >
      <ul class="mistakes">
        {some.map(({ id, path, person, nearest, named, rank, times }, at) => {
          const isProbe = (/** @type {{ id: string }} */ photo) => photo.id === id;
          const of = (/** @type {string} */ name) => gallery.find((photo) => photo.person === name && !isProbe(photo));
          return (
            <li key={at}>
              <div class="strip three">
                <figure>
                  <Crop face={test.find(isProbe) ?? gallery.find(isProbe)} label={path} />
                  <figcaption>Probe</figcaption>
                </figure>
                <figure>
                  <Crop face={of(nearest)} />
                  <figcaption>{named ? "Taken for" : "Nearest"}</figcaption>
                </figure>
                <figure>
                  <Crop face={of(person)} />
                  <figcaption>Really</figcaption>
                </figure>
              </div>
              <p>
                <b>{person}</b>
                {rank === null && ", a stranger,"} was{" "}
                {named ? (
                  <>
                    taken for <b>{nearest}</b>
                  </>
                ) : (
                  "missed"
                )}
                {rank !== null && `, at rank ${rank}`} <span class="note">({plural(times, "fold")})</span>
              </p>
            </li>
          );
        })}
      </ul>
      {more}
    </Panel>
  );
}

/** @param {{ row: Row, people: string[] }} props */
export function Confusions({ row: { confusion }, people }) {
  const confused = confusion
    .filter(({ person, takenFor }) => person !== takenFor && takenFor !== null)
    .sort((a, b) => b.count - a.count);
  const involved = [...new Set(confused.flatMap(({ person, takenFor }) => [person, takenFor]))].filter(
    (person) => person !== null,
  );
  const isCut = people.length > MOST_PEOPLE;
  /** People by their place, and last null: a stranger, or the answer "unknown". */
  const order = [...(isCut ? involved.slice(0, MOST_PEOPLE) : people.keys()), null];
  const nameOf = (/** @type {number | null} */ person, /** @type {string} */ nobody) =>
    person === null ? nobody : people[person];
  const cells = confusion.filter(({ person, takenFor }) => order.includes(person) && order.includes(takenFor));
  const totals = new Map(
    order.map((person) => [person, cells.reduce((sum, cell) => sum + (cell.person === person ? cell.count : 0), 0)]),
  );
  const cell = SIDE / order.length;
  const fontSize = Math.min(12, 0.85 * cell);
  const margin = 8 + 0.65 * fontSize * Math.max(...order.map((person) => short(nameOf(person, "stranger")).length));
  const save = () =>
    downloadCsv(
      [
        ["person", "taken for", "count"],
        ...confusion.map(({ person, takenFor, count }) => [
          nameOf(person, "(stranger)"),
          nameOf(takenFor, "(unknown)"),
          count,
        ]),
      ],
      "confusion",
    ).catch(complain);
  return (
    <Panel
      title="Confusion matrix"
      actions={
        <button type="button" onClick={save}>
          Matrix as CSV
        </button>
      }
      note={`Right answers lie on the diagonal. The last row is strangers, and the last column “unknown”. Point at a cell for its count.${isCut ? ` Only the ${order.length - 1} most confused people are shown.` : ""}`}
    >
      <figure class="chart">
        <figcaption>Down: who it is. Across: the name that it got.</figcaption>
        <svg
          viewBox={`${-margin} ${-margin} ${margin + SIDE} ${margin + SIDE}`}
          role="img"
          aria-label={`Confusion matrix, with ${plural(confused.length, "pair")} confused`}
        >
          <rect class="ground" width={SIDE} height={SIDE} />
          {order.map((person, at) => (
            <g key={at} font-size={fontSize}>
              <text x={-4} y={(at + 0.5) * cell} dy="0.32em" text-anchor="end">
                {short(nameOf(person, "stranger"))}
              </text>
              <text x={4} y={(at + 0.5) * cell} dy="0.32em" transform="rotate(-90)">
                {short(nameOf(person, "unknown"))}
              </text>
            </g>
          ))}
          {cells.map(({ person, takenFor, count }, at) => (
            <rect
              key={at}
              x={order.indexOf(takenFor) * cell}
              y={order.indexOf(person) * cell}
              width={0.94 * cell}
              height={0.94 * cell}
              rx={0.12 * cell}
              class={person === takenFor ? "tone-0" : "tone-1"}
              opacity={0.25 + 0.75 * Math.sqrt(count / (totals.get(person) ?? 1))}
            >
              <title>{`${nameOf(person, "A stranger")} → ${nameOf(takenFor, "unknown")}: ${count}`}</title>
            </rect>
          ))}
        </svg>
        <ChartDownload label="Confusion matrix" />
      </figure>
    </Panel>
  );
}

/** @param {{ row: Row }} props */
export function ByPerson({ row }) {
  const missed = (/** @type {import("eigenfaces").PersonRow} */ { named, namedAsStranger }) =>
    (named.of - named.count + namedAsStranger.count) / (named.of + namedAsStranger.of);
  const [some, more] = useMore(
    row.byPerson.toSorted((a, b) => missed(b) - missed(a)),
    12,
  );
  const lines = () =>
    row.byPerson.map(({ person, named, nearestRight, namedAsStranger }) => [
      person,
      named.of,
      named.count,
      nearestRight.count,
      namedAsStranger.of,
      namedAsStranger.count,
    ]);
  const save = () =>
    downloadCsv(
      [["person", "tests", "named", "nearest right", "tests as a stranger", "named as a stranger"], ...lines()],
      "people",
    ).catch(complain);
  return (
    <Panel
      title="By person"
      actions={
        <button type="button" onClick={save}>
          People as CSV
        </button>
      }
      note="The hardest people come first. Counts are over all folds."
    >
      <Table label="By person" head={["Person", "Named", "Named as a stranger"]}>
        {some.map(({ person, named, namedAsStranger }) => (
          <tr key={person}>
            <th scope="row">{person}</th>
            <td class="number">{counted(named)}</td>
            <td class="number">{counted(namedAsStranger)}</td>
          </tr>
        ))}
      </Table>
      {more}
    </Panel>
  );
}
