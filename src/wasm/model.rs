//! `Model`.

use super::assets::face_of;
use super::convert::{Image, JsResult, Text, image_data, object, options, to_js, to_value};
use super::gallery::Gallery;
use crate::{Expectation, Recognition, Search, SearchOptions, Verification};
use std::cell::RefCell;
use tsify::Ts;
use wasm_bindgen::prelude::*;

/// A trained recognizer.
#[wasm_bindgen]
pub struct Model(pub(super) RefCell<crate::Model>);

impl Model {
    fn find(&self, image: &Image, search: Option<Ts<SearchOptions>>) -> crate::Result<Search> {
        self.0.borrow().search(&image.picture()?, &options(search)?)
    }
}

#[wasm_bindgen]
impl Model {
    /// The variances along the kept components, descending, over n − 1.
    #[wasm_bindgen(unchecked_return_type = "number[]")]
    pub fn eigenvalues(&self) -> JsValue {
        to_value(&self.0.borrow().eigenvalues())
    }

    /// Who the most prominent face is.
    pub async fn recognize(&self, image: Image) -> JsResult<Ts<Recognition>> {
        let (face, model) = (face_of(&image, false).await?, self.0.borrow());
        Ok(to_js(&model.recognize(face.and_then(|face| model.admit(face)).as_ref())?))
    }

    /// Whether the most prominent face is this person's.
    pub async fn verify(&self, image: Image, person: Text) -> JsResult<Ts<Verification>> {
        let (face, model) = (face_of(&image, false).await?, self.0.borrow());
        Ok(to_js(&model.verify(face.and_then(|face| model.admit(face)).as_ref(), &person.read()?)?))
    }

    /// Slides the model's pixel eigenfaces over the scaled image. The best box comes first, with the lowest score.
    #[wasm_bindgen(unchecked_return_type = "Found[]")]
    pub fn search(&self, image: &Image, options: Option<Ts<SearchOptions>>) -> JsResult<JsValue> {
        Ok(to_value(&self.find(image, options)?.found))
    }

    /// As `search`, with a small map of the score that is brighter where the image is more like a face.
    #[wasm_bindgen(js_name = searchWithHeat, unchecked_return_type = "{ found: Found[], heat: ImageData }")]
    pub fn search_with_heat(&self, image: &Image, options: Option<Ts<SearchOptions>>) -> JsResult<JsValue> {
        let Search { found, heat } = self.find(image, options)?;
        Ok(object(&[("found", to_value(&found)), ("heat", image_data(&heat).into())]))
    }

    /// The thresholds in use, and the errors to expect of them.
    pub fn expectation(&self) -> JsResult<Ts<Expectation>> {
        Ok(to_js(&self.0.borrow().expectation()?))
    }

    /// Uses this threshold from now on, or with none the calibrated ones.
    #[wasm_bindgen(js_name = setThreshold)]
    pub fn set_threshold(&self, threshold: Option<f64>) -> JsResult<()> {
        Ok(self.0.borrow_mut().set_threshold(threshold)?)
    }

    /// The photos that look like someone else's.
    #[wasm_bindgen(unchecked_return_type = "Doubt[]")]
    pub fn doubts(&self) -> JsResult<JsValue> {
        Ok(to_value(&self.0.borrow().doubts()?))
    }

    /// Makes the enrolled people those of `gallery`, without a refit. Past 600 new photos it may refuse, as `too-large`.
    pub fn enrol(&self, gallery: &Gallery) -> JsResult<()> {
        Ok(self.0.borrow_mut().enrol(&gallery.get())?)
    }
}
