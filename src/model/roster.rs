//! A template for each person, and the distances to them.

use super::settings::{Distance, FeatureKind};
use crate::linalg::{Matrix, add_scaled, float_products};
use crate::scores::Scores;
use crate::space::{Components, Whitening};

/// What a face is compared with, for one person.
#[derive(Clone)]
pub struct Template {
    pub values: Vec<f32>,
    /// In the default space, the length of their mean unit vector: 1 for a lone photo, 1/√n for n unlike ones.
    pub agreement: f32,
}

/// For each person, or `None` if they had no photo to enrol.
pub type Templates = Vec<Option<Template>>;

/// The mean vector of each of `people`.
pub fn means(vectors: impl IntoIterator<Item = Vec<f32>>, labels: &[usize], people: usize) -> Templates {
    let mut counts = vec![0.0; people];
    labels.iter().for_each(|&person| counts[person] += 1.0);
    let mut means = vec![None; people];
    for (vector, &person) in vectors.into_iter().zip(labels) {
        let mean = means[person].get_or_insert_with(|| Template { values: vec![0.0; vector.len()], agreement: 1.0 });
        add_scaled(&mut mean.values, &vector, 1.0 / counts[person]);
    }
    means
}

/// One way to use a fit: a distance, on the first so many components if the space has any.
pub type Comparison = (Distance, usize);

pub struct Roster {
    pub templates: Templates,
    /// What each component's weight is multiplied by: usually, and for Mahalanobis. The default space has none.
    pub gains: Option<[Vec<f32>; 2]>,
}

impl Roster {
    /// Of people's mean weights on these components.
    pub fn of_weights(templates: Templates, components: &Components, features: FeatureKind) -> Self {
        // Gradients are shrunk as in the default space, which this one cuts short.
        let knee = Whitening::KNEE * components.total_variance / components.mixtures.first().map_or(1, Vec::len) as f64;
        let usual = |variance: f64| if features == FeatureKind::Gradients { knee / (variance + knee) } else { 1.0 };
        let roots = |square: &dyn Fn(f64) -> f64| {
            components.variances.iter().map(|&variance| square(variance).sqrt() as f32).collect()
        };
        Self { templates, gains: Some([roots(&usual), roots(&f64::recip)]) }
    }

    /// How many components it compares, unless it is of the default space.
    pub fn components(&self) -> Option<usize> {
        self.gains.as_ref().map(|[gains, _]| gains.len())
    }

    /// Adds what becomes of these projected photos to `scores`. `labels` is by photo number.
    pub fn score(&self, photos: &[usize], projected: &Matrix, labels: &[usize], by: Comparison, scores: &mut Scores) {
        let rows = projected.chunks(256).flat_map(|projected| self.distances(projected, by));
        photos.iter().zip(rows).for_each(|(&photo, distances)| scores.push(photo, labels[photo], &distances));
    }

    /// Projected faces × people. Infinite for the absent.
    pub fn distances(&self, projected: &[Vec<f32>], (distance, components): Comparison) -> Matrix {
        let enrolled: Vec<&Vec<f32>> = self.templates.iter().flatten().map(|template| &template.values).collect();
        let compact: Matrix = if let Some(gains) = &self.gains {
            let gains = &gains[usize::from(distance == Distance::Mahalanobis)];
            let scaled = |weights: &Vec<f32>| {
                weights.iter().zip(gains).take(components).map(|(weight, gain)| weight * gain).collect()
            };
            let templates: Matrix = enrolled.into_iter().map(scaled).collect();
            let to_all =
                |probe: Vec<f32>| templates.iter().map(|template| distance.between(&probe, template)).collect();
            projected.iter().map(scaled).map(to_all).collect()
        } else {
            let mut cosines = float_products(projected, &enrolled);
            cosines.iter_mut().flatten().for_each(|cosine| *cosine = (1.0 - *cosine).max(0.0));
            cosines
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
}
