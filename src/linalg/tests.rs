use super::*;
use crate::testing::{assert_near, naive_dot, random_bytes, random_matrix, seeded};
use nalgebra::DMatrix;
use proptest::prelude::*;

fn assert_products(got: &Matrix, a: &Matrix, b: &Matrix, tolerance: f64) {
    assert_eq!(got.len(), a.len());
    for (row, a) in got.iter().zip(a) {
        assert_eq!(row.len(), b.len());
        row.iter().zip(b).for_each(|(&got, b)| assert_near(got, naive_dot(a, b), tolerance));
    }
}

/// Checks the pairs against nalgebra's eigenvalues, and against the definition.
fn assert_eigenpairs(matrix: &Matrix, keep: Keep, count: usize) {
    let mut want: Vec<f64> = DMatrix::from_fn(matrix.len(), matrix.len(), |i, j| f64::from(matrix[i][j]))
        .symmetric_eigenvalues()
        .iter()
        .copied()
        .collect();
    want.sort_by(|a, b| b.total_cmp(a));
    let eigen = top_eigen(matrix, keep);
    assert_eq!(eigen.values.len(), count);
    for (i, (&value, vector)) in eigen.values.iter().zip(&eigen.vectors).enumerate() {
        assert_near(value, want[i], 1e-5 * want[0]);
        matrix
            .iter()
            .zip(vector)
            .for_each(|(row, &entry)| assert_near(naive_dot(row, vector), value * f64::from(entry), 5e-4 * want[0]));
        eigen
            .vectors
            .iter()
            .enumerate()
            .for_each(|(j, other)| assert_near(naive_dot(vector, other), u8::from(i == j), 1e-3));
        assert!(
            vector.iter().any(|&entry| vector.iter().all(|other| entry >= other.abs())),
            "the largest entry is positive"
        );
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn integer_products_are_exact(rows in 1..14usize, columns in 1..2300usize, seed: u64) {
        let integers: Vec<Vec<i16>> = random_bytes(rows * columns, seed).chunks(columns).map(|row| row.iter().map(|&v| i16::from(v / 2) - 64).collect()).collect();
        let floats: Matrix = integers.iter().map(|row| row.iter().map(|&v| v.into()).collect()).collect();
        assert_products(&gram(&Integers(&integers)), &floats, &floats, 0.0);
        let columns: Matrix = (0..columns.min(9)).map(|j| floats.iter().map(|row| row[j]).collect()).collect();
        let narrow: Vec<Vec<i16>> = integers.iter().map(|row| row[..columns.len()].to_vec()).collect();
        assert_products(&gram(&Transposed(&narrow)), &columns, &columns, 0.0);
    }

    #[test]
    fn float_products_match_the_formula(rows in 1..8usize, others in 1..110usize, columns in 1..1200usize, seed: u64) {
        let (a, b) = (random_matrix(rows, columns, seed), random_matrix(others, columns, !seed));
        assert_products(&float_products(&a, &b), &a, &b, 1e-3);
        assert_products(&products(&a, &b), &a, &b, 1e-3 * (columns as f64).sqrt());
        assert_near(dot(&a[0], &b[0]), naive_dot(&a[0], &b[0]), 1e-3);
        let (mut sum, bytes) = (a[0].clone(), random_bytes(columns, seed));
        add_scaled(&mut sum, &b[0], 2.0);
        add_scaled_bytes(&mut sum, &bytes, 0.5);
        (0..columns).for_each(|j| assert_near(sum[j], a[0][j] + 2.0 * b[0][j] + 0.5 * f32::from(bytes[j]), 1e-4));
    }

    #[test]
    fn cholesky_solves(size in 1..70usize, rank in 1..70usize, count in 1..30usize, seed: u64) {
        let factors = random_matrix(size, rank, seed);
        let (matrix, wanted) = (float_products(&factors, &factors), random_matrix(count, size, !seed));
        let (factor, mut solved, mut half) = (Cholesky::new(matrix.clone(), 0.5), wanted.clone(), wanted.clone());
        factor.solve(&mut solved);
        factor.half_solve(&mut half);
        for ((x, b), half) in solved.iter().zip(&wanted).zip(&half) {
            (0..size).for_each(|i| assert_near(naive_dot(&matrix[i], x) + 0.5 * f64::from(x[i]), b[i], 1e-3));
            assert_near(naive_dot(half, half), naive_dot(b, x), 1e-2);
        }
    }

    #[test]
    fn eigenpairs_stop_at_the_rank(size in 1..40usize, rank in 1..12usize, seed: u64) {
        let factors = random_matrix(size + rank + 3, rank, seed);
        assert_eigenpairs(&float_products(&factors, &factors), Keep::Count(1000), rank);
    }
}

#[test]
fn the_largest_values_do_not_overflow() {
    let rows = vec![vec![-1448; 3000]; 2];
    assert_near(gram(&Integers(&rows))[0][1], 1448.0 * 1448.0 * 3000.0, 1e3);
}

#[test]
fn repeated_eigenvalues_get_orthogonal_vectors() {
    // A centred identity: one eigenvalue, many times over. The larger one also goes through Lanczos.
    for (size, keep, count) in [(30, Keep::All, 29), (120, Keep::Count(5), 5)] {
        let matrix = (0..size).map(|i| (0..size).map(|j| f32::from(i == j) - 1.0 / size as f32).collect()).collect();
        assert_eigenpairs(&matrix, keep, count);
    }
}

#[test]
fn lanczos_finds_the_leading_pairs() {
    let mut factors = random_matrix(260, 200, 1);
    factors.iter_mut().for_each(|row| row.iter_mut().zip(1..).for_each(|(value, j)| *value /= (j as f32).sqrt()));
    assert_eigenpairs(&float_products(&factors, &factors), Keep::Count(12), 12);
}

#[test]
fn a_share_keeps_the_first_count_above_it() {
    let matrix = vec![vec![5.0, 0.0, 0.0], vec![0.0, 1.0, 0.0], vec![0.0, 0.0, 4.0]];
    assert_eq!([0.4, 0.5, 0.95, 1.0].map(|share| top_eigen(&matrix, Keep::Share(share)).values.len()), [1, 2, 3, 3]);
    assert!(top_eigen(&vec![vec![0.0; 2]; 2], Keep::All).values.is_empty());
}
