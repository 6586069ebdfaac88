import assert from "node:assert/strict";
import { after, test } from "node:test";
import { unzipSync } from "fflate";
import { setUp, until } from "../support/browser.js";
import { compose, files, folderOf, greyOf, ORL, pgm, photo, portrait, range } from "../support/faces.js";

const { visit } = await setUp(after);
const file = (path, bytes) => `${folderOf([{ path, bytes }])}/${path}`;
const group = (people) =>
  pgm(
    compose(
      people.map((person, at) => ({
        image: greyOf(person, 10),
        x: 150 + 300 * at,
        y: 200 + 60 * (at % 2),
        zoom: at === 1 ? 2.4 : 1.8,
      })),
      1200,
      480,
    ),
  );

test("a dropped folder trains, knows an unseen photo, and turns a stranger away", async (t) => {
  const user = await visit(t);
  // One flat folder, so that the browser has to list it in more than one go.
  const flat = files(range(11, 26), range(1, 8)).map(({ path, bytes }) => ({
    path: `faces/${path.replace("/", "-")}`,
    bytes,
  }));
  await user.drop(
    `${folderOf([...flat, { path: "faces/notes.txt", bytes: "hello" }, { path: "faces/s11-99.jpg", bytes: "broken" }])}/faces`,
  );
  await user.trained("16 people, 128 photos");
  await user.unfold("2 files set aside");
  await user.sees("A .txt file, not a photo.");
  await user.go("Recognize");
  await user.drop(`${ORL}/s12/10.pgm`);
  await user.verdict("s12");
  await user.drop(`${ORL}/s38/1.pgm`);
  await user.verdict("Unknown");

  await user.drop([`${ORL}/s13/9.pgm`, `${ORL}/s39/2.pgm`, file("wall.pgm", pgm(compose([])))]);
  await user.sees("3 results, 1 named");
  assert.match(`${(await user.download("Table as CSV")).bytes}`, /\n9\.pgm,s13,match,s13,0\.\d+,0\.\d+\n/);
  assert.deepEqual(
    `${(await user.download("Matrix as CSV")).bytes}`
      .trim()
      .split("\n")
      .map((line) => line.split(",").length),
    [17, 17, 17, 17],
  );
});

test("folders, photos and a gallery file come in through the pickers", async (t) => {
  const user = await visit(t);
  await user.pick("Choose a folder", folderOf(files([31, 32], [1, 2, 3])));
  await user.trained("2 people, 6 photos");
  await user.pick("Choose photos", [file("Ada (1).pgm", photo(33, 1)), file("Ada (2).pgm", photo(33, 2))]);
  await user.trained("3 people, 8 photos");
  await user.unfold("Faces are stored");
  const exported = await user.download("Export the gallery");
  await user.click("Remove Ada");
  await user.pick("Import a gallery", file("renamed.bin", exported.bytes));
  await user.click("Merge");
  await user.trained("3 people, 8 photos");
  await user.go("Find");
  await user.pick("Choose a photo", `${ORL}/s33/1.pgm`);
  await user.button("Ada").waitFor();
  // A gallery file opens on any view.
  await user.drop(file(exported.name, exported.bytes));
  await user.click("Replace");
  await user.sees("Replaced the gallery with 8 photos.");
});

test("people can be renamed, merged and removed, and each step undone", async (t) => {
  const user = await visit(t);
  await user.drop(folderOf(files([31, 32, 33], [1, 2, 3])));
  await user.trained("3 people");
  for (const [from, to, action, size] of [
    ["s31", "Ada", "Rename", "3 people"],
    ["s32", "Ada", "Merge", "2 people"],
  ]) {
    await user.click(new RegExp(`^${from}`));
    await user.page.getByRole("combobox", { name: "Name" }).fill(to);
    await user.click(action);
    await user.sees(`${from} ${action === "Merge" ? "into" : "to"} Ada`);
    await user.trained(size);
  }
  await user.click(/^Ada/);
  await user.click("Remove 1.pgm");
  await user.click("Close");
  await user.click("Remove s33");
  await user.trained("1 person, 5 photos");
  for (const _ of range(1, 4)) await user.click("Undo last change");
  await user.sees("Undone: Renamed s31 to Ada.");
  await user.click("Redo");
  await until(async () => `${await user.names()}` === "Ada,s32,s33", "the renaming is back");
  await user.click("Undo last change");
  await until(async () => `${await user.names()}` === "s31,s32,s33", "the first names are back");
  await user.trained("3 people, 9 photos");
});

test("the import report switches names, picks another face, and takes a whole image", async (t) => {
  const user = await visit(t);
  await user.drop(
    folderOf(
      [31, 32].flatMap((person) =>
        ["calm", "smiling"].map((mood, at) => ({ path: `${mood}/${person}.pgm`, bytes: photo(person, at + 1) })),
      ),
    ),
  );
  await user.trained("2 people");
  assert.deepEqual(await user.names(), ["calm", "smiling"]);
  await user.choose("The file name is the person");
  await until(async () => `${await user.names()}` === "31,32", "the names have switched");

  await user.drop(
    folderOf([
      { path: "Bo/group.pgm", bytes: group([33, 34]) },
      { path: "Cy/wall.pgm", bytes: pgm(compose([])) },
    ]),
  );
  await user.trained("3 people, 5 photos");
  await user.click("Use the whole image");
  await user.trained("4 people, 6 photos");
  await user.unfold("1 photo with several faces");
  await user.click("Pick another face");
  await user.click("Face 2");
  await user.sees("Added 1 photo of Bo");
  await user.trained("4 people, 6 photos");
  await user.go("Recognize");
  await user.drop(`${ORL}/s33/10.pgm`);
  await user.verdict("Bo");
});

test("a photo of two people can be filed under both, and dropping it again adds no bystander", async (t) => {
  const user = await visit(t);
  const folder = folderOf(["Bo", "Cy"].map((name) => ({ path: `${name}/both.pgm`, bytes: group([33, 34]) })));
  await user.drop(folder);
  await user.unfold("1 file set aside");
  await user.click("Pick another face");
  await user.click("Face 2");
  await user.trained("2 people, 2 photos");
  await user.click("Remove Bo");
  await user.drop(`${folder}/Cy`);
  await user.sees("The same photo as");
  await user.trained("1 person, 1 photo");
});

test("a threshold in the units of one gallery does not outlive it", async (t) => {
  const user = await visit(t);
  await user.drop(folderOf(files([31, 32, 33], [1, 2, 3])));
  await user.unfold("Settings");
  await user.choose("Herrero 2019");
  const field = user.page.getByLabel("Exact threshold");
  await field.fill("900");
  await field.blur();
  await user.click("Remove s33");
  await until(async () => (await field.inputValue()) === "", "the threshold is calibrated");
  await user.click("Undo");
  await until(async () => (await field.inputValue()) === "900", "the threshold is back");
});

test("a photo under the wrong name is flagged, and can be moved", async (t) => {
  const user = await visit(t);
  await user.drop(folderOf([...files(range(31, 39), range(1, 4)), { path: "s32/astray.pgm", bytes: photo(34, 6) }]));
  await user.trained();
  assert.ok(Number.parseFloat(await user.page.locator(".rates dd").nth(1).textContent()) < 20, "few faces are missed");
  await user.click(/^s32.*1 to check/);
  await user.click("Looks like s34: move");
  await user.sees("Moved astray.pgm to s34.");

  for (const number of [1, 2]) await user.click(new RegExp(`s32/${number}.pgm$`));
  await user.page.getByRole("combobox", { name: "Move 2 photos to" }).fill("Cy");
  await user.click("Move");
  await user.sees("Moved 2 photos to Cy.");
  await user.trained("10 people, 37 photos");
});

test("a person keeps their subfolders, and their folder finds them after a renaming", async (t) => {
  const user = await visit(t);
  const own = (person, numbers, within = "") =>
    numbers.map((number) => ({ path: `s${person}/${within}IMG_${number}.pgm`, bytes: photo(person, number) }));
  await user.drop(folderOf([31, 32].flatMap((person) => [...own(person, [1, 2, 3]), ...own(person, [4], "Rome/")])));
  await user.trained("2 people, 8 photos");
  await user.choose("The folder is the person");
  await user.trained("3 people");
  await user.choose("The outer folder is the person");
  await user.trained("2 people");
  await user.click("Remove s32");
  await user.click("Undo last change");
  await user.sees("Added 8 photos of 2 people");

  await user.click(/^s31/);
  await user.page.getByRole("combobox", { name: "Name" }).fill("Ada");
  await user.click("Rename");
  await user.sees("Renamed s31 to Ada");
  await user.drop(folderOf(own(31, [1, 2, 3, 5])));
  await user.sees("Added 1 photo of Ada");
  await user.click("Undo last change");
  await user.button("Dismiss report").waitFor({ state: "detached" });
});

test("the sample has a known face and a stranger, and the threshold moves both rates", async (t) => {
  const user = await visit(t);
  await user.sample();
  await user.go("Recognize");
  await user.click("Try a known face");
  await user.verdict("Subject 1");
  await user.click("Try a stranger");
  await user.verdict("Unknown");
  await user.unfold("Move the threshold");
  const rates = async () =>
    (await user.page.locator(".rates dd").allTextContents()).map((text) => Math.round(Number.parseFloat(text)));
  await user.page.getByRole("slider").press("Home");
  await until(async () => `${await rates()}` === "0,100", "everyone is missed");
  await user.page.getByRole("slider").press("End");
  await until(async () => (await rates())[0] === 100, "every stranger is named");
  await user.click("Use the calibrated threshold");

  await user.go("Verify");
  await user.page.locator(".camera").waitFor();
  await user.drop(`${ORL}/s1/10.pgm`, user.page.locator(".camera"));
  await user.verdict("Accepted");
  await user.click("Try an impostor");
  await user.verdict("Rejected");
  await user.click("Try the owner");
  await user.verdict("Accepted");
});

test("both finders box and name the faces of a group", async (t) => {
  const user = await visit(t);
  await user.sample();
  const picture = file("group.pgm", group([31, 32, 39, 34]));
  const named = () =>
    until(
      async () =>
        `${(await user.page.locator(".mark").allTextContents()).sort()}` === "Subject 31,Subject 32,Subject 34,unknown",
      "all are named",
    );
  await user.go("Recognize");
  await user.drop(picture);
  await named();
  await user.go("Find");
  await user.drop(picture);
  await named();
  assert.equal(Object.keys(unzipSync((await user.download("Download the crops")).bytes)).length, 4);
  assert.equal((await user.download("Download the marked picture")).bytes.readUInt32BE(16), 1200);
  await user.choose("Face-space search");
  await user.page.getByLabel("Heat map").check();
  await named();
  await user.click("unknown");
  await user.page.getByRole("combobox", { name: "Name" }).fill("Newcomer");
  await user.click("Add this person");
  await user.button("Newcomer").waitFor();
});

test("a pasted image is read, AVIF goes through the browser, and HEIC says how to convert", async (t) => {
  const user = await visit(t);
  await user.sample();
  await user.go("Recognize");
  await user.page.locator(".drop").waitFor();
  const paste = (bytes) =>
    user.page.evaluate(
      (bytes) => {
        const clipboardData = new DataTransfer();
        clipboardData.items.add(new File([new Uint8Array(bytes)], "image"));
        document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
      },
      [...bytes],
    );
  await paste(pgm(portrait(32, 10)));
  await user.verdict("Subject 32");
  await paste(Buffer.from("\0\0\0\x18ftypheic\0\0\0\0mif1heic"));
  await user.sees(/HEIC cannot be read here.*export it as JPEG/);
  // A flat grey square. Only once it is decoded can it be found to show no face.
  await paste(
    Buffer.from(
      "AAAAHGZ0eXBhdmlmAAAAAGF2aWZtaWYxbWlhZgAAAOltZXRhAAAAAAAAACFoZGxyAAAAAAAAAABwaWN0AAAAAAAAAAAAAAAAAAAAAA5waXRtAAAAAAABAAAAHmlsb2MAAAAARAAAAQABAAAAAQAAAQ0AAAAaAAAAKGlpbmYAAAAAAAEAAAAaaW5mZQIAAAAAAQAAYXYwMUNvbG9yAAAAAGhpcHJwAAAASWlwY28AAAAUaXNwZQAAAAAAAAAQAAAAEAAAAA5waXhpAAAAAAEIAAAADGF2MUOBABwAAAAAE2NvbHJuY2x4AAEADQAGgAAAABdpcG1hAAAAAAAAAAEAAQQBAoMEAAAAIm1kYXQSAAoIGAz/2mAhoNQyDBTGZQIJ5QAAOtxGyA==",
      "base64",
    ),
  );
  await user.sees("No face was found.");
});

test("users' text stays text in the page, in CSV, in file names and through export", async (t) => {
  const user = await visit(t);
  const names = ["<img src=x onerror=alert(1)>", "=1+1", "__proto__", "김민수", "temporary"];
  await user.drop(folderOf(names.map((name, at) => ({ path: `${name}/1.pgm`, bytes: photo(31 + at, 1) }))));
  await user.click(/^temporary/);
  await user.page.getByRole("combobox", { name: "Name" }).fill("../x");
  await user.click("Rename");
  await user.sees("to ../x");
  await user.unfold("Faces are stored");
  const exported = await user.download("Export the gallery");

  const other = await visit(t);
  await other.drop(file(exported.name, exported.bytes));
  await other.trained("5 people");
  assert.deepEqual((await other.names()).sort(), names.with(4, "../x").sort());
  assert.equal(await other.page.locator("main img").count(), 0);
  await other.go("Face space");
  assert.match(`${(await other.download("Weights as CSV")).bytes}`, /,'=1\+1,/);
  await other.go("Find");
  await other.drop(`${ORL}/s35/1.pgm`);
  await other.button("../x").waitFor();
  assert.deepEqual(Object.keys(unzipSync((await other.download("Download the crops")).bytes)), ["1 _x.png"]);
});
