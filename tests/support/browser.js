// The built page in a real browser, served under a sub-path with no special headers.
import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import sirv from "sirv";
import { folderOf, y4m } from "./faces.js";

export const DIST = fileURLToPath(new URL("../../dist", import.meta.url));

/** The first of these programs that is on PATH, or that is a path which exists. */
export const program = (...names) =>
  names
    .filter(Boolean)
    .flatMap((name) => [name, ...process.env.PATH.split(delimiter).map((folder) => join(folder, name))])
    .find(existsSync);

export function chromiumPath() {
  const found = program(
    process.env.CHROMIUM,
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    chromium.executablePath(),
  );
  return found ?? assert.fail("Chromium is missing. Install it or Chrome, or set CHROMIUM to its path.");
}

/** Serves a folder at /some/where/, and records every request. */
export async function serve(folder = DIST) {
  const [files, requests] = [sirv(folder, { dev: true }), []];
  const server = createServer((request, response) => {
    requests.push(`${request.method} ${request.url}`);
    if (!request.url.startsWith("/some/where/")) return response.writeHead(404).end();
    request.url = request.url.slice("/some/where".length);
    files(request, response);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}/some/where/`, requests, close };
}

/** A browser with a fake camera, which shows whatever `film` was last given when it starts; or with that many blank `cameras`. */
export async function launch({ cameras } = {}) {
  const video = join(folderOf(), "camera.y4m");
  const fake = "--use-fake-device-for-media-stream";
  const args =
    cameras === undefined ? [fake, `--use-file-for-fake-video-capture=${video}`] : [`${fake}=device-count=${cameras}`];
  const browser = await chromium.launch({ executablePath: chromiumPath(), args: ["--disable-quic", ...args] });
  return { browser, film: (images, hold) => writeFileSync(video, y4m(images, hold)) };
}

/** What a user does, on one page. */
export function userOf(page) {
  const user = {
    page,
    button: (name) => page.getByRole("button", { name, exact: typeof name === "string" }),
    click: (name) => user.button(name).last().click(),
    sees: (text) => page.getByText(text).filter({ visible: true }).first().waitFor(),
    go: (view) => page.getByRole("navigation").getByRole("link", { name: view }).click(),
    unfold: (title) => page.locator("summary", { hasText: title }).click(),
    choose: (name) => page.getByRole("radio", { name }).check(),
    verdict: (word) => page.locator(".verdict").getByText(word, { exact: true }).waitFor(),
    trained: (size = "") => page.locator(".status", { hasText: new RegExp(`^Trained: ${size}`) }).waitFor(),
    saved: () => page.getByText("Saved", { exact: true }).waitFor(),
    names: () => page.locator(".card b").allTextContents(),
    async sample() {
      await user.click("Try the sample faces");
      await user.trained("36 people");
    },
    /** A real drop of files or folders, on the last drop zone, the one with this title, or any element. */
    async drop(paths, place = page.locator(".drop").last()) {
      const zone = typeof place === "string" ? page.getByRole("region", { name: place }) : place;
      await zone.scrollIntoViewIfNeeded();
      const { x, y } = await zone.boundingBox();
      const session = await page.context().newCDPSession(page);
      const data = { items: [], files: [paths].flat(), dragOperationsMask: 1 };
      for (const type of ["dragEnter", "dragOver", "drop"])
        await session.send("Input.dispatchDragEvent", { type, x: x + 20, y: Math.max(y, 0) + 20, data });
    },
    /** Clicks a button that opens the browser's picker, and chooses these there. */
    async pick(name, paths) {
      const [chooser] = await Promise.all([page.waitForEvent("filechooser"), user.click(name)]);
      await chooser.setFiles(paths);
    },
    async download(name) {
      const [download] = await Promise.all([page.waitForEvent("download"), user.click(name)]);
      return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
    },
    /** The pixels of the picture with this label, as text to compare. */
    picture: (label) => page.getByRole("img", { name: label, exact: true }).evaluate((canvas) => canvas.toDataURL()),
  };
  return user;
}

/** Waits until `holds` does. */
export async function until(holds, what, seconds = 20) {
  for (
    const end = Date.now() + 1000 * seconds;
    !(await holds());
    await new Promise((resolve) => setTimeout(resolve, 50))
  ) {
    assert.ok(Date.now() < end, `Timed out waiting until ${what}`);
  }
}

/**
 * Sets a test file up with a server and a browser. `visit(t)` opens the page in a new profile, and fails
 * the test on any uncaught error or breach of the content security policy.
 */
export async function setUp(after, options) {
  const [site, { browser, film }] = await Promise.all([serve(), launch(options)]);
  after(() => browser.close().then(site.close));
  const visit = async (t, { url = site.url, prepare, isBreachExpected, ...profile } = {}) => {
    const context = await browser.newContext({
      viewport: { width: 1200, height: 900 },
      permissions: ["camera"],
      ...profile,
    });
    context.setDefaultTimeout(30_000);
    const errors = [];
    context.on("weberror", (error) => errors.push(error.error().stack));
    if (!isBreachExpected)
      context.on(
        "console",
        (message) => /Content Security Policy|panicked/.test(message.text()) && errors.push(message.text()),
      );
    t.after(async () => {
      await context.close();
      assert.deepEqual(
        errors.filter((error) => !error.includes("on purpose")),
        [],
      );
    });
    await prepare?.(context);
    const page = await context.newPage();
    await page.goto(url);
    return userOf(page);
  };
  return { site, browser, film, visit };
}
