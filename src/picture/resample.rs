//! Anti-aliased resizing, letterboxing and warping.

use super::{Affine, Picture, Point, Rect};
use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::{U8, U8x3};
use fast_image_resize::{FilterType, PixelTrait, ResizeAlg, ResizeOptions, Resizer};

impl Picture {
    fn black([width, height]: [usize; 2], channels: usize) -> Self {
        Self { width, height, channels, data: vec![0; width * height * channels] }
    }

    /// The part of `rect` that lies inside the picture, stretched to `size`. At its own size it is exact.
    pub(crate) fn stretch(&self, rect: Rect, size: [usize; 2]) -> Self {
        let rect = rect.intersection(self.bounds());
        if rect == self.bounds() && size == self.size() {
            return self.clone();
        }
        let mut out = Self::black(size, self.channels);
        if rect.width >= 0.5 && rect.height >= 0.5 {
            match self.channels {
                1 => self.resize_into::<U8>(rect, &mut out),
                _ => self.resize_into::<U8x3>(rect, &mut out),
            }
        }
        out
    }

    pub(crate) fn resized(&self, size: [usize; 2]) -> Self {
        self.stretch(self.bounds(), size)
    }

    /// Shrunk, if need be, until neither side is over `longest`.
    pub fn within(&self, longest: usize) -> Self {
        let (own, longest) = (self.width.max(self.height), longest.clamp(1, self.width.max(self.height)));
        self.resized(self.size().map(|side| (side * longest).div_ceil(own)))
    }

    fn resize_into<P: PixelTrait>(&self, rect: Rect, out: &mut Self) {
        let source = TypedImageRef::<P>::from_buffer(self.width as u32, self.height as u32, &self.data);
        let target = TypedImage::<P>::from_buffer(out.width as u32, out.height as u32, &mut out.data);
        let (x, y) = (f64::from(rect.x), f64::from(rect.y));
        // Rounding in single precision can push the far edges a hair outside.
        let width = f64::from(rect.width).min(self.width as f64 - x);
        let height = f64::from(rect.height).min(self.height as f64 - y);
        // When many pixels make one, their plain mean is as good, and twice as fast.
        let filter = if width > 6.0 * out.width as f64 { FilterType::Box } else { FilterType::Bilinear };
        let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(filter)).crop(x, y, width, height);
        let (source, mut target) = (source.expect("sizes match"), target.expect("sizes match"));
        Resizer::new().resize_typed(&source, &mut target, &options).expect("the crop is inside");
    }

    /// The `square` at `side` × `side` pixels, black where it lies outside the picture.
    pub(crate) fn letterbox(&self, square: Rect, side: usize) -> Self {
        let mut out = Self::black([side; 2], self.channels);
        let to_source = Affine::onto([side; 2], square);
        let (inside, to_out) = (square.intersection(self.bounds()), to_source.inverse());
        let [from, to] = [[inside.x, inside.y], [inside.x + inside.width, inside.y + inside.height]]
            .map(|corner| to_out.apply(corner).map(|value| value.round().clamp(0.0, side as f32)));
        let size = [0, 1].map(|axis| (to[axis] - from[axis]) as usize);
        if size[0] > 0 && size[1] > 0 {
            let part = self.stretch(Rect::around([to_source.apply(from), to_source.apply(to)]), size);
            let rows = out.data.chunks_mut(side * self.channels).skip(from[1] as usize);
            for (row, source) in rows.zip(part.data.chunks(size[0] * self.channels)) {
                row[from[0] as usize * self.channels..][..source.len()].copy_from_slice(source);
            }
        }
        out
    }

    /// A picture of `size` whose point `p` shows this one's `map(p)`. Edge pixels repeat outwards.
    pub(crate) fn warp(&self, map: &Affine, size: [usize; 2]) -> Self {
        let step = map.step();
        let region = map.reach(size).grown(step).snapped().intersection(self.bounds());
        if step > 1.35 && region.area() > 0.0 {
            // Bilinear sampling would skip pixels, so shrink first.
            let shrunk = [region.width, region.height].map(|side| (side / step).ceil() as usize);
            let map = map.then(&Affine::onto(shrunk, region).inverse());
            return self.stretch(region, shrunk).sample(&map, size);
        }
        self.sample(map, size)
    }

    fn sample(&self, map: &Affine, size: [usize; 2]) -> Self {
        let [origin, across, down] = [map.apply([0.5; 2]), map.across, map.down].map(fixed);
        let along = |axis: usize, x: usize, y: usize| {
            origin[axis]
                .wrapping_add(across[axis].wrapping_mul(x as i64))
                .wrapping_add(down[axis].wrapping_mul(y as i64))
        };
        self.remap(size, |x, y| [along(0, x, y), along(1, x, y)])
    }

    /// A picture of `size` whose pixel `(x, y)` is a bilinear sample of this one at the [`fixed`] point `source(x, y)`.
    pub(super) fn remap(&self, size: [usize; 2], source: impl Fn(usize, usize) -> [i64; 2]) -> Self {
        let mut out = Self::black(size, self.channels);
        for (y, row) in out.data.chunks_mut(size[0] * self.channels).enumerate() {
            match self.channels {
                1 => self.sample_row::<1>(row, |x| source(x, y)),
                _ => self.sample_row::<3>(row, |x| source(x, y)),
            }
        }
        out
    }

    #[inline(never)]
    fn sample_row<const CHANNELS: usize>(&self, row: &mut [u8], source: impl Fn(usize) -> [i64; 2]) {
        let pixels = self.data.as_chunks::<CHANNELS>().0;
        // The pixel before a position, whether the next one counts, and its share in 256ths.
        let split = |position: i64, length: usize| {
            let at = ((position >> 8) - 128).max(0).min((length as i64 - 1) << 8) as usize;
            (at >> 8, usize::from(at & 255 != 0), (at & 255) as u64)
        };
        // Channels go through the arithmetic together, 21 bits apart.
        let spread = |at: usize| pixels[at].iter().rev().fold(0u64, |all, &value| all << 21 | u64::from(value));
        for (x, out) in row.as_chunks_mut::<CHANNELS>().0.iter_mut().enumerate() {
            let [u, v] = source(x);
            let ((left, right, across), (top, down, under)) = (split(u, self.width), split(v, self.height));
            let (upper, lower, corner) =
                (top * self.width + left, (top + down) * self.width + left, (across * under + 128) >> 8);
            let sum = spread(upper) * (256 + corner - across - under)
                + spread(upper + right) * (across - corner)
                + spread(lower) * (under - corner)
                + spread(lower + right) * corner;
            let rounded = sum + (128 | 128 << 21 | 128 << 42);
            *out = std::array::from_fn(|channel| (rounded >> (21 * channel + 8)) as u8);
        }
    }
}

/// A point in 65,536ths of a pixel.
pub(super) fn fixed(point: Point) -> [i64; 2] {
    point.map(|value| (value * 65536.0) as i64)
}
