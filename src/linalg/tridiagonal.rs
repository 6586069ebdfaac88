//! A symmetric eigenproblem in double precision: reduce to tridiagonal form, find every eigenvalue by QL, and
//! then only the wanted vectors by inverse iteration. nalgebra's solver rotates all the vectors in one long
//! function, which took most of a first training.

use super::{Matrix, add_scaled, dot};
use wide::f64x4;

/// Eigenvalues closer than this share of the largest need their vectors made orthogonal.
const CLUSTER: f64 = 1e-7;

pub struct Tridiagonal {
    diagonal: Vec<f64>,
    /// `beside[i]` couples `i` and `i + 1`. The last is 0.
    beside: Vec<f64>,
    /// Each `u` stands for the reflection `I − u uᵀ` of the first `u.len()` coordinates. The shortest comes last.
    reflectors: Matrix,
}

fn wide_dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Adds one row of a lower triangle's share, and its mirror's, to `product = A u`.
#[inline(never)]
fn multiply_row(row: &[f64], u: &[f64], product: &mut [f64]) {
    let (last, mut sums) = (row.len() - 1, f64x4::ZERO);
    let (chunks, factor) = (row[..last].as_chunks().0, u[last]);
    for ((row, u), product) in chunks.iter().zip(u.as_chunks().0).zip(product.as_chunks_mut().0) {
        sums += f64x4::from_array(*row) * f64x4::from_array(*u);
        *product = (f64x4::from_array(*product) + f64x4::from_array(*row) * factor).to_array();
    }
    let done = 4 * chunks.len();
    (done..last).for_each(|at| product[at] += row[at] * factor);
    product[last] += sums.reduce_add() + wide_dot(&row[done..], &u[done..]);
}

/// One row of `A −= u qᵀ + q uᵀ`.
#[inline(never)]
fn update_row(row: &mut [f64], u: &[f64], q: &[f64]) {
    let (u_row, q_row) = (u[row.len() - 1], q[row.len() - 1]);
    row.iter_mut().zip(u).zip(q).for_each(|((value, u), q)| *value -= u_row * q + q_row * u);
}

/// One implicit QL step on an unreduced block.
#[inline(never)]
fn sweep(diagonal: &mut [f64], beside: &mut [f64]) {
    let last = diagonal.len() - 1;
    let ratio = (diagonal[1] - diagonal[0]) / (2.0 * beside[0]);
    let mut bulge = diagonal[last] - diagonal[0] + beside[0] / (ratio + ratio.hypot(1.0).copysign(ratio));
    let (mut sine, mut cosine, mut shift) = (1.0, 1.0, 0.0);
    for i in (0..last).rev() {
        let (across, along) = (sine * beside[i], cosine * beside[i]);
        let radius = (across * across + bulge * bulge).sqrt();
        beside[i + 1] = radius;
        if radius == 0.0 {
            diagonal[i + 1] -= shift;
            beside[last] = 0.0;
            return;
        }
        (sine, cosine) = (across / radius, bulge / radius);
        let below = diagonal[i + 1] - shift;
        let turned = (diagonal[i] - below) * sine + 2.0 * cosine * along;
        shift = sine * turned;
        (diagonal[i + 1], bulge) = (below + shift, cosine * turned - along);
    }
    diagonal[0] -= shift;
    (beside[0], beside[last]) = (bulge, 0.0);
}

impl Tridiagonal {
    /// Householder's reduction. Reads the lower triangle only.
    pub fn new(matrix: &Matrix) -> Self {
        let mut rows: Vec<Vec<f64>> =
            matrix.iter().enumerate().map(|(i, row)| row[..=i].iter().map(|&value| value.into()).collect()).collect();
        let mut reduced =
            Self { diagonal: vec![0.0; rows.len()], beside: vec![0.0; rows.len()], reflectors: Vec::new() };
        while let Some(mut u) = rows.pop() {
            reduced.diagonal[rows.len()] = u.pop().unwrap_or_default();
            let length = wide_dot(&u, &u).sqrt();
            let Some(last) = u.last_mut().filter(|_| length > 1e-100) else { continue };
            reduced.beside[rows.len() - 1] = -length.copysign(*last);
            *last += length.copysign(*last);
            let factor = (length * last.abs()).sqrt().recip();
            u.iter_mut().for_each(|value| *value *= factor);
            let mut q = vec![0.0; u.len()];
            rows.iter().for_each(|row| multiply_row(row, &u, &mut q));
            let half = wide_dot(&u, &q) / 2.0;
            q.iter_mut().zip(&u).for_each(|(q, u)| *q -= half * u);
            rows.iter_mut().for_each(|row| update_row(row, &u, &q));
            reduced.reflectors.push(u.iter().map(|&value| value as f32).collect());
        }
        reduced
    }

    /// What is too small to tell from zero.
    fn negligible(&self) -> f64 {
        f64::EPSILON * self.diagonal.iter().chain(&self.beside).fold(1e-100, |peak: f64, value| peak.max(value.abs()))
    }

    /// Descending.
    pub fn eigenvalues(&self) -> Vec<f64> {
        let (mut diagonal, mut beside, negligible) = (self.diagonal.clone(), self.beside.clone(), self.negligible());
        for first in 0..diagonal.len() {
            // It takes two or three steps; the bound only rules out a hang.
            for _ in 0..60 {
                let length = beside[first..].iter().take_while(|value| value.abs() > negligible).count();
                if length == 0 {
                    break;
                }
                sweep(&mut diagonal[first..=first + length], &mut beside[first..=first + length]);
            }
        }
        diagonal.sort_by(|a, b| b.total_cmp(a));
        diagonal
    }

    /// `x ← (T − shift I)⁻¹ x`.
    #[inline(never)]
    fn solve(&self, shift: f64, negligible: f64, x: &mut [f64]) {
        let (mut ratios, mut before) = (vec![0.0; x.len()], (0.0, 0.0, 0.0));
        for (i, x) in x.iter_mut().enumerate() {
            let (coupling, ratio, solved) = before;
            let pivot = self.diagonal[i] - shift - coupling * ratio;
            let inverse = pivot.abs().max(negligible).copysign(pivot).recip();
            (ratios[i], *x) = (self.beside[i] * inverse, (*x - coupling * solved) * inverse);
            before = (self.beside[i], ratios[i], *x);
        }
        (1..x.len()).rev().for_each(|i| x[i - 1] -= ratios[i - 1] * x[i]);
    }

    /// The unit eigenvectors of the original matrix, for the first of its eigenvalues.
    pub fn eigenvectors(&self, values: &[f64]) -> Matrix {
        let (mut random, negligible) = (fastrand::Rng::with_seed(0), self.negligible());
        let mut found: Vec<Vec<f64>> = Vec::new();
        for &value in values {
            let cluster = values[..found.len()].partition_point(|earlier| earlier - value > CLUSTER * values[0]);
            let mut x: Vec<f64> = self.diagonal.iter().map(|_| random.f64() - 0.5).collect();
            for _ in 0..2 {
                // A shift a little off the eigenvalue treats all the vectors of a repeated one alike.
                self.solve(value + 1e3 * negligible, negligible, &mut x);
                for earlier in &found[cluster..] {
                    let share = wide_dot(earlier, &x);
                    x.iter_mut().zip(earlier).for_each(|(x, earlier)| *x -= share * earlier);
                }
                let factor = wide_dot(&x, &x).sqrt().recip();
                x.iter_mut().for_each(|x| *x *= factor);
            }
            found.push(x);
        }
        let restore = |x: &Vec<f64>| {
            let mut vector: Vec<f32> = x.iter().map(|&value| value as f32).collect();
            for u in self.reflectors.iter().rev() {
                let share = dot(u, &vector);
                add_scaled(&mut vector, u, -share);
            }
            vector
        };
        found.iter().map(restore).collect()
    }
}
