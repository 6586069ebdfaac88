//! From a face to features, and the spaces in which features are compared.

mod components;
mod face;
mod gradients;
mod pca;
mod whitening;

pub use components::Components;
pub use face::{FRAME, Face, Flaw, Framing, Layout, Placement};
pub use gradients::{Gradients, Likeness};
pub use pca::Pca;
pub use whitening::Whitening;

/// The features of one face: its pixels, or its gradients.
pub type Features = std::sync::Arc<[u8]>;

#[cfg(test)]
mod tests;
