import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setUp, until, userOf } from "../support/browser.js";
import { files, folderOf, ORL, range } from "../support/faces.js";

const { visit, site } = await setUp(after);
const EARLIER = "2 people, 6 photos";

async function withGallery(t, options) {
  const user = await visit(t, options);
  await user.drop(folderOf(files([31, 32], [1, 2, 3])));
  await user.trained(EARLIER);
  await user.saved();
  return user;
}

async function anotherTab({ page }) {
  const tab = await page.context().newPage();
  await tab.goto(site.url);
  return userOf(tab);
}

const cancelNextTraining = ({ page }) =>
  page.evaluate(() => {
    new MutationObserver((_, observer) => {
      const cancel = document.querySelector('[aria-label="Cancel training"]');
      cancel?.click();
      if (cancel) observer.disconnect();
    }).observe(document.body, { subtree: true, childList: true });
  });

const storedRecords = ({ page }) =>
  page.evaluate(
    () =>
      new Promise((resolve) => {
        indexedDB.open("eigenfaces /some/where/").onsuccess = ({ target: { result: database } }) => {
          database.transaction("records").objectStore("records").count().onsuccess = ({ target }) =>
            resolve(target.result);
          database.close();
        };
      }),
  );

test("the gallery and settings survive a reload, and Delete everything removes only ours", async (t) => {
  const user = await withGallery(t);
  await user.page.evaluate(() => localStorage.setItem("a neighbour's", "kept"));
  await user.unfold("Settings");
  await user.choose("UW report");
  await user.saved();
  await user.page.reload();
  await user.trained(EARLIER);
  await user.page.locator("summary", { hasText: "UW report" }).waitFor();
  await user.unfold("Faces are stored on this device");
  await user.click("Delete everything");
  await user.click("Yes, delete it all");
  await user.sees("Teach it some faces");
  assert.equal(await storedRecords(user), 0);
  assert.deepEqual(await user.page.evaluate(() => Object.keys(localStorage)), ["a neighbour's"]);
});

test("an exported gallery merges or replaces, and a damaged one changes nothing", async (t) => {
  const user = await withGallery(t);
  await user.unfold("Faces are stored");
  const { bytes } = await user.download("Export the gallery");
  const folder = folderOf([
    { path: "good.faces", bytes },
    { path: "cut.faces", bytes: bytes.subarray(0, 9000) },
  ]);
  await user.click("Remove s31");
  await user.drop(folderOf(files([33], [1])));
  await user.trained("2 people, 4 photos");
  await user.drop(`${folder}/cut.faces`);
  await user.sees("damaged or cut short");
  for (const [choice, size] of [
    ["Merge", "3 people, 7 photos"],
    ["Replace", EARLIER],
  ]) {
    await user.drop(`${folder}/good.faces`);
    await user.click(choice);
    await user.trained(size);
  }
});

test("an import that is cancelled, or whose tab closes, leaves the earlier gallery", async (t) => {
  const user = await withGallery(t);
  await user.drop(ORL);
  await user.sees("Reading photos");
  await user.click("Cancel");
  await user.sees("The import was cancelled");
  await user.drop(ORL);
  await user.sees(/Reading photos: [1-9]/);
  await user.page.close();
  const next = await anotherTab(user);
  await next.sees("The page closed during the last import");
  await next.trained(EARLIER);
});

test("a tab that closes in mid-save leaves the earlier gallery, and no stray records", async (t) => {
  const user = await withGallery(t);
  // The new records get written, and then the transaction that would point the gallery at them never ends.
  await user.page.evaluate(() => {
    const put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = function (...args) {
      const stall = () => Object.assign(this.count(), { onsuccess: stall });
      if (this.name === "gallery") window.isStalled = Boolean(stall());
      return put.apply(this, args);
    };
  });
  await user.drop(folderOf(files([33], [1, 2])));
  await until(() => user.page.evaluate(() => window.isStalled), "the save has stalled");
  await user.sees("Saving…");
  await user.page.close();
  const next = await anotherTab(user);
  await next.sees("The page closed during the last save");
  await next.trained(EARLIER);
  assert.equal(await storedRecords(next), 6);
});

test("a full quota is told, and leaves the earlier gallery", async (t) => {
  const user = await visit(t);
  await user.page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
  const { usage } = await user.page.evaluate(() => navigator.storage.estimate());
  const session = await user.page.context().newCDPSession(user.page);
  await session.send("Storage.overrideQuotaForOrigin", {
    origin: new URL(site.url).origin,
    quotaSize: usage + 300_000,
  });
  await user.drop(folderOf(files([31, 32], [1, 2, 3])));
  await user.saved();
  await user.drop(folderOf(files(range(11, 20), range(1, 10))));
  await user.sees("storage is full");
  await user.trained("12 people");
  await user.page.reload();
  await user.trained(EARLIER);
});

test("without storage the page says so, and works", async (t) => {
  const prepare = (context) =>
    context.addInitScript(() => {
      for (const name of ["indexedDB", "localStorage"])
        Object.defineProperty(window, name, {
          get: () => {
            throw new DOMException("", "SecurityError");
          },
        });
    });
  const user = await visit(t, { prepare });
  await user.sees("storage is unavailable");
  await user.click("Dismiss");
  await user.sample();
  await user.sees("Not saved");
});

test("two tabs take turns, and neither loses the other's change", async (t) => {
  const first = await withGallery(t);
  const second = await anotherTab(first);
  await second.click("Use it here");
  await first.sees("open in another tab");
  await second.drop(folderOf(files([33], [1])));
  await second.trained("3 people");
  await second.saved();
  await second.page.close();
  await first.trained("3 people, 7 photos");
});

test("photos that were not saved when another tab took over come back", async (t) => {
  const first = await withGallery(t);
  await first.page.evaluate(() => {
    window.put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  });
  await first.drop(folderOf(files([33], [1, 2])));
  await first.sees("storage is full");
  const second = await anotherTab(first);
  await second.click("Use it here");
  await first.sees("Take the gallery back");
  await second.click("Remove s31");
  await second.trained("1 person, 3 photos");
  await second.saved();
  await first.page.evaluate(() => void Object.assign(IDBObjectStore.prototype, { put: window.put }));
  await first.click("Use it here");
  await first.sees("Brought back 2 photos");
  await first.saved();
  await first.page.reload();
  await first.page.bringToFront();
  await second.page.close();
  await first.trained("2 people, 5 photos");
});

test("a model that cannot take on so many new people gives no verdict, and then they can be searched", async (t) => {
  const user = await withGallery(t);
  await cancelNextTraining(user);
  // Copies with a comment each, so that their bytes differ.
  const many = files(range(1, 30), range(1, 7)).flatMap(({ path, bytes }) =>
    range(1, 3).map((copy) => ({
      path: `${path.replace(/\W/g, " ")} ${copy}/photo.pgm`,
      bytes: Buffer.concat([Buffer.from(`P5\n#${copy}`), bytes.subarray(2)]),
    })),
  );
  await user.drop(folderOf(many));
  await user.sees("Training was cancelled");
  await user.go("Recognize");
  await user.sees("This view needs a trained recognizer");
  await user.click("Train again");
  await user.trained("632 people");
  await user.go("Verify");
  const claim = user.page.getByLabel("I claim to be");
  assert.equal(await claim.locator("option").count(), 300);
  await user.page.getByLabel("Find among 632 people").fill("S32");
  await until(async () => (await claim.inputValue()) === "s32", "the search has chosen them");
});

test("a crashed worker is told of and replaced", async (t) => {
  const user = await withGallery(t);
  for (const worker of user.page.workers()) {
    await worker
      .evaluate(
        () =>
          void setTimeout(() => {
            throw new Error("A crash on purpose");
          }),
      )
      .catch(() => {});
  }
  await user.sees(/A background worker crashed.*Your gallery is whole/);
  await user.click("Train again");
  await user.trained(EARLIER);
  await user.go("Recognize");
  await user.drop(`${ORL}/s32/2.pgm`);
  await user.verdict("s32");
});

test("after a cancelled training the last model answers, and knows the newcomer", async (t) => {
  const user = await withGallery(t);
  await cancelNextTraining(user);
  await user.drop(folderOf(files([34], [1, 2, 3])));
  await user.sees("Training was cancelled. Your gallery is whole");
  await user.go("Recognize");
  await user.drop(`${ORL}/s34/8.pgm`);
  await user.verdict("s34");
});
