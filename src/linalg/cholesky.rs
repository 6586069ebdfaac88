//! `A = L Lᵀ` in single precision, solved for many vectors at once on the tile kernel.

use super::kernels::float_tile;
use super::{Matrix, dot};
use std::array::from_fn;

/// Vectors that share one pass over the factor.
const BATCH: usize = 24;

pub struct Cholesky {
    /// Row `i` of `L` holds `i + 1` values.
    lower: Matrix,
    /// `Lᵀ` with both axes reversed, which is lower triangular again: one routine solves both.
    reversed: Matrix,
}

/// Overwrites the first `lower.len()` values of each vector with `L⁻¹` times them.
fn substitute(lower: &[Vec<f32>], vectors: &mut [Vec<f32>]) {
    for batch in vectors.chunks_mut(BATCH) {
        for (index, pair) in lower.chunks(2).enumerate() {
            batch.chunks_mut(4).for_each(|four| substitute_pair(pair, 2 * index, four));
        }
    }
}

/// Solves for values `done` and `done + 1` of up to four vectors, given those rows of `L`.
#[inline(never)]
fn substitute_pair(pair: &[Vec<f32>], done: usize, four: &mut [Vec<f32>]) {
    let known = float_tile(from_fn(|i| &four[i % four.len()][..done]), from_fn(|j| &pair[j % pair.len()][..done]));
    for (i, vector) in four.iter_mut().enumerate() {
        vector[done] = (vector[done] - known[0][i]) / pair[0][done];
        if let Some(next) = pair.get(1) {
            vector[done + 1] = (vector[done + 1] - known[1][i] - next[done] * vector[done]) / next[done + 1];
        }
    }
}

impl Cholesky {
    /// Factors `matrix + ridge I`, for a positive semi-definite `matrix` and a positive `ridge`.
    pub fn new(mut matrix: Matrix, ridge: f32) -> Self {
        let size = matrix.len();
        for start in (0..size).step_by(BATCH) {
            let (done, rest) = matrix.split_at_mut(start);
            let batch = &mut rest[..BATCH.min(size - start)];
            substitute(done, batch);
            for offset in 0..batch.len() {
                let (before, [row, ..]) = batch.split_at_mut(offset) else { unreachable!() };
                for (j, earlier) in (start..).zip(before) {
                    row[j] = (row[j] - dot(&row[..j], earlier)) / earlier[j];
                }
                let i = start + offset;
                // No pivot is under the ridge but by rounding.
                row[i] = (ridge + (row[i] - dot(&row[..i], row)).max(0.0)).sqrt();
                row.truncate(i + 1);
                row.shrink_to_fit();
            }
        }
        let reversed = (0..size).rev().map(|j| matrix[j..].iter().rev().map(|row| row[j]).collect()).collect();
        Self { lower: matrix, reversed }
    }

    /// `v ← L⁻¹ v`, so that `|v|²` becomes `vᵀ A⁻¹ v`.
    pub fn half_solve(&self, vectors: &mut [Vec<f32>]) {
        substitute(&self.lower, vectors);
    }

    /// `v ← A⁻¹ v`.
    pub fn solve(&self, vectors: &mut [Vec<f32>]) {
        for factor in [&self.lower, &self.reversed] {
            substitute(factor, vectors);
            vectors.iter_mut().for_each(|vector| vector.reverse());
        }
    }
}
