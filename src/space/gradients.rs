//! Gradient features: in which directions brightness changes, cell by cell of the aligned face.
//!
//! The values come in two halves: the cells on the left, then those on the right as a mirror shows
//! them. Mirroring a face therefore swaps the halves. A cell outside the photo is all zeros.

use super::{FRAME, Face, Features, Flaw, Framing};
use crate::linalg::{add_scaled, reciprocal, scale};
use crate::picture::Picture;
use std::f32::consts::TAU;
use std::sync::LazyLock;
use wide::{f32x4, i16x8, i32x4};

const WIDTH: usize = FRAME[0];
const HEIGHT: usize = FRAME[1];
/// Pixels between cells.
const PITCH: usize = 6;
const COLUMNS: usize = WIDTH / PITCH;
const ROWS: usize = HEIGHT / PITCH;
/// Signed directions, and so values a cell.
pub const DIRECTIONS: usize = 16;
pub const LENGTH: usize = ROWS * COLUMNS * DIRECTIONS;

/// Lifts the shadows, so that an edge counts about the same in any light.
static CURVE: LazyLock<[f32; 256]> = LazyLock::new(|| std::array::from_fn(|grey| (grey as f32 + 2.0).powf(0.3)));

/// A face's gradient features, and how good a look at it they are.
#[derive(Clone, Debug)]
pub struct Gradients {
    pub values: Features,
    /// Pixels between the eyes.
    pub resolution: f32,
    /// The mean grey of the middle of the face, from 0 to 255.
    pub brightness: f32,
    /// Fine detail as a share of coarse detail, in the middle of the face.
    pub sharpness: f32,
    /// The share of cells that lie inside the photo.
    pub coverage: f32,
}

impl Gradients {
    pub fn of(face: &Face, framing: &Framing) -> Self {
        Self::of_framed(face.framed(framing, FRAME), face, framing)
    }

    /// For a face that has been `framed` at 96×120 already.
    pub fn of_framed(framed: Picture, face: &Face, framing: &Framing) -> Self {
        let grey = framed.colored(false);
        let (map, inside) = (face.placement(framing).map(FRAME), face.picture.bounds());
        let curve = &*CURVE;
        let light: Vec<f32> = grey.data.iter().map(|&value| curve[usize::from(value)]).collect();
        let cells = pool(&directions(&blur(&light, 0.7)));

        let (mut values, mut covered) = (vec![0; LENGTH], 0.0);
        for (index, cell) in cells.iter().enumerate() {
            let (column, row) = (index % COLUMNS, index / COLUMNS);
            if !inside.contains(map.apply([column, row].map(|cell| (cell as f32 + 0.5) * PITCH as f32))) {
                continue;
            }
            covered += 1.0;
            let mirrored = column >= COLUMNS / 2;
            let (half, column) = if mirrored { (LENGTH / 2, COLUMNS - 1 - column) } else { (0, column) };
            let out = &mut values[half + (row * COLUMNS / 2 + column) * DIRECTIONS..][..DIRECTIONS];
            // Square roots of shares make a unit vector. The small constant makes a flat cell even.
            let total: f32 = cell.iter().map(|sum| sum + 1e-4).sum();
            for (direction, out) in out.iter_mut().enumerate() {
                let source = if mirrored { (DIRECTIONS * 3 / 2 - direction) % DIRECTIONS } else { direction };
                *out = (((cell[source] + 1e-4) / total).sqrt() * 255.0 + 0.5) as u8;
            }
        }
        let (brightness, sharpness) = exposure(&grey);
        Self {
            values: values.into(),
            resolution: face.eye_distance(framing),
            brightness,
            sharpness,
            coverage: covered / cells.len() as f32,
        }
    }

    /// What makes this face too poor to vouch for, in a model that sees `frame_width` pixels across.
    pub fn flaw(&self, frame_width: usize) -> Option<Flaw> {
        let demand = (frame_width as f32 / WIDTH as f32).min(1.0);
        let flaws = [
            (Flaw::TooSmall, self.resolution < 27.0 * demand),
            (Flaw::TooDark, self.brightness < 25.0),
            (Flaw::CutOff, self.coverage < 0.45),
            (Flaw::Blurred, self.sharpness < 0.215 * demand),
        ];
        flaws.into_iter().find_map(|(flaw, holds)| holds.then_some(flaw))
    }
}

/// A face's gradients, ready to be correlated with another's.
pub struct Likeness {
    values: Features,
    /// The sum of its values, and the root of their squared spread.
    moments: (f32, f32),
    resolution: f32,
}

#[inline(never)]
fn byte_dot(a: &[u8], b: &[u8]) -> f32 {
    let widen = |bytes: &[u8; 16]| [i16x8::from_u8x16_low((*bytes).into()), i16x8::from_u8x16_high((*bytes).into())];
    let pairs = a.as_chunks().0.iter().map(widen).zip(b.as_chunks().0.iter().map(widen));
    pairs.fold(i32x4::ZERO, |sum, (a, b)| sum + a[0].dot(b[0]) + a[1].dot(b[1])).reduce_add() as f32
}

impl Likeness {
    pub fn of(Gradients { values, resolution, .. }: &Gradients) -> Self {
        let sum = byte_dot(values, &[1; LENGTH]);
        Self {
            values: values.clone(),
            resolution: *resolution,
            moments: (sum, (byte_dot(values, values) - sum * sum / LENGTH as f32).max(0.0).sqrt()),
        }
    }

    fn correlation(&self, other: &Self, product: f32) -> f32 {
        (product - self.moments.0 * other.moments.0 / LENGTH as f32) * reciprocal(self.moments.1 * other.moments.1)
    }

    /// The correlation with the other face.
    pub fn with(&self, other: &Self) -> f32 {
        self.correlation(other, byte_dot(&self.values, &other.values))
    }

    fn with_mirrored(&self, other: &Self) -> f32 {
        let (left, right) = other.values.split_at(LENGTH / 2);
        self.correlation(other, byte_dot(&self.values, right) + byte_dot(&self.values[LENGTH / 2..], left))
    }

    /// Whether the two are one photo, perhaps resized, recompressed or mirrored.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        let (small, large) = (self.resolution.min(other.resolution), self.resolution.max(other.resolution));
        // A shrunken copy has lost detail: the more, the fewer pixels it has left.
        let needed = if small < 0.8 * large { 1.0 - 2.9 / small } else { 1.0 };
        // The mesh is not quite symmetric, so a mirror image is framed a little differently.
        self.with(other).max(self.with_mirrored(other) + 0.04) > needed.clamp(0.7, 0.94)
    }
}

/// Brightness and sharpness, from the eyes to the mouth.
fn exposure(grey: &Picture) -> (f32, f32) {
    let (mut sum, mut fine, mut coarse, mut count) = (0, 0, 1, 0);
    for at in (40..104).flat_map(|y| (20..WIDTH - 20).map(move |x| y * WIDTH + x)) {
        let value = |at: usize| i64::from(grey.data[at]);
        let bend = |reach: usize| {
            (4 * value(at)
                - value(at - reach)
                - value(at + reach)
                - value(at - reach * WIDTH)
                - value(at + reach * WIDTH))
            .pow(2)
        };
        (sum, fine, coarse, count) = (sum + value(at), fine + bend(2), coarse + bend(6), count + 1);
    }
    (sum as f32 / count as f32, (fine as f32 / coarse as f32).sqrt())
}

/// `count` weights of a Gaussian, one pixel apart around its centre, that sum to 1.
fn gaussian(sigma: f32, count: usize) -> Vec<f32> {
    let mut weights: Vec<f32> =
        (0..count).map(|i| (-0.5 * ((i as f32 - (count - 1) as f32 / 2.0) / sigma).powi(2)).exp()).collect();
    let total = weights.iter().sum();
    scale(&mut weights, reciprocal(total));
    weights
}

/// A Gaussian blur of a frame. Edge pixels repeat outwards.
fn blur(plane: &[f32], sigma: f32) -> Vec<f32> {
    let radius = (2.5 * sigma).round() as usize;
    let weights = gaussian(sigma, 2 * radius + 1);
    let (mut out, mut line) = (vec![0.0; plane.len()], vec![0.0; WIDTH + 2 * radius]);
    for (y, out) in out.as_chunks_mut().0.iter_mut().enumerate() {
        let row = |tap: usize| &plane[(y + tap).saturating_sub(radius).min(HEIGHT - 1) * WIDTH..];
        line[radius..radius + WIDTH].copy_from_slice(&weighted_row(&weights, row));
        let (first, last) = (line[radius], line[radius + WIDTH - 1]);
        line[..radius].fill(first);
        line[radius + WIDTH..].fill(last);
        *out = weighted_row(&weights, |tap| &line[tap..]);
    }
    out
}

#[inline(never)]
fn weighted_row<'a>(weights: &[f32], row: impl Fn(usize) -> &'a [f32]) -> [f32; WIDTH] {
    let mut sums = [[f32x4::ZERO; 8]; WIDTH / 32];
    for (part, sums) in sums.iter_mut().enumerate() {
        for (tap, &weight) in weights.iter().enumerate() {
            let values = row(tap)[32 * part..][..32].as_chunks().0;
            sums.iter_mut().zip(values).for_each(|(sum, values)| *sum += f32x4::from_array(*values) * weight);
        }
    }
    bytemuck::cast(sums)
}

/// For each pixel, its gradient's direction (0 to 16) and its magnitude against the local mean.
fn directions(plane: &[f32]) -> (Vec<f32>, Vec<f32>) {
    let (mut angles, mut magnitudes) = (Vec::with_capacity(plane.len()), Vec::with_capacity(plane.len()));
    let row = |y: usize| &plane[y.min(HEIGHT - 1) * WIDTH..][..WIDTH];
    let mut line = [0.0; WIDTH + 2];
    for y in 0..HEIGHT {
        line[1..=WIDTH].copy_from_slice(row(y));
        (line[0], line[WIDTH + 1]) = (line[1], line[WIDTH]);
        for x in (0..WIDTH).step_by(4) {
            let four = |values: &[f32]| f32x4::from_array(*values[x..].first_chunk().expect("rows are whole vectors"));
            let (dx, dy) = (four(&line[2..]) - four(&line), four(row(y + 1)) - four(row(y.saturating_sub(1))));
            magnitudes.extend((dx * dx + dy * dy).sqrt().to_array());
            angles.extend((dy.atan2(dx) * (DIRECTIONS as f32 / TAU) + DIRECTIONS as f32).to_array());
        }
    }
    let floor = 0.1 * magnitudes.iter().sum::<f32>() / magnitudes.len() as f32 + 1e-6;
    let local = blur(&magnitudes, 3.0);
    magnitudes.iter_mut().zip(local).for_each(|(magnitude, local)| *magnitude /= local + floor);
    (angles, magnitudes)
}

/// Shares each magnitude between its two nearest directions, and sums them around each cell's centre.
fn pool((angles, magnitudes): &(Vec<f32>, Vec<f32>)) -> Vec<[f32; DIRECTIONS]> {
    // A cell gathers from its own pixels and its two neighbours', along each axis.
    let weights = gaussian(3.0, 3 * PITCH);
    let mut cells = vec![[0.0; DIRECTIONS]; ROWS * COLUMNS];
    for (y, (angles, magnitudes)) in angles.chunks(WIDTH).zip(magnitudes.chunks(WIDTH)).enumerate() {
        let line = pool_row(angles, magnitudes, &weights);
        for row in (y / PITCH).saturating_sub(1)..(y / PITCH + 2).min(ROWS) {
            let weight = weights[y + PITCH - row * PITCH];
            add_scaled(cells[row * COLUMNS..][..COLUMNS].as_flattened_mut(), line[1..].as_flattened(), weight);
        }
    }
    cells
}

/// One row's sums for each column of cells, with a spare column at either end.
#[inline(never)]
fn pool_row(angles: &[f32], magnitudes: &[f32], weights: &[f32]) -> [[f32; DIRECTIONS]; COLUMNS + 2] {
    let mut line = [[0.0; DIRECTIONS]; COLUMNS + 2];
    for (column, (angles, magnitudes)) in angles.chunks(PITCH).zip(magnitudes.chunks(PITCH)).enumerate() {
        // The lanes are the cell to the left, this cell, and the cell to the right.
        let mut sums = [f32x4::ZERO; DIRECTIONS];
        for (x, (&angle, &magnitude)) in angles.iter().zip(magnitudes).enumerate() {
            let spread = f32x4::from_array([weights[x + 2 * PITCH], weights[x + PITCH], weights[x], 0.0]) * magnitude;
            let (lower, upper) = (angle as usize, spread * angle.fract());
            sums[lower % DIRECTIONS] += spread - upper;
            sums[(lower + 1) % DIRECTIONS] += upper;
        }
        for (quarter, &sums) in sums.as_chunks().0.iter().enumerate() {
            for (cell, sum) in line[column..column + 3].iter_mut().zip(f32x4::transpose(sums)) {
                let out = &mut cell.as_chunks_mut().0[quarter];
                *out = (f32x4::from_array(*out) + sum).to_array();
            }
        }
    }
    line
}
