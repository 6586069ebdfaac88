//! The SIMD inner loops. They are small and never inlined, because V8 leaves a function that is
//! already running in its slow compiler: only a kernel that is called afresh gets the fast one.

use std::array::from_fn;
use wide::{f32x4, i16x8, i32x4};

/// The eight dot products of four rows with two: `result[j][i] = a[i] · b[j]`.
/// Rows are as long as `b[0]`, a multiple of 8, and the sums must fit an `i32`.
#[inline(never)]
pub fn integer_tile(a: [&[i16]; 4], b: [&[i16]; 2]) -> [[i32; 4]; 2] {
    let steps = b[0].len() / 8;
    let a: [_; 4] = from_fn(|i| &a[i].as_chunks::<8>().0[..steps]);
    let b: [_; 2] = from_fn(|j| &b[j].as_chunks::<8>().0[..steps]);
    let mut sums = [[i32x4::ZERO; 4]; 2];
    for step in 0..steps {
        let (first, second) = (i16x8::from_array(b[0][step]), i16x8::from_array(b[1][step]));
        for i in 0..4 {
            let values = i16x8::from_array(a[i][step]);
            sums[0][i] += values.dot(first);
            sums[1][i] += values.dot(second);
        }
    }
    from_fn(|j| {
        let [w, x, y, z] = i32x4::transpose(sums[j]);
        (w + x + y + z).to_array()
    })
}

/// As [`integer_tile`], for rows of any length.
#[inline(never)]
pub fn float_tile(a: [&[f32]; 4], b: [&[f32]; 2]) -> [[f32; 4]; 2] {
    let (length, steps) = (b[0].len(), b[0].len() / 4);
    let wide_a: [_; 4] = from_fn(|i| &a[i].as_chunks::<4>().0[..steps]);
    let wide_b: [_; 2] = from_fn(|j| &b[j].as_chunks::<4>().0[..steps]);
    let mut sums = [[f32x4::ZERO; 4]; 2];
    for step in 0..steps {
        let (first, second) = (f32x4::from_array(wide_b[0][step]), f32x4::from_array(wide_b[1][step]));
        for i in 0..4 {
            let values = f32x4::from_array(wide_a[i][step]);
            sums[0][i] += values * first;
            sums[1][i] += values * second;
        }
    }
    from_fn(|j| {
        let [w, x, y, z] = f32x4::transpose(sums[j]);
        let rest = (steps * 4..length).map(|k| f32x4::from_array(from_fn(|i| a[i][k])) * b[j][k]);
        rest.fold(w + x + y + z, |sum, term| sum + term).to_array()
    })
}

/// The dot product over the length of the shorter vector.
#[inline(never)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let length = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..length].as_chunks::<16>(), b[..length].as_chunks::<16>());
    let mut sums = [f32x4::ZERO; 4];
    for (a, b) in a.iter().zip(b) {
        for ((sum, a), b) in sums.iter_mut().zip(a.as_chunks().0).zip(b.as_chunks().0) {
            *sum += f32x4::from_array(*a) * f32x4::from_array(*b);
        }
    }
    let rest: f32 = a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum();
    (sums[0] + sums[1] + sums[2] + sums[3]).reduce_add() + rest
}

/// `sum += factor × vector`. The compiler vectorises this loop and the next.
#[inline(never)]
pub fn add_scaled(sum: &mut [f32], vector: &[f32], factor: f32) {
    sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += factor * value);
}

/// As [`add_scaled`], from bytes.
#[inline(never)]
pub fn add_scaled_bytes(sum: &mut [f32], vector: &[u8], factor: f32) {
    sum.iter_mut().zip(vector).for_each(|(sum, &value)| *sum += factor * f32::from(value));
}
