//! Reads a network from a file, which nothing else in the core has to do.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::eval::network::{MAX_FILE_BYTES, NetworkError, Weights};

impl Weights {
    pub fn read(path: &Path) -> Result<Self, NetworkError> {
        let read = || {
            // A pipe or a device could block for ever.
            if !std::fs::metadata(path)?.is_file() {
                return Err(NetworkError::NotANetwork);
            }
            let mut bytes = Vec::new();
            File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
            Self::decode(&bytes)
        };
        read().map_err(|cause| NetworkError::File(path.to_owned(), Box::new(cause)))
    }
}
