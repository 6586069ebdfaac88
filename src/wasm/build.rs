//! What the build calls to prepare the assets, and the tests to check the networks. The package exports none of it.

use super::assets;
use super::convert::{Image, JsResult};
use super::gallery::Gallery;
use crate::{Detector, Photo};
use wasm_bindgen::prelude::*;

/// The face mesh without the weights that are not used.
#[wasm_bindgen(js_name = trimMesh)]
pub fn trim_mesh(mut mesh: Vec<u8>) -> JsResult<Vec<u8>> {
    Detector::trim_mesh(&mut mesh)?;
    Ok(mesh)
}

/// The gallery as a file, with its pixels as JPEG of this quality.
#[wasm_bindgen(js_name = saveCompressed)]
pub fn save_compressed(gallery: &Gallery, quality: u8) -> JsResult<Vec<u8>> {
    let compress =
        |photo: &Photo| Ok(Photo { record: photo.record.compressed(quality)?.into(), person: photo.person.clone() });
    Ok(crate::Gallery::of(gallery.get().photos().iter().map(compress).collect::<crate::Result<_>>()?)?.save())
}

/// Both networks' outputs for an image at 192×192, end to end.
#[wasm_bindgen(js_name = networkOutputs)]
pub async fn network_outputs(image: Image) -> JsResult<Vec<f32>> {
    Ok(assets::detector().await?.raw_outputs(&image.picture()?))
}
