//! One job: one fit, scored with every variant and every count of components.

use super::Experiment;
use crate::error::{Code, Result, check_range};
use crate::gallery::{Gallery, Photo};
use crate::linalg::{Keep, Matrix};
use crate::model::{Comparison, Dataset, Distance, Matcher, Model, Settings, label};
use crate::scores::{Rate, Scores, Split, best_threshold};
use serde::{Deserialize, Serialize};

/// The counts of components at which accuracy is measured.
pub const COUNTS: [usize; 26] =
    [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 18, 20, 25, 30, 35, 40, 50, 60, 80, 100, 130, 160, 200];
/// A contender that keeps fewer components is fitted with this many, to show what more would do.
const SWEPT: usize = 40;

/// One variant on one split.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trial {
    pub scores: Scores,
    /// The best accuracy on the training photos themselves, and its threshold, if the space has components.
    pub training: Option<(f64, f32)>,
    /// The threshold that training gave each person: for the default space, and for the user's own split.
    pub calibrated: Option<Vec<f32>>,
}

/// What one job found.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct JobResult {
    pub(super) job: usize,
    pub(super) trials: Vec<Trial>,
    /// For the first few of [`COUNTS`]: how many known test photos lie nearest to their own person.
    pub(super) right_by_count: Vec<usize>,
}

impl JobResult {
    /// As plain bytes, to pass between workers.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("memory takes any result")
    }

    /// Reads what [`Self::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        postcard::from_bytes(bytes).map_err(|_| Code::InvalidInput.because("That is not the result of a job."))
    }
}

impl Experiment {
    /// Runs job number `job`.
    pub fn run(&self, job: usize) -> Result<JobResult> {
        check_range("The job", job, 0, self.jobs() - 1)?;
        let (split, (variants, data)) =
            (&self.splits[job / self.contenders.len()], &self.contenders[job % self.contenders.len()]);
        let recipe = variants[0].recipe()?;
        if recipe.is_whitened() {
            let trials = vec![self.try_as_used(split, &variants[0])?];
            return Ok(JobResult { job, trials, right_by_count: Vec::new() });
        }
        let dataset = || {
            let mut data = Dataset::new(&self.gallery, recipe, &self.background)?;
            data.append(&self.own_test).map(|()| data)
        };
        let data = data.get_or_init(dataset).as_ref().map_err(Clone::clone)?;

        let keep = if let Keep::Count(count) = recipe.keep { Keep::Count(count.max(SWEPT)) } else { recipe.keep };
        let (matcher, fitted) = Matcher::fit(data, &split.train, keep);
        let projected = matcher.project(&data.pick(&split.test));
        let score = |photos: &[usize], projected: &Matrix, comparison: Comparison| {
            let mut scores = Scores::default();
            matcher.roster.score(photos, projected, &data.labels, comparison, &mut scores);
            scores
        };
        let comparisons: Vec<Comparison> = variants
            .iter()
            .map(|variant| (variant.distance.unwrap_or(recipe.distance), variant.components.unwrap_or(usize::MAX)))
            .collect();
        let calibrate = || self.train(split, &variants[0])?.naming_thresholds(&comparisons, &self.people);
        let calibrated = (!self.own_test.is_empty()).then(calibrate).transpose()?;
        let trial = |(variant, &comparison): (usize, &Comparison)| {
            let training = fitted.as_ref().and_then(|fitted| {
                let outcomes = score(&split.train, fitted, comparison).outcomes;
                let threshold = best_threshold(outcomes.iter())?;
                Some((Rate::tally(outcomes.iter().map(|outcome| outcome.is_right(threshold))).share(), threshold))
            });
            let calibrated = calibrated.as_ref().map(|all| all[variant].clone());
            Trial { scores: score(&split.test, &projected, comparison), training, calibrated }
        };
        let right_with = |&count: &usize| {
            let scores = score(&split.test, &projected, (recipe.distance, count));
            scores.known().filter(|outcome| outcome.nearest == outcome.person).count()
        };
        let rank = matcher.roster.components().unwrap_or(0);
        let right_by_count = COUNTS.iter().take_while(|&&count| count <= rank).map(right_with).collect();
        Ok(JobResult { job, trials: comparisons.iter().enumerate().map(trial).collect(), right_by_count })
    }

    /// The model that a user would get from a split's training photos, not yet calibrated.
    fn train(&self, split: &Split, settings: &Settings) -> Result<Model> {
        let gallery = Gallery::of(split.train.iter().map(|&photo| self.photo(photo).clone()).collect())?;
        gallery.train(&Settings { threshold: Some(0.0), ..*settings }, &self.background)
    }

    /// Scores that very model, since whether background faces join its fit depends on the split.
    fn try_as_used(&self, split: &Split, settings: &Settings) -> Result<Trial> {
        let (model, mut scores) = (self.train(split, settings)?, Scores::default());
        for numbers in split.test.chunks(256) {
            let photos: Vec<Photo> = numbers.iter().map(|&photo| self.photo(photo).clone()).collect();
            let (labels, rows) = (label(&mut self.people.clone(), &photos), model.measure(&photos, &self.people)?);
            numbers.iter().zip(labels).zip(rows).for_each(|((&photo, person), row)| scores.push(photo, person, &row));
        }
        let calibrated = model.naming_thresholds(&[(Distance::Cosine, usize::MAX)], &self.people)?.pop();
        Ok(Trial { scores, training: None, calibrated })
    }
}
