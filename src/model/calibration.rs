//! Thresholds, from faces that the space was not fitted to: refit without some people and some photos, and score those.

use super::dataset::{Dataset, ENOUGH_PEOPLE};
use super::doubts::{Doubt, misfiled, strangers_bound, suspects};
use super::matcher::Matcher;
use super::roster::Comparison;
use super::settings::Distance;
use crate::error::Result;
use crate::scores::{Outcome, Scores, Split, calibration_splits, mean_and_deviation, quantile, sorted};
use serde::Serialize;
use std::collections::BTreeSet;

/// Past this many photos, one round gives scores enough. A space with components takes at most two from 200.
const ONE_ROUND_FROM: usize = 1200;
/// The most photos that a round scores.
const MOST_PROBES: usize = 1000;

/// What the thresholds rest on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    /// The gallery's own people, each held out in turn as a stranger.
    HeldOut,
    /// Too few people, or most under two names: a value measured on public sets, tightened by the people there are.
    PublicSets,
    /// Too few people: the background faces as strangers, tightened by the people that there are.
    Background,
}

pub struct Calibration {
    pub naming: f32,
    pub verifying: f32,
    pub basis: Basis,
    pub doubts: Vec<Doubt>,
    pub scores: Scores,
}

/// The distance `deviations` standard deviations under the mean, but passing no more than `share` of these.
/// Distances that have a floor at zero are skewed, so they are taken as log-normal.
fn lower_tail(distances: &[f32], deviations: f32, share: f32, skewed: bool) -> Option<f32> {
    let observed = quantile(distances, share)?.next_down().max(0.0);
    let (mean, deviation) =
        mean_and_deviation(&distances.iter().map(|&d| if skewed { d.max(1e-9).ln() } else { d }).collect::<Vec<_>>());
    let fitted = mean - deviations * deviation;
    Some(observed.min(if skewed { fitted.exp() } else { fitted.max(0.0) }))
}

/// For naming, which aims at 2% of strangers named, and for verifying, which aims at 1% of impostors accepted.
fn from_own_people(scores: &Scores, people: usize, skewed: bool) -> [Option<f32>; 2] {
    // A few people say little about everyone else, so they need a wider margin.
    let margin = 3.0 / people as f32;
    let strangers = sorted(scores.strangers().map(|outcome| outcome.distance));
    let naming = lower_tail(&strangers, if skewed { 2.0 } else { 2.4 } + margin, 0.02, skewed);
    let verifying = lower_tail(&sorted(scores.impostors()), 2.5 + margin, 0.01, skewed);
    // Where known faces lie well inside, a third of the gap goes to safety: look-alikes make the tail heavy.
    let owners = quantile(&sorted(scores.genuine()), 0.95).filter(|_| scores.known().count() >= 20);
    [naming, verifying].map(|limit| limit.map(|limit| limit.min((2.0 * limit + owners.unwrap_or(limit)) / 3.0)))
}

/// The distance that under 1% of same-camera impostors came within, on public sets with one to six people
/// enrolled. Impostors come nearer to photos that agree (a lone one most) and that fill less of the frame.
pub fn public_threshold(agreement: f32, coverage: f32) -> f32 {
    1.0 - (0.17 * agreement.powf(0.38)).max(0.09) / coverage.max(0.3).powf(0.7)
}

/// The splits that calibration refits to.
fn rounds(data: &Dataset, whole: &Matcher) -> Result<Vec<Split>> {
    let groups = match whole.gram(data) {
        // Where the products are at hand, they tell copies at no cost: a copy's distance is tiny beside its length.
        Some(gram) => data.gallery.groups_by(|a, b| gram[a][b] > 0.49 * (gram[a][a] + gram[b][b])),
        None => data.gallery.groups()?,
    };
    let mut splits = calibration_splits(&groups, if data.labels.len() <= 200 { 8 } else { 5 });
    splits.truncate(match data.labels.len() {
        ONE_ROUND_FROM.. => 1,
        201.. if !data.extractor.recipe.is_whitened() => 2,
        _ => usize::MAX,
    });
    for Split { test, .. } in &mut splits {
        *test = test.iter().copied().step_by(test.len().div_ceil(MOST_PROBES)).collect();
    }
    Ok(splits)
}

impl Calibration {
    /// One for each of `comparisons`, all from the same refits. `whole` was fitted to all of `data`.
    pub fn each(data: &Dataset, whole: &Matcher, comparisons: &[Comparison]) -> Result<Vec<Self>> {
        // One round tests few of the photos, so the likeliest misfits join it. They would skew its rates, and stay apart.
        let suspects = if data.labels.len() >= ONE_ROUND_FROM { suspects(data, whole) } else { Vec::new() };
        let mut all = vec![<[Scores; 2]>::default(); comparisons.len()];
        for Split { mut train, test } in rounds(data, whole)? {
            train.retain(|photo| !suspects.contains(photo));
            let split = Split { train, test: [&test[..], &suspects].concat() };
            let Some((roster, mut projected)) = whole.refit(data, &split) else { continue };
            let projected_suspects = projected.split_off(test.len());
            for ([scores, of_suspects], &by) in all.iter_mut().zip(comparisons) {
                roster.score(&test, &projected, &data.labels, by, scores);
                roster.score(&suspects, &projected_suspects, &data.labels, by, of_suspects);
            }
        }
        let settle =
            |([scores, suspects], &by): ([Scores; 2], _)| Self::of(data, whole, by, scores, &suspects.outcomes);
        Ok(all.into_iter().zip(comparisons).map(settle).collect())
    }

    fn of(data: &Dataset, whole: &Matcher, by: Comparison, all: Scores, suspects: &[Outcome]) -> Self {
        let (recipe, people) = (data.extractor.recipe, data.people.len());
        // One wrong name would pass for a stranger who matches, and push the thresholds under everyone's own photos.
        let bound = recipe.is_whitened().then(|| strangers_bound(&all, people));
        let misfiled = bound.map_or(Vec::new(), |bound| misfiled(&all, bound));
        // Where names are wrong, some go unnoticed. They may tighten it to what is safe for a lone photo, and no more.
        let floor = bound.filter(|_| !misfiled.is_empty()).map(|bound| bound.min(public_threshold(1.0, 1.0)));
        let scores = all.without(&misfiled);
        let [before, left] =
            [&all, &scores].map(|scores| BTreeSet::from_iter(scores.strangers().map(|one| one.person)).len());
        let basis = match (people >= ENOUGH_PEOPLE && 4 * left > before, recipe.is_whitened()) {
            (true, _) => Basis::HeldOut,
            (false, true) => Basis::PublicSets,
            (false, false) => Basis::Background,
        };
        let [naming, verifying] = match basis {
            Basis::HeldOut => from_own_people(&scores, people, !recipe.is_whitened()).map(|own| own.unwrap_or(0.0)),
            // Most people are here twice, which leaves too few strangers, and no limits of their own to fall back on.
            Basis::PublicSets if people >= ENOUGH_PEOPLE => [floor.unwrap_or(public_threshold(1.0, 1.0)); 2],
            // These few strangers only ever tighten each person's `public_threshold`.
            Basis::PublicSets => {
                [quantile(&sorted(scores.strangers().map(|outcome| outcome.distance)), 0.05).unwrap_or(1.0); 2]
            }
            Basis::Background => {
                let rows = whole.measure(&data.outsiders, by).into_iter();
                let nearest = sorted(rows.filter_map(|row| row.into_iter().reduce(f32::min)));
                // One camera makes its strangers far more alike than these: so stay well inside them, and pass no more than owners need.
                let is_squared = matches!(by.0, Distance::Mse | Distance::Cosine);
                let inside = if is_squared { 0.5 } else { 0.7 };
                let limits = [
                    lower_tail(&nearest, 3.0, 0.0, true).map(|limit| inside * limit),
                    quantile(&sorted(scores.genuine()), 0.8),
                ];
                from_own_people(&scores, people, true)
                    .map(|own| limits.into_iter().chain([own]).flatten().reduce(f32::min).unwrap_or(0.0))
            }
        }
        .map(|threshold| threshold.max(floor.unwrap_or(0.0)));

        let ceiling = if basis == Basis::PublicSets { public_threshold(0.5, 1.0) } else { f32::MAX };
        let doubts =
            Doubt::among(&Vec::from_iter(all.known().chain(suspects).chain(&misfiled)), data, naming.min(ceiling));
        Self { naming, verifying, basis, doubts, scores: all }
    }
}
