// Where the faces are kept: export, import, and deleting everything.
import { useState } from "preact/hooks";
import { server } from "../engine.js";
import { download, pick } from "../files.js";
import { addOrFail, offered, openGalleryFile } from "../importing.js";
import { change, deleteEverything, photos, saving } from "../library.js";
import { complain } from "../notices.js";
import { Dialog } from "../parts/controls.jsx";
import { plural } from "../words.js";

const STATES = { saved: "Saved", saving: "Saving…", failed: "Not saved" };

async function exportGallery() {
  download(await server().withGallery(photos.value, (api) => api.save()), "gallery", "faces");
}

export function Storage() {
  const [isAsking, setAsking] = useState(false);
  const isEmpty = photos.value.length === 0;
  return (
    <details class="panel">
      <summary>
        Faces are stored on this device{" "}
        {!isEmpty && <span class={saving.value === "failed" ? "flag" : "note"}>{STATES[saving.value]}</span>}
      </summary>
      <div class="stack">
        <p>
          This browser keeps the face crops, the names, the file paths and your settings, never the original photos.
          Browsers clear such storage at times (Safari after seven days unused), so the exported file is the real
          backup.
        </p>
        <div class="row">
          <button type="button" disabled={isEmpty} onClick={() => exportGallery().catch(complain)}>
            Export the gallery
          </button>
          <button type="button" onClick={() => pick("file").then(openGalleryFile)}>
            Import a gallery
          </button>
          <button type="button" class="danger" onClick={() => setAsking(true)}>
            Delete everything
          </button>
        </div>
      </div>
      {isAsking && (
        <Dialog title="Delete everything?" onClose={() => setAsking(false)}>
          <p>Every face, name and setting is removed from this browser. This cannot be undone.</p>
          <div class="row">
            <button type="button" class="danger" onClick={() => deleteEverything().catch(complain)}>
              Yes, delete it all
            </button>
          </div>
        </Dialog>
      )}
    </details>
  );
}

/** @param {{ opened: import("eigenfaces").PhotoRecord[] }} props */
export function OfferDialog({ opened }) {
  const close = () => {
    offered.value = undefined;
  };
  const merge = () => {
    close();
    addOrFail(opened, { chosen: true }).catch(complain);
  };
  const replace = () => {
    close();
    change(opened, `Replaced the gallery with ${plural(opened.length, "photo")}.`);
  };
  return (
    <Dialog title="Import a gallery" onClose={close}>
      <p>
        The file holds {plural(opened.length, "photo")}, and you have {photos.value.length.toLocaleString("en")} here.
        Merging skips those that you have, and joins people of the same name.
      </p>
      <div class="row">
        <button type="button" class="primary" onClick={merge}>
          Merge
        </button>
        <button type="button" onClick={replace}>
          Replace
        </button>
      </div>
    </Dialog>
  );
}
