// The gallery on two components, drawn with its own faces.
import { scaleLinear } from "d3-scale";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { ask } from "../engine.js";
import { canvasOf, download } from "../files.js";
import { FaceButton } from "../parts/choosing.jsx";
import { NumberField, Panel } from "../parts/controls.jsx";
import { useAnswer, useWidth } from "../parts/hooks.js";
import { Crop, cropOf } from "../parts/picture.jsx";
import { figure } from "../words.js";

/** Of a face on the map, in pixels. */
const [FACE_WIDTH, FACE_HEIGHT] = [28, 35];
const MARGIN = 40;

/** Draws every photo as a dot, with the axes and their titles. @param {CanvasRenderingContext2D} context @param {number[][]} points @param {number[]} size @param {number[]} origin @param {number[]} axes */
function drawGround(context, points, [width, height], [x0, y0], axes) {
  const style = getComputedStyle(context.canvas);
  context.fillStyle = style.getPropertyValue("--surface");
  context.fillRect(0, 0, width, height);
  context.fillStyle = style.getPropertyValue("--line");
  context.fillRect(0, y0, width, 1);
  context.fillRect(x0, 0, 1, height);
  context.fillStyle = style.getPropertyValue("--muted");
  for (const [x, y] of points) context.fillRect(x - 1.5, y - 1.5, 3, 3);
  context.font = `13px ${style.fontFamily}`;
  context.fillText(`↑ Eigenface ${axes[1] + 1}`, 8, 18);
  context.textAlign = "right";
  context.fillText(`Eigenface ${axes[0] + 1} →`, width - 8, height - 8);
}

/** @param {{ space: import("../engine.js").Trained }} props */
export function FaceMap({ space }) {
  const { photos, spectrum } = space;
  const [axes, setAxes] = useState([0, Math.min(1, spectrum.mapped - 1)]);
  const [chosen, setChosen] = useState(-1);
  const [isNear, setNear] = useState(false);
  const [frame, canvas] = [
    useRef(/** @type {HTMLDivElement | null} */ (null)),
    useRef(/** @type {HTMLCanvasElement | null} */ (null)),
  ];
  const width = useWidth(frame);
  const height = Math.round(Math.min(560, Math.max(360, width * 0.6)));
  // Placing thousands of photos takes seconds, so that waits until the map is in sight.
  useEffect(() => {
    const observer = new IntersectionObserver(([entry]) => entry.isIntersecting && setNear(true));
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);
  const isWanted = isNear || spectrum.fitted === photos.length;
  const coordinates = useAnswer(() => (isWanted ? ask((api) => api.coordinates(axes)) : undefined), [axes, isWanted]);
  const neighbours = useAnswer(() => (chosen >= 0 ? ask((api) => api.neighbours(chosen, 7)) : undefined), [chosen]);

  const { points, origin } = useMemo(() => {
    const [x, y] = [
      [MARGIN, width - MARGIN],
      [height - MARGIN, MARGIN],
    ].map((range, axis) => {
      const values = coordinates?.map((point) => point[axis]) ?? [0];
      return scaleLinear([Math.min(...values), Math.max(...values)], range);
    });
    return { points: coordinates?.map((point) => [x(point[0]), y(point[1])]) ?? [], origin: [x(0), y(0)] };
  }, [coordinates, width]);

  useEffect(() => {
    const context = canvas.current?.getContext("2d");
    if (!context || !width) return;
    Object.assign(context.canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    context.scale(devicePixelRatio, devicePixelRatio);
    drawGround(context, points, [width, height], origin, axes);
    // One face to a cell keeps any gallery legible. The marked ones go last, and so on top.
    const cells = new Map(
      points.map(([x, y], photo) => [Math.round(x / FACE_WIDTH) * height + Math.round(y / FACE_HEIGHT), photo]),
    );
    const marked = points.length > 0 && neighbours ? [...neighbours.map(({ photo }) => photo), chosen] : [];
    let isCurrent = true;
    const draw = async () => {
      await new Promise((resolve) => setTimeout(resolve)); // The dots and the faces are drawn in separate tasks.
      const crops = [...cells.values(), ...marked].map((photo) => ({ photo, crop: cropOf(photos[photo]) }));
      for (const [at, { photo, crop }] of crops.entries()) {
        const [picture, isMarked] = [await crop, at >= cells.size];
        if (at % 60 === 59) await new Promise(requestAnimationFrame);
        if (!isCurrent) return;
        const zoom = !isMarked ? 1 : photo === chosen ? 1.8 : 1.3;
        /** @type {[number, number, number, number]} */
        const box = [
          points[photo][0] - (zoom * FACE_WIDTH) / 2,
          points[photo][1] - (zoom * FACE_HEIGHT) / 2,
          zoom * FACE_WIDTH,
          zoom * FACE_HEIGHT,
        ];
        Object.assign(context, {
          globalAlpha: marked.length > 0 && !isMarked ? 0.45 : 1,
          lineWidth: 3,
          imageSmoothingQuality: "high",
          strokeStyle: getComputedStyle(context.canvas).getPropertyValue("--accent"),
        });
        if (isMarked) context.strokeRect(...box);
        if (picture) context.drawImage(canvasOf(picture), ...box);
      }
    };
    draw();
    return () => {
      isCurrent = false;
    };
  }, [points, neighbours]);

  const pick = (/** @type {MouseEvent} */ { offsetX, offsetY }) => {
    const gaps = points.map(([x, y]) => Math.hypot(x - offsetX, y - offsetY));
    setChosen(gaps.indexOf(Math.min(...gaps)));
  };
  const actions = (
    <div class="row fields">
      {["Across", "Up"].map((label, axis) => (
        <NumberField
          key={label}
          label={label}
          value={axes[axis] + 1}
          min={1}
          max={spectrum.mapped}
          onChange={(next = 1) => setAxes(axes.with(axis, next - 1))}
        />
      ))}
      <FaceButton
        label="Find a photo"
        galleryOnly
        onChoose={({ id }) => setChosen(photos.findIndex((photo) => photo.id === id))}
      />
      <button type="button" onClick={() => canvas.current?.toBlob((blob) => blob && download(blob, "map", "png"))}>
        Map as PNG
      </button>
    </div>
  );
  return (
    <Panel
      title="Map"
      actions={actions}
      note="Each photo sits at its weights on two eigenfaces; where it is crowded, some are dots. Click one to see its nearest neighbours in the whole space. They may lie far apart here, since this is a flat shadow of many dimensions."
    >
      <div ref={frame}>
        {!coordinates && <p class="note">Placing the photos…</p>}
        <canvas
          ref={canvas}
          class="map"
          style={{ height: `${height}px` }}
          role="img"
          aria-label="The gallery on two eigenfaces"
          onClick={pick}
        />
      </div>
      {neighbours && chosen >= 0 && (
        <ol class="faces" aria-label="The photo and its nearest neighbours">
          {[{ photo: chosen, distance: 0 }, ...neighbours].map(({ photo, distance }, at) => (
            <li key={at}>
              <button type="button" class="bare tile" aria-pressed={at === 0} onClick={() => setChosen(photo)}>
                <Crop face={photos[photo]} />
                <b>{photos[photo].person}</b>
                {at === 0 ? "selected" : figure(distance)}
              </button>
            </li>
          ))}
        </ol>
      )}
    </Panel>
  );
}
