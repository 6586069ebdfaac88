//! The parts that the sample faces play. The sample is a saved gallery of forty people, in order.

use super::{Gallery, Photo};

/// Of the first 30 people, the first 7 photos are background faces. The other ten can play owner and stranger.
const BACKGROUND: (usize, usize) = (30, 7);
/// The demonstration enrols this many people.
const ENROLLED: usize = 36;

impl Gallery {
    /// Each photo with its person's place and its own place among their photos, counted from the first and the last.
    fn numbered(&self) -> impl Iterator<Item = (usize, usize, usize, &Photo)> {
        let people = self.photos.chunk_by(|a, b| a.person == b.person).enumerate();
        people.flat_map(|(person, photos)| {
            photos.iter().enumerate().map(move |(at, photo)| (person, at, photos.len() - 1 - at, photo))
        })
    }

    /// Of the sample, the faces that help a small gallery to span a space.
    pub fn background(&self) -> Self {
        let chosen = self.numbered().filter(|&(person, at, ..)| person < BACKGROUND.0 && at < BACKGROUND.1);
        Self { photos: chosen.map(|(.., photo)| photo.clone()).collect() }
    }

    /// Of the sample: the photos to enrol, an unseen photo of each of those people, and photos of strangers.
    pub fn demonstration(&self) -> [Vec<Photo>; 3] {
        let mut parts: [Vec<Photo>; 3] = Default::default();
        for (person, _, from_last, photo) in self.numbered() {
            parts[if person >= ENROLLED { 2 } else { usize::from(from_last == 0) }].push(photo.clone());
        }
        parts
    }
}
