use super::*;
use crate::testing::{assert_near, background, drawn, drawn_gallery, face_in, photo_of};

fn options() -> EvaluationOptions {
    EvaluationOptions {
        repeats: 2,
        folds: 3,
        contenders: vec![Settings::preset(Preset::Uw)],
        ..EvaluationOptions::default()
    }
}

#[test]
fn the_order_of_jobs_changes_nothing_and_the_seed_does() {
    let gallery = drawn_gallery(0..9, 4);
    let plan = |seed: u32| {
        Experiment::cross_validation(&gallery, &EvaluationOptions { seed, ..options() }, &background()).unwrap()
    };
    let backwards: Vec<_> =
        (0..6).rev().map(|job| JobResult::from_bytes(&plan(1).run(job).unwrap().to_bytes()).unwrap()).collect();
    assert_eq!(format!("{:?}", plan(1).report(&backwards)), format!("{:?}", plan(1).run_all()));
    assert_ne!(plan(1).splits(), plan(2).splits());
    assert_eq!(plan(2).report(&backwards).unwrap_err().code, Code::InvalidInput);
}

#[test]
fn a_threshold_never_sees_the_photos_that_it_judges() {
    let experiment = Experiment::cross_validation(
        &drawn_gallery(0..9, 4),
        &EvaluationOptions { repeats: 1, ..options() },
        &background(),
    )
    .unwrap();
    let mut results: Vec<_> = (0..3).map(|job| experiment.run(job).unwrap()).collect();
    // Push the first fold's known faces far out. A threshold picked on that fold would follow them.
    let known = results[0].trials[0].scores.outcomes.iter_mut().filter(|outcome| outcome.own.is_some());
    let moved = known.map(|outcome| outcome.distance += 1e9).count();
    let named = experiment.report(&results).unwrap().rows[0].known_named;
    assert!(moved > 0 && named.count <= named.of - moved);
}

#[test]
fn the_default_recognizer_is_scored_as_its_user_would_find_it() {
    // The whole gallery needs no background faces, and every fold does.
    let (gallery, background) = (drawn_gallery(0..20, 5), background());
    let options = EvaluationOptions { repeats: 1, contenders: vec![Settings::default()], ..options() };
    let experiment = Experiment::cross_validation(&gallery, &options, &background).unwrap();
    let train = experiment.splits[0].train.iter().map(|&photo| gallery.photos()[photo].clone()).collect();
    let model = Gallery::of(train).unwrap().train(&Settings::default(), &background).unwrap();
    let trial = experiment.run(0).unwrap().trials.remove(0);
    for outcome in trial.scores.outcomes {
        let used = model.recognize(Some(&gallery.photos()[outcome.photo].record.face().unwrap())).unwrap();
        assert_near(outcome.distance, used.candidates[0].distance, 1e-4);
        assert_eq!(trial.calibrated.as_ref().unwrap()[outcome.nearest], used.threshold);
    }
}

#[test]
fn a_capture_counts_as_one_photo() {
    let captures = (0..9).map(|at| photo_of(&format!("p{}", at / 3), &face_in(&drawn(at / 3, at)), Some(at / 3)));
    let error =
        Experiment::cross_validation(&Gallery::of(captures.clone().collect()).unwrap(), &options(), &background())
            .err()
            .unwrap();
    assert_eq!(error.code, Code::TooFewPhotos);
    let mixed = Gallery::of(captures.chain(drawn_gallery(3..6, 3).photos().to_vec()).collect()).unwrap();
    assert_eq!(Experiment::cross_validation(&mixed, &options(), &background()).unwrap().untested, ["p0", "p1", "p2"]);
}

#[test]
fn an_own_split_tests_near_copies_only_if_asked() {
    let again = |person| {
        let saved = crate::Picture::decode(&drawn(person, 0).to_jpeg(95)).unwrap();
        photo_of(&format!("p{person}"), &face_in(&saved), None)
    };
    let gallery = drawn_gallery(0..3, 2);
    let test = Gallery::of(vec![
        again(0),
        again(1),
        gallery.photos()[0].clone(),
        photo_of("p2", &face_in(&drawn(2, 5)), None),
    ])
    .unwrap();
    let tested = |keep_near_copies| {
        let options = EvaluationOptions { keep_near_copies, ..options() };
        Experiment::own_split(&gallery, &test, &options, &background()).unwrap().splits()[0].test.len()
    };
    assert_eq!([tested(false), tested(true)], [1, 3]);
}

#[test]
fn an_own_split_leaves_copies_out_and_counts_new_names_as_strangers() {
    let experiment =
        Experiment::own_split(&drawn_gallery(0..9, 3), &drawn_gallery(2..11, 4), &options(), &background()).unwrap();
    let report = experiment.run_all().unwrap();
    assert_eq!([report.rows[0].known_named.of, report.rows[0].strangers_named.of], [7, 8]);
    assert_eq!(report.copies.len(), 21);
    assert_eq!(report.untested, ["p0", "p1"]);
}
