//! Who each photo shows, read from all the paths together.

use super::paths::{
    NUMBERED_PEOPLE, SEPARATORS, folders, is_among, is_automatic, is_serial, stem, stray, unbracketed, undated_folders,
    without_copy, without_counter, without_digits,
};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use unicode_normalization::UnicodeNormalization;

/// The person of photos whose paths name nobody.
const UNNAMED: &str = "Unnamed";

/// Which part of a path names the person.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum NameRule {
    /// The folder that the file is in: `ada/1.jpg`. If no file is in one, they all show one person.
    Folder,
    /// The outermost folder that sets photos apart, with all that is under it: `family/ada/holiday/1.jpg`.
    Outer,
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
    /// The rules to choose from, that one included. No two of them give the same people.
    pub choices: Vec<NameRule>,
    /// Whether no photo is in a folder that could be someone's.
    pub loose: bool,
}

/// A name in its one spelling: composed, with single spaces and no control characters.
pub fn clean_name(name: &str) -> String {
    let words: Vec<&str> =
        name.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { UNNAMED.into() } else { words.join(" ").nfc().collect() }
}

fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> usize {
    BTreeSet::from_iter(items).len()
}

/// Whether, among this many photos, these names make several people, and most photos are of one who has another.
fn are_series<'a>(names: impl Iterator<Item = &'a str>, photos: usize) -> bool {
    let mut counts = BTreeMap::<String, usize>::new();
    names.for_each(|name| *counts.entry(clean_name(name)).or_default() += 1);
    counts.len() > 1 && 3 * counts.values().filter(|&&count| count > 1).sum::<usize>() >= 2 * photos
}

/// `Ann Lee` or `Jean-Luc de Vries`.
fn is_full_name(name: &str) -> bool {
    let is_capital = |word: &str| word.starts_with(char::is_uppercase);
    let ends = name.split_once([' ', '_']).zip(name.rsplit_once([' ', '_']));
    ends.is_some_and(|((first, _), (_, last))| is_capital(first) && is_capital(last))
        && !name.contains(char::is_numeric)
}

/// The folder that names each path's person.
fn folder_names<'a>(paths: &[&'a str]) -> Vec<Option<&'a str>> {
    let pairs: Vec<_> =
        paths.iter().map(|path| (folders(path).next(), undated_folders(path).first().copied())).collect();
    // `ada/2019/`: a year is a year, unless people go by numbers here.
    let go_by_numbers = pairs.iter().any(|&(innermost, undated)| {
        innermost == undated && undated.is_some_and(|name| without_digits(name).is_empty())
    });
    pairs.into_iter().map(|(innermost, undated)| undated.filter(|_| !go_by_numbers).or(innermost)).collect()
}

/// The outer folder of each path, and whether they are several that each hold most of their photos themselves.
fn outer_names<'a>(paths: &[&'a str]) -> (Vec<Option<&'a str>>, bool) {
    let chains: Vec<Vec<&str>> = paths.iter().map(|path| undated_folders(path).into_iter().rev().collect()).collect();
    // A folder around everything is passed over, unless it holds most of the photos itself.
    let is_passed_over = |depth: &usize| {
        let inside = chains.iter().filter(|chain| chain.len() > depth + 1).count();
        distinct(chains.iter().filter_map(|chain| chain.get(*depth))) == 1 && 2 * inside >= chains.len()
    };
    let depth = (0..).take_while(is_passed_over).count();
    let names: Vec<_> = chains.iter().map(|chain| chain.get(depth).or(chain.last()).copied()).collect();
    let mut leads = BTreeMap::<_, isize>::new();
    for (name, chain) in names.iter().zip(&chains) {
        *leads.entry(name).or_default() += if chain.len() > depth + 1 { -1 } else { 1 };
    }
    let are_people =
        leads.len() > 1 && chains.iter().any(|chain| chain.len() > depth + 1) && leads.values().all(|&lead| lead > 0);
    (names, are_people)
}

/// Each file's stem; for a copy, such as `ann_1 (1)` beside `ann_1`, that of its original.
fn original_stems<'a>(paths: &[&'a str]) -> Vec<&'a str> {
    let stems: Vec<&str> = paths.iter().map(|path| without_copy(stem(path))).collect();
    let all = BTreeSet::from_iter(&stems);
    stems.iter().map(|&stem| unbracketed(stem).filter(|original| all.contains(original)).unwrap_or(stem)).collect()
}

/// The name that each file's stem gives, less what tells one photo from the next.
fn file_names<'a>(stems: &[&'a str]) -> Vec<&'a str> {
    let names: Vec<&str> = stems.iter().map(|stem| without_counter(stem)).collect();
    if 3 * names.iter().zip(stems).filter(|(name, stem)| name != stem).count() > stems.len() {
        return names;
    }
    // `ada_smile`, `ada_sad`, `bo_smile`: most people have most labels.
    let halves: Option<(Vec<&str>, Vec<&str>)> = names.iter().map(|name| name.rsplit_once(['_', '-', '.'])).collect();
    if let Some((people, labels)) = halves
        && are_series(people.iter().copied(), stems.len())
        && are_series(labels.iter().copied(), stems.len())
        && distinct(&people) * distinct(&labels) <= 2 * stems.len()
    {
        return people;
    }
    // `ada1`, `ada2`, `bo1`, but not `s1`, `s2`.
    let bare: Vec<&str> = names.iter().map(|name| without_digits(name).trim_end_matches(SEPARATORS)).collect();
    let counts_people = |word: &&str| word.chars().count() < 2 && word.is_ascii() || is_among(NUMBERED_PEOPLE, word);
    if bare.contains(&"") || distinct(&bare) == 1 && bare.iter().all(counts_people) { names } else { bare }
}

/// Reads a person from each path, by `rule` or by the rule that fits the whole list.
pub fn names_from_paths(paths: &[&str], rule: Option<NameRule>) -> Names {
    let photos: Vec<&str> = paths.iter().copied().filter(|path| stray(path).is_none()).collect();
    let stems = original_stems(&photos);
    let (folders, files) = (folder_names(&photos), file_names(&stems));
    let typed: Vec<Option<&str>> =
        files.iter().zip(&stems).map(|(&name, stem)| (!is_automatic(stem)).then_some(name)).collect();
    let names = || typed.iter().flatten().copied();

    // One folder is one person, unless its files are of several, none of them named after it.
    let is_flat =
        match Vec::from_iter(BTreeSet::from_iter(folders.iter().map(|folder| folder.map(clean_name)))).as_slice() {
            [None] => names().next().is_some(),
            [Some(folder)] => {
                let is_namesake = |name: &str| clean_name(name).to_lowercase() == folder.to_lowercase();
                let are_full_names = !is_full_name(folder)
                    && distinct(names()) > 1
                    && typed.iter().all(|name| name.is_some_and(|name| is_full_name(name) && !name.contains(folder)));
                !names().any(is_namesake) && (are_full_names || are_series(names(), photos.len()))
            }
            _ => false,
        };
    let (outer, are_outer_people) = outer_names(&photos);
    let by_folder = if are_outer_people { NameRule::Outer } else { NameRule::Folder };
    let rule = rule.unwrap_or(if is_flat { NameRule::File } else { by_folder });

    let are_loose = folders.iter().all(Option::is_none);
    let only_name = names().next().filter(|_| distinct(names()) == 1);
    // Names that look automatic, such as student numbers, still serve if the user says so.
    let is_roster = distinct(&folders) == 1 && distinct(&files) > 1 && stems.iter().all(|stem| is_serial(stem));
    let all_serve = names().next().is_none() && (is_roster || are_series(files.iter().copied(), photos.len()));
    let person = |at: usize, rule: NameRule| {
        let name = match rule {
            NameRule::Folder | NameRule::Outer if are_loose => only_name,
            NameRule::Outer => outer[at].or(folders[at]).or(typed[at]),
            NameRule::Folder => folders[at].or(typed[at]),
            NameRule::File => typed[at].or(all_serve.then_some(files[at])).or(folders[at]),
        };
        clean_name(name.unwrap_or_default())
    };
    let places: BTreeMap<&str, usize> = photos.iter().copied().zip(0..).collect();
    let mut choices = vec![rule];
    for other in [NameRule::Folder, NameRule::Outer, NameRule::File] {
        if choices.iter().all(|&chosen| (0..photos.len()).any(|at| person(at, chosen) != person(at, other))) {
            choices.push(other);
        }
    }
    Names {
        people: paths.iter().map(|path| places.get(path).map_or(UNNAMED.into(), |&at| person(at, rule))).collect(),
        rule,
        choices,
        loose: are_loose,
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
