//! What one path says by itself: whether it is a photo, and which of its parts could be a name.

use crate::error::{Code, Error};

const IMAGE_ENDINGS: &str = "jpg jpeg jpe jfif png gif bmp dib tga pgm ppm pbm pnm pam tif tiff webp heic heif avif";
const OTHER_ENDINGS: &str =
    "txt md csv tsv json xml html pdf doc docx info eye pts ini db aae xmp log zip mov mp4 avi mat py m r";
/// Folders that split a set, and name nobody. So does `val`, but `Val` is someone.
const SPLITS: &str = "train training test testing valid validation gallery probe probes";
/// Folders that hold photos, whoever they are of.
const CONTAINERS: &str = "photos pictures pics images img imgs faces crops cropped aligned raw data dataset dcim people class team staff students";
/// What cameras, phones and browsers call their files.
const CAMERA_NAMES: &str = "img mvimg dsc dscn dscf pxl image images photo picture pic frame screenshot screen capture \
                            signal whatsapp snapchat fb received download unnamed untitled scan";
const SEPARATORS: [char; 4] = [' ', '-', '_', '.'];

pub fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

fn parts(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | ".."))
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

/// The folders that could be someone's, the innermost first.
pub fn folders(path: &str) -> impl Iterator<Item = &str> {
    parts(path)
        .rev()
        .skip(1)
        .filter(|&folder| !is_among(SPLITS, folder) && !is_among(CONTAINERS, folder) && folder != "val")
}

/// `2019`, or what starts like `2019-05`.
pub fn is_date(text: &str) -> bool {
    let mut numbers = text.split(SEPARATORS).map(str::parse::<u32>);
    matches!((numbers.next(), numbers.next()), (Some(Ok(1900..2100)), None | Some(Ok(1..=12))))
}

pub fn stem(path: &str) -> &str {
    let name = parts(path).next_back().unwrap_or_default();
    name.rsplit_once('.').filter(|(_, ending)| is_among(IMAGE_ENDINGS, ending)).map_or(name, |(stem, _)| stem)
}

pub fn without_digits(text: &str) -> &str {
    text.trim_end_matches(|c: char| c.is_ascii_digit())
}

/// `Ann Lee (3)`, `M-001-01` and `subject01.happy`, less what tells one photo from the next.
pub fn without_counter(stem: &str) -> &str {
    let stem = [" - Copy", " copy"].iter().find_map(|copy| stem.strip_suffix(copy)).unwrap_or(stem);
    let bracketed = stem.strip_suffix(')').and_then(|rest| without_digits(rest).strip_suffix('('));
    let labelled = stem.split_once('.').map(|(name, _)| name).filter(|name| without_digits(name) != *name);
    let counted = Some(without_digits(stem)).filter(|rest| rest.ends_with(SEPARATORS));
    let name = bracketed.or(labelled).or(counted).map(|name| name.trim_end_matches(SEPARATORS));
    name.filter(|name| !name.is_empty()).unwrap_or(stem)
}

/// Whether a device or a program chose this file name.
pub fn is_automatic(stem: &str) -> bool {
    let word = stem.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    let digits = stem[word.len()..].chars().take_while(char::is_ascii_digit).count();
    let is_serial = match word.len() {
        0 => digits >= 8,
        // P1010001, GOPR0001
        1..=4 => digits >= 4 && word.len() + digits == stem.len() && word.chars().all(|c| c.is_ascii_uppercase()),
        _ => false,
    };
    let is_hash = stem.len() >= 24 && stem.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
    let is_dated = is_date(stem) && stem.split(SEPARATORS).count() > 2;
    is_among(CAMERA_NAMES, word) || stem.starts_with("WIN_") || is_serial || is_hash || is_dated
}
