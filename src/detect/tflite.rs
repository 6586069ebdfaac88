//! Reads a TensorFlow Lite file into layers, folding each addition and activation into its convolution.

use super::layers::{Activation, Convolution, Depthwise, Shape};
use super::network::{Layer, Network, Operation};
use std::ops::Range;

/// A FlatBuffers table. Field numbers are those of TensorFlow Lite's `schema.fbs`.
#[derive(Clone, Copy)]
struct Table<'a> {
    file: &'a [u8],
    at: usize,
}

impl<'a> Table<'a> {
    fn word(self, at: usize) -> Option<u32> {
        Some(u32::from_le_bytes(*self.file.get(at..)?.first_chunk()?))
    }

    fn follow(self, at: usize) -> Option<Self> {
        Some(Self { at: at.checked_add(self.word(at)? as usize)?, ..self })
    }

    fn field(self, number: usize) -> Option<usize> {
        let slots =
            self.file.get(self.at.checked_add_signed((self.word(self.at)? as i32).checked_neg()? as isize)?..)?;
        let slot = |index: usize| slots.as_chunks().0.get(index).map(|&pair| usize::from(u16::from_le_bytes(pair)));
        let offset = slot(2 + number).filter(|&offset| offset > 0 && slot(0) > Some(4 + 2 * number))?;
        Some(self.at + offset)
    }

    /// An absent number is 0.
    fn number(self, field: usize) -> usize {
        self.field(field).and_then(|at| self.word(at)).unwrap_or(0) as usize
    }

    fn byte(self, field: usize) -> u8 {
        self.field(field).and_then(|at| self.file.get(at).copied()).unwrap_or(0)
    }

    fn span(self, field: usize, item_bytes: usize) -> Option<Range<usize>> {
        let start = self.follow(self.field(field)?)?.at;
        let end = (self.word(start)? as usize).checked_mul(item_bytes)?.checked_add(start + 4)?;
        (end <= self.file.len()).then_some(start + 4..end)
    }

    fn numbers(self, field: usize) -> Option<Vec<usize>> {
        self.span(field, 4)?.step_by(4).map(|at| Some(self.word(at)? as usize)).collect()
    }

    fn tables(self, field: usize) -> Option<Vec<Self>> {
        self.span(field, 4)?.step_by(4).map(|at| self.follow(at)).collect()
    }
}

const ADD: u8 = 0;
const CONV_2D: u8 = 3;
const DEPTHWISE_CONV_2D: u8 = 4;
const DEQUANTIZE: u8 = 6;
const MAX_POOL_2D: u8 = 17;
const RELU: u8 = 19;
const RESHAPE: u8 = 22;
const RESIZE_BILINEAR: u8 = 23;
const PAD: u8 = 34;
const PRELU: u8 = 54;

/// A network file. Only what the two face networks use is understood.
pub struct File<'a> {
    graph: Table<'a>,
    tensors: Vec<Table<'a>>,
    buffers: Vec<Table<'a>>,
    codes: Vec<u8>,
}

impl<'a> File<'a> {
    pub fn open(file: &'a [u8]) -> Option<Self> {
        let root = Table { file, at: 0 }.follow(0).filter(|_| file.get(4..8) == Some(b"TFL3"))?;
        let graph = *root.tables(2)?.first()?;
        let codes = root.tables(1)?.iter().map(|code| code.byte(0)).collect();
        Some(Self { graph, tensors: graph.tables(0)?, buffers: root.tables(4)?, codes })
    }

    fn dimensions(&self, tensor: usize) -> Option<Vec<usize>> {
        self.tensors.get(tensor)?.numbers(0)
    }

    fn shape(&self, tensor: usize) -> Option<Shape> {
        let [1, side, _, channels] = self.dimensions(tensor)?[..] else { return None };
        Some(Shape { side, channels })
    }

    fn stored(&self, tensor: usize) -> Option<Range<usize>> {
        self.buffers.get(self.tensors.get(tensor)?.number(2))?.span(0, 1)
    }

    /// Where in the file the largest tensor's values lie.
    pub fn largest_weights(&self) -> Option<Range<usize>> {
        (0..self.tensors.len()).filter_map(|tensor| self.stored(tensor)).max_by_key(Range::len)
    }

    /// Weights are stored in half precision.
    fn weights(&self, tensor: usize) -> Option<Vec<f32>> {
        let halves = self.graph.file[self.stored(tensor)?].as_chunks().0;
        Some(halves.iter().map(|&pair| half::f16::from_le_bytes(pair).to_f32()).collect())
    }

    /// `wanted` gives, for a convolution with that many channels, the ones to compute.
    pub fn network(&self, wanted: impl Fn(usize) -> Vec<usize>) -> Option<Network> {
        // Tensors that only restate another (widened, reshaped, or padded with empty channels) stand for it.
        let mut source: Vec<usize> = (0..self.tensors.len()).collect();
        let mut layers: Vec<Layer> = Vec::new();
        for operator in self.graph.tables(3)? {
            let inputs: Vec<usize> =
                operator.numbers(1)?.iter().map(|&tensor| source.get(tensor).copied()).collect::<Option<_>>()?;
            let (input, output) = (*inputs.first()?, *operator.numbers(2)?.first()?);
            let constant = |index: usize| self.weights(*inputs.get(index)?);
            let stride = || Some(operator.follow(operator.field(4)?)?.number(1));
            let operation = match *self.codes.get(operator.number(0))? {
                DEQUANTIZE | RESHAPE | PAD => {
                    *source.get_mut(output)? = input;
                    continue;
                }
                code @ (RELU | PRELU) => {
                    let layer = layers.iter_mut().find(|layer| layer.output == input)?;
                    layer.activation = if code == RELU { Activation::Relu } else { Activation::leaky(&constant(1)?) };
                    layer.output = output;
                    continue;
                }
                ADD => {
                    let is_open = |layer: &Layer| inputs.contains(&layer.output) && layer.takes_addend();
                    // The layer moves to the end, by when its addend has been computed.
                    let layer = layers.remove(layers.iter().rposition(is_open)?);
                    let addend = inputs.iter().copied().find(|&tensor| tensor != layer.output);
                    layers.push(Layer { addend, output, ..layer });
                    continue;
                }
                CONV_2D => {
                    let [channels, kernel, ..] = self.dimensions(*inputs.get(1)?)?[..] else { return None };
                    Operation::Convolution(Convolution::new(
                        &constant(1)?,
                        &constant(2)?,
                        &wanted(channels),
                        kernel,
                        stride()?,
                    ))
                }
                DEPTHWISE_CONV_2D => Operation::Depthwise(Depthwise::new(&constant(1)?, &constant(2)?, stride()?)),
                MAX_POOL_2D => Operation::MaxPool,
                RESIZE_BILINEAR => Operation::Double,
                _ => return None,
            };
            let Shape { side, channels } = self.shape(output)?;
            let shape = Shape { side, channels: wanted(channels).len() };
            layers.push(Layer { operation, input, addend: None, activation: Activation::None, output, shape });
        }
        let outputs =
            self.graph.numbers(2)?.iter().map(|&tensor| source.get(tensor).copied()).collect::<Option<Vec<_>>>()?;
        let input = *self.graph.numbers(1)?.first()?;
        Some(Network::new(layers, input, outputs.try_into().ok()?))
    }
}
