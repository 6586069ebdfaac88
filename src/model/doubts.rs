//! Photos that may be filed under the wrong name.

use super::dataset::Dataset;
use super::matcher::Matcher;
use crate::scores::{Outcome, Scores, quantile, sorted};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// One photo in this many may be a suspect. Holding more out would change what the thresholds rest on.
const SUSPECT_ONE_IN: usize = 25;

/// In the default space, a cosine that about half of people's own photos reach on public sets. It stands in where nobody
/// has two to compare.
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
    pub(super) fn among(outcomes: &[&Outcome], data: &Dataset, threshold: f32) -> Vec<Self> {
        let mistaken = outcomes.iter().filter(|one| one.named(threshold).is_some_and(|name| name != one.person));
        let mistaken: BTreeMap<usize, usize> = mistaken.map(|outcome| (outcome.photo, outcome.nearest)).collect();
        let at_home = outcomes.iter().filter(|one| one.own.is_some_and(|(_, distance)| distance <= threshold));
        let at_home: BTreeSet<usize> = at_home.map(|outcome| outcome.photo).collect();
        let mut sizes = vec![0; data.people.len()];
        data.labels.iter().for_each(|&person| sizes[person] += 1);
        // A photo that fits its own person too is in no doubt if the other is to blame: by a photo that does not fit
        // them, or by being a smaller second card of the same person.
        let to_blame = |&(&photo, &other): &(&usize, &usize)| {
            !at_home.contains(&photo) || sizes[data.labels[photo]] < sizes[other]
        };
        let excused: BTreeSet<_> =
            mistaken.iter().filter(to_blame).map(|(&photo, &other)| (other, data.labels[photo])).collect();
        let is_astray = |&(photo, other): &(usize, usize)| {
            !at_home.contains(&photo) || !excused.contains(&(data.labels[photo], other))
        };
        let doubt = |(photo, other): (usize, usize)| Self {
            id: data.gallery.photos()[photo].record.key(),
            looks_like: data.people[other].clone(),
        };
        mistaken.into_iter().filter(is_astray).map(doubt).collect()
    }
}

/// In the default space, the distance that strangers hardly come within. The nearest people cannot tell it, since
/// they may all be the photos' own under other names.
pub fn strangers_bound(scores: &Scores, people: usize) -> f32 {
    // Where faces are poor, everyone is near. Two people may be one, so they get a cautious guess instead.
    let usual = quantile(&sorted(scores.impostors()), 0.5).filter(|_| people > 2).map_or(0.04, |median| 1.0 - median);
    // The more people, the nearer the nearest.
    1.0 - (0.11 + 0.01 * (people as f32).ln() + 2.0 * usual.max(0.0))
}

/// In the default space, the outcomes that a wrong name explains better than a likeness does: the photo lies
/// `within` the strangers' bound of someone else, and nearer than to its own person, or if it has none to
/// compare with, as near as people's own photos lie.
pub fn misfiled(scores: &Scores, within: f32) -> Vec<Outcome> {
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
