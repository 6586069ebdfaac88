//! The networks' SIMD kernels. Tensors are square and NHWC, with four channels to a vector.
//! Padding is TensorFlow's SAME, which at stride 2 puts the extra row and column last.

use crate::picture::Picture;
use std::array::from_fn;
use wide::f32x4;

#[derive(Clone, Copy)]
pub struct Shape {
    pub side: usize,
    pub channels: usize,
}

pub struct Tensor {
    pub shape: Shape,
    /// Vectors a pixel.
    pub depth: usize,
    /// Has room for a multiple of four pixels. What lies past the last one means nothing.
    pub data: Vec<f32x4>,
}

impl Tensor {
    pub fn new(shape: Shape, buffer: Option<Vec<f32x4>>) -> Self {
        let (depth, mut data) = (shape.channels.div_ceil(4), buffer.unwrap_or_default());
        data.resize(data.len().max(shape.side.pow(2).next_multiple_of(4) * depth), f32x4::ZERO);
        Self { shape, depth, data }
    }

    fn row(&self, y: usize) -> &[f32x4] {
        &self.data[y * self.shape.side * self.depth..][..self.shape.side * self.depth]
    }

    fn rows_mut(&mut self) -> impl Iterator<Item = &mut [f32x4]> {
        self.data.chunks_mut(self.shape.side * self.depth).take(self.shape.side)
    }

    pub fn values(&self) -> Vec<f32> {
        let pixels = self.data.chunks(self.depth).take(self.shape.side.pow(2));
        pixels.flat_map(|pixel| &bytemuck::cast_slice::<_, f32>(pixel)[..self.shape.channels]).copied().collect()
    }
}

/// Four channels of `values` from `first`, with zeros past the end.
fn vector(values: &[f32], first: usize) -> f32x4 {
    f32x4::from_array(from_fn(|lane| values.get(first + lane).copied().unwrap_or(0.0)))
}

pub enum Activation {
    None,
    Relu,
    /// PReLU's slopes under zero.
    Leaky(Vec<f32x4>),
}

impl Activation {
    pub fn leaky(slopes: &[f32]) -> Self {
        Self::Leaky((0..slopes.len()).step_by(4).map(|first| vector(slopes, first)).collect())
    }
}

/// What follows a layer's sums. An addend with fewer channels counts as padded with zeros.
pub struct Finish<'a> {
    pub addend: Option<&'a Tensor>,
    pub activation: &'a Activation,
}

impl Finish<'_> {
    #[inline(always)]
    fn store(&self, sums: [f32x4; 4], pixel: usize, channel: usize, out: &mut [&mut [f32x4]; 4]) {
        [out[0][channel], out[1][channel], out[2][channel], out[3][channel]] = self.apply(sums, pixel, channel);
    }

    /// Finishes vector `channel` of `N` pixels from `pixel`.
    #[inline(always)]
    fn apply<const N: usize>(&self, mut sums: [f32x4; N], pixel: usize, channel: usize) -> [f32x4; N] {
        if let Some(addend) = self.addend.filter(|addend| channel < addend.depth) {
            for (i, sum) in sums.iter_mut().enumerate() {
                *sum += addend.data[(pixel + i) * addend.depth + channel];
            }
        }
        match self.activation {
            Activation::None => {}
            Activation::Relu => sums.iter_mut().for_each(|sum| *sum = sum.fast_max(f32x4::ZERO)),
            Activation::Leaky(slopes) => {
                let slope = slopes[channel];
                sums.iter_mut().for_each(|sum| *sum = sum.fast_max(f32x4::ZERO) + sum.fast_min(f32x4::ZERO) * slope);
            }
        }
        sums
    }
}

#[inline(never)]
pub fn load_picture(picture: &Picture, black: f32, out: &mut Tensor) {
    let (gain, next) = ((1.0 - black) / 255.0, picture.channels / 3);
    for (out, pixel) in out.data.iter_mut().zip(picture.data.chunks_exact(picture.channels)) {
        let bytes = wide::i32x4::from_array([pixel[0].into(), pixel[next].into(), pixel[2 * next].into(), 0]);
        *out = bytes.round_float() * gain + black;
    }
}

pub struct Convolution {
    /// For each eight output channels: their bias, then their weights for each input value.
    weights: Vec<[f32x4; 2]>,
    /// Input values that one output sums over.
    taps: usize,
    kernel: usize,
    stride: usize,
}

impl Convolution {
    /// `weights` is output × kernel × kernel × input. Only the output channels `wanted` are computed.
    pub fn new(weights: &[f32], bias: &[f32], wanted: &[usize], kernel: usize, stride: usize) -> Self {
        let taps = weights.len() / bias.len();
        let mut packed = Vec::new();
        for eight in wanted.chunks(8) {
            let pack = |value: &dyn Fn(usize) -> f32| {
                bytemuck::cast(from_fn::<f32, 8, _>(|i| eight.get(i).map_or(0.0, |&channel| value(channel))))
            };
            packed.push(pack(&|channel| bias[channel]));
            packed.extend((0..taps).map(|tap| -> [f32x4; 2] { pack(&|channel| weights[channel * taps + tap]) }));
        }
        Self { weights: packed, taps, kernel, stride }
    }

    pub fn run(&self, input: &Tensor, finish: &Finish, out: &mut Tensor) {
        let (side, depth) = (out.shape.side, out.depth);
        let values: &[f32] = bytemuck::cast_slice(&input.data);
        let mut patches = vec![0.0; 4 * self.taps + 1];
        for (pixel, out) in (0..side * side).step_by(4).zip(out.data.chunks_exact_mut(4 * depth)) {
            let inputs = if self.kernel == 1 {
                from_fn(|i| &values[(pixel + i) * 4 * input.depth..][..self.taps])
            } else {
                (0..4).for_each(|i| {
                    self.gather(input, (pixel + i) % side, (pixel + i) / side, &mut patches[i * self.taps..])
                });
                from_fn(|i| &patches[i * self.taps..][..self.taps])
            };
            self.four_pixels(inputs, pixel, finish, out);
        }
    }

    /// Copies the window of output pixel `(x, y)` to `patch`. Whole vectors are copied, so with three
    /// channels each one's spare lane is overwritten by the next.
    #[inline(never)]
    fn gather(&self, input: &Tensor, x: usize, y: usize, patch: &mut [f32]) {
        let Shape { side, channels } = input.shape;
        let (left, top) = (x * self.stride, y * self.stride);
        // Nearly every window is one of the picture itself, away from its edge.
        if let (3, 3, Some(patch)) =
            (channels, self.kernel, patch.first_chunk_mut::<28>().filter(|_| left.max(top) + 3 <= side))
        {
            for v in 0..3 {
                let pixels = &input.data[(top + v) * side + left..][..3];
                (0..3).for_each(|u| patch[9 * v + 3 * u..][..4].copy_from_slice(pixels[u].as_array()));
            }
            return;
        }
        let mut at = 0;
        for v in top..top + self.kernel {
            for u in left..left + self.kernel {
                for channel in 0..input.depth {
                    let value = if u < side && v < side {
                        input.data[(v * side + u) * input.depth + channel]
                    } else {
                        f32x4::ZERO
                    };
                    patch[at + 4 * channel..][..4].copy_from_slice(value.as_array());
                }
                at += channels;
            }
        }
    }

    #[inline(never)]
    fn four_pixels(&self, inputs: [&[f32]; 4], pixel: usize, finish: &Finish, out: &mut [f32x4]) {
        let depth = out.len() / 4;
        let mut pixels = out.chunks_exact_mut(depth);
        let mut out: [_; 4] = from_fn(|_| pixels.next().unwrap_or_default());
        let inputs: [&[f32]; 4] = from_fn(|i| &inputs[i][..self.taps]);
        for (pair, weights) in self.weights.chunks_exact(self.taps + 1).enumerate() {
            let (bias, weights) = (weights[0], &weights[1..][..self.taps]);
            let mut sums = [[bias[0]; 4], [bias[1]; 4]];
            for (tap, [first, second]) in weights.iter().enumerate() {
                for i in 0..4 {
                    let value = f32x4::splat(inputs[i][tap]);
                    sums[0][i] += value * *first;
                    sums[1][i] += value * *second;
                }
            }
            finish.store(sums[0], pixel, 2 * pair, &mut out);
            if 2 * pair + 1 < depth {
                finish.store(sums[1], pixel, 2 * pair + 1, &mut out);
            }
        }
    }
}

/// A 3×3 convolution of each channel by itself.
pub struct Depthwise {
    /// For each vector of channels: nine weights row by row, then the bias.
    weights: Vec<[f32x4; 10]>,
    stride: usize,
}

impl Depthwise {
    /// `weights` is 3 × 3 × channels.
    pub fn new(weights: &[f32], bias: &[f32], stride: usize) -> Self {
        let planes: Vec<&[f32]> = weights.chunks(bias.len()).chain([bias]).collect();
        Self {
            weights: (0..bias.len()).step_by(4).map(|first| from_fn(|tap| vector(planes[tap], first))).collect(),
            stride,
        }
    }

    pub fn run(&self, input: &Tensor, out: &mut Tensor) {
        let zeros = vec![f32x4::ZERO; input.shape.side * input.depth];
        for (y, out) in out.rows_mut().enumerate() {
            let top = (y * self.stride).wrapping_sub(2 - self.stride);
            let rows = from_fn(|i| {
                Some(top.wrapping_add(i)).filter(|&v| v < input.shape.side).map_or(&zeros[..], |v| input.row(v))
            });
            if self.stride == 1 { self.row(rows, out) } else { self.halved_row(rows, out) }
        }
    }

    /// Reads each column once, and carries its share of the next two outputs along.
    #[inline(never)]
    fn row(&self, rows: [&[f32x4]; 3], out: &mut [f32x4]) {
        let (depth, length) = (self.weights.len(), out.len());
        let rows: [_; 3] = from_fn(|i| &rows[i][..length]);
        for (channel, &w) in self.weights.iter().enumerate() {
            let (mut this, mut next) = (w[9], w[9]);
            let mut at = channel;
            while at < length {
                let (a, b, c) = (rows[0][at], rows[1][at], rows[2][at]);
                if let Some(before) = out.get_mut(at.wrapping_sub(depth)) {
                    *before = this + (a * w[2] + b * w[5] + c * w[8]);
                }
                this = next + (a * w[1] + b * w[4] + c * w[7]);
                next = w[9] + (a * w[0] + b * w[3] + c * w[6]);
                at += depth;
            }
            out[at - depth] = this;
        }
    }

    #[inline(never)]
    fn halved_row(&self, rows: [&[f32x4]; 3], out: &mut [f32x4]) {
        let depth = self.weights.len();
        for (x, out) in out.chunks_exact_mut(depth).enumerate() {
            for (channel, (out, w)) in out.iter_mut().zip(&self.weights).enumerate() {
                let column = |tap: usize| match (2 * x + tap) * depth + channel {
                    at if at < rows[0].len() => {
                        rows[0][at] * w[tap] + rows[1][at] * w[3 + tap] + rows[2][at] * w[6 + tap]
                    }
                    _ => f32x4::ZERO,
                };
                *out = w[9] + column(0) + column(1) + column(2);
            }
        }
    }
}

#[inline(never)]
pub fn max_pool(input: &Tensor, out: &mut Tensor) {
    let depth = input.depth;
    for (y, out) in out.rows_mut().enumerate() {
        let pairs = input.row(2 * y).chunks_exact(2 * depth).zip(input.row(2 * y + 1).chunks_exact(2 * depth));
        for (out, (upper, lower)) in out.chunks_exact_mut(depth).zip(pairs) {
            for (channel, out) in out.iter_mut().enumerate() {
                *out = upper[channel]
                    .fast_max(upper[depth + channel])
                    .fast_max(lower[channel].fast_max(lower[depth + channel]));
            }
        }
    }
}

#[inline(never)]
pub fn double(input: &Tensor, finish: &Finish, out: &mut Tensor) {
    let (side, depth) = (out.shape.side, out.depth);
    // An output lies a quarter of the way from its nearest input to the next nearest.
    let nearest = |i: usize| {
        (i / 2, if i.is_multiple_of(2) { (i / 2).saturating_sub(1) } else { (i / 2 + 1).min(input.shape.side - 1) })
    };
    for (y, out) in out.rows_mut().enumerate() {
        let (near_row, far_row) = (input.row(nearest(y).0), input.row(nearest(y).1));
        for (x, out) in out.chunks_exact_mut(depth).enumerate() {
            let (near, far) = nearest(x);
            for (channel, out) in out.iter_mut().enumerate() {
                let along = |row: &[f32x4]| row[near * depth + channel] * 0.75 + row[far * depth + channel] * 0.25;
                [*out] = finish.apply([along(near_row) * 0.75 + along(far_row) * 0.25], y * side + x, channel);
            }
        }
    }
}
