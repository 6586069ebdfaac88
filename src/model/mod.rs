//! From settings to a model that recognizes and verifies, and the pixel eigenfaces that make pictures.

mod calibration;
mod dataset;
mod eigenfaces;
mod matcher;
mod morph;
mod roster;
mod search;
mod settings;
mod verdict;

pub use calibration::{Basis, Doubt, Expectation};
pub use dataset::{Dataset, label};
pub use eigenfaces::{Eigenfaces, Neighbour, Place, Rebuilt, Spectrum, Study};
pub use matcher::Matcher;
pub use morph::{Morph, MorphOptions, Route};
pub use search::{Found, Search, SearchOptions};
pub use settings::{Distance, FeatureKind, Preset, Recipe, Settings};
pub use verdict::{Candidate, Reason, Recognition, Sighting, Verification, compare};

use crate::error::Result;
use crate::gallery::{Gallery, Photo};
use crate::space::Whitening;
use calibration::Calibration;
use std::collections::BTreeMap;
use std::sync::OnceLock;

/// A trained recognizer.
pub struct Model {
    /// What it was fitted to.
    data: Dataset,
    matcher: Matcher,
    /// Who is enrolled now, in the order of the matcher's templates, with their photos.
    enrolled: Vec<(String, Vec<Photo>)>,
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
        let model = Model {
            data,
            matcher,
            enrolled: by_person(self),
            threshold,
            calibration: OnceLock::new(),
            finder: OnceLock::new(),
        };
        model.thresholds(None)?;
        Ok(model)
    }
}

impl Model {
    fn calibration(&self) -> Result<&Calibration> {
        self.calibration.get_or_init(|| Calibration::of(&self.data, &self.matcher)).as_ref().map_err(Clone::clone)
    }

    /// For naming this person, and for verifying them; with no person, for the strictest case.
    fn thresholds(&self, person: Option<usize>) -> Result<[f32; 2]> {
        self.threshold.map_or_else(|| self.calibrated(person), |threshold| Ok([threshold; 2]))
    }

    fn calibrated(&self, person: Option<usize>) -> Result<[f32; 2]> {
        let &Calibration { naming, verifying, basis, .. } = self.calibration()?;
        if basis != Basis::PublicSets {
            return Ok([naming, verifying]);
        }
        let mut limit = naming;
        for person in person.map_or(0..self.enrolled.len(), |person| person..person + 1) {
            let photos = &self.enrolled[person].1;
            let coverage: Result<f32> =
                photos.iter().map(|photo| Ok(photo.record.gradients(&self.data.extractor.framing)?.coverage)).sum();
            let agreement = self.matcher.roster.templates[person].as_ref().map_or(1.0, |template| template.agreement);
            limit = limit.min(calibration::public_threshold(agreement, coverage? / photos.len() as f32));
        }
        Ok([limit; 2])
    }

    /// Uses this threshold from now on, or with `None` the calibrated ones.
    pub fn set_threshold(&mut self, threshold: Option<f64>) -> Result<()> {
        self.threshold = settings::check_threshold(threshold)?;
        Ok(())
    }

    /// The thresholds in use, and the errors to expect of them.
    pub fn expectation(&self) -> Result<Expectation> {
        Ok(self.calibration()?.expectation(self.thresholds(None)?, self.calibrated(None)?[0]))
    }

    /// The photos that look like someone else's.
    pub fn doubts(&self) -> Result<&[Doubt]> {
        Ok(&self.calibration()?.doubts)
    }

    /// The variances along the kept components, descending, over n − 1.
    pub fn eigenvalues(&self) -> Vec<f64> {
        let all = || Whitening::variances(&[&self.data.features[..], &self.data.padding].concat());
        self.matcher.pca().map_or_else(all, |pca| pca.components.variances.clone())
    }

    /// Makes the enrolled people those of `gallery`, by projecting the changed ones into the space as it is.
    /// This takes moments, and serves until a new model is trained.
    pub fn enrol(&mut self, gallery: &Gallery) -> Result<()> {
        let ids = |photos: &[Photo]| photos.iter().map(|photo| photo.record.id()).collect::<Vec<_>>();
        let before: BTreeMap<_, usize> = self.enrolled.iter().map(|(_, photos)| ids(photos)).zip(0..).collect();
        let enrolled = by_person(gallery);
        let kept: Vec<Option<usize>> = enrolled.iter().map(|(_, photos)| before.get(&ids(photos)).copied()).collect();
        let changed = enrolled.iter().enumerate().filter(|&(person, _)| kept[person].is_none());
        let (labels, photos): (Vec<usize>, Vec<&Photo>) =
            changed.flat_map(|(person, (_, photos))| photos.iter().map(move |photo| (person, photo))).unzip();
        let fresh = self.matcher.enrol(&self.data.extractor.of_photos(photos)?, &labels, enrolled.len());
        let old = &mut self.matcher.roster.templates;
        *old = fresh.into_iter().zip(kept).map(|(fresh, kept)| fresh.or_else(|| old[kept?].take())).collect();
        self.enrolled = enrolled;
        Ok(())
    }
}

#[cfg(test)]
mod tests;
