//! Reviewed games as one self-contained page. The games are data in it, which `report.js` draws.

use std::io::{self, Write};

use serde::Serialize;

use super::board::{self, BoardView, path_of};
use crate::board::{Color, Move};
use crate::game::Game;
use crate::notation::ptn::PtnGame;
use crate::notation::write_komi;
use crate::review::{Assessment, Proved, Review, Verdict};

/// Writes the page game by game, so that none stays in memory.
pub struct Report<'a>(&'a mut dyn Write);

impl<'a> Report<'a> {
    pub fn begin(output: &'a mut dyn Write) -> io::Result<Self> {
        let style = format!("<style>\n{}{}</style>", board::STYLE, include_str!("report.css"));
        output.write_all(include_str!("report.html").replace("<style></style>", &style).as_bytes())?;
        Ok(Self(output))
    }

    pub fn add_game(&mut self, record: &PtnGame, game: &Game, review: &Review) -> io::Result<()> {
        // Without a `<`, no name or comment can end the element or open another.
        let data = serde_json::to_string(&GameData::new(record, game, review))?.replace('<', "\\u003c");
        writeln!(self.0, "<script type=\"application/json\" class=\"game\">{data}</script>")
    }

    pub fn end(self) -> io::Result<()> {
        writeln!(self.0, "<script>\n{}{}</script>", board::SCRIPT, include_str!("report.js"))
    }
}

/// The fields of these types are described in `report.js`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct GameData<'a> {
    players: [Player<'a>; 2],
    facts: Vec<String>,
    turning_points: Vec<usize>,
    steps: Vec<Step<'a>>,
}

#[derive(Serialize)]
struct Player<'a> {
    name: &'a str,
    accuracy: Option<f64>,
    mistakes: usize,
    blunders: usize,
}

#[derive(Serialize)]
struct Step<'a> {
    view: BoardView,
    chances: f64,
    outlook: String,
    best: Vec<String>,
    comments: &'a [String],
    played: Option<Played>,
}

#[derive(Serialize)]
struct Played {
    number: u32,
    side: usize,
    text: String,
    label: String,
    verdict: &'static str,
    fault: Option<String>,
    better: Vec<Sideline>,
}

#[derive(Serialize)]
struct Sideline {
    text: String,
    view: BoardView,
}

impl<'a> GameData<'a> {
    fn new(record: &'a PtnGame, game: &Game, review: &Review) -> Self {
        let players = [(Color::White, "Player1", "White"), (Color::Black, "Player2", "Black")].map(
            |(color, tag, name)| Player {
                name: record.tag(tag).unwrap_or(name),
                accuracy: review.accuracy(color),
                mistakes: review.count(color, Verdict::Mistake),
                blunders: review.count(color, Verdict::Blunder),
            },
        );
        let rules = game.rules();
        let stated = record.main.result.as_deref().or(record.tag("Result")).map(str::to_owned);
        let facts = [
            game.outcome().map(|outcome| outcome.to_string()).or(stated),
            Some(format!("{0}×{0}", rules.size())),
            (rules.half_komi() != 0).then(|| format!("komi {}", write_komi(rules.half_komi()))),
            record.tag("Event").map(str::to_owned),
            record.tag("Date").map(str::to_owned),
        ];
        let facts = facts.into_iter().flatten().collect();
        let turning_points = review.turning_points().into_iter().map(|ply| ply + 1).collect();
        Self { players, facts, turning_points, steps: steps(record, game, review) }
    }
}

fn steps<'a>(record: &'a PtnGame, game: &Game, review: &Review) -> Vec<Step<'a>> {
    let step = |game: &Game, position: &Assessment, comments: &'a [String], played| Step {
        view: BoardView::of(game),
        chances: position.chances(Color::White),
        outlook: outlook(position),
        best: position.line.first().map_or_else(Vec::new, |&mv| path_of(mv)),
        comments,
        played,
    };
    let mut game = game.truncated(0);
    let mut steps = vec![step(&game, &review.positions[0], &record.main.comments, None)];
    for (index, (ply, judgement)) in record.main.plies.iter().zip(&review.plies).enumerate() {
        let played = Played {
            number: judgement.number,
            side: judgement.mover.index(),
            text: format!("{}{}", judgement.mv, judgement.marks()),
            label: judgement.label(),
            verdict: judgement.verdict().map_or("", Verdict::mark),
            fault: review.fault(index),
            better: sideline(&game, &judgement.better),
        };
        game.play(ply.mv).expect("the moves of a checked game");
        steps.push(step(&game, &review.positions[index + 1], &ply.comments, Some(played)));
    }
    steps
}

fn sideline(game: &Game, moves: &[Move]) -> Vec<Sideline> {
    let mut game = Game::from_position(game.position().clone());
    let play = |&mv: &Move| {
        game.play(mv).ok().map(|()| Sideline { text: mv.to_string(), view: BoardView::of(&game) })
    };
    moves.iter().map_while(play).collect()
}

fn outlook(position: &Assessment) -> String {
    let percent = |chance: u32| (chance + 5) / 10;
    let (wdl, best) = (position.wdl, position.line.first());
    match (position.proof, best) {
        (Some(Proved::Tinue(winner)), None) => format!("{winner} has won by a road."),
        (Some(Proved::Win(winner)), None) => format!("{winner} has won on flats."),
        (_, None) => "The game is drawn.".to_owned(),
        (Some(Proved::Tinue(winner)), Some(best)) => format!("{winner} has tinue. Best next: {best}"),
        (Some(Proved::Win(winner)), Some(best)) => format!("{winner} has a forced win. Best next: {best}"),
        (Some(Proved::Draw), Some(best)) => format!("Best play draws. Best next: {best}"),
        (None, Some(best)) => format!(
            "White {}%, draw {}%, Black {}%. Best next: {best}",
            percent(wdl.win),
            percent(wdl.draw),
            percent(wdl.loss)
        ),
    }
}
