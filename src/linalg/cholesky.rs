//! `A = L Lᵀ` in single precision, solved for many vectors at once on the tile kernel.

use super::{Matrix, dot, float_products};

/// Vectors that share one pass over the factor.
const BATCH: usize = 32;
/// Rows of the factor that are solved for at a time.
const PANEL: usize = 12;

pub struct Cholesky {
    /// Row `i` of `L` holds `i + 1` values.
    lower: Matrix,
    /// `Lᵀ` with both axes reversed, which is lower triangular again: one routine solves both.
    reversed: Matrix,
}

/// Overwrites the first `lower.len()` values of each vector with `L⁻¹` times them.
fn substitute(lower: &[Vec<f32>], vectors: &mut [Vec<f32>]) {
    for batch in vectors.chunks_mut(BATCH) {
        for (panel, done) in lower.chunks(PANEL).zip((0..).step_by(PANEL)) {
            let [solved, rows] = [&*batch, panel].map(|rows| rows.iter().map(|row| &row[..done]).collect::<Vec<_>>());
            for (known, vector) in float_products(&solved, &rows).iter().zip(&mut *batch) {
                finish_panel(panel, known, &mut vector[done..], done);
            }
        }
    }
}

/// Solves the panel's own small triangle. `known` is what the `done` values before it contribute.
#[inline(never)]
fn finish_panel(panel: &[Vec<f32>], known: &[f32], values: &mut [f32], done: usize) {
    for (i, (row, known)) in panel.iter().zip(known).enumerate() {
        let within: f32 = values[..i].iter().zip(&row[done..]).map(|(value, entry)| value * entry).sum();
        values[i] = (values[i] - known - within) / row[done + i];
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
