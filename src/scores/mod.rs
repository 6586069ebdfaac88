//! Folds, error rates and curves. Knows only labels and numbers; a smaller distance is a better match.

mod curves;
mod folds;
mod outcomes;

pub use curves::{Histogram, Verifying};
pub use folds::{Groups, Split, calibration_splits, repeated_folds};
pub use outcomes::{Outcome, Rate, Scores, best_threshold, weighted_threshold};

/// The mean and the standard deviation of at least one value.
pub fn mean_and_deviation(values: &[f32]) -> (f32, f32) {
    let mean = values.iter().sum::<f32>() / values.len() as f32;
    let squares: f32 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (mean, (squares / (values.len() - 1).max(1) as f32).sqrt())
}

pub fn sorted(values: impl IntoIterator<Item = f32>) -> Vec<f32> {
    let mut values: Vec<f32> = values.into_iter().collect();
    values.sort_unstable_by(f32::total_cmp);
    values
}

/// The value that `share` of the sorted values lie under.
pub fn quantile(sorted: &[f32], share: f32) -> Option<f32> {
    sorted.get(((sorted.len() as f32 * share) as usize).min(sorted.len().checked_sub(1)?)).copied()
}

#[cfg(test)]
mod tests;
