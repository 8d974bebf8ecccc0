//! The kinds of fault, and the themes under which a player can work on them.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A kind of fault. It displays as a short phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// The move itself ends the game, and loses it.
    EndsTheGame,
    /// The better move forces a road.
    MissesTinue,
    /// The better move forces a win of another kind.
    MissesWin,
    /// The opponent can now force a road.
    AllowsTinue,
    /// The opponent can now force a win of another kind.
    AllowsWin,
    /// The game is now a certain draw.
    AllowsDraw,
    /// The better move forces a draw.
    MissesDraw,
    /// The opponent captures a stack or a flat, or gets to attack one.
    LosesStack,
    /// The better move captures a stack, flattens a wall, or threatens to.
    MissesCapture,
    /// The opponent's capstone flattens a wall.
    LosesWall,
    /// A wall is spent on stopping a road threat.
    ForcedWall,
    /// The opponent gets to make threats that must be answered.
    AllowsThreats,
    /// The better move makes threats that must be answered.
    MissesThreats,
    /// The opponent's road grows, or is not blocked.
    AllowsRoad,
    /// The move is a wall, where a flat was better.
    NeedlessWall,
    /// The move is a spread that gains no more than a new flat, which was better.
    NeedlessSpread,
    /// The opponent takes the square of the better move, and nothing more was found.
    LosesSquare,
    /// The flat count is worse than in the better line, and nothing more was found.
    LosesFlats,
    /// Nothing concrete was found.
    Other,
    /// The player's own road is not built, or gets blocked.
    MissesRoad,
    /// The move threatens a road, and the answer helps the opponent.
    EmptyThreat,
    /// The square is right, and another kind of piece belongs there.
    WrongPiece,
    /// The stack is right, and the pieces should go elsewhere.
    WrongDrops,
    /// A spread uncovers the opponent's pieces.
    FreesCaptives,
    /// The opponent's spread gains several flats.
    AllowsSpread,
    /// The better move is a spread that gains several flats.
    MissesSpread,
    /// The capstone is placed before it has anything to do.
    EarlyCapstone,
    /// The capstone stands where it is shut in, or away from the fight.
    IdleCapstone,
    /// The capstone gives up its support, or does not get it.
    SoftCapstone,
    /// A wall stands away from the stack that it should face.
    MisplacedWall,
    /// The move takes no account of who can end the game, and when.
    MisjudgesEnd,
    /// The piece stands alone or on the edge, where a central or joined one was better.
    LoosePiece,
    /// A spread empties a square, and the opponent moves in.
    VacatesSquare,
}

/// A part of the game to work on. It displays as a heading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Theme {
    /// Forced roads, for either side.
    Tinue,
    /// Threats, and who must answer.
    Tempo,
    /// Building a road.
    Roads,
    /// Blocking the opponent's road.
    Defence,
    /// Captures, captives and spreads.
    Stacks,
    /// When and where the capstone goes.
    Capstones,
    /// When and where a wall goes.
    Walls,
    /// The flat count, and the end of the game.
    Flats,
    /// Faults without a concrete reason.
    Judgement,
}

impl Reason {
    /// The part of the game that it belongs to.
    pub fn theme(self) -> Theme {
        self.entry().0
    }

    fn entry(self) -> (Theme, &'static str) {
        match self {
            Self::MissesTinue => (Theme::Tinue, "misses a tinue"),
            Self::AllowsTinue => (Theme::Tinue, "allows a tinue"),
            Self::AllowsThreats => (Theme::Tempo, "allows threats"),
            Self::MissesThreats => (Theme::Tempo, "misses threats"),
            Self::EmptyThreat => (Theme::Tempo, "makes an empty threat"),
            Self::ForcedWall => (Theme::Tempo, "spends a wall on a threat"),
            Self::MissesRoad => (Theme::Roads, "neglects a road"),
            Self::LoosePiece => (Theme::Roads, "places a loose piece"),
            Self::AllowsRoad => (Theme::Defence, "lets a road grow"),
            Self::LosesStack => (Theme::Stacks, "loses a stack"),
            Self::MissesCapture => (Theme::Stacks, "misses a capture"),
            Self::WrongDrops => (Theme::Stacks, "drops the wrong pieces"),
            Self::FreesCaptives => (Theme::Stacks, "frees captives"),
            Self::VacatesSquare => (Theme::Stacks, "vacates a square"),
            Self::EarlyCapstone => (Theme::Capstones, "places the capstone too early"),
            Self::IdleCapstone => (Theme::Capstones, "leaves the capstone idle"),
            Self::SoftCapstone => (Theme::Capstones, "leaves the capstone soft"),
            Self::LosesWall => (Theme::Walls, "has a wall flattened"),
            Self::NeedlessWall => (Theme::Walls, "places a needless wall"),
            Self::MisplacedWall => (Theme::Walls, "misplaces a wall"),
            Self::WrongPiece => (Theme::Walls, "places the wrong piece"),
            Self::NeedlessSpread => (Theme::Flats, "spreads instead of placing"),
            Self::AllowsSpread => (Theme::Flats, "allows a big spread"),
            Self::MissesSpread => (Theme::Flats, "misses a big spread"),
            Self::LosesFlats => (Theme::Flats, "falls back in flats"),
            Self::MisjudgesEnd => (Theme::Flats, "misjudges the end"),
            Self::EndsTheGame => (Theme::Flats, "ends the game with a loss"),
            Self::MissesWin => (Theme::Flats, "misses a forced win"),
            Self::AllowsWin => (Theme::Flats, "allows a forced win"),
            Self::AllowsDraw => (Theme::Flats, "allows a draw"),
            Self::MissesDraw => (Theme::Flats, "misses a draw"),
            Self::LosesSquare => (Theme::Judgement, "gives up a key square"),
            Self::Other => (Theme::Judgement, "nothing concrete"),
        }
    }
}

impl Theme {
    pub(crate) fn can_be_practised(self) -> bool {
        self != Self::Judgement
    }

    /// What to look for next time, in one sentence.
    pub fn advice(self) -> &'static str {
        self.entry().1
    }

    fn entry(self) -> (&'static str, &'static str) {
        match self {
            Self::Tinue => (
                "Forced roads",
                "Before each move, follow every road threat that either side can make, spreads included.",
            ),
            Self::Tempo => (
                "Tempo",
                "Ask who must answer: make a threat only if the forced reply leaves you better off.",
            ),
            Self::Roads => (
                "Building roads",
                "Find your shortest road, and take the squares that it needs before your opponent does.",
            ),
            Self::Defence => (
                "Blocking roads",
                "Find your opponent's shortest road, and block it with a flat while there is still time.",
            ),
            Self::Stacks => {
                ("Stacks", "Look at who can take each stack next, and at the pieces that a spread uncovers.")
            }
            Self::Capstones => (
                "Capstones",
                "Keep the capstone until it has a stack or a wall to fight for, and get a flat of your own under it.",
            ),
            Self::Walls => (
                "Walls",
                "A wall costs a flat, so place one only where a flat would be captured, and away from the enemy capstone.",
            ),
            Self::Flats => (
                "The flat race",
                "A new flat gains one, so a spread must do more; count both reserves as they run low.",
            ),
            Self::Judgement => {
                ("Judgement", "Play through the better lines, and compare the positions that they reach.")
            }
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.entry().1)
    }
}

impl fmt::Display for Theme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.entry().0)
    }
}
