//! A fitted face space with a template for each person: features in, distances out.

use super::dataset::Dataset;
use super::settings::{Distance, FeatureKind};
use crate::linalg::{Keep, Matrix, add_scaled, float_products};
use crate::space::{Features, Pca, Whitening};

enum Space {
    Whitened(Box<Whitening>),
    Components {
        pca: Pca,
        /// What each component's weight is multiplied by, unless the distance is Mahalanobis.
        gains: Vec<f32>,
    },
}

/// What a face is compared with, for one person.
#[derive(Clone)]
pub struct Template {
    values: Vec<f32>,
    /// In the default space, the length of their mean unit vector: 1 for a lone photo, 1/√n for n unlike ones.
    pub agreement: f32,
}

pub struct Matcher {
    space: Space,
    /// For each person, or `None` if they had no photo to enrol.
    pub templates: Vec<Option<Template>>,
}

/// The mean vector of each of `people`.
fn means(vectors: impl IntoIterator<Item = Vec<f32>>, labels: &[usize], people: usize) -> Vec<Option<Template>> {
    let mut counts = vec![0.0; people];
    labels.iter().for_each(|&person| counts[person] += 1.0);
    let mut means = vec![None; people];
    for (vector, &person) in vectors.into_iter().zip(labels) {
        let mean = means[person].get_or_insert_with(|| Template { values: vec![0.0; vector.len()], agreement: 1.0 });
        add_scaled(&mut mean.values, &vector, 1.0 / counts[person]);
    }
    means
}

impl Matcher {
    /// Fits and enrols the photos `train`. Also returns their weights, in a space that has components.
    pub fn fit(data: &Dataset, train: &[usize], keep: Keep) -> (Self, Option<Matrix>) {
        let (recipe, faces) = (data.extractor.recipe, data.pick(train));
        let labels: Vec<usize> = train.iter().map(|&photo| data.labels[photo]).collect();
        let fitted = [&faces[..], &data.padding].concat();
        if recipe.is_whitened() {
            let mut matcher = Self { space: Space::Whitened(Box::new(Whitening::fit(&fitted))), templates: Vec::new() };
            matcher.templates = matcher.enrol(&faces, &labels, data.people.len());
            return (matcher, None);
        }
        let (pca, mut weights) = Pca::fit(&fitted, recipe.standardize, keep);
        weights.truncate(faces.len());
        // Gradients are shrunk as in the default space, which this one cuts short.
        let knee = Whitening::KNEE * pca.total_variance / fitted.len() as f64;
        let gain = |variance: &f64| {
            if recipe.features == FeatureKind::Gradients { (knee / (variance + knee)).sqrt() as f32 } else { 1.0 }
        };
        let space = Space::Components { gains: pca.variances.iter().map(gain).collect(), pca };
        (Self { space, templates: means(weights.clone(), &labels, data.people.len()) }, Some(weights))
    }

    /// Templates for `people` from these faces, in the space as it is.
    pub fn enrol(&self, faces: &[Features], labels: &[usize], people: usize) -> Vec<Option<Template>> {
        match &self.space {
            Space::Components { pca, .. } => means(pca.project(faces), labels, people),
            Space::Whitened(whitening) => {
                let mut templates = means(whitening.unit_vectors(faces), labels, people);
                let lengths = whitening
                    .to_templates(&mut templates.iter_mut().flatten().map(|mean| &mut mean.values).collect::<Vec<_>>());
                templates.iter_mut().flatten().zip(lengths).for_each(|(template, length)| template.agreement = length);
                templates
            }
        }
    }

    pub fn project(&self, faces: &[Features]) -> Matrix {
        match &self.space {
            Space::Whitened(whitening) => whitening.unit_vectors(faces).collect(),
            Space::Components { pca, .. } => pca.project(faces),
        }
    }

    /// Projected faces × people, by the first `components` if the space has any. Infinite for the absent.
    pub fn distances(&self, projected: &[Vec<f32>], distance: Distance, components: usize) -> Matrix {
        let enrolled: Vec<&Vec<f32>> = self.templates.iter().flatten().map(|template| &template.values).collect();
        let compact: Matrix = match &self.space {
            Space::Whitened(_) => {
                let mut cosines = float_products(projected, &enrolled);
                cosines.iter_mut().flatten().for_each(|cosine| *cosine = (1.0 - *cosine).max(0.0));
                cosines
            }
            Space::Components { pca, gains } => {
                let inverse_deviations: Vec<f32> =
                    pca.variances.iter().map(|variance| variance.sqrt().recip() as f32).collect();
                let gains = if distance == Distance::Mahalanobis { &inverse_deviations } else { gains };
                let scaled = |weights: &Vec<f32>| {
                    weights.iter().zip(gains).take(components).map(|(weight, gain)| weight * gain).collect()
                };
                let templates: Matrix = enrolled.into_iter().map(scaled).collect();
                projected
                    .iter()
                    .map(scaled)
                    .map(|probe: Vec<f32>| {
                        templates.iter().map(|template| distance.between(&probe, template)).collect()
                    })
                    .collect()
            }
        };
        let spread = |row: Vec<f32>| {
            let mut row = row.into_iter();
            self.templates
                .iter()
                .map(|template| template.as_ref().and_then(|_| row.next()).unwrap_or(f32::INFINITY))
                .collect()
        };
        compact.into_iter().map(spread).collect()
    }

    /// Each face's distances to everyone, by all components.
    pub fn measure<'a>(&'a self, faces: &'a [Features], distance: Distance) -> impl Iterator<Item = Vec<f32>> + 'a {
        faces.chunks(256).flat_map(move |faces| self.distances(&self.project(faces), distance, usize::MAX))
    }

    /// Its components, unless it is the default space.
    pub fn pca(&self) -> Option<&Pca> {
        if let Space::Components { pca, .. } = &self.space { Some(pca) } else { None }
    }
}
