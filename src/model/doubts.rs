//! Photos that may be filed under the wrong name.

use super::dataset::Dataset;
use super::matcher::Matcher;
use crate::scores::Outcome;
use serde::Serialize;
use std::collections::BTreeMap;

/// One photo in this many may be a suspect. Holding more out would change what the thresholds rest on.
const SUSPECT_ONE_IN: usize = 25;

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
