//! Points, boxes and maps. Pixel `(i, j)` covers `i..i + 1` by `j..j + 1`, so its centre is at +0.5.

use serde::{Deserialize, Serialize};

/// `[x, y]` in pixels.
pub type Point = [f32; 2];

pub fn distance(a: Point, b: Point) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

pub fn centroid(points: &[Point]) -> Point {
    [0, 1].map(|axis| points.iter().map(|point| point[axis]).sum::<f32>() / points.len() as f32)
}

/// A box, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Rect {
    /// The left edge.
    pub x: f32,
    /// The top edge.
    pub y: f32,
    /// Its width.
    pub width: f32,
    /// Its height.
    pub height: f32,
}

impl Rect {
    pub(crate) fn square([x, y]: Point, side: f32) -> Self {
        Self { x: x - side / 2.0, y: y - side / 2.0, width: side, height: side }
    }

    pub(crate) fn around(points: impl IntoIterator<Item = Point>) -> Self {
        let (mut low, mut high) = ([f32::MAX; 2], [f32::MIN; 2]);
        for [x, y] in points {
            (low, high) = ([low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]);
        }
        Self { x: low[0], y: low[1], width: high[0] - low[0], height: high[1] - low[1] }
    }

    pub(crate) fn centre(self) -> Point {
        [self.x + self.width / 2.0, self.y + self.height / 2.0]
    }

    pub(crate) fn side(self) -> f32 {
        self.width.max(self.height)
    }

    pub(crate) fn area(self) -> f32 {
        self.width * self.height
    }

    pub(crate) fn contains(self, [x, y]: Point) -> bool {
        (self.x..=self.x + self.width).contains(&x) && (self.y..=self.y + self.height).contains(&y)
    }

    /// With `margin` more on every side.
    pub(crate) fn grown(self, margin: f32) -> Self {
        Self {
            x: self.x - margin,
            y: self.y - margin,
            width: self.width + 2.0 * margin,
            height: self.height + 2.0 * margin,
        }
    }

    /// Moved outwards to whole pixels.
    pub(crate) fn snapped(self) -> Self {
        Self::around([[self.x.floor(), self.y.floor()], [(self.x + self.width).ceil(), (self.y + self.height).ceil()]])
    }

    /// The common part, of zero area if there is none.
    pub(crate) fn intersection(self, other: Self) -> Self {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let width = ((self.x + self.width).min(other.x + other.width) - x).max(0.0);
        let height = ((self.y + self.height).min(other.y + other.height) - y).max(0.0);
        Self { x, y, width, height }
    }

    /// Intersection over union.
    pub(crate) fn iou(self, other: Self) -> f32 {
        let common = self.intersection(other).area();
        common / (self.area() + other.area() - common)
    }

    /// The share of the smaller box that the other covers.
    pub(crate) fn overlap(self, other: Self) -> f32 {
        self.intersection(other).area() / self.area().min(other.area())
    }
}

/// The map `p ↦ origin + p.x × across + p.y × down`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Affine {
    pub origin: Point,
    pub across: Point,
    pub down: Point,
}

impl Affine {
    /// Lays a picture of `size` over `rect`.
    pub fn onto(size: [usize; 2], rect: Rect) -> Self {
        Self {
            origin: [rect.x, rect.y],
            across: [rect.width / size[0] as f32, 0.0],
            down: [0.0, rect.height / size[1] as f32],
        }
    }

    /// The turn and zoom that take a unit step to the right to `across`, and `from` to `to`.
    pub fn pinned(from: Point, to: Point, across: Point) -> Self {
        let turn = Self { origin: [0.0; 2], across, down: [-across[1], across[0]] };
        let moved = turn.apply(from);
        Self { origin: [to[0] - moved[0], to[1] - moved[1]], ..turn }
    }

    /// The least-squares similarity from the points `from` to the points `to`.
    pub fn similarity(from: &[Point], to: &[Point]) -> Self {
        let (source, target) = (centroid(from), centroid(to));
        let (mut along, mut around, mut spread) = (0.0, 0.0, 0.0);
        for (p, q) in from.iter().zip(to) {
            let ([px, py], [qx, qy]) = ([p[0] - source[0], p[1] - source[1]], [q[0] - target[0], q[1] - target[1]]);
            along += px * qx + py * qy;
            around += px * qy - py * qx;
            spread += px * px + py * py;
        }
        Self::pinned(source, target, [along / spread, around / spread])
    }

    pub fn apply(&self, [x, y]: Point) -> Point {
        [0, 1].map(|axis| self.origin[axis] + x * self.across[axis] + y * self.down[axis])
    }

    /// This map, followed by `next`.
    pub fn then(&self, next: &Self) -> Self {
        let linear = Self { origin: [0.0; 2], ..*next };
        Self { origin: next.apply(self.origin), across: linear.apply(self.across), down: linear.apply(self.down) }
    }

    /// The same map for a picture of this width that is flipped left to right.
    pub fn mirrored(&self, width: usize) -> Self {
        Self { origin: self.apply([width as f32, 0.0]), across: self.across.map(|value| -value), ..*self }
    }

    pub fn inverse(&self) -> Self {
        let ([a, b], [c, d]) = (self.across, self.down);
        let determinant = a * d - b * c;
        let linear = Self {
            origin: [0.0; 2],
            across: [d / determinant, -b / determinant],
            down: [-c / determinant, a / determinant],
        };
        Self { origin: linear.apply(self.origin).map(|value| -value), ..linear }
    }

    /// How far a step of one pixel to the right goes.
    pub fn step(&self) -> f32 {
        self.across[0].hypot(self.across[1])
    }

    /// The box around where a picture of `size` lands.
    pub fn reach(&self, size: [usize; 2]) -> Rect {
        let [width, height] = size.map(|side| side as f32);
        Rect::around([[0.0, 0.0], [width, 0.0], [0.0, height], [width, height]].map(|corner| self.apply(corner)))
    }
}
