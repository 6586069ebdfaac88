//! The points of the face mesh that are kept, and what they say about a face.

use crate::picture::{Affine, Point, Rect, centroid};
use std::ops::Range;

/// Their numbers in MediaPipe's mesh of 468. Saved galleries depend on this order.
#[rustfmt::skip]
pub const MESH_POINTS: [usize; 54] = [
    33, 160, 158, 133, 153, 144,                                              // the eye on the picture's left
    362, 385, 387, 263, 373, 380,                                             // the other eye
    61, 40, 37, 0, 267, 270, 291, 321, 314, 17, 84, 91, 13, 14,               // lips
    70, 105, 107, 336, 334, 300,                                              // brows
    168, 195, 1, 98, 2, 327,                                                  // nose
    10, 297, 284, 389, 454, 361, 397, 378, 152, 149, 172, 132, 234, 162, 54, 67, // outline
];
const EYES: [Range<usize>; 2] = [0..6, 6..12];
const LIPS: Range<usize> = 12..26;
const NOSE_TIP: usize = 34;

/// The eyes and the mouth of an upright face, in eye distances from the point between the eyes.
const STANDARD: [Point; 3] = [[-0.5, 0.0], [0.5, 0.0], [0.0, 0.46 / 0.42]];

/// 54 points on the eyes, lips, brows, nose and outline of a face.
#[derive(Clone, Debug, PartialEq)]
pub struct Landmarks(pub(crate) Vec<Point>);

impl Landmarks {
    /// The centres of the eyes, the picture's left first.
    pub fn eyes(&self) -> [Point; 2] {
        EYES.map(|eye| centroid(&self.0[eye]))
    }

    /// Takes the standard face, whose eyes are at (±0.5, 0), to this one.
    pub(crate) fn pose(&self) -> Affine {
        let [left, right] = self.eyes();
        Affine::similarity(&STANDARD, &[left, right, centroid(&self.0[LIPS])])
    }

    /// How far the nose points sideways, in eye distances.
    pub(crate) fn yaw(&self) -> f32 {
        self.pose().inverse().apply(self.0[NOSE_TIP])[0]
    }

    /// From brow to chin, and as wide.
    pub(crate) fn face_box(&self) -> Rect {
        let pose = self.pose();
        Rect::square(pose.apply([0.0, 0.5]), 2.2 * pose.step())
    }

    pub(crate) fn extent(&self) -> Rect {
        Rect::around(self.0.iter().copied())
    }

    pub(crate) fn mapped(&self, map: &Affine) -> Self {
        Self(self.0.iter().map(|&point| map.apply(point)).collect())
    }
}
