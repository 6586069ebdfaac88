use super::*;
use crate::testing::{assert_near, drawn, random_bytes, seeded};
use image::metadata::Orientation;
use image::{DynamicImage, ImageEncoder, ImageFormat, RgbImage};
use proptest::prelude::*;

const LOSSLESS: [ImageFormat; 6] =
    [ImageFormat::Png, ImageFormat::Bmp, ImageFormat::Tga, ImageFormat::Pnm, ImageFormat::Tiff, ImageFormat::WebP];

fn noise(width: usize, height: usize) -> Picture {
    Picture::new(width, height, random_bytes(3 * width * height, 1)).unwrap()
}

fn dynamic(picture: &Picture) -> DynamicImage {
    RgbImage::from_raw(picture.width as u32, picture.height as u32, picture.data.clone()).unwrap().into()
}

fn file(picture: &Picture, format: ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    dynamic(picture).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

#[test]
fn formats_are_told_by_content() {
    let picture = noise(13, 7);
    LOSSLESS
        .into_iter()
        .for_each(|format| assert_eq!(Picture::decode(&file(&picture, format)).unwrap(), picture, "{format:?}"));
}

#[test]
fn every_exif_orientation_comes_upright() {
    let picture = noise(70, 5);
    for tag in 1..=8 {
        let mut bytes = Vec::new();
        let mut encoder = image::codecs::png::PngEncoder::new(&mut bytes);
        encoder
            .set_exif_metadata(
                [b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0", &[tag, 0, 0, 0, 0, 0, 0, 0][..]].concat(),
            )
            .unwrap();
        encoder.write_image(&picture.data, 70, 5, image::ExtendedColorType::Rgb8).unwrap();
        let mut want = dynamic(&picture);
        want.apply_orientation(Orientation::from_exif(tag).unwrap());
        assert_eq!(dynamic(&Picture::decode(&bytes).unwrap()), want, "tag {tag}");
    }
}

#[test]
fn errors_name_their_cause() {
    let jpeg = drawn(0, 0).to_jpeg(90);
    let code = |bytes: &[u8]| Picture::decode(bytes).unwrap_err().code;
    assert_eq!(code(&jpeg[..jpeg.len() * 2 / 3]), Code::Corrupt);
    assert_eq!(code(b"P5 20000 20000 255\n"), Code::TooLarge);
    assert_eq!(code(b"Some text that is no image at all"), Code::Unsupported);
    assert!(Picture::decode(b"\0\0\0\x18ftypheic\0\0\0\0").unwrap_err().message.starts_with("HEIC"));
    assert!(Picture::decode(b"\0\0\0\x18ftypavif\0\0\0\0").unwrap_err().message.starts_with("AVIF"));
    assert!(Picture::decode(&[jpeg, b"a phone's trailer".to_vec()].concat()).is_ok());
}

#[test]
fn a_pgm_that_was_copied_as_text_is_restored_or_refused() {
    let read = |pixels: &[u8]| Picture::decode(&[b"P5\r\n2 2\r\n255\r\n", pixels].concat()).map(|picture| picture.data);
    assert_eq!([read(b"a\nbc").unwrap(), read(b"a\r\nbc").unwrap()], [b"a\nbc"; 2]);
    assert!(read(b"\r\n\r\na").unwrap_err().message.contains("copied as text"));
}

#[test]
fn transparency_is_laid_over_white_unless_it_is_padding() {
    let flat = |alphas: [u8; 5]| {
        Picture::new(5, 1, alphas.iter().flat_map(|&alpha| [0, 10, 20, alpha]).collect()).unwrap().data
    };
    assert_eq!(flat([0; 5]), [0, 10, 20].repeat(5));
    assert_eq!(flat([255, 255, 255, 255, 0]), [[0, 10, 20].repeat(4), vec![255; 3]].concat());
}

#[test]
fn shrinking_does_not_alias() {
    let stripes = Picture::new(400, 400, (0..400 * 400).map(|at| 255 * (at % 2) as u8).collect()).unwrap();
    let warped = stripes.warp(&Affine::pinned([20.0; 2], [200.0; 2], [4.0, 0.1]), [40, 40]);
    warped.data.iter().for_each(|&value| assert_near(value, 127.5, 12.0));
}

#[test]
fn a_spline_carries_a_point_to_its_target() {
    let spot = Picture::from_floats(
        [60, 60],
        (0..3600).map(|at| 255.0 - 40.0 * distance([(at % 60) as f32, (at / 60) as f32], [20.0, 30.0])),
    );
    let with_corners = |point: Point| [point, [0.0, 0.0], [60.0, 0.0], [0.0, 60.0], [60.0, 60.0]];
    let bent = spline_warp(&spot, &with_corners([20.5, 30.5]), &with_corners([32.5, 24.5]));
    assert_eq!((0..3600).max_by_key(|&at| bent.data[at]), Some(24 * 60 + 32));
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_warp_is_bilinear(x in -9f32..30.0, y in -9f32..30.0, angle in 0f32..6.3, color: bool) {
        let (picture, map) = (noise(21, 17).colored(color), Affine::pinned([0.0; 2], [x, y], [angle.cos(), angle.sin()]));
        for (at, &got) in picture.warp(&map, [5, 4]).data.iter().enumerate() {
            let (pixel, channel) = (at / picture.channels, at % picture.channels);
            let [u, v] = map.apply([(pixel % 5) as f32 + 0.5, (pixel / 5) as f32 + 0.5]);
            let tent = |position: f32, last: f32, index: usize| (1.0 - ((position - 0.5).clamp(0.0, last) - index as f32).abs()).max(0.0);
            let want: f32 = (0..21 * 17).map(|i| tent(u, 20.0, i % 21) * tent(v, 16.0, i / 21) * f32::from(picture.data[i * picture.channels + channel])).sum();
            assert_near(got, want, 3.0);
        }
    }

    #[test]
    fn damaged_files_give_an_error_or_a_picture(kind in 0..8usize, changes: [(u16, u8); 3], cut: Option<u16>) {
        let mut bytes = file(&noise(9, 6), [&LOSSLESS[..], &[ImageFormat::Jpeg, ImageFormat::Gif]].concat()[kind]);
        let length = bytes.len();
        changes.into_iter().for_each(|(at, byte)| bytes[usize::from(at) % length] = byte);
        bytes.truncate(cut.map_or(length, |cut| usize::from(cut) % length));
        match Picture::decode(&bytes) {
            Ok(picture) => assert_eq!(picture.data.len(), picture.width * picture.height * picture.channels),
            Err(error) => assert!([Code::Corrupt, Code::Unsupported, Code::TooLarge].contains(&error.code)),
        }
    }
}
