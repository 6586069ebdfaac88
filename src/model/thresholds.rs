//! Which threshold holds for whom.

use super::calibration::{self, Basis, Calibration};
use super::dataset::{Dataset, ENOUGH_PEOPLE};
use super::{Comparison, Doubt, Model, settings};
use crate::error::Result;
use crate::gallery::Photo;
use crate::linalg::Matrix;
use crate::scores::{Outcome, Rate};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// The errors that the thresholds in use, people's own included, make on held-out faces.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Expectation {
    /// The greatest distance that names someone.
    pub threshold: f32,
    /// The greatest distance that verifies a claim.
    pub verify_threshold: f32,
    /// What the calibrated thresholds rest on.
    pub basis: Basis,
    /// How many people have a stricter threshold of their own, because too few others share their camera.
    pub apart: usize,
    /// The thresholds worth trying.
    pub range: [f32; 2],
    /// Photos of held-out people that got a name.
    pub strangers_named: Rate,
    /// Held-out photos of enrolled people that did not get their own name.
    pub known_missed: Rate,
    /// False claims that were accepted.
    pub impostors_accepted: Rate,
    /// True claims that were rejected.
    pub owners_rejected: Rate,
}

/// The caller's `threshold`, for someone whose `limit` is stricter than the `calibrated` one: stricter by as much.
fn moved(threshold: f32, calibrated: f32, limit: f32) -> f32 {
    (threshold - (calibrated - limit).max(0.0)).max(0.0)
}

impl Model {
    pub(super) fn calibration(&self) -> Result<&Calibration> {
        let calibrate = || Ok(Calibration::each(&self.data, &self.matcher, &[self.comparison()])?.remove(0));
        self.calibration.get_or_init(calibrate).as_ref().map_err(Clone::clone)
    }

    /// Each of these people's own limit: infinite if they have none, or are not enrolled.
    fn limits_of(&self, people: &[String]) -> Vec<f32> {
        let names = self.enrolled.iter().map(|(name, _)| name);
        let limits: BTreeMap<_, _> =
            names.zip(&self.limits).filter_map(|(name, &limit)| Some((name, limit?))).collect();
        people.iter().map(|name| limits.get(name).copied().unwrap_or(f32::INFINITY)).collect()
    }

    /// Comparisons × people: the calibrated thresholds for naming, had the model compared in that way.
    pub(crate) fn naming_thresholds(&self, comparisons: &[Comparison], people: &[String]) -> Result<Matrix> {
        let (calibrations, limits) =
            (Calibration::each(&self.data, &self.matcher, comparisons)?, self.limits_of(people));
        Ok(calibrations.iter().map(|one| limits.iter().map(|limit| limit.min(one.naming)).collect()).collect())
    }

    /// For naming this person, and for verifying them; with no person, for the gallery as a whole.
    pub(super) fn thresholds(&self, person: Option<usize>) -> Result<[f32; 2]> {
        match (self.threshold, person.and_then(|person| self.limits[person])) {
            (None, _) => self.calibrated(person),
            (Some(threshold), None) => Ok([threshold; 2]),
            (Some(threshold), Some(limit)) => Ok([moved(threshold, self.calibrated(None)?[0], limit); 2]),
        }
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
        let &Calibration { naming, verifying, basis, ref scores, .. } = self.calibration()?;
        let limits = self.limits_of(&self.data.people);
        let ([threshold, verify_threshold], [calibrated, _]) = (self.thresholds(None)?, self.calibrated(None)?);
        let in_use = |general: f32, person: usize| {
            self.threshold.map_or(general.min(limits[person]), |own| moved(own, calibrated, limits[person]))
        };
        let is_wrong = |outcome: &Outcome| !outcome.is_right(in_use(naming, outcome.nearest));
        let passes = |claimed: usize, distance: f32| distance <= in_use(verifying, claimed);
        let true_claims = scores.outcomes.iter().filter_map(|outcome| Some((outcome.person, outcome.own?.1)));
        let nearest = || scores.outcomes.iter().map(|outcome| outcome.distance);
        Ok(Expectation {
            threshold,
            verify_threshold,
            basis,
            apart: self.limits.iter().flatten().count(),
            range: [nearest().fold(0.8 * calibrated, f32::min), nearest().fold(1.1 * calibrated, f32::max)],
            strangers_named: Rate::tally(scores.strangers().map(is_wrong)),
            known_missed: Rate::tally(scores.known().map(is_wrong)),
            impostors_accepted: Rate::tally(
                scores.false_claims.iter().map(|&([_, claimed], distance)| passes(claimed, distance)),
            ),
            owners_rejected: Rate::tally(true_claims.map(|(person, distance)| !passes(person, distance))),
        })
    }

    /// The photos that look like someone else's.
    pub fn doubts(&self) -> Result<&[Doubt]> {
        Ok(&self.calibration()?.doubts)
    }
}
