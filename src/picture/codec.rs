//! Image files in and out. The format is told by content, never by name.

use super::Picture;
use crate::error::{Code, Error, Result};
use image::codecs::gif::{GifEncoder, Repeat};
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::codecs::pnm::PnmDecoder;
use image::metadata::Orientation;
use image::{DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageError, ImageFormat, ImageReader};
use std::cmp::Ordering;
use std::io::Cursor;

/// The largest image file that is read.
pub const MAX_FILE_BYTES: u64 = 200_000_000;
/// The most pixels that an image may have.
pub const MAX_PIXELS: u64 = 120_000_000;
/// The longest side, which is JPEG's.
const MAX_SIDE: u64 = 65_535;

/// Refuses a file past [`MAX_FILE_BYTES`], so that it need not be read at all.
pub fn check_file_size(bytes: u64) -> Result<()> {
    if bytes <= MAX_FILE_BYTES {
        return Ok(());
    }
    let (size, limit) = (bytes.div_ceil(1_000_000), MAX_FILE_BYTES / 1_000_000);
    Err(Code::TooLarge.because(format!("The file is {size} MB, and the limit is {limit} MB. Save a smaller copy.")))
}

pub fn check_pixels(width: u64, height: u64) -> Result<()> {
    if width.max(height) <= MAX_SIDE && width * height <= MAX_PIXELS {
        return Ok(());
    }
    let limit = MAX_PIXELS / 1_000_000;
    Err(Code::TooLarge.because(format!(
        "The image is {width}×{height}, and the limit is {limit} megapixels and {MAX_SIDE} a side. Save a smaller copy."
    )))
}

fn format_of(bytes: &[u8]) -> Result<ImageFormat> {
    let unsupported = |message: &str| Err(Code::Unsupported.because(message));
    let convert = |name: &str| {
        unsupported(&format!("{name} cannot be read here. Open it in a photo viewer and export it as JPEG."))
    };
    match (bytes, image::guess_format(bytes)) {
        ([], _) => Err(Code::Corrupt.because("The file is empty. Copy or download it again.")),
        ([_, _, _, _, b'f', b't', b'y', b'p', b'a', b'v', b'i', ..], _) => convert("AVIF"),
        (
            [_, _, _, _, b'f', b't', b'y', b'p', b'h', b'e', ..]
            | [_, _, _, _, b'f', b't', b'y', b'p', b'm', b'i' | b's', b'f', ..],
            _,
        ) => convert("HEIC"),
        (_, Ok(format)) if format.reading_enabled() => Ok(format),
        // TGA has no signature: go by its colour map flag, image type and depth.
        ([_, 0 | 1, 1..=3 | 9..=11, ..], _) if matches!(bytes.get(16), Some(8 | 15 | 16 | 24 | 32)) => {
            Ok(ImageFormat::Tga)
        }
        _ => unsupported("This is not an image that can be read. Use JPEG, PNG, WebP, GIF, BMP, TIFF, TGA or PNM."),
    }
}

/// Whether an end marker follows the first scan. The decoder would paint a missing part grey and say nothing.
fn jpeg_is_whole(bytes: &[u8]) -> bool {
    let mut rest = &bytes[2..];
    // Skipping the segments skips the end markers of their thumbnails.
    while let [0xFF, 0xC0..=0xCF | 0xDB..=0xFE, high, low, ..] = *rest {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.windows(2).rev().any(|pair| pair == [0xFF, 0xD9])
}

/// A binary PGM or PPM as it was, if CRLF has taken the place of LF in it, as in some copies of the ORL set.
/// The decoder would shear it and say nothing.
fn restored_pnm(bytes: &[u8]) -> Result<Option<Vec<u8>>> {
    let decoder = PnmDecoder::new(bytes).map_err(explain)?;
    let (length, (rest, _)) = (decoder.total_bytes(), decoder.into_inner());
    let header = &bytes[..bytes.len() - rest.len()];
    let ([b'P', b'5' | b'6', .., b'\r'], [b'\n', pixels @ ..]) = (header, rest) else { return Ok(None) };
    let pixels: Vec<u8> = match (pixels.len() as u64).cmp(&length) {
        Ordering::Less => return Ok(None),
        Ordering::Equal => pixels.into(),
        Ordering::Greater => {
            (0..pixels.len()).filter(|&at| !pixels[at..].starts_with(b"\r\n")).map(|at| pixels[at]).collect()
        }
    };
    if pixels.len() as u64 != length {
        return Err(damaged("it was copied as text, which changed its line endings"));
    }
    Ok(Some([header, &pixels].concat()))
}

fn damaged(detail: impl std::fmt::Display) -> Error {
    Code::Corrupt.because(format!("The image is damaged or cut short ({detail}). Copy or download it again."))
}

fn explain(error: ImageError) -> Error {
    match error {
        ImageError::Unsupported(_) => {
            Code::Unsupported.because(format!("{error}. Save it again as a plain JPEG or PNG."))
        }
        ImageError::Limits(_) => Code::TooLarge.because("The image needs too much memory. Save a smaller copy."),
        _ => damaged(error.to_string().trim()),
    }
}

impl Picture {
    /// Decodes a JPEG, PNG, WebP, GIF, BMP, TIFF, TGA or PNM file, and turns it upright by its EXIF tag.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        Self::decode_within(bytes, [usize::MAX; 2])
    }

    /// As [`Self::decode`], for a file that is damaged if it is larger than `size`.
    pub(crate) fn decode_within(bytes: &[u8], size: [usize; 2]) -> Result<Self> {
        check_file_size(bytes.len() as u64)?;
        let format = format_of(bytes)?;
        if format == ImageFormat::Jpeg && !jpeg_is_whole(bytes) {
            return Err(damaged("the JPEG has no end"));
        }
        let restored = if format == ImageFormat::Pnm { restored_pnm(bytes)? } else { None };
        let file = Cursor::new(restored.as_deref().unwrap_or(bytes));
        let mut decoder = ImageReader::with_format(file, format).into_decoder().map_err(explain)?;
        let (width, height) = decoder.dimensions();
        check_pixels(width.into(), height.into())?;
        if !(1..=size[0]).contains(&(width as usize)) || !(1..=size[1]).contains(&(height as usize)) {
            return Err(damaged(format!("it claims to be {width}×{height}")));
        }
        if decoder.total_bytes() > 8 * MAX_PIXELS {
            return Err(Code::TooLarge.because("The image needs too much memory. Save it with 8 bits a channel."));
        }
        let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
        let image = DynamicImage::from_decoder(decoder).map_err(explain)?;
        let data = match image {
            DynamicImage::ImageLuma8(grey) => grey.into_raw(),
            _ if image.has_alpha() => image.into_rgba8().into_raw(),
            _ => image.into_rgb8().into_raw(),
        };
        Ok(Self::new(width as usize, height as usize, data)?.oriented(orientation))
    }

    /// Applies `orientation` to 8-bit pixels only, which keeps the other pixel types' code out of the build.
    fn oriented(self, orientation: Orientation) -> Self {
        use Orientation::*;
        let transposed = matches!(orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH);
        let leftwards = matches!(orientation, FlipHorizontal | Rotate180 | Rotate270 | Rotate270FlipH);
        let upwards = matches!(orientation, FlipVertical | Rotate180 | Rotate90 | Rotate270FlipH);
        if orientation == NoTransforms {
            return self;
        }
        let (width, height) = if transposed { (self.height, self.width) } else { (self.width, self.height) };
        let source = |x: usize, y: usize| {
            let (u, v) = if transposed { (y, x) } else { (x, y) };
            (if upwards { self.height - 1 - v } else { v }) * self.width
                + if leftwards { self.width - 1 - u } else { u }
        };
        let data = match self.channels {
            1 => gather::<1>(&self.data, width, source),
            _ => gather::<3>(&self.data, width, source),
        };
        Self { width, height, data, ..self }
    }

    fn encode(&self, encoder: impl ImageEncoder) {
        let color = if self.channels == 1 { ExtendedColorType::L8 } else { ExtendedColorType::Rgb8 };
        encoder
            .write_image(&self.data, self.width as u32, self.height as u32, color)
            .expect("memory takes any picture");
    }

    /// As a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.encode(PngEncoder::new_with_quality(&mut bytes, CompressionType::Fast, FilterType::Paeth));
        bytes
    }

    /// As a JPEG file, with `quality` from 1 to 100.
    pub fn to_jpeg(&self, quality: u8) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.encode(JpegEncoder::new_with_quality(&mut bytes, quality));
        bytes
    }
}

/// Rows of `width` pixels, in which `(x, y)` is pixel number `source(x, y)` of `data`.
fn gather<const CHANNELS: usize>(data: &[u8], width: usize, source: impl Fn(usize, usize) -> usize) -> Vec<u8> {
    let pixels = data.as_chunks::<CHANNELS>().0;
    let mut out = vec![[0; CHANNELS]; pixels.len()];
    // Strips of 64 columns keep a quarter turn's reads in the cache.
    for left in (0..width).step_by(64) {
        for (y, row) in out.chunks_mut(width).enumerate() {
            (left..width.min(left + 64)).for_each(|x| row[x] = pixels[source(x, y)]);
        }
    }
    out.into_flattened()
}

/// An animated GIF that shows each frame for `milliseconds`, in a loop or once.
pub fn encode_gif(frames: impl Iterator<Item = Picture>, milliseconds: u32, looping: bool) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = GifEncoder::new_with_speed(&mut bytes, 10);
    if looping {
        encoder.set_repeat(Repeat::Infinite).expect("memory takes any GIF");
    }
    let delay = image::Delay::from_numer_denom_ms(milliseconds, 1);
    let frames = frames.map(|frame| {
        let pixels = image::RgbaImage::from_raw(frame.width as u32, frame.height as u32, frame.to_rgba());
        image::Frame::from_parts(pixels.expect("sizes match"), 0, 0, delay)
    });
    encoder.encode_frames(frames).expect("memory takes any GIF");
    drop(encoder);
    bytes
}
