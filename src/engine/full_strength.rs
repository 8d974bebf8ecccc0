//! Lends the engine to work that needs its honest opinion, whatever it is set to for play.

use super::Engine;

impl Engine {
    /// Runs `work` at full strength, without variety and with one line, and then restores those settings.
    pub(crate) fn at_full_strength<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let former = (self.skill, self.variety, self.lines);
        (self.skill, self.variety, self.lines) = (Self::FULL_SKILL, false, 1);
        let result = work(self);
        (self.skill, self.variety, self.lines) = former;
        result
    }
}
