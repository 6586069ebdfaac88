//! Calls that need no gallery: finding faces, making records, comparing two photos.

use super::assets::{self, face_of};
use super::convert::{Image, Input, JsResult, Text, from_js, image_data, object, options, to_js, to_value};
use crate::picture::{check_file_size, check_pixels};
use crate::{Cell, Face, Found, Photo, Picture, Record, Rect, Settings, Verification, main_face};
use js_sys::{Array, Uint8Array};
use tsify::Ts;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
/** A face record as plain bytes, with its identity and its file's path. */
export interface FaceRecord { id: string; path: string; record: Uint8Array }
export interface PhotoRecord extends FaceRecord { person: string }
/** `box` is null for a small image that shows no face, which may still be one of a registered set. */
export interface SceneFace extends FaceRecord { box: Rect | null }
export interface Scene { width: number; height: number; preview: ImageData; faces: SceneFace[] }
"#;

/// A `FaceRecord`, and some more properties.
pub fn face_record(record: &Record, more: &[(&str, JsValue)]) -> JsValue {
    let own = [
        ("id", record.key().into()),
        ("path", record.path().into()),
        ("record", Uint8Array::from(&record.to_bytes()[..]).into()),
    ];
    object(&[&own, more].concat())
}

pub fn photo_records(photos: &[Photo]) -> Array {
    photos.iter().map(|photo| face_record(&photo.record, &[("person", photo.person.as_str().into())])).collect()
}

/// The picture, and the identities of its faces by their order.
fn identified(image: &Image) -> JsResult<(Picture, u64)> {
    Ok(match image.read()? {
        Input::Record(record) => (record.face()?.picture.into_owned(), record.id()),
        Input::Picture(picture, file) => {
            let id = Record::id_of(file.as_ref().unwrap_or(&picture.data));
            (picture, id)
        }
    })
}

/// Every face in an image, the most prominent first.
#[wasm_bindgen(unchecked_return_type = "Found[]")]
pub async fn detect(image: Image) -> JsResult<JsValue> {
    let picture = image.picture()?;
    let faces = assets::detector().await?.all_faces(&picture);
    Ok(to_value(&faces.iter().map(|face| Found { rect: face.rect, score: face.score }).collect::<Vec<_>>()))
}

/// The record of a photo's most prominent face, or of all of it if `whole`, and how many faces it shows.
#[wasm_bindgen(js_name = readPhoto, unchecked_return_type = "FaceRecord & { faces: number }")]
pub async fn read_photo(image: Image, path: Text, whole: Option<bool>) -> JsResult<JsValue> {
    let (path, (picture, id)) = (path.read()?, identified(&image)?);
    let (record, faces) = match whole {
        Some(true) => (Record::new(&Face::whole(&picture), &path, id, None), 0),
        _ => Record::read(assets::detector().await?, &picture, &path, id)?,
    };
    Ok(face_record(&record, &[("faces", faces.into())]))
}

/// The records of every face in an image, and the image at no more than `previewSide` pixels a side.
#[wasm_bindgen(js_name = readScene, unchecked_return_type = "Scene")]
pub async fn read_scene(
    image: Image,
    path: Text,
    #[wasm_bindgen(js_name = previewSide)] preview_side: usize,
) -> JsResult<JsValue> {
    let (path, (picture, id)) = (path.read()?, identified(&image)?);
    let found = assets::detector().await?.all_faces_after_main(&picture);
    let mut faces: Vec<(Face, Option<Rect>)> =
        found.iter().map(|face| (Face::cut(&picture, face), Some(face.rect))).collect();
    faces.extend(found.is_empty().then(|| main_face(&picture, &[])).flatten().map(|face| (face, None)));
    let records = (0..).zip(faces).map(|(order, (face, rect))| {
        face_record(&Record::new(&face, &path, id.wrapping_add(order), None), &[("box", to_value(&rect))])
    });
    let ([width, height], preview) = (picture.size(), image_data(&picture.within(preview_side)));
    Ok(object(&[
        ("width", width.into()),
        ("height", height.into()),
        ("preview", preview.into()),
        ("faces", records.collect::<Array>().into()),
    ]))
}

/// Whether two photos show one person, with nobody enrolled.
#[wasm_bindgen]
pub async fn compare(first: Image, second: Image) -> JsResult<Ts<Verification>> {
    let faces = [face_of(&first, false).await?, face_of(&second, false).await?];
    Ok(to_js(&crate::compare(faces.each_ref().map(Option::as_ref), &assets::background(true).await?)?))
}

/// The sample faces: photos to enrol, an unseen photo of each of those people, and photos of strangers.
#[wasm_bindgen(js_name = sampleFaces, unchecked_return_type = "{ enrolled: PhotoRecord[], unseen: PhotoRecord[], strangers: PhotoRecord[] }")]
pub async fn sample_faces() -> JsResult<JsValue> {
    let [enrolled, unseen, strangers] =
        assets::sample().await?.demonstration().map(|photos| photo_records(&photos).into());
    Ok(object(&[("enrolled", enrolled), ("unseen", unseen), ("strangers", strangers)]))
}

/// These settings, checked, with everything that their preset decides filled in.
#[wasm_bindgen(js_name = completeSettings)]
pub fn complete_settings(settings: Option<Ts<Settings>>) -> JsResult<Ts<Settings>> {
    Ok(to_js(&options(settings)?.complete()?))
}

/// Refuses an image past the limits, before it is read or its pixels are allocated.
#[wasm_bindgen(js_name = checkLimits)]
pub fn check_limits(bytes: f64, width: u32, height: u32) -> JsResult<()> {
    Ok(check_file_size(bytes as u64).and(check_pixels(width.into(), height.into()))?)
}

/// A name as a gallery spells it.
#[wasm_bindgen(js_name = cleanName)]
pub fn clean_name(name: &Text) -> JsResult<String> {
    Ok(crate::clean_name(&name.read()?))
}

/// Rows as a CSV file, in which text stays text.
#[wasm_bindgen(js_name = toCsv)]
pub fn to_csv(
    #[wasm_bindgen(unchecked_param_type = "(string | number | null | undefined)[][]")] rows: JsValue,
) -> JsResult<Vec<u8>> {
    Ok(crate::to_csv(&from_js::<Vec<Vec<Cell>>>(rows)?))
}
