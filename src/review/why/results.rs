//! Wins, losses and draws that are proved.

use super::case::{Finding, finding};
use super::claim::{Claim, Fact};
use super::reason::Reason;
use super::scene::{Line, Scene};
use super::words::{self, listed};
use crate::board::{Color, DrawRule, Outcome};
use crate::review::Proved;

/// A longer run of threats is not spelled out.
const THREATS_NAMED: usize = 4;

pub fn fault(played: &Line, after: Option<Proved>, better: &Line, before: Option<Proved>) -> Option<Finding> {
    let (us, best) = (played.at(0).to_move(), better.moves[0]);
    let after = after.filter(|proof| proof.winner() != Some(us));
    let missed = |reason, what: &str| {
        let (phrase, claims) = success(better, before)?;
        Some(finding(0, reason, format!("Misses {what}: {best} {phrase}"), claims))
    };
    match (before.filter(|proof| proof.winner() != Some(!us)), after) {
        (_, Some(_)) if played.moves.len() == 1 => Some(ending(played.end())),
        (Some(_), _) if better.at(1).outcome() == Some(Outcome::Road(us)) => {
            let text = format!("Misses a road in one, with {best}");
            Some(finding(0, Reason::MissesTinue, text, Vec::from_iter(better.at(0).threat_by(best))))
        }
        (Some(Proved::Tinue(_)), _) => missed(Reason::MissesTinue, "a tinue"),
        (Some(Proved::Win(_)), _) => missed(Reason::MissesWin, "a forced win"),
        (_, Some(proof)) => Some(allowed(played, proof)),
        (Some(Proved::Draw), None) => missed(Reason::MissesDraw, "a forced draw"),
        (None, None) => None,
    }
}

/// What the first move of a line does, if `proof` is a win for its player or a draw.
pub fn success(line: &Line, proof: Option<Proved>) -> Option<(String, Vec<Claim>)> {
    proof.filter(|proof| proof.winner() != Some(!line.at(0).to_move())).map(|proof| forcing(line, 0, proof))
}

/// How the line's move at `index` brings about its end.
fn forcing(line: &Line, index: usize, proof: Proved) -> (String, Vec<Claim>) {
    let (end, mover, plies) = (line.end(), line.at(index).to_move(), line.moves.len() - index);
    let mut claims = vec![line.at(index).playable(line.moves[index])];
    let phrase = match end.outcome() {
        Some(Outcome::Road(_)) => {
            let road = end.shortest_road(mover).unwrap_or_default();
            let name = words::road(&road, end.size());
            claims.insert(0, Claim { road, ..end.claim(Fact::Road, mover).counting(plies) });
            let run = line.run_of_threats(index);
            let last = line.moves[line.moves.len() - 1];
            let finish = line.at(line.moves.len() - 1).threat_by(last);
            let name = name + &finish.as_ref().map(words::means).unwrap_or_default();
            let threats = listed(run.iter().take(THREATS_NAMED).filter_map(|threat| threat.after.last()));
            let (scene, mv) = (line.at(index), line.moves[index]);
            let wall = scene.tallest(scene.walls() & mv.destination().bit()).filter(|_| plies > 1);
            let first = wall.map(|wall| format!("flattens the wall on {wall} and "));
            let crush = wall.map(|wall| scene.claim(Fact::Flatten, mover).by(mv).on([wall]));
            let manner = match run.len() {
                0 => format!("it makes no threat yet, but best play ends in a {name}"),
                1 if plies <= 3 => {
                    let (threat, answer) = (words::threatened(&run[0], end.size()), line.moves[index + 1]);
                    if threat == name && run[0].mv == Some(last) {
                        format!("it threatens a {name}, and no defence holds")
                    } else {
                        format!("it threatens a {threat}, and if {answer}, then {last} completes the {name}")
                    }
                }
                length if length == plies / 2 && length <= THREATS_NAMED => {
                    format!("the threats {threats} must each be answered, until {last} completes the {name}")
                }
                _ => format!(
                    "it starts with the threat of a {}, and the attack ends in a {name}",
                    words::threatened(&run[0], end.size())
                ),
            };
            claims.extend(finish.into_iter().chain(crush));
            claims.extend(if run.is_empty() && plies > 1 {
                vec![line.at(index + 1).claim(Fact::NoThreat, mover)]
            } else {
                run
            });
            match proof {
                _ if plies == 1 => format!("completes the {name}"),
                Proved::Tinue(_) => {
                    format!("{}forces a road in {plies} plies; {manner}", first.unwrap_or_default())
                }
                _ => format!("wins in {plies} plies against the best defence, with a {name}"),
            }
        }
        Some(Outcome::Flats(_)) => {
            let (count, counts) = count(end, mover);
            claims.extend(counts);
            match plies {
                1 => format!("ends the game and wins {count}"),
                _ => format!(
                    "wins {count}, when the game ends after {}",
                    words::spaced(&line.moves[index + 1..])
                ),
            }
        }
        drawn => {
            claims.push(end.claim(Fact::Draw, mover));
            let rule = if end.rules().draw_rule() == DrawRule::Repetition {
                "by repetition"
            } else {
                "by the fifty-ply rule"
            };
            format!("draws {}", if drawn.is_some() { "with the flat count level at the end" } else { rule })
        }
    };
    (phrase, claims)
}

fn ending(end: &Scene) -> Finding {
    let them = end.to_move();
    let drawn = |text: &str| finding(0, Reason::AllowsDraw, text.to_owned(), [end.claim(Fact::Draw, them)]);
    match end.outcome() {
        Some(Outcome::Road(_)) => {
            let road = end.shortest_road(them).unwrap_or_default();
            let text =
                format!("Uncovers the pieces that complete {them}'s {}", words::road(&road, end.size()));
            finding(0, Reason::EndsTheGame, text, [Claim { road, ..end.claim(Fact::Road, them) }])
        }
        Some(Outcome::Flats(_)) => {
            let (count, claims) = count(end, them);
            finding(0, Reason::EndsTheGame, format!("Ends the game, which {them} wins {count}"), claims)
        }
        Some(Outcome::Draw) => drawn("Ends the game with the flat count level"),
        None if end.rules().draw_rule() == DrawRule::Repetition => {
            drawn("Repeats the position a third time, which draws")
        }
        None => drawn("Draws by the fifty-ply rule"),
    }
}

fn allowed(played: &Line, proof: Proved) -> Finding {
    let (them, reply) = (played.at(1).to_move(), played.moves[1]);
    if let Some(threat) = played.at(1).threat_by(reply) {
        let road = words::threatened(&threat, played.at(0).size());
        return match played.at(0).threat(them) {
            Some(standing) => {
                let text = format!("Does not stop {them}'s road threat, and {reply} completes the {road}");
                finding(0, Reason::AllowsTinue, text, [threat, standing])
            }
            None => {
                let text = format!("Opens the way for {them}, and {reply} completes the {road}");
                finding(0, Reason::AllowsTinue, text, [threat, played.at(0).claim(Fact::NoThreat, them)])
            }
        };
    }
    let (reason, what) = match proof {
        Proved::Tinue(_) => (Reason::AllowsTinue, "a tinue"),
        Proved::Win(_) => (Reason::AllowsWin, "a forced win"),
        Proved::Draw => (Reason::AllowsDraw, "a draw"),
    };
    let (phrase, claims) = forcing(played, 1, proof);
    finding(0, reason, format!("Allows {what}: {reply} {phrase}"), claims)
}

/// The final count, such as "on flats, 12 to 10".
fn count(end: &Scene, winner: Color) -> (String, [Claim; 3]) {
    let (score, [ours, theirs]) = end.score(winner, "");
    (format!("on flats, {score}"), [end.claim(Fact::FlatWin, winner), ours, theirs])
}
