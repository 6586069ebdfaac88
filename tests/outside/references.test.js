// Our results against those of LiteRT and scikit-learn.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Gallery, load } from "eigenfaces";
import { networkOutputs } from "../../pkg/core.js";
import { peerPython, ROOT } from "../../scripts/tools.mjs";
import { compose, files, greyOf, ORL, pixels, range } from "../support/faces.js";

await load();
const python = peerPython();
const reference = (request) =>
  JSON.parse(
    execFileSync(python, ["tests/outside/references.py"], {
      cwd: ROOT,
      input: JSON.stringify(request),
      maxBuffer: 1e8,
    }),
  );

test("the networks agree with the reference runtime", async () => {
  const image = pixels(compose([{ image: greyOf(31, 1), zoom: 1.5, angle: 0.1 }], 192, 192), [1, 0.8, 0.65]);
  const [offsets, logits, mesh, presence] = reference({ job: "networks", rgba: [...image.data] });
  const source = readFileSync(`${ROOT}src/detect/landmarks.rs`, "utf8");
  const points = source.match(/MESH_POINTS.*= \[([^\]]*)\]/)[1].match(/\d+/g);
  const [got, want] = [
    await networkOutputs(image),
    [...offsets, ...logits, ...points.flatMap((point) => mesh.slice(3 * point, 3 * point + 2)), ...presence],
  ];
  assert.equal(got.length, want.length);
  assert.ok(want.every((value, at) => Math.abs(value - got[at]) < 2e-3));
});

test("the figures for fixed folds of ORL agree with scikit-learn", async () => {
  const gallery = new Gallery();
  await gallery.add(files(range(1, 40), range(1, 10)));
  const experiment = await gallery.experiment({
    repeats: 1,
    contenders: [{ preset: "herrero", size: [92, 112], color: false }],
  });
  const photos = gallery.photos();
  const want = reference({
    job: "folds",
    paths: photos.map(({ path }) => `${ORL}/${path}`),
    labels: photos.map(({ person }) => person),
    splits: experiment.splits(),
  });
  const { rows } = experiment.runAll();
  assert.equal(rows.length, 3);
  for (const { settings, nearestRight, optimistic } of rows) {
    assert.equal(nearestRight.count, want[settings.distance].nearestRight);
    assert.ok(Math.abs(optimistic - want[settings.distance].optimistic) < 0.002, settings.distance);
  }
});
