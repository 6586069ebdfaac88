//! A gallery as numbers: features and labels, under one recipe.

use super::settings::{FeatureKind, Recipe, Settings};
use crate::error::{Code, Result};
use crate::gallery::{Gallery, Photo, Record};
use crate::picture::Picture;
use crate::scores::Groups;
use crate::space::{Face, Features, Framing, Gradients, Likeness};
use std::collections::BTreeSet;

/// A gallery of gradients with fewer photos or people than this cannot span a space by itself.
const SPANNING: (usize, usize) = (100, 20);
/// From this many people, a gallery has strangers enough of its own to set thresholds on.
pub const ENOUGH_PEOPLE: usize = 8;
/// Photos that are compared with the background faces, at most.
const MOST_COMPARED: usize = 200;
/// The features of one gallery may take this many bytes.
const MOST_BYTES: u64 = 1_300_000_000;

/// Turns faces into features the way one gallery does.
#[derive(Clone)]
pub struct Extractor {
    pub recipe: Recipe,
    pub framing: Framing,
}

impl Extractor {
    pub fn new(gallery: &Gallery, recipe: Recipe) -> Self {
        Self { recipe, framing: gallery.framing(recipe.align) }
    }

    pub fn of_face(&self, face: &Face) -> Features {
        match self.recipe.features {
            FeatureKind::Gradients => Gradients::of(face, &self.framing).values,
            FeatureKind::Pixels => face.framed(&self.framing, self.recipe.size).colored(self.recipe.color).data.into(),
        }
    }

    pub fn of_record(&self, record: &Record) -> Result<Features> {
        match self.recipe.features {
            FeatureKind::Gradients => Ok(record.gradients(&self.framing)?.values),
            FeatureKind::Pixels => Ok(self.of_face(&record.face()?)),
        }
    }

    pub fn of_photos<'a>(&self, photos: impl IntoIterator<Item = &'a Photo>) -> Result<Vec<Features>> {
        let (photos, Recipe { size: [width, height], color, .. }) = (Vec::from_iter(photos), self.recipe);
        let bytes = photos.len() as u64 * (width * height) as u64 * if color { 3 } else { 1 };
        if self.recipe.features == FeatureKind::Pixels && bytes > MOST_BYTES {
            let message =
                format!("{} photos of {width}×{height} need too much memory. Choose a smaller size.", photos.len());
            return Err(Code::TooLarge.because(message));
        }
        // Growing WebAssembly's memory is slow, so have it grow once rather than for every photo.
        drop(std::hint::black_box(Vec::<u8>::with_capacity(bytes.min(MOST_BYTES / 4) as usize)));
        photos.iter().map(|photo| self.of_record(&photo.record)).collect()
    }
}

pub struct Dataset {
    pub extractor: Extractor,
    pub gallery: Gallery,
    pub people: Vec<String>,
    /// For each photo.
    pub labels: Vec<usize>,
    /// For each photo.
    pub features: Vec<Features>,
    /// Other people's faces that join every fit.
    pub padding: Vec<Features>,
    /// Other people's faces that stand in for the strangers that the gallery lacks.
    pub outsiders: Vec<Features>,
}

impl Gallery {
    /// Whether training with these features is the better for background faces.
    pub fn needs_background(&self, features: FeatureKind) -> bool {
        let people = self.people().len();
        match features {
            FeatureKind::Gradients => self.photos().len() < SPANNING.0 || people < SPANNING.1,
            FeatureKind::Pixels => people < ENOUGH_PEOPLE,
        }
    }

    /// The people of `background` whose photos this gallery has too, perhaps saved again. They are no outsiders.
    fn copied_people<'a>(&self, background: &'a Gallery) -> Result<BTreeSet<&'a String>> {
        // A copy has the shape of its original, which spares most galleries the comparison.
        let shape = |photo: &Photo| {
            let [width, height] = photo.record.source_size();
            50 * width as u64 / height.max(1) as u64
        };
        let shapes: BTreeSet<u64> =
            background.photos().iter().flat_map(|photo| [0, 1].map(|less| shape(photo).saturating_sub(less))).collect();
        let framing = Framing { align: true, ..Framing::default() };
        let look = |photo: &Photo| Ok(Likeness::of(&photo.record.gradients(&framing)?));
        let own = self.photos().iter().filter(|photo| shapes.contains(&shape(photo)));
        let own: Vec<Likeness> = own.take(MOST_COMPARED).map(look).collect::<Result<_>>()?;
        let mut people = BTreeSet::new();
        for photo in background.photos().iter().filter(|_| !own.is_empty()) {
            let look = look(photo)?;
            people.extend(own.iter().any(|own| own.is_copy_of(&look)).then_some(&photo.person));
        }
        Ok(people)
    }

    /// Faces as a model of this gallery, with these settings, frames them.
    pub fn crops(&self, faces: &[Face], settings: &Settings) -> Result<Vec<Picture>> {
        let Extractor { recipe, framing } = Extractor::new(self, settings.recipe()?);
        Ok(faces.iter().map(|face| face.framed(&framing, recipe.frame())).collect())
    }

    /// Each person's photos in groups: the frames of a capture, and a photo with its copies and mirror images.
    pub(crate) fn groups(&self) -> Result<Groups> {
        let framing = self.framing(true);
        let looks = self
            .photos()
            .iter()
            .map(|photo| Ok(Likeness::of(&photo.record.gradients(&framing)?)))
            .collect::<Result<Vec<_>>>()?;
        Ok(self.groups_by(|a, b| looks[a].is_copy_of(&looks[b])))
    }

    /// As [`Self::groups`], with another way to tell copies.
    pub(crate) fn groups_by(&self, are_copies: impl Fn(usize, usize) -> bool) -> Groups {
        let ((people, labels), capture) = (self.labels(), |photo: usize| self.photos()[photo].record.group());
        Groups::new(&labels, people.len(), |a, b| capture(a).is_some() && capture(a) == capture(b) || are_copies(a, b))
    }
}

/// The place of each photo's person among `people`, who grow by those that they lack.
pub fn label(people: &mut Vec<String>, photos: &[Photo]) -> Vec<usize> {
    let mut place = |name: &String| {
        people.iter().position(|known| known == name).unwrap_or_else(|| {
            people.push(name.clone());
            people.len() - 1
        })
    };
    photos.iter().map(|photo| place(&photo.person)).collect()
}

impl Dataset {
    pub fn new(gallery: &Gallery, recipe: Recipe, background: &Gallery) -> Result<Self> {
        Self::framed(gallery, Extractor::new(gallery, recipe), background)
    }

    pub fn framed(gallery: &Gallery, extractor: Extractor, background: &Gallery) -> Result<Self> {
        if gallery.photos().is_empty() {
            return Err(Code::TooFewPhotos.because("The gallery is empty. Add photos first."));
        }
        let recipe = extractor.recipe;
        let features = extractor.of_photos(gallery.photos())?;
        let (mut padding, mut outsiders) = (Vec::new(), Vec::new());
        if gallery.needs_background(recipe.features) {
            let inside = gallery.copied_people(background)?;
            let plain = Extractor { recipe, framing: Framing { registered: Vec::new(), ..extractor.framing.clone() } };
            outsiders = plain.of_photos(background.photos().iter().filter(|photo| !inside.contains(&photo.person)))?;
            // Pixels stay the gallery's own, as in the papers, unless they do not vary at all.
            let is_constant = features.iter().all(|face| *face == features[0]);
            if recipe.is_whitened() {
                padding = std::mem::take(&mut outsiders);
            } else if recipe.features == FeatureKind::Gradients || is_constant {
                padding = outsiders.split_off(outsiders.len() / 3);
            }
            if background.photos().is_empty() && (recipe.features == FeatureKind::Gradients || is_constant) {
                return Err(Code::TooFewPhotos
                    .because("These photos are too few to span a face space. Add more, or give background faces."));
            }
        }
        let (people, labels) = gallery.labels();
        Ok(Self { extractor, gallery: gallery.clone(), people, labels, features, padding, outsiders })
    }

    /// Appends photos to test on. People whom the gallery lacks get labels past its own.
    pub fn append(&mut self, photos: &[Photo]) -> Result<()> {
        self.features.extend(self.extractor.of_photos(photos)?);
        self.labels.extend(label(&mut self.people, photos));
        Ok(())
    }

    pub fn labels_of(&self, photos: &[usize]) -> Vec<usize> {
        photos.iter().map(|&photo| self.labels[photo]).collect()
    }

    pub fn pick(&self, photos: &[usize]) -> Vec<Features> {
        photos.iter().map(|&photo| self.features[photo].clone()).collect()
    }
}
