//! The UW report's findFace: slide a window over the scaled image, and keep what the eigenfaces explain best.

use super::dataset::Extractor;
use super::eigenfaces::unlikeness;
use super::{FeatureKind, Model, Recipe};
use crate::error::{Code, Result, check_range};
use crate::linalg::{Keep, dot, integer_tile, quantize};
use crate::picture::{Picture, Rect};
use crate::scores::{quantile, sorted};
use crate::space::Pca;
use serde::{Deserialize, Serialize};
use std::array::from_fn;

/// Larger eigenfaces, and the image with them, are shrunk to about this many pixels: detail finds no more faces.
const WINDOW_PIXELS: f32 = 640.0;
const MOST_COMPONENTS: usize = 15;
/// Windows are scored every this many pixels, and then at every pixel around the best.
const STRIDE: usize = 3;
/// The most windows, over all scales, that one search may look at.
const MOST_WINDOWS: f32 = 6e7;

/// What to search for. The window is the model's `size`, in the scaled image.
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase")]
pub struct SearchOptions {
    /// How many faces to find.
    pub count: usize,
    /// The least scale of the image, which finds the largest faces.
    pub min_scale: f32,
    /// The greatest scale.
    pub max_scale: f32,
    /// The step between scales.
    pub scale_step: f32,
    /// The greatest share of a box that a better one may cover. 1 suppresses nothing.
    pub overlap: f32,
}

impl Default for SearchOptions {
    fn default() -> Self {
        Self { count: 1, min_scale: 0.35, max_scale: 0.65, scale_step: 0.05, overlap: 0.2 }
    }
}

/// A box with a score.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Found {
    /// Where it is, in the upright image's pixels.
    #[serde(flatten)]
    pub rect: Rect,
    /// From the detector, its certainty from 0 to 1. From a search, how unlike a face it is: lower is better.
    pub score: f32,
}

/// The result of a search.
pub struct Search {
    /// The best windows, best first.
    pub found: Vec<Found>,
    /// The best score of any window centred at each place: the brighter, the more like a face.
    pub heat: Picture,
}

/// The mean face and the eigenfaces, as integer filters.
pub struct Finder {
    size: [usize; 2],
    /// This window's width over the model's.
    shrink: f32,
    /// The mean face first. Each is padded with zeros to a multiple of 8, and their count to a multiple of 4.
    filters: Vec<Vec<i16>>,
    /// For each filter: what 1 stands for, and its product with the mean face.
    terms: Vec<(f32, f32)>,
}

/// A scaled grey image, with running sums of its values and their squares.
struct Level {
    grey: Picture,
    sums: Vec<[u32; 2]>,
}

impl Level {
    /// The sums wrap around, which leaves those of a window right.
    fn new(grey: Picture) -> Self {
        let stride = grey.width + 1;
        let mut sums = vec![[0u32; 2]; stride * (grey.height + 1)];
        for (y, row) in grey.data.chunks(grey.width).enumerate() {
            let mut line = [0u32; 2];
            for (at, &value) in (y * stride + 1..).zip(row) {
                line = [line[0] + u32::from(value), line[1].wrapping_add(u32::from(value).pow(2))];
                sums[at + stride] = from_fn(|i| sums[at][i].wrapping_add(line[i]));
            }
        }
        Self { grey, sums }
    }

    fn window_sums(&self, x: usize, y: usize, [width, height]: [usize; 2]) -> [f32; 2] {
        let at = |dx: usize, dy: usize| self.sums[(y + dy) * (self.grey.width + 1) + x + dx];
        from_fn(|i| {
            at(width, height)[i].wrapping_add(at(0, 0)[i]).wrapping_sub(at(width, 0)[i]).wrapping_sub(at(0, height)[i])
                as f32
        })
    }
}

impl Finder {
    fn new(model: &Model) -> Result<Self> {
        let Extractor { recipe, framing } = model.data.extractor.clone();
        let shrink = (WINDOW_PIXELS / (recipe.size[0] * recipe.size[1]) as f32).sqrt().min(1.0);
        let size = recipe.size.map(|side| ((side as f32 * shrink) as usize).max(1));
        let extractor =
            Extractor { recipe: Recipe { features: FeatureKind::Pixels, size, color: false, ..recipe }, framing };
        let count = if let Keep::Count(count) = recipe.keep { count.min(MOST_COMPONENTS) } else { MOST_COMPONENTS };
        let (pca, _) =
            Pca::fit(&extractor.of_photos(model.data.gallery.thinned(1000).photos())?, false, Keep::Count(count));
        let vectors = [vec![pca.mean().to_vec()], pca.axes(count)].concat();
        let mut filters = vec![vec![0; pca.mean().len().next_multiple_of(8)]; vectors.len().next_multiple_of(4)];
        let terms = vectors
            .iter()
            .zip(&mut filters)
            .map(|(vector, filter)| (quantize(vector, filter), dot(vector, pca.mean())))
            .collect();
        Ok(Self { size, shrink: size[0] as f32 / recipe.size[0] as f32, filters, terms })
    }

    /// The scores of the windows in column `x`, at each of `rows`, which ascend.
    #[inline(never)]
    fn column(&self, level: &Level, x: usize, rows: &[usize]) -> Vec<f32> {
        let ([width, height], length) = (self.size, self.filters[0].len());
        // In a strip as wide as the window, every window is one run of values.
        let mut strip = Vec::with_capacity((rows[rows.len() - 1] - rows[0] + height) * width + 8);
        for row in level.grey.data.chunks(level.grey.width).take(rows[rows.len() - 1] + height).skip(rows[0]) {
            strip.extend(row[x..x + width].iter().map(|&value| i16::from(value)));
        }
        strip.extend([0; 8]);
        let mut scores = Vec::with_capacity(rows.len());
        for pair in rows.chunks(2) {
            let windows = from_fn(|j| &strip[(pair[j % pair.len()] - rows[0]) * width..][..length]);
            let mut products = [[[0; 4]; 2]; (MOST_COMPONENTS + 1) / 4];
            for (products, four) in products.iter_mut().zip(self.filters.chunks(4)) {
                *products = integer_tile(from_fn(|i| &four[i][..]), windows);
            }
            for (j, &y) in pair.iter().enumerate() {
                let product = |filter: usize| products[filter / 4][j][filter % 4] as f32 * self.terms[filter].0;
                let [sum, squares] = level.window_sums(x, y, self.size);
                let from_mean = (squares - 2.0 * product(0) + self.terms[0].1).max(0.0);
                let explained: f32 =
                    (1..self.terms.len()).map(|filter| (product(filter) - self.terms[filter].1).powi(2)).sum();
                scores.push(unlikeness(
                    from_mean - explained,
                    from_mean,
                    squares - sum * sum / (width * height) as f32,
                    width * height,
                ));
            }
        }
        scores
    }

    /// The best windows of one scale. Also lowers `heat` to each window's score.
    fn scan(&self, level: &Level, bounds: Rect, keep: usize, heat: &mut Heat) -> Vec<Found> {
        let [columns, rows]: [Vec<usize>; 2] =
            from_fn(|axis| (0..=level.grey.size()[axis] - self.size[axis]).step_by(STRIDE).collect());
        let scores: Vec<Vec<f32>> = columns.iter().map(|&x| self.column(level, x, &rows)).collect();
        heat.lower(&scores, level.grey.size(), self.size);
        let near = |at: usize, reach: usize, last: usize| at.saturating_sub(reach)..=(at + reach).min(last);
        let is_lowest = |&(i, j): &(usize, usize)| {
            near(i, 1, columns.len() - 1).all(|u| near(j, 1, rows.len() - 1).all(|v| scores[i][j] <= scores[u][v]))
        };
        let mut lowest: Vec<_> =
            (0..columns.len()).flat_map(|i| (0..rows.len()).map(move |j| (i, j))).filter(is_lowest).collect();
        lowest.sort_by(|a, b| scores[a.0][a.1].total_cmp(&scores[b.0][b.1]));

        let (across, down) = (bounds.width / level.grey.width as f32, bounds.height / level.grey.height as f32);
        let refine = |&(i, j): &(usize, usize)| {
            let rows: Vec<usize> = near(rows[j], STRIDE - 1, level.grey.height - self.size[1]).collect();
            let around = near(columns[i], STRIDE - 1, level.grey.width - self.size[0]).flat_map(|x| {
                let rect = move |y: usize| Rect {
                    x: x as f32 * across,
                    y: y as f32 * down,
                    width: self.size[0] as f32 * across,
                    height: self.size[1] as f32 * down,
                };
                self.column(level, x, &rows)
                    .into_iter()
                    .zip(&rows)
                    .map(move |(score, &y)| Found { rect: rect(y), score })
            });
            around.min_by(|a, b| a.score.total_cmp(&b.score))
        };
        lowest.iter().take(keep).filter_map(refine).collect()
    }
}

/// The lowest score at each place of a small copy of the image.
struct Heat {
    size: [usize; 2],
    scores: Vec<f32>,
}

impl Heat {
    fn lower(&mut self, scores: &[Vec<f32>], level: [usize; 2], window: [usize; 2]) {
        let [columns, rows]: [Vec<Option<usize>>; 2] = from_fn(|axis| {
            let corner = |at: usize| ((2 * at + 1) * level[axis] / (2 * self.size[axis])).checked_sub(window[axis] / 2);
            (0..self.size[axis]).map(|at| corner(at).map(|corner| corner / STRIDE)).collect()
        });
        for (line, row) in self.scores.chunks_mut(self.size[0]).zip(rows) {
            for (lowest, column) in line.iter_mut().zip(&columns) {
                *lowest = lowest
                    .min(row.zip(*column).and_then(|(j, i)| scores.get(i)?.get(j).copied()).unwrap_or(f32::INFINITY));
            }
        }
    }

    /// White at the best score and black from the median, by their logarithms.
    fn picture(&self) -> Picture {
        let sample = sorted(self.scores.iter().copied().step_by(17).filter(|score| score.is_finite()));
        let best = self.scores.iter().copied().fold(f32::MAX, f32::min).max(1e-6);
        let span = (quantile(&sample, 0.5).unwrap_or(best) / best).ln().max(1e-6);
        Picture::from_floats(self.size, self.scores.iter().map(|score| 255.0 * (1.0 - (score / best).ln() / span)))
    }
}

impl Model {
    /// Slides this model's pixel eigenfaces over `picture`, at each scale.
    pub fn search(&self, picture: &Picture, options: &SearchOptions) -> Result<Search> {
        let count = check_range("count", options.count, 1, 100)?;
        let low = check_range("minScale", options.min_scale, 0.001, 8.0)?;
        let high = check_range("maxScale", options.max_scale, low, 8.0)?;
        let step = check_range("scaleStep", options.scale_step, 0.001, 8.0)?;
        let overlap = check_range("overlap", options.overlap, 0.0, 1.0)?;
        let finder = self.finder.get_or_init(|| Finder::new(self)).as_ref().map_err(Clone::clone)?;
        let scales =
            (0..=((high - low) / step + 1e-3) as usize).map(|index| (low + step * index as f32) * finder.shrink);
        if scales.clone().map(|scale| scale * scale * picture.bounds().area()).sum::<f32>() > MOST_WINDOWS {
            return Err(
                Code::TooLarge.because("That is too many windows to search. Lower maxScale, or raise scaleStep.")
            );
        }

        let (grey, bounds) = (picture.clone().colored(false), picture.bounds());
        let size = picture.size().map(|side| (side * 160).div_ceil(bounds.side() as usize));
        let mut heat = Heat { size, scores: vec![f32::INFINITY; size[0] * size[1]] };
        let sizes = scales.map(|scale| picture.size().map(|side| (side as f32 * scale).round() as usize));
        let sizes = sizes.filter(|size| size[0] >= finder.size[0] && size[1] >= finder.size[1]);
        let mut windows: Vec<Found> = sizes
            .flat_map(|size| finder.scan(&Level::new(grey.resized(size)), bounds, 8 * count + 16, &mut heat))
            .collect();
        windows.sort_by(|a, b| a.score.total_cmp(&b.score));
        let mut found: Vec<Found> = Vec::new();
        for window in windows {
            if found.len() < count && found.iter().all(|better| better.rect.overlap(window.rect).min(1.0) <= overlap) {
                found.push(window);
            }
        }
        Ok(Search { found, heat: heat.picture() })
    }
}
