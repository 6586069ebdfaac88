//! Face recognition with eigenfaces: find and align faces, train, recognize, verify, morph and evaluate.
//!
//! A photo travels one way: bytes → [`Picture`] → [`Face`] → features → weights → verdict.
//! Photos go through a [`Detector`] and [`Gallery::add`]. Images that are tight crops already need no networks:
//!
//! ```
//! use eigenfaces::{Face, Gallery, Photo, Picture, Preset, Record, Settings};
//!
//! // Stripes stand in for faces: each person has their own width, each photo its own brightness.
//! let face = |width: usize, light: u8| {
//!     let pixels = (0..25 * 25).map(|at| light + 100 * (at % 25 / width % 2) as u8);
//!     Picture::new(25, 25, pixels.collect()).map(|picture| Face::whole(&picture))
//! };
//! let mut photos = Vec::new();
//! for (id, (person, width, light)) in (0..).zip([("narrow", 2, 40), ("narrow", 2, 60), ("wide", 6, 40), ("wide", 6, 60)]) {
//!     photos.push(Photo { person: person.into(), record: Record::new(&face(width, light)?, "", id, None).into() });
//! }
//! let model = Gallery::of(photos)?.train(&Settings::preset(Preset::Uw), &Gallery::default())?;
//! assert_eq!(model.recognize(Some(&face(6, 50)?))?.candidates[0].person, "wide");
//! # Ok::<(), eigenfaces::Error>(())
//! ```

// Each module uses only those after it in this list.
#[cfg(feature = "web")]
mod wasm;

mod evaluate;
mod live;

mod model;

mod gallery;
mod scores;

mod space;

mod detect;

mod picture;

mod csv;
mod error;
mod linalg;

#[cfg(test)]
mod testing;

pub use crate::csv::{Cell, to_csv};
pub use detect::{Detection, Detector, Landmarks};
pub use error::{Code, Error, Result};
pub use evaluate::{Confusion, EvaluationOptions, Experiment, JobResult, Mistake, PersonRow, Repetition, Report, Row};
pub use gallery::{
    Added, File, Gallery, MAX_PHOTOS, NameRule, Names, Person, Photo, Record, Skipped, clean_name, main_face,
};
pub use live::{Enrolment, Hint, LiveFace, LiveVerification, Progress, Watcher};
pub use model::{
    Basis, Candidate, Distance, Doubt, Eigenfaces, Expectation, FeatureKind, Found, Model, Morph, MorphOptions,
    Neighbour, Place, Preset, Reason, Rebuilt, Recognition, Route, Search, SearchOptions, Settings, Spectrum, Study,
    Verification, compare,
};
pub use picture::{MAX_FILE_BYTES, MAX_PIXELS, Picture, Rect};
pub use scores::{Histogram, Rate, Split, Verifying};
pub use space::Face;
