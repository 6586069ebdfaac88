//! Values across the boundary.

use crate::{Code, Error, Picture, Record};
use js_sys::{Object, Reflect, Uint8Array, Uint8ClampedArray};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::ImageData;

pub type JsResult<T> = Result<T, JsValue>;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
/** An image file's bytes, a face record, or pixels. Pixels that were decoded elsewhere can bring their `file`, for finding duplicates. */
export type Image = Uint8Array | (Pick<ImageData, "width" | "height" | "data"> & { file?: Uint8Array });
/** What every call throws. */
export interface EigenfacesError extends Error { code: Code }
"#;

#[wasm_bindgen]
extern "C" {
    /// An image file's bytes, a face record, or pixels.
    #[wasm_bindgen(typescript_type = "Image")]
    pub type Image;

    /// A string. As a `String` parameter, a number would be copied as if it were one, and break the module's memory.
    #[wasm_bindgen(typescript_type = "string")]
    pub type Text;
}

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        let thrown = js_sys::Error::new(&error.message);
        let _ = Reflect::set(&thrown, &"code".into(), &to_value(&error.code));
        thrown.into()
    }
}

pub fn to_value(value: &impl Serialize) -> JsValue {
    let serializer =
        serde_wasm_bindgen::Serializer::new().serialize_missing_as_null(true).serialize_maps_as_objects(true);
    value.serialize(&serializer).expect("results are plain data")
}

pub fn to_js<T: Serialize + Tsify>(value: &T) -> Ts<T> {
    Ts::new_unchecked(to_value(value))
}

pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, Error> {
    serde_wasm_bindgen::from_value(value)
        .map_err(|error| Code::InvalidInput.because(format!("An argument is not as the API describes it. {error}")))
}

/// Settings or options, in which a misspelt name is an error rather than silently nothing.
pub fn options<T: DeserializeOwned + Default + Tsify>(value: Option<Ts<T>>) -> Result<T, Error> {
    #[derive(Deserialize)]
    struct Strict<T> {
        #[serde(flatten)]
        known: T,
        #[serde(flatten)]
        unknown: BTreeMap<String, IgnoredAny>,
    }
    let Some(value) = value else { return Ok(T::default()) };
    let strict: Strict<T> = serde_wasm_bindgen::from_value(value.js_value())
        .map_err(|error| Code::InvalidSettings.because(format!("A setting has a wrong value. {error}")))?;
    match strict.unknown.keys().next() {
        Some(name) => {
            Err(Code::InvalidSettings.because(format!("There is no setting \"{name}\". Check its spelling.")))
        }
        None => Ok(strict.known),
    }
}

/// The bytes, unless there are more than a file may have.
pub fn file_bytes(array: &Uint8Array) -> Result<Vec<u8>, Error> {
    crate::picture::check_file_size(array.length().into()).map(|()| array.to_vec())
}

impl Text {
    pub fn read(&self) -> Result<String, Error> {
        self.as_string().ok_or_else(|| Code::InvalidInput.because("A name or a path must be a string."))
    }
}

/// What an [`Image`] turns out to be.
pub enum Input {
    Record(Box<Record>),
    /// With the file that it came from, if any.
    Picture(Picture, Option<Vec<u8>>),
}

impl Image {
    pub fn read(&self) -> Result<Input, Error> {
        let buffer = self.dyn_ref::<js_sys::ArrayBuffer>().map(|buffer| Uint8Array::new(buffer));
        if let Some(array) = self.dyn_ref::<Uint8Array>().or(buffer.as_ref()) {
            let bytes = file_bytes(array)?;
            return Ok(if Record::is_record(&bytes) {
                Input::Record(Record::from_bytes(&bytes)?.into())
            } else {
                Input::Picture(Picture::decode(&bytes)?, Some(bytes))
            });
        }
        // Node has no ImageData, so anything of its shape will do.
        let field = |name: &str| Reflect::get(self, &name.into()).unwrap_or_default();
        let (Some(width), Some(height), true) =
            (field("width").as_f64(), field("height").as_f64(), js_sys::ArrayBuffer::is_view(&field("data")))
        else {
            return Err(Code::InvalidInput.because("An image is a file's bytes, as a Uint8Array, or an ImageData."));
        };
        crate::picture::check_pixels(width as u64, height as u64)?;
        let file = field("file").dyn_ref().map(file_bytes).transpose()?;
        Ok(Input::Picture(
            Picture::new(width as usize, height as usize, field("data").unchecked_ref::<Uint8Array>().to_vec())?,
            file,
        ))
    }

    pub fn picture(&self) -> Result<Picture, Error> {
        Ok(match self.read()? {
            Input::Record(record) => record.face()?.picture.into_owned(),
            Input::Picture(picture, _) => picture,
        })
    }
}

/// An object with these properties.
pub fn object(properties: &[(&str, JsValue)]) -> JsValue {
    let object = Object::new();
    properties.iter().for_each(|(name, value)| drop(Reflect::set(&object, &(*name).into(), value)));
    object.into()
}

/// An `ImageData`, or in Node an object of its shape.
pub fn image_data(picture: &Picture) -> ImageData {
    let (data, [width, height]) =
        (Uint8ClampedArray::from(&picture.to_rgba()[..]), picture.size().map(|side| side as u32));
    let plain = |_| {
        object(&[("width", width.into()), ("height", height.into()), ("data", data.clone().into())]).unchecked_into()
    };
    ImageData::new_with_js_u8_clamped_array_and_sh(&data, width, height).unwrap_or_else(plain)
}
