//! Sums jobs up, in an order that does not depend on when or where they ran.

use super::job::COUNTS;
use super::{Experiment, JobResult, Row};
use crate::error::{Code, Result};
use serde::Serialize;
use std::collections::BTreeMap;

/// The results of an evaluation, or of its jobs so far.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Report {
    /// How the scores were obtained, in words.
    pub protocol: String,
    /// Everyone's name.
    pub people: Vec<String>,
    /// The people with too few photos to be tested under their own name.
    pub untested: Vec<String>,
    /// The paths of the test photos that were left out as copies of gallery photos.
    pub copies: Vec<String>,
    /// A row for each variant of each contender that has a result.
    pub rows: Vec<Row>,
    /// The jobs that this rests on.
    pub done: usize,
    /// All jobs.
    pub jobs: usize,
}

impl Experiment {
    /// Sums up any of this experiment's results.
    pub fn report(&self, results: &[JobResult]) -> Result<Report> {
        let results: BTreeMap<usize, &JobResult> = results.iter().map(|result| (result.job, result)).collect();
        if !results.values().all(|result| self.owns(result)) {
            return Err(Code::InvalidInput.because("A result belongs to another experiment."));
        }
        let mut rows = Vec::new();
        for (contender, (variants, _)) in self.contenders.iter().enumerate() {
            let own: Vec<&JobResult> =
                results.values().copied().filter(|result| result.job % self.contenders.len() == contender).collect();
            for (variant, settings) in variants.iter().enumerate().filter(|_| !own.is_empty()) {
                let trials: Vec<_> = own
                    .iter()
                    .map(|result| (result.job / self.contenders.len() / self.folds, &result.trials[variant]))
                    .collect();
                let mut row = self.row(contender, settings, &trials)?;
                let swept =
                    own.iter().map(|result| result.right_by_count.len()).min().filter(|_| variant == 0).unwrap_or(0);
                let right = |at: usize| own.iter().map(|result| result.right_by_count[at]).sum::<usize>() as f64;
                row.by_components =
                    (0..swept).map(|at| [COUNTS[at] as f64, right(at) / row.nearest_right.of.max(1) as f64]).collect();
                rows.push(row);
            }
        }
        let (protocol, people, untested) = (self.protocol.clone(), self.people.clone(), self.untested.clone());
        Ok(Report {
            protocol,
            people,
            untested,
            copies: self.copies.clone(),
            rows,
            done: results.len(),
            jobs: self.jobs(),
        })
    }

    fn owns(&self, result: &JobResult) -> bool {
        let Some(split) = self.splits.get(result.job / self.contenders.len()) else { return false };
        let fits = |trial: &super::job::Trial| {
            let outcomes = trial.scores.outcomes.iter();
            outcomes.clone().map(|outcome| &outcome.photo).eq(&split.test)
                && outcomes.clone().all(|outcome| outcome.person.max(outcome.nearest) < self.people.len())
                && trial.calibrated.as_ref().is_none_or(|thresholds| thresholds.len() == self.people.len())
        };
        result.trials.len() == self.contenders[result.job % self.contenders.len()].0.len()
            && result.trials.iter().all(fits)
    }
}
