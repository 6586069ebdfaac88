//! Which photos train and which test. Photos of one group are never on both sides.

use serde::Serialize;
use std::collections::BTreeMap;

/// Photos by number. A test photo whose person has no training photo is a stranger.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Split {
    /// The photos to fit and enrol.
    pub train: Vec<usize>,
    /// The photos to score.
    pub test: Vec<usize>,
}

impl Split {
    fn by(photos: usize, is_test: impl Fn(usize) -> bool) -> Self {
        let (test, train) = (0..photos).partition(|&photo| is_test(photo));
        Self { train, test }
    }
}

/// For each person, their groups of photos that belong together.
pub struct Groups(pub Vec<Vec<Vec<usize>>>);

impl Groups {
    /// Joins two photos of a person when `linked`, directly or through others.
    pub fn new(labels: &[usize], people: usize, linked: impl Fn(usize, usize) -> bool) -> Self {
        let mut all = vec![Vec::<Vec<usize>>::new(); people];
        for (photo, &person) in labels.iter().enumerate() {
            let touched = all[person].extract_if(.., |group| group.iter().any(|&other| linked(other, photo)));
            let group = touched.flatten().chain([photo]).collect();
            all[person].push(group);
        }
        all.iter_mut().for_each(|groups| groups.sort_by_key(|group| group.iter().min().copied()));
        Self(all)
    }

    fn photos(&self) -> usize {
        self.0.iter().flatten().map(Vec::len).sum()
    }
}

/// `rounds` splits. Each person is a stranger in one of them, if there is anyone else; and in the others,
/// each of their groups is tested once, if they have another.
pub fn calibration_splits(groups: &Groups, rounds: usize) -> Vec<Split> {
    let mut rounds_of = vec![[None; 2]; groups.photos()];
    for (person, own) in groups.0.iter().enumerate() {
        for (index, group) in own.iter().enumerate() {
            let as_stranger = (groups.0.len() > 1).then_some(person % rounds);
            let as_known = (own.len() > 1).then_some((person + 1 + (index + person / rounds) % (rounds - 1)) % rounds);
            group.iter().for_each(|&photo| rounds_of[photo] = [as_stranger, as_known]);
        }
    }
    let splits = (0..rounds).map(|round| Split::by(rounds_of.len(), |photo| rounds_of[photo].contains(&Some(round))));
    splits.filter(|split| !split.test.is_empty()).collect()
}

/// Repeated k-fold. In each repetition, `unknown` people are strangers in every fold, and everyone else's
/// groups are dealt out evenly. Someone with one group is only ever enrolled.
pub fn repeated_folds(groups: &Groups, repeats: usize, folds: usize, unknown: usize, seed: u32) -> Vec<Split> {
    let mut random = fastrand::Rng::with_seed(seed.into());
    // Sorting by 32-bit keys gives one order on every platform, which `shuffle` does not.
    let mut shuffled = |count: usize| {
        (0..count).map(|index| ((random.u32(..), index), index)).collect::<BTreeMap<_, _>>().into_values()
    };
    let mut splits = Vec::new();
    for _ in 0..repeats {
        let (mut tested_in, mut dealt) = (vec![0..0; groups.photos()], 0);
        for (place, person) in shuffled(groups.0.len()).enumerate() {
            let own = &groups.0[person];
            for group in shuffled(own.len()).filter(|_| place < unknown || own.len() > 1) {
                let range = if place < unknown { 0..folds } else { dealt % folds..dealt % folds + 1 };
                own[group].iter().for_each(|&photo| tested_in[photo] = range.clone());
                dealt += 1;
            }
        }
        splits.extend((0..folds).map(|fold| Split::by(tested_in.len(), |photo| tested_in[photo].contains(&fold))));
    }
    splits
}
