//! Animations between faces, along the line between their weights.

use super::{Eigenfaces, Place};
use crate::error::{Code, Result, check_range};
use crate::picture::{Picture, Point, encode_gif, spline_warp};
use serde::Deserialize;
use std::f32::consts::{PI, TAU};

/// GIF frames are enlarged until they are at least this wide.
const GIF_WIDTH: usize = 180;
const GIF_FRAME_MILLISECONDS: u32 = 50;

/// The way that a morph takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Route {
    /// From the first face to the second and back, with t from 0 to 1.
    #[default]
    Between,
    /// The same, and beyond both ends: t from −0.5 to 1.5.
    Beyond,
    /// Through every face and back to the first, with t from 0 to their count.
    Tour,
    /// From the mean face through the first face and away from it: t from 0 to 2.
    Caricature,
}

/// How to morph.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(default)]
pub struct MorphOptions {
    /// Where it goes.
    pub route: Route,
    /// Whether to bend the faces onto shared landmarks while blending, so that eyes and mouth never ghost.
    pub warp: bool,
}

struct Stop {
    /// The reconstruction, before rounding.
    values: Vec<f32>,
    /// With the frame's corners, which hold still.
    landmarks: Vec<Point>,
}

/// Faces to move between.
pub struct Morph {
    size: [usize; 2],
    stops: Vec<Stop>,
    options: MorphOptions,
}

impl Eigenfaces {
    /// A morph through these places.
    pub fn morph(&self, places: &[Place], options: MorphOptions) -> Result<Morph> {
        let places = match (options.route, places) {
            (Route::Caricature, [face, ..]) => vec![self.mean_place(None)?, face.clone()],
            (Route::Tour, [first, _, ..]) => [places, std::slice::from_ref(first)].concat(),
            (_, [first, second, ..]) => vec![first.clone(), second.clone()],
            _ => return Err(Code::InvalidInput.because("A morph needs two faces, and a caricature one.")),
        };
        let [width, height] = self.size().map(|side| side as f32);
        let corners = [[0.0, 0.0], [width, 0.0], [0.0, height], [width, height]];
        let stop = |place: &Place| Stop {
            values: self.values(&place.weights),
            landmarks: [&place.landmarks[..], &corners].concat(),
        };
        Ok(Morph { size: self.size(), stops: places.iter().map(stop).collect(), options })
    }
}

impl Morph {
    /// The least and the greatest t.
    pub fn range(&self) -> [f32; 2] {
        match self.options.route {
            Route::Between | Route::Tour => [0.0, (self.stops.len() - 1) as f32],
            Route::Beyond => [-0.5, 1.5],
            Route::Caricature => [0.0, 2.0],
        }
    }

    /// The t at `phase`, from 0 to 1, of one round of the animation. It slows down at each end or stop.
    pub fn position(&self, phase: f32) -> f32 {
        let [low, high] = self.range();
        match self.options.route {
            Route::Tour => (phase * high).floor() + (1.0 - (PI * (phase * high).fract()).cos()) / 2.0,
            _ => low + (high - low) * (1.0 - (TAU * phase).cos()) / 2.0,
        }
    }

    /// The earliest phase at which the animation is at `t`.
    pub fn phase(&self, t: f32) -> f32 {
        let [low, high] = self.range();
        let (t, eased) = (t.clamp(low, high), |share: f32| (1.0 - 2.0 * share).acos() / PI);
        match self.options.route {
            Route::Tour => (t.floor() + eased(t.fract())) / high,
            _ => eased((t - low) / (high - low)) / 2.0,
        }
    }

    /// The face at `t`: the first at 0, the second at 1, and so on.
    pub fn frame(&self, t: f32) -> Picture {
        let leg = (t as usize).min(self.stops.len() - 2);
        let (from, to, t) = (&self.stops[leg], &self.stops[leg + 1], t - leg as f32);
        let mix = |a: f32, b: f32, t: f32| a * (1.0 - t) + b * t;
        if !self.options.warp || from.landmarks.len() != to.landmarks.len() {
            // Reconstruction is linear, so this is the face of the mixed weights.
            return Picture::from_floats(self.size, from.values.iter().zip(&to.values).map(|(&a, &b)| mix(a, b, t)));
        }
        let shared: Vec<Point> = from
            .landmarks
            .iter()
            .zip(&to.landmarks)
            .map(|(a, b)| [0, 1].map(|axis| mix(a[axis], b[axis], t)))
            .collect();
        let [a, b] = [from, to].map(|stop| {
            spline_warp(&Picture::from_floats(self.size, stop.values.iter().copied()), &stop.landmarks, &shared)
        });
        Picture::from_floats(self.size, a.data.iter().zip(&b.data).map(|(&a, &b)| mix(a.into(), b.into(), t)))
    }

    /// One round that takes `seconds`, as an animated GIF of 20 frames a second.
    pub fn gif(&self, seconds: f32, looping: bool) -> Result<Vec<u8>> {
        let count = (check_range("seconds", seconds, 0.1, 120.0)? * 1000.0 / GIF_FRAME_MILLISECONDS as f32).round();
        let size = self.size.map(|side| side * GIF_WIDTH.div_ceil(self.size[0].max(self.size[1] / 2)));
        let frames = (0..count as usize).map(|index| self.frame(self.position(index as f32 / count)).resized(size));
        Ok(encode_gif(frames, GIF_FRAME_MILLISECONDS, looping))
    }
}
