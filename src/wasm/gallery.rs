//! `Gallery`.

use super::assets::{self, face_or_whole};
use super::convert::{Image, JsResult, from_js, image_data, object, options, to_js, to_value};
use super::model::Model;
use super::photos::photo_records;
use super::pictures::Eigenfaces;
use crate::{Added, Code, FeatureKind, File, NameRule, Photo, Record, Settings};
use js_sys::Array;
use serde::Deserialize;
use serde_bytes::ByteBuf;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;
use tsify::Ts;
use wasm_bindgen::prelude::*;
use web_sys::ImageData;

/// Faces with names.
#[wasm_bindgen]
#[derive(Default)]
pub struct Gallery(RefCell<crate::Gallery>);

impl Gallery {
    /// A snapshot, so that no borrow lasts across an `await`.
    pub(super) fn get(&self) -> crate::Gallery {
        self.0.borrow().clone()
    }

    fn records(&self) -> BTreeMap<String, Arc<Record>> {
        self.0.borrow().photos().iter().map(|photo| (photo.record.key(), photo.record.clone())).collect()
    }

    /// Photos from `{ person, record }`, or from `{ person, id }` of a record that it holds.
    fn photos_from(&self, entries: JsValue) -> JsResult<Vec<Photo>> {
        #[derive(Deserialize)]
        struct Entry {
            person: String,
            id: Option<String>,
            record: Option<ByteBuf>,
        }
        let held = self.records();
        let photo = |Entry { person, id, record }| match (id.and_then(|id| held.get(&id)), record) {
            (Some(record), _) => Ok(Photo { person, record: record.clone() }),
            (None, Some(bytes)) => Ok(Photo { person, record: Record::from_bytes(&bytes)?.into() }),
            (None, None) => {
                Err(Code::InvalidInput.because("A photo that the gallery does not hold needs its record.").into())
            }
        };
        from_js::<Vec<Entry>>(entries)?.into_iter().map(photo).collect()
    }
}

#[wasm_bindgen]
impl Gallery {
    /// An empty gallery.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Opens what `save` wrote, whole or not at all.
    pub fn open(
        #[wasm_bindgen(unchecked_param_type = "Uint8Array | ArrayBuffer")] bytes: JsValue,
    ) -> JsResult<Gallery> {
        Ok(Self(crate::Gallery::open(&from_js::<ByteBuf>(bytes)?)?.into()))
    }

    /// The gallery as one file.
    pub fn save(&self) -> Vec<u8> {
        self.0.borrow().save()
    }

    /// Adds the most prominent face of each file. Without `person`, the paths say who it is.
    pub async fn add(
        &self,
        #[wasm_bindgen(unchecked_param_type = "{ path: string, bytes: Uint8Array, person?: string }[]")] files: JsValue,
    ) -> JsResult<Ts<Added>> {
        #[derive(Deserialize)]
        struct Entry {
            path: String,
            #[serde(with = "serde_wasm_bindgen::preserve")]
            bytes: JsValue,
            person: Option<String>,
        }
        let (entries, detector): (Vec<Entry>, _) = (from_js(files)?, assets::detector().await?);
        let size = |entry: &Entry| {
            js_sys::Reflect::get(&entry.bytes, &"byteLength".into()).ok().and_then(|size| size.as_f64()).unwrap_or(0.0)
        };
        let files: Vec<File> = entries
            .iter()
            .map(|entry| File { path: &entry.path, size: size(entry) as u64, person: entry.person.as_deref() })
            .collect();
        let read = |index: usize| from_js(entries[index].bytes.clone()).map(ByteBuf::into_vec);
        Ok(to_js(&self.0.borrow_mut().add(detector, &files, read)?))
    }

    /// The first step of `add`, before any file is read: who the paths name, and which files to set aside.
    #[wasm_bindgen(unchecked_return_type = "{ names: Names, skipped: Skipped[] }")]
    pub fn survey(
        &self,
        #[wasm_bindgen(unchecked_param_type = "{ path: string, size: number }[]")] files: JsValue,
        rule: Option<Ts<NameRule>>,
    ) -> JsResult<JsValue> {
        #[derive(Deserialize)]
        struct Entry {
            path: String,
            size: u64,
        }
        let entries: Vec<Entry> = from_js(files)?;
        let files: Vec<File> =
            entries.iter().map(|entry| File { path: &entry.path, size: entry.size, person: None }).collect();
        let (names, skipped) =
            self.0.borrow().survey(&files, rule.map(|rule| from_js(rule.js_value())).transpose()?)?;
        Ok(object(&[("names", to_value(&names)), ("skipped", to_value(&skipped))]))
    }

    /// The rule for the paths of photos to test on: the usual one, unless only another gives this gallery's people.
    #[wasm_bindgen(js_name = testRule)]
    pub fn test_rule(&self, paths: Vec<String>) -> Ts<NameRule> {
        to_js(&self.0.borrow().test_rule(&paths.iter().map(String::as_str).collect::<Vec<_>>()))
    }

    /// For `[id, name]` of photos to add: `[name, new name]` of those people whom it holds already, renamed.
    #[wasm_bindgen(unchecked_return_type = "[string, string][]")]
    pub fn renamings(
        &self,
        #[wasm_bindgen(unchecked_param_type = "[string, string][]")] photos: JsValue,
    ) -> JsResult<JsValue> {
        Ok(to_value(&self.0.borrow().renamings(&from_js::<Vec<_>>(photos)?)))
    }

    /// The last step of `add`. Set `chosen` if the user chose these very faces: whole images then join too.
    pub fn insert(
        &self,
        #[wasm_bindgen(unchecked_param_type = "{ person: string, record: Uint8Array }[]")] photos: JsValue,
        chosen: Option<bool>,
    ) -> JsResult<Ts<Added>> {
        let photos = self.photos_from(photos)?;
        Ok(to_js(&self.0.borrow_mut().insert(photos, chosen.unwrap_or(false))?))
    }

    /// Makes it hold exactly these photos under these names, which renames, merges and removes. New photos need their record.
    pub fn arrange(
        &self,
        #[wasm_bindgen(unchecked_param_type = "{ id: string, person: string, record?: Uint8Array }[]")] photos: JsValue,
    ) -> JsResult<()> {
        self.0.replace(crate::Gallery::of(self.photos_from(photos)?)?);
        Ok(())
    }

    /// Everyone, by name.
    #[wasm_bindgen(unchecked_return_type = "Person[]")]
    pub fn people(&self) -> JsValue {
        to_value(&self.0.borrow().people())
    }

    /// Every photo, in order.
    #[wasm_bindgen(unchecked_return_type = "PhotoRecord[]")]
    pub fn photos(&self) -> Array {
        photo_records(self.0.borrow().photos())
    }

    /// The faces of these images, as a model of this gallery with these settings frames them.
    pub async fn crops(&self, images: Vec<Image>, settings: Option<Ts<Settings>>) -> JsResult<Vec<ImageData>> {
        let mut faces = Vec::new();
        for image in &images {
            faces.push(face_or_whole(image).await?);
        }
        Ok(self.0.borrow().crops(&faces, &options(settings)?)?.iter().map(image_data).collect())
    }

    /// Fits a face space, enrols everyone, and calibrates the thresholds.
    pub async fn train(&self, settings: Option<Ts<Settings>>) -> JsResult<Model> {
        let (gallery, settings) = (self.get(), options(settings)?);
        let background = assets::background(gallery.needs_background(settings.recipe()?.features)).await?;
        Ok(Model(gallery.train(&settings, &background)?.into()))
    }

    /// The eigenfaces of its pixels, for pictures.
    pub async fn eigenfaces(&self, settings: Option<Ts<Settings>>) -> JsResult<Eigenfaces> {
        let (gallery, settings) = (self.get(), options(settings)?);
        let background = assets::background(gallery.needs_background(FeatureKind::Pixels)).await?;
        Ok(Eigenfaces(gallery.eigenfaces(&settings, &background)?.into()))
    }
}
