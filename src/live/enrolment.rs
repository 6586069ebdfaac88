//! A guided capture, which takes varied, sharp frames of one face by itself.

use super::tracker::Tracker;
use crate::detect::Detector;
use crate::gallery::Record;
use crate::picture::{Picture, Rect};
use crate::space::{FRAME, Face, Flaw, Framing, Gradients, Likeness};
use serde::Serialize;

const WANTED: usize = 10;
/// Enrolled frames need more pixels between the eyes than probes do.
const LEAST_EYES: f32 = 36.0;
/// Seconds between frames, at least.
const PAUSE: f32 = 0.35;
/// A frame less like every taken one than this may show someone else.
const SAME_PERSON: f32 = 0.62;

/// What the person in front of the camera should do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Hint {
    /// Come into view.
    NoFace,
    /// Be alone in view.
    SeveralFaces,
    /// Come closer.
    Closer,
    /// Find more light.
    MoreLight,
    /// Hold still.
    HoldStill,
    /// Move to the middle, and face the camera.
    FaceCamera,
    /// Turn a little: the frames are too alike.
    Turn,
    /// Nothing: there are frames enough.
    Done,
}

/// Where a capture stands.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Progress {
    /// What to do next.
    pub hint: Hint,
    /// Frames taken so far.
    pub taken: usize,
    /// Frames that make a capture.
    pub wanted: usize,
    /// Every face in view.
    pub boxes: Vec<Rect>,
}

/// One capture. Its records share a group.
#[derive(Default)]
pub struct Enrolment {
    tracker: Tracker<()>,
    taken: Vec<Record>,
    /// Of the frames taken, but for those that only the shutter let in: they must not vouch for a friend's.
    looks: Vec<Likeness>,
    /// When the last frame was taken, in seconds.
    last_taken: Option<f32>,
}

impl Enrolment {
    /// Looks at the frame from this time, and takes it if it is good and new, or if the `shutter` is pressed.
    pub fn offer(&mut self, detector: &Detector, frame: &Picture, seconds: f32, shutter: bool) -> Progress {
        self.tracker.update(detector, frame);
        let hint = match &self.tracker.tracks[..] {
            [] => Hint::NoFace,
            [(face, ())] => self.consider(&Face::cut(frame, face), face.landmarks.yaw(), seconds, shutter),
            _ => Hint::SeveralFaces,
        };
        let taken = self.taken.len();
        Progress {
            hint: if taken >= WANTED { Hint::Done } else { hint },
            taken,
            wanted: WANTED,
            boxes: self.tracker.boxes(),
        }
    }

    fn consider(&mut self, face: &Face, yaw: f32, seconds: f32, shutter: bool) -> Hint {
        let gradients = Gradients::of(face, &Framing { align: true, ..Framing::default() });
        let look = Likeness::of(&gradients);
        let nearest = self.looks.iter().map(|other| other.with(&look)).reduce(f32::max);
        let is_same_person = nearest.is_none_or(|nearest| nearest > SAME_PERSON);
        let hint = match gradients.flaw(FRAME[0]) {
            _ if gradients.resolution < LEAST_EYES => Hint::Closer,
            Some(Flaw::TooDark) => Hint::MoreLight,
            Some(Flaw::Blurred) => Hint::HoldStill,
            None if yaw.abs() < 0.4 && gradients.coverage > 0.85 && is_same_person => Hint::Turn,
            _ => Hint::FaceCamera,
        };
        // The longer the wait, the less a frame has to differ, so that a capture ends in about ten seconds.
        let waited = self.last_taken.map_or(f32::MAX, |last| seconds - last);
        let is_new = waited >= PAUSE && nearest.is_none_or(|nearest| nearest < (0.88 + 0.11 * waited).min(0.995));
        let id = Record::id_of(&face.picture.data);
        let is_wanted = self.taken.len() < WANTED && self.records().all(|record| record.id() != id);
        if is_wanted && (shutter || hint == Hint::Turn && is_new) {
            let group = self.records().next().map_or(id, Record::id);
            self.taken.push(Record::new(face, &format!("Camera frame {}", self.taken.len() + 1), id, Some(group)));
            self.looks.extend(is_same_person.then_some(look));
            self.last_taken = Some(seconds);
        }
        hint
    }

    /// The frames taken so far.
    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.taken.iter()
    }
}
