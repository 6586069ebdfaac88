use super::gradients::{DIRECTIONS, LENGTH};
use super::whitening::ODD_WEIGHT;
use super::*;
use crate::Picture;
use crate::linalg::Keep;
use crate::testing::{assert_near, drawn, naive_dot, random_bytes, seeded};
use nalgebra::{DMatrix, DVector};
use proptest::prelude::*;

fn gradients(picture: &Picture) -> Gradients {
    Gradients::of(&Face::whole(picture), &Framing::default())
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn pca_matches_the_covariance_matrix(count in 2..14usize, length in 15..40usize, standardize: bool, seed: u64) {
        // The first value is constant, which standardising must not divide by.
        let faces: Vec<Features> = random_bytes((count + 1) * length, seed).chunks(length).map(|face| [&[9], &face[1..]].concat().into()).collect();
        let (pca, weights) = Pca::fit(&faces[..count], standardize, Keep::All);
        let mut all = DMatrix::from_fn(count + 1, length, |i, j| f64::from(faces[i][j]));
        for mut column in all.column_iter_mut() {
            let (mean, variance) = (column.rows(0, count).mean(), column.rows(0, count).variance() * count as f64 / (count - 1) as f64);
            column.apply(|value| *value = if variance < 1e-9 { 0.0 } else { (*value - mean) / if standardize { variance.sqrt() } else { 1.0 } });
        }
        let solved = (all.rows(0, count).transpose() * all.rows(0, count) / (count - 1) as f64).symmetric_eigen();
        let mut values: Vec<f64> = solved.eigenvalues.iter().copied().collect();
        values.sort_by(|a, b| b.total_cmp(a));
        assert_eq!(pca.components.variances.len(), count - 1);
        pca.components.variances.iter().zip(&values).for_each(|(&got, &want)| assert_near(got, want, 2e-3 * values[0]));

        let spanning = solved.eigenvectors.column_iter().zip(&solved.eigenvalues).filter(|(_, value)| **value > 1e-9 * values[0]);
        let want: f64 = spanning.map(|(axis, _)| (all.row(count) * axis)[0].powi(2)).sum();
        let probe = &pca.project(&faces[count..])[0];
        assert_near(naive_dot(probe, probe), want, 5e-3 * all.row(count).norm_squared());
        pca.reconstruct(&weights[0]).iter().zip(&*faces[0]).for_each(|(&got, &want)| assert_near(got, want, 0.3));
    }
}

#[test]
fn gradients_match_the_recipe() {
    let picture = drawn(1, 1);
    let at = |plane: &[f64], x: i32, y: i32| plane[(y.clamp(0, 119) * 96 + x.clamp(0, 95)) as usize];
    let plane = |value: &dyn Fn(i32, i32) -> f64| (0..96 * 120).map(|i| value(i % 96, i / 96)).collect::<Vec<_>>();
    let bell = |u: f64, v: f64, sigma: f64| (-(u * u + v * v) / (2.0 * sigma * sigma)).exp();
    let blurred = |source: &[f64], sigma: f64, reach: i32| {
        let taps: Vec<_> = (-reach..=reach)
            .flat_map(|u| (-reach..=reach).map(move |v| (u, v, bell(u.into(), v.into(), sigma))))
            .collect();
        let total: f64 = taps.iter().map(|tap| tap.2).sum();
        plane(&|x, y| taps.iter().map(|(u, v, weight)| weight * at(source, x + u, y + v)).sum::<f64>() / total)
    };
    let light =
        blurred(&picture.data.iter().map(|&grey| (f64::from(grey) + 2.0).powf(0.3)).collect::<Vec<_>>(), 0.7, 2);
    let slope = |x, y| (at(&light, x + 1, y) - at(&light, x - 1, y), at(&light, x, y + 1) - at(&light, x, y - 1));
    let magnitudes = plane(&|x, y| slope(x, y).0.hypot(slope(x, y).1));
    let (local, floor) = (blurred(&magnitudes, 3.0, 8), 0.1 * magnitudes.iter().sum::<f64>() / magnitudes.len() as f64);

    let got = gradients(&picture).values;
    for (column, row) in [(0, 0), (3, 9), (7, 19)] {
        let mut sums = [0.0; DIRECTIONS];
        for (x, y) in (6 * column - 6..6 * column + 12)
            .flat_map(|x| (6 * row - 6..6 * row + 12).map(move |y| (x, y)))
            .filter(|&(x, y)| x >= 0 && (0..120).contains(&y))
        {
            let weight = bell(f64::from(x - 6 * column) - 2.5, f64::from(y - 6 * row) - 2.5, 3.0)
                * at(&magnitudes, x, y)
                / (at(&local, x, y) + floor);
            let angle = slope(x, y).1.atan2(slope(x, y).0) / std::f64::consts::TAU * 16.0 + 16.0;
            sums[angle as usize % 16] += weight * (1.0 - angle.fract());
            sums[(angle as usize + 1) % 16] += weight * angle.fract();
        }
        let cell = &got[(row * 8 + column) as usize * DIRECTIONS..];
        sums.iter()
            .zip(cell)
            .for_each(|(sum, &got)| assert_near(got, 255.0 * (sum / sums.iter().sum::<f64>()).sqrt(), 2.5));
    }
}

#[test]
fn mirroring_swaps_the_halves() {
    let picture = drawn(2, 0);
    let mirrored =
        Picture::new(96, 120, picture.data.chunks(96).flat_map(|row| row.iter().rev().copied()).collect()).unwrap();
    let [own, other] = [&picture, &mirrored].map(gradients);
    own.values.iter().zip(other.values.iter().cycle().skip(LENGTH / 2)).for_each(|(&a, &b)| assert_near(a, b, 1.0));
    assert!(Likeness::of(&own).is_copy_of(&Likeness::of(&other)));
    assert!(!Likeness::of(&own).is_copy_of(&Likeness::of(&gradients(&drawn(2, 1)))));
}

#[test]
fn poor_faces_are_told_why() {
    let picture = drawn(3, 0);
    let dark = Picture::from_floats([96, 120], picture.data.iter().map(|&grey| f32::from(grey) / 8.0));
    let soft = Picture::from_floats(
        [96, 120],
        (0..96 * 120).map(|at| 128.0 + 120.0 * ((at % 96) as f32 / 7.0).sin() * ((at / 96) as f32 / 7.0).sin()),
    );
    let flaws = [&picture, &picture.resized([40, 50]), &dark, &soft].map(|picture| gradients(picture).flaw(96));
    assert_eq!(flaws, [None, Some(Flaw::TooSmall), Some(Flaw::TooDark), Some(Flaw::Blurred)]);
}

/// Faces that vary only in one cell and its mirror cell, so that the naive inverse is 16×16.
/// With few faces the Gram matrix is factored, and with many the covariance.
#[test]
fn whitening_is_the_inverse_of_the_ridged_covariance() {
    for count in [6, LENGTH / 2] {
        let face = |seed: usize| -> Features {
            let cells = random_bytes(2 * DIRECTIONS, seed as u64);
            cells
                .chunks(DIRECTIONS)
                .flat_map(|cell| cell.iter().copied().chain([64; LENGTH / 2 - DIRECTIONS]))
                .collect()
        };
        let faces: Vec<Features> = (0..count + 2).map(face).collect();
        let mean = |j: usize| {
            (faces[..count].iter().map(|face| f64::from(face[j]) + f64::from(face[LENGTH / 2 + j])).sum::<f64>()
                / (2 * count) as f64)
                .round()
        };
        let mean: Vec<f64> = (0..DIRECTIONS).map(mean).collect();
        let half = |i: usize, sign: f64| {
            DVector::from_fn(DIRECTIONS, |j, _| {
                f64::from(faces[i][j]) - mean[j] + sign * (f64::from(faces[i][LENGTH / 2 + j]) - mean[j])
            })
        };
        let scatter = [1.0, -1.0].map(|sign| {
            (0..count)
                .map(|i| half(i, sign) * half(i, sign).transpose())
                .fold(DMatrix::zeros(16, 16), |sum, term| sum + term)
        });
        let ridge = Whitening::KNEE * (scatter[0].trace() + scatter[1].trace()) / (2 * count) as f64;
        let metric =
            scatter.map(|scatter| (scatter + DMatrix::identity(16, 16) * ridge).try_inverse().unwrap() * ridge);
        let inner = |a: usize, b: usize| {
            half(a, 1.0).dot(&(&metric[0] * half(b, 1.0)))
                + f64::from(ODD_WEIGHT) * half(a, -1.0).dot(&(&metric[1] * half(b, -1.0)))
        };

        let (space, fitted) = Whitening::fit(&faces[..count], 1);
        let lengths = space.lengths(&faces[count..]);
        assert_near(fitted[0], inner(0, 0).sqrt(), 1e-2 * inner(0, 0).sqrt());
        let mut template = space.unit_vector(&faces[count], lengths[0]);
        space.to_templates(&mut [&mut template]);
        let cosine = inner(count, count + 1) / (inner(count, count) * inner(count + 1, count + 1)).sqrt();
        assert_near(naive_dot(&template, &space.unit_vector(&faces[count + 1], lengths[1])), cosine, 3e-3);
    }
}
