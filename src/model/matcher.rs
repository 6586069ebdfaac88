//! A fitted face space with its roster: features in, distances out.

use super::dataset::Dataset;
use super::roster::{Comparison, Roster, Templates, means};
use crate::linalg::{Keep, Matrix, dot};
use crate::scores::Split;
use crate::space::{Components, Features, Pca, Whitening};

enum Space {
    /// With the lengths of the faces that were enrolled when it was fitted.
    Whitened(Whitening, Vec<f32>),
    Components(Pca),
}

pub struct Matcher {
    space: Space,
    pub roster: Roster,
}

fn unit_vectors<'a>(
    space: &'a Whitening,
    faces: &'a [Features],
    lengths: Vec<f32>,
) -> impl Iterator<Item = Vec<f32>> + 'a {
    faces.iter().zip(lengths).map(|(face, length)| space.unit_vector(face, length))
}

/// Turns people's mean unit vectors into their templates.
fn finish(space: &Whitening, mut means: Templates) -> Templates {
    let lengths = space.to_templates(&mut means.iter_mut().flatten().map(|mean| &mut mean.values).collect::<Vec<_>>());
    means.iter_mut().flatten().zip(lengths).for_each(|(template, length)| template.agreement = length);
    means
}

impl Matcher {
    /// Fits and enrols the photos `train`. Also returns their weights, in a space that has components.
    pub fn fit(data: &Dataset, train: &[usize], keep: Keep) -> (Self, Option<Matrix>) {
        let (recipe, faces, labels, people) =
            (data.extractor.recipe, data.pick(train), data.labels_of(train), data.people.len());
        if recipe.is_whitened() {
            return (Self::whitened(&faces, &labels, people, &data.padding), None);
        }
        let (pca, mut weights) = Pca::fit(&[&faces[..], &data.padding].concat(), recipe.standardize, keep);
        weights.truncate(faces.len());
        let roster = Roster::of_weights(means(weights.clone(), &labels, people), &pca.components, recipe.features);
        (Self { space: Space::Components(pca), roster }, Some(weights))
    }

    /// The default space of `faces` and `padding`, with the first enrolled.
    pub fn whitened(faces: &[Features], labels: &[usize], people: usize, padding: &[Features]) -> Self {
        let (space, lengths) = Whitening::fit(&[faces, padding].concat(), faces.len());
        Self::enrolled_in(space, faces, lengths, labels, people)
    }

    fn enrolled_in(space: Whitening, faces: &[Features], lengths: Vec<f32>, labels: &[usize], people: usize) -> Self {
        let templates = finish(&space, means(unit_vectors(&space, faces, lengths.clone()), labels, people));
        Self { space: Space::Whitened(space, lengths), roster: Roster { templates, gains: None } }
    }

    /// The products of all of `data`'s faces, if this matcher was fitted to them through those.
    pub fn gram(&self, data: &Dataset) -> Option<&Matrix> {
        self.pca().map(|pca| &pca.gram).filter(|gram| gram.len() == data.labels.len() + data.padding.len())
    }

    /// The roster of a refit to a split's training photos, unless those do not vary, and its test photos projected.
    /// This matcher was fitted to all of `data`, so a split's products are a part of its own.
    pub fn refit(&self, data: &Dataset, Split { train, test }: &Split) -> Option<(Roster, Matrix)> {
        let recipe = data.extractor.recipe;
        let Some(gram) = self.gram(data) else {
            let refitted = if let Space::Whitened(_, lengths) = &self.space {
                // Lengths only weigh a person's photos against each other, so the whole fit's serve.
                let (faces, lengths) = (data.pick(train), train.iter().map(|&photo| lengths[photo]).collect());
                let (space, _) = Whitening::fit(&[&faces[..], &data.padding].concat(), 0);
                Self::enrolled_in(space, &faces, lengths, &data.labels_of(train), data.people.len())
            } else {
                Self::fit(data, train, recipe.keep).0
            };
            let projected = refitted.project(&data.pick(test));
            return Some((refitted.roster, projected));
        };
        let fitted: Vec<usize> = train.iter().copied().chain(data.labels.len()..gram.len()).collect();
        let part =
            |rows: &[usize]| rows.iter().map(|&row| fitted.iter().map(|&column| gram[row][column]).collect()).collect();
        let (components, weights) = Components::fit(part(&fitted), recipe.keep);
        let roster =
            Roster::of_weights(means(weights, &data.labels_of(train), data.people.len()), &components, recipe.features);
        (!components.variances.is_empty()).then(|| (roster, components.project(part(test))))
    }

    /// The cosine of each of `data`'s faces with its own person, if this is the default space and was fitted to them.
    pub fn own_cosines(&self, data: &Dataset) -> Option<Vec<f32>> {
        let Space::Whitened(space, lengths) = &self.space else { return None };
        let faces = unit_vectors(space, &data.features, lengths.clone()).zip(&data.labels);
        faces.map(|(face, &person)| Some(dot(&face, &self.roster.templates.get(person)?.as_ref()?.values))).collect()
    }

    /// Templates for `people` from these faces, in the space as it is.
    pub fn enrol(&self, faces: &[Features], labels: &[usize], people: usize) -> Templates {
        match &self.space {
            Space::Whitened(space, _) => {
                finish(space, means(unit_vectors(space, faces, space.lengths(faces)), labels, people))
            }
            Space::Components(pca) => means(pca.project(faces), labels, people),
        }
    }

    pub fn project(&self, faces: &[Features]) -> Matrix {
        match &self.space {
            Space::Whitened(space, _) => unit_vectors(space, faces, space.lengths(faces)).collect(),
            Space::Components(pca) => pca.project(faces),
        }
    }

    /// Each face's distances to everyone.
    pub fn measure(&self, faces: &[Features], by: Comparison) -> Matrix {
        self.roster.distances(&self.project(faces), by)
    }

    /// Its components, unless it is the default space.
    pub fn pca(&self) -> Option<&Pca> {
        if let Space::Components(pca) = &self.space { Some(pca) } else { None }
    }
}
