//! Principal components from products alone.
//!
//! With centred faces in the rows of `X` and `X Xᵀ = V Λ Vᵀ`, eigenface `i` is `Xᵀ vᵢ / √λᵢ`. So weights
//! follow from products with the faces, pictures are sums of the faces, and no eigenface has to be formed.

use crate::linalg::{self, Keep, Matrix, float_products, top_eigen};

pub struct Components {
    /// For each fitted face, its mean product with all of them.
    mean_products: Vec<f32>,
    /// Components × fitted faces: each eigenface as a sum of centred faces.
    pub mixtures: Matrix,
    /// Along the kept components, descending, over n − 1.
    pub variances: Vec<f64>,
    /// Along all components, kept or not.
    pub total_variance: f64,
}

fn average(values: &[f32]) -> f32 {
    (values.iter().map(|&value| f64::from(value)).sum::<f64>() / values.len() as f64) as f32
}

/// Turns products with the fitted faces into products of centred faces.
fn centre(products: &mut Matrix, mean_products: &[f32]) {
    let grand_mean = average(mean_products);
    for row in products {
        let shift = average(row) - grand_mean;
        row.iter_mut().zip(mean_products).for_each(|(value, mean)| *value -= mean + shift);
    }
}

impl Components {
    /// Fits the faces that have this Gram matrix, about any origin, and returns their weights too.
    pub fn fit(mut gram: Matrix, keep: Keep) -> (Self, Matrix) {
        let mean_products: Vec<f32> = gram.iter().map(|row| average(row)).collect();
        centre(&mut gram, &mean_products);
        let (eigen, freedom) = (top_eigen(&gram, keep), (gram.len() - 1).max(1) as f64);
        let roots: Vec<f32> = eigen.values.iter().map(|value| value.sqrt() as f32).collect();
        let weights = (0..gram.len())
            .map(|i| eigen.vectors.iter().zip(&roots).map(|(vector, root)| vector[i] * root).collect())
            .collect();
        let total_variance = (0..gram.len()).map(|i| f64::from(gram[i][i])).sum::<f64>() / freedom;
        let mut mixtures = eigen.vectors;
        mixtures.iter_mut().zip(roots).for_each(|(vector, root)| linalg::scale(vector, 1.0 / root));
        (
            Self {
                mean_products,
                mixtures,
                variances: eigen.values.iter().map(|value| value / freedom).collect(),
                total_variance,
            },
            weights,
        )
    }

    /// The weights of faces that have these products with the fitted ones.
    pub fn project(&self, mut products: Matrix) -> Matrix {
        centre(&mut products, &self.mean_products);
        float_products(&products, &self.mixtures)
    }
}
