// The benchmark's rows that go through the page.
import { files, folderOf, portrait, range } from "../tests/support/faces.js";
import { inputs, median, middleOf, stopwatch, throughPage } from "./harness.mjs";

/** The median time from moving a slider to the redrawing of a picture. */
async function redraw({ page }, slider, picture) {
  await page.getByRole("slider", { name: slider, exact: true }).scrollIntoViewIfNeeded();
  const times = await page.getByRole("slider", { name: slider, exact: true }).evaluate(async (input, picture) => {
    const times = [];
    for (let step = 1; step <= 21; step++) {
      await new Promise((resolve) => setTimeout(resolve, 50));
      const start = performance.now();
      input.value = Number(input.min) + ((input.max - input.min) * step) / 22;
      // Drawing sets the canvas's size.
      const drawn = new Promise((resolve) =>
        new MutationObserver(resolve).observe(document.querySelector(`canvas[aria-label^="${picture}"]`), {
          attributeFilter: ["width"],
        }),
      );
      input.dispatchEvent(new Event("input", { bubbles: true }));
      await drawn;
      times.push(performance.now() - start);
    }
    return times;
  }, picture);
  return { ms: median(times) };
}

export async function views(row) {
  const sample = async (user) => ({
    ms: await stopwatch(user, () => user.click("Try the sample faces"), 'canvas[aria-label="Eigenface 1"]'),
  });
  row("“Try the sample faces” to eigenfaces on screen", await middleOf(3, () => throughPage(sample)));
  const tour = await throughPage(async (user) => {
    await user.sample();
    await user.go("Recognize");
    row("Sample: a known face to its verdict", {
      ms: await stopwatch(user, () => user.click("Try a known face"), ".verdict"),
    });
    await user.go("Face space");
    await user.verdict("A face");
    row("Sample: the reconstruction slider to its picture", await redraw(user, "Eigenfaces used", "Reconstruction"));
    row("Sample: a mixer slider", await redraw(user, "Eigenface 2", "Mixed face"));
    await user.go("Morph");
    await user.click("Pause");
    await user.choose("Warp and blend");
    row("Sample: scrubbing a warped morph", await redraw(user, "Position", "The morph"));
    await user.go("Evaluate");
    return { ms: await stopwatch(user, () => user.click("Evaluate"), "h2", "Best:") };
  });
  row("Sample: Evaluate, 90 fits", tour);
}

/** The 95th percentile of the time between frames, while scrolling 60 pixels a frame. */
const scrolling = (page) =>
  page.evaluate(async () => {
    const gaps = [];
    for (let last = await new Promise(requestAnimationFrame); gaps.length < 200; ) {
      scrollBy(0, 60);
      const now = await new Promise(requestAnimationFrame);
      gaps.push(now - last);
      last = now;
    }
    scrollTo(0, 0);
    return gaps.sort((a, b) => a - b)[190];
  });

export async function scale(row) {
  const phone = inputs("phone");
  row(
    "300 photos of 12 MP: read and trained",
    await throughPage(async (user) => ({ ms: await stopwatch(user, () => user.drop(phone), ".status", "Trained") })),
  );
  for (const [set, what] of [
    ["five-thousand", "5,000 photos of 500 people"],
    ["thirteen-thousand", "13,000 photos of 5,000 people"],
  ]) {
    const folder = inputs(set);
    const newcomer = folderOf(
      files([40], range(1, 3)).map(({ path, bytes }) => ({ path: path.replace("s40", "A newcomer"), bytes })),
    );
    const whole = await throughPage(async (user, { peak }) => {
      row(`${what}: read`, { ms: await stopwatch(user, () => user.drop(folder), ".status", "Training") });
      row("Trained and calibrated", { ms: await stopwatch(user, () => {}, ".status", "Trained"), mb: peak() });
      row("Between frames while scrolling People, 95th percentile", { ms: await scrolling(user.page) });
      // A card appears once the serving model has enrolled its person.
      row("One more person, from the drop until recognizable", {
        ms: await stopwatch(user, () => user.drop(`${newcomer}/A newcomer`), ".card b", "A newcomer"),
      });
      await user.trained();
      await user.go("Face space");
      const show = () => user.page.locator(".map").scrollIntoViewIfNeeded();
      return { ms: await stopwatch(user, show, "div:has(> .map:only-child)") };
    });
    row("The map drawn; peak memory of all this, with the refit", whole);
  }
}

export async function soak(row) {
  const result = await throughPage(async (user, { film, memory }) => {
    film(range(0, 19).map((step) => portrait(31, 10, { x: 320 + 2 * Math.abs(step - 10) })));
    await user.sample();
    await user.go("Verify");
    await user.page.getByLabel("I claim to be").selectOption("Subject 31");
    const readings = [];
    const read = async (when) => readings.push(`${(await memory()).toFixed(0)} MB ${when}`);
    for (const start of range(1, 50)) {
      await user.click("Start the camera");
      await user.verdict("Accepted");
      if ([10, 30, 50].includes(start)) await read(`at start ${start}`);
      if (start < 50) await user.click("Stop the camera");
    }
    for (const minute of range(1, 10)) {
      await user.page.waitForTimeout(60_000);
      if ([1, 5, 10].includes(minute)) await read(`at minute ${minute}`);
    }
    await user.verdict("Accepted");
    return { note: readings.join(", ") };
  });
  row("Camera: fifty starts, then ten minutes", result);
}
