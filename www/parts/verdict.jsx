// A verdict: a word first, then a distance drawn against its threshold.
import { figure, REASONS } from "../words.js";
import { useAnnouncement } from "./hooks.js";

/** @param {{ distance: number, threshold: number, name?: string, far?: number }} props `far` is a distance that the scale should reach */
export function Gauge({ distance, threshold, name = "Distance", far = 0 }) {
  // Cosine distances crowd just under 1, so the scale spans what is near the threshold rather than starting at zero.
  const reach =
    Math.max(
      Math.abs(distance - threshold),
      far - threshold,
      threshold < 1 ? (1 - threshold) * 1.5 : threshold / 2,
      1e-6,
    ) * 1.15;
  const low = Math.max(0, threshold - reach);
  // A distance far out stops at the end, which keeps the threshold's label clear of the scale's.
  const high = threshold + Math.min(reach, 1.5 * (threshold - low) || reach);
  const at = (/** @type {number} */ value) => `${(100 * (Math.min(value, high) - low)) / (high - low)}%`;
  return (
    <div class="gauge">
      <p>
        {name} <b>{figure(distance)}</b>
      </p>
      <div class="track" aria-hidden="true">
        <span class="within" style={{ width: at(threshold) }} />
        <span class={distance <= threshold ? "dot known" : "dot"} style={{ left: at(distance) }} />
      </div>
      <p class="scale">
        <span aria-hidden="true">{figure(low)}</span>
        <span class="limit" style={{ left: at(threshold) }}>
          Threshold <b>{figure(threshold)}</b>
        </span>
        <span aria-hidden="true">{figure(high)}</span>
      </p>
    </div>
  );
}

/** @param {{ word: string, detail?: string, isYes?: boolean }} props */
export function Verdict({ word, detail, isYes }) {
  useAnnouncement(`${word}. ${detail ?? ""}`);
  return (
    <div>
      <p class={isYes ? "verdict yes" : "verdict"}>{word}</p>
      {detail && <p class="note">{detail}</p>}
    </div>
  );
}

/** @param {{ verification: import("eigenfaces").Verification, words?: Record<string, string> }} props `words` replace those of some reasons */
export function Verified({ verification: { accepted, distance, threshold, reason }, words }) {
  const [word, detail] = REASONS[reason];
  return (
    <div class="stack">
      <Verdict word={words?.[reason] ?? word} detail={detail} isYes={accepted} />
      {distance !== null && <Gauge distance={distance} threshold={threshold} />}
    </div>
  );
}
