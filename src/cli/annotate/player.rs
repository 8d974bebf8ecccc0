//! One summary over the games of one player.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use console::Style;
use serde::{Serialize, Serializer};

use super::summary::lessons;
use crate::board::{Color, Position};
use crate::cli::drawing::counted;
use crate::cli::input::Loaded;
use crate::cli::puzzles::source_in_words;
use crate::game::Game;
use crate::notation::excerpt;
use crate::review::{Judgement, Reason, Review, Themes, Verdict, spaced};

/// Games have the same opening if these plies reach the same position, or a mirror image of it.
const OPENING_PLIES: usize = 4;
const OPENINGS_SHOWN: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum Phase {
    Opening,
    Middlegame,
    Endgame,
}

impl Phase {
    /// The opening lasts as many moves as the board is wide. In the endgame, as many placements could end the game.
    fn of(position: &Position) -> Self {
        let size = u32::from(position.size());
        let to_go = Color::ALL.map(|color| position.reserve(color).total()).into_iter().min().unwrap_or(0);
        if position.ply() < 2 * size {
            Self::Opening
        } else if to_go.min(position.empty().count_ones()) <= size {
            Self::Endgame
        } else {
            Self::Middlegame
        }
    }
}

/// The player's results and moves in some set of games.
#[derive(Clone, Copy, Default)]
struct Tally {
    games: u32,
    /// Wins, draws and losses. An unfinished game is none of them.
    results: [u32; 3],
    moves: u32,
    accuracy_sum: f64,
    mistakes: u32,
    blunders: u32,
}

impl Tally {
    fn add_game(&mut self, result: Option<usize>) {
        self.games += 1;
        result.into_iter().for_each(|result| self.results[result] += 1);
    }

    fn add_move(&mut self, judgement: &Judgement) {
        self.moves += 1;
        self.accuracy_sum += judgement.accuracy();
        self.mistakes += u32::from(judgement.verdict() == Some(Verdict::Mistake));
        self.blunders += u32::from(judgement.verdict() == Some(Verdict::Blunder));
    }

    fn score(&self) -> Option<f64> {
        let [wins, draws, losses] = self.results;
        mean(100.0 * wins as f64 + 50.0 * draws as f64, wins + draws + losses)
    }

    fn row(&self, label: &str) -> String {
        let percent =
            |value: Option<f64>| value.map_or_else(|| "-".to_owned(), |value| format!("{value:.1}%"));
        let (score, accuracy) = (percent(self.score()), percent(mean(self.accuracy_sum, self.moves)));
        let Self { games, results: [wins, draws, losses], mistakes, blunders, .. } = self;
        format!(
            "  {label:<LABEL$}{games:>6}{wins:>6}{draws:>6}{losses:>6}{score:>8}{accuracy:>10}{mistakes:>6}{blunders:>6}\n"
        )
    }
}

const LABEL: usize = 24;

fn mean(sum: f64, count: u32) -> Option<f64> {
    (count > 0).then(|| (10.0 * sum / count as f64).round() / 10.0)
}

impl Serialize for Tally {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { games, results: [wins, draws, losses], moves, mistakes, blunders, .. } = self;
        let (score, accuracy) = (self.score(), mean(self.accuracy_sum, self.moves));
        let fields = serde_json::json!({
            "games": games, "wins": wins, "draws": draws, "losses": losses, "score": score,
            "moves": moves, "accuracy": accuracy, "mistakes": mistakes, "blunders": blunders,
        });
        fields.serialize(serializer)
    }
}

#[derive(Clone, Serialize)]
struct Opening {
    size: u8,
    color: String,
    /// As the first such game had them.
    line: String,
    #[serde(flatten)]
    tally: Tally,
}

#[derive(Default)]
pub struct PlayerSummary {
    name: String,
    total: Tally,
    colors: [Tally; 2],
    sizes: BTreeMap<u8, Tally>,
    /// A game counts for the phase in which it ended, and a move for the one in which it was made.
    phases: BTreeMap<Phase, Tally>,
    themes: Themes,
    missed_tinues: u32,
    allowed_tinues: u32,
    openings: BTreeMap<(u64, usize), Opening>,
}

impl PlayerSummary {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub fn add(&mut self, source: &Loaded, review: &Review) {
        let game = &source.game;
        for color in source.sides_of(&self.name.clone()) {
            self.themes.add(review, color, &source_in_words(source));
            let result = result(source, color);
            let mut position = game.start().clone();
            let mut moves = Vec::new();
            for judgement in &review.plies {
                if judgement.mover == color {
                    self.add_move(Phase::of(&position), judgement);
                    moves.push(judgement);
                }
                position.play(judgement.mv);
            }
            self.phases.entry(Phase::of(&position)).or_default().add_game(result);
            let opening =
                opening(game, color).map(|(key, new)| &mut self.openings.entry(key).or_insert(new).tally);
            let size = self.sizes.entry(position.size()).or_default();
            for tally in [&mut self.total, &mut self.colors[color.index()], size].into_iter().chain(opening) {
                tally.add_game(result);
                moves.iter().for_each(|judgement| tally.add_move(judgement));
            }
        }
    }

    fn add_move(&mut self, phase: Phase, judgement: &Judgement) {
        self.phases.entry(phase).or_default().add_move(judgement);
        self.missed_tinues += u32::from(judgement.missed_tinue);
        self.allowed_tinues += u32::from(judgement.allowed_tinue);
    }

    /// The commonest first, but the moves without a concrete reason last.
    fn reasons(&self) -> Vec<(Reason, u32)> {
        let mut reasons: Vec<_> =
            self.themes.ranked().into_iter().flat_map(|cost| cost.reasons.clone()).collect();
        reasons.sort_by_key(|&(reason, count)| (reason == Reason::Other, Reverse(count), reason));
        reasons
    }

    fn openings(&self) -> Vec<&Opening> {
        let mut openings: Vec<&Opening> = self.openings.values().collect();
        openings.sort_by_key(|&opening| (Reverse(opening.tally.games), opening.size, &opening.line));
        openings
    }

    pub fn text(&self, plain: &Style) -> String {
        let (bold, name) = (plain.clone().bold(), excerpt(&self.name));
        if self.total.games == 0 {
            return format!("\n{name} plays in none of the games\n");
        }
        let header = |title: &str| {
            let columns = "Games   Won Drawn  Lost   Score  Accuracy     ?    ??";
            format!("\n{}\n", bold.apply_to(format!("{title:<LABEL$}   {columns}")))
        };
        let mut text = header(&name) + &self.total.row("All games");
        for (color, tally) in Color::ALL.into_iter().zip(self.colors).filter(|(_, tally)| tally.games > 0) {
            text += &tally.row(&format!("As {color}"));
        }
        text.extend(self.sizes.iter().map(|(size, tally)| tally.row(&format!("On {size}x{size}"))));
        let phase = |phase: Phase| ["Opening", "Middlegame", "Endgame"][phase as usize];
        text.extend(self.phases.iter().map(|(&each, tally)| tally.row(phase(each))));
        text += "  A game counts for the phase in which it ended.\n";
        if !self.openings.is_empty() {
            text += &header("Openings");
        }
        for Opening { size, color, line, tally } in self.openings().into_iter().take(OPENINGS_SHOWN) {
            text += &tally.row(&format!("{size}x{size} {color} {line}"));
        }
        text += &format!(
            "\nMissed {}, and allowed {}\n",
            counted(self.missed_tinues, "tinue"),
            self.allowed_tinues
        );
        text + &lessons(&self.themes, &bold)
    }

    pub fn json(&self) -> impl Serialize {
        let reasons = self
            .reasons()
            .into_iter()
            .map(|(reason, count)| serde_json::json!({"reason": reason, "count": count}));
        serde_json::json!({
            "player": self.name,
            "total": self.total,
            "by_color": {"white": self.colors[0], "black": self.colors[1]},
            "by_size": self.sizes,
            "by_phase": self.phases,
            "reasons": reasons.collect::<Vec<_>>(),
            "themes": self.themes.ranked(),
            "work_on": self.themes.to_work_on().iter().map(|cost| cost.theme).collect::<Vec<_>>(),
            "missed_tinues": self.missed_tinues,
            "allowed_tinues": self.allowed_tinues,
            "openings": self.openings(),
        })
    }
}

/// An index into `Tally::results`. The board decides; failing that, the file may know of a resignation.
fn result(source: &Loaded, color: Color) -> Option<usize> {
    Some(source.result?.winner().map_or(1, |winner| if winner == color { 0 } else { 2 }))
}

/// `None` for a game that starts later, or ends sooner. Komi and reserves make no other opening.
fn opening(game: &Game, color: Color) -> Option<((u64, usize), Opening)> {
    let moves = game.moves().get(..OPENING_PLIES).filter(|_| game.start().occupied() == 0)?;
    let rules = game.rules();
    let key = Game::from_tps(&game.truncated(OPENING_PLIES).tps(), 0)
        .map_or(0, |game| game.position().canonical_key());
    let opening = Opening {
        size: rules.size(),
        color: color.to_string(),
        line: spaced(moves),
        tally: Tally::default(),
    };
    Some(((key, color.index()), opening))
}
