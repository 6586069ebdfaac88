//! Both papers' experiments, on any gallery. An experiment is a list of jobs, one for each split and each
//! contender. Jobs are independent, so they can run anywhere and in any order, and a report sums them up.

mod job;
mod report;
mod row;

pub use job::JobResult;
pub use report::Report;
pub use row::{Confusion, Mistake, PersonRow, Repetition, Row};

use crate::error::{Code, Result, check_range};
use crate::gallery::{Gallery, Photo};
use crate::model::{Dataset, Distance, Preset, Settings, label};
use crate::scores::{Split, repeated_folds};
use serde::Deserialize;
use std::collections::BTreeSet;
use std::sync::OnceLock;

/// How to evaluate.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase")]
pub struct EvaluationOptions {
    /// How often to repeat the k-fold.
    pub repeats: usize,
    /// Its k.
    pub folds: usize,
    /// How many people each repetition holds out as strangers. By default about a tenth.
    pub unknown: Option<usize>,
    /// One seed gives one result.
    pub seed: u32,
    /// Whether your own split also tests photos that look like copies of the gallery's. The very same files never are.
    pub keep_near_copies: bool,
    /// The settings to compare, on the same folds. By default the three presets.
    pub contenders: Vec<Settings>,
}

impl Default for EvaluationOptions {
    fn default() -> Self {
        let contenders = [Preset::Default, Preset::Herrero, Preset::Uw].map(Settings::preset).into();
        Self { repeats: 5, folds: 6, unknown: None, seed: 1, keep_near_copies: false, contenders }
    }
}

/// The settings that one fit of a contender is scored with: its own, and those that its paper also tries.
fn variants(contender: &Settings) -> Result<Vec<Settings>> {
    let own = Settings { threshold: None, ..contender.complete()? };
    let others = match own.preset {
        _ if own.recipe()?.is_whitened() => vec![],
        Some(Preset::Herrero) => [Distance::Manhattan, Distance::Euclidean, Distance::Mahalanobis]
            .map(|distance| Settings { distance: Some(distance), ..own })
            .into(),
        Some(Preset::Uw) if own.components > Some(6) => vec![Settings { components: Some(6), ..own }],
        _ => vec![],
    };
    Ok([own].into_iter().chain(others.into_iter().filter(|other| *other != own)).collect())
}

/// An evaluation, planned.
pub struct Experiment {
    gallery: Gallery,
    background: Gallery,
    /// The user's own test photos. They are numbered on from the gallery's.
    own_test: Vec<Photo>,
    people: Vec<String>,
    splits: Vec<Split>,
    /// Splits to a repetition.
    folds: usize,
    protocol: String,
    untested: Vec<String>,
    /// The paths of the test photos that were left out.
    copies: Vec<String>,
    /// For each contender: its variants, and its features once a job has needed them.
    contenders: Vec<(Vec<Settings>, OnceLock<Result<Dataset>>)>,
}

impl Experiment {
    fn unplanned(gallery: &Gallery, options: &EvaluationOptions, background: &Gallery) -> Result<Self> {
        check_range("The count of contenders", options.contenders.len(), 1, 12)?;
        Ok(Self {
            gallery: gallery.clone(),
            background: background.clone(),
            own_test: Vec::new(),
            people: gallery.labels().0,
            splits: Vec::new(),
            folds: 1,
            protocol: String::new(),
            untested: Vec::new(),
            copies: Vec::new(),
            contenders: options
                .contenders
                .iter()
                .map(|contender| Ok((variants(contender)?, OnceLock::new())))
                .collect::<Result<_>>()?,
        })
    }

    /// Herrero's repeated k-fold, with some people held out as strangers.
    pub fn cross_validation(gallery: &Gallery, options: &EvaluationOptions, background: &Gallery) -> Result<Self> {
        let (repeats, folds) =
            (check_range("repeats", options.repeats, 1, 50)?, check_range("folds", options.folds, 2, 50)?);
        let (plan, groups) = (Self::unplanned(gallery, options, background)?, gallery.groups()?);
        let untested: Vec<String> =
            plan.people.iter().zip(&groups.0).filter(|(_, own)| own.len() < 2).map(|(name, _)| name.clone()).collect();
        let (people, testable) = (plan.people.len(), plan.people.len() - untested.len());
        if testable < 2 {
            return Err(Code::TooFewPhotos.because(format!(
                "An evaluation needs two people with two separate photos each, and this gallery has {testable}. \
                 Copies of a photo, and the frames of one camera capture, count as one. Add photos from another occasion."
            )));
        }
        let usual = (people / 10).max(if people < 6 { 1 } else { 2 }).min(people - 2);
        let unknown = check_range("The count of strangers (unknown)", options.unknown.unwrap_or(usual), 0, people - 2)?;
        let (photos, seed) = (gallery.photos().len(), options.seed);
        let protocol = format!(
            "{repeats} × {folds}-fold cross-validation of {photos} photos of {people} people, seed {seed}. Each repetition holds out \
             {unknown} of them as strangers, and each fold refits the face space. Copies of a photo and the frames of a capture stay \
             in one fold. The default recognizer calibrates its threshold on each fold's training photos; \
             other settings get theirs from the scores of other photos than those that they judge."
        );
        Ok(Self { splits: repeated_folds(&groups, repeats, folds, unknown, seed), folds, protocol, untested, ..plan })
    }

    /// Trains on the gallery and tests on `test`, in which names that the gallery lacks are strangers.
    pub fn own_split(
        gallery: &Gallery,
        test: &Gallery,
        options: &EvaluationOptions,
        background: &Gallery,
    ) -> Result<Self> {
        let (mut plan, count) = (Self::unplanned(gallery, options, background)?, gallery.photos().len());
        let ids: BTreeSet<u64> = gallery.photos().iter().map(|photo| photo.record.id()).collect();
        let groups = Gallery::of([gallery.photos(), test.photos()].concat())?.groups()?;
        let is_unseen = |group: &Vec<usize>| options.keep_near_copies || group.iter().all(|&photo| photo >= count);
        let unseen = groups.0.into_iter().flatten().filter(is_unseen).flatten().filter(|&photo| photo >= count);
        let unseen = unseen.collect::<BTreeSet<usize>>().into_iter().map(|photo| test.photos()[photo - count].clone());
        let own_test: Vec<Photo> = unseen.filter(|photo| !ids.contains(&photo.record.id())).collect();
        if count == 0 || own_test.is_empty() {
            return Err(Code::TooFewPhotos.because(
                "There is nothing to test. It takes a gallery, and test photos that are not copies of its own.",
            ));
        }
        let enrolled = plan.people.len();
        let tested: BTreeSet<usize> = label(&mut plan.people, &own_test).into_iter().collect();
        let untested =
            (0..enrolled).filter(|person| !tested.contains(person)).map(|person| plan.people[person].clone()).collect();
        let kept: BTreeSet<u64> = own_test.iter().map(|photo| photo.record.id()).collect();
        let copies = test.photos().iter().filter(|photo| !kept.contains(&photo.record.id()));
        let copies: Vec<String> = copies.map(|photo| photo.record.path().into()).collect();
        let (kept, strangers) = (own_test.len(), plan.people.len() - enrolled);
        let near = if options.keep_near_copies {
            "near-copies of its own included"
        } else {
            "none of them a near-copy of its own"
        };
        let protocol = format!(
            "Trained on the gallery's {count} photos of {enrolled} people, and tested on {kept} other photos, {near}. \
             People among them whom the gallery lacks: {strangers}. Thresholds are calibrated on the gallery alone."
        );
        Ok(Self {
            splits: vec![Split { train: (0..count).collect(), test: (count..count + kept).collect() }],
            own_test,
            protocol,
            untested,
            copies,
            ..plan
        })
    }

    /// The splits, with photos numbered as in the gallery.
    pub fn splits(&self) -> &[Split] {
        &self.splits
    }

    /// How many jobs there are. Every contender's first split comes first.
    pub fn jobs(&self) -> usize {
        self.splits.len() * self.contenders.len()
    }

    /// Runs every job here, and reports.
    pub fn run_all(&self) -> Result<Report> {
        self.report(&(0..self.jobs()).map(|job| self.run(job)).collect::<Result<Vec<_>>>()?)
    }

    fn photo(&self, number: usize) -> &Photo {
        self.gallery.photos().get(number).unwrap_or_else(|| &self.own_test[number - self.gallery.photos().len()])
    }
}

#[cfg(test)]
mod tests;
