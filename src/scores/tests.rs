use super::*;
use crate::testing::{assert_near, random_matrix, seeded};
use proptest::prelude::*;

/// Photos 2k and 2k + 1 of a person are linked.
fn paired(counts: &[usize]) -> (Vec<usize>, Groups) {
    let labels: Vec<usize> = counts.iter().enumerate().flat_map(|(person, &count)| vec![person; count]).collect();
    let groups = Groups::new(&labels, counts.len(), |a, b| a / 2 == b / 2);
    (labels, groups)
}

fn random_scores(seed: u64) -> Scores {
    let mut scores = Scores::default();
    for (photo, row) in random_matrix(60, 4, seed).iter().enumerate() {
        // Person 4 is not enrolled.
        let distances: Vec<f32> =
            row.iter().enumerate().map(|(other, noise)| 3.0 + noise - f32::from(other == photo % 5)).collect();
        scores.push(photo, photo % 5, &distances);
    }
    scores
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn no_split_parts_a_group(counts in prop::collection::vec(1..12usize, 3..9), folds in 2..7usize, seed: u32) {
        let (labels, groups) = paired(&counts);
        let splits = repeated_folds(&groups, 1, folds, 1, seed);
        for split in splits.iter().chain(&calibration_splits(&groups, 5)) {
            assert_eq!(split.train.len() + split.test.len(), labels.len());
            assert!(groups.0.iter().flatten().all(|group| group.iter().all(|photo| split.test.contains(photo) == split.test.contains(&group[0]))));
        }
        let times_tested = |photo: usize| splits.iter().filter(|split| split.test.contains(&photo)).count();
        let strangers: Vec<usize> = (0..counts.len()).filter(|&person| times_tested(groups.0[person][0][0]) == folds).collect();
        assert_eq!(strangers.len(), 1);
        for (photo, &person) in labels.iter().enumerate().filter(|(_, person)| **person != strangers[0]) {
            assert_eq!(times_tested(photo), usize::from(groups.0[person].len() > 1));
            assert!(splits.iter().all(|split| split.train.iter().any(|&other| labels[other] == person)));
        }
    }

    #[test]
    fn the_sweep_finds_its_best_step(seed: u64) {
        let outcomes = random_scores(seed).outcomes;
        let right = |threshold: f32| outcomes.iter().filter(|outcome| outcome.is_right(threshold)).count();
        let nearest = sorted(outcomes.iter().map(|outcome| outcome.distance));
        let steps = (0..200).map(|step| nearest[0] + (nearest[59] - nearest[0]) * step as f32 / 200.0).chain([0.0, nearest[59]]);
        assert_eq!(Some(right(best_threshold(outcomes.iter()).unwrap())), steps.map(right).max());
        let strangers = outcomes.iter().filter(|outcome| outcome.own.is_none());
        let threshold = best_threshold(strangers.clone()).unwrap();
        assert!(strangers.clone().all(|outcome| outcome.is_right(threshold)));
    }

    #[test]
    fn verification_figures_match_counting(seed: u64) {
        let scores = random_scores(seed);
        let got = Verifying::of(&scores).unwrap();
        let rates = |t: f32| [scores.impostors().filter(|&d| d <= t).count() as f64 / 192.0, scores.genuine().filter(|&d| d > t).count() as f64 / 48.0];
        let least = scores.genuine().chain(scores.impostors()).map(|t| rates(t).iter().sum()).fold(f64::MAX, f64::min);
        assert_near(got.false_accepts.share() + got.false_rejects.share(), least, 1e-9);
        assert_near(got.equal_error_rate, scores.genuine().map(|t| rates(t)[0].max(rates(t)[1])).fold(1.0, f64::min), 0.04);
        assert_eq!([got.histogram.genuine.iter().sum::<usize>(), got.histogram.impostor.iter().sum()], [48, 192]);
        assert!(got.roc.is_sorted() && got.roc.last().unwrap()[0] == 1.0);
    }
}

#[test]
fn groups_join_through_a_third_photo() {
    assert_eq!(Groups::new(&[0, 0, 0, 0], 1, |_, later| later == 2).0, [[vec![0, 1, 2], vec![3]]]);
}

#[test]
fn the_interval_is_wilsons() {
    let [low, high] = Rate::tally((0..100).map(|case| case < 81)).interval;
    assert_near(low, 0.7222, 1e-4);
    assert_near(high, 0.8749, 1e-4);
}
