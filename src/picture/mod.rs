//! Pixels: decoding, encoding, resampling and warping.

mod codec;
mod geometry;
mod resample;
mod spline;

pub use codec::{MAX_FILE_BYTES, MAX_PIXELS, check_file_size, check_pixels, encode_gif};
pub use geometry::{Affine, Point, Rect, centroid, distance};
pub use spline::spline_warp;

use crate::error::{Code, Result};
use wide::u8x16;

/// An upright 8-bit picture, grey or RGB.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// 1 or 3.
    pub(crate) channels: usize,
    /// Row by row, channels interleaved.
    pub(crate) data: Vec<u8>,
}

impl Picture {
    /// A picture from rows of 1 (grey), 3 (RGB) or 4 (RGBA) bytes a pixel. Transparency is laid over white.
    pub fn new(width: usize, height: usize, mut data: Vec<u8>) -> Result<Self> {
        check_pixels(width as u64, height as u64)?;
        let pixels = width * height;
        let Some(mut channels) = [1, 3, 4].into_iter().find(|channels| pixels > 0 && pixels * channels == data.len())
        else {
            let length = data.len();
            return Err(Code::InvalidInput.because(format!("{length} bytes do not make a {width}×{height} picture.")));
        };
        if channels == 4 {
            flatten(&mut data);
            channels = 3;
        }
        if channels == 3 && data.as_chunks().0.iter().all(|[r, g, b]| r == g && g == b) {
            data = data.into_iter().step_by(3).collect();
            channels = 1;
        }
        Ok(Self { width, height, channels, data })
    }

    /// Width and height in pixels.
    pub fn size(&self) -> [usize; 2] {
        [self.width, self.height]
    }

    /// Four bytes a pixel, opaque.
    pub fn to_rgba(&self) -> Vec<u8> {
        let step = self.channels / 3;
        self.data.chunks_exact(self.channels).flat_map(|pixel| [pixel[0], pixel[step], pixel[2 * step], 255]).collect()
    }

    /// Rounds and clamps `values` to bytes.
    pub(crate) fn from_floats([width, height]: [usize; 2], values: impl IntoIterator<Item = f32>) -> Self {
        let data: Vec<u8> = values.into_iter().map(|value| (value + 0.5) as u8).collect();
        Self { width, height, channels: data.len() / (width * height), data }
    }

    pub(crate) fn bounds(&self) -> Rect {
        Rect { x: 0.0, y: 0.0, width: self.width as f32, height: self.height as f32 }
    }

    /// As RGB, or as grey by the weights of Rec. 601.
    pub(crate) fn colored(self, color: bool) -> Self {
        match (self.channels, color) {
            (1, true) => Self { channels: 3, data: self.data.iter().flat_map(|&grey| [grey; 3]).collect(), ..self },
            (3, false) => {
                let luma = |&[r, g, b]: &[u8; 3]| {
                    ((77 * u32::from(r) + 150 * u32::from(g) + 29 * u32::from(b) + 128) >> 8) as u8
                };
                Self { channels: 1, data: self.data.as_chunks().0.iter().map(luma).collect(), ..self }
            }
            _ => self,
        }
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.data.chunks_exact(self.channels).all(|pixel| pixel == &self.data[..self.channels])
    }
}

/// RGBA to RGB over white, in place. Alpha that is zero throughout is padding, as in many TGA files.
#[inline(never)]
fn flatten(data: &mut Vec<u8>) {
    let alphas = data.as_chunks().0.iter().map(|&pixel| u32::from_le_bytes(pixel));
    let (in_any, in_all) = alphas.fold((0, u32::MAX), |(any, all), pixel| (any | pixel, all & pixel));
    if in_any >> 24 != 0 && in_all >> 24 != 255 {
        for [color @ .., alpha] in data.as_chunks_mut::<4>().0 {
            *color = color.map(|value| 255 - (u32::from(255 - value) * u32::from(*alpha) / 255) as u8);
        }
    }
    // Four pixels at a time; each store's last four bytes are overwritten by the next.
    let pixels = data.len() / 4;
    let order = u8x16::from_array([0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0]);
    for four in 0..pixels / 4 {
        let packed = u8x16::from_array(data.as_chunks().0[four]).shuffle(order);
        data[12 * four..][..16].copy_from_slice(packed.as_array());
    }
    (pixels / 4 * 4..pixels).for_each(|at| data.copy_within(4 * at..4 * at + 3, 3 * at));
    data.truncate(3 * pixels);
}

#[cfg(test)]
mod tests;
