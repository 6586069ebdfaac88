//! Pixel eigenfaces, to look at: the mean face, the components, reconstructions and is-face.

use super::dataset::{Dataset, Extractor};
use super::settings::{Distance, FeatureKind, Recipe, Settings};
use crate::error::{Code, Result, check_range};
use crate::gallery::{Gallery, Photo, clean_name};
use crate::linalg::{Keep, Matrix, dot, mean_of, reciprocal};
use crate::picture::{Picture, Point, centroid};
use crate::scores::{quantile, sorted};
use crate::space::{Components, Face, Features, Pca};
use serde::{Deserialize, Serialize};
use std::sync::OnceLock;

/// At most this many photos, evenly spread, are fitted, so that a reconstruction takes under a frame.
const MOST_FITTED: usize = 600;
/// Photos that were not fitted get their weights on this many components for the map.
const MAPPED: usize = 24;

/// Where a face lies in the face space.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Place {
    /// Along each component. Missing weights are zero.
    pub weights: Vec<f32>,
    /// Its landmarks in the frame, if it has any.
    pub landmarks: Vec<[f32; 2]>,
}

/// The variance along each component.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Spectrum {
    /// Descending, over n − 1.
    pub eigenvalues: Vec<f64>,
    /// Each one's share of all the variance.
    pub shares: Vec<f64>,
    /// The running sum of the shares.
    pub cumulative: Vec<f64>,
    /// How many components the settings keep; if they keep all, how many hold 95% of the variance.
    pub kept: usize,
    /// How many photos were fitted.
    pub fitted: usize,
    /// On how many components every photo of the gallery has weights.
    pub mapped: usize,
}

/// A face rebuilt from some eigenfaces.
pub struct Rebuilt {
    /// The face as it was framed.
    pub original: Picture,
    /// The mean face plus its share of each eigenface.
    pub picture: Picture,
    /// What is missing, doubled, around mid-grey.
    pub residual: Picture,
    /// The root of the mean squared error, in grey levels.
    pub error: f32,
    /// How unlike a face it is: error × distance from the mean face ÷ its own variance.
    pub score: f32,
    /// The highest score of a face, from faces held out of a fit.
    pub threshold: f32,
    /// Whether the score is within the threshold.
    pub is_face: bool,
}

/// A gallery photo near another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Neighbour {
    /// Its place in the gallery.
    pub photo: usize,
    /// Between their weights.
    pub distance: f32,
}

/// How unlike a face something is, from sums of squares over its pixels: what the eigenfaces leave
/// unexplained, its distance from the mean face, and its spread about its own mean.
/// The error alone would prefer blank walls, which are easy to rebuild.
pub fn unlikeness(unexplained: f32, from_mean: f32, spread: f32, pixels: usize) -> f32 {
    unexplained.max(0.0) * (from_mean / pixels as f32).sqrt() / (spread + pixels as f32)
}

/// What the is-face score of one face needs, at any count of components.
struct Trial {
    weights: Vec<f32>,
    energy: f64,
    spread: f32,
    pixels: usize,
}

impl Trial {
    fn new(pca: &Pca, face: &[u8], weights: Vec<f32>) -> Self {
        let mean = face.iter().map(|&value| f32::from(value)).sum::<f32>() / face.len() as f32;
        let spread = face.iter().map(|&value| (f32::from(value) - mean).powi(2)).sum();
        Self { weights, energy: pca.energy(face), spread, pixels: face.len() }
    }

    fn score(&self, components: usize) -> f32 {
        let explained: f64 = self.weights.iter().take(components).map(|&weight| f64::from(weight).powi(2)).sum();
        unlikeness((self.energy - explained) as f32, self.energy as f32, self.spread, self.pixels)
    }
}

/// A face that is being rebuilt: its pixels and its weights.
pub struct Study {
    features: Features,
    trial: Trial,
}

/// The principal components of a gallery's pixels.
pub struct Eigenfaces {
    /// The photos that were fitted.
    data: Dataset,
    gallery: Gallery,
    pca: Pca,
    fitted_weights: Matrix,
    held_out: OnceLock<Vec<Trial>>,
    map: OnceLock<Result<Matrix>>,
}

impl Gallery {
    /// The eigenfaces of the gallery's pixels, whatever `settings.features` says. They are in colour where the
    /// photos are, unless `settings.color` is set. `background` is as for [`Self::train`].
    pub fn eigenfaces(&self, settings: &Settings, background: &Gallery) -> Result<Eigenfaces> {
        let fitted = self.thinned(MOST_FITTED);
        let has_color =
            || fitted.photos().iter().any(|photo| photo.record.face().is_ok_and(|face| face.picture.channels == 3));
        let recipe = Recipe {
            features: FeatureKind::Pixels,
            color: settings.color.unwrap_or_else(has_color),
            ..settings.recipe()?
        };
        let data = Dataset::framed(&fitted, Extractor::new(self, recipe), background)?;
        let (mut pca, mut fitted_weights) =
            Pca::fit(&[&data.features[..], &data.padding].concat(), recipe.standardize, Keep::All);
        pca.prefer_positives(&mut fitted_weights);
        fitted_weights.truncate(data.features.len());
        Ok(Eigenfaces {
            data,
            gallery: self.clone(),
            pca,
            fitted_weights,
            held_out: OnceLock::new(),
            map: OnceLock::new(),
        })
    }
}

impl Eigenfaces {
    /// The width and height of its pictures.
    pub fn size(&self) -> [usize; 2] {
        self.data.extractor.recipe.size
    }

    /// Its eigenvalues.
    pub fn spectrum(&self) -> Spectrum {
        let Components { variances, total_variance, .. } = &self.pca.components;
        let shares: Vec<f64> = variances.iter().map(|variance| variance / total_variance).collect();
        let cumulative = (1..=shares.len()).map(|count| shares[..count].iter().sum::<f64>().min(1.0)).collect();
        let keep = Some(self.data.extractor.recipe.keep).filter(|&keep| keep != Keep::All).unwrap_or(Keep::Share(0.95));
        let kept = keep.among(variances, *total_variance).unwrap_or(variances.len());
        let fitted = self.data.features.len();
        let mapped = if fitted < self.gallery.photos().len() { shares.len().min(MAPPED) } else { shares.len() };
        Spectrum { eigenvalues: variances.clone(), shares, cumulative, kept, fitted, mapped }
    }

    /// The face with these weights; with none, the mean face.
    pub fn render(&self, weights: &[f32]) -> Picture {
        Picture::from_floats(self.size(), self.values(weights))
    }

    pub(super) fn values(&self, weights: &[f32]) -> Vec<f32> {
        self.pca.reconstruct(weights)
    }

    /// Eigenface `index`, from 0, with its contrast stretched.
    pub fn component(&self, index: usize) -> Result<Picture> {
        let mut weights =
            vec![0.0; check_range("The component", index, 0, self.pca.components.variances.len().saturating_sub(1))?];
        weights.push(1.0);
        let mut values = self.pca.offset(&weights);
        let mean = values.iter().sum::<f32>() / values.len() as f32;
        values.iter_mut().for_each(|value| *value -= mean);
        let gain = 42.0 * reciprocal((dot(&values, &values) / values.len() as f32).sqrt());
        Ok(Picture::from_floats(self.size(), values.iter().map(|value| 128.0 + gain * value)))
    }

    /// The weights of a face that might have been: each is drawn from its component's normal distribution.
    pub fn random_weights(&self, seed: u32) -> Vec<f32> {
        let mut random = fastrand::Rng::with_seed(seed.into());
        let mut normal = || (-2.0 * (1.0 - random.f64()).ln()).sqrt() * (std::f64::consts::TAU * random.f64()).cos();
        // Late components are mostly noise, and large draws look like no one.
        self.pca
            .components
            .variances
            .iter()
            .take(60)
            .map(|variance| (0.8 * normal().clamp(-2.5, 2.5) * variance.sqrt()) as f32)
            .collect()
    }

    /// Projects a face.
    pub fn place(&self, face: &Face) -> Place {
        let landmarks = face.framed_landmarks(&self.data.extractor.framing, self.size());
        Place {
            weights: self.study(face).trial.weights,
            landmarks: landmarks.map(|landmarks| landmarks.0).unwrap_or_default(),
        }
    }

    /// The mean of a person's photos; with no person, the mean face.
    pub fn mean_place(&self, person: Option<&str>) -> Result<Place> {
        let photos: Vec<&Photo> = match person.map(clean_name) {
            Some(name) => self.gallery.photos().iter().filter(|photo| photo.person == name).collect(),
            None => self.data.gallery.photos().iter().collect(),
        };
        if photos.is_empty() {
            return Err(Code::UnknownPerson.because("Nobody in the gallery has that name. Choose one of its people."));
        }
        let extractor = &self.data.extractor;
        let projected =
            if person.is_some() { self.pca.project(&extractor.of_photos(photos.iter().copied())?) } else { Vec::new() };
        let faces =
            photos.iter().map(|photo| Ok(photo.record.face()?.framed_landmarks(&extractor.framing, self.size())));
        let all: Vec<_> = faces.filter_map(Result::transpose).collect::<Result<_>>()?;
        let mean_point = |at: usize| centroid(&all.iter().map(|landmarks| landmarks.0[at]).collect::<Vec<Point>>());
        let landmarks = (0..all.first().map_or(0, |landmarks| landmarks.0.len())).map(mean_point).collect();
        Ok(Place { weights: mean_of(&projected, self.pca.components.variances.len()), landmarks })
    }

    /// Projects a face once, to rebuild it many times.
    pub fn study(&self, face: &Face) -> Study {
        let features = self.data.extractor.of_face(face);
        let weights = self.pca.project(std::slice::from_ref(&features)).remove(0);
        Study { trial: Trial::new(&self.pca, &features, weights), features }
    }

    /// Rebuilds a face from the first `components` eigenfaces.
    pub fn rebuild(&self, Study { features, trial }: &Study, components: usize) -> Rebuilt {
        let values = self.values(&trial.weights[..components.min(trial.weights.len())]);
        let missing: Vec<f32> =
            features.iter().zip(&values).map(|(&original, value)| f32::from(original) - value).collect();
        let scores = sorted(self.held_out().iter().map(|trial| trial.score(components)));
        // Faces from another camera score higher than the gallery's own, hence the margin.
        let (score, threshold) = (trial.score(components), 1.5 * quantile(&scores, 0.98).unwrap_or(0.0));
        Rebuilt {
            original: Picture::from_floats(self.size(), features.iter().map(|&value| value.into())),
            picture: Picture::from_floats(self.size(), values),
            residual: Picture::from_floats(self.size(), missing.iter().map(|gap| 128.0 + 2.0 * gap)),
            error: (dot(&missing, &missing) / missing.len() as f32).sqrt(),
            score,
            threshold,
            is_face: score <= threshold,
        }
    }

    /// Faces that were not fitted: the background's, or else every fifth person, in a fit without them.
    fn held_out(&self) -> &[Trial] {
        self.held_out.get_or_init(|| {
            let trials = |pca: &Pca, faces: &[Features]| {
                faces.iter().zip(pca.project(faces)).map(|(face, weights)| Trial::new(pca, face, weights)).collect()
            };
            let Dataset { labels, people, outsiders, extractor, .. } = &self.data;
            let is_held = |&photo: &usize| if people.len() > 1 { labels[photo] } else { photo } % 5 == 1;
            let (held, rest): (Vec<usize>, Vec<usize>) = (0..labels.len()).partition(is_held);
            match outsiders.is_empty() {
                true => trials(
                    &Pca::fit(&self.data.pick(&rest), extractor.recipe.standardize, Keep::All).0,
                    &self.data.pick(&held),
                ),
                false => trials(&self.pca, outsiders),
            }
        })
    }

    /// The weights of every gallery photo. If not all were fitted, only those of the first 24 components.
    pub fn weights(&self) -> Result<&Matrix> {
        if self.fitted_weights.len() == self.gallery.photos().len() {
            return Ok(&self.fitted_weights);
        }
        let project = || {
            let axes = self.pca.axes(MAPPED);
            let batches = self
                .gallery
                .photos()
                .chunks(256)
                .map(|photos| Ok(self.pca.project_onto(&axes, &self.data.extractor.of_photos(photos)?)));
            Ok(batches.collect::<Result<Vec<Matrix>>>()?.concat())
        };
        self.map.get_or_init(project).as_ref().map_err(Clone::clone)
    }

    /// The `count` gallery photos nearest to photo number `photo`.
    pub fn neighbours(&self, photo: usize, count: usize) -> Result<Vec<Neighbour>> {
        let weights = self.weights()?;
        let own = &weights[check_range("The photo", photo, 0, weights.len() - 1)?];
        let others = weights.iter().enumerate().filter(|&(other, _)| other != photo);
        let mut all: Vec<_> = others
            .map(|(photo, other)| Neighbour { photo, distance: Distance::Euclidean.between(own, other) })
            .collect();
        all.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        all.truncate(count);
        Ok(all)
    }
}
