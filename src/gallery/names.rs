//! Who a photo shows, read from its path.

use crate::error::{Code, Error};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use unicode_normalization::UnicodeNormalization;

/// The person of photos whose paths name nobody.
const UNNAMED: &str = "Unnamed";
const IMAGE_ENDINGS: &str = "jpg jpeg jpe jfif png gif bmp dib tga pgm ppm pbm pnm pam tif tiff webp heic heif avif";
const OTHER_ENDINGS: &str =
    "txt md csv tsv json xml html pdf doc docx info eye pts ini db aae xmp log zip mov mp4 avi mat py m r";
/// Folders that split a set, and name nobody. So does `val`, but `Val` is someone.
const SPLITS: &str = "train training test testing valid validation gallery probe probes";
/// What cameras and phones call their files.
const CAMERA_NAMES: &str =
    "img dsc dscn dscf pxl image photo picture pic frame screenshot screen signal whatsapp scan face";

/// Which part of a path names the person.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum NameRule {
    /// The folder that the file is in: `ada/1.jpg`.
    Folder,
    /// The file's name, less its counter: `Ada (3).jpg`.
    File,
}

/// The people of a list of paths.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Names {
    /// A name for each path.
    pub people: Vec<String>,
    /// The rule that gave them.
    pub rule: NameRule,
    /// Whether the other rule gives other people.
    pub ambiguous: bool,
}

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

fn parts(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | ".."))
}

/// A name in its one spelling: composed, with single spaces and no control characters.
pub fn clean_name(name: &str) -> String {
    let words: Vec<&str> =
        name.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { UNNAMED.into() } else { words.join(" ").nfc().collect() }
}

/// Why a file is no photo, if its path says so.
pub fn stray(path: &str) -> Option<Error> {
    let name = parts(path).next_back()?;
    let hidden_folder =
        parts(path).rev().skip(1).any(|part| is_among("__MACOSX @eaDir .thumbnails .git .Trashes", part));
    if name.starts_with('.') || hidden_folder || is_among("Thumbs.db desktop.ini", name) {
        return Some(Code::Stray.because("A hidden or system file, not a photo."));
    }
    if name.ends_with("_Ambient.pgm") {
        return Some(Code::Stray.because("A Yale B frame of the room's own light, which is not one of its photos."));
    }
    let (_, ending) = name.rsplit_once('.')?;
    is_among(OTHER_ENDINGS, ending).then(|| Code::Stray.because(format!("A .{ending} file, not a photo.")))
}

fn folder_name(path: &str) -> Option<&str> {
    parts(path).rev().skip(1).find(|folder| !is_among(SPLITS, folder) && *folder != "val")
}

fn stem(path: &str) -> &str {
    let name = parts(path).next_back().unwrap_or_default();
    name.rsplit_once('.').filter(|(_, ending)| is_among(IMAGE_ENDINGS, ending)).map_or(name, |(stem, _)| stem)
}

fn without_digits(text: &str) -> &str {
    text.trim_end_matches(|c: char| c.is_ascii_digit())
}

/// `Ann Lee (3)`, `M-001-01` and `subject01.happy`, less what tells one photo from the next.
fn without_counter(stem: &str) -> &str {
    const SEPARATORS: [char; 4] = [' ', '-', '_', '.'];
    let stem = [" - Copy", " copy"].iter().find_map(|copy| stem.strip_suffix(copy)).unwrap_or(stem);
    let bracketed = stem.strip_suffix(')').and_then(|rest| without_digits(rest).strip_suffix('('));
    let labelled = stem.split_once('.').map(|(name, _)| name).filter(|name| without_digits(name) != *name);
    let counted = Some(without_digits(stem)).filter(|rest| rest.ends_with(SEPARATORS));
    let name = bracketed.or(labelled).or(counted).map(|name| name.trim_end_matches(SEPARATORS));
    name.filter(|name| !name.is_empty()).unwrap_or(stem)
}

fn names_nobody(stem: &str) -> bool {
    let word = stem.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    // Eight digits are a date or a serial number.
    is_among(CAMERA_NAMES, word) || stem.chars().take_while(char::is_ascii_digit).count() >= 8
}

/// The person that each file's own name gives.
fn file_names<'a>(paths: &[&'a str]) -> Vec<Option<&'a str>> {
    let stems: Vec<&str> = paths.iter().map(|path| stem(path)).collect();
    let mut names: Vec<&str> = stems.iter().map(|stem| without_counter(stem)).collect();
    // `ada1`, `ada2`, `bo1`: a bare number counts photos only if that leaves several people.
    let bare: Vec<&str> = stems.iter().map(|stem| without_digits(stem)).collect();
    if names == stems && !bare.contains(&"") && bare.iter().collect::<BTreeSet<_>>().len() > 1 {
        names = bare;
    }
    names.into_iter().zip(stems).map(|(name, stem)| (!names_nobody(stem)).then_some(name)).collect()
}

/// Reads a person from each path, by `rule` or by the rule that fits the whole list.
pub fn names_from_paths(paths: &[&str], rule: Option<NameRule>) -> Names {
    let photos: Vec<&str> = paths.iter().copied().filter(|path| stray(path).is_none()).collect();
    let by_file: BTreeMap<&str, Option<&str>> = photos.iter().copied().zip(file_names(&photos)).collect();
    let folders: BTreeSet<_> = photos.iter().map(|path| folder_name(path).map(clean_name)).collect();
    let mut counts = BTreeMap::<String, usize>::new();
    by_file.values().flatten().for_each(|name| *counts.entry(clean_name(name)).or_default() += 1);
    let in_series: usize = counts.values().filter(|&&count| count > 1).sum();
    // One folder is one person, unless its files fall into several series, none of them named after it.
    let is_namesake =
        counts.keys().any(|name| folders.iter().flatten().any(|folder| folder.to_lowercase() == name.to_lowercase()));
    let is_flat = folders.len() == 1
        && (folders.contains(&None) || counts.len() > 1 && !is_namesake && 3 * in_series >= 2 * photos.len());
    let rule = rule.unwrap_or(if is_flat { NameRule::File } else { NameRule::Folder });

    let person = |path: &str, rule: NameRule| {
        let (folder, file) = (folder_name(path), by_file.get(path).copied().flatten());
        clean_name(if rule == NameRule::Folder { folder.or(file) } else { file.or(folder) }.unwrap_or_default())
    };
    Names {
        people: paths.iter().map(|path| person(path, rule)).collect(),
        rule,
        ambiguous: photos.iter().any(|path| person(path, NameRule::Folder) != person(path, NameRule::File)),
    }
}

/// Sorts names as people do: `s2` before `s10`, and regardless of case.
pub fn sort_key(name: &str) -> (String, String) {
    let characters: Vec<char> = name.to_lowercase().chars().collect();
    let runs = characters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let padded = runs.map(|run| match String::from_iter(run) {
        digits if run[0].is_ascii_digit() => format!("{digits:0>12}"),
        text => text,
    });
    (padded.collect(), name.into())
}
