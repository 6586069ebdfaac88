// How numbers and reasons are put to the user.

/** @param {number} count @param {string} one @param {string} [many] */
export const plural = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

/** @param {number} share */
export const percent = (share) => `${(100 * share).toFixed(1)}%`;

/** Three decimals for cosines, and about four digits for anything else. @param {number} value */
export const figure = (value) => {
  const digits = Math.abs(value) < 10 ? 3 : Math.abs(value) < 1000 ? 1 : 0;
  return value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
};

/** @param {import("eigenfaces").Rate} rate */
export const share = ({ count, of }) =>
  of === 0 ? "–" : count > 0 && count / of < 0.0005 ? "<0.1%" : percent(count / of);

/** @param {import("eigenfaces").Rate} rate */
export const counted = (rate) =>
  rate.of > 0 ? `${share(rate)} (${rate.count.toLocaleString("en")} of ${rate.of.toLocaleString("en")})` : "–";

/** @param {string} path */
export const fileName = (path) => path.slice(path.lastIndexOf("/") + 1);

/** A word or two for each reason, and what it means or what to do. @type {Record<import("eigenfaces").Reason, [string, string]>} */
export const REASONS = {
  match: ["Accepted", "The distance is within the threshold."],
  "too-far": ["Rejected", "The distance is past the threshold."],
  "no-face": ["No face", "No face was found."],
  "too-small": ["Too small", "The face has too few pixels to be sure of. Come closer, or use a larger photo."],
  "too-dark": ["Too dark", "The face is too dark to be sure of. Find more light."],
  blurred: ["Blurred", "The face is too blurred to be sure of. Hold still, or use a sharper photo."],
  "cut-off": ["Cut off", "Too much of the face is outside the picture."],
  "poor-enrolment": [
    "Cannot tell",
    "This person's own photos are too small, dark or blurred to verify against. Add better ones.",
  ],
  "several-faces": ["Several faces", "Only one person can be verified at a time."],
  checking: ["Checking…", "The verdict rests on several frames."],
};

/** What a face's box says: a name, or why there is none. @param {{ person: string | null, reason: import("eigenfaces").Reason }} [seen] */
export const labelOf = (seen) =>
  seen?.person ?? (!seen || seen.reason === "too-far" ? "unknown" : REASONS[seen.reason][0]);

/** @type {Record<import("eigenfaces").Preset, string>} */
export const PRESETS = { default: "Default", herrero: "Herrero 2019", uw: "UW report" };

/** @type {Record<import("eigenfaces").Distance, string>} */
export const DISTANCES = {
  cosine: "Cosine",
  euclidean: "Euclidean",
  manhattan: "Manhattan",
  mahalanobis: "Mahalanobis",
  mse: "Mean squared error",
};
