import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setUp, until } from "../support/browser.js";
import { compose, files, folderOf, greyOf, ORL, pgm, portrait, range } from "../support/faces.js";

const { visit, film } = await setUp(after);
const [bare, two] = [await setUp(after, { cameras: 0 }), await setUp(after, { cameras: 2 })];
const BOTH = compose([34, 36].map((person, at) => ({ image: greyOf(person, 7), x: 170 + 300 * at, zoom: 2.3 })));

/** Keeps every camera track in `window.tracks`. */
const watchTracks = (context) =>
  context.addInitScript(() => {
    if (!navigator.mediaDevices) return; // The blank page before ours.
    const original = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    window.tracks = [];
    navigator.mediaDevices.getUserMedia = async (wanted) => {
      const stream = await original(wanted);
      window.tracks.push(...stream.getTracks());
      return stream;
    };
  });
const liveTracks = ({ page }) =>
  page.evaluate(() => window.tracks.filter(({ readyState }) => readyState === "live").length);

async function enrolledFromFiles(t, options) {
  const user = await visit(t, { prepare: watchTracks, ...options });
  await user.drop(folderOf(files([34], range(1, 5))));
  await user.trained();
  await user.go("Verify");
  return user;
}

/** Shows the images until the verdict is `word`, and returns every verdict of that time and a moment more. */
async function show(user, images, word, hold = 30) {
  film(images, hold);
  await user.page.evaluate(() => {
    window.verdicts = new Set();
    new MutationObserver(() => window.verdicts.add(document.querySelector(".verdict")?.textContent)).observe(
      document.querySelector("main"),
      { subtree: true, childList: true, characterData: true },
    );
  });
  await user.click("Start the camera");
  await user.verdict(word);
  await user.page.waitForTimeout(1200);
  await user.click("Stop the camera");
  await user.verdict("No verdict");
  return user.page.evaluate(() => [...window.verdicts]);
}

test("someone with no photos enrols and is accepted, and a friend is not", async (t) => {
  const user = await visit(t);
  await user.go("Verify");
  film(
    range(0, 19).map((step) => portrait(34, 1 + (step % 5), { angle: (step - 10) / 60, zoom: 2.3 + step / 40 })),
    8,
  );
  await user.click("Add me from the camera");
  await user.sees("That is enough");
  await user.page.getByRole("combobox", { name: "Name" }).fill("Owner");
  await user.click("Add this person");
  await user.trained("1 person, 10 photos");
  for (const number of [6, 9])
    assert.ok(!(await show(user, [portrait(34, number)], "Accepted", 1)).includes("Rejected"));
  assert.ok(!(await show(user, [portrait(36, 1), portrait(38, 1)], "Rejected")).includes("Accepted"));

  await user.choose("By photo");
  await user.drop(`${ORL}/s34/8.pgm`);
  await user.verdict("Accepted");
  await user.drop(`${ORL}/s36/8.pgm`);
  await user.verdict("Rejected");
  await user.drop(folderOf([{ path: "both.pgm", bytes: pgm(BOTH) }]));
  await user.verdict("Several faces");
  // The ten frames are one capture, so there is nothing to test them against.
  await user.go("People");
  await user.sees("No spare photo to test on");
});

test("an empty scene, two faces and a poor face never accept", async (t) => {
  const user = await enrolledFromFiles(t);
  const scenes = {
    "No face": [compose([])],
    "Several faces": [BOTH],
    "Too small": [portrait(34, 7, { zoom: 0.65 })],
    "Too dark": [portrait(34, 7, { gain: 0.16 })],
  };
  for (const [word, images] of Object.entries(scenes))
    assert.ok(!(await show(user, images, word, 1)).includes("Accepted"), word);
  // A verdict ends when its face leaves.
  film([portrait(34, 7), compose([])], 75);
  await user.click("Start the camera");
  await user.verdict("Accepted");
  await user.verdict("No face");
});

test("the camera is off when the tab is hidden, the view is left or the track ends", async (t) => {
  film([portrait(34, 7)]);
  const user = await enrolledFromFiles(t);
  await user.click("Start the camera");
  await user.verdict("Accepted");
  const setHidden = (hidden) =>
    user.page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, hidden);
  await setHidden(true);
  await user.verdict("No verdict");
  assert.equal(await liveTracks(user), 0);
  await setHidden(false);
  await user.verdict("Accepted");
  await user.page.evaluate(() => window.tracks.at(-1).dispatchEvent(new Event("ended")));
  await user.sees("The camera was unplugged");
  await user.verdict("No verdict");
  await user.click("Try again");
  await user.verdict("Accepted");
  for (const name of ["Stop", "Start", "Stop", "Start"]) await user.click(`${name} the camera`);
  await user.verdict("Accepted");
  assert.equal(await liveTracks(user), 1);
  await user.go("People");
  await until(async () => (await liveTracks(user)) === 0, "the camera is off");
});

test("live recognition names everyone in view, and a snapshot goes to Find", async (t) => {
  film([BOTH]);
  // As in Safari, frames have to go through a canvas.
  const user = await enrolledFromFiles(t, { prepare: (context) => context.addInitScript("delete window.VideoFrame") });
  const named = () =>
    until(
      async () => `${(await user.page.locator(".mark").allTextContents()).sort()}` === "s34,unknown",
      "both are named",
    );
  await user.go("Recognize");
  await user.click("Use the camera");
  await named();
  const [known, other] = await Promise.all(
    [".mark.known", ".mark:not(.known)"].map((mark) => user.page.locator(mark).boundingBox()),
  );
  assert.ok(known.x > other.x, "the boxes follow the mirrored picture");
  await user.go("Find");
  await user.click("Take a snapshot");
  await user.click("Take it");
  await named();
});

test("two photos are compared with nobody enrolled", async (t) => {
  const user = await visit(t);
  await user.go("Verify");
  await user.choose("Compare two photos");
  await user.drop(`${ORL}/s34/1.pgm`, "First photo");
  await user.drop(`${ORL}/s34/6.pgm`, "Second photo");
  await user.verdict("Same person");
  await user.drop(`${ORL}/s36/6.pgm`, "Second photo");
  await user.verdict("No match");
  // These are among the background faces.
  await user.drop([`${ORL}/s2/1.pgm`, `${ORL}/s2/3.pgm`], "First photo");
  await user.verdict("Same person");
});

test("each camera problem has its own message", async (t) => {
  const says = async (user, message) => {
    await user.click("Use the camera");
    await user.page.getByRole("alert").getByText(message).waitFor();
  };
  await says(await visit(t, { permissions: [] }), "Camera access was refused");
  await says(await bare.visit(t), "No camera was found");
  // Chromium cannot be made to give these, so they are simulated.
  const refusing = (name) =>
    `navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException("", "${name}"))`;
  const simulated = {
    "Another program": refusing("NotReadableError"),
    "chosen camera is gone": refusing("OverconstrainedError"),
    "waiting for your answer": "navigator.mediaDevices.getUserMedia = () => new Promise(() => {})",
    "only over https": "delete Navigator.prototype.mediaDevices",
  };
  for (const [message, script] of Object.entries(simulated))
    await says(
      await visit(t, { prepare: (context) => context.addInitScript(`if (navigator.mediaDevices) ${script}`) }),
      message,
    );
});

test("the device picker switches cameras, and stops the old one", async (t) => {
  const user = await two.visit(t, { prepare: watchTracks });
  await user.click("Use the camera");
  await user.page.getByLabel("Camera", { exact: true }).selectOption({ index: 1 });
  const states = () => user.page.evaluate(() => window.tracks.map(({ label, readyState }) => `${label} ${readyState}`));
  await until(async () => `${await states()}` === "fake_device_0 ended,fake_device_1 live", "the second camera is on");
});
