//! Products, Cholesky factors and eigenproblems. A matrix is a list of rows.

mod cholesky;
mod eigen;
mod kernels;
mod products;
mod tridiagonal;

pub use cholesky::Cholesky;
pub use eigen::{Keep, eigenvalues, top_eigen};
pub use kernels::{add_scaled, add_scaled_bytes, dot, integer_tile};
pub use products::{BLOCK, Integers, Rows, Transposed, float_products, gram, products, quantize};

/// Row-major.
pub type Matrix = Vec<Vec<f32>>;

pub fn norm(vector: &[f32]) -> f32 {
    dot(vector, vector).sqrt()
}

/// 1 / `value`, and 0 where that would not be finite.
pub fn reciprocal(value: f32) -> f32 {
    if value > f32::MIN_POSITIVE { 1.0 / value } else { 0.0 }
}

pub fn scale(vector: &mut [f32], factor: f32) {
    vector.iter_mut().for_each(|value| *value *= factor);
}

/// The mean of vectors of `length` values; zeros if there are none.
pub fn mean_of<'a>(vectors: impl IntoIterator<Item = &'a Vec<f32>>, length: usize) -> Vec<f32> {
    let (mut sum, mut count) = (vec![0.0; length], 0.0);
    for vector in vectors {
        add_scaled(&mut sum, vector, 1.0);
        count += 1.0;
    }
    scale(&mut sum, reciprocal(count));
    sum
}

#[cfg(test)]
mod tests;
