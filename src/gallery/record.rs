//! The face record: the unit that is stored, sent between workers and saved. See `docs/privacy.md`.

use crate::detect::{Detection, Detector, Landmarks, MESH_POINTS, SMALL_IMAGE};
use crate::error::{Code, Error, Result};
use crate::picture::Picture;
use crate::space::{Face, Framing, Gradients, Layout, Placement};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::sync::{Mutex, OnceLock};
use xxhash_rust::xxh3::xxh3_64;

use super::file::{self, Kind};

/// Landmarks are stored in 64ths of a pixel.
const SUBPIXELS: f32 = 64.0;
/// Crops lose no accuracy at this JPEG quality, and take a tenth of the space.
const CROP_QUALITY: u8 = 92;

/// A record as it is written. The order and types of these fields are the file format.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Stored {
    id: u64,
    group: Option<u64>,
    path: String,
    source_size: [u32; 2],
    size: [u32; 2],
    /// Whether the pixels are the whole image.
    whole: bool,
    /// 54 points, or none.
    landmarks: Vec<[i16; 2]>,
    /// A PNG or JPEG file.
    #[serde(with = "serde_bytes")]
    pixels: Vec<u8>,
}

/// One face, ready to keep: its pixels, its landmarks, and where it came from.
pub struct Record {
    pub(super) stored: Stored,
    pub(super) layout: Layout,
    decoded: OnceLock<Picture>,
    gradients: Mutex<Option<(Placement, Gradients)>>,
}

pub(super) fn no_face() -> Error {
    Code::NoFace.because("No face was found in it. Use a clearer photo, or take the whole image as the face.")
}

impl Record {
    /// The record of `face`. Faces with one `id` are duplicates; those of one `group` are of one capture.
    pub fn new(face: &Face, path: &str, id: u64, group: Option<u64>) -> Self {
        let whole = !matches!(face.layout, Layout::Crop(_));
        let points = face.layout.landmarks().map_or(&[][..], |landmarks| &landmarks.0);
        Self::from_stored(Stored {
            id,
            group,
            path: path.into(),
            source_size: face.source_size.map(|side| side as u32),
            size: face.picture.size().map(|side| side as u32),
            whole,
            landmarks: points.iter().map(|point| point.map(|value| (value * SUBPIXELS).round() as i16)).collect(),
            pixels: if whole { face.picture.to_png() } else { face.picture.to_jpeg(CROP_QUALITY) },
        })
    }

    /// The identity of a file's most prominent face. Its other faces count on from there.
    pub fn id_of(file: &[u8]) -> u64 {
        xxh3_64(file)
    }

    /// The record of a photo's most prominent face, and how many faces it shows. A small image with no face
    /// is kept whole, because it may belong to a registered set: [`Gallery::insert`](crate::Gallery::insert) decides.
    pub fn read(detector: &Detector, picture: &Picture, path: &str, id: u64) -> Result<(Self, usize)> {
        let faces = detector.main_faces(picture);
        Ok((Self::new(&main_face(picture, &faces).ok_or_else(no_face)?, path, id, None), faces.len()))
    }

    fn from_stored(stored: Stored) -> Self {
        let landmarks =
            Landmarks(stored.landmarks.iter().map(|point| point.map(|value| f32::from(value) / SUBPIXELS)).collect());
        let layout = match (landmarks.0.is_empty(), stored.whole) {
            (true, _) => Layout::Whole,
            (false, true) => Layout::Tight(landmarks),
            (false, false) => Layout::Crop(landmarks),
        };
        Self { stored, layout, decoded: OnceLock::new(), gradients: Mutex::default() }
    }

    /// Refuses what [`Self::new`] cannot have written, so that nothing later has to.
    pub(super) fn checked(stored: Stored) -> Result<Self> {
        let record = Self::from_stored(stored);
        let sized = record.size().iter().all(|side| (1..=SMALL_IMAGE).contains(side));
        let posed = |landmarks: &Landmarks| landmarks.0.len() == MESH_POINTS.len() && landmarks.pose().step() > 0.5;
        if sized && record.layout.landmarks().is_none_or(posed) { Ok(record) } else { Err(file::damaged()) }
    }

    /// Reads what [`Self::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::checked(file::read(Kind::Record, bytes)?)
    }

    /// The record as plain bytes, with a version and a checksum.
    pub fn to_bytes(&self) -> Vec<u8> {
        file::write(Kind::Record, &self.stored)
    }

    /// Whether these bytes claim to be a record.
    pub fn is_record(bytes: &[u8]) -> bool {
        bytes.starts_with(Kind::Record.signature())
    }

    /// A copy whose pixels are a JPEG of this `quality`.
    pub fn compressed(&self, quality: u8) -> Result<Self> {
        Ok(Self::from_stored(Stored { pixels: self.face()?.picture.to_jpeg(quality), ..self.stored.clone() }))
    }

    /// What tells this face from every other: a hash of its file.
    pub fn id(&self) -> u64 {
        self.stored.id
    }

    /// Its id as 16 hexadecimal digits.
    pub fn key(&self) -> String {
        format!("{:016x}", self.stored.id)
    }

    /// The capture that it is a frame of.
    pub fn group(&self) -> Option<u64> {
        self.stored.group
    }

    /// The path of its file.
    pub fn path(&self) -> &str {
        &self.stored.path
    }

    pub(super) fn size(&self) -> [usize; 2] {
        self.stored.size.map(|side| side as usize)
    }

    pub(crate) fn source_size(&self) -> [usize; 2] {
        self.stored.source_size.map(|side| side as usize)
    }

    fn decode(&self) -> Result<Picture> {
        Picture::decode_within(&self.stored.pixels, self.size())
            .ok()
            .filter(|picture| picture.size() == self.size())
            .ok_or_else(file::damaged)
    }

    /// Keeps the pixels decoded from now on, and returns the bytes that they take.
    pub(super) fn keep_decoded(&self) -> Result<usize> {
        if self.decoded.get().is_none() {
            let _ = self.decoded.set(self.decode()?);
        }
        Ok(self.face()?.picture.data.len())
    }

    /// Its face.
    pub fn face(&self) -> Result<Face<'_>> {
        let picture = match self.decoded.get() {
            Some(picture) => Cow::Borrowed(picture),
            None => Cow::Owned(self.decode()?),
        };
        Ok(Face { picture, layout: self.layout.clone(), source_size: self.source_size() })
    }

    /// Its gradients, remembered for as long as the framing places it the same.
    pub(crate) fn gradients(&self, framing: &Framing) -> Result<Gradients> {
        let placement = framing.place(&self.layout, self.source_size(), self.size());
        let mut cache = self.gradients.lock().expect("nothing panics under this lock");
        match &*cache {
            Some((known, gradients)) if *known == placement => Ok(gradients.clone()),
            _ => Ok(cache.insert((placement, Gradients::of(&self.face()?, framing))).1.clone()),
        }
    }
}

/// The first of `faces`; failing that, all of a picture that is small enough to be a tight crop.
pub fn main_face(picture: &Picture, faces: &[Detection]) -> Option<Face<'static>> {
    let may_be_crop = || picture.width.max(picture.height) <= SMALL_IMAGE && !picture.is_blank();
    faces.first().map(|face| Face::cut(picture, face)).or_else(|| may_be_crop().then(|| Face::whole(picture)))
}
