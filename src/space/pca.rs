//! The face space of both papers: principal components of bytes, centred or standardised.

use super::{Components, Features};
use crate::linalg::{self, BLOCK, Keep, Matrix, Rows, gram, products};

/// Past this many faces, an evenly spread sample of them is fitted: the Gram matrix grows as their square.
const MOST_FITTED: usize = 3000;

/// What is done to a face before it is multiplied.
struct Scaling {
    mean: Vec<f32>,
    /// The mean rounded. Faces less this are exact small integers, and the rest is taken off their products.
    origin: Vec<i16>,
    /// 1 / each value's standard deviation, or 0 for a constant value, when standardising.
    gains: Option<Vec<f32>>,
}

pub struct Pca {
    faces: Vec<Features>,
    scaling: Scaling,
    /// The products of the fitted faces.
    pub gram: Matrix,
    pub components: Components,
}

/// Faces as rows for the integer products.
struct Shifted<'a>(&'a Scaling, &'a [Features]);

impl Rows for Shifted<'_> {
    fn shape(&self) -> (usize, usize) {
        (self.1.len(), self.0.mean.len())
    }

    fn load(&self, row: usize, start: usize, out: &mut [i16]) -> f32 {
        let Self(Scaling { mean, origin, gains }, faces) = self;
        let values = &faces[row][start..];
        let Some(gains) = gains else {
            out.iter_mut()
                .zip(values)
                .zip(&origin[start..])
                .for_each(|((out, &value), origin)| *out = i16::from(value) - origin);
            return 1.0;
        };
        let standardized = &mut [0.0; BLOCK][..out.len()];
        let sources = values.iter().zip(&mean[start..]).zip(&gains[start..]);
        standardized
            .iter_mut()
            .zip(sources)
            .for_each(|(out, ((&value, mean), gain))| *out = (f32::from(value) - mean) * gain);
        linalg::quantize(standardized, out)
    }
}

#[inline(never)]
fn accumulate(sums: &mut [u32], face: &[u8], term: impl Fn(u16) -> u16) {
    sums.iter_mut().zip(face).for_each(|(sum, &value)| *sum += u32::from(term(value.into())));
}

impl Scaling {
    fn of(faces: &[Features], standardize: bool) -> Self {
        let (count, mut sums) = (faces.len() as f64, vec![0; faces[0].len()]);
        faces.iter().for_each(|face| accumulate(&mut sums, face, |value| value));
        let gains = standardize.then(|| {
            let mut squares = vec![0; sums.len()];
            faces.iter().for_each(|face| accumulate(&mut squares, face, |value| value * value));
            let spreads =
                sums.iter().zip(squares).map(|(&sum, squares)| f64::from(squares) - f64::from(sum).powi(2) / count);
            spreads.map(|spread| linalg::reciprocal((spread / (count - 1.0).max(1.0)).sqrt() as f32)).collect()
        });
        let mean: Vec<f32> = sums.iter().map(|&sum| (f64::from(sum) / count) as f32).collect();
        Self { origin: mean.iter().map(|mean| (mean + 0.5) as i16).collect(), mean, gains }
    }
}

impl Pca {
    /// Fits at least one face, and returns the weights of all of them too.
    pub fn fit(all: &[Features], standardize: bool, keep: Keep) -> (Self, Matrix) {
        let count = all.len().min(MOST_FITTED);
        let faces: Vec<Features> = (0..count).map(|i| all[i * all.len() / count].clone()).collect();
        let scaling = Scaling::of(&faces, standardize);
        let gram = gram(&Shifted(&scaling, &faces));
        let (components, weights) = Components::fit(gram.clone(), keep);
        let pca = Self { faces, scaling, gram, components };
        let weights = if count == all.len() { weights } else { pca.project(all) };
        (pca, weights)
    }

    /// Flips the eigenfaces that look like a negative of the mean face, along with these `weights`.
    /// Unlike the solver's signs, these mostly survive a change of gallery.
    pub fn prefer_positives(&mut self, weights: &mut Matrix) {
        let mean = &self.scaling.mean;
        let level = mean.iter().sum::<f32>() / mean.len() as f32;
        let relief = vec![mean.iter().map(|value| value - level).collect::<Vec<f32>>()];
        let likeness = products(&relief, &Shifted(&self.scaling, &self.faces)).remove(0);
        for (index, mixture) in self.components.mixtures.iter_mut().enumerate() {
            if linalg::dot(mixture, &likeness) < 0.0 {
                linalg::scale(mixture, -1.0);
                weights.iter_mut().for_each(|face| face[index] = -face[index]);
            }
        }
    }

    /// Faces × components.
    pub fn project(&self, faces: &[Features]) -> Matrix {
        let project = |faces| {
            self.components.project(products(&Shifted(&self.scaling, faces), &Shifted(&self.scaling, &self.faces)))
        };
        faces.chunks(512).flat_map(project).collect()
    }

    /// The first `count` eigenfaces, formed: unit vectors in the space that was fitted.
    pub fn axes(&self, count: usize) -> Matrix {
        let axis = |index: usize| {
            let mut axis = self.offset(&[vec![0.0; index], vec![1.0]].concat());
            axis.iter_mut().zip(self.scaling.gains.iter().flatten()).for_each(|(value, gain)| *value *= gain);
            axis
        };
        (0..count.min(self.components.variances.len())).map(axis).collect()
    }

    /// Weights on formed eigenfaces, which for many faces and a few components is less work than [`Self::project`].
    pub fn project_onto(&self, axes: &Matrix, faces: &[Features]) -> Matrix {
        products(&Shifted(&self.scaling, faces), axes)
    }

    /// What these weights of the first components add to the mean face, in the features' own units.
    pub fn offset(&self, weights: &[f32]) -> Vec<f32> {
        let mut shares = vec![0.0; self.faces.len()];
        self.components
            .mixtures
            .iter()
            .zip(weights)
            .for_each(|(mixture, &weight)| linalg::add_scaled(&mut shares, mixture, weight));
        let mut sum = vec![0.0; self.scaling.mean.len()];
        self.faces.iter().zip(&shares).for_each(|(face, &share)| linalg::add_scaled_bytes(&mut sum, face, share));
        linalg::add_scaled(&mut sum, &self.scaling.mean, -shares.iter().sum::<f32>());
        sum
    }

    /// The face with these weights of the first components.
    pub fn reconstruct(&self, weights: &[f32]) -> Vec<f32> {
        let mut face = self.offset(weights);
        linalg::add_scaled(&mut face, &self.scaling.mean, 1.0);
        face
    }

    /// A face's squared distance from the mean face, in the units of the weights.
    pub fn energy(&self, face: &[u8]) -> f64 {
        let gain = |at: usize| self.scaling.gains.as_ref().map_or(1.0, |gains| gains[at]);
        face.iter()
            .zip(&self.scaling.mean)
            .enumerate()
            .map(|(at, (&value, mean))| f64::from((f32::from(value) - mean) * gain(at)).powi(2))
            .sum()
    }

    pub fn mean(&self) -> &[f32] {
        &self.scaling.mean
    }
}
