//! Finds faces and their landmarks, with Google's BlazeFace and face mesh.

mod boxes;
mod landmarks;
mod layers;
mod network;
mod tflite;

pub use landmarks::{Landmarks, MESH_POINTS};

use crate::error::{Code, Result};
use crate::picture::{Affine, Picture, Rect, distance};
use boxes::{Candidate, look, look_in_tiles, look_upright, merge, sigmoid, turned_square};
use network::{INPUT, Network};

/// The mesh's last layer: x, y and z of each of 468 points.
const MESH_OUTPUTS: usize = 3 * 468;
/// A first look at this side costs under half of a full one, and finds faces that span an eighth of the picture.
const QUICK: usize = 128;
/// Under this score, a box may be a face seen the wrong way up, or a shadow.
pub const SURE: f32 = 0.75;
/// An image of at most this many pixels a side may be a tight crop.
pub const SMALL_IMAGE: usize = 256;

/// A face in a picture.
#[derive(Clone, Debug)]
pub struct Detection {
    /// Where it is.
    pub rect: Rect,
    /// The detector's score, from 0 to 1.
    pub score: f32,
    /// Its landmarks, in the picture's pixels.
    pub landmarks: Landmarks,
}

/// The two networks, ready to run.
pub struct Detector {
    boxes: Network,
    mesh: Network,
}

/// The channels of a layer that are needed: of the mesh's last, x and y of the kept points.
fn wanted_channels(channels: usize) -> Vec<usize> {
    match channels {
        MESH_OUTPUTS => MESH_POINTS.iter().flat_map(|point| [3 * point, 3 * point + 1]).collect(),
        _ => (0..channels).collect(),
    }
}

fn not_a_network() -> crate::Error {
    Code::Corrupt.because("A face network is damaged. Reload the page, or build the package again.")
}

impl Detector {
    /// Takes MediaPipe's `face_detection_full_range.tflite` and `face_landmark.tflite`.
    pub fn new(boxes: &[u8], mesh: &[u8]) -> Result<Self> {
        let read =
            |bytes| tflite::File::open(bytes).and_then(|file| file.network(wanted_channels)).ok_or_else(not_a_network);
        Ok(Self { boxes: read(boxes)?, mesh: read(mesh)? })
    }

    /// Zeroes the weights of the mesh's points that are not used, which halves the compressed file.
    pub fn trim_mesh(mesh: &mut [u8]) -> Result<()> {
        let last_layer = tflite::File::open(mesh).and_then(|file| file.largest_weights()).ok_or_else(not_a_network)?;
        let (wanted, bytes) = (wanted_channels(MESH_OUTPUTS), last_layer.len().div_ceil(MESH_OUTPUTS));
        let channels = mesh[last_layer].chunks_mut(bytes).enumerate();
        channels.filter(|(channel, _)| !wanted.contains(channel)).for_each(|(_, weights)| weights.fill(0));
        Ok(())
    }

    /// Every face, small ones too, the most prominent first.
    pub fn all_faces(&self, picture: &Picture) -> Vec<Detection> {
        let mut candidates: Vec<_> =
            zooms(picture).iter().flat_map(|&zoom| self.glance(picture, zoom, INPUT)).collect();
        candidates.extend(look_in_tiles(&self.boxes, picture, 2));
        self.or_sideways(picture, self.confirm_all(picture, merge(candidates)))
    }

    /// The faces that a photo is of, the most prominent first. A portrait takes one pass.
    pub fn main_faces(&self, picture: &Picture) -> Vec<Detection> {
        let mut faces = self.near_faces(picture);
        // Where even the largest is small, one pass has probably missed others.
        if faces.iter().all(|face| face.rect.side() < picture.bounds().side() / 10.0) {
            let tiled = self.confirm_all(picture, merge(look_in_tiles(&self.boxes, picture, 1)));
            faces = if tiled.len() > faces.len() { tiled } else { faces };
        }
        self.or_sideways(picture, faces)
    }

    /// As [`Self::all_faces`], but with the first of [`Self::main_faces`] first, so that both mean one face by "the first".
    pub fn all_faces_after_main(&self, picture: &Picture) -> Vec<Detection> {
        let main = self.main_faces(picture).into_iter().next();
        let others = self
            .all_faces(picture)
            .into_iter()
            .filter(|face| main.as_ref().is_none_or(|main| main.rect.overlap(face.rect) < 0.5));
        main.clone().into_iter().chain(others).collect()
    }

    /// The faces that span at least about a tenth of the picture.
    pub(crate) fn near_faces(&self, picture: &Picture) -> Vec<Detection> {
        let zooms = zooms(picture);
        // A small image may be a tight crop, which needs some margin even here.
        let quick = self.glance(picture, zooms[0].min(1.6), QUICK);
        // Only a plain portrait is settled by the quick look.
        let is_large = |face: &Candidate| face.score > 0.65 && face.rect.side() > picture.bounds().side() / 6.0;
        let portrait = (!quick.is_empty() && quick.iter().all(is_large)).then_some(quick);
        let looks = portrait.into_iter().chain(zooms.into_iter().map(|zoom| self.glance(picture, zoom, INPUT)));
        looks
            .map(|candidates| self.confirm_all(picture, candidates))
            .find(|faces| !faces.is_empty())
            .unwrap_or_default()
    }

    /// The near faces that are not among `known`.
    pub(crate) fn newcomers(&self, picture: &Picture, known: &[Rect]) -> Vec<Detection> {
        let mut candidates = self.glance(picture, 1.0, QUICK);
        candidates.retain(|candidate| known.iter().all(|rect| rect.overlap(candidate.rect) < 0.5));
        self.confirm_all(picture, candidates)
    }

    /// Follows a face from its place in the frame before, by the mesh alone.
    pub(crate) fn follow(&self, picture: &Picture, before: &Detection) -> Option<Detection> {
        let (landmarks, presence) = self.settle(picture, mesh_square(&before.landmarks));
        let rect = landmarks.face_box();
        (presence > 0.5 && rect.width >= 8.0 && picture.bounds().contains(rect.centre())).then_some(Detection {
            rect,
            score: before.score,
            landmarks,
        })
    }

    /// Both networks' outputs, end to end, to compare with a reference runtime's.
    pub fn raw_outputs(&self, picture: &Picture) -> Vec<f32> {
        let input = picture.resized([INPUT; 2]);
        [self.boxes.run(&input, -1.0), self.mesh.run(&input, 0.0)].concat().concat()
    }

    /// One pass over a square `zoom` times the size of the picture.
    fn glance(&self, picture: &Picture, zoom: f32, side: usize) -> Vec<Candidate> {
        let bounds = picture.bounds();
        let mut found = look_upright(&self.boxes, picture, Rect::square(bounds.centre(), zoom * bounds.side()), side);
        // Weaker boxes are worth their time only in tiles, where faces are small.
        found.retain(|candidate| candidate.score >= 0.3);
        found
    }

    /// Unless one of `faces` is clear, tries the photo on its side and its head, as one with no EXIF tag may lie.
    fn or_sideways(&self, picture: &Picture, faces: Vec<Detection>) -> Vec<Detection> {
        let best = faces.iter().map(|face| face.score).fold(0.0, f32::max);
        if best > 0.65 {
            return faces;
        }
        let (centre, side) = (picture.bounds().centre(), zooms(picture)[0] * picture.bounds().side());
        let upright = picture.letterbox(Rect::square(centre, side), INPUT);
        let candidates = [[0.0, 1.0], [0.0, -1.0], [-1.0, 0.0]].into_iter().flat_map(|direction| {
            let turned = upright.warp(&turned_square(upright.bounds().centre(), INPUT as f32, direction), [INPUT; 2]);
            look(&self.boxes, &turned, &turned_square(centre, side, direction))
        });
        let turned = self.confirm_all(
            picture,
            merge(candidates.filter(|candidate| candidate.score > SURE.max(best + 0.1)).collect()),
        );
        if turned.is_empty() { faces } else { turned }
    }

    fn confirm_all(&self, picture: &Picture, candidates: Vec<Candidate>) -> Vec<Detection> {
        let mut faces: Vec<Detection> = Vec::new();
        let is_new = |faces: &[Detection], rect: Rect| faces.iter().all(|face| face.rect.overlap(rect) < 0.6);
        // Candidates come best first.
        for candidate in candidates {
            if is_new(&faces, candidate.rect) {
                faces.extend(self.confirm(picture, candidate).filter(|face| is_new(&faces, face.rect)));
            }
        }
        let bounds = picture.bounds();
        let prominence = |face: &Detection| {
            face.rect.side() * (1.0 - 1.2 * distance(face.rect.centre(), bounds.centre()) / bounds.side())
        };
        faces.sort_by(|a, b| prominence(b).total_cmp(&prominence(a)));
        faces
    }

    /// Fits the mesh. Unless both networks are sure, the detector looks again, upright, both plain and mirrored:
    /// a face keeps its score through that, and a chance pattern seldom does.
    fn confirm(&self, picture: &Picture, candidate: Candidate) -> Option<Detection> {
        let Candidate { rect, score, eye_line } = candidate;
        if !picture.bounds().contains(rect.centre()) {
            return None;
        }
        let (landmarks, presence) = self.settle(picture, turned_square(rect.centre(), 1.5 * rect.side(), eye_line));
        // Where the mesh has settled on a face beside the box, it knows better.
        let has_moved = presence > 0.9 && landmarks.face_box().iou(rect) < 0.5;
        let rect = if has_moved { landmarks.face_box() } else { rect };
        let square = turned_square(rect.centre(), 7.0 * rect.side(), eye_line);
        let again = |map: Affine| {
            let found = look(&self.boxes, &picture.warp(&map, [INPUT; 2]), &map).into_iter();
            found.filter(|other| other.rect.iou(rect) > 0.3).map(|other| other.score).fold(0.0, f32::max)
        };
        // Each factor of ten by which the mesh doubts the face asks a little more of the detector.
        let needed = 0.34 - 0.05 * presence.max(1e-4).log10();
        let is_face =
            presence > 0.9 && score > 0.4 || (score + again(square) + again(square.mirrored(INPUT))) / 3.0 > needed;
        (is_face && landmarks.pose().step() >= 1.0).then_some(Detection { rect, score, landmarks })
    }

    /// The mesh in `square`, fitted again while it finds the face far from where it was put.
    /// Returns the landmarks and the probability that they are on a face.
    fn settle(&self, picture: &Picture, mut square: Affine) -> (Landmarks, f32) {
        let mut passes = 0;
        loop {
            let [points, presence] = self.mesh.run(&picture.warp(&square, [INPUT; 2]), 0.0);
            let (landmarks, presence) =
                (Landmarks(points.as_chunks().0.to_vec()).mapped(&square), sigmoid(presence[0]));
            let better = mesh_square(&landmarks);
            let corners = [[0.0; 2], [INPUT as f32; 2], [0.0, INPUT as f32]];
            let moved = corners
                .map(|corner| distance(square.apply(corner), better.apply(corner)))
                .into_iter()
                .fold(0.0, f32::max);
            passes += 1;
            if moved < 0.15 * INPUT as f32 * square.step() || presence < 0.5 || passes == 3 {
                return (landmarks, presence);
            }
            square = better;
        }
    }
}

/// The sizes at which to look at a whole picture, the likelier first. A tight crop needs a margin.
fn zooms(picture: &Picture) -> [f32; 2] {
    if picture.width.max(picture.height) <= SMALL_IMAGE { [2.0, 1.0] } else { [1.0, 2.0] }
}

/// The square in which the mesh sees this face best.
fn mesh_square(landmarks: &Landmarks) -> Affine {
    let pose = landmarks.pose();
    let upright = landmarks.mapped(&pose.inverse()).extent();
    turned_square(pose.apply(upright.centre()), 1.5 * upright.side() * pose.step(), pose.across)
}

#[cfg(test)]
mod tests;
