//! From settings to a model that recognizes and verifies, and the pixel eigenfaces that make pictures.

mod calibration;
mod dataset;
mod doubts;
mod eigenfaces;
mod matcher;
mod morph;
mod roster;
mod search;
mod settings;
mod thresholds;
mod verdict;

pub use calibration::Basis;
pub use dataset::{Dataset, label};
pub use doubts::Doubt;
pub use eigenfaces::{Eigenfaces, Neighbour, Place, Rebuilt, Spectrum, Study};
pub use matcher::Matcher;
pub use morph::{Morph, MorphOptions, Route};
pub use roster::Comparison;
pub use search::{Found, Search, SearchOptions};
pub use settings::{Distance, FeatureKind, Preset, Recipe, Settings};
pub use thresholds::Expectation;
pub use verdict::{Candidate, Reason, Recognition, Sighting, Verification, compare};

use crate::error::{Code, Result};
use crate::gallery::{Gallery, Photo};
use crate::linalg::Matrix;
use crate::space::{Features, Whitening};
use calibration::Calibration;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

/// The most photos that `enrol` fits a space for, and the most known faces that keep them company in it.
const MOST_NEW: usize = 600;
const MOST_COMPANY: usize = 400;

/// A trained recognizer.
pub struct Model {
    /// What it was fitted to.
    data: Dataset,
    matcher: Matcher,
    /// Who is enrolled now, in the order of the matcher's templates, with their photos.
    enrolled: Vec<(String, Vec<Photo>)>,
    /// The people whose photos the default space has not been fitted to, in a small space that has.
    newcomers: Option<Matcher>,
    /// For each enrolled person, a threshold of their own that the calibrated ones may not exceed.
    limits: Vec<Option<f32>>,
    /// The caller's own threshold.
    threshold: Option<f32>,
    calibration: OnceLock<Result<Calibration>>,
    finder: OnceLock<Result<search::Finder>>,
}

fn by_person(gallery: &Gallery) -> Vec<(String, Vec<Photo>)> {
    let (people, labels) = gallery.labels();
    let mut enrolled: Vec<_> = people.into_iter().map(|name| (name, Vec::new())).collect();
    gallery.photos().iter().zip(labels).for_each(|(photo, person)| enrolled[person].1.push(photo.clone()));
    enrolled
}

impl Gallery {
    /// Fits a face space, enrols everyone, and calibrates the thresholds unless `settings` has one.
    /// `background` may be empty unless [`Self::needs_background`].
    pub fn train(&self, settings: &Settings, background: &Gallery) -> Result<Model> {
        let recipe = settings.recipe()?;
        let data = Dataset::new(self, recipe, background)?;
        let (matcher, _) = Matcher::fit(&data, &Vec::from_iter(0..data.labels.len()), recipe.keep);
        let threshold = settings::check_threshold(settings.threshold)?;
        let (calibration, finder) = (OnceLock::new(), OnceLock::new());
        let mut model = Model {
            data,
            matcher,
            enrolled: by_person(self),
            newcomers: None,
            limits: Vec::new(),
            threshold,
            calibration,
            finder,
        };
        model.limits = model.personal_limits()?;
        model.thresholds(None)?;
        Ok(model)
    }
}

impl Model {
    fn comparison(&self) -> Comparison {
        (self.data.extractor.recipe.distance, usize::MAX)
    }

    /// From a face to each enrolled person.
    fn distances(&self, features: Features) -> Vec<f32> {
        let matchers = [Some(&self.matcher), self.newcomers.as_ref()].into_iter().flatten();
        let rows = matchers.flat_map(|matcher| matcher.measure(std::slice::from_ref(&features), self.comparison()));
        rows.reduce(|a, b| a.into_iter().zip(b).map(|(a, b)| a.min(b)).collect()).unwrap_or_default()
    }

    /// Photos × `people`: the distances, infinite to those who are not enrolled.
    pub(crate) fn measure(&self, photos: &[Photo], people: &[String]) -> Result<Matrix> {
        let places: BTreeMap<&String, usize> = self.enrolled.iter().map(|(name, _)| name).zip(0..).collect();
        let places: Vec<_> = people.iter().map(|name| places.get(name)).collect();
        let rows = self.matcher.measure(&self.data.extractor.of_photos(photos)?, self.comparison());
        Ok(rows
            .iter()
            .map(|row| places.iter().map(|place| place.map_or(f32::INFINITY, |&at| row[at])).collect())
            .collect())
    }

    /// The variances along the kept components, descending, over n − 1.
    pub fn eigenvalues(&self) -> Vec<f64> {
        let all = || Whitening::variances(&[&self.data.features[..], &self.data.padding].concat());
        self.matcher.pca().map_or_else(all, |pca| pca.components.variances.clone())
    }

    /// Makes the enrolled people those of `gallery` without a refit, which takes moments and serves until the next
    /// training. In the default space, past 600 photos of people with new ones, the new ones wait for that; if someone
    /// has no others, it is an error, and nothing changes.
    pub fn enrol(&mut self, gallery: &Gallery) -> Result<()> {
        let ids = |photos: &[Photo]| photos.iter().map(|photo| photo.record.id()).collect::<Vec<_>>();
        let (fitted, data) = (BTreeSet::from_iter(ids(self.data.gallery.photos())), &self.data);
        // Projected into a space that has never seen their camera, people would match its strangers too.
        let is_new =
            |photos: &[Photo]| data.extractor.recipe.is_whitened() && !ids(photos).iter().all(|id| fitted.contains(id));
        let mut enrolled = by_person(gallery);
        if enrolled.iter().filter(|(_, photos)| is_new(photos)).map(|(_, photos)| photos.len()).sum::<usize>()
            > MOST_NEW
        {
            enrolled.iter_mut().for_each(|(_, photos)| photos.retain(|photo| fitted.contains(&photo.record.id())));
            if enrolled.iter().any(|(_, photos)| photos.is_empty()) {
                return Err(Code::TooLarge.because(format!("Over {MOST_NEW} new photos need a refit. Train again.")));
            }
        }
        let before: BTreeMap<_, usize> = self.enrolled.iter().map(|(_, photos)| ids(photos)).zip(0..).collect();
        let kept: Vec<Option<usize>> = enrolled.iter().map(|(_, photos)| before.get(&ids(photos)).copied()).collect();
        let faces_of = |wanted: &dyn Fn(usize, &[Photo]) -> bool| {
            let chosen = enrolled.iter().enumerate().filter(|(person, (_, photos))| wanted(*person, photos));
            let (labels, photos): (Vec<usize>, Vec<&Photo>) =
                chosen.flat_map(|(person, (_, photos))| photos.iter().map(move |photo| (person, photo))).unzip();
            data.extractor.of_photos(photos).map(|faces| (faces, labels))
        };
        let (faces, labels) = faces_of(&|person, photos| kept[person].is_none() && !is_new(photos))?;
        let changed = self.matcher.enrol(&faces, &labels, enrolled.len());
        let (faces, labels) = faces_of(&|_, photos| is_new(photos))?;
        let known = data
            .padding
            .iter()
            .chain(&data.features)
            .step_by((data.padding.len() + data.features.len()).div_ceil(MOST_COMPANY));
        self.newcomers = (!faces.is_empty())
            .then(|| Matcher::whitened(&faces, &labels, enrolled.len(), &known.cloned().collect::<Vec<_>>()));
        let old = &mut self.matcher.roster.templates;
        *old = changed.into_iter().zip(kept).map(|(changed, kept)| changed.or_else(|| old[kept?].take())).collect();
        self.enrolled = enrolled;
        self.limits = self.personal_limits()?;
        Ok(())
    }
}

#[cfg(test)]
mod tests;
