use std::time::{Duration, Instant};

use super::{FIRST_MOVE_PATIENCE, PAUSE_AFTER_UNDO, PAUSE_AFTER_WITHDRAWAL, Table};
use crate::game::GameResult;
use crate::playtak::bot::outcome::Thought;
use crate::playtak::bot::thinker::{Answer, Work};
use crate::playtak::wire::{GameEvent, Message};

const CLOCKS: &str = "Timems 600000 600000";
const GIFT: &str = "GivenTime black 15000";

/// An unrated 5x5 game in which we are Black.
struct Scene {
    table: Table,
    now: Instant,
}

impl Scene {
    fn new() -> Self {
        let line = "Game Start 1 alice vs StoneBot black 5 600 0 0 21 1 1 0 0 0 0";
        let (Some(Message::Start(start)), now) = (Message::parse(line), Instant::now()) else { panic!() };
        Self { table: Table::new(start, 10, now), now }
    }

    /// Our first move has been sent, and not yet confirmed.
    fn after_our_move() -> Self {
        let mut scene = Self::new();
        scene.hear(&[CLOCKS, "P A1"]);
        scene.play("e5");
        scene
    }

    fn listen(&mut self, events: &[&str]) {
        for event in events {
            let Some(Message::Game(_, event)) = Message::parse(&format!("Game#1 {event}")) else { panic!() };
            self.table.hear(&event, self.now);
        }
    }

    /// Returns what we send in answer.
    fn hear(&mut self, events: &[&str]) -> Vec<String> {
        self.listen(events);
        self.table.act(self.now).iter().map(ToString::to_string).collect()
    }

    fn play(&mut self, mv: &str) {
        let thought = Thought { cp: 12, depth: 3, time: Duration::ZERO, level: 10 };
        self.table.take(Answer::Move(mv.parse().unwrap(), thought), self.now);
    }

    fn work(&self) -> Option<Work> {
        self.table.work(false, self.now).map(|(work, _)| work)
    }
}

#[test]
fn a_request_that_our_move_cancelled_is_not_granted() {
    let mut scene = Scene::after_our_move();
    assert_eq!(scene.hear(&["RequestUndo", CLOCKS]), [""; 0]);
    assert_eq!(scene.hear(&["RequestUndo"])[0], "Game#1 RequestUndo");
}

#[test]
fn an_agreement_that_came_too_late_is_withdrawn() {
    for crossing in ["RemoveUndo", "P C3"] {
        let mut scene = Scene::after_our_move();
        scene.hear(&[CLOCKS, "RequestUndo"]);
        assert_eq!(scene.hear(&[crossing]), ["Game#1 RemoveUndo"]);
    }
    let mut scene = Scene::after_our_move();
    scene.hear(&[CLOCKS, "OfferDraw"]);
    scene.table.take(Answer::Draw { is_welcome: true }, scene.now);
    assert_eq!(scene.hear(&["RemoveDraw"]), ["Game#1 RemoveDraw"]);
}

#[test]
fn a_withdrawal_that_a_cut_may_have_lost_is_sent_again() {
    let mut scene = Scene::after_our_move();
    scene.hear(&[CLOCKS, "OfferDraw"]);
    scene.table.take(Answer::Draw { is_welcome: true }, scene.now);
    scene.hear(&["RequestUndo"]);
    let withdrawals = ["Game#1 RemoveUndo", "Game#1 RemoveDraw"];
    assert_eq!(scene.hear(&["RemoveDraw", "RemoveUndo"]), withdrawals);
    scene.table.on_disconnection();
    assert_eq!(scene.hear(&[]), withdrawals);
}

#[test]
fn of_two_agreements_to_one_undo_the_second_is_withdrawn() {
    let mut scene = Scene::after_our_move();
    scene.hear(&[CLOCKS, "RequestUndo"]);
    scene.hear(&["RemoveUndo", "RequestUndo"]);
    assert_eq!(scene.hear(&[CLOCKS, "Undo"]), ["Game#1 RemoveUndo"]);
}

#[test]
fn no_move_follows_a_withdrawal_so_closely_that_an_undo_could_cross_it() {
    let mut scene = Scene::after_our_move();
    scene.hear(&[CLOCKS, "RequestUndo"]);
    assert!(!scene.table.is_ambiguous(&GameEvent::Undone));
    scene.hear(&[CLOCKS, "P C3"]);
    assert!(scene.work().is_none() && !scene.table.is_ambiguous(&GameEvent::Undone));
    scene.now += PAUSE_AFTER_WITHDRAWAL;
    assert_eq!(scene.work(), Some(Work::Reply));
    scene.play("d4");
    assert!(scene.table.is_ambiguous(&GameEvent::Undone));
}

#[test]
fn after_an_undo_there_is_time_to_ask_for_another() {
    let mut scene = Scene::after_our_move();
    scene.hear(&[CLOCKS, "RequestUndo"]);
    scene.hear(&[CLOCKS, "Undo"]);
    assert_eq!(scene.work(), None);
    scene.now += PAUSE_AFTER_UNDO;
    assert_eq!(scene.work(), Some(Work::Reply));
}

#[test]
fn a_repeated_offer_is_not_weighed_again() {
    let mut scene = Scene::new();
    scene.hear(&[CLOCKS, "P A1", "OfferDraw"]);
    assert_eq!(scene.work(), Some(Work::WeighDraw));
    scene.table.take(Answer::Draw { is_welcome: false }, scene.now);
    scene.hear(&["RemoveDraw", "OfferDraw"]);
    assert_eq!(scene.work(), Some(Work::Reply));
}

#[test]
fn an_offer_that_is_withdrawn_at_once_interrupts_our_search_only_once() {
    let mut scene = Scene::new();
    scene.hear(&[CLOCKS, "P A1", "OfferDraw"]);
    scene.hear(&["RemoveDraw"]);
    assert_eq!(scene.work(), Some(Work::WeighDraw));
    assert_eq!(scene.table.take(Answer::Draw { is_welcome: true }, scene.now), None);
    assert_eq!(scene.hear(&["OfferDraw"]), ["Game#1 OfferDraw"]);
    assert_eq!(scene.work(), Some(Work::Reply));
}

#[test]
fn refusals_between_accepted_moves_do_not_add_up_to_a_resignation() {
    let mut scene = Scene::after_our_move();
    for (theirs, ours) in [("P B1", "b5"), ("P C1", "c5"), ("P A2", "a4")] {
        assert!(scene.table.is_out_of_step());
        assert_eq!(scene.hear(&[CLOCKS, CLOCKS, theirs]), [""; 0]);
        scene.play(ours);
    }
}

#[test]
fn a_move_that_the_server_never_took_is_not_recorded() {
    for (events, plies) in [
        (&[][..], 1),
        (&["Timems 600000 0"], 1),
        (&[CLOCKS], 2),
        (&[GIFT, CLOCKS], 1),
        (&[GIFT, CLOCKS, CLOCKS], 2),
    ] {
        let mut scene = Scene::after_our_move();
        scene.hear(events);
        assert_eq!(scene.table.finish(GameResult::parse("1-0")).turns.len(), plies);
    }
}

#[test]
fn a_replay_counts_only_when_it_is_whole() {
    let mut scene = Scene::after_our_move();
    scene.table.begin_replay();
    scene.listen(&["P A1"]);
    scene.table.on_disconnection();
    assert!(!scene.table.end_replay());
    scene.table.begin_replay();
    scene.listen(&["P A1", "P E5", "P C3", CLOCKS]);
    assert!(scene.table.end_replay());
    assert_eq!(scene.work(), Some(Work::Reply));
    assert!(
        scene
            .table
            .finish(GameResult::parse("1-0"))
            .to_ptn()
            .to_string()
            .contains("e5 {+0.12/3 0ms}\n2. c3 1-0")
    );
}

#[test]
fn a_game_that_cannot_go_on_is_resigned_once_with_its_reason() {
    let mut idle = Scene::new();
    idle.now += FIRST_MOVE_PATIENCE * 2;
    let mut refused = Scene::after_our_move();
    assert_eq!([(); 3].map(|()| refused.table.is_out_of_step()), [true, true, false]);
    for (mut scene, events, reason) in [
        (Scene::after_our_move(), &["P A1"][..], "a1 is illegal"),
        (Scene::new(), &["P A0"], "cannot read"),
        (idle, &[], "no first move"),
        (refused, &[], "refuses my moves"),
    ] {
        let sent = scene.hear(events);
        assert!(sent[0].starts_with("Tell alice ") && sent[0].contains(reason), "{sent:?}");
        assert_eq!((&sent[1][..], scene.hear(&[]).len(), scene.work()), ("Game#1 Resign", 0, None));
    }
}
