//! The networks that ship inside the program, each unpacked when it is first needed.

use std::sync::{Arc, OnceLock};

use super::{Network, Weights};

/// A page fetches the one network that it needs.
#[cfg(target_family = "wasm")]
fn bytes(_size: u8) -> Option<&'static [u8]> {
    None
}

#[cfg(not(target_family = "wasm"))]
fn bytes(size: u8) -> Option<&'static [u8]> {
    Some(match size {
        3 => include_bytes!("../../../networks/3x3.network"),
        4 => include_bytes!("../../../networks/4x4.network"),
        5 => include_bytes!("../../../networks/5x5.network"),
        6 => include_bytes!("../../../networks/6x6.network"),
        7 => include_bytes!("../../../networks/7x7.network"),
        8 => include_bytes!("../../../networks/8x8.network"),
        _ => return None,
    })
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
