use super::*;
use crate::testing::{assert_near, background, drawn, drawn_gallery, face_in, photo_of, random_bytes, random_matrix};
use crate::{Code, Face, Picture};
use image::AnimationDecoder;

const DISTANCES: [Distance; 5] =
    [Distance::Cosine, Distance::Euclidean, Distance::Manhattan, Distance::Mahalanobis, Distance::Mse];

fn eigenfaces() -> Eigenfaces {
    drawn_gallery(0..10, 3).eigenfaces(&Settings::default(), &Gallery::default()).unwrap()
}

#[test]
fn distances_match_their_formulas() {
    for length in [1, 8, 21] {
        let [a, b] = &random_matrix(2, length, 5)[..] else { unreachable!() };
        let sum = |term: fn(f32, f32) -> f32| a.iter().zip(b).map(|(&a, &b)| term(a, b)).sum::<f32>();
        let (squares, cosine) =
            (sum(|a, b| (a - b).powi(2)), sum(|a, b| a * b) / (sum(|a, _| a * a) * sum(|_, b| b * b)).sqrt());
        let wanted = [1.0 - cosine, squares.sqrt(), sum(|a, b| (a - b).abs()), squares.sqrt(), squares / length as f32];
        DISTANCES.iter().zip(wanted).for_each(|(distance, want)| assert_near(distance.between(a, b), want, 1e-5));
    }
}

#[test]
fn every_preset_names_the_known_and_not_strangers() {
    let gallery = drawn_gallery(0..10, 4);
    for preset in [Preset::Default, Preset::Herrero, Preset::Uw] {
        let model = gallery.train(&Settings::preset(preset), &background()).unwrap();
        let name = |person: u64| model.recognize(Some(&face_in(&drawn(person, 9)))).unwrap().person;
        assert!((0..10).filter(|&person| name(person) == Some(format!("p{person}"))).count() >= 7, "{preset:?}");
        assert!((50..70).filter(|&person| name(person).is_some()).count() <= 1, "{preset:?}");
        assert_eq!(model.expectation().unwrap().basis, Basis::HeldOut);
    }
}

#[test]
fn a_refit_from_the_gram_matrix_is_a_real_refit() {
    let recipe = Settings::preset(Preset::Uw).recipe().unwrap();
    let data = Dataset::new(&drawn_gallery(0..8, 3), recipe, &Gallery::default()).unwrap();
    let split = crate::Split { train: (2..21).collect(), test: vec![0, 1, 22] };
    let (roster, projected) = Matcher::fit(&data, &Vec::from_iter(0..24), recipe.keep).0.refit(&data, &split).unwrap();
    let got = roster.distances(&projected, (recipe.distance, 10));
    let want = Matcher::fit(&data, &split.train, recipe.keep).0.measure(&data.pick(&split.test), (recipe.distance, 10));
    got.iter()
        .zip(&want)
        .for_each(|(got, want)| (0..7).for_each(|person| assert_near(got[person] / want[person], 1.0, 1e-3)));
}

#[test]
fn degenerate_galleries_give_finite_answers() {
    let flat = |grey: u8| Face::whole(&Picture::new(9, 9, vec![grey; 81]).unwrap());
    let same =
        |count: usize| (0..count).map(|person| photo_of(&format!("p{person}"), &face_in(&drawn(0, 0)), None)).collect();
    let background = background();
    for photos in [same(1), same(2), same(9), vec![photo_of("a", &flat(0), None), photo_of("b", &flat(255), None)]] {
        let gallery = Gallery::of(photos).unwrap();
        for (distance, features) in DISTANCES
            .into_iter()
            .flat_map(|distance| [(distance, FeatureKind::Pixels), (distance, FeatureKind::Gradients)])
        {
            let standardize = Some(distance == Distance::Manhattan);
            let settings = Settings {
                features: Some(features),
                distance: Some(distance),
                size: Some([1, 3]),
                standardize,
                ..Settings::default()
            };
            match gallery.train(&settings, &background) {
                Ok(model) => {
                    let result = model.recognize(Some(&flat(7))).unwrap();
                    assert!(
                        result.threshold.is_finite()
                            && result.candidates.iter().all(|candidate| candidate.distance.is_finite())
                    );
                    assert!(result.person.is_none() || features == FeatureKind::Pixels);
                }
                Err(error) => assert_eq!(error.code, Code::TooFewPhotos),
            }
        }
    }
}

#[test]
fn silly_settings_are_named() {
    let refusal =
        |settings: Settings| drawn_gallery(0..1, 1).train(&settings, &Gallery::default()).err().unwrap().message;
    assert!(refusal(Settings { components: Some(0), ..Settings::default() }).starts_with("components is 0"));
    assert!(refusal(Settings { variance: Some(f64::NAN), ..Settings::default() }).starts_with("variance is NaN"));
    assert!(refusal(Settings { size: Some([9, 9999]), ..Settings::default() }).contains("from 1 to 512"));
    assert!(refusal(Settings { threshold: Some(-1.0), ..Settings::default() }).starts_with("threshold is -1"));
}

#[test]
fn people_are_enrolled_and_removed_without_a_refit() {
    let mut model = drawn_gallery(0..9, 3).train(&Settings::default(), &background()).unwrap();
    model.enrol(&drawn_gallery(1..10, 3)).unwrap();
    let name = |person: u64| model.recognize(Some(&face_in(&drawn(person, 9)))).unwrap().person;
    assert_eq!([name(0), name(4), name(9)], [None, Some("p4".into()), Some("p9".into())]);
    assert_eq!(model.verify(None, "p0").unwrap_err().code, Code::UnknownPerson);

    assert_eq!(model.enrol(&drawn_gallery(10..11, MOST_NEW as u64 + 1)).unwrap_err().code, Code::TooLarge);
    assert_eq!(model.recognize(Some(&face_in(&drawn(9, 9)))).unwrap().person, Some("p9".into()));
}

#[test]
fn strangers_at_a_new_camera_do_not_pass_as_its_one_user() {
    // This camera has a size of its own, and lays its own pattern over everyone.
    let seen = |person: u64, photo: u64| {
        let picture = Picture::from_floats(
            [96, 120],
            drawn(person, photo)
                .data
                .iter()
                .zip(&drawn(999, 0).data)
                .map(|(&a, &b)| f32::from(a) + 0.35 * f32::from(b) - 45.0),
        );
        Face { source_size: [640, 480], ..face_in(&picture) }
    };
    let (old, background) = (drawn_gallery(0..12, 3), background());
    let own = (0..3).map(|photo| photo_of("new", &seen(40, photo), None));
    let gallery = Gallery::of(old.photos().iter().cloned().chain(own).collect()).unwrap();
    let mut provisional = old.train(&Settings::default(), &background).unwrap();
    provisional.enrol(&gallery).unwrap();
    for mut model in [provisional, gallery.train(&Settings::default(), &background).unwrap()] {
        assert_eq!(model.expectation().unwrap().apart, 1);
        let passes = |person: u64| model.verify(Some(&seen(person, 9)), "new").unwrap().accepted;
        assert!(passes(40) && (50..80).filter(|&person| passes(person)).count() <= 1);
        let own = |model: &Model| model.verify(None, "new").unwrap().threshold;
        let (before, general) = (own(&model), model.expectation().unwrap().threshold);
        model.set_threshold(Some(f64::from(general) - 0.002)).unwrap();
        assert!(own(&model) < before, "a stricter threshold is stricter for everyone");
    }
}

#[test]
fn a_background_person_who_is_enrolled_from_other_files_leaves_the_background() {
    let (background, recipe) = (background(), Settings::default().recipe().unwrap());
    let Photo { person, record } = &background.photos()[0];
    let saved_again = Picture::decode(&record.face().unwrap().picture.to_jpeg(85)).unwrap();
    let data =
        Dataset::new(&Gallery::of(vec![photo_of("a", &face_in(&saved_again), None)]).unwrap(), recipe, &background);
    assert_eq!(data.unwrap().padding.len(), background.photos().iter().filter(|photo| photo.person != *person).count());
}

#[test]
fn a_mislabelled_photo_is_doubted() {
    let mut photos = drawn_gallery(0..9, 4).photos().to_vec();
    photos[0].person = "p5".into();
    let model = Gallery::of(photos.clone()).unwrap().train(&Settings::default(), &background()).unwrap();
    let doubts: Vec<_> = model.doubts().unwrap().iter().map(|doubt| (doubt.id.clone(), &*doubt.looks_like)).collect();
    assert_eq!(doubts, [(photos[0].record.key(), "p0")]);
}

#[test]
fn someone_captured_under_two_names_is_flagged_and_passes_as_both() {
    let capture =
        |name, group: u64| (0..4).map(move |at| photo_of(name, &face_in(&drawn(0, 4 * group + at)), Some(group)));
    let gallery = Gallery::of(capture("me", 0).chain(capture("a test", 1)).collect()).unwrap();
    let model = gallery.train(&Settings::default(), &background()).unwrap();
    assert!(!model.doubts().unwrap().is_empty());
    for name in ["me", "a test"] {
        let passes = |person, photo| model.verify(Some(&face_in(&drawn(person, photo))), name).unwrap().accepted;
        assert!((10..20).all(|photo| passes(0, photo)), "{name}");
        assert!((50..70).filter(|&person| passes(person, 0)).count() <= 1, "{name}");
    }
}

#[test]
fn many_wrong_names_neither_shut_everyone_out_nor_let_strangers_in() {
    for (people, is_one_card) in [(3, false), (6, false), (3, true), (9, true)] {
        let astray = (0..2 * people).map(|at| {
            let name = if is_one_card { "holiday".into() } else { format!("p{} on holiday", at / 2) };
            photo_of(&name, &face_in(&drawn(at / 2, 7 + at % 2)), None)
        });
        let gallery = Gallery::of(drawn_gallery(0..people, 4).photos().iter().cloned().chain(astray).collect());
        let model = gallery.unwrap().train(&Settings::default(), &background()).unwrap();
        let is_named = |person, photo| model.recognize(Some(&face_in(&drawn(person, photo)))).unwrap().person.is_some();
        assert!((10..20).filter(|&photo| is_named(2, photo)).count() >= 8, "{people} {is_one_card}");
        assert!((50..70).filter(|&person| is_named(person, 0)).count() <= 1, "{people} {is_one_card}");
        assert!(model.doubts().unwrap().len() >= people as usize);
        assert!(is_one_card || model.doubts().unwrap().iter().all(|doubt| !doubt.looks_like.contains("holiday")));
    }
}

#[test]
fn one_wrong_name_does_not_cost_everyone_else_theirs() {
    for (people, wrong_name) in [(3, "p1"), (3, "Unnamed"), (9, "p1"), (9, "Unnamed")] {
        let astray = photo_of(wrong_name, &face_in(&drawn(0, 7)), None);
        let gallery = Gallery::of([drawn_gallery(0..people, 4).photos(), std::slice::from_ref(&astray)].concat());
        let model = gallery.unwrap().train(&Settings::default(), &background()).unwrap();
        let name = |person: u64, photo: u64| model.recognize(Some(&face_in(&drawn(person, photo)))).unwrap().person;
        assert!((10..20).all(|photo| name(2, photo) == Some("p2".into())), "{people} {wrong_name}");
        assert!((50..70).filter(|&person| name(person, 0).is_some()).count() <= 1);
        assert!(model.doubts().unwrap().iter().any(|doubt| doubt.id == astray.record.key()));
    }
}

#[test]
fn mislabelled_photos_are_doubted_in_a_gallery_too_large_to_test_them_all() {
    let mut photos = drawn_gallery(0..150, 8).photos().to_vec();
    (0..20).for_each(|at| photos[at * 57].person = format!("p{}", 149 - at % 7));
    let model = Gallery::of(photos.clone()).unwrap().train(&Settings::default(), &Gallery::default()).unwrap();
    let doubts = model.doubts().unwrap();
    let found = (0..20).filter(|at| doubts.iter().any(|doubt| doubt.id == photos[at * 57].record.key())).count();
    assert!(found >= 14 && doubts.len() <= found + 4, "{found} of {}", doubts.len());
}

#[test]
fn expected_errors_are_at_each_persons_own_threshold() {
    let mut model = drawn_gallery(0..9, 4).train(&Settings::default(), &background()).unwrap();
    let missed = |model: &Model| model.expectation().map(|all| [all.known_missed.count, all.owners_rejected.count]);
    assert_eq!(missed(&model).unwrap(), [0, 0]);
    model.limits[3] = Some(0.0);
    assert_eq!(missed(&model).unwrap(), [4, 4]);
}

#[test]
fn one_fit_calibrates_each_comparison_as_its_own_training_would() {
    let (gallery, uw) = (drawn_gallery(0..9, 3), Settings::preset(Preset::Uw));
    let comparisons = [(Distance::Mse, 10), (Distance::Mse, 6), (Distance::Mahalanobis, 10)];
    let all = gallery.train(&uw, &background()).unwrap().naming_thresholds(&comparisons, &["p0".into()]).unwrap();
    for (got, (distance, components)) in all.iter().zip(comparisons) {
        let settings = Settings { distance: Some(distance), components: Some(components), ..uw };
        let want = gallery.train(&settings, &background()).unwrap().expectation().unwrap().threshold;
        assert_near(got[0] / want, 1.0, 1e-3);
    }
}

#[test]
fn error_never_rises_with_k_and_vanishes_for_a_training_face() {
    let eigenfaces = eigenfaces();
    let errors = |photo: u64| {
        let study = eigenfaces.study(&face_in(&drawn(3, photo)));
        (0..=29).map(|count| eigenfaces.rebuild(&study, count).error).collect::<Vec<_>>()
    };
    let (trained, unseen) = (errors(0), errors(9));
    assert!([&trained, &unseen].iter().all(|errors| errors.windows(2).all(|pair| pair[1] <= pair[0] + 1e-3)));
    assert!(trained[29] < 0.01 && unseen[29] > 1.0);
}

#[test]
fn noise_and_blank_walls_are_no_faces() {
    let eigenfaces = eigenfaces();
    let is_face = |face: Face| eigenfaces.rebuild(&eigenfaces.study(&face), 10).is_face;
    let whole = |data: Vec<u8>| Face::whole(&Picture::new(96, 120, data).unwrap());
    assert_eq!(
        [face_in(&drawn(77, 0)), whole(random_bytes(96 * 120, 0)), whole(vec![128; 96 * 120])].map(is_face),
        [true, false, false]
    );
}

#[test]
fn a_morph_ends_at_the_two_reconstructions() {
    let eigenfaces = eigenfaces();
    let mut places = [0, 55].map(|person| eigenfaces.place(&face_in(&drawn(person, 0))));
    places[1].landmarks.iter_mut().for_each(|point| point[1] = 0.9 * point[1] + 3.0);
    let [plain, warped] =
        [false, true].map(|warp| eigenfaces.morph(&places, MorphOptions { route: Route::Beyond, warp }).unwrap());
    for morph in [&plain, &warped] {
        assert_eq!(
            [morph.frame(0.0), morph.frame(1.0)],
            places.each_ref().map(|place| eigenfaces.render(&place.weights))
        );
    }
    assert_ne!(plain.frame(0.5), warped.frame(0.5));
    let beyond: Vec<f32> = places[0].weights.iter().zip(&places[1].weights).map(|(a, b)| 1.5 * b - 0.5 * a).collect();
    plain
        .frame(1.5)
        .data
        .iter()
        .zip(eigenfaces.render(&beyond).data)
        .for_each(|(&got, want)| assert_near(got, want, 1.0));
    assert_near(plain.position(plain.phase(1.2)), 1.2, 1e-4);
}

#[test]
fn the_gif_decodes_to_the_frames_shown() {
    let eigenfaces = eigenfaces();
    let places = [0, 1, 2].map(|person| eigenfaces.mean_place(Some(&format!("p{person}"))).unwrap());
    let morph = eigenfaces.morph(&places, MorphOptions { route: Route::Tour, warp: true }).unwrap();
    let gif = image::codecs::gif::GifDecoder::new(std::io::Cursor::new(morph.gif(0.5, true).unwrap())).unwrap();
    let frames = gif.into_frames().collect_frames().unwrap();
    assert_eq!(frames.len(), 10);
    for (index, frame) in frames.iter().enumerate() {
        assert_eq!(frame.delay().numer_denom_ms(), (50, 1));
        assert!(
            *frame.buffer().as_raw() == morph.frame(morph.position(index as f32 / 10.0)).resized([192, 240]).to_rgba()
        );
    }
}

#[test]
fn a_search_finds_a_face_and_scores_it_as_is_face_does() {
    let (gallery, settings) = (drawn_gallery(0..12, 2), Settings::preset(Preset::Uw));
    let (face, mut data) = (drawn(3, 9).resized([25, 25]), vec![120; 90 * 70]);
    face.data.chunks(25).enumerate().for_each(|(y, row)| data[(20 + y) * 90 + 41..][..25].copy_from_slice(row));
    let options = SearchOptions { count: 3, min_scale: 1.0, max_scale: 1.0, ..SearchOptions::default() };
    let found = gallery
        .train(&settings, &Gallery::default())
        .unwrap()
        .search(&Picture::new(90, 70, data).unwrap(), &options)
        .unwrap()
        .found;
    assert_eq!([found[0].rect.x, found[0].rect.y, found[0].rect.width], [41.0, 20.0, 25.0]);
    assert!(found[1..].iter().all(|other| other.score > found[0].score && other.rect.overlap(found[0].rect) <= 0.2));
    let eigenfaces = gallery.eigenfaces(&settings, &Gallery::default()).unwrap();
    assert_near(found[0].score / eigenfaces.rebuild(&eigenfaces.study(&Face::whole(&face)), 10).score, 1.0, 0.05);
}
