// The controls that the other tests' stories do not pass through, each held to its effect.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Gallery, load } from "../../pkg/index.js";
import { figure } from "../../www/words.js";
import { setUp, until } from "../support/browser.js";
import { compose, files, folderOf, ORL, pgm, portrait, range } from "../support/faces.js";

const { visit, film } = await setUp(after);
const PHOTOS = files(range(25, 40), range(1, 3));

async function withPhotos(t, options) {
  const user = await visit(t, options);
  await user.drop(folderOf(PHOTOS));
  await user.trained("16 people");
  return user;
}

async function type({ page }, label, value) {
  const field = page.getByRole("spinbutton", { name: label, exact: true });
  await field.fill(`${value}`);
  await field.blur();
}

test("every setting trains the model that the package would", async (t) => {
  await load();
  const [user, gallery] = [await withPhotos(t), new Gallery()];
  await gallery.add(PHOTOS);
  const select = (label, value) => user.page.getByLabel(label, { exact: true }).selectOption(value);
  const click = (label) => user.page.getByLabel(label).click();
  const steps = [
    [{ features: "pixels" }, () => select("Features", "pixels")],
    [{ distance: "manhattan" }, () => select("Distance", "manhattan")],
    [{ size: [30, 120] }, () => type(user, "Width", 30)],
    [{ size: [30, 40] }, () => type(user, "Height", 40)],
    [{ variance: 0.95 }, () => select("Keep", "share")],
    [{ variance: 0.6 }, () => type(user, "Variance", 0.6)],
    [{ variance: undefined, components: 50 }, () => select("Keep", "count")],
    [{ components: 12 }, () => type(user, "Components", 12)],
    [{ align: false }, () => click("Align by eyes")],
    [{ color: true }, () => click("Colour")],
    [{ standardize: true }, () => click("Standardise")],
  ];
  const trainsAs = async (settings) => {
    const { threshold } = (await gallery.train(settings)).expectation();
    const shown = () => user.page.getByRole("slider").getAttribute("aria-valuetext");
    await until(async () => (await shown()) === figure(threshold), `it is ${JSON.stringify(settings)}`);
  };
  await user.unfold("Settings");
  await type(user, "Height", -3);
  await user.sees(/^Height: /);
  assert.equal(await user.page.getByRole("spinbutton", { name: "Height" }).inputValue(), "120");
  const settings = {};
  for (const [change, act] of steps) {
    await act();
    await trainsAs(Object.assign(settings, change));
  }
  await user.click("Reset to the preset");
  await trainsAs({});

  await user.go("Face space");
  await user.page.getByRole("slider", { name: "Cut-off" }).fill("9");
  await user.click("Recognize with 9 pixel eigenfaces");
  await user.go("People");
  await user.unfold("Settings");
  await trainsAs({ features: "pixels", components: 9 });
  await user.click("Undo last change");
  await trainsAs({});
});

test("a person is found, extended from files and by the shutter, and removed", async (t) => {
  // Too far away for the capture to take a frame by itself.
  film([portrait(34, 7, { zoom: 0.9 })]);
  const user = await withPhotos(t);
  await user.click("Dismiss report");
  await user.page.getByLabel("Find a person").fill("S34");
  await until(async () => `${await user.names()}` === "s34", "one card is left");
  await user.click(/^s34/);
  await user.drop(`${ORL}/s34/9.pgm`, "Add more photos");
  await user.click(/^s34 4 photos/);
  await user.click("Use the camera");
  await user.sees("Come a little closer.");
  const frame = user.page.getByRole("img", { name: "Camera frame 1" });
  await user.click("Take a frame now");
  await frame.waitFor();
  await user.click("Start again");
  await frame.waitFor({ state: "detached" });
  await user.click("Take a frame now");
  await user.click("Add to this person");
  await user.trained("16 people, 50 photos");
  await user.click("Remove this person");
  await user.trained("15 people, 45 photos");
});

test("any face can be chosen for the mixer, the map and a tour", async (t) => {
  film([portrait(12, 1)]);
  const user = await withPhotos(t, { reducedMotion: "reduce" });
  const chooseFromGallery = async (button) => {
    await user.click(button);
    await user.page.getByLabel("From the gallery").selectOption("s33");
    await user.click(/s33.1\.pgm/);
  };
  const mixes = (label) => until(async () => (await user.picture("Mixed face")) === (await user.picture(label)), label);
  await user.go("Face space");
  await user.page.getByRole("slider", { name: "Eigenfaces used" }).press("End");
  await chooseFromGallery("Gallery or camera");
  await chooseFromGallery("Start from a face");
  await mixes("Reconstruction");
  await user.click("Mean face");
  await mixes("Mean face");
  await user.page.getByRole("img", { name: /^Cumulative variance/ }).click({ position: { x: 20, y: 100 } });
  await user.sees("From 1 eigenface");

  await chooseFromGallery("Find a photo");
  await user.page.getByRole("button", { name: "s33 selected" }).waitFor();
  const map = async () => (await user.download("Map as PNG")).bytes;
  let before = Buffer.of();
  for (let now = await map(); !before.equals(now); now = await map()) before = now;
  await type(user, "Across", 5);
  await until(async () => !before.equals(await map()), "the map is redrawn");

  await user.go("Morph");
  await user.choose("Tour");
  await user.click("Leave out s25");
  await user.click("Add a face");
  await user.click("The mean face");
  await user.click("Change face 1");
  await user.drop(`${ORL}/s5/2.pgm`, "Or drop any image");
  await user.sees("2.pgm");
  await user.click("Change face 2");
  await user.click("Take a snapshot");
  await user.click("Take it");
  const stops = () => user.page.getByRole("list", { name: "Faces" }).locator("b").allTextContents();
  await until(async () => `${await stops()}` === "2.pgm,Snapshot,s37,Mean face", "the tour has these faces");
});

test("a batch shows any of its photos, and an evaluation's tables download", async (t) => {
  const user = await withPhotos(t);
  const wall = { path: "wall.pgm", bytes: pgm(compose([])) };
  await user.go("Recognize");
  await user.drop(folderOf([...files(range(27, 34), range(6, 9)), wall, { path: "notes.txt", bytes: "hello" }]));
  await user.click(/^Show more/);
  await user.click(/s34.6\.pgm/);
  await user.verdict("s34");
  await user.click(/wall\.pgm/);
  await user.verdict("No face");
  assert.equal(await user.page.getByText("notes.txt").count(), 0);

  await user.go("Evaluate");
  await type(user, "Repetitions", 1);
  await type(user, "Folds", 3);
  await type(user, "Strangers", 0);
  await user.click("Evaluate");
  await user.sees(/^Best/);
  const column = async (button, at) =>
    `${(await user.download(button)).bytes}`
      .trim()
      .split("\n")
      .slice(1)
      .reduce((sum, line) => sum + Number(line.split(",")[at]), 0);
  assert.deepEqual([await column("Matrix as CSV", 2), await column("People as CSV", 1)], [48, 48]);
});
