//! `Eigenfaces`, `Study` and `Morph`.

use super::assets::face_or_whole;
use super::convert::{Image, JsResult, Text, from_js, image_data, object, options, to_js, to_value};
use crate::{MorphOptions, Place, Rebuilt, Spectrum};
use std::rc::Rc;
use tsify::Ts;
use wasm_bindgen::prelude::*;
use web_sys::ImageData;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
/** `error` is in grey levels. `isFace` holds when `score` is within `threshold`. */
export interface Rebuilt {
    original: ImageData; picture: ImageData; residual: ImageData;
    error: number; score: number; threshold: number; isFace: boolean;
}
"#;

/// The principal components of a gallery's pixels.
#[wasm_bindgen]
pub struct Eigenfaces(pub(super) Rc<crate::Eigenfaces>);

#[wasm_bindgen]
impl Eigenfaces {
    /// The variance along each component.
    pub fn spectrum(&self) -> Ts<Spectrum> {
        to_js(&self.0.spectrum())
    }

    /// Eigenface `index`, from 0, with its contrast stretched.
    pub fn component(&self, index: usize) -> JsResult<ImageData> {
        Ok(image_data(&self.0.component(index)?))
    }

    /// The face with these weights; with none, the mean face.
    pub fn render(&self, #[wasm_bindgen(unchecked_param_type = "number[]")] weights: JsValue) -> JsResult<ImageData> {
        Ok(image_data(&self.0.render(&from_js::<Vec<f32>>(weights)?)))
    }

    /// The weights of a face that might have been.
    #[wasm_bindgen(js_name = randomWeights, unchecked_return_type = "number[]")]
    pub fn random_weights(&self, seed: u32) -> JsValue {
        to_value(&self.0.random_weights(seed))
    }

    /// Projects the most prominent face, or else the whole image.
    pub async fn project(&self, image: Image) -> JsResult<Ts<Place>> {
        Ok(to_js(&self.0.place(&face_or_whole(&image).await?)))
    }

    /// The mean of a person's photos; with no person, the mean face.
    #[wasm_bindgen(js_name = meanOf)]
    pub fn mean_of(&self, person: Option<Text>) -> JsResult<Ts<Place>> {
        Ok(to_js(&self.0.mean_place(person.as_ref().map(Text::read).transpose()?.as_deref())?))
    }

    /// Projects an image once, to rebuild it many times.
    pub async fn study(&self, image: Image) -> JsResult<Study> {
        Ok(Study(self.0.clone(), self.0.study(&face_or_whole(&image).await?)))
    }

    /// The weights of every gallery photo, in order. Past 600 photos, those of the first 24 components.
    #[wasm_bindgen(unchecked_return_type = "number[][]")]
    pub fn weights(&self) -> JsResult<JsValue> {
        Ok(to_value(self.0.weights()?))
    }

    /// The gallery photos nearest to photo number `photo`.
    #[wasm_bindgen(unchecked_return_type = "Neighbour[]")]
    pub fn neighbours(&self, photo: usize, count: usize) -> JsResult<JsValue> {
        Ok(to_value(&self.0.neighbours(photo, count)?))
    }

    /// A morph through these places.
    pub fn morph(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Place[]")] places: JsValue,
        how: Option<Ts<MorphOptions>>,
    ) -> JsResult<Morph> {
        Ok(Morph(self.0.morph(&from_js::<Vec<Place>>(places)?, options(how)?)?))
    }
}

/// A face that is being rebuilt.
#[wasm_bindgen]
pub struct Study(Rc<crate::Eigenfaces>, crate::Study);

#[wasm_bindgen]
impl Study {
    /// The face from the first `components` eigenfaces, and whether it is a face at all.
    #[wasm_bindgen(unchecked_return_type = "Rebuilt")]
    pub fn rebuild(&self, components: usize) -> JsValue {
        let Rebuilt { original, picture, residual, error, score, threshold, is_face } =
            self.0.rebuild(&self.1, components);
        let pictures = [("original", original), ("picture", picture), ("residual", residual)]
            .map(|(name, picture)| (name, image_data(&picture).into()));
        object(
            &[
                &pictures[..],
                &[
                    ("error", error.into()),
                    ("score", score.into()),
                    ("threshold", threshold.into()),
                    ("isFace", is_face.into()),
                ],
            ]
            .concat(),
        )
    }
}

/// Faces to move between.
#[wasm_bindgen]
pub struct Morph(crate::Morph);

#[wasm_bindgen]
impl Morph {
    /// The least and the greatest t.
    #[wasm_bindgen(unchecked_return_type = "[number, number]")]
    pub fn range(&self) -> JsValue {
        to_value(&self.0.range())
    }

    /// The t at `phase`, from 0 to 1, of one round of the animation.
    pub fn position(&self, phase: f32) -> f32 {
        self.0.position(phase)
    }

    /// The earliest phase at which the animation is at `t`.
    pub fn phase(&self, t: f32) -> f32 {
        self.0.phase(t)
    }

    /// The face at `t`: the first at 0, the second at 1, and so on.
    pub fn frame(&self, t: f32) -> ImageData {
        image_data(&self.0.frame(t))
    }

    /// One round that takes `seconds`, as an animated GIF.
    pub fn gif(&self, seconds: f32, looping: bool) -> JsResult<Vec<u8>> {
        Ok(self.0.gif(seconds, looping)?)
    }
}
