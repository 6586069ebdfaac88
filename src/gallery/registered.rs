//! Sets of tight crops that came aligned already. Aligning such a set again only adds the mesh's noise.

use super::Photo;
use crate::detect::{Landmarks, MESH_POINTS};
use crate::picture::{Affine, distance};
use crate::space::Layout;
use std::collections::{BTreeMap, BTreeSet};

/// The eyes' median distance from their median place, in eye distances, is 0.03–0.06 in registered
/// sets and about 0.2 in loose ones.
const STEADY: f32 = 0.08;

fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.collect();
    let middle = values.len() / 2;
    *values.select_nth_unstable_by(middle, f32::total_cmp).1
}

/// The pose that these photos, all of one size, share.
fn shared_pose(photos: &[&Photo]) -> Option<Affine> {
    let tight = photos.iter().filter(|photo| matches!(photo.record.layout, Layout::Tight(_)));
    let found: Vec<&Landmarks> = tight.clone().filter_map(|photo| photo.record.layout.landmarks()).collect();
    let crops = photos.iter().filter(|photo| matches!(photo.record.layout, Layout::Crop(_))).count();
    // One person can hold still for a few photos, so it takes more people or more photos to tell.
    let people = tight.map(|photo| &photo.person).collect::<BTreeSet<_>>().len();
    if found.len() < if people > 2 { 8 } else { 24 } || 4 * crops > found.len() {
        return None;
    }
    let middle = |at: usize| [0, 1].map(|axis| median(found.iter().map(|landmarks| landmarks.0[at][axis])));
    let typical = Landmarks((0..MESH_POINTS.len()).map(middle).collect());
    let eyes = typical.eyes();
    let spread =
        median(found.iter().flat_map(|landmarks| landmarks.eyes().into_iter().zip(eyes).map(|(a, b)| distance(a, b))));
    (spread < STEADY * distance(eyes[0], eyes[1]) && typical.pose().step() > 0.5).then(|| typical.pose())
}

/// The image sizes that make a registered set, with its pose; and those of several whole images, with none.
pub fn registered_sets<'a>(photos: impl Iterator<Item = &'a Photo>) -> Vec<([usize; 2], Option<Affine>)> {
    let mut by_size = BTreeMap::<_, Vec<&Photo>>::new();
    photos.for_each(|photo| by_size.entry(photo.record.source_size()).or_default().push(photo));
    let sets = by_size.into_iter().filter_map(|(size, photos)| {
        let whole = photos.iter().filter(|photo| photo.record.layout == Layout::Whole).count();
        let pose = shared_pose(&photos);
        (pose.is_some() || whole >= 4 && 2 * whole > photos.len()).then_some((size, pose))
    });
    sets.collect()
}
