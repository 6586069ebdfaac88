//! What the unit tests share: seeded property tests, and drawn faces.

use crate::detect::{Detection, Landmarks};
use crate::linalg::Matrix;
use crate::{Face, Gallery, Photo, Picture, Record};
use proptest::test_runner::{Config, RngSeed};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// Values from −1 to 1.
pub fn random_matrix(rows: usize, columns: usize, seed: u64) -> Matrix {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..rows).map(|_| (0..columns).map(|_| 2.0 * random.f32() - 1.0).collect()).collect()
}

pub fn random_bytes(count: usize, seed: u64) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..count).map(|_| random.u8(..)).collect()
}

pub fn naive_dot(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
}

#[track_caller]
pub fn assert_near(got: impl Into<f64>, want: impl Into<f64>, tolerance: f64) {
    let (got, want) = (got.into(), want.into());
    assert!((got - want).abs() <= tolerance, "{got} is not within {tolerance} of {want}");
}

/// Eyes and lips where [`drawn`] puts them, and the other points on a ring.
pub fn drawn_landmarks() -> Landmarks {
    let ring = |[x, y]: [f32; 2], radius: f32, count: usize| {
        (0..count)
            .map(move |at| (std::f32::consts::TAU * at as f32 / count as f32).sin_cos())
            .map(move |(sin, cos)| [x + radius * cos, y + radius * sin])
    };
    Landmarks(
        ring([27.0, 50.0], 6.0, 6)
            .chain(ring([69.0, 50.0], 6.0, 6))
            .chain(ring([48.0, 96.0], 10.0, 14))
            .chain(ring([48.0, 62.0], 42.0, 28))
            .collect(),
    )
}

/// A 96×120 drawing: eyes, a mouth, blots of the person's own, and blots and noise of this photo's own.
pub fn drawn(person: u64, photo: u64) -> Picture {
    let blots = |count: usize, seed: u64, strength: f32| {
        random_matrix(count, 3, seed)
            .into_iter()
            .map(move |r| (48.0 + 44.0 * r[0], 60.0 + 56.0 * r[1], strength * r[2]))
    };
    let features = [(27.0, 50.0, -90.0), (69.0, 50.0, -90.0), (42.0, 96.0, -60.0), (54.0, 96.0, -60.0)];
    let seed = 1000 * (person + 1) + photo;
    let all: Vec<_> = blots(40, person, 60.0).chain(blots(14, seed, 35.0)).chain(features).collect();
    let shade = |at: usize| {
        all.iter()
            .map(|(x, y, strength)| {
                strength / (1.0 + (((at % 96) as f32 - x).powi(2) + ((at / 96) as f32 - y).powi(2)) / 50.0).powi(2)
            })
            .sum::<f32>()
    };
    Picture::from_floats(
        [96, 120],
        random_bytes(96 * 120, seed)
            .into_iter()
            .enumerate()
            .map(|(at, noise)| 130.0 + shade(at) + f32::from(noise % 12)),
    )
}

pub fn face_in(picture: &Picture) -> Face<'static> {
    Face::cut(picture, &Detection { rect: picture.bounds(), score: 1.0, landmarks: drawn_landmarks() })
}

pub fn photo_of(person: &str, face: &Face, group: Option<u64>) -> Photo {
    Photo { person: person.into(), record: Record::new(face, "drawn", Record::id_of(&face.picture.data), group).into() }
}

/// People `p0`, `p1` and so on.
pub fn drawn_gallery(people: std::ops::Range<u64>, each: u64) -> Gallery {
    let photos = people.flat_map(|person| {
        (0..each).map(move |photo| photo_of(&format!("p{person}"), &face_in(&drawn(person, photo)), None))
    });
    Gallery::of(photos.collect()).unwrap()
}

pub fn background() -> Gallery {
    drawn_gallery(100..130, 2)
}
