// A batch of probes: the table of verdicts, and the distance from each to each person.
import { people } from "../engine.js";
import { downloadCsv } from "../files.js";
import { complain } from "../notices.js";
import { Panel, Table, useMore } from "../parts/controls.jsx";
import { Crop } from "../parts/picture.jsx";
import { figure, plural, REASONS } from "../words.js";

/** @import { Recognition } from "eigenfaces" */

/** The page shows this many probes and people of the matrix. The CSV holds them all. */
const MOST_SHOWN = 40;

/** @param {Recognition | undefined} result @param {string[]} names */
function distancesTo(result, names) {
  const byName = new Map(result?.candidates.map(({ person, distance }) => [person, distance]));
  return names.map((name) => byName.get(name));
}

/** @param {{ probes: import("./recognize.jsx").Probe[], results: (Recognition | undefined)[], onSelect: (index: number) => void }} props */
export function Batch({ probes, results, onSelect }) {
  const [shown, more] = useMore(probes, 25);
  const names = people.value.map(({ name }) => name);
  const columns = names.slice(0, MOST_SHOWN);
  const verdicts = () =>
    probes.map(({ label, problem }, index) => {
      const result = results[index];
      return [
        label,
        result?.person,
        problem ?? result?.reason,
        result?.candidates[0]?.person,
        result?.candidates[0]?.distance,
        result?.threshold,
      ];
    });
  const saveTable = () =>
    downloadCsv([["photo", "person", "reason", "nearest", "distance", "threshold"], ...verdicts()], "recognized").catch(
      complain,
    );
  const saveMatrix = () =>
    downloadCsv(
      [["photo", ...names], ...probes.map(({ label }, index) => [label, ...distancesTo(results[index], names)])],
      "distances",
    ).catch(complain);
  const isCut = Math.max(probes.length, names.length) > MOST_SHOWN;
  return (
    <>
      <Panel
        title={`${plural(probes.length, "result")}, ${results.filter((result) => result?.person).length} named`}
        actions={
          <button type="button" onClick={saveTable}>
            Table as CSV
          </button>
        }
      >
        <Table label="Results" head={["Photo", "Verdict", "Nearest", "Distance"]} textColumns={3}>
          {shown.map(({ label, face, problem }, index) => {
            const [result, nearest] = [results[index], results[index]?.candidates[0]];
            const select = () => {
              onSelect(index);
              scrollTo({ top: 0 });
            };
            return (
              <tr key={index}>
                <th scope="row">
                  <button type="button" class="bare thumb" onClick={select}>
                    <Crop face={face} />
                    {label}
                  </button>
                </th>
                <td>
                  {result?.person ? (
                    <b>{result.person}</b>
                  ) : (
                    (problem ?? (result?.reason === "too-far" ? "Unknown" : result && REASONS[result.reason][0]))
                  )}
                </td>
                <td>{nearest?.person}</td>
                <td class="number">{nearest && figure(nearest.distance)}</td>
              </tr>
            );
          })}
        </Table>
        {more}
      </Panel>
      <Panel
        title="Distance matrix"
        actions={
          <button type="button" onClick={saveMatrix}>
            Matrix as CSV
          </button>
        }
        note={`From each photo to each person. Each distance that gave a name is marked.${isCut ? ` At most ${MOST_SHOWN} of each are shown; the CSV holds them all.` : ""}`}
      >
        <Table label="Distance" head={["Photo", ...columns]}>
          {probes.slice(0, MOST_SHOWN).map(({ label }, index) => (
            <tr key={index}>
              <th scope="row">{label}</th>
              {distancesTo(results[index], columns).map((distance, column) => (
                <td key={column} class={columns[column] === results[index]?.person ? "number marked" : "number"}>
                  {distance !== undefined && figure(distance)}
                </td>
              ))}
            </tr>
          ))}
        </Table>
      </Panel>
    </>
  );
}
