//! Live recognition and verification.

use super::steady::Steady;
use super::tracker::Tracker;
use crate::detect::{Detection, Detector};
use crate::error::Result;
use crate::model::{Model, Reason, Sighting, Verification};
use crate::picture::{Picture, Rect};
use crate::space::{Face, Likeness};
use serde::Serialize;

/// A face less like itself than this, one frame later, may be another face in the same place.
const SAME_FACE: f32 = 0.75;

/// What is known of one face in view.
#[derive(Default)]
struct Acquaintance {
    last_look: Option<Likeness>,
    steady: Steady,
    /// The latest frame that agreed with the verdict.
    backing: Option<Verification>,
}

impl Acquaintance {
    fn look(&mut self, model: &Model, frame: &Picture, face: &Detection) -> Sighting {
        let sighting = model.sight(&Face::cut(frame, face));
        let look = Likeness::of(&sighting.gradients);
        if self.last_look.as_ref().is_some_and(|last| last.with(&look) < SAME_FACE) {
            *self = Self::default();
        }
        self.last_look = Some(look);
        sighting
    }
}

/// A face in a camera's view.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct LiveFace {
    /// Where it is.
    #[serde(rename = "box")]
    pub rect: Rect,
    /// Who it has been for several frames.
    pub person: Option<String>,
    /// Why there is a name, or none.
    pub reason: Reason,
}

/// A claim, as the latest frames bear it out.
#[derive(Clone, Debug)]
pub struct LiveVerification {
    /// The verdict.
    pub verification: Verification,
    /// Every face in view.
    pub boxes: Vec<Rect>,
    /// The face as it was framed, if there is just one.
    pub face: Option<Picture>,
}

/// Watches one camera's frames, in order.
#[derive(Default)]
pub struct Watcher {
    tracker: Tracker<Acquaintance>,
}

impl Watcher {
    /// Names everyone in view.
    pub fn recognize(&mut self, detector: &Detector, model: &Model, frame: &Picture) -> Result<Vec<LiveFace>> {
        self.tracker.update(detector, frame);
        let name = |(face, known): &mut (Detection, Acquaintance)| {
            let now = model.recognition(Some(&known.look(model, frame, face)))?;
            let (person, reason) = match known.steady.vote(now.person.as_deref()) {
                Some(Some(name)) => (Some(name.into()), Reason::Match),
                Some(None) => (None, if now.person.is_some() { Reason::TooFar } else { now.reason }),
                None => (None, Reason::Checking),
            };
            Ok(LiveFace { rect: face.landmarks.face_box(), person, reason })
        };
        self.tracker.tracks.iter_mut().map(name).collect()
    }

    /// Whether the one face in view is this person's. No face, several faces or a poor face never are.
    pub fn verify(
        &mut self,
        detector: &Detector,
        model: &Model,
        frame: &Picture,
        person: &str,
    ) -> Result<LiveVerification> {
        self.tracker.update(detector, frame);
        let (boxes, mut framed) = (self.tracker.boxes(), None);
        let verification = match &mut self.tracker.tracks[..] {
            [] => model.verification(None, person)?,
            [(face, known)] => {
                let sighting = known.look(model, frame, face);
                let now = model.verification(Some(&sighting), person)?;
                framed = Some(sighting.framed);
                let verdict = known.steady.vote(now.accepted.then_some(person));
                match now.reason {
                    Reason::Match | Reason::TooFar => {
                        let accepted = verdict.map(|name| name == Some(person));
                        if accepted == Some(now.accepted) {
                            known.backing = Some(now.clone());
                        }
                        let backing = known.backing.clone().filter(|backing| accepted == Some(backing.accepted));
                        backing.unwrap_or(Verification::new(now.distance, now.threshold, Some(Reason::Checking)))
                    }
                    _ => now,
                }
            }
            several => {
                several.iter_mut().for_each(|(_, known)| *known = Acquaintance::default());
                Verification { reason: Reason::SeveralFaces, ..model.verification(None, person)? }
            }
        };
        Ok(LiveVerification { verification, boxes, face: framed })
    }
}
