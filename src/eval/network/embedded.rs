//! The networks that ship inside the program, each unpacked when it is first needed.

use std::sync::{Arc, OnceLock};

use super::{Network, Weights};
use crate::eval::WdlModel;

const FILES: [&[u8]; 6] = [
    include_bytes!("../../../networks/3x3.network"),
    include_bytes!("../../../networks/4x4.network"),
    include_bytes!("../../../networks/5x5.network"),
    include_bytes!("../../../networks/6x6.network"),
    include_bytes!("../../../networks/7x7.network"),
    include_bytes!("../../../networks/8x8.network"),
];

/// That of the shipped network, even in a build that does not embed it.
pub fn calibration(size: u8) -> WdlModel {
    const CALIBRATIONS: [WdlModel; 6] = {
        use super::file::calibration as of;
        let [a, b, c, d, e, f] = FILES;
        [of(a), of(b), of(c), of(d), of(e), of(f)]
    };
    CALIBRATIONS[size as usize - 3]
}

/// A page fetches the one network that it needs.
#[cfg(target_family = "wasm")]
fn bytes(_size: u8) -> Option<&'static [u8]> {
    None
}

#[cfg(not(target_family = "wasm"))]
fn bytes(size: u8) -> Option<&'static [u8]> {
    FILES.get(usize::from(size).checked_sub(3)?).copied()
}

pub fn weights(size: u8) -> Option<Weights> {
    bytes(size).map(|bytes| Weights::decode(bytes).expect("a valid embedded network"))
}

pub fn network(size: u8) -> Option<Arc<Network>> {
    static NETWORKS: [OnceLock<Option<Arc<Network>>>; 9] = [const { OnceLock::new() }; 9];
    NETWORKS[size as usize]
        .get_or_init(|| weights(size).map(|weights| Arc::new(Network::new(&weights))))
        .clone()
}
