//! Photos that may be filed under the wrong name.

use super::dataset::Dataset;
use super::matcher::Matcher;
use crate::scores::{Outcome, Scores, quantile, sorted};
use serde::Serialize;
use std::collections::BTreeMap;

/// One photo in this many may be a suspect. Holding more out would change what the thresholds rest on.
const SUSPECT_ONE_IN: usize = 25;

/// In the default space, a cosine that under 1% of same-camera strangers reach.
const SAME_PERSON: f32 = 0.2;
/// One that about half of people's own photos reach on public sets. It stands in where nobody has two to compare.
const OWN_PHOTO: f32 = 0.3;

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

impl Doubt {
    /// Those of these held-out photos that would get someone else's name, each once.
    pub(super) fn among<'a>(outcomes: impl Iterator<Item = &'a Outcome>, data: &Dataset, threshold: f32) -> Vec<Self> {
        let mistaken = outcomes.filter(|outcome| outcome.named(threshold).is_some_and(|name| name != outcome.person));
        let mistaken: BTreeMap<usize, usize> = mistaken.map(|outcome| (outcome.photo, outcome.nearest)).collect();
        let doubt = |(photo, other): (usize, usize)| Self {
            id: data.gallery.photos()[photo].record.key(),
            looks_like: data.people[other].clone(),
        };
        mistaken.into_iter().map(doubt).collect()
    }
}

/// In the default space, the outcomes that a wrong name explains better than a likeness does: the photo lies far
/// nearer to someone else than strangers do, and nearer than to its own person, or if it has none to compare with,
/// as near as people's own photos lie.
pub fn misfiled(scores: &Scores, people: usize) -> Vec<Outcome> {
    // Where faces are poor, all strangers are near. Two people may be one, and then give no measure of that.
    let usual = quantile(&sorted(scores.strangers().map(|outcome| outcome.distance)), 0.75).filter(|_| people > 2);
    let within = 1.0 - SAME_PERSON.max(3.0 * (1.0 - usual.unwrap_or(1.0)));
    let to_own: BTreeMap<usize, f32> = scores.known().filter_map(|one| Some((one.photo, one.own?.1))).collect();
    let to_most = quantile(&sorted(scores.genuine()), 0.9).unwrap_or(1.0 - OWN_PHOTO);
    let is_misfiled = |one: &&Outcome| {
        one.nearest != one.person && one.distance < within.min(to_own.get(&one.photo).copied().unwrap_or(to_most))
    };
    scores.outcomes.iter().filter(is_misfiled).copied().collect()
}

/// The photos that fit their own person worst, compared with that person's others. Only the default space has any.
pub fn suspects(data: &Dataset, whole: &Matcher) -> Vec<usize> {
    let cosines = whole.own_cosines(data).unwrap_or_default();
    let mut best = vec![f32::MIN_POSITIVE; data.people.len()];
    cosines.iter().zip(&data.labels).for_each(|(&cosine, &person)| best[person] = best[person].max(cosine));
    let fit = |&photo: &usize| cosines[photo] / best[data.labels[photo]];
    let mut photos: Vec<usize> = (0..cosines.len()).filter(|photo| fit(photo) < 0.95).collect();
    photos.sort_by(|a, b| fit(a).total_cmp(&fit(b)));
    photos.truncate(cosines.len() / SUSPECT_ONE_IN);
    photos
}
