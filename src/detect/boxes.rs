//! One pass of BlazeFace over a square of a picture, and the tiles that small faces need.

use super::network::{INPUT, Network};
use crate::picture::{Affine, Picture, Point, Rect, distance};

/// Anchors lie at the centres of cells of this many pixels.
const CELL: usize = 4;
/// Boxes under this score are not worth a second look.
const WEAKEST: f32 = 0.25;
/// Smaller tiles would only enlarge faces that are too small to tell.
const SMALLEST_TILE: f32 = 256.0;

/// What may be a face.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub rect: Rect,
    pub score: f32,
    /// From the eye on the face's right to the other.
    pub eye_line: Point,
}

pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// Maps the networks' input onto a square of `side` around `centre`, its rows running along `direction`.
pub fn turned_square(centre: Point, side: f32, direction: Point) -> Affine {
    let zoom = side / INPUT as f32 / distance([0.0; 2], direction).max(1e-6);
    Affine::pinned([INPUT as f32 / 2.0; 2], centre, direction.map(|value| value * zoom))
}

/// The candidates in `square`, seen at `side` pixels.
pub fn look_upright(network: &Network, picture: &Picture, square: Rect, side: usize) -> Vec<Candidate> {
    look(network, &picture.letterbox(square, side), &Affine::onto([side; 2], square))
}

/// The candidates in `input`, which shows the picture through `map`.
pub fn look(network: &Network, input: &Picture, map: &Affine) -> Vec<Candidate> {
    let ([offsets, logits], cells) = (network.run(input, -1.0), input.width / CELL);
    let scored = logits.iter().map(|&logit| sigmoid(logit)).zip(offsets.as_chunks::<16>().0).enumerate();
    let found = scored.filter(|(_, (score, raw))| *score >= WEAKEST && raw[2] > 1.0 && raw[3] > 1.0).map(
        |(anchor, (score, raw))| {
            let anchor = [anchor % cells, anchor / cells].map(|cell| (cell as f32 + 0.5) * CELL as f32);
            let point = |at: usize| map.apply([anchor[0] + raw[at], anchor[1] + raw[at + 1]]);
            let ([x, y], [width, height]) = (point(0), [raw[2], raw[3]].map(|side| side * map.step()));
            let rect = Rect { x: x - width / 2.0, y: y - height / 2.0, width, height };
            Candidate { rect, score, eye_line: [0, 1].map(|axis| point(6)[axis] - point(4)[axis]) }
        },
    );
    merge(found.collect())
}

/// Replaces boxes that overlap by their score-weighted mean, with the best score among them.
pub fn merge(mut candidates: Vec<Candidate>) -> Vec<Candidate> {
    let mut merged = Vec::new();
    while let Some(&best) = candidates.iter().max_by(|a, b| a.score.total_cmp(&b.score)) {
        let same: Vec<_> =
            candidates.extract_if(.., |other| other.rect == best.rect || other.rect.iou(best.rect) > 0.3).collect();
        let total: f32 = same.iter().map(|candidate| candidate.score).sum();
        let mean =
            |value: &dyn Fn(&Candidate) -> f32| same.iter().map(|one| value(one) * one.score).sum::<f32>() / total;
        let rect = Rect {
            x: mean(&|c| c.rect.x),
            y: mean(&|c| c.rect.y),
            width: mean(&|c| c.rect.width),
            height: mean(&|c| c.rect.height),
        };
        merged.push(Candidate { rect, score: best.score, eye_line: [0, 1].map(|axis| mean(&|c| c.eye_line[axis])) });
    }
    merged
}

/// Candidates from tiles that overlap by a quarter, at up to `levels` sizes, each a third of the last.
pub fn look_in_tiles(network: &Network, picture: &Picture, levels: usize) -> Vec<Candidate> {
    let bounds = picture.bounds();
    let (mut side, mut found) = (bounds.side(), Vec::new());
    for _ in 0..levels {
        if side < 1.2 * SMALLEST_TILE {
            break;
        }
        side = (side / 3.0).max(SMALLEST_TILE);
        let starts = |length: f32| {
            let gaps = ((length - side) / (0.75 * side)).ceil().max(0.0);
            (0..=gaps as usize).map(move |i| (length - side).max(0.0) * i as f32 / gaps.max(1.0))
        };
        for (x, y) in starts(bounds.height).flat_map(|y| starts(bounds.width).map(move |x| (x, y))) {
            let tile = Rect { x, y, width: side, height: side };
            // A box that an inner edge cuts is whole in the next tile.
            let is_whole = |candidate: &Candidate| {
                let visible = candidate.rect.intersection(bounds);
                visible.intersection(tile).area() > 0.97 * visible.area()
            };
            found.extend(look_upright(network, picture, tile, INPUT).into_iter().filter(is_whole));
        }
    }
    found
}
