//! The envelope of saved galleries and records: signature, version, postcard body, checksum.

use crate::error::{Code, Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

const VERSION: u16 = 1;

#[derive(Clone, Copy)]
pub enum Kind {
    Gallery,
    Record,
}

impl Kind {
    pub fn signature(self) -> &'static [u8] {
        match self {
            Kind::Gallery => b"EIGENGAL",
            Kind::Record => b"EIGENREC",
        }
    }
}

pub fn damaged() -> Error {
    Code::Corrupt.because("The saved faces are damaged or cut short. Use another copy of the file.")
}

pub fn write(kind: Kind, body: &impl Serialize) -> Vec<u8> {
    let head = [kind.signature(), &VERSION.to_le_bytes()].concat();
    let mut bytes = postcard::to_extend(body, head).expect("memory takes any body");
    bytes.reserve_exact(8);
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    bytes
}

pub fn read<T: DeserializeOwned>(kind: Kind, bytes: &[u8]) -> Result<T> {
    if !bytes.starts_with(kind.signature()) {
        return Err(
            Code::Unsupported.because("This is not a gallery file. Choose one that was exported here (.faces).")
        );
    }
    let (content, _) = bytes
        .split_last_chunk()
        .filter(|(content, sum)| xxh3_64(content).to_le_bytes() == **sum)
        .ok_or_else(damaged)?;
    let (&version, body) = content.get(8..).and_then(<[u8]>::split_first_chunk).ok_or_else(damaged)?;
    if u16::from_le_bytes(version) != VERSION {
        return Err(
            Code::Unsupported.because("A newer release of eigenfaces saved this gallery. Update, and open it again.")
        );
    }
    postcard::from_bytes(body).map_err(|_| damaged())
}
