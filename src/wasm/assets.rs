//! The networks and the sample faces, each fetched when first needed.

use super::convert::{Image, Input, JsResult};
use crate::{Detector, Face, Gallery, main_face};
use js_sys::{Function, Promise, Uint8Array};
use std::borrow::Cow;
use std::cell::RefCell;
use std::sync::OnceLock;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

thread_local!(static SOURCE: RefCell<Function> = RefCell::new(JsValue::UNDEFINED.unchecked_into()));
static DETECTOR: OnceLock<Detector> = OnceLock::new();
static SAMPLE: OnceLock<Gallery> = OnceLock::new();

/// Says where assets come from. `load` calls this.
#[wasm_bindgen(js_name = setAssetSource)]
pub fn set_asset_source(
    #[wasm_bindgen(unchecked_param_type = "(name: 'detector' | 'mesh' | 'sample') => Promise<Uint8Array>")]
    source: Function,
) {
    SOURCE.set(source);
}

async fn fetch(name: &str) -> JsResult<Vec<u8>> {
    let promise = SOURCE.with_borrow(|source| source.call1(&JsValue::NULL, &name.into()))?;
    Ok(JsFuture::from(Promise::resolve(&promise)).await?.unchecked_into::<Uint8Array>().to_vec())
}

pub async fn detector() -> JsResult<&'static Detector> {
    if let Some(detector) = DETECTOR.get() {
        return Ok(detector);
    }
    let detector = Detector::new(&fetch("detector").await?, &fetch("mesh").await?)?;
    Ok(DETECTOR.get_or_init(|| detector))
}

pub async fn sample() -> JsResult<&'static Gallery> {
    if let Some(sample) = SAMPLE.get() {
        return Ok(sample);
    }
    let sample = Gallery::open(&fetch("sample").await?)?;
    Ok(SAMPLE.get_or_init(|| sample))
}

pub async fn background(needed: bool) -> JsResult<Gallery> {
    Ok(if needed { sample().await?.background() } else { Gallery::default() })
}

/// The most prominent face of an image. A record needs no networks. With `or_whole`, there always is one.
pub async fn face_of(image: &Image, or_whole: bool) -> JsResult<Option<Face<'static>>> {
    Ok(match image.read()? {
        Input::Record(record) => {
            let Face { picture, layout, source_size } = record.face()?;
            Some(Face { picture: Cow::Owned(picture.into_owned()), layout, source_size })
        }
        Input::Picture(picture, _) => main_face(&picture, &detector().await?.main_faces(&picture))
            .or_else(|| or_whole.then(|| Face::whole(&picture))),
    })
}

/// As [`face_of`], taking the whole image when it shows no face.
pub async fn face_or_whole(image: &Image) -> JsResult<Face<'static>> {
    Ok(face_of(image, true).await?.expect("the whole image stands in"))
}
