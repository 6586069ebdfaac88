//! Camera frames: following faces, verdicts over several frames, and guided enrolment.

mod enrolment;
mod steady;
mod tracker;
mod watcher;

pub use enrolment::{Enrolment, Hint, Progress};
pub use watcher::{LiveFace, LiveVerification, Watcher};
