//! The default face space: every eigenface of the gradients, shrunk by √(λ₀ / (λ + λ₀)), and the rest kept.
//!
//! That is the metric (C + λ₀ I)⁻¹, so a Cholesky factor stands in for the eigenproblem. The fit is to
//! the faces and their mirror images, whose covariance splits into an even half (left + right) and an
//! odd half (left − right). A vector in this space is its even half followed by its odd half.

use super::Features;
use super::gradients::{DIRECTIONS, LENGTH};
use crate::linalg::{self, Cholesky, Integers, Matrix, Transposed, dot, gram, products};

const HALF: usize = LENGTH / 2;
/// How much the odd half counts. A turned head or a light from one side shows mostly there.
pub const ODD_WEIGHT: f32 = 0.4;
/// Faces handled at a time, to bound memory.
const BATCH: usize = 480;

/// One half's metric, `λ (XᵀX + λ I)⁻¹`, for faces in the rows of `X`.
struct Half {
    /// `X`, if it has fewer rows than columns. The factor is then of `X Xᵀ + λ I`, and the metric is
    /// `I − Xᵀ (X Xᵀ + λ I)⁻¹ X`.
    few_faces: Option<Vec<Vec<i16>>>,
    factor: Cholesky,
    ridge: f32,
}

fn smaller_gram(faces: &[Vec<i16>]) -> Matrix {
    if faces.len() < HALF { gram(&Integers(faces)) } else { gram(&Transposed(faces)) }
}

fn floats(faces: &[Vec<i16>]) -> Matrix {
    faces.iter().map(|face| face.iter().map(|&value| value.into()).collect()).collect()
}

impl Half {
    /// Also returns the squared lengths of the first `wanted` faces.
    fn fit(faces: Vec<Vec<i16>>, ridge: f32, wanted: usize) -> (Self, Vec<f32>) {
        let (gram, are_few) = (smaller_gram(&faces), faces.len() < HALF);
        let known_products = are_few.then(|| gram[..wanted].to_vec());
        let mut half = Self { few_faces: None, factor: Cholesky::new(gram, ridge), ridge };
        let lengths = match known_products {
            Some(products) => half.lengths_from(&faces[..wanted], Some(products)),
            // Among so many faces, lengths would be half of the work, and they hardly differ: a sample's mean serves.
            None => {
                let sample = half.lengths_from(
                    &faces.iter().take(wanted).step_by(wanted / 64 + 1).cloned().collect::<Vec<_>>(),
                    None,
                );
                vec![sample.iter().sum::<f32>() / sample.len() as f32; wanted]
            }
        };
        half.few_faces = are_few.then_some(faces);
        (half, lengths)
    }

    fn squared_lengths(&self, faces: &[Vec<i16>]) -> Vec<f32> {
        self.lengths_from(faces, self.few_faces.as_ref().map(|fitted| products(&Integers(faces), &Integers(fitted))))
    }

    /// Squared lengths. With few fitted faces, it takes the faces' `products` with them.
    fn lengths_from(&self, faces: &[Vec<i16>], products: Option<Matrix>) -> Vec<f32> {
        let are_few = products.is_some();
        let mut solved = products.unwrap_or_else(|| floats(faces));
        self.factor.half_solve(&mut solved);
        let squares = solved.iter().map(|solved| dot(solved, solved));
        faces
            .iter()
            .zip(squares)
            .map(|(face, square)| if are_few { energy(face) - square } else { self.ridge * square })
            .collect()
    }

    fn apply(&self, mut vectors: Matrix) -> Matrix {
        if let Some(fitted) = &self.few_faces {
            let mut shares = products(&vectors, &Integers(fitted));
            self.factor.solve(&mut shares);
            let explained = products(&shares, &Transposed(fitted));
            vectors.iter_mut().zip(explained).for_each(|(vector, part)| linalg::add_scaled(vector, &part, -1.0));
        } else {
            self.factor.solve(&mut vectors);
            vectors.iter_mut().for_each(|vector| linalg::scale(vector, self.ridge));
        }
        vectors
    }
}

fn energy(half: &[i16]) -> f32 {
    half.iter().map(|&value| i32::from(value).pow(2)).sum::<i32>() as f32
}

/// The mean face, which is its own mirror image: the mean of both sides' cells.
struct Mean(Vec<i16>);

impl Mean {
    fn of(faces: &[Features]) -> Self {
        let (mut sums, mut counts) = (vec![0u32; HALF], vec![0u32; HALF / DIRECTIONS]);
        for side in faces.iter().flat_map(|face| face.chunks(HALF)) {
            sums.iter_mut().zip(side).for_each(|(sum, &value)| *sum += u32::from(value));
            counts
                .iter_mut()
                .zip(side.as_chunks().0)
                .for_each(|(count, cell)| *count += u32::from(*cell != [0; DIRECTIONS]));
        }
        let counts = counts.iter().flat_map(|&count| [count.max(1); DIRECTIONS]);
        Self(sums.iter().zip(counts).map(|(sum, count)| ((sum + count / 2) / count) as i16).collect())
    }

    /// The centred faces' even (0) or odd (1) halves. A cell outside the photo counts as the mean's,
    /// so that faces do not resemble each other by what they lack.
    fn half(&self, faces: &[Features], which: usize) -> Vec<Vec<i16>> {
        faces.iter().map(|face| self.fold(face, 1 - 2 * which as i16)).collect()
    }

    #[inline(never)]
    fn fold(&self, face: &[u8], sign: i16) -> Vec<i16> {
        let mut out = vec![[0; DIRECTIONS]; HALF / DIRECTIONS];
        for (side, sign) in face.chunks(HALF).zip([1, sign]) {
            for ((out, cell), mean) in out.iter_mut().zip(side.as_chunks().0).zip(self.0.as_chunks::<DIRECTIONS>().0) {
                if *cell != [0; DIRECTIONS] {
                    *out = std::array::from_fn(|i| out[i] + sign * (i16::from(cell[i]) - mean[i]));
                }
            }
        }
        out.into_flattened()
    }
}

/// Whole lengths, from the squared lengths of both halves.
fn lengths([even, odd]: [Vec<f32>; 2]) -> Vec<f32> {
    even.iter().zip(odd).map(|(even, odd)| (even + ODD_WEIGHT * odd).max(0.0).sqrt()).collect()
}

pub struct Whitening {
    mean: Mean,
    halves: [Half; 2],
}

impl Whitening {
    /// λ₀ as a share of the mean non-zero eigenvalue.
    pub const KNEE: f64 = 0.2;

    /// Also returns the lengths of the first `wanted` faces in the space.
    pub fn fit(faces: &[Features], wanted: usize) -> (Self, Vec<f32>) {
        let mean = Mean::of(faces);
        let halves = [0, 1].map(|which| mean.half(faces, which));
        let total: f32 = halves.iter().flatten().map(|half| energy(half)).sum();
        // λ₀ is a share of the mean non-zero eigenvalue.
        let ridge = (Self::KNEE as f32 * total / (2 * faces.len().min(HALF)) as f32).max(1.0);
        let [(even, even_lengths), (odd, odd_lengths)] = halves.map(|half| Half::fit(half, ridge, wanted));
        (Self { mean, halves: [even, odd] }, lengths([even_lengths, odd_lengths]))
    }

    /// The variances of `faces` and their mirror images along their principal components, descending.
    pub fn variances(faces: &[Features]) -> Vec<f64> {
        let mean = Mean::of(faces);
        // Folding doubles squared lengths, as does adding the mirror images. Values are 255ths.
        let unit = 1.0 / (255.0 * 255.0 * (2 * faces.len() - 1) as f64);
        let halves = [0, 1].map(|which| linalg::eigenvalues(&smaller_gram(&mean.half(faces, which))));
        let mut values: Vec<f64> = halves.iter().flatten().map(|value| value * unit).collect();
        values.sort_by(|a, b| b.total_cmp(a));
        values
    }

    /// The faces' lengths in this space, once centred.
    pub fn lengths(&self, faces: &[Features]) -> Vec<f32> {
        faces
            .chunks(BATCH)
            .flat_map(|faces| {
                lengths([0, 1].map(|which| self.halves[which].squared_lengths(&self.mean.half(faces, which))))
            })
            .collect()
    }

    /// A face of this length, centred and scaled to length 1.
    pub fn unit_vector(&self, face: &Features, length: f32) -> Vec<f32> {
        let factor = linalg::reciprocal(length);
        [1, -1].map(|sign| self.mean.fold(face, sign)).concat().iter().map(|&value| f32::from(value) * factor).collect()
    }

    /// Makes each vector's plain dot product with a unit vector their cosine here. Returns the lengths that they had.
    pub fn to_templates(&self, vectors: &mut [&mut Vec<f32>]) -> Vec<f32> {
        let mut lengths = Vec::new();
        for vectors in vectors.chunks_mut(BATCH) {
            let [even, odd] = [0, 1].map(|which| {
                self.halves[which].apply(vectors.iter().map(|vector| vector[which * HALF..][..HALF].to_vec()).collect())
            });
            for ((vector, even), mut odd) in vectors.iter_mut().zip(even).zip(odd) {
                linalg::scale(&mut odd, ODD_WEIGHT);
                let mut template = [even, odd].concat();
                let length = dot(&template, vector).max(0.0).sqrt();
                linalg::scale(&mut template, linalg::reciprocal(length));
                **vector = template;
                lengths.push(length);
            }
        }
        lengths
    }
}
