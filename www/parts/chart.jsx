// A line chart with labelled axes.
import { scaleLinear, scaleLog } from "d3-scale";
import { useRef } from "preact/hooks";
import { ChartDownload } from "./chart-download.jsx";
import { useWidth } from "./hooks.js";

/** @typedef {{ label: string, domain?: [number, number], isShare?: boolean, isLog?: boolean, isWhole?: boolean }} Axis */
/** `tone` picks the colour. @typedef {{ name?: string, points: number[][], tone?: number, isDashed?: boolean, isArea?: boolean }} Series */

const [HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [230, 58, 16, 24, 40];

/** @param {Axis} axis @param {number[]} values @param {[number, number]} range @param {number} count of ticks, roughly */
function layOut({ domain, isShare, isLog, isWhole }, values, range, count) {
  const scale = (isLog ? scaleLog() : scaleLinear())
    .domain(domain ?? [Math.min(...values), Math.max(...values)])
    .range(range)
    .clamp(true);
  if (!domain && !isWhole) scale.nice(count);
  const isShown = (/** @type {number} */ tick) =>
    isLog ? Number.isInteger(Math.log10(tick)) : !isWhole || Number.isInteger(tick);
  const format = new Intl.NumberFormat("en", {
    style: isShare ? "percent" : "decimal",
    notation: "compact",
    maximumSignificantDigits: 4,
  }).format;
  return { scale, ticks: scale.ticks(count).filter(isShown), format };
}

/** @param {{ x: Axis, y: Axis, series: Series[], marker?: { at: number, label: string }, onPick?: (x: number) => void }} props */
export function Chart({ x, y, series, marker, onPick }) {
  const frame = useRef(/** @type {HTMLElement | null} */ (null));
  const width = useWidth(frame) || 400;
  const all = series.flatMap(({ points }) => points);
  const across = layOut(
    x,
    all.map((point) => point[0]),
    [LEFT, width - RIGHT],
    width / 90,
  );
  const up = layOut(
    y,
    all.map((point) => point[1]),
    [HEIGHT - BOTTOM, TOP],
    4,
  );
  const place = (/** @type {number[]} */ point) => [across.scale(point[0]), up.scale(point[1])];
  const drag = (/** @type {PointerEvent} */ event) =>
    event.buttons === 1 && onPick?.(across.scale.invert(event.offsetX));
  const markerX = marker ? across.scale(marker.at) : 0;
  return (
    <figure class="chart" ref={frame}>
      <svg
        height={HEIGHT}
        role="img"
        aria-label={`${y.label} against ${x.label}`}
        class={onPick && "pickable"}
        onPointerDown={drag}
        onPointerMove={drag}
      >
        <text x={0} y={12} class="axis">
          {y.label}
        </text>
        <text x={(LEFT + width - RIGHT) / 2} y={HEIGHT - 4} class="axis" text-anchor="middle">
          {x.label}
        </text>
        {up.ticks.map((tick) => (
          <g key={tick} transform={`translate(0 ${up.scale(tick)})`}>
            <line x1={LEFT} x2={width - RIGHT} />
            <text x={LEFT - 8} dy="0.32em" text-anchor="end">
              {up.format(tick)}
            </text>
          </g>
        ))}
        {across.ticks.map((tick) => (
          <text key={tick} x={across.scale(tick)} y={HEIGHT - BOTTOM + 16} text-anchor="middle">
            {across.format(tick)}
          </text>
        ))}
        {series.map(({ points, tone, isDashed, isArea }, index) => (
          <g key={index} class={`tone-${tone ?? index}`}>
            <polyline
              points={points.map(place).join(" ")}
              class={isArea ? "area" : ""}
              stroke-dasharray={isDashed ? "4 4" : undefined}
            />
            {points.length <= 12 && points.map(place).map(([cx, cy], at) => <circle key={at} cx={cx} cy={cy} r={3} />)}
          </g>
        ))}
        {marker && (
          <g class="marker" transform={`translate(${markerX} 0)`}>
            <line y1={TOP} y2={HEIGHT - BOTTOM} />
            <text y={HEIGHT / 2} x={markerX > width / 2 ? -6 : 6} text-anchor={markerX > width / 2 ? "end" : "start"}>
              {marker.label}
            </text>
          </g>
        )}
      </svg>
      <ChartDownload label={y.label} />
      <figcaption class="legend">
        {series.map(
          ({ name, tone }, index) =>
            name && (
              <span key={index} class={`tone-${tone ?? index}`}>
                {name}
              </span>
            ),
        )}
      </figcaption>
    </figure>
  );
}
