use super::*;
use crate::testing::{background, drawn, drawn_gallery, face_in, photo_of, seeded};
use crate::{Face, Settings};
use proptest::prelude::*;

fn people_of(paths: &str, rule: Option<NameRule>) -> String {
    names_from_paths(&paths.split('|').collect::<Vec<_>>(), rule).people.join("|")
}

#[test]
fn names_come_from_folders_or_from_files() {
    for (paths, people) in [
        ("set/train/ada/1.jpg|set/test/ada/2.jpg|set/bo/test/1.jpg", "ada|ada|bo"),
        ("f/M-001-01.bmp|f/M-001-02.bmp|f/W-001-01.bmp|f/W-001-02.bmp", "M-001|M-001|W-001|W-001"),
        (
            "y/subject01.gif|y/subject01.happy|y/subject02.sad|y/subject02.wink.gif",
            "subject01|subject01|subject02|subject02",
        ),
        ("Ann Lee (3).jpg|Ann Lee.jpg|J. R. Bo_2.JPG|Cy - Copy.png", "Ann Lee|Ann Lee|J. R. Bo|Cy"),
        ("ada1.jpg|ada2.jpg|bo1.jpg", "ada|ada|bo"),
        ("Ada/IMG_1.jpg|Ada/beach.jpg|Ada/20240101_1200.jpg", "Ada|Ada|Ada"),
        ("Ada/ada 1.jpg|Ada/ada 2.jpg|Ada/beach 1.jpg|Ada/beach 2.jpg", "Ada|Ada|Ada|Ada"),
        ("Val/1.jpg|Bo/val/1.jpg", "Val|Bo"),
        ("IMG_1.jpg|IMG_2.jpg|WIN_20230501_10_11_12_Pro.jpg", "Unnamed|Unnamed|Unnamed"),
        (
            "Al/2023-05-01 10.11.12.jpg|Al/2023-05-01 10.11.13.jpg|Al/2023-06-02 09.1.1.jpg|Al/2023-06-02 09.1.2.jpg",
            "Al|Al|Al|Al",
        ),
        ("Al/download.jpg|Al/download (1).jpg|Al/images.jpg|Al/images (1).jpg", "Al|Al|Al|Al"),
        ("Al/P1010001.JPG|Al/P1010002.JPG|Al/GOPR0001.JPG|Al/GOPR0002.JPG", "Al|Al|Al|Al"),
        ("Ann Lee/New York.jpg|Ann Lee/Lake Como.jpg", "Ann Lee|Ann Lee"),
        ("Year 9/Ann Lee.jpg|Year 9/Bo van Dam.jpg", "Ann Lee|Bo van Dam"),
        ("class/ann.jpg|class/bo.jpg", "ann|bo"),
        ("f/ada_smile.jpg|f/ada_sad.jpg|f/bo_smile.jpg|f/bo_sad.jpg", "ada|ada|bo|bo"),
        ("Ann_Lee.jpg|Ann_Li.jpg|Bo_Chen.jpg|Bo_Dee.jpg", "Ann_Lee|Ann_Li|Bo_Chen|Bo_Dee"),
        ("f/ada1.jpg|f/ada2.jpg|f/bo1.jpg|f/bo2.jpg|f/bo2 (1).jpg", "ada|ada|bo|bo|bo"),
        ("f/face01_1.jpg|f/face01_2.jpg|f/face02_1.jpg|f/face02_2.jpg", "face01|face01|face02|face02"),
        ("ada1.jpg|ada2.jpg", "ada|ada"),
        ("s1.pgm|s2.pgm", "s1|s2"),
        ("set/ada/images/1.jpg|set/bo/images/1.jpg|set/bo/2019/1.jpg|set/cy/2019-05 Rome/1.jpg", "ada|bo|bo|cy"),
        ("Ann/2019/05/1.jpg|Bo/2020/05/31/1.jpg|Cy/2019/1.jpg|Di/2019-05/31/1.jpg", "Ann|Bo|Cy|Di"),
        ("Al/2021/March/1.jpg|Bo/2021/March/1.jpg|May/2021/Jul/1.jpg", "Al|Bo|May"),
        ("f/Al/1.jpg|f/Al/2020/2.jpg|f/Al/Rome/1.jpg|f/Bo/1.jpg|f/Bo/2.jpg|f/Bo/New folder/1.jpg", "Al|Al|Al|Bo|Bo|Bo"),
        ("set/al/1.jpg|set/al/2.jpg|set/more/bo/1.jpg|set/more/cy/1.jpg", "al|al|bo|cy"),
        ("set/all.jpg|set/al/1.jpg|set/bo/1.jpg", "set|al|bo"),
        ("set/2019/12/1.jpg|set/2019/13/1.jpg", "12|13"),
        ("Ann/DCIM/100APPLE/IMG_1.jpg|Bo/100APPLE/IMG_2.jpg|Cy/DCIM/Camera/1.jpg|DCIM/Di/1.jpg", "Ann|Bo|Cy|Di"),
        ("f/ann_1 (1).jpg|f/ann_1.jpg|f/ann_2.jpg|f/bo_1.jpg|f/bo_2.jpg", "ann|ann|ann|bo|bo"),
        ("Ann Lee - Copy (2).jpg|Bo copy 2.jpg|Bo - Copy - Copy.jpg|Ann Lee.jpg", "Ann Lee|Bo|Bo|Ann Lee"),
        ("Student 1.jpg|Student 1 (2).jpg|Student 2.jpg|Student 3 (1).jpg", "Student 1|Student 1|Student 2|Student 3"),
        ("set/1899/1.jpg|set/1900/1.jpg", "1899|1900"),
        ("C:\\p\\Jose\u{301}\\1.jpg|C:\\p\\Jos\u{e9}\\2.jpg|C:\\p\\ Bo  Li \\1.jpg", "Jos\u{e9}|Jos\u{e9}|Bo Li"),
    ] {
        assert_eq!(people_of(paths, None), people);
    }
}

#[test]
fn the_ambiguous_case_can_be_switched() {
    let paths = "c/smiling/01.tga|c/smiling/02.tga|c/neutral/01.tga";
    assert_eq!(people_of(paths, None), "smiling|smiling|neutral");
    assert_eq!(people_of(paths, Some(NameRule::File)), "01|02|01");
    assert_eq!(names_from_paths(&["c/smiling/01.tga"], None).choices, [NameRule::Folder, NameRule::File]);
    assert_eq!(names_from_paths(&["Ada/IMG_1.jpg"], None).choices, [NameRule::Folder]);
    let one = "Al/1.jpg|Al/2.jpg|Al/Rome/1.jpg";
    assert_eq!([None, Some(NameRule::Outer)].map(|rule| people_of(one, rule)), ["Al|Al|Rome", "Al|Al|Al"]);
    let events = "f/Al/Rome/IMG_1.jpg|f/Al/Oslo/IMG_2.jpg|f/Bo/Rome/IMG_3.jpg";
    assert_eq!([None, Some(NameRule::Outer)].map(|rule| people_of(events, rule)), ["Rome|Oslo|Rome", "Al|Al|Bo"]);
    let numbers = "f/20231234_1.jpg|f/20231234_2.jpg|f/20235678_1.jpg|f/20235678_2.jpg";
    assert_eq!(people_of(numbers, Some(NameRule::File)), "20231234|20231234|20235678|20235678");
    assert_eq!(people_of("class/S1001.jpg|class/S1002.jpg", Some(NameRule::File)), "S1001|S1002");
    assert_eq!(people_of("beach.jpg|party.jpg", Some(NameRule::Folder)), "Unnamed|Unnamed");
}

#[test]
fn test_photos_are_named_as_the_gallery_is() {
    let gallery = drawn_gallery(0..2, 1);
    assert_eq!(gallery.test_rule(&["smiling/p0.tga", "smiling/p1.tga"]), NameRule::File);
    assert_eq!(gallery.test_rule(&["p0/p1.tga", "stranger/p1.tga"]), NameRule::Folder);
}

#[test]
fn a_photo_does_not_return_after_another_of_its_faces_was_picked() {
    let face = |person: &str, order: u64| {
        let record = Record::new(&face_in(&drawn(order, 0)), &format!("{person}/both.jpg"), 77 + order, None);
        vec![Photo { person: person.into(), record: record.into() }]
    };
    let added = |photos, chosen| Gallery::of(face("Bo", 1)).unwrap().insert(photos, chosen).unwrap().added;
    assert_eq!([added(face("Bo", 0), false), added(face("Bo", 0), true), added(face("Ada", 0), false)], [0, 1, 1]);
}

#[test]
fn a_folder_that_comes_again_finds_its_renamed_person() {
    let gallery = drawn_gallery(0..2, 3);
    let renamings = |name: &str, held: usize, new: usize| {
        let keys = gallery.photos()[..held].iter().map(|photo| photo.record.key());
        let photos = keys.chain((0..new).map(|at| at.to_string())).map(|key| (key, name.to_owned()));
        gallery.renamings(&photos.collect::<Vec<_>>())
    };
    assert_eq!(renamings("drawn", 3, 2), [("drawn".into(), "p0".into())]);
    // The last were sorted into a new folder since, which says who they are.
    assert!([renamings("drawn", 2, 2), renamings("drawn", 1, 0), renamings("Ann", 3, 1)].iter().all(Vec::is_empty));
}

#[test]
fn a_survey_sets_files_aside_unread() {
    let files = [("a/.DS_Store", 1), ("a/list.txt", 1), ("a/1.jpg", 1), ("a/2.tif", 300_000_000)]
        .map(|(path, size)| File { path, size, person: None });
    let (_, skipped) = Gallery::default().survey(&files, None).unwrap();
    assert_eq!(
        skipped.iter().map(|file| (file.index, file.code)).collect::<Vec<_>>(),
        [(0, Code::Stray), (1, Code::Stray), (3, Code::TooLarge)]
    );
    assert_eq!(Gallery::default().survey(&vec![files[2]; MAX_PHOTOS + 1], None).unwrap_err().code, Code::TooLarge);
}

#[test]
fn hidden_copies_and_raw_files_are_no_photos() {
    let code = |path| paths::stray(path).map(|error| error.code);
    for path in ["ada/.ipynb_checkpoints/1-checkpoint.jpg", ".Trash-1000/files/ada/1.jpg", "$RECYCLE.BIN/S-1/a.jpg"] {
        assert_eq!(code(path), Some(Code::Stray), "{path}");
    }
    assert_eq!(
        [code("ada/DSC_1.NEF"), code(".cache/set/ada/1.jpg"), code("../1.jpg")],
        [Some(Code::Unsupported), None, None]
    );
}

#[test]
fn a_faceless_image_joins_only_a_registered_set() {
    let faceless = || vec![photo_of("p0", &Face::whole(&drawn(0, 9)), None)];
    let codes = |gallery: &mut Gallery, forced: bool| {
        gallery.insert(faceless(), forced).unwrap().skipped.iter().map(|file| file.code).collect::<Vec<_>>()
    };
    let (mut few, mut registered) = (drawn_gallery(0..2, 2), drawn_gallery(0..4, 3));
    assert_eq!(codes(&mut few, false), [Code::NoFace]);
    assert_eq!(codes(&mut few, true), []);
    assert_eq!(codes(&mut registered, false), []);
    assert_eq!(codes(&mut registered, false), [Code::Duplicate]);
}

/// Saved by release 0.1.0: drawn faces as a tight crop, a camera's crop and a whole image. Never make it again.
const VERSION_1: &[u8] = include_bytes!("../../tests/fixtures/version-1.faces");

#[test]
fn a_file_of_version_1_opens_whole() {
    let gallery = Gallery::open(VERSION_1).unwrap();
    let summary: Vec<_> = gallery
        .photos()
        .iter()
        .map(|photo| (&*photo.person, photo.record.path(), photo.record.group(), photo.record.size()))
        .collect();
    assert_eq!(
        summary,
        [
            ("김민수", "drawn", None, [96, 120]),
            ("=1+1", "drawn", Some(7), [148, 131]),
            ("__proto__", "drawn", None, [48, 60])
        ]
    );
    let [tight, crop, whole] = [0, 1, 2].map(|at| gallery.photos()[at].record.face().unwrap());
    assert!(matches!((&tight.layout, &crop.layout, &whole.layout), (Layout::Tight(_), Layout::Crop(_), Layout::Whole)));
    assert!(tight.picture.data.iter().zip(&drawn(0, 0).data).all(|(a, b)| a.abs_diff(*b) <= 1));
    let model = gallery.train(&Settings::default(), &background()).unwrap();
    assert_eq!(model.recognize(Some(&face_in(&drawn(1, 1)))).unwrap().candidates[0].person, "=1+1");
    assert_eq!(gallery.save(), VERSION_1);
}

fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len().saturating_sub(8));
    bytes.extend(xxhash_rust::xxh3::xxh3_64(&bytes).to_le_bytes());
    bytes
}

#[test]
fn a_newer_file_says_so() {
    let mut bytes = VERSION_1.to_vec();
    bytes[8] = 2;
    assert!(Gallery::open(&with_checksum(bytes)).err().unwrap().message.contains("newer release"));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_change_or_cut_is_refused(at in 0..VERSION_1.len(), flip in 1..=255u8) {
        let mut bytes = VERSION_1.to_vec();
        bytes[at] ^= flip;
        assert!(Gallery::open(&bytes).is_err() && Gallery::open(&VERSION_1[..at]).is_err());
    }

    #[test]
    fn a_forged_file_gives_an_error_or_a_usable_gallery(changes in prop::collection::vec((10..330usize, any::<u8>()), 1..6)) {
        let mut bytes = VERSION_1.to_vec();
        changes.into_iter().for_each(|(at, byte)| bytes[at] = byte);
        match Gallery::open(&with_checksum(bytes)) {
            Ok(gallery) => gallery.photos().iter().for_each(|photo| assert!(photo.record.gradients(&gallery.framing(true)).is_ok())),
            Err(error) => assert_eq!(error.code, Code::Corrupt),
        }
    }
}
