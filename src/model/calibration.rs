//! Thresholds, from faces that the space was not fitted to: refit without some people and some photos, and score those.

use super::dataset::{Dataset, ENOUGH_PEOPLE};
use super::matcher::Matcher;
use super::settings::Distance;
use crate::error::Result;
use crate::scores::{Rate, Scores, calibration_splits, mean_and_deviation, quantile, sorted};
use serde::Serialize;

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
    /// Too few people: a value measured on public sets, tightened by the people that there are.
    PublicSets,
    /// Too few people: the background faces as strangers, tightened by the people that there are.
    Background,
}

/// A photo that lies nearer to someone else than to the rest of its own person's photos.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Doubt {
    /// The [`key`](crate::Record::key) of the photo's record.
    pub id: String,
    /// Whom it looks like.
    pub looks_like: String,
}

/// The errors that a threshold makes on held-out faces.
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

pub struct Calibration {
    pub naming: f32,
    pub verifying: f32,
    pub basis: Basis,
    pub doubts: Vec<Doubt>,
    scores: Scores,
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
    let verifying = lower_tail(&sorted(scores.impostors.iter().copied()), 2.5 + margin, 0.01, skewed);
    // Where known faces lie well inside, a third of the gap goes to safety: look-alikes make the tail heavy.
    let owners = quantile(&sorted(scores.genuine()), 0.95).filter(|_| scores.known().count() >= 20);
    [naming, verifying].map(|limit| limit.map(|limit| limit.min((2.0 * limit + owners.unwrap_or(limit)) / 3.0)))
}

/// The distance that under 1% of same-camera impostors came within, on public sets with one to six people
/// enrolled. Impostors come nearer to photos that agree (a lone one most) and that fill less of the frame.
pub fn public_threshold(agreement: f32, coverage: f32) -> f32 {
    1.0 - (0.17 * agreement.powf(0.38)).max(0.09) / coverage.max(0.3).powf(0.7)
}

impl Calibration {
    pub fn of(data: &Dataset, whole: &Matcher) -> Result<Self> {
        let (recipe, people, photos) = (data.extractor.recipe, data.people.len(), data.labels.len());
        let groups = match whole.gram(data) {
            // Where the products are at hand, they tell copies at no cost: a copy's distance is tiny beside its length.
            Some(gram) => data.gallery.groups_by(|a, b| gram[a][b] > 0.49 * (gram[a][a] + gram[b][b])),
            None => data.gallery.groups()?,
        };
        let mut splits = calibration_splits(&groups, if photos <= 200 { 8 } else { 5 });
        splits.truncate(match photos {
            ONE_ROUND_FROM.. => 1,
            201.. if !recipe.is_whitened() => 2,
            _ => usize::MAX,
        });
        let mut scores = Scores::default();
        for mut split in splits {
            split.test = split.test.iter().copied().step_by(split.test.len().div_ceil(MOST_PROBES)).collect();
            for (&photo, distances) in split.test.iter().zip(whole.refit_and_measure(data, &split).unwrap_or_default())
            {
                scores.push(photo, data.labels[photo], &distances);
            }
        }

        let basis = match (people >= ENOUGH_PEOPLE && scores.strangers().next().is_some(), recipe.is_whitened()) {
            (true, _) => Basis::HeldOut,
            (false, true) => Basis::PublicSets,
            (false, false) => Basis::Background,
        };
        let [naming, verifying] = match basis {
            Basis::HeldOut => from_own_people(&scores, people, !recipe.is_whitened()).map(|own| own.unwrap_or(0.0)),
            // These few strangers only ever tighten each person's `public_threshold`.
            Basis::PublicSets => {
                [quantile(&sorted(scores.strangers().map(|outcome| outcome.distance)), 0.05).unwrap_or(1.0); 2]
            }
            Basis::Background => {
                let nearest = sorted(
                    whole.measure(&data.outsiders, recipe.distance).filter_map(|row| row.into_iter().reduce(f32::min)),
                );
                // One camera makes its strangers far more alike than these: so stay well inside them, and pass and no more than owners need.
                let is_squared = matches!(recipe.distance, Distance::Mse | Distance::Cosine);
                let inside = if is_squared { 0.5 } else { 0.7 };
                let limits = [
                    lower_tail(&nearest, 3.0, 0.0, true).map(|limit| inside * limit),
                    quantile(&sorted(scores.genuine()), 0.8),
                ];
                from_own_people(&scores, people, true)
                    .map(|own| limits.into_iter().chain([own]).flatten().reduce(f32::min).unwrap_or(0.0))
            }
        };

        let ceiling = if basis == Basis::PublicSets { public_threshold(0.5, 1.0) } else { f32::MAX };
        let mistaken = scores
            .known()
            .filter(|outcome| outcome.nearest != outcome.person && outcome.distance <= naming.min(ceiling));
        let doubts = mistaken.map(|outcome| Doubt {
            id: data.gallery.photos()[outcome.photo].record.key(),
            looks_like: data.people[outcome.nearest].clone(),
        });
        Ok(Self { naming, verifying, basis, doubts: doubts.collect(), scores })
    }

    /// `calibrated` is the naming threshold that holds when the caller sets none.
    pub fn expectation(&self, [naming, verifying]: [f32; 2], calibrated: f32, apart: usize) -> Expectation {
        let Self { scores, basis, .. } = self;
        let nearest = || scores.outcomes.iter().map(|outcome| outcome.distance);
        Expectation {
            threshold: naming,
            verify_threshold: verifying,
            basis: *basis,
            apart,
            range: [nearest().fold(0.8 * calibrated, f32::min), nearest().fold(1.1 * calibrated, f32::max)],
            strangers_named: Rate::tally(scores.strangers().map(|outcome| !outcome.is_right(naming))),
            known_missed: Rate::tally(scores.known().map(|outcome| !outcome.is_right(naming))),
            impostors_accepted: Rate::tally(scores.impostors.iter().map(|&distance| distance <= verifying)),
            owners_rejected: Rate::tally(scores.genuine().map(|distance| distance > verifying)),
        }
    }
}
