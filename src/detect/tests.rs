use super::layers::*;
use super::*;
use crate::testing::{assert_near, random_bytes, random_matrix, seeded};
use proptest::prelude::*;

fn random(count: usize, seed: u64) -> Vec<f32> {
    random_matrix(1, count, seed).remove(0)
}

fn tensor(side: usize, channels: usize, seed: u64) -> Tensor {
    let mut tensor = Tensor::new(Shape { side, channels }, None);
    let values: &mut [f32] = bytemuck::cast_slice_mut(&mut tensor.data);
    values.copy_from_slice(&random(values.len(), seed));
    tensor
}

/// Zero outside.
fn value(tensor: &Tensor, x: isize, y: isize, channel: usize) -> f32 {
    let inside =
        |at: isize| usize::try_from(at).ok().filter(|&at| at < tensor.shape.side && channel < tensor.shape.channels);
    inside(x).zip(inside(y)).map_or(0.0, |(x, y)| {
        tensor.data[(y * tensor.shape.side + x) * tensor.depth + channel / 4].to_array()[channel % 4]
    })
}

fn assert_layer(shape: Shape, run: impl Fn(&mut Tensor), formula: impl Fn(isize, isize, usize) -> f32) {
    let mut out = Tensor::new(shape, None);
    run(&mut out);
    for (at, got) in out.values().into_iter().enumerate() {
        let pixel = at / shape.channels;
        assert_near(
            got,
            formula((pixel % shape.side) as isize, (pixel / shape.side) as isize, at % shape.channels),
            1e-4,
        );
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn convolution_matches_the_formula(side in 1..6usize, fours in 1..4usize, outputs in 1..22usize, is_first: bool, seed: u64) {
        let (kernel, stride, inputs) = if is_first { (3, 2, 3) } else { (1, 1, 4 * fours) };
        let (input, addend) = (tensor(side * stride, inputs, seed), tensor(side, outputs / 4 * 4, !seed));
        let (weights, bias, slopes) = (random(outputs * kernel * kernel * inputs, 1), random(outputs, 2), random(outputs, 3));
        let convolution = Convolution::new(&weights, &bias, &Vec::from_iter(0..outputs), kernel, stride);
        let finish = Finish { addend: Some(&addend), activation: &Activation::leaky(&slopes) };
        assert_layer(Shape { side, channels: outputs }, |out| convolution.run(&input, &finish, out), |x, y, channel| {
            let taps = weights.chunks(kernel * kernel * inputs).nth(channel).unwrap().iter().enumerate();
            let at = |tap: usize| value(&input, x * stride as isize + (tap / inputs % kernel) as isize, y * stride as isize + (tap / inputs / kernel) as isize, tap % inputs);
            let sum = bias[channel] + value(&addend, x, y, channel) + taps.map(|(tap, weight)| weight * at(tap)).sum::<f32>();
            if sum < 0.0 { sum * slopes[channel] } else { sum }
        });
    }

    #[test]
    fn depthwise_matches_the_formula(side in 1..6usize, fours in 1..4usize, stride in 1..3isize, seed: u64) {
        let (channels, input) = (4 * fours, tensor(side * stride as usize, 4 * fours, seed));
        let (weights, bias) = (random(9 * channels, 1), random(channels, 2));
        assert_layer(Shape { side, channels }, |out| Depthwise::new(&weights, &bias, stride as usize).run(&input, out), |x, y, channel| {
            let at = |tap: isize| value(&input, x * stride + tap % 3 + stride - 2, y * stride + tap / 3 + stride - 2, channel);
            bias[channel] + (0..9).map(|tap| weights[tap * channels + channel] * at(tap as isize)).sum::<f32>()
        });
    }

    #[test]
    fn pooling_and_doubling_match_the_formula(side in 1..5usize, seed: u64) {
        let (large, small) = (tensor(2 * side, 8, seed), tensor(side, 8, seed));
        assert_layer(small.shape, |out| max_pool(&large, out), |x, y, c| (0..4).map(|i| value(&large, 2 * x + i % 2, 2 * y + i / 2, c)).fold(-1.0, f32::max));
        let tent = |at: isize, from: isize| (1.0 - ((at as f32 / 2.0 - 0.25).clamp(0.0, side as f32 - 1.0) - from as f32).abs()).max(0.0);
        assert_layer(large.shape, |out| double(&small, &Finish { addend: None, activation: &Activation::Relu }, out), |x, y, c| {
            (0..25).map(|i| tent(x, i % 5) * tent(y, i / 5) * value(&small, i % 5, i / 5, c)).sum::<f32>().max(0.0)
        });
    }

    #[test]
    fn what_is_no_network_is_refused(length in 0..300usize, seed: u64) {
        let bytes = [&b"\x08\0\0\0TFL3"[..], &random_bytes(length, seed)].concat();
        assert_eq!(Detector::new(&bytes, &bytes).err().map(|error| error.code), Some(Code::Corrupt));
    }
}

#[test]
fn overlapping_boxes_merge_by_their_scores() {
    let candidate = |x: f32, score: f32| Candidate { rect: Rect::square([x, 0.0], 10.0), score, eye_line: [1.0, 0.0] };
    let merged = merge(vec![candidate(0.0, 0.3), candidate(50.0, 0.5), candidate(4.0, 0.9)]);
    assert_eq!(
        merged.iter().map(|one| (one.rect.centre()[0].round(), one.score)).collect::<Vec<_>>(),
        [(3.0, 0.9), (50.0, 0.5)]
    );
}
