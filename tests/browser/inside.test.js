import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setUp, until } from "../support/browser.js";
import { compose, files, folderOf, ORL, pgm, range } from "../support/faces.js";

const { visit } = await setUp(after);
const slider = ({ page }, name) => page.getByRole("slider", { name, exact: true });

async function redraws(user, label, action) {
  const before = await user.picture(label);
  await action();
  await until(async () => (await user.picture(label)) !== before, `${label} is redrawn`);
}

test("every control of the face space changes its picture", async (t) => {
  const user = await visit(t);
  await user.sample();
  await user.go("Face space");
  await user.verdict("A face");
  await user.click(/^Eigenface 3,/);
  await slider(user, "Along eigenface 3").fill("-3");
  await until(
    async () => (await user.picture("Mean −3σ")) === (await user.picture("−3σ")),
    "the slider's face is the strip's",
  );

  await redraws(user, "Reconstruction", () => slider(user, "Cut-off").fill("5"));
  await slider(user, "Eigenfaces used").press("End");
  await user.sees("The error is 0.0 grey levels");
  assert.equal(await user.picture("Reconstruction"), await user.picture("Original"));
  await slider(user, "Eigenfaces used").fill("40");
  await user.drop(`${folderOf([{ path: "wall.pgm", bytes: pgm(compose([])) }])}/wall.pgm`);
  await user.verdict("Not a face");

  assert.equal(await user.picture("Mixed face"), await user.picture("Mean face"));
  await redraws(user, "Mixed face", () => slider(user, "Eigenface 2").fill("2"));
  await redraws(user, "Mixed face", () => user.click("Random face"));
  const png = await user.download("Download Mixed face as PNG");
  assert.deepEqual([png.name, png.bytes.readUInt32BE(16), png.bytes.readUInt32BE(20)], ["Mixed face.png", 96, 120]);
  assert.equal(`${(await user.download("Eigenvalues as CSV")).bytes}`.trim().split("\n").length, 322);

  await user.page.locator(".map").click();
  const neighbours = user.page.getByRole("list", { name: "nearest neighbours" }).locator("b");
  await neighbours.nth(7).waitFor();
  assert.equal(await neighbours.nth(1).textContent(), await neighbours.first().textContent());
});

test("a morph plays, scrubs, warps, tours and exports, and holds still for reduced motion", async (t) => {
  const user = await visit(t, { reducedMotion: "reduce" });
  await user.sample();
  await user.go("Morph");
  const stop = (index) =>
    user.page
      .getByRole("list", { name: "Faces" })
      .locator("canvas")
      .nth(index)
      .evaluate((canvas) => canvas.toDataURL());
  await user.button("Play").waitFor();
  await until(async () => (await stop(0)) !== (await stop(1)), "the two faces are drawn");
  for (const end of [1, 0]) {
    await slider(user, "Position").fill(`${end}`);
    await until(async () => (await user.picture("The morph")) === (await stop(end)), `t = ${end} is that face`);
  }
  await redraws(user, "The morph", () => slider(user, "Position").fill("0.5"));
  await redraws(user, "The morph", () => user.choose("Warp and blend"));
  for (const [route, end] of [
    ["And beyond", "1.5"],
    ["Caricature", "2"],
    ["Tour", "4"],
  ]) {
    await user.choose(route);
    await until(async () => (await slider(user, "Position").getAttribute("max")) === end, `${route} ends at ${end}`);
  }
  await user.click("Change face 2");
  await user.click("This person's mean");
  await user.sees("Mean of Subject 1");
  await slider(user, "Speed").fill("3");
  await user.page.getByLabel("Loop").uncheck();
  await redraws(user, "The morph", () => user.click("Play"));
  await user.button("Play").waitFor();
  assert.equal(`${(await user.download("Download as GIF")).bytes.subarray(0, 6)}`, "GIF89a");
});

test("an evaluation runs, gives one result on any pool, and its settings apply", async (t) => {
  const folder = folderOf(files(range(31, 40), range(1, 6)));
  const evaluated = async (cores) => {
    const prepare = (context) =>
      context.addInitScript(`Object.defineProperty(navigator, "hardwareConcurrency", { value: ${cores} })`);
    const user = await visit(t, { prepare });
    await user.drop(folder);
    await user.trained();
    await user.go("Evaluate");
    await user.page.getByLabel("Repetitions").fill("2");
    await user.click("Evaluate");
    await user.sees(/^Best: Default/);
    return { user, report: JSON.parse((await user.download("Results as JSON")).bytes) };
  };
  const [{ report: alone }, { user, report }] = [await evaluated(1), await evaluated(3)];
  assert.deepEqual(report, alone);
  await user.sees("2 × 6-fold cross-validation of 60 photos");
  assert.equal(`${(await user.download("Results as CSV")).bytes}`.trim().split("\n").length, 7);
  for (const chart of ["Among the nearest k", "Confusion matrix"])
    assert.ok((await user.download(`Download ${chart} as PNG`)).bytes.length > 10_000, `${chart} is not blank`);

  await user.page.getByRole("row", { name: "Herrero 2019, Euclidean" }).getByRole("button").click();
  await user.go("Recognize");
  await user.drop(`${ORL}/s33/9.pgm`);
  const threshold = async () => Number((await user.page.locator(".limit b").textContent()).replace(",", ""));
  const tuned = report.rows[2].settings.threshold;
  await until(async () => Math.abs((await threshold()) - tuned) < 0.06, "the recognizer uses the tuned threshold");

  await user.go("Evaluate");
  await user.drop(folderOf(files([30, 31, 32], range(6, 10))));
  await user.sees(/tested on 1\d other photos, none of them a near-copy.* People among them whom the gallery lacks: 1/);
  await user.sees(/\d test photos left out.*s31.6.pgm/);
  assert.equal(await user.page.getByLabel("Repetitions").inputValue(), "2");
  await user.page.getByRole("heading", { name: /^Best/ }).waitFor();
  await user.page.getByLabel("Repetitions").fill("50");
  await user.click("Evaluate");
  await user.sees(/^So far/);
  await user.click("Cancel");
  await user.sees("The evaluation was cancelled.");
});

test("a gallery that is too small to evaluate is told what it needs", async (t) => {
  const user = await visit(t);
  await user.drop(folderOf(files([31, 32], [1])));
  await user.trained();
  await user.go("Evaluate");
  await user.click("Evaluate");
  await user.sees("needs two people with two separate photos each");
});
