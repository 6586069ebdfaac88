//! People and their faces.

mod file;
mod names;
mod paths;
mod record;
mod registered;
mod sample;

pub use names::{NameRule, Names, clean_name, names_from_paths};
pub use record::{Record, main_face};

use crate::detect::Detector;
use crate::error::{Code, Error, Result};
use crate::picture::{Picture, check_file_size};
use crate::space::{Framing, Layout};
use file::Kind;
use paths::stray;
use record::{Stored, no_face};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// The most photos that a gallery holds.
pub const MAX_PHOTOS: usize = 20_000;
/// The ids of a file's faces count on from its hash, by no more than this.
const MOST_FACES: u64 = 255;
/// Records stay decoded until they take this many bytes.
const DECODED_BYTES: usize = 100_000_000;

/// An image file to add.
#[derive(Clone, Copy, Debug)]
pub struct File<'a> {
    /// Its path, with `/` or `\` between folders.
    pub path: &'a str,
    /// Its length in bytes.
    pub size: u64,
    /// Who it shows. If `None`, the paths say.
    pub person: Option<&'a str>,
}

/// A face, and whose it is.
#[derive(Clone)]
pub struct Photo {
    /// The person's name.
    pub person: String,
    /// The face.
    pub record: Arc<Record>,
}

/// A file that was set aside.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Skipped {
    /// Its place in the list that was given.
    pub index: usize,
    /// Its path.
    pub path: String,
    /// Why, for programs.
    pub code: Code,
    /// Why, for people.
    pub message: String,
}

impl Skipped {
    fn new(index: usize, path: &str, Error { code, message }: Error) -> Self {
        Self { index, path: path.into(), code, message }
    }
}

/// What became of a list of files.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Added {
    /// How many joined the gallery.
    pub added: usize,
    /// The others.
    pub skipped: Vec<Skipped>,
}

/// Someone in a gallery.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Person {
    /// Their name.
    pub name: String,
    /// How many photos they have.
    pub photos: usize,
}

/// Faces with names. Cloning one is cheap: records are shared.
#[derive(Clone, Default)]
pub struct Gallery {
    photos: Vec<Photo>,
}

/// Refuses a count of photos past [`MAX_PHOTOS`].
fn check_photo_count(count: usize) -> Result<()> {
    if count <= MAX_PHOTOS {
        return Ok(());
    }
    Err(Code::TooLarge.because(format!("That makes {count} photos, and a gallery holds {MAX_PHOTOS}. Add fewer.")))
}

impl Gallery {
    /// A gallery of exactly these photos, in this order.
    pub fn of(mut photos: Vec<Photo>) -> Result<Self> {
        check_photo_count(photos.len())?;
        let mut decoded = 0;
        for photo in &mut photos {
            photo.person = clean_name(&photo.person);
            if decoded < DECODED_BYTES {
                decoded += photo.record.keep_decoded()?;
            }
        }
        Ok(Self { photos })
    }

    /// What can be said of files from their paths and sizes, before any is read: who they show, and which to set aside.
    pub fn survey(&self, files: &[File], rule: Option<NameRule>) -> Result<(Names, Vec<Skipped>)> {
        let objection = |file: &File| stray(file.path).or(check_file_size(file.size).err());
        let skipped: Vec<_> = files
            .iter()
            .enumerate()
            .filter_map(|(index, file)| Some(Skipped::new(index, file.path, objection(file)?)))
            .collect();
        // A folder that is dropped again brings mostly duplicates, which do not count.
        let held: BTreeSet<&str> = self.photos.iter().map(|photo| photo.record.path()).collect();
        let new = files.iter().filter(|file| objection(file).is_none() && !held.contains(file.path));
        check_photo_count(self.photos.len() + new.count())?;
        Ok((names_from_paths(&files.iter().map(|file| file.path).collect::<Vec<_>>(), rule), skipped))
    }

    /// The rule for the paths of photos to test on: the usual one, unless only another gives this gallery's people.
    pub fn test_rule(&self, paths: &[&str]) -> NameRule {
        let people: BTreeSet<&String> = self.photos.iter().map(|photo| &photo.person).collect();
        let rules = [None, Some(NameRule::Folder), Some(NameRule::Outer), Some(NameRule::File)]
            .map(|rule| names_from_paths(paths, rule));
        rules.iter().find(|names| names.people.iter().any(|name| people.contains(name))).unwrap_or(&rules[0]).rule
    }

    /// For photos that come as `(key, name)`: the names that the gallery lacks, but most of whose photos it holds under
    /// one other, from paths with that name, each with that other. So a folder that comes again finds its renamed person.
    pub fn renamings(&self, photos: &[(String, String)]) -> Vec<(String, String)> {
        let by_key: BTreeMap<String, &Photo> = self.photos.iter().map(|photo| (photo.record.key(), photo)).collect();
        let people = BTreeSet::from_iter(self.photos.iter().map(|photo| &photo.person));
        let (mut totals, mut held) = (BTreeMap::<_, usize>::new(), BTreeMap::<_, usize>::new());
        for (key, name) in photos.iter().filter(|(_, name)| !people.contains(name)) {
            *totals.entry(name).or_default() += 1;
            if let Some(photo) = by_key.get(key).filter(|photo| clean_name(photo.record.path()).contains(name)) {
                *held.entry((name, &photo.person)).or_default() += 1;
            }
        }
        // One shared photo may well show them both.
        let found = held.into_iter().filter(|&((name, _), count)| count > 1 && 2 * count > totals[name]);
        found.map(|((name, holder), _)| (name.clone(), holder.clone())).collect()
    }

    /// Adds the most prominent face of each file. A bad file is set aside and costs nothing else.
    /// `read` gives the content of the file at a place in the list, so that only one is in memory at a time.
    pub fn add(
        &mut self,
        detector: &Detector,
        files: &[File],
        mut read: impl FnMut(usize) -> Result<Vec<u8>>,
    ) -> Result<Added> {
        let (names, mut skipped) = self.survey(files, None)?;
        let set_aside: BTreeSet<usize> = skipped.iter().map(|file| file.index).collect();
        let (mut photos, mut indices) = (Vec::new(), Vec::new());
        for (index, &File { path, person, .. }) in
            files.iter().enumerate().filter(|(index, _)| !set_aside.contains(index))
        {
            let person = person.unwrap_or(&names.people[index]).into();
            match read(index)
                .and_then(|bytes| Record::read(detector, &Picture::decode(&bytes)?, path, Record::id_of(&bytes)))
            {
                Ok((record, _)) => {
                    photos.push(Photo { person, record: Arc::new(record) });
                    indices.push(index);
                }
                Err(error) => skipped.push(Skipped::new(index, path, error)),
            }
        }
        let mut outcome = self.insert(photos, false)?;
        outcome.skipped.iter_mut().for_each(|file| file.index = indices[file.index]);
        outcome.skipped.extend(skipped);
        outcome.skipped.sort_by_key(|file| file.index);
        Ok(outcome)
    }

    /// Adds records, but for duplicates. Unless the user has `chosen` these very faces, one with no face found in it
    /// joins only as part of a registered set, and a photo stays out if another of its faces was picked in its place.
    pub fn insert(&mut self, photos: Vec<Photo>, chosen: bool) -> Result<Added> {
        let with_face = |photo: &&Photo| photo.record.layout != Layout::Whole;
        let sets = Framing {
            registered: registered::registered_sets(self.photos.iter().chain(photos.iter().filter(with_face))),
            ..Framing::default()
        };
        let mut known: BTreeMap<u64, usize> =
            self.photos.iter().enumerate().map(|(at, photo)| (photo.record.id(), at)).collect();
        let (mut all, mut skipped) = (self.photos.clone(), Vec::new());
        for (index, photo) in photos.iter().enumerate() {
            let record = &photo.record;
            let is_same = |held: &&Photo| {
                held.record.id() == record.id()
                    || !chosen && (held.person == photo.person || held.record.path() == record.path())
            };
            let same_file = known.range(record.id()..=record.id().saturating_add(MOST_FACES));
            if let Some(Photo { person, record: first }) = same_file.map(|(_, &at)| &all[at]).find(is_same) {
                let message = format!("The same photo as {}, which is {}'s.", first.path(), clean_name(person));
                skipped.push(Skipped::new(index, record.path(), Code::Duplicate.because(message)));
            } else if chosen || with_face(&photo) || sets.is_registered(record.source_size()) {
                known.insert(record.id(), all.len());
                all.push(photo.clone());
            } else {
                skipped.push(Skipped::new(index, record.path(), no_face()));
            }
        }
        *self = Self::of(all)?;
        Ok(Added { added: photos.len() - skipped.len(), skipped })
    }

    /// Every photo, in the order of adding.
    pub fn photos(&self) -> &[Photo] {
        &self.photos
    }

    /// Everyone, by name.
    pub fn people(&self) -> Vec<Person> {
        let mut counts = BTreeMap::<&str, usize>::new();
        self.photos.iter().for_each(|photo| *counts.entry(&photo.person).or_default() += 1);
        let mut people: Vec<Person> =
            counts.into_iter().map(|(name, photos)| Person { name: name.into(), photos }).collect();
        people.sort_by_cached_key(|person| names::sort_key(&person.name));
        people
    }

    /// Everyone's name, and for each photo the place of its person among them.
    pub(crate) fn labels(&self) -> (Vec<String>, Vec<usize>) {
        let names: Vec<String> = self.people().into_iter().map(|person| person.name).collect();
        let places: BTreeMap<&String, usize> = names.iter().zip(0..).collect();
        let labels = self.photos.iter().map(|photo| places[&photo.person]).collect();
        (names, labels)
    }

    /// At most `count` of its photos, evenly spread.
    pub(crate) fn thinned(&self, count: usize) -> Self {
        let count = count.min(self.photos.len());
        Self { photos: (0..count).map(|i| self.photos[i * self.photos.len() / count].clone()).collect() }
    }

    pub(crate) fn framing(&self, align: bool) -> Framing {
        let registered = registered::registered_sets(self.photos.iter());
        let is_most = |size: [usize; 2]| {
            2 * self.photos.iter().filter(|photo| photo.record.source_size() == size).count() > self.photos.len()
        };
        let main_set = registered.iter().find(|(size, _)| is_most(*size));
        Framing {
            align,
            window: main_set.and_then(|(size, pose)| Framing::window_of(*size, pose.as_ref()?)),
            registered,
        }
    }

    /// The gallery as one file.
    pub fn save(&self) -> Vec<u8> {
        let entries: Vec<(&str, &Stored)> =
            self.photos.iter().map(|photo| (&*photo.person, &photo.record.stored)).collect();
        file::write(Kind::Gallery, &entries)
    }

    /// Opens what [`Self::save`] wrote, whole or not at all.
    pub fn open(bytes: &[u8]) -> Result<Self> {
        let entries: Vec<(String, Stored)> = file::read(Kind::Gallery, bytes)?;
        let photos = entries
            .into_iter()
            .map(|(person, stored)| Ok(Photo { person, record: Arc::new(Record::checked(stored)?) }));
        let gallery = Self::of(photos.collect::<Result<_>>()?)?;
        gallery.photos.iter().try_for_each(|photo| photo.record.face().map(drop))?;
        Ok(gallery)
    }
}

#[cfg(test)]
mod tests;
