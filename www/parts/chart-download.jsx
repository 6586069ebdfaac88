// Downloads the chart beside it as a PNG, with its legend.
import { download, newCanvas } from "../files.js";
import { complain } from "../notices.js";
import { DownloadButton } from "./controls.jsx";

/** What the style sheet gives a chart's shapes. An SVG that is drawn as an image sees no style sheet. */
const STYLES = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-linejoin", "font-family", "font-size"];
const [ZOOM, MARGIN, LEGEND_LINE] = [2, 16, 20];

/** @param {SVGSVGElement} svg */
async function asImage(svg) {
  const copy = /** @type {SVGSVGElement} */ (svg.cloneNode(true));
  const shapes = svg.querySelectorAll("*");
  for (const [at, shape] of [...copy.querySelectorAll("*")].entries()) {
    const style = getComputedStyle(shapes[at]);
    for (const name of STYLES) shape.setAttribute(name, style.getPropertyValue(name));
  }
  const { width, height } = svg.getBoundingClientRect();
  copy.setAttribute("width", `${width}`);
  copy.setAttribute("height", `${height}`);
  const image = new Image(width, height);
  image.src = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" }));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  return image;
}

/** @param {Element} chart @param {string} name */
async function save(chart, name) {
  const image = await asImage(/** @type {SVGSVGElement} */ (chart.querySelector("svg")));
  const [legend, style] = [[...chart.querySelectorAll(".legend span")], getComputedStyle(chart)];
  const [width, height] = [image.width + 2 * MARGIN, image.height + 2 * MARGIN + LEGEND_LINE * legend.length];
  const context = newCanvas(ZOOM * width, ZOOM * height);
  context.scale(ZOOM, ZOOM);
  context.fillStyle = style.getPropertyValue("--surface");
  context.fillRect(0, 0, width, height);
  context.drawImage(image, MARGIN, MARGIN, image.width, image.height);
  context.font = `13px ${style.fontFamily}`;
  for (const [line, entry] of legend.entries()) {
    context.fillStyle = getComputedStyle(entry).getPropertyValue("--tone");
    context.fillText(`━ ${entry.textContent}`, MARGIN, MARGIN + image.height + LEGEND_LINE * (line + 1));
  }
  download(await context.canvas.convertToBlob(), name, "png");
}

/** @param {{ label: string }} props */
export const ChartDownload = ({ label }) => (
  <DownloadButton
    label={label}
    onClick={({ parentElement }) => parentElement && save(parentElement, label).catch(complain)}
  />
);
