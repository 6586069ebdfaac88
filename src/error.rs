//! The crate's one error type.

use serde::Serialize;

/// What kind of thing went wrong, for programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    /// A file of a known format is damaged.
    Corrupt,
    /// A file is of no format that can be read.
    Unsupported,
    /// Input is past a stated limit.
    TooLarge,
    /// The gallery has this photo already.
    Duplicate,
    /// A picture shows no face.
    NoFace,
    /// A file that lies among photos but is none, such as `.DS_Store`.
    Stray,
    /// A setting or an option is out of its range.
    InvalidSettings,
    /// An argument is of the wrong kind.
    InvalidInput,
    /// The gallery is too small for what was asked.
    TooFewPhotos,
    /// Nobody of that name is in the gallery.
    UnknownPerson,
}

/// A failure, with a message that says what to do about it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// The kind of failure.
    pub code: Code,
    /// A sentence or two for people.
    pub message: String,
}

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Code {
    pub(crate) fn because(self, message: impl Into<String>) -> Error {
        Error { code: self, message: message.into() }
    }
}

/// Refuses a setting outside its range, naming both. NaN is outside every range.
pub(crate) fn check_range<T>(name: &str, value: T, low: T, high: T) -> Result<T>
where
    T: PartialOrd + std::fmt::Display,
{
    if value >= low && value <= high {
        return Ok(value);
    }
    Err(Code::InvalidSettings.because(format!("{name} is {value}. Choose a value from {low} to {high}.")))
}
