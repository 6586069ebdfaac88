//! Which threshold holds for whom.

use super::calibration::{self, Basis, Calibration, Doubt, Expectation};
use super::dataset::{Dataset, ENOUGH_PEOPLE};
use super::{Model, settings};
use crate::error::Result;
use crate::gallery::Photo;
use std::collections::{BTreeMap, BTreeSet};

impl Model {
    pub(super) fn calibration(&self) -> Result<&Calibration> {
        self.calibration.get_or_init(|| Calibration::of(&self.data, &self.matcher)).as_ref().map_err(Clone::clone)
    }

    /// For naming this person, and for verifying them; with no person, for the gallery as a whole.
    pub(super) fn thresholds(&self, person: Option<usize>) -> Result<[f32; 2]> {
        self.threshold.map_or_else(|| self.calibrated(person), |threshold| Ok([threshold; 2]))
    }

    fn calibrated(&self, person: Option<usize>) -> Result<[f32; 2]> {
        let &Calibration { naming, verifying, basis, .. } = self.calibration()?;
        let limits = match person {
            Some(person) => &self.limits[person..=person],
            None if basis == Basis::PublicSets => &self.limits,
            None => &[],
        };
        Ok([naming, verifying].map(|threshold| limits.iter().flatten().copied().fold(threshold, f32::min)))
    }

    /// Faces from one camera resemble each other, so held-out strangers say nothing of someone whose camera they do
    /// not share. In the default space, such a person gets the threshold that public sets gave for a lone one.
    pub(super) fn personal_limits(&self) -> Result<Vec<Option<f32>>> {
        let Dataset { extractor, gallery, people, .. } = &self.data;
        // An image's size, either way up, stands for its camera.
        let camera = |photo: &Photo| {
            let [width, height] = photo.record.source_size();
            (width.min(height), width.max(height))
        };
        let mut users = BTreeMap::<_, BTreeSet<&str>>::new();
        for photo in gallery.photos() {
            users.entry(camera(photo)).or_default().insert(&photo.person);
        }
        let is_rare = |camera: &_| users.get(camera).map_or(0, BTreeSet::len) < ENOUGH_PEOPLE;
        let rare_users: BTreeSet<_> = users.values().filter(|users| users.len() < ENOUGH_PEOPLE).flatten().collect();
        let are_varied = rare_users.len() >= ENOUGH_PEOPLE;
        let limit = |(person, (_, photos)): (usize, &(String, Vec<Photo>))| {
            let mut cameras: Vec<_> = photos.iter().map(camera).collect();
            cameras.sort_unstable();
            // Rare sizes are usual where everyone's photos were cropped or collected. Even there, a repeated one is a camera.
            let stands_out = |same: &[_]| is_rare(&same[0]) && (!are_varied || same.len() > 1 || photos.len() <= 2);
            let newcomer = self.newcomers.as_ref().and_then(|matcher| matcher.roster.templates[person].as_ref());
            if !extractor.recipe.is_whitened()
                || people.len() >= ENOUGH_PEOPLE
                    && newcomer.is_none()
                    && !cameras.chunk_by(PartialEq::eq).any(stands_out)
            {
                return Ok(None);
            }
            let coverage: Result<f32> =
                photos.iter().map(|photo| Ok(photo.record.gradients(&extractor.framing)?.coverage)).sum();
            let agreement =
                newcomer.or(self.matcher.roster.templates[person].as_ref()).map_or(1.0, |template| template.agreement);
            Ok(Some(calibration::public_threshold(agreement, coverage? / photos.len() as f32)))
        };
        self.enrolled.iter().enumerate().map(limit).collect()
    }

    /// Uses this threshold from now on, or with `None` the calibrated ones.
    pub fn set_threshold(&mut self, threshold: Option<f64>) -> Result<()> {
        self.threshold = settings::check_threshold(threshold)?;
        Ok(())
    }

    /// The thresholds in use, and the errors to expect of them.
    pub fn expectation(&self) -> Result<Expectation> {
        let apart = self.limits.iter().flatten().count();
        Ok(self.calibration()?.expectation(self.thresholds(None)?, self.calibrated(None)?[0], apart))
    }

    /// The photos that look like someone else's.
    pub fn doubts(&self) -> Result<&[Doubt]> {
        Ok(&self.calibration()?.doubts)
    }
}
