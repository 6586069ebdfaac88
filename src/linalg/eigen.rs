//! The leading eigenpairs of a positive semi-definite matrix.

use super::tridiagonal::Tridiagonal;
use super::{Matrix, add_scaled, dot, norm, reciprocal, scale};

/// Eigenvalues under this share of the largest are the rounding of single-precision products.
const NOISE: f64 = 1e-6;
/// A Lanczos pair has converged when its residual is this share of its eigenvalue.
const TOLERANCE: f64 = 1e-3;

/// How many eigenpairs to keep. Never more than the rank are kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keep {
    All,
    Count(usize),
    /// The first count whose eigenvalues sum to more than this share of the trace.
    Share(f64),
}

impl Keep {
    /// The count that this asks for among descending `values`, or `None` if they run out first.
    pub fn among(self, values: &[f64], trace: f64) -> Option<usize> {
        match self {
            Keep::All => None,
            Keep::Count(count) => (count <= values.len()).then_some(count),
            Keep::Share(share) => {
                let mut sum = 0.0;
                let last = values.iter().position(|value| {
                    sum += value;
                    share < 1.0 && sum > share * trace
                });
                last.map(|last| last + 1)
            }
        }
    }
}

/// Descending eigenvalues, each with its unit eigenvector.
#[derive(Default)]
pub struct Eigen {
    pub values: Vec<f64>,
    pub vectors: Matrix,
}

/// The eigenvalues that are not noise.
fn significant(reduced: &Tridiagonal) -> Vec<f64> {
    let values = reduced.eigenvalues();
    values.iter().copied().take_while(|&value| value > NOISE * values[0].max(0.0)).collect()
}

/// The non-zero eigenvalues, descending.
pub fn eigenvalues(matrix: &Matrix) -> Vec<f64> {
    significant(&Tridiagonal::new(matrix))
}

/// Reads the lower triangle only.
fn dense(matrix: &Matrix, keep: Keep, trace: f64) -> Eigen {
    let reduced = Tridiagonal::new(matrix);
    let mut values = significant(&reduced);
    values.truncate(keep.among(&values, trace).unwrap_or(usize::MAX));
    Eigen { vectors: reduced.eigenvectors(&values), values }
}

/// Lanczos iteration with full reorthogonalisation. Gives up when it would save no time.
fn lanczos(matrix: &Matrix, keep: Keep, trace: f64) -> Option<Eigen> {
    let size = matrix.len();
    let mut steps = match keep {
        Keep::All => return None,
        Keep::Count(count) => count.min(size) * 5 / 2 + 30,
        Keep::Share(_) if size <= 1000 => return None,
        Keep::Share(_) => 400,
    };
    let mut random = fastrand::Rng::with_seed(0);
    let mut next: Vec<f32> = (0..size).map(|_| random.f32() - 0.5).collect();
    // `projected` is the lower triangle of `basis × matrix × basisᵀ`.
    let (mut basis, mut projected) = (Matrix::new(), Matrix::new());
    while steps < size / 2 {
        while basis.len() < steps {
            let length = norm(&next);
            // The basis has used the matrix up: what is left is rounding.
            if !basis.is_empty() && f64::from(length) <= NOISE * trace {
                return None;
            }
            scale(&mut next, reciprocal(length));
            let image = matrix.iter().map(|row| dot(row, &next)).collect();
            basis.push(std::mem::replace(&mut next, image));
            projected.push(orthogonalize(&mut next, &basis));
        }
        let mut found = dense(&projected, keep, trace);
        let leak = f64::from(norm(&next));
        let residuals = found.vectors.iter().map(|vector| leak * f64::from(vector[steps - 1].abs()));
        let converged =
            residuals.zip(&found.values).take_while(|(residual, value)| *residual <= TOLERANCE * *value).count();
        if keep.among(&found.values[..converged], trace).is_some() {
            for vector in &mut found.vectors {
                let mut full = vec![0.0; size];
                basis.iter().zip(&*vector).for_each(|(axis, &weight)| add_scaled(&mut full, axis, weight));
                *vector = full;
            }
            return Some(found);
        }
        steps += steps / 2;
    }
    None
}

/// Removes the orthonormal `basis` from `vector` and returns how much there was of each axis.
fn orthogonalize(vector: &mut [f32], basis: &Matrix) -> Vec<f32> {
    let mut amounts = vec![0.0; basis.len()];
    // The second pass removes what rounding left.
    for _ in 0..2 {
        for (axis, total) in basis.iter().zip(&mut amounts) {
            let amount = dot(axis, vector);
            add_scaled(vector, axis, -amount);
            *total += amount;
        }
    }
    amounts
}

/// The leading eigenpairs of a symmetric `matrix`. Each vector's largest entry is positive.
pub fn top_eigen(matrix: &Matrix, keep: Keep) -> Eigen {
    let trace: f64 = matrix.iter().enumerate().map(|(i, row)| f64::from(row[i])).sum();
    if trace <= 0.0 {
        return Eigen::default();
    }
    let mut eigen = lanczos(matrix, keep, trace).unwrap_or_else(|| dense(matrix, keep, trace));
    for vector in &mut eigen.vectors {
        let peak = vector.iter().copied().fold(0f32, |peak, value| if value.abs() > peak.abs() { value } else { peak });
        scale(vector, peak.signum());
    }
    eigen
}
