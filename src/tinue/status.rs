//! What is asked of a position, and what is known about it.

/// Stands for "at any length" in a bound on plies.
pub const FOREVER: u8 = u8::MAX;
/// The longest win that is looked for.
pub const LONGEST: u8 = 249;

/// How many quiet moves, which threaten no road, the attacker may still make.
///
/// Below `ANY`, a quiet move counts only if a chain of threats would follow were the defender to pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Quiet(pub u8);

impl Quiet {
    pub const NONE: Self = Self(0);
    /// Every legal move is tried, so a refutation is complete.
    pub const ANY: Self = Self(u8::MAX);

    pub fn less_one(self) -> Self {
        if self == Self::ANY { self } else { Self(self.0.saturating_sub(1)) }
    }
}

/// Asks for a road within `plies`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    pub plies: u8,
    pub quiet: Quiet,
}

impl Goal {
    /// Within this many plies only a threat can win: a defender who is not threatened places a piece,
    /// and that never opens a road in one.
    pub const ONLY_THREATS: u8 = 3;

    #[inline(always)]
    pub fn new(plies: u8, quiet: Quiet) -> Self {
        Self { plies, quiet: if plies <= Self::ONLY_THREATS { Quiet::ANY } else { quiet } }
    }

    /// The goal one ply later.
    #[inline(always)]
    pub fn next(self, quiet: Quiet) -> Self {
        Self::new(self.plies.saturating_sub(1), quiet)
    }
}

/// Estimates of the work left to prove a road, and to disprove it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numbers {
    pub proof: u32,
    pub disproof: u32,
}

impl Numbers {
    /// Numbers stop growing here, well short of `UNLIMITED`.
    pub const LARGEST: u32 = 1 << 24;
    /// As thresholds, these are never reached.
    pub const UNLIMITED: Self = Self { proof: 1 << 28, disproof: 1 << 28 };

    /// The mover's number and then the opponent's.
    #[inline(always)]
    pub fn for_mover(self, attacking: bool) -> (u32, u32) {
        if attacking { (self.proof, self.disproof) } else { (self.disproof, self.proof) }
    }

    #[inline(always)]
    pub fn from_mover(attacking: bool, own: u32, other: u32) -> Self {
        if attacking { Self { proof: own, disproof: other } } else { Self { proof: other, disproof: own } }
    }
}

/// Marks a refutation that holds however the position was reached.
pub const NO_ANCHOR: u8 = u8::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Open(Numbers),
    /// The attacker has a road within `plies`.
    Won {
        plies: u8,
    },
    /// It has none of the kind asked for within `plies`, short of returning to a position that is on
    /// the current path at depth `anchor` or later.
    Safe {
        plies: u8,
        anchor: u8,
    },
}

impl Status {
    pub const ESCAPED: Self = Self::safe(FOREVER);

    pub const fn safe(plies: u8) -> Self {
        Self::Safe { plies, anchor: NO_ANCHOR }
    }

    #[inline(always)]
    pub fn is_open(self) -> bool {
        matches!(self, Self::Open(_))
    }

    /// Whether the position is settled in favour of this side.
    #[inline(always)]
    pub fn favours(self, attacker: bool) -> bool {
        if attacker { matches!(self, Self::Won { .. }) } else { matches!(self, Self::Safe { .. }) }
    }

    /// The same result, seen from one ply earlier.
    #[inline(always)]
    pub fn backed_up(self) -> Self {
        match self {
            Self::Open(_) => self,
            Self::Won { plies } => Self::Won { plies: plies + 1 },
            Self::Safe { plies, anchor } => Self::Safe { plies: plies.saturating_add(1), anchor },
        }
    }

    /// Joins the results of two moves that both fail the mover.
    #[inline(always)]
    pub fn join(self, other: Self) -> Self {
        match (self, other) {
            (Self::Won { plies: a }, Self::Won { plies: b }) => Self::Won { plies: a.max(b) },
            (Self::Safe { plies: a, anchor: x }, Self::Safe { plies: b, anchor: y }) => {
                Self::Safe { plies: a.min(b), anchor: x.min(y) }
            }
            _ => unreachable!("both moves fail the same side"),
        }
    }
}
