import assert from "node:assert/strict";
import { test } from "node:test";
import { Gallery, load } from "eigenfaces";
import { compose, files, greyOf, pgm, range } from "../support/faces.js";

await load();
const PEOPLE = range(21, 40);
const gallery = new Gallery();
await gallery.add(files(PEOPLE, range(1, 6)));
const options = { repeats: 2, folds: 3, contenders: [{ preset: "default" }, { preset: "uw" }] };
const nearestRight = ({ rows }) => rows.map(({ nearestRight: { count, of } }) => count / of);
const plain = await gallery.evaluate(options);

test("shuffled labels score at chance", async () => {
  const shuffled = new Gallery();
  // Hashes are in no order, so this deals the photos out at random.
  const photos = gallery.photos().sort((a, b) => a.id.localeCompare(b.id));
  shuffled.insert(photos.map(({ record }, at) => ({ record, person: `p${at % 20}` })));
  assert.ok(nearestRight(plain)[0] > 0.95);
  for (const share of nearestRight(await shuffled.evaluate(options))) assert.ok(share < 0.14, `${share}`);
});

test("resized and mirrored copies stay in their original's fold, and raise no score", async () => {
  const copy = (person, number) => {
    const zoom = [0.6, 0.8, 1, 1.5, 2, 3][number - 1];
    return {
      path: `s${person}/copy ${number}.pgm`,
      bytes: pgm(
        compose(
          [{ image: greyOf(person, number), zoom, mirror: zoom === 1 }],
          Math.floor(92 * zoom),
          Math.floor(112 * zoom),
        ),
      ),
    };
  };
  const doubled = Gallery.open(gallery.save());
  assert.equal(
    (await doubled.add(PEOPLE.flatMap((person) => range(1, 6).map((number) => copy(person, number))))).added,
    120,
  );
  for (const { test } of (await doubled.experiment(options)).splits()) {
    assert.deepEqual(
      test.filter((photo) => photo >= 120).map((photo) => photo - 120),
      test.filter((photo) => photo < 120),
    );
  }
  const [before, after] = [plain, await doubled.evaluate(options)].map(nearestRight);
  // Other folds alone move a score by a few points. A leak would take the UW preset to nearly 100%.
  for (const [row, share] of after.entries()) assert.ok(share <= before[row] + 0.03, `${share} against ${before[row]}`);
});

test("one seed gives one result however the jobs are shared out", async () => {
  const workers = await Promise.all(range(0, 2).map(() => Gallery.open(gallery.save()).experiment(options)));
  for (const job of range(0, workers[0].jobs() - 1).reverse()) workers[0].collect(workers[job % 3].run(job));
  assert.deepEqual(workers[0].report(), plain);
});
