//! How one search plays and reports.

use super::errors::{SettingError, within};

/// The level, the number of lines and the variety of a search. The default is full strength, one line and no variety.
///
/// ```
/// use waystone::{Engine, Game, Limits, Rules, Stop, Style};
///
/// let (game, style) = (Game::new(Rules::new(5)?), Style::default().with_lines(3)?);
/// let report = Engine::new().search_with(style, &game, &Limits::depth(2), &Stop::new(), |_| {});
/// assert_eq!(report.lines.len(), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    pub(super) skill: u8,
    pub(super) lines: usize,
    pub(super) variety: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self { skill: Self::FULL_SKILL, lines: 1, variety: false }
    }
}

impl Style {
    pub(super) const FULL_SKILL: u8 = 10;
    pub(super) const MAX_LINES: usize = 256;

    /// From 1 to 10, where 10 is full strength.
    pub fn with_skill(self, skill: u8) -> Result<Self, SettingError> {
        Ok(Self { skill: within("the skill level", skill.into(), Self::FULL_SKILL.into())? as u8, ..self })
    }

    /// How many best lines to report, from 1 to 256. Moves that are mirror images share one.
    pub fn with_lines(self, lines: usize) -> Result<Self, SettingError> {
        Ok(Self { lines: within("the number of lines", lines, Self::MAX_LINES)?, ..self })
    }

    /// Varies the opening at full strength, by choosing at random among moves that are nearly as good.
    pub fn with_variety(self, variety: bool) -> Self {
        Self { variety, ..self }
    }

    /// Whether it asks for one move at full strength.
    pub(crate) fn is_best_play(self) -> bool {
        self.skill == Self::FULL_SKILL && self.lines == 1
    }
}
