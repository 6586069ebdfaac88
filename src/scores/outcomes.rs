//! What became of each test photo, and the rates that follow.

use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Steps of the threshold sweep, as in Herrero's paper.
const SWEEP_STEPS: usize = 200;
/// A photo claims to be at most this many other people, which bounds the memory of large galleries.
const MOST_CLAIMS: usize = 100;

/// So many out of so many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Rate {
    /// The cases in which it happened.
    pub count: usize,
    /// All cases. If 0, nothing is known.
    pub of: usize,
    /// The 95% Wilson interval of the share.
    pub interval: [f64; 2],
}

impl Rate {
    pub(crate) fn tally(cases: impl IntoIterator<Item = bool>) -> Self {
        let (count, of) =
            cases.into_iter().fold((0, 0), |(count, of), happened| (count + usize::from(happened), of + 1));
        Self { count, of, interval: [0.0, 1.0] }.resting_on(of)
    }

    /// With the interval of this many independent cases: testing a photo again makes nothing surer.
    pub(crate) fn resting_on(self, independent: usize) -> Self {
        if independent == 0 {
            return self;
        }
        let (n, p, z) = (independent as f64, self.share(), 1.96f64);
        let (centre, reach) = (p + z * z / (2.0 * n), z * (p * (1.0 - p) / n + z * z / (4.0 * n * n)).sqrt());
        Self { interval: [centre - reach, centre + reach].map(|end| (end / (1.0 + z * z / n)).clamp(0.0, 1.0)), ..self }
    }

    /// `count / of`, or 0 if there are no cases.
    pub fn share(&self) -> f64 {
        self.count as f64 / self.of.max(1) as f64
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub photo: usize,
    pub person: usize,
    pub nearest: usize,
    /// To the nearest.
    pub distance: f32,
    /// The place of its own person, from 1, and the distance to them. A stranger has neither.
    pub own: Option<(usize, f32)>,
}

impl Outcome {
    /// `distances` is infinite for the people who are not enrolled. Ties go to the earlier person.
    pub fn new(photo: usize, person: usize, distances: &[f32]) -> Self {
        let nearest = (0..distances.len()).min_by(|&a, &b| distances[a].total_cmp(&distances[b])).unwrap_or(0);
        let rank = |own: f32| {
            1 + distances.iter().enumerate().filter(|&(other, &distance)| (distance, other) < (own, person)).count()
        };
        let own = distances.get(person).filter(|own| own.is_finite()).map(|&own| (rank(own), own));
        Self { photo, person, nearest, distance: distances[nearest], own }
    }

    pub fn named(&self, threshold: f32) -> Option<usize> {
        (self.distance <= threshold).then_some(self.nearest)
    }

    /// Whether a known face gets its name, and a stranger none.
    pub fn is_right(&self, threshold: f32) -> bool {
        self.named(threshold) == self.own.map(|_| self.person)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Scores {
    pub outcomes: Vec<Outcome>,
    /// Whom a test photo shows and someone whom it does not, with the distance to the second.
    pub false_claims: Vec<([usize; 2], f32)>,
}

impl Scores {
    pub fn push(&mut self, photo: usize, person: usize, distances: &[f32]) {
        self.outcomes.push(Outcome::new(photo, person, distances));
        let stride = distances.len().div_ceil(MOST_CLAIMS);
        let claims = distances.iter().copied().enumerate().skip(photo % stride).step_by(stride);
        let claims = claims.filter(|&(other, distance)| other != person && distance.is_finite());
        self.false_claims.extend(claims.map(|(other, distance)| ([person, other], distance)));
    }

    /// These scores, less those between the two people of any of these `mistakes`, either way round.
    pub fn without(&self, mistakes: &[Outcome]) -> Self {
        let pairs = mistakes.iter().flat_map(|one| [[one.person, one.nearest], [one.nearest, one.person]]);
        let pairs: BTreeSet<[usize; 2]> = pairs.collect();
        Self {
            outcomes: self.outcomes.iter().filter(|one| !pairs.contains(&[one.person, one.nearest])).copied().collect(),
            false_claims: self.false_claims.iter().filter(|(pair, _)| !pairs.contains(pair)).copied().collect(),
        }
    }

    pub fn known(&self) -> impl Iterator<Item = &Outcome> + Clone {
        self.outcomes.iter().filter(|outcome| outcome.own.is_some())
    }

    pub fn strangers(&self) -> impl Iterator<Item = &Outcome> + Clone {
        self.outcomes.iter().filter(|outcome| outcome.own.is_none())
    }

    /// Distances from test photos to other people.
    pub fn impostors(&self) -> impl Iterator<Item = f32> {
        self.false_claims.iter().map(|&(_, distance)| distance)
    }

    /// Distances from test photos to their own people.
    pub fn genuine(&self) -> impl Iterator<Item = f32> {
        self.outcomes.iter().filter_map(|outcome| Some(outcome.own?.1))
    }
}

/// The first threshold with the most right answers, in 200 steps from the least nearest distance to the greatest,
/// or one under them all if naming nobody does better.
pub fn best_threshold<'a>(outcomes: impl Iterator<Item = &'a Outcome> + Clone) -> Option<f32> {
    weighted_threshold(outcomes, 1.0)
}

/// As [`best_threshold`], with each stranger counting `stranger_weight` times.
pub fn weighted_threshold<'a>(
    outcomes: impl Iterator<Item = &'a Outcome> + Clone,
    stranger_weight: f64,
) -> Option<f32> {
    let distances = || outcomes.clone().map(|outcome| outcome.distance);
    let (low, high) = (distances().reduce(f32::min)?, distances().reduce(f32::max)?);
    let steps: Vec<f32> =
        (0..SWEEP_STEPS).map(|step| low + (high - low) * step as f32 / SWEEP_STEPS as f32).chain([high]).collect();
    // What each step gains over the one before: known faces newly named, less strangers newly named.
    let mut gains = vec![0.0; steps.len()];
    for outcome in outcomes {
        let step = steps.partition_point(|&threshold| threshold < outcome.distance);
        gains[step] +=
            if outcome.own.is_some() { f64::from(outcome.nearest == outcome.person) } else { -stranger_weight };
    }
    let totals = gains.iter().scan(0.0, |total, gain| {
        *total += gain;
        Some(*total)
    });
    let (gain, threshold) = totals.zip(steps).min_by(|a, b| b.0.total_cmp(&a.0))?;
    Some(if gain < 0.0 { low.next_down().max(0.0) } else { threshold })
}
