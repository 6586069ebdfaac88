//! Follows faces from frame to frame by the mesh, which is several times as fast as finding them.

use crate::detect::{Detection, Detector};
use crate::picture::{Picture, Rect};

/// The detector looks for newcomers every this many frames.
const LOOK_EVERY: usize = 6;

/// The faces in view, each with a `State` that lasts for as long as the face stays.
#[derive(Default)]
pub struct Tracker<State> {
    pub tracks: Vec<(Detection, State)>,
    frames_since_look: usize,
}

impl<State: Default> Tracker<State> {
    pub fn update(&mut self, detector: &Detector, frame: &Picture) {
        for (face, state) in std::mem::take(&mut self.tracks) {
            // Two tracks can slide onto one face.
            let followed = detector
                .follow(frame, &face)
                .filter(|face| self.boxes().iter().all(|other| other.iou(face.rect) < 0.5));
            self.tracks.extend(followed.map(|face| (face, state)));
        }
        self.frames_since_look += 1;
        if self.tracks.is_empty() || self.frames_since_look >= LOOK_EVERY {
            let found = if self.tracks.is_empty() {
                detector.near_faces(frame)
            } else {
                detector.newcomers(frame, &self.boxes())
            };
            self.tracks.extend(found.into_iter().map(|face| (face, State::default())));
            self.frames_since_look = 0;
        }
    }

    pub fn boxes(&self) -> Vec<Rect> {
        self.tracks.iter().map(|(face, _)| face.landmarks.face_box()).collect()
    }
}
