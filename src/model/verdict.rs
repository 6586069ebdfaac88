//! What a model says of one face.

use super::{Basis, FeatureKind, Model, Settings};
use crate::error::{Code, Result};
use crate::gallery::{Gallery, Photo, Record, clean_name};
use crate::picture::Picture;
use crate::space::{FRAME, Face, Flaw, Gradients, Layout};
use serde::Serialize;

/// Why a verdict is what it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// The distance is within the threshold.
    Match,
    /// The distance is past the threshold.
    TooFar,
    /// The image shows no face.
    NoFace,
    /// The face has too few pixels to vouch for.
    TooSmall,
    /// The face has too little light.
    TooDark,
    /// The face is out of focus, or moved.
    Blurred,
    /// Much of the face lies outside the picture.
    CutOff,
    /// The claimed person's own photos are too small, dark or blurred to verify against.
    PoorEnrolment,
    /// A camera shows more than one face.
    SeveralFaces,
    /// A camera has not shown the face for long enough yet.
    Checking,
}

impl From<Flaw> for Reason {
    fn from(flaw: Flaw) -> Self {
        match flaw {
            Flaw::TooSmall => Reason::TooSmall,
            Flaw::TooDark => Reason::TooDark,
            Flaw::Blurred => Reason::Blurred,
            Flaw::CutOff => Reason::CutOff,
        }
    }
}

/// Someone whom a face may be.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Candidate {
    /// Their name.
    pub person: String,
    /// From the face to their mean.
    pub distance: f32,
}

/// Who a face is.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Recognition {
    /// The nearest person, if near enough.
    pub person: Option<String>,
    /// The greatest distance that names someone.
    pub threshold: f32,
    /// Everyone, nearest first. Empty when there is no face.
    pub candidates: Vec<Candidate>,
    /// Why there is a name, or none.
    pub reason: Reason,
}

/// Whether a face is who it claims to be.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Verification {
    /// The verdict.
    pub accepted: bool,
    /// To the claimed person, if there is a face.
    pub distance: Option<f32>,
    /// The greatest distance that is accepted.
    pub threshold: f32,
    /// Why.
    pub reason: Reason,
}

impl Verification {
    pub(crate) fn new(distance: Option<f32>, threshold: f32, objection: Option<Reason>) -> Self {
        let by_distance = distance
            .map_or(Reason::NoFace, |distance| if distance <= threshold { Reason::Match } else { Reason::TooFar });
        let reason = objection.unwrap_or(by_distance);
        Self { accepted: reason == Reason::Match, distance, threshold, reason }
    }
}

/// One look at a probe.
pub struct Sighting {
    /// To each enrolled person.
    pub distances: Vec<f32>,
    pub flaw: Option<Flaw>,
    pub gradients: Gradients,
    pub framed: Picture,
}

impl Model {
    /// The face, unless it is a whole image with no face found in it. Even that counts if it is of a registered set.
    pub fn admit<'a>(&self, face: Face<'a>) -> Option<Face<'a>> {
        (face.layout != Layout::Whole || self.data.extractor.framing.is_registered(face.source_size)).then_some(face)
    }

    pub(crate) fn sight(&self, face: &Face) -> Sighting {
        let extractor = &self.data.extractor;
        let framed = face.framed(&extractor.framing, FRAME);
        let gradients = Gradients::of_framed(framed.clone(), face, &extractor.framing);
        let features = if extractor.recipe.features == FeatureKind::Gradients {
            gradients.values.clone()
        } else {
            extractor.of_face(face)
        };
        let distances = self.distances(features);
        Sighting { distances, flaw: gradients.flaw(self.data.extractor.recipe.frame()[0]), gradients, framed }
    }

    /// Whether most of these photos are flawed.
    fn are_poor<'a>(&self, photos: impl ExactSizeIterator<Item = &'a Photo>) -> Result<bool> {
        let count = photos.len();
        let flawed = photos.map(|photo| {
            Ok(usize::from(
                photo
                    .record
                    .gradients(&self.data.extractor.framing)?
                    .flaw(self.data.extractor.recipe.frame()[0])
                    .is_some(),
            ))
        });
        Ok(2 * flawed.sum::<Result<usize>>()? > count)
    }

    /// Ranks everyone by their distance from the face, and names the nearest if that is safe.
    pub fn recognize(&self, face: Option<&Face>) -> Result<Recognition> {
        self.recognition(face.map(|face| self.sight(face)).as_ref())
    }

    pub(crate) fn recognition(&self, seen: Option<&Sighting>) -> Result<Recognition> {
        let (distances, flaw) = seen.map_or((&[][..], None), |seen| (&seen.distances, seen.flaw));
        let mut order: Vec<usize> = (0..distances.len()).collect();
        order.sort_by(|&a, &b| distances[a].total_cmp(&distances[b]));
        let [threshold, _] = self.thresholds(order.first().copied())?;
        let reason = match (order.first(), flaw) {
            (None, _) => Reason::NoFace,
            (Some(&nearest), _) if distances[nearest] > threshold => flaw.map_or(Reason::TooFar, Reason::from),
            (Some(&nearest), Some(flaw)) if self.poor_faces_mislead(nearest)? => flaw.into(),
            _ => Reason::Match,
        };
        let candidates: Vec<_> = order
            .iter()
            .map(|&at| Candidate { person: self.enrolled[at].0.clone(), distance: distances[at] })
            .collect();
        Ok(Recognition {
            person: (reason == Reason::Match).then(|| candidates[0].person.clone()),
            threshold,
            candidates,
            reason,
        })
    }

    /// Poor faces all look alike. That misleads when this person's are poor too, unless the threshold was set on such faces.
    fn poor_faces_mislead(&self, person: usize) -> Result<bool> {
        let photos = self.data.gallery.photos();
        let calibrated_on_poor = || {
            Ok(self.are_poor(photos.iter().step_by(photos.len().div_ceil(200)))?
                && self.calibration()?.basis == Basis::HeldOut)
        };
        Ok(self.are_poor(self.enrolled[person].1.iter())? && !calibrated_on_poor()?)
    }

    /// Whether the face is this person's. No face, or a poor one, is a rejection with its reason.
    pub fn verify(&self, face: Option<&Face>, person: &str) -> Result<Verification> {
        self.verification(face.map(|face| self.sight(face)).as_ref(), person)
    }

    pub(crate) fn verification(&self, seen: Option<&Sighting>, person: &str) -> Result<Verification> {
        let name = clean_name(person);
        let Some(person) = self.enrolled.iter().position(|(enrolled, _)| *enrolled == name) else {
            return Err(Code::UnknownPerson
                .because(format!("Nobody is enrolled as \"{name}\". Choose one of the gallery's people.")));
        };
        let objection = match seen.map(|seen| seen.flaw) {
            Some(None) if self.are_poor(self.enrolled[person].1.iter())? => Some(Reason::PoorEnrolment),
            flaw => flaw.flatten().map(Reason::from),
        };
        Ok(Verification::new(seen.map(|seen| seen.distances[person]), self.thresholds(Some(person))?[1], objection))
    }
}

/// Whether two faces are one person's, with nobody enrolled: each is verified against the other.
pub fn compare(faces: [Option<&Face>; 2], background: &Gallery) -> Result<Verification> {
    let one_way = |enrolled: &Face, probe: Option<&Face>| {
        let photo = Photo { person: "one".into(), record: Record::new(enrolled, "", 0, None).into() };
        Gallery::of(vec![photo])?.train(&Settings::default(), background)?.verify(probe, "one")
    };
    let [Some(first), Some(second)] = faces.map(|face| face.filter(|face| face.layout != Layout::Whole)) else {
        return Ok(Verification::new(None, 0.0, None));
    };
    let both = [one_way(first, Some(second))?, one_way(second, Some(first))?];
    let flaw = both
        .iter()
        .map(|one| one.reason)
        .find(|reason| !matches!(reason, Reason::Match | Reason::TooFar | Reason::PoorEnrolment));
    let distance = both.iter().map(|one| one.distance).sum::<Option<f32>>().map(|sum| sum / 2.0);
    Ok(Verification::new(distance, both[0].threshold, flaw))
}
