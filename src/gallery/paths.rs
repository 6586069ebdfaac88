//! What one path says by itself: whether it is a photo, and which of its parts could be a name.

use crate::error::{Code, Error};

const IMAGE_ENDINGS: &str = "jpg jpeg jpe jfif png gif bmp dib tga pgm ppm pbm pnm pam tif tiff webp heic heif avif";
const OTHER_ENDINGS: &str =
    "txt md csv tsv json xml html pdf doc docx info eye pts ini db aae xmp log zip mov mp4 avi mat py m r";
/// Several of these open as a TIFF, whose first image is only a thumbnail.
const RAW_ENDINGS: &str = "nef nrw dng cr2 cr3 arw orf rw2 raf pef srw";
const SYSTEM_FOLDERS: &str = "__MACOSX @eaDir $RECYCLE.BIN .thumbnails .git .stversions";
/// Folders that split a set, and name nobody. So does `val`, but `Val` is someone.
const SPLITS: &str = "train training test testing valid validation gallery probe probes";
/// Folders that hold photos, whoever they are of.
const CONTAINERS: &str = "photos pictures pics images img imgs faces crops cropped aligned raw data dataset dcim \
                          camera people class team staff students";
/// What cameras, phones and browsers call their files.
const CAMERA_NAMES: &str = "img mvimg dsc dscn dscf pxl image images photo picture pic frame screenshot screen capture \
                            signal whatsapp snapchat fb received download unnamed untitled scan";
/// After these words, a number counts people rather than photos.
pub const NUMBERED_PEOPLE: &str = "subject subj sub person student user id face";
const MONTHS: &str = "january february march april may june july august september october november december \
                      jan feb mar apr jun jul aug sep oct nov dec";
pub const SEPARATORS: [char; 4] = [' ', '-', '_', '.'];

pub fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

fn parts(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | ".."))
}

/// Why a file is no photo, if its path says so.
pub fn stray(path: &str) -> Option<Error> {
    let name = parts(path).next_back()?;
    if name.starts_with('.') || is_among("Thumbs.db desktop.ini", name) {
        return Some(Code::Stray.because("A hidden or system file, not a photo."));
    }
    // A whole set may lie under a hidden folder, such as `.cache/set/ada/`, so further out only the known ones count.
    let is_hidden = |(depth, folder): &(usize, &str)| {
        *depth == 0 && folder.starts_with('.') || is_among(SYSTEM_FOLDERS, folder) || folder.starts_with(".Trash")
    };
    if let Some((_, folder)) = parts(path).rev().skip(1).enumerate().find(is_hidden) {
        return Some(Code::Stray.because(format!("It lies in {folder}, a hidden or system folder.")));
    }
    if name.ends_with("_Ambient.pgm") {
        return Some(Code::Stray.because("A Yale B frame of the room's own light, which is not one of its photos."));
    }
    let (_, ending) = name.rsplit_once('.')?;
    if is_among(RAW_ENDINGS, ending) {
        return Some(Code::Unsupported.because(format!("A camera's raw .{ending} file. Export it as JPEG.")));
    }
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
fn is_date(text: &str) -> bool {
    let mut numbers = text.split(SEPARATORS).map(str::parse::<u32>);
    matches!((numbers.next(), numbers.next()), (Some(Ok(1900..2100)), None | Some(Ok(1..=12))))
}

/// `100APPLE` or `101_PANA`, as on a camera's card.
fn is_roll(folder: &str) -> bool {
    let is_label =
        |label: &str| label.len() == 5 && label.contains(char::is_uppercase) && label == label.to_uppercase();
    folder.split_at_checked(3).is_some_and(|(number, label)| matches!(number.parse(), Ok(100..1000)) && is_label(label))
}

/// As [`folders`], less those that tell when a photo was taken: `2019/05/31`, `2019/May`, `2019-05 Rome`, `100APPLE`.
pub fn undated_folders(path: &str) -> Vec<&str> {
    let mut kept: Vec<&str> = folders(path).collect();
    kept.reverse();
    // The greatest month or day that the next folder could be.
    let mut most = 0;
    kept.retain(|folder| {
        let goes_on = folder.parse().is_ok_and(|number: u32| (1..=most).contains(&number))
            || most == 12 && is_among(MONTHS, folder);
        most = match (is_date(folder), folder.len()) {
            (true, 4) => 12,
            (true, _) => 31,
            (false, _) => 31 * u32::from(goes_on && most == 12),
        };
        !(goes_on || is_date(folder) || is_roll(folder))
    });
    kept.reverse();
    kept
}

pub fn stem(path: &str) -> &str {
    let name = parts(path).next_back().unwrap_or_default();
    name.rsplit_once('.').filter(|(_, ending)| is_among(IMAGE_ENDINGS, ending)).map_or(name, |(stem, _)| stem)
}

pub fn without_digits(text: &str) -> &str {
    text.trim_end_matches(|c: char| c.is_ascii_digit())
}

/// `Ann (2)` less its brackets.
pub fn unbracketed(stem: &str) -> Option<&str> {
    Some(without_digits(stem.strip_suffix(')')?).strip_suffix('(')?.trim_end_matches(SEPARATORS))
}

/// `Ann - Copy (2)` and `Ann copy 2`, as the file that was copied.
pub fn without_copy(stem: &str) -> &str {
    let uncounted = unbracketed(stem).unwrap_or(without_digits(stem).trim_end());
    [" - Copy", " copy"].iter().find_map(|copy| uncounted.strip_suffix(copy)).map_or(stem, without_copy)
}

/// `Ann Lee (3)`, `M-001-01` and `subject01.happy`, less what tells one photo from the next.
pub fn without_counter(stem: &str) -> &str {
    let labelled = stem.split_once('.').map(|(name, _)| name).filter(|name| without_digits(name) != *name);
    let counted = Some(without_digits(stem))
        .filter(|rest| rest.ends_with(SEPARATORS) && !is_among(NUMBERED_PEOPLE, rest.trim_end_matches(SEPARATORS)));
    let name = unbracketed(stem).or(labelled).or(counted).map(|name| name.trim_end_matches(SEPARATORS));
    name.filter(|name| !name.is_empty()).unwrap_or(stem)
}

fn first_word(stem: &str) -> &str {
    stem.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default()
}

/// `20240101`, `P1010001` or `GOPR0001`: a camera's count, or else a student's number.
pub fn is_serial(stem: &str) -> bool {
    let word = first_word(stem);
    let digits = stem[word.len()..].chars().take_while(char::is_ascii_digit).count();
    match word.len() {
        0 => digits >= 8,
        1..=4 => digits >= 4 && word.len() + digits == stem.len() && word.chars().all(|c| c.is_ascii_uppercase()),
        _ => false,
    }
}

/// Whether a device or a program chose this file name.
pub fn is_automatic(stem: &str) -> bool {
    let is_hash = stem.len() >= 24 && stem.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
    let is_dated = is_date(stem) && stem.split(SEPARATORS).count() > 2;
    is_among(CAMERA_NAMES, first_word(stem)) || stem.starts_with("WIN_") || is_serial(stem) || is_hash || is_dated
}
