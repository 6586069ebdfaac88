//! The JavaScript API. It converts values and holds no logic; `docs/api.md` describes it.

mod assets;
mod build;
mod convert;
mod evaluate;
mod gallery;
mod live;
mod model;
mod photos;
mod pictures;

#[wasm_bindgen::prelude::wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}
