//! What a caller may set, and the complete recipe that it comes to.

use crate::error::{Code, Result, check_range};
use crate::linalg::{Keep, dot, norm, reciprocal};
use crate::space::FRAME;
use serde::{Deserialize, Serialize};

/// A named set of settings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Preset {
    /// Eigenfaces of gradients, on aligned faces: the most accurate.
    #[default]
    Default,
    /// Herrero 2019: 120×165 RGB, standardised, 95% of the variance, Manhattan distance.
    Herrero,
    /// The UW report: 25×25 grey, ten components, mean squared error.
    Uw,
}

/// What describes a face.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum FeatureKind {
    /// The directions of its edges.
    Gradients,
    /// Its pixels.
    Pixels,
}

/// How two faces' weights are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Distance {
    /// 1 − the cosine of their angle.
    Cosine,
    /// The straight line between them.
    Euclidean,
    /// The sum of their differences.
    Manhattan,
    /// Euclidean, with each component in its standard deviations.
    Mahalanobis,
    /// The mean of their squared differences.
    Mse,
}

impl Distance {
    /// For weights that are scaled already, so that Mahalanobis is Euclidean.
    #[inline(never)]
    pub(crate) fn between(self, a: &[f32], b: &[f32]) -> f32 {
        let sum = |term: fn(f32) -> f32| {
            let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
            let lanes = a
                .iter()
                .zip(b)
                .fold([0.0; 8], |sums: [f32; 8], (a, b)| std::array::from_fn(|i| sums[i] + term(a[i] - b[i])));
            a_rest.iter().zip(b_rest).map(|(a, b)| term(a - b)).chain(lanes).sum::<f32>()
        };
        match self {
            Distance::Cosine => (1.0 - dot(a, b) * reciprocal(norm(a) * norm(b))).max(0.0),
            Distance::Euclidean | Distance::Mahalanobis => sum(|gap| gap * gap).sqrt(),
            Distance::Manhattan => sum(f32::abs),
            Distance::Mse => sum(|gap| gap * gap) / a.len().max(1) as f32,
        }
    }
}

/// How to train. Whatever is left out comes from the preset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(default)]
pub struct Settings {
    /// The settings that the others override.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preset: Option<Preset>,
    /// What describes a face.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub features: Option<FeatureKind>,
    /// Whether to line faces up by eyes and mouth. Otherwise a tight crop, or a photo's face box, is stretched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub align: Option<bool>,
    /// Width and height of the pixel eigenfaces. Gradients are always taken at 96×120.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<[usize; 2]>,
    /// Whether pixels are RGB rather than grey.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<bool>,
    /// Whether each value is divided by its standard deviation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub standardize: Option<bool>,
    /// How many components to keep, at most.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub components: Option<usize>,
    /// Keep the first count of components that holds more than this share of the variance.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variance: Option<f64>,
    /// How faces are compared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distance: Option<Distance>,
    /// The greatest distance that names or verifies, in place of the calibrated thresholds. Someone who has a
    /// stricter one of their own stays stricter by as much.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threshold: Option<f64>,
}

/// Settings with nothing left open.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recipe {
    pub features: FeatureKind,
    pub align: bool,
    pub size: [usize; 2],
    pub color: bool,
    pub standardize: bool,
    pub keep: Keep,
    pub distance: Distance,
}

impl Recipe {
    fn of(preset: Preset) -> Self {
        let default = Self {
            features: FeatureKind::Gradients,
            align: true,
            size: FRAME,
            color: false,
            standardize: false,
            keep: Keep::All,
            distance: Distance::Cosine,
        };
        let paper = Self { features: FeatureKind::Pixels, align: false, ..default };
        match preset {
            Preset::Default => default,
            Preset::Herrero => Self {
                size: [120, 165],
                color: true,
                standardize: true,
                keep: Keep::Share(0.95),
                distance: Distance::Manhattan,
                ..paper
            },
            Preset::Uw => Self { size: [25, 25], keep: Keep::Count(10), distance: Distance::Mse, ..paper },
        }
    }

    /// The size at which faces are recognized.
    pub fn frame(&self) -> [usize; 2] {
        if self.features == FeatureKind::Gradients { FRAME } else { self.size }
    }

    /// Whether this is the default space, which needs no eigenproblem.
    pub fn is_whitened(&self) -> bool {
        self.features == FeatureKind::Gradients
            && self.keep == Keep::All
            && self.distance == Distance::Cosine
            && !self.standardize
    }
}

pub fn check_threshold(threshold: Option<f64>) -> Result<Option<f32>> {
    threshold.map(|threshold| Ok(check_range("threshold", threshold, 0.0, 1e12)? as f32)).transpose()
}

impl Settings {
    /// Just a preset.
    pub fn preset(preset: Preset) -> Self {
        Self { preset: Some(preset), ..Self::default() }
    }

    pub(crate) fn recipe(&self) -> Result<Recipe> {
        let base = Recipe::of(self.preset.unwrap_or_default());
        let size = self.size.unwrap_or(base.size);
        size.iter().try_for_each(|&side| check_range("A side of size", side, 1, 512).map(drop))?;
        check_threshold(self.threshold)?;
        let keep = match (self.components, self.variance) {
            (Some(_), Some(_)) => return Err(Code::InvalidSettings.because("Set components or variance, not both.")),
            (Some(count), None) => Keep::Count(check_range("components", count, 1, u32::MAX as usize)?),
            (None, Some(share)) => Keep::Share(check_range("variance", share, 0.001, 1.0)?),
            (None, None) => base.keep,
        };
        Ok(Recipe {
            features: self.features.unwrap_or(base.features),
            align: self.align.unwrap_or(base.align),
            size,
            color: self.color.unwrap_or(base.color),
            standardize: self.standardize.unwrap_or(base.standardize),
            keep,
            distance: self.distance.unwrap_or(base.distance),
        })
    }

    /// These settings, checked, with everything that the preset decides filled in.
    pub fn complete(&self) -> Result<Self> {
        let recipe = self.recipe()?;
        Ok(Self {
            preset: Some(self.preset.unwrap_or_default()),
            features: Some(recipe.features),
            align: Some(recipe.align),
            size: Some(recipe.size),
            color: Some(recipe.color),
            standardize: Some(recipe.standardize),
            components: if let Keep::Count(count) = recipe.keep { Some(count) } else { None },
            variance: if let Keep::Share(share) = recipe.keep { Some(share) } else { None },
            distance: Some(recipe.distance),
            threshold: self.threshold,
        })
    }
}
