//! Verification: genuine against impostor distances.

use super::{Rate, Scores, sorted};
use serde::Serialize;

const BINS: usize = 40;
const ROC_POINTS: usize = 120;

/// How many distances of each kind fall in each of equal bins.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Histogram {
    /// One more than there are bins.
    pub edges: Vec<f32>,
    /// Of photos to their own person.
    pub genuine: Vec<usize>,
    /// Of photos to other people.
    pub impostor: Vec<usize>,
}

/// How well distances tell true claims from false ones.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Verifying {
    /// The two distributions.
    pub histogram: Histogram,
    /// The threshold with the fewest errors in all, counting one false claim for each true one, as the UW report does.
    pub threshold: f32,
    /// At that threshold.
    pub false_accepts: Rate,
    /// At that threshold.
    pub false_rejects: Rate,
    /// The error rate where both kinds are equally common.
    pub equal_error_rate: f64,
    /// `[share of impostors accepted, share of owners accepted]`, as the threshold rises.
    pub roc: Vec<[f64; 2]>,
}

impl Verifying {
    /// `None` without distances of both kinds.
    pub(crate) fn of(scores: &Scores) -> Option<Self> {
        let (genuine, impostor) = (sorted(scores.genuine()), sorted(scores.impostors()));
        let (low, high) = (genuine.first()?.min(*impostor.first()?), genuine.last()?.max(*impostor.last()?));
        let passing = |values: &[f32], threshold: f32| values.partition_point(|&value| value <= threshold);
        let accepted = |threshold: f32| {
            [&impostor, &genuine].map(|values| passing(values, threshold) as f64 / values.len() as f64)
        };
        let best_by = |cost: fn([f64; 2]) -> f64| {
            genuine.iter().copied().min_by(|&a, &b| cost(accepted(a)).total_cmp(&cost(accepted(b))))
        };

        let threshold = best_by(|[impostors, owners]| impostors + 1.0 - owners)?;
        let [impostors, owners] = accepted(best_by(|[impostors, owners]| (impostors + owners - 1.0).abs())?);
        let edges: Vec<f32> =
            (0..BINS).map(|bin| low + (high - low) * bin as f32 / BINS as f32).chain([high]).collect();
        let counts = |values: &[f32]| {
            let under = |edge: usize| if edge == 0 { 0 } else { passing(values, edges[edge]) };
            (0..BINS).map(|bin| under(bin + 1).saturating_sub(under(bin))).collect()
        };
        // Evenly spaced on a logarithmic axis of impostors accepted.
        let cut = |point: usize| {
            impostor[((impostor.len() as f64).powf(point as f64 / ROC_POINTS as f64) as usize).min(impostor.len()) - 1]
        };
        let mut roc: Vec<[f64; 2]> = (0..=ROC_POINTS).map(|point| accepted(cut(point))).collect();
        roc.dedup();
        Some(Self {
            histogram: Histogram { genuine: counts(&genuine), impostor: counts(&impostor), edges },
            threshold,
            false_accepts: Rate::tally(impostor.iter().map(|&distance| distance <= threshold)),
            false_rejects: Rate::tally(genuine.iter().map(|&distance| distance > threshold)),
            equal_error_rate: (impostors + 1.0 - owners) / 2.0,
            roc,
        })
    }
}
