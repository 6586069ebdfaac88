//! Thin-plate spline warps: the smoothest bend that takes one set of points to another.

use super::resample::fixed;
use super::{Picture, Point};
use nalgebra::DMatrix;

/// The spline is evaluated every this many pixels, and interpolated between.
const GRID: usize = 4;
/// Lets points that coincide, such as the lips of a closed mouth, miss their targets a little.
const SLACK: f64 = 1e-4;

/// Bends `picture` so that what lies at the points `from` comes to lie at the points `to`.
pub fn spline_warp(picture: &Picture, from: &[Point], to: &[Point]) -> Picture {
    let unit = picture.width as f32;
    // The basis at a point: one radial term for each control point, then 1, x and y.
    let basis = |[x, y]: Point| {
        let radial = to.iter().map(move |q| {
            let squared = ((x - q[0]).powi(2) + (y - q[1]).powi(2)) / (unit * unit);
            squared * squared.max(1e-12).ln()
        });
        radial.chain([1.0, x / unit, y / unit]).map(f64::from)
    };
    let count = to.len();
    let mut system = DMatrix::zeros(count + 3, count + 3);
    for (i, &point) in to.iter().enumerate() {
        for (j, value) in basis(point).enumerate() {
            (system[(i, j)], system[(j, i)]) = (value, value);
        }
        system[(i, i)] = SLACK;
    }
    let shifts =
        DMatrix::from_fn(count + 3, 2, |i, axis| if i < count { f64::from(from[i][axis] - to[i][axis]) } else { 0.0 });
    // Only points on one line leave it unsolvable, and they define no bend.
    let Some(weights) = system.lu().solve(&shifts) else { return picture.clone() };

    let [columns, rows] = picture.size().map(|side| side / GRID + 2);
    let shift_at = |node: usize| {
        let terms = basis([node % columns, node / columns].map(|index| (index * GRID) as f32)).enumerate();
        terms.fold([0.0; 2], |sum: Point, (i, term)| [0, 1].map(|axis| sum[axis] + (term * weights[(i, axis)]) as f32))
    };
    let grid: Vec<Point> = (0..columns * rows).map(shift_at).collect();
    picture.remap(picture.size(), |x, y| {
        let point = [x as f32 + 0.5, y as f32 + 0.5];
        let [u, v] = point.map(|value| value / GRID as f32);
        let node = v as usize * columns + u as usize;
        fixed([0, 1].map(|axis| {
            let along = |node: usize| grid[node][axis] + (grid[node + 1][axis] - grid[node][axis]) * u.fract();
            point[axis] + along(node) + (along(node + columns) - along(node)) * v.fract()
        }))
    })
}
