//! `Watcher` and `Enrolment`.

use super::assets;
use super::convert::{Image, JsResult, Text, image_data, object, to_js, to_value};
use super::model::Model;
use super::photos::face_record;
use crate::{Detector, Progress};
use js_sys::Array;
use tsify::Ts;
use wasm_bindgen::prelude::*;

/// Watches one camera's frames, in order, and decides over several of them.
#[wasm_bindgen]
pub struct Watcher(crate::Watcher, &'static Detector);

#[wasm_bindgen]
impl Watcher {
    /// A watcher that has seen nothing yet.
    pub async fn start() -> JsResult<Watcher> {
        Ok(Self(crate::Watcher::default(), assets::detector().await?))
    }

    /// Names everyone in view.
    #[wasm_bindgen(unchecked_return_type = "LiveFace[]")]
    pub fn recognize(&mut self, model: &Model, frame: &Image) -> JsResult<JsValue> {
        Ok(to_value(&self.0.recognize(self.1, &model.0.borrow(), &frame.picture()?)?))
    }

    /// Whether the one face in view is this person's.
    #[wasm_bindgen(unchecked_return_type = "{ verification: Verification, boxes: Rect[], face: ImageData | null }")]
    pub fn verify(&mut self, model: &Model, frame: &Image, person: &Text) -> JsResult<JsValue> {
        let seen = self.0.verify(self.1, &model.0.borrow(), &frame.picture()?, &person.read()?)?;
        let face = seen.face.as_ref().map_or(JsValue::NULL, |face| image_data(face).into());
        Ok(object(&[("verification", to_value(&seen.verification)), ("boxes", to_value(&seen.boxes)), ("face", face)]))
    }
}

/// A guided capture of one person.
#[wasm_bindgen]
pub struct Enrolment(crate::Enrolment, &'static Detector);

#[wasm_bindgen]
impl Enrolment {
    /// A capture with no frames yet.
    pub async fn start() -> JsResult<Enrolment> {
        Ok(Self(crate::Enrolment::default(), assets::detector().await?))
    }

    /// Looks at the frame from this time, and takes it if it is good and new, or if the `shutter` is pressed.
    pub fn offer(&mut self, frame: &Image, seconds: f32, shutter: Option<bool>) -> JsResult<Ts<Progress>> {
        Ok(to_js(&self.0.offer(self.1, &frame.picture()?, seconds, shutter.unwrap_or(false))))
    }

    /// The frames taken so far. They share a capture group.
    #[wasm_bindgen(unchecked_return_type = "FaceRecord[]")]
    pub fn records(&self) -> Array {
        self.0.records().map(|record| face_record(record, &[])).collect()
    }
}
