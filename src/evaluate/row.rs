//! Every figure of one set of settings.

use super::Experiment;
use super::job::Trial;
use crate::error::Result;
use crate::model::Settings;
use crate::scores::{Outcome, Rate, Scores, Verifying, best_threshold, weighted_threshold};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

const MOST_RANKS: usize = 20;
const MOST_MISTAKES: usize = 200;

/// The means over one repetition's folds, as Herrero plots them.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct Repetition {
    /// With thresholds chosen on other photos.
    pub accuracy: f64,
    /// With each threshold picked on the fold that it scores, as in the paper.
    pub optimistic: f64,
    /// Those thresholds.
    pub test_threshold: f64,
    /// On the training photos themselves. The default space has none.
    pub train_accuracy: Option<f64>,
    /// The thresholds that were best on them.
    pub train_threshold: Option<f64>,
}

/// How one person fared.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct PersonRow {
    /// Their name.
    pub person: String,
    /// While enrolled: their photos that got their name.
    pub named: Rate,
    /// While enrolled: their photos that lay nearest to them.
    pub nearest_right: Rate,
    /// As a stranger: their photos that got a name.
    pub named_as_stranger: Rate,
}

/// One cell of the confusion matrix, with people by their place in the report's.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct Confusion {
    /// Who it was, or none for a stranger.
    pub person: Option<usize>,
    /// Who it was named, or none for "unknown".
    pub taken_for: Option<usize>,
    /// How often.
    pub count: usize,
}

/// A photo that got a wrong answer.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct Mistake {
    /// The [`key`](crate::Record::key) of its record.
    pub id: String,
    /// Its path.
    pub path: String,
    /// Who it is.
    pub person: String,
    /// Who it lay nearest to.
    pub nearest: String,
    /// Whether it got that name, rather than "unknown".
    pub named: bool,
    /// The place of its own person, from 1, or none if they were a stranger.
    pub rank: Option<usize>,
    /// In how many folds it went wrong this way.
    pub times: usize,
}

/// Every figure of one set of settings. Counts are over all folds; intervals rest on distinct photos.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct Row {
    /// Its contender's place in the options.
    pub contender: usize,
    /// The settings, ready to train with. But for the default space, which calibrates itself, they hold the tuned threshold.
    pub settings: Settings,
    /// Known faces given their name and strangers given none, by thresholds chosen on other photos.
    pub accuracy: Rate,
    /// The same, with each threshold picked on the fold that it scores.
    pub optimistic: f64,
    /// Known faces that lay nearest to their own person.
    pub nearest_right: Rate,
    /// Known faces that got their name.
    pub known_named: Rate,
    /// Strangers that got a name.
    pub strangers_named: Rate,
    /// By repetition.
    pub repetitions: Vec<Repetition>,
    /// The share of known faces whose person is among the nearest 1, 2, 3 and so on.
    pub ranks: Vec<f64>,
    /// `[components, share nearest to their own person]`.
    pub by_components: Vec<[f64; 2]>,
    /// Verification, if there were claims of both kinds.
    pub verifying: Option<Verifying>,
    /// The cells that are not empty.
    pub confusion: Vec<Confusion>,
    /// By person.
    pub by_person: Vec<PersonRow>,
    /// The first 200, wrong names first.
    pub mistakes: Vec<Mistake>,
}

/// An outcome, and the threshold that judges it.
type Judged<'a> = (&'a Outcome, f32);

/// Gives each outcome of a trial a threshold that was chosen without its photo. Known faces share one; the
/// strangers go in two halves, so that each half's threshold has still seen strangers.
fn judge<'a>(trial: &'a Trial, all: &Scores) -> Vec<Judged<'a>> {
    if let Some(calibrated) = &trial.calibrated {
        return trial.scores.outcomes.iter().map(|outcome| (outcome, calibrated[outcome.nearest])).collect();
    }
    let strangers: BTreeMap<usize, usize> =
        trial.scores.strangers().map(|outcome| outcome.person).collect::<BTreeSet<_>>().into_iter().zip(0..).collect();
    let part_of = |outcome: &Outcome| strangers.get(&outcome.person).map_or(0, |place| 1 + place % 2);
    let odds = all.strangers().count() as f64 / all.known().count().max(1) as f64;
    let judge_part = |part: usize| {
        let outcomes = trial.scores.outcomes.iter().filter(move |outcome| part_of(outcome) == part);
        let photos: BTreeSet<usize> = outcomes.clone().map(|outcome| outcome.photo).collect();
        let others: Vec<&Outcome> = all.outcomes.iter().filter(|outcome| !photos.contains(&outcome.photo)).collect();
        // Leaving photos out must not shift the balance of strangers and known faces, which the threshold follows.
        let known = others.iter().filter(|outcome| outcome.own.is_some()).count();
        let weight = odds * known as f64 / (others.len() - known).max(1) as f64;
        let threshold = weighted_threshold(others.into_iter(), weight);
        outcomes.filter_map(move |outcome| Some((outcome, threshold?)))
    };
    (0..3).flat_map(judge_part).collect()
}

fn rate<'a>(cases: impl Iterator<Item = &'a Judged<'a>> + Clone, happened: impl Fn(&Outcome, f32) -> bool) -> Rate {
    let photos: BTreeSet<usize> = cases.clone().map(|(outcome, _)| outcome.photo).collect();
    Rate::tally(cases.map(|&(outcome, threshold)| happened(outcome, threshold))).resting_on(photos.len())
}

/// Known faces named, known faces nearest to their own, and strangers named.
fn rates(judged: &[Judged]) -> [Rate; 3] {
    let of = |known: bool| judged.iter().filter(move |(outcome, _)| outcome.own.is_some() == known);
    let nearest_right = rate(of(true), |outcome, _| outcome.nearest == outcome.person);
    [
        rate(of(true), Outcome::is_right),
        nearest_right,
        rate(of(false), |outcome, threshold| !outcome.is_right(threshold)),
    ]
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

fn repetition(trials: &[(usize, &Trial)], judged: &[Vec<Judged>]) -> Repetition {
    let trials = || trials.iter().map(|(_, trial)| trial);
    let best: Vec<_> = trials()
        .filter_map(|trial| Some((&trial.scores.outcomes, best_threshold(trial.scores.outcomes.iter())?)))
        .collect();
    let optimistic = best
        .iter()
        .map(|(outcomes, threshold)| Rate::tally(outcomes.iter().map(|outcome| outcome.is_right(*threshold))).share());
    Repetition {
        accuracy: rate(judged.iter().flatten(), Outcome::is_right).share(),
        optimistic: mean(optimistic).unwrap_or(0.0),
        test_threshold: mean(best.iter().map(|&(_, threshold)| threshold.into())).unwrap_or(0.0),
        train_accuracy: mean(trials().filter_map(|trial| Some(trial.training?.0))),
        train_threshold: mean(trials().filter_map(|trial| Some(trial.training?.1.into()))),
    }
}

impl Experiment {
    /// `trials` are in order, each with its repetition.
    pub(super) fn row(&self, contender: usize, settings: &Settings, trials: &[(usize, &Trial)]) -> Result<Row> {
        let all = Scores {
            outcomes: trials.iter().flat_map(|(_, trial)| &trial.scores.outcomes).copied().collect(),
            false_claims: trials.iter().flat_map(|(_, trial)| &trial.scores.false_claims).copied().collect(),
        };
        let (mut repetitions, mut judged) = (Vec::new(), Vec::new());
        for trials in trials.chunk_by(|a, b| a.0 == b.0) {
            let own: Vec<_> = trials.iter().map(|(_, trial)| judge(trial, &all)).collect();
            repetitions.push(repetition(trials, &own));
            judged.extend(own.into_iter().flatten());
        }
        judged.sort_by_key(|(outcome, _)| outcome.person);
        let person_row = |judged: &[Judged]| {
            let [named, nearest_right, named_as_stranger] = rates(judged);
            PersonRow { person: self.people[judged[0].0.person].clone(), named, nearest_right, named_as_stranger }
        };
        let mut confusion = BTreeMap::new();
        judged.iter().for_each(|(outcome, threshold)| {
            *confusion.entry((outcome.own.map(|_| outcome.person), outcome.named(*threshold))).or_default() += 1
        });
        let within = |rank: usize| Rate::tally(all.known().map(|outcome| outcome.own.is_some_and(|own| own.0 <= rank)));
        let known_photos: BTreeSet<usize> = all.known().map(|outcome| outcome.photo).collect();
        let ranks = (1..=MOST_RANKS.min(self.people.len())).filter(|_| !known_photos.is_empty());
        let [known_named, _, strangers_named] = rates(&judged);
        let calibrated = trials[0].1.calibrated.iter().flatten().copied().reduce(f32::max);
        // With no strangers, nothing holds a tuned threshold back.
        let tuned = calibrated.or_else(|| all.strangers().next().and(best_threshold(all.outcomes.iter())));
        Ok(Row {
            contender,
            settings: Settings {
                threshold: if settings.recipe()?.is_whitened() { None } else { tuned.map(f64::from) },
                ..*settings
            },
            accuracy: rate(judged.iter(), Outcome::is_right),
            optimistic: mean(repetitions.iter().map(|repetition| repetition.optimistic)).unwrap_or(0.0),
            nearest_right: within(1).resting_on(known_photos.len()),
            known_named,
            strangers_named,
            repetitions,
            ranks: ranks.map(|rank| within(rank).share()).collect(),
            by_components: Vec::new(),
            verifying: Verifying::of(&all),
            confusion: confusion
                .into_iter()
                .map(|((person, taken_for), count)| Confusion { person, taken_for, count })
                .collect(),
            by_person: judged.chunk_by(|a, b| a.0.person == b.0.person).map(person_row).collect(),
            mistakes: self.mistakes(&judged),
        })
    }

    fn mistakes(&self, judged: &[Judged]) -> Vec<Mistake> {
        let mut found = BTreeMap::new();
        for &(outcome, threshold) in judged.iter().filter(|(outcome, threshold)| !outcome.is_right(*threshold)) {
            let (record, named) = (&self.photo(outcome.photo).record, outcome.named(threshold).is_some());
            let [person, nearest] = [outcome.person, outcome.nearest].map(|person| self.people[person].clone());
            let rank = outcome.own.map(|own| own.0);
            let kind = (!named, rank.is_none(), outcome.nearest == outcome.person, outcome.photo, outcome.nearest);
            found
                .entry(kind)
                .or_insert_with(|| Mistake {
                    id: record.key(),
                    path: record.path().into(),
                    person,
                    nearest,
                    named,
                    rank,
                    times: 0,
                })
                .times += 1;
        }
        found.into_values().take(MOST_MISTAKES).collect()
    }
}
