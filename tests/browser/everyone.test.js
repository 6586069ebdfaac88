// Privacy, offline use, accessibility and other browsers.
import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import puppeteer from "puppeteer-core";
import { DIST, program, serve, setUp, until } from "../support/browser.js";
import { folderOf, ORL, photo, portrait } from "../support/faces.js";

const { visit, site, film } = await setUp(after);
film([portrait(1, 10)]);

/** Uses every view, and calls `look` at each stop. */
async function tour(user, look = () => {}) {
  const steps = {
    welcome: () => user.sees("Teach it some faces"),
    people: () =>
      user
        .sample()
        .then(() => user.unfold("Settings"))
        .then(() => user.unfold("Faces are stored")),
    report: () =>
      user
        .drop(
          folderOf([
            { path: "a/b.pgm", bytes: photo(40, 1) },
            { path: "a/c.txt", bytes: "" },
          ]),
        )
        .then(() => user.trained("37")),
    person: () => user.click(/^Subject 2 /),
    enrol: () => user.click("Use the camera").then(() => user.sees("Slowly turn")),
    recognize: () =>
      user
        .click("Close")
        .then(() => user.click("Close"))
        .then(() => user.go("Recognize"))
        .then(() => user.drop(`${ORL}/s38`))
        .then(() => user.sees("10 results")),
    verify: async () => {
      await user.go("Verify");
      await user.page.getByLabel("I claim to be").selectOption("Subject 1");
      await user.click("Start the camera");
      await user.verdict("Accepted");
    },
    compare: () => user.choose("Compare two photos"),
    find: () =>
      user
        .go("Find")
        .then(() => user.click("Try a sample group"))
        .then(() => user.choose("Face-space search"))
        .then(() => user.button("Subject 2").waitFor()),
    space: () =>
      user
        .go("Face space")
        .then(() => user.page.locator(".map").click())
        .then(() => user.sees("selected")),
    morph: () => user.go("Morph").then(() => user.click("Pause")),
    evaluate: () =>
      user
        .go("Evaluate")
        .then(() => user.page.getByLabel("Repetitions").fill("1"))
        .then(() => user.click("Evaluate"))
        .then(() => user.sees("The mistakes")),
  };
  for (const [name, step] of Object.entries(steps)) {
    await step();
    await look(name);
  }
}

for (const [colorScheme, width] of [
  ["light", 1200],
  ["dark", 390],
]) {
  test(`a ${colorScheme} tour at ${width} px has no axe violation, fits, and asks only for the page's own files`, async (t) => {
    const requests = [];
    const prepare = (context) => context.on("request", (request) => requests.push(request));
    const user = await visit(t, { colorScheme, viewport: { width, height: 800 }, prepare });
    await tour(user, async (name) => {
      await user.page.evaluate(axe.source);
      const { violations } = await user.page.evaluate(() => axe.run());
      assert.deepEqual(
        violations.map(({ id, nodes }) => `${name}: ${id} ${nodes[0].html}`),
        [],
      );
      assert.ok(await user.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${name} fits`);
    });
    // Only workers ask for the networks, so this shows that their requests are recorded.
    assert.ok(requests.some((request) => request.url().includes("detector") && !request.serviceWorker()));
    const own =
      /^(blob:)?http:\/\/127\.0\.0\.1:\d+\/(some\/where\/(index\.html|icon\.svg|NOTICE\.txt|service-worker\.js|assets\/[\w.-]+)?|[\da-f-]{36})$/;
    assert.deepEqual(
      requests
        .filter(
          (request) =>
            request.method() !== "GET" || !own.test(request.url()) || !request.url().includes(new URL(site.url).host),
        )
        .map((request) => request.url()),
      [],
    );
  });
}

test("the content security policy binds the page and its workers", async (t) => {
  const elsewhere = await serve();
  t.after(elsewhere.close);
  const { page } = await visit(t, { isBreachExpected: true });
  await until(() => page.workers().length > 0, "a worker has started");
  for (const scope of [page, page.workers()[0]]) {
    assert.equal(
      await scope.evaluate(
        (url) =>
          fetch(url, { mode: "no-cors" }).then(
            () => "sent",
            () => "refused",
          ),
        elsewhere.url,
      ),
      "refused",
    );
  }
  assert.deepEqual(elsewhere.requests, []);
});

test("after one visit it works offline, and a new deployment replaces the old as a whole", async (t) => {
  const folder = folderOf();
  cpSync(DIST, folder, { recursive: true });
  const own = await serve(folder);
  t.after(own.close);
  const user = await visit(t, { url: own.url });
  await user.page.evaluate(() => navigator.serviceWorker.ready.then(() => caches.open("a neighbour's")).then(() => {}));
  const edit = (name, from, to) =>
    writeFileSync(`${folder}/${name}`, readFileSync(`${folder}/${name}`, "utf8").replace(from, to));
  edit("index.html", '<html lang="en"', '<html lang="en" data-next');
  edit("service-worker.js", /"version":"\w+"/, '"version":"next"');
  await user.page.reload();
  await user.page.evaluate(() =>
    navigator.serviceWorker.ready.then((registration) => registration.update()).then(() => {}),
  );
  await user.sees("A new version is ready");
  assert.equal(await user.page.locator("html[data-next]").count(), 0);
  await user.click("Reload");
  await user.page.locator("html[data-next]").waitFor();
  assert.deepEqual((await user.page.evaluate(() => caches.keys())).sort(), [
    "a neighbour's",
    `eigenfaces ${own.url} next`,
  ]);

  own.close();
  await (await user.page.context().newCDPSession(user.page)).send("Network.clearBrowserCache");
  await user.page.reload();
  await user.sample();
  await user.go("Recognize");
  await user.drop(`${ORL}/s32/10.pgm`);
  await user.verdict("Subject 32");
});

test("it works by keyboard, announces verdicts, and Back works", async (t) => {
  const user = await visit(t);
  const press = async (text) => {
    await until(async () => {
      await user.page.keyboard.press("Tab");
      return (await user.page.evaluate(() => document.activeElement.textContent)) === text;
    }, `${text} has the focus`);
    await user.page.keyboard.press("Enter");
  };
  await press("Try the sample faces");
  await user.trained();
  await press("Recognize a face");
  await press("Try a known face");
  await user.page.locator("[aria-live]", { hasText: "Subject 1. The distance is within the threshold." }).waitFor();
  assert.equal(await user.page.title(), "Recognize · eigenfaces");
  await user.page.goBack();
  await user.sees("Drop folders of photos here");
  await user.page.goto(`${site.url}#/morph`);
  await user.page.reload();
  await user.button("Pause").waitFor();
});

test("file:// and a browser without WebAssembly get an explanation", async (t) => {
  await (await visit(t, { url: `${pathToFileURL(DIST)}/index.html`, isBreachExpected: true })).sees(
    "Serve its folder instead",
  );
  await (await visit(t, { prepare: (context) => context.addInitScript("delete window.WebAssembly") })).sees(
    "the browser is too old",
  );
});

const firefox = program(process.env.FIREFOX, "firefox-esr", "firefox");

test("the sample, a recognition and a morph run in Firefox", {
  skip: !firefox && !process.env.CI && "Firefox is not installed",
}, async (t) => {
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: firefox });
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(site.url);
  const sees = (text) =>
    until(() => page.evaluate((text) => document.body.textContent.includes(text), text), `Firefox shows ${text}`, 60);
  const click = (text) =>
    sees(text).then(() =>
      page.evaluate(
        (text) => [...document.querySelectorAll("a, button")].find((element) => element.textContent === text).click(),
        text,
      ),
    );
  await click("Try the sample faces");
  await sees("Trained: 36 people");
  await click("Find");
  await click("Try a sample group");
  await sees("Subject 13");
  await click("Recognize");
  await click("Try a known face");
  await sees("The distance is within the threshold.");
  await click("Morph");
  const frames = new Set();
  await until(
    async () =>
      frames.add(await page.evaluate(() => document.querySelector("canvas[aria-label='The morph']")?.toDataURL()))
        .size > 5,
    "the morph plays",
  );
});
