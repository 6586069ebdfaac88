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
    fn fit(faces: Vec<Vec<i16>>, ridge: f32) -> Self {
        let factor = Cholesky::new(smaller_gram(&faces), ridge);
        Self { few_faces: (faces.len() < HALF).then_some(faces), factor, ridge }
    }

    fn squared_lengths(&self, faces: &[Vec<i16>]) -> Vec<f32> {
        let mut solved = match &self.few_faces {
            Some(fitted) => products(&Integers(faces), &Integers(fitted)),
            None => floats(faces),
        };
        self.factor.half_solve(&mut solved);
        let lengths = faces.iter().zip(&solved).map(|(face, solved)| match self.few_faces {
            Some(_) => energy(face) - dot(solved, solved),
            None => self.ridge * dot(solved, solved),
        });
        lengths.collect()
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

pub struct Whitening {
    mean: Mean,
    halves: [Half; 2],
}

impl Whitening {
    /// λ₀ as a share of the mean non-zero eigenvalue.
    pub const KNEE: f64 = 0.2;

    pub fn fit(faces: &[Features]) -> Self {
        let mean = Mean::of(faces);
        let halves = [0, 1].map(|which| mean.half(faces, which));
        let total: f32 = halves.iter().flatten().map(|half| energy(half)).sum();
        // λ₀ is a share of the mean non-zero eigenvalue.
        let ridge = (Self::KNEE as f32 * total / (2 * faces.len().min(HALF)) as f32).max(1.0);
        Self { mean, halves: halves.map(|half| Half::fit(half, ridge)) }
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

    /// The faces, centred and scaled to length 1 in this space.
    pub fn unit_vectors<'a>(&'a self, faces: &'a [Features]) -> impl Iterator<Item = Vec<f32>> + 'a {
        faces.chunks(BATCH).flat_map(|faces| {
            let halves = [0, 1].map(|which| self.mean.half(faces, which));
            let [even, odd] = [0, 1].map(|which| self.halves[which].squared_lengths(&halves[which]));
            (0..faces.len()).map(move |i| {
                let factor = linalg::reciprocal((even[i] + ODD_WEIGHT * odd[i]).max(0.0).sqrt());
                let mut vector = vec![0.0; LENGTH];
                for (out, half) in vector.chunks_mut(HALF).zip(&halves) {
                    out.iter_mut().zip(&half[i]).for_each(|(out, &value)| *out = f32::from(value) * factor);
                }
                vector
            })
        })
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
