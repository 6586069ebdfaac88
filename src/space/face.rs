//! A face cut from its photo, and the ways to frame it.

use crate::detect::{Detection, Landmarks, SMALL_IMAGE, SURE};
use crate::picture::{Affine, Picture, Rect};
use serde::Serialize;
use std::borrow::Cow;

/// The size to which gradients are aligned.
pub const FRAME: [usize; 2] = [96, 120];
/// In an aligned frame, the eyes are this share of the width apart, and this share of the height down.
const EYES_APART: f32 = 0.44;
const EYES_DOWN: f32 = 0.42;
/// A crop is shrunk until its eyes are at most this many pixels apart.
const LARGEST_EYES: f32 = 56.0;
/// A crop's side in eye distances: the aligned frame fits in it at any tilt.
const CROP_SIDE: f32 = 3.8;

/// Why a face is too poor to vouch for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub enum Flaw {
    /// It has too few pixels.
    TooSmall,
    /// It has too little light.
    TooDark,
    /// It is out of focus, or moved.
    Blurred,
    /// Much of it lies outside the picture.
    CutOff,
}

/// Where the face lies in its pixels.
#[derive(Clone, Debug, PartialEq)]
pub enum Layout {
    /// A crop with a margin, from a larger photo.
    Crop(Landmarks),
    /// A tight crop as it came, whole and exact.
    Tight(Landmarks),
    /// A whole image in which no face was found.
    Whole,
}

impl Layout {
    pub fn landmarks(&self) -> Option<&Landmarks> {
        match self {
            Layout::Crop(landmarks) | Layout::Tight(landmarks) => Some(landmarks),
            Layout::Whole => None,
        }
    }
}

/// One face: a picture of bounded size, and where in it the face lies.
#[derive(Clone, Debug)]
pub struct Face<'a> {
    pub(crate) picture: Cow<'a, Picture>,
    pub(crate) layout: Layout,
    /// The size of the image that it came from.
    pub(crate) source_size: [usize; 2],
}

/// How a face is laid into a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Placement {
    /// Turned and zoomed; the map takes the standard face (see [`Landmarks::pose`]) to the picture.
    Aligned(Affine),
    /// This part of the picture is stretched over the frame.
    Stretched(Rect),
}

impl Placement {
    /// Takes an aligned frame of `size` to the standard face.
    fn standard(size: [usize; 2]) -> Affine {
        let [width, height] = size.map(|side| side as f32);
        Affine::pinned([width / 2.0, EYES_DOWN * height], [0.0; 2], [1.0 / (EYES_APART * width), 0.0])
    }

    /// Takes a frame of `size` to the face's picture.
    pub fn map(&self, size: [usize; 2]) -> Affine {
        match self {
            Placement::Aligned(pose) => Self::standard(size).then(pose),
            Placement::Stretched(rect) => Affine::onto(size, *rect),
        }
    }
}

/// How one gallery places its faces and its probes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Framing {
    pub align: bool,
    /// The image sizes of sets that came registered, each with the pose that all its images share.
    /// A set of whole images, with no face found, has none.
    pub registered: Vec<([usize; 2], Option<Affine>)>,
    /// Takes the usual frame to the part of the standard face that is framed instead.
    pub window: Option<Affine>,
}

impl Framing {
    /// The window that a registered set's images fill, if they show less than the usual frame.
    pub fn window_of(size: [usize; 2], pose: &Affine) -> Option<Affine> {
        let (usual, shown) = (Placement::standard(FRAME).reach(FRAME), pose.inverse().reach(size));
        let part = usual.intersection(shown);
        // It stays centred on the nose, so that mirroring a face still swaps its halves.
        let part = Rect { x: -part.width / 2.0, ..part };
        let is_tighter = (0.2..0.85).contains(&(part.area() / usual.area()));
        is_tighter.then(|| Affine::onto(FRAME, usual).inverse().then(&Affine::onto(FRAME, part)))
    }

    /// Whether an image of this size is taken for a face even when none is found in it.
    pub fn is_registered(&self, size: [usize; 2]) -> bool {
        self.registered.iter().any(|(known, _)| *known == size)
    }

    /// The pose of a face in a picture of `size`: its set's, or else its own.
    fn pose(&self, layout: &Layout, source_size: [usize; 2], size: [usize; 2]) -> Option<Affine> {
        let set = self.registered.iter().find(|(known, _)| *known == source_size && size == source_size);
        set.and_then(|(_, pose)| *pose).or_else(|| Some(layout.landmarks()?.pose()))
    }

    pub fn place(&self, layout: &Layout, source_size: [usize; 2], size: [usize; 2]) -> Placement {
        let bounds = Rect { x: 0.0, y: 0.0, width: size[0] as f32, height: size[1] as f32 };
        match (self.pose(layout, source_size, size).filter(|_| self.align), layout) {
            (Some(pose), _) => Placement::Aligned(self.window.map_or(pose, |window| window.then(&pose))),
            (None, Layout::Crop(landmarks)) => Placement::Stretched(landmarks.face_box().intersection(bounds)),
            (None, _) => Placement::Stretched(bounds),
        }
    }
}

impl Face<'_> {
    /// Cuts a detected face from `picture`. A small tight crop is kept whole. So is a small image
    /// with a doubtful face, which may be a tight crop in which a shadow was taken for one.
    pub fn cut(picture: &Picture, Detection { landmarks, score, .. }: &Detection) -> Face<'static> {
        let (source_size, pose) = (picture.size(), landmarks.pose());
        let is_tight = 2.0 * landmarks.extent().width > picture.width as f32;
        if picture.width.max(picture.height) <= SMALL_IMAGE && (is_tight || *score < SURE) {
            let layout = if is_tight { Layout::Tight(landmarks.clone()) } else { Layout::Crop(landmarks.clone()) };
            return Face { picture: Cow::Owned(picture.clone()), layout, source_size };
        }
        let rect =
            Rect::square(pose.apply([0.0, 0.25]), CROP_SIDE * pose.step()).snapped().intersection(picture.bounds());
        if rect.area() == 0.0 {
            return Self::whole(picture);
        }
        let zoom = (LARGEST_EYES / pose.step()).min(1.0);
        let size = [rect.width, rect.height].map(|side| (side * zoom).ceil() as usize);
        let layout = Layout::Crop(landmarks.mapped(&Affine::onto(size, rect).inverse()));
        Face { picture: Cow::Owned(picture.stretch(rect, size)), layout, source_size }
    }

    /// Takes all of `picture` for a face.
    pub fn whole(picture: &Picture) -> Face<'static> {
        Face { picture: Cow::Owned(picture.within(SMALL_IMAGE)), layout: Layout::Whole, source_size: picture.size() }
    }

    pub(crate) fn placement(&self, framing: &Framing) -> Placement {
        framing.place(&self.layout, self.source_size, self.picture.size())
    }

    /// How many pixels apart its eyes are, as it is placed.
    pub(crate) fn eye_distance(&self, framing: &Framing) -> f32 {
        match framing.pose(&self.layout, self.source_size, self.picture.size()) {
            Some(pose) => pose.step(),
            None => EYES_APART * self.picture.width as f32,
        }
    }

    /// The face in a frame of `size`, with the channels that it has.
    pub(crate) fn framed(&self, framing: &Framing, size: [usize; 2]) -> Picture {
        match self.placement(framing) {
            Placement::Stretched(rect) => self.picture.stretch(rect, size),
            aligned => self.picture.warp(&aligned.map(size), size),
        }
    }

    /// Its own landmarks, in that frame.
    pub(crate) fn framed_landmarks(&self, framing: &Framing, size: [usize; 2]) -> Option<Landmarks> {
        Some(self.layout.landmarks()?.mapped(&self.placement(framing).map(size).inverse()))
    }
}
