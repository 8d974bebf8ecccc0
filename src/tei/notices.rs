//! Refusals that wait for a line with moves. PTN Ninja drops every other line, `info error` included.

use std::collections::BTreeMap;

#[derive(Default)]
pub struct Notices {
    /// The latest refusal of each option, since the last search.
    options: BTreeMap<&'static str, String>,
    /// What was last said of a fault that every search meets again.
    lasting: Option<String>,
}

impl Notices {
    /// A value that is accepted makes an earlier refusal moot.
    pub fn record(&mut self, option: &'static str, outcome: &Result<(), String>) {
        match outcome {
            Ok(()) => self.options.remove(option),
            Err(cause) => self.options.insert(option, cause.clone()),
        };
    }

    pub fn new_game(&mut self) {
        self.lasting = None;
    }

    /// What has not been said yet. A `lasting` fault is said once a game, and not at each of its positions.
    pub fn take(&mut self, lasting: Option<String>) -> Option<String> {
        let mut texts: Vec<String> = std::mem::take(&mut self.options).into_values().collect();
        if lasting != self.lasting {
            texts.extend(lasting.clone());
            self.lasting = lasting;
        }
        (!texts.is_empty()).then(|| texts.join("; "))
    }
}
