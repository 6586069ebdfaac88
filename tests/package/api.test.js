import assert from "node:assert/strict";
import { test } from "node:test";
import { compare, detect, Gallery, load, readPhoto, sampleFaces, toCsv, Watcher } from "eigenfaces";
import { compose, files, greyOf, pgm, photo, pixels, portrait, range } from "../support/faces.js";

await load();

async function galleryOf(entries) {
  const gallery = new Gallery();
  await gallery.add(entries);
  return gallery;
}

const gallery = await galleryOf(files(range(31, 39), range(1, 5)));
const model = await gallery.train();
const codeOf = (call) =>
  Promise.resolve()
    .then(call)
    .then(
      () => "no error",
      (error) => error instanceof Error && error.code,
    );

test("names known faces from files and from pixels, and not strangers", async () => {
  const result = await model.recognize(photo(33, 8));
  assert.equal(result.person, "s33");
  assert.deepEqual(
    result.candidates.map(({ distance }) => distance),
    result.candidates.map(({ distance }) => distance).sort(),
  );
  assert.equal(result.candidates.length, 9);
  assert.equal((await model.recognize(pixels(portrait(33, 8)))).person, "s33");
  assert.equal((await model.recognize(photo(40, 1))).person, null);
});

test("no face and a poor face are results, not errors", async () => {
  const empty = pgm(compose([]));
  assert.deepEqual((await model.recognize(empty)).candidates, []);
  const reasons = [];
  for (const image of [
    empty,
    pgm(compose([{ image: greyOf(33, 1), zoom: 0.6 }], 200, 200)),
    pgm(portrait(33, 1, { gain: 0.15 })),
    photo(34, 1),
    photo(33, 8),
  ]) {
    const { accepted, reason } = await model.verify(image, "s33");
    assert.equal(accepted, reason === "match");
    reasons.push(reason);
  }
  assert.deepEqual(reasons, ["no-face", "too-small", "too-dark", "too-far", "match"]);
});

test("tilted, sideways and 12 MP photos work", async () => {
  for (const angle of [0.6, -0.9, Math.PI / 2, Math.PI])
    assert.equal((await model.recognize(pgm(portrait(33, 8, { angle })))).person, "s33", `at ${angle}`);
  const large = pgm(
    compose(
      [
        { image: greyOf(33, 8), zoom: 9, x: 2600 },
        { image: greyOf(34, 8), zoom: 1.4, x: 400, y: 400 },
      ],
      4000,
      3000,
    ),
  );
  assert.equal((await model.recognize(large)).person, "s33");
  assert.deepEqual(
    (await detect(large)).map(({ x, width }) => Math.round((x + width / 2) / 200)),
    [13, 2],
  );
});

test("one photo of one person is enough for every preset", async () => {
  const lone = await galleryOf(files([33], [1]));
  for (const preset of ["default", "herrero", "uw"]) {
    const own = await lone.train({ preset });
    assert.equal((await own.recognize(photo(33, 1))).person, "s33", preset);
    for (const stranger of range(34, 40))
      assert.equal((await own.verify(photo(stranger, 1), "s33")).accepted, false, preset);
  }
});

test("two photos are compared with nobody enrolled", async () => {
  assert.equal((await compare(photo(34, 1), photo(34, 6))).accepted, true);
  assert.equal((await compare(photo(34, 1), photo(36, 6))).accepted, false);
  assert.equal((await compare(photo(34, 1), pgm(compose([])))).reason, "no-face");
});

test("frames that would pass alone do not pass among a stranger's", async () => {
  const [owner, stranger] = [33, 40].map((person) => pixels(portrait(person, 8)));
  const watcher = await Watcher.start();
  const see = (frame) => watcher.verify(model, frame, "s33").verification;
  const seen = range(1, 24).map((at) => see(at % 3 ? stranger : owner));
  assert.ok(seen.some(({ distance, threshold }) => distance !== null && distance <= threshold));
  assert.ok(seen.every(({ accepted }) => !accepted));
  assert.ok(
    range(1, 8)
      .map(() => see(owner))
      .at(-1).accepted,
  );
});

test("errors carry a code", async () => {
  const calls = {
    "invalid-settings": [
      () => gallery.train({ component: 5 }),
      () => gallery.train({ distance: "far" }),
      () => gallery.train({ components: -1 }),
      () => gallery.train({ components: 2, variance: 0.5 }),
      () => model.search(photo(1, 1), { scaleStep: 0 }),
    ],
    "invalid-input": [
      () => model.recognize("a string"),
      () => detect({ width: 2, height: 2, data: new Uint8Array(5) }),
      () => gallery.add("nothing"),
      () => model.verify(photo(1, 1), 33),
      () => model.verify(photo(1, 1)),
      () => readPhoto(photo(1, 1), 1),
    ],
    "too-large": [
      () => detect(new Uint8Array(200_000_001)),
      () => detect({ width: 20_000, height: 20_000, data: new Uint8Array(4) }),
    ],
    "too-few-photos": [() => new Gallery().train(), () => new Gallery().evaluate()],
    "unknown-person": [() => model.verify(photo(1, 1), "nobody")],
    "no-face": [() => readPhoto(pgm(compose([])), "")],
  };
  for (const [code, list] of Object.entries(calls))
    for (const call of list) assert.equal(await codeOf(call), code, `${call}`);
});

test("a bad file costs nothing else, and odd names survive saving", async () => {
  const names = ["<img onerror=alert(1)>", "=1+1", "__proto__", "../x", "김민수"];
  const own = new Gallery();
  const good = names.map((person, at) => ({ path: `${at}.pgm`, bytes: photo(31 + at, 1), person }));
  const { added, skipped } = await own.add([
    { path: "cut.pgm", bytes: photo(1, 1).slice(0, 99) },
    ...good,
    good[0],
    { path: "none.jpg", bytes: null },
  ]);
  assert.deepEqual([added, skipped.map(({ code }) => code)], [5, ["corrupt", "duplicate", "invalid-input"]]);
  assert.deepEqual(
    Gallery.open(own.save())
      .people()
      .map(({ name }) => name)
      .sort(),
    names.toSorted(),
  );
  assert.equal(new TextDecoder().decode(toCsv([[names[1], -1, null]])), "'=1+1,-1,\n");
});

test("the sample keeps photos and people back, and its first tries come out right", async () => {
  const { enrolled, unseen, strangers } = await sampleFaces();
  assert.equal(new Set([...enrolled, ...unseen, ...strangers].map(({ id }) => id)).size, 398);
  const own = new Gallery();
  own.insert(enrolled);
  const sampleModel = await own.train();
  const right = async (photos, want) =>
    (
      await Promise.all(photos.map(async (one) => (await sampleModel.recognize(one.record)).person === want(one)))
    ).filter(Boolean).length;
  assert.ok((await right(unseen, ({ person }) => person)) >= 34);
  assert.ok((await right(strangers, () => null)) >= 39);
});
