//! The targets as one game with branches. The best is its main line.

use std::collections::VecDeque;

use super::habits::Habits;
use super::targets::Target;
use crate::board::Move;
use crate::game::Game;
use crate::notation::ptn::{Ply, PtnGame, Variation};

const EVENT: &str = "Waystone preparation";

pub fn is_study(record: &PtnGame) -> bool {
    record.tag("Event") == Some(EVENT)
}

/// A move of the study, and those that may follow it, the most important first.
struct Fork {
    ply: Ply,
    next: Vec<usize>,
}

/// Each comment starts with a star, which keeps PTN Ninja from reading its numbers as an evaluation.
pub fn study(habits: &Habits, targets: &[Target], name: &str) -> PtnGame {
    let mut forks = vec![Fork { ply: Move::NONE.into(), next: Vec::new() }];
    for (target, rank) in targets.iter().zip(1..) {
        let mut at = 0;
        for step in habits.path(target.step).into_iter().map(|step| &habits.steps[step]) {
            at = follow(&mut forks, at, &step.game);
            let ([games, all], comments) = (step.games, &mut forks[at].ply.comments);
            if step.mover() == habits.color && comments.is_empty() {
                comments.push(format!("*{name} plays this in {games} of {all} games"));
            }
        }
        let step = &habits.steps[target.step];
        let verdict = match target.better {
            Some(better) => format!("it scores {:.1}% less than {better}", target.loss / 10.0),
            None => "the engine finds nothing better".to_owned(),
        };
        let chance = 100.0 * step.chance;
        let mut comment = format!("*Target {rank}: {verdict}. Our chance to get here is {chance:.0}%");
        if target.price >= 0.5 {
            comment += &format!(", and our moves on the way give up {:.1}%", target.price / 10.0);
        }
        forks[at].ply.comments.push(comment);
        let mut game = step.game.clone();
        if let Some(answer) = target.answer.filter(|answer| game.play(answer.mv).is_ok()) {
            at = follow(&mut forks, at, &game);
            forks[at]
                .ply
                .comments
                .push(format!("*Our answer, which should score {:.1}%", answer.score() / 10.0));
        }
    }

    let start = &habits.steps[0].game;
    let mut record = start.to_ptn();
    record.set_tag("Event", EVENT);
    record.set_tag(["Player1", "Player2"][habits.color.index()], name);
    // Each line still to write: its first fork, its ply, and the branch that it leaves.
    let mut queue = VecDeque::from([(0, start.ply(), None::<String>)]);
    while let Some((first, first_ply, parent)) = queue.pop_front() {
        let line: Vec<&Fork> =
            std::iter::successors(Some(&forks[first]), |fork| Some(&forks[*fork.next.first()?])).collect();
        let mut plies = line.iter().map(|fork| fork.ply.clone());
        let label = if first == 0 {
            record.main.plies.extend(plies.by_ref().skip(1));
            None
        } else {
            let variation = Variation { plies: plies.collect(), ..Variation::default() };
            record.add_branch(parent.as_deref(), first_ply, variation).map(|branch| branch.label.clone())
        };
        for (fork, ply) in line.iter().zip(first_ply + u32::from(first != 0)..) {
            queue.extend(fork.next.iter().skip(1).map(|&other| (other, ply, label.clone())));
        }
    }
    record
}

/// The fork after `at` with the last move of `game`, which is added if need be.
fn follow(forks: &mut Vec<Fork>, at: usize, game: &Game) -> usize {
    let Some(ply) = game.to_ptn().main.plies.pop() else { return at };
    forks[at].next.iter().copied().find(|&next| forks[next].ply.mv == ply.mv).unwrap_or_else(|| {
        let new = forks.len();
        forks.push(Fork { ply, next: Vec::new() });
        forks[at].next.push(new);
        new
    })
}
