// Inputs, and the ways to run a job: natively, in Chromium, or through the page.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { join, relative } from "node:path";
import sirv from "sirv";
import { peerPython, ROOT, run } from "../scripts/tools.mjs";
import { launch, serve, userOf } from "../tests/support/browser.js";

const python = peerPython();
if (!existsSync(`${ROOT}bench/node_modules`)) run("npm", "ci", "--prefix=bench", "--ignore-scripts", "--omit=peer");
const files = sirv(ROOT, { dev: true, dotfiles: true });
const server = createServer((request, response) =>
  request.url === "/" ? response.setHeader("content-type", "text/html").end() : files(request, response),
);
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve).unref());

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The folder of a set of inputs.py, which is made on first use. */
export function inputs(set) {
  if (!existsSync(`${ROOT}.cache/bench/${set}`)) run(python, "bench/inputs.py", set);
  return `${ROOT}.cache/bench/${set}`;
}

export const filesIn = (folder) =>
  readdirSync(folder)
    .sort()
    .flatMap((person) =>
      readdirSync(join(folder, person))
        .sort()
        .map((name) => join(folder, person, name)),
    );

export const native = (peer, folder) =>
  JSON.parse(execFileSync(python, ["bench/peers.py", peer, folder], { cwd: ROOT }));

/** Runs `work` in a new Chromium, and adds the peak resident memory of the page's process, workers included. */
async function inChromium(work) {
  const { browser, film } = await launch();
  const context = await browser.newContext({ viewport: { width: 1200, height: 900 }, permissions: ["camera"] });
  context.setDefaultTimeout(600_000);
  const [page, session] = [await context.newPage(), await browser.newBrowserCDPSession()];
  const memory = async () => {
    const renderers = (await session.send("SystemInfo.getProcessInfo")).processInfo.filter(
      ({ type }) => type === "renderer",
    );
    return (
      Math.max(
        ...`${execFileSync("ps", ["-o", "rss=", "-p", `${renderers.map(({ id }) => id)}`])}`
          .trim()
          .split(/\s+/)
          .map(Number),
      ) / 1000
    );
  };
  let mb = 0;
  const sample = () =>
    memory().then(
      (now) => (mb = Math.max(mb, now)),
      () => {},
    );
  const sampler = setInterval(sample, 400);
  try {
    const result = await work(page, { film, memory, peak: () => mb });
    await sample();
    return { mb, ...result };
  } finally {
    clearInterval(sampler);
    await browser.close();
  }
}

/** The run with the median time. */
export async function middleOf(count, measure) {
  const runs = [];
  while (runs.length < count) runs.push(await measure());
  return runs.sort((a, b) => a.ms - b.ms)[count >> 1];
}

/** Calls a job of ours.js or face-api.js with the URLs of these files. */
export const inBrowser = (module, job, paths, ...args) =>
  inChromium(async (page) => {
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    const urls = paths.map((path) => `/${relative(ROOT, path)}`);
    return page.evaluate(
      async ([module, job, ...args]) => (await import(`/bench/${module}.js`))[job](...args),
      [module, job, urls, ...args],
    );
  });

/** Has `work` use the page, and adds the longest task on the main thread. Chromium reports those over 50 ms. */
export const throughPage = (work) =>
  inChromium(async (page, tools) => {
    const site = await serve();
    try {
      await page.goto(site.url);
      await page.getByText("Teach it some faces").waitFor();
      await page.evaluate(() => {
        window.longest = 0;
        new PerformanceObserver((list) => {
          window.longest = Math.max(window.longest, ...list.getEntries().map(({ duration }) => duration));
        }).observe({ type: "longtask" });
      });
      const result = await work(userOf(page), tools);
      const longest = await page.evaluate(() => window.longest);
      return {
        ...result,
        note: [result.note, longest > 0 && `a main-thread task of ${longest} ms`].filter(Boolean).join("; "),
      };
    } finally {
      site.close();
    }
  });

/**
 * The milliseconds from `act` until the page has an element like `selector` with this text. The page keeps the
 * time and does the watching, because the driver's own polling would load it.
 */
export async function stopwatch({ page }, act, selector, text = "") {
  await page.evaluate(
    ([selector, text]) => {
      let start = performance.now();
      for (const type of ["click", "drop"])
        addEventListener(type, () => (start = performance.now()), { capture: true, once: true });
      window.elapsed = new Promise((resolve) => {
        const observer = new MutationObserver(() => {
          if (![...document.querySelectorAll(selector)].some((element) => element.textContent.includes(text))) return;
          observer.disconnect();
          resolve(performance.now() - start);
        });
        observer.observe(document.body, { subtree: true, childList: true, characterData: true, attributes: true });
      });
    },
    [selector, text],
  );
  await act();
  return page.evaluate(() => window.elapsed);
}
