//! The face space of both papers: principal components, found through the Gram matrix.
//!
//! With centred faces in the rows of `X` and `X Xᵀ = V Λ Vᵀ`, eigenface `i` is `Xᵀ vᵢ / √λᵢ`. So weights
//! follow from products with the faces, pictures are sums of the faces, and no eigenface has to be formed.

use super::Features;
use crate::linalg::{self, Keep, Matrix, Rows, float_products, gram, products, top_eigen};

/// Past this many faces, an evenly spread sample of them is fitted: the Gram matrix grows as their square.
const MOST_FITTED: usize = 3000;

pub struct Pca {
    faces: Vec<Features>,
    mean: Vec<f32>,
    /// The mean rounded. Faces less this are exact small integers, and the rest is taken off their products.
    origin: Vec<i16>,
    /// 1 / each value's standard deviation, or 0 for a constant value, when standardising.
    gains: Option<Vec<f32>>,
    /// For each fitted face, its mean product with all of them, before centring.
    mean_products: Vec<f32>,
    /// Components × fitted faces: each eigenface as a sum of centred faces.
    mixtures: Matrix,
    /// Along the kept components, descending, over n − 1.
    pub variances: Vec<f64>,
    /// Along all components, kept or not.
    pub total_variance: f64,
}

/// Faces as rows for the integer products.
struct Shifted<'a>(&'a Pca, &'a [Features]);

impl Rows for Shifted<'_> {
    fn shape(&self) -> (usize, usize) {
        (self.1.len(), self.0.mean.len())
    }

    fn load(&self, row: usize, start: usize, out: &mut [i16]) -> f32 {
        let (Self(pca, faces), columns) = (self, start..start + out.len());
        let values = &faces[row][columns.clone()];
        let Some(gains) = &pca.gains else {
            out.iter_mut()
                .zip(values)
                .zip(&pca.origin[columns])
                .for_each(|((out, &value), origin)| *out = i16::from(value) - origin);
            return 1.0;
        };
        let standardized = values.iter().zip(&pca.mean[columns.clone()]).zip(&gains[columns]);
        linalg::quantize(
            &standardized.map(|((&value, mean), gain)| (f32::from(value) - mean) * gain).collect::<Vec<_>>(),
            out,
        )
    }
}

#[inline(never)]
fn accumulate(sums: &mut [u32], face: &[u8], term: impl Fn(u16) -> u16) {
    sums.iter_mut().zip(face).for_each(|(sum, &value)| *sum += u32::from(term(value.into())));
}

fn average(values: &[f32]) -> f32 {
    (values.iter().map(|&value| f64::from(value)).sum::<f64>() / values.len() as f64) as f32
}

impl Pca {
    /// Fits at least one face, and returns the weights of all of them too.
    pub fn fit(all: &[Features], standardize: bool, keep: Keep) -> (Self, Matrix) {
        let count = all.len().min(MOST_FITTED);
        let faces: Vec<Features> = (0..count).map(|i| all[i * all.len() / count].clone()).collect();
        let (n, freedom) = (count as f64, (count - 1).max(1) as f64);
        let mut sums = vec![0; faces[0].len()];
        faces.iter().for_each(|face| accumulate(&mut sums, face, |value| value));
        let gains = standardize.then(|| {
            let mut squares = vec![0; sums.len()];
            faces.iter().for_each(|face| accumulate(&mut squares, face, |value| value * value));
            let variances = sums
                .iter()
                .zip(squares)
                .map(|(&sum, squares)| (f64::from(squares) - f64::from(sum).powi(2) / n) / freedom);
            variances.map(|variance| linalg::reciprocal(variance.sqrt() as f32)).collect()
        });
        let mean: Vec<f32> = sums.iter().map(|&sum| (f64::from(sum) / n) as f32).collect();
        let origin = mean.iter().map(|mean| (mean + 0.5) as i16).collect();
        let mut pca = Self {
            faces,
            mean,
            origin,
            gains,
            mean_products: vec![],
            mixtures: vec![],
            variances: vec![],
            total_variance: 0.0,
        };

        let mut matrix = gram(&Shifted(&pca, &pca.faces));
        pca.mean_products = matrix.iter().map(|row| average(row)).collect();
        pca.centre(&mut matrix);
        let eigen = top_eigen(&matrix, keep);
        let roots: Vec<f32> = eigen.values.iter().map(|value| value.sqrt() as f32).collect();
        let weights = (0..count)
            .map(|i| eigen.vectors.iter().zip(&roots).map(|(vector, root)| vector[i] * root).collect())
            .collect();
        pca.total_variance = (0..count).map(|i| f64::from(matrix[i][i])).sum::<f64>() / freedom;
        pca.variances = eigen.values.iter().map(|value| value / freedom).collect();
        pca.mixtures = eigen.vectors;
        pca.mixtures.iter_mut().zip(roots).for_each(|(vector, root)| linalg::scale(vector, 1.0 / root));
        let weights = if count == all.len() { weights } else { pca.project(all) };
        (pca, weights)
    }

    /// Turns products with the fitted faces into products of centred faces.
    fn centre(&self, matrix: &mut Matrix) {
        let grand_mean = average(&self.mean_products);
        for row in matrix {
            let shift = average(row) - grand_mean;
            row.iter_mut().zip(&self.mean_products).for_each(|(value, mean)| *value -= mean + shift);
        }
    }

    /// Faces × components.
    pub fn project(&self, faces: &[Features]) -> Matrix {
        let batches = faces.chunks(512).flat_map(|faces| {
            let mut matrix = products(&Shifted(self, faces), &Shifted(self, &self.faces));
            self.centre(&mut matrix);
            float_products(&matrix, &self.mixtures)
        });
        batches.collect()
    }

    /// The first `count` eigenfaces, formed: unit vectors in the space that was fitted.
    pub fn axes(&self, count: usize) -> Matrix {
        let axis = |index: usize| {
            let mut axis = self.offset(&[vec![0.0; index], vec![1.0]].concat());
            axis.iter_mut().zip(self.gains.iter().flatten()).for_each(|(value, gain)| *value *= gain);
            axis
        };
        (0..count.min(self.variances.len())).map(axis).collect()
    }

    /// Weights on formed eigenfaces, which for many faces and a few components is less work than [`Self::project`].
    pub fn project_onto(&self, axes: &Matrix, faces: &[Features]) -> Matrix {
        products(&Shifted(self, faces), axes)
    }

    /// What these weights of the first components add to the mean face, in the features' own units.
    pub fn offset(&self, weights: &[f32]) -> Vec<f32> {
        let mut shares = vec![0.0; self.faces.len()];
        self.mixtures
            .iter()
            .zip(weights)
            .for_each(|(mixture, &weight)| linalg::add_scaled(&mut shares, mixture, weight));
        let mut sum = vec![0.0; self.mean.len()];
        self.faces.iter().zip(&shares).for_each(|(face, &share)| linalg::add_scaled_bytes(&mut sum, face, share));
        linalg::add_scaled(&mut sum, &self.mean, -shares.iter().sum::<f32>());
        sum
    }

    /// The face with these weights of the first components.
    pub fn reconstruct(&self, weights: &[f32]) -> Vec<f32> {
        let mut face = self.offset(weights);
        linalg::add_scaled(&mut face, &self.mean, 1.0);
        face
    }

    /// A face's squared distance from the mean face, in the units of the weights.
    pub fn energy(&self, face: &[u8]) -> f64 {
        let gain = |at: usize| self.gains.as_ref().map_or(1.0, |gains| gains[at]);
        face.iter()
            .zip(&self.mean)
            .enumerate()
            .map(|(at, (&value, mean))| f64::from((f32::from(value) - mean) * gain(at)).powi(2))
            .sum()
    }

    pub fn mean(&self) -> &[f32] {
        &self.mean
    }
}
