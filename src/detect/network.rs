//! Runs a small convolutional network on a square picture.

use super::layers::{self, Activation, Convolution, Depthwise, Finish, Shape, Tensor};
use crate::picture::Picture;
use std::collections::BTreeMap;
use std::sync::Mutex;
use wide::f32x4;

/// The side of the input that both networks were made for.
pub const INPUT: usize = 192;

pub enum Operation {
    Convolution(Convolution),
    Depthwise(Depthwise),
    /// 2×2, stride 2.
    MaxPool,
    /// Half-pixel bilinear resizing to twice the side.
    Double,
}

/// `output = activation(operation(input) + addend)`, with tensors by number.
pub struct Layer {
    pub operation: Operation,
    pub input: usize,
    pub addend: Option<usize>,
    pub activation: Activation,
    pub output: usize,
    pub shape: Shape,
}

impl Layer {
    pub fn takes_addend(&self) -> bool {
        let finishes = matches!(self.operation, Operation::Convolution(_) | Operation::Double);
        finishes && self.addend.is_none() && matches!(self.activation, Activation::None)
    }
}

pub struct Network {
    layers: Vec<Layer>,
    input: usize,
    outputs: [usize; 2],
    /// For each tensor, the last layer that reads it.
    last_use: BTreeMap<usize, usize>,
    /// Buffers to reuse, so that a run allocates and clears nothing.
    spare: Mutex<Vec<Vec<f32x4>>>,
}

impl Network {
    pub fn new(layers: Vec<Layer>, input: usize, outputs: [usize; 2]) -> Self {
        let reads = layers.iter().enumerate().flat_map(|(at, layer)| {
            [Some(layer.input), layer.addend].into_iter().flatten().map(move |tensor| (tensor, at))
        });
        Self { last_use: reads.collect(), layers, input, outputs, spare: Mutex::default() }
    }

    /// Both outputs, pixel by pixel, for `picture` as RGB with black at `black` and white at 1.
    /// The detector is convolutional throughout, so it takes any side that is a multiple of 32.
    pub fn run(&self, picture: &Picture, black: f32) -> [Vec<f32>; 2] {
        let mut spare = std::mem::take(&mut *self.spare.lock().expect("nothing panics under this lock"));
        let mut input = Tensor::new(Shape { side: picture.width, channels: 3 }, spare.pop());
        layers::load_picture(picture, black, &mut input);
        let mut live = BTreeMap::from([(self.input, input)]);
        for (at, layer) in self.layers.iter().enumerate() {
            let mut out =
                Tensor::new(Shape { side: layer.shape.side * picture.width / INPUT, ..layer.shape }, spare.pop());
            let input = &live[&layer.input];
            let finish = Finish { addend: layer.addend.map(|tensor| &live[&tensor]), activation: &layer.activation };
            match &layer.operation {
                Operation::Convolution(convolution) => convolution.run(input, &finish, &mut out),
                Operation::Depthwise(depthwise) => depthwise.run(input, &mut out),
                Operation::MaxPool => layers::max_pool(input, &mut out),
                Operation::Double => layers::double(input, &finish, &mut out),
            }
            let spent =
                [Some(layer.input), layer.addend].into_iter().flatten().filter(|tensor| self.last_use[tensor] == at);
            spare.extend(spent.filter_map(|tensor| live.remove(&tensor)).map(|tensor| tensor.data));
            live.insert(layer.output, out);
        }
        let outputs = self.outputs.map(|tensor| live[&tensor].values());
        spare.extend(live.into_values().map(|tensor| tensor.data));
        *self.spare.lock().expect("nothing panics under this lock") = spare;
        outputs
    }
}
