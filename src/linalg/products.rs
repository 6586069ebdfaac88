//! Every row against every row. The large products run on 16-bit integers, which SIMD multiplies
//! twice as fast as floats: bytes fit them exactly, and floats are rounded block by block.

use super::kernels::{float_tile, integer_tile};
use super::{Matrix, reciprocal};
use std::array::from_fn;
use wide::{f32x4, f32x8, i16x8};

/// Columns multiplied at a time.
pub const BLOCK: usize = 1024;
/// The largest magnitude whose square, summed over a block, fits an `i32`.
const LIMIT: f32 = 1448.0;
/// Rows whose blocks share the second-level cache.
const PANEL: usize = 96;

/// A matrix that can hand out stretches of its rows as integers.
pub trait Rows {
    /// Rows and columns.
    fn shape(&self) -> (usize, usize);
    /// Fills `out` from column `start` with integers within ±1448, and returns what 1 stands for.
    fn load(&self, row: usize, start: usize, out: &mut [i16]) -> f32;
}

/// Rows of integers within ±1448.
pub struct Integers<'a>(pub &'a [Vec<i16>]);

impl Rows for Integers<'_> {
    fn shape(&self) -> (usize, usize) {
        (self.0.len(), self.0.first().map_or(0, Vec::len))
    }

    fn load(&self, row: usize, start: usize, out: &mut [i16]) -> f32 {
        out.copy_from_slice(&self.0[row][start..start + out.len()]);
        1.0
    }
}

/// The columns of [`Integers`], as rows.
pub struct Transposed<'a>(pub &'a [Vec<i16>]);

impl Rows for Transposed<'_> {
    fn shape(&self) -> (usize, usize) {
        (self.0.first().map_or(0, Vec::len), self.0.len())
    }

    fn load(&self, row: usize, start: usize, out: &mut [i16]) -> f32 {
        out.iter_mut().zip(&self.0[start..]).for_each(|(out, source)| *out = source[row]);
        1.0
    }
}

impl Rows for Matrix {
    fn shape(&self) -> (usize, usize) {
        (self.len(), self.first().map_or(0, Vec::len))
    }

    fn load(&self, row: usize, start: usize, out: &mut [i16]) -> f32 {
        quantize(&self[row][start..start + out.len()], out)
    }
}

/// Rounds `values` to integers within ±1448, and returns what 1 stands for.
#[inline(never)]
pub fn quantize(values: &[f32], out: &mut [i16]) -> f32 {
    let (chunks, rest) = values.as_chunks::<8>();
    let peaks = chunks.iter().fold(f32x8::ZERO, |peak, chunk| peak.fast_max(f32x8::from_array(*chunk).abs()));
    let peak = rest.iter().chain(peaks.as_array()).fold(0f32, |peak, value| peak.max(value.abs()));
    let factor = LIMIT * reciprocal(peak);
    // Adding 1.5 × 2²³ leaves a float's nearest integer in its low bits, which beats a conversion.
    const SHIFT: f32 = 12_582_912.0;
    let round = |values: [f32; 4]| {
        let shifted: wide::i32x4 = bytemuck::cast(f32x4::from_array(values) * factor + SHIFT);
        shifted - SHIFT.to_bits() as i32
    };
    let (out_chunks, out_rest) = out[..values.len()].as_chunks_mut::<8>();
    for (out, chunk) in out_chunks.iter_mut().zip(chunks) {
        let [low, high]: [[f32; 4]; 2] = bytemuck::cast(*chunk);
        *out = i16x8::from_i32x8_saturate(bytemuck::cast([round(low), round(high)])).to_array();
    }
    out_rest.iter_mut().zip(rest).for_each(|(out, value)| *out = (value * factor).round() as i16);
    peak / LIMIT
}

/// One block of columns of every row, padded with zeros to whole tiles.
#[derive(Default)]
struct Packed {
    values: Vec<i16>,
    units: Vec<f32>,
    width: usize,
    stride: usize,
}

impl Packed {
    fn fill(&mut self, source: &dyn Rows, start: usize) {
        let (rows, columns) = source.shape();
        let width = BLOCK.min(columns - start);
        self.width = width.next_multiple_of(8);
        // Rows a power of two apart would all compete for the same few cache lines.
        self.stride = self.width + 32;
        self.units.resize(rows.next_multiple_of(4), 0.0);
        self.values.resize(self.units.len() * self.stride, 0);
        for (row, out) in self.values.chunks_mut(self.stride).take(rows).enumerate() {
            self.units[row] = source.load(row, start, &mut out[..width]);
            out[width..].fill(0);
        }
    }

    fn row(&self, row: usize) -> &[i16] {
        &self.values[row * self.stride..][..self.width]
    }
}

/// Adds the products of rows `first` and `first + 1` of `a` with rows `columns` of `b` to `out`.
#[inline(never)]
fn add_strip(out: &mut [Vec<f32>], a: &Packed, first: usize, b: &Packed, columns: std::ops::Range<usize>) {
    for column in columns.step_by(4) {
        let tile = integer_tile(from_fn(|i| b.row(column + i)), [a.row(first), a.row(first + 1)]);
        let units = f32x4::from_array(from_fn(|i| b.units[column + i]));
        for (j, out) in out.iter_mut().enumerate() {
            let sums = wide::i32x4::from_array(tile[j]).round_float() * units * a.units[first + j];
            out[column..].iter_mut().zip(sums.to_array()).for_each(|(out, sum)| *out += sum);
        }
    }
}

/// `a bᵀ`, or with no `b` the part of `a aᵀ` on and under the diagonal.
fn multiply(a: &dyn Rows, b: Option<&dyn Rows>) -> Matrix {
    let (rows, depth) = a.shape();
    let columns = b.map_or(rows, |b| b.shape().0);
    let mut out = vec![vec![0.0; columns]; rows];
    let (mut packed_a, mut packed_b) = (Packed::default(), Packed::default());
    for start in (0..depth).step_by(BLOCK).filter(|_| columns > 0) {
        packed_a.fill(a, start);
        let right = b.map_or(&packed_a, |b| {
            packed_b.fill(b, start);
            &packed_b
        });
        for panel in (0..columns).step_by(PANEL) {
            for (pair, out) in out.chunks_mut(2).enumerate() {
                let end = if b.is_some() { columns } else { columns.min(2 * pair + 2) };
                add_strip(out, &packed_a, 2 * pair, right, panel..end.min(panel + PANEL));
            }
        }
    }
    out
}

/// `a bᵀ`.
pub fn products(a: &dyn Rows, b: &dyn Rows) -> Matrix {
    multiply(a, Some(b))
}

/// `a aᵀ`.
pub fn gram(a: &dyn Rows) -> Matrix {
    let mut out = multiply(a, None);
    for i in 0..out.len() {
        let (above, rest) = out.split_at_mut(i);
        above.iter_mut().zip(&rest[0]).for_each(|(row, &value)| row[i] = value);
    }
    out
}

/// `a bᵀ` in full single precision.
pub fn float_products(a: &[impl AsRef<[f32]>], b: &[impl AsRef<[f32]>]) -> Matrix {
    let (a, b): (Vec<&[f32]>, Vec<&[f32]>) =
        (a.iter().map(AsRef::as_ref).collect(), b.iter().map(AsRef::as_ref).collect());
    let (mut out, depth) = (vec![vec![0.0; b.len()]; a.len()], b.first().map_or(0, |row| row.len()));
    // Twelve rows of 512 columns stay in the first-level cache while all of `a` passes them.
    for (index, panel) in b.chunks(12).enumerate() {
        for start in (0..depth).step_by(512) {
            for (pair, out) in a.chunks(2).zip(out.chunks_mut(2)) {
                add_float_strip(out, 12 * index, pair, panel, start..depth.min(start + 512));
            }
        }
    }
    out
}

#[inline(never)]
fn add_float_strip(
    out: &mut [Vec<f32>],
    first: usize,
    pair: &[&[f32]],
    panel: &[&[f32]],
    columns: std::ops::Range<usize>,
) {
    let pair = [pair[0], pair[pair.len() - 1]].map(|row| &row[columns.clone()]);
    for (four, first) in panel.chunks(4).zip((first..).step_by(4)) {
        let tile = float_tile(from_fn(|i| &four[i.min(four.len() - 1)][columns.clone()]), pair);
        for (out, sums) in out.iter_mut().zip(tile) {
            out[first..].iter_mut().zip(sums).for_each(|(out, sum)| *out += sum);
        }
    }
}
