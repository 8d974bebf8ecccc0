//! Many games in one process, on a line that lags and is cut at random.

use std::thread;
use std::time::{Duration, Instant};

use rand::{RngExt, SeedableRng};

use crate::bot::Bot;
use crate::mock::api::Api;
use crate::mock::{Certificate, Mock, Site, Transport};

const TICK: Duration = Duration::from_millis(10);
/// The bot's waits double, so a long run of bad luck would only make the test slow.
const MOST_CUTS_IN_A_GAME: u32 = 4;

#[test]
fn a_few_games_survive_cuts_and_lag() {
    soak(0, 5, Duration::from_millis(60), Duration::from_millis(600), "--time 600");
}

/// The time goes in waiting, so `WAYSTONE_SOAK_BOTS=4` is four times as quick, with a quarter of the games for each.
#[test]
#[ignore = "takes about 25 minutes"]
fn a_thousand_games_survive_cuts_and_lag() {
    let bots = std::env::var("WAYSTONE_SOAK_BOTS").map_or(1, |count| count.parse().unwrap());
    let run = |seed| {
        let (games, lag) = (1000_usize.div_ceil(bots), Duration::from_millis(300));
        let memory = soak(seed as u64, games, lag, Duration::from_secs(5), "--time 60 --increment 1");
        assert!(memory.iter().all(|&kilobytes| kilobytes < memory[0] + 1024), "{memory:?}");
    };
    thread::scope(|scope| (1..=bots).for_each(|seed| drop(scope.spawn(move || run(seed)))));
}

/// `lag` is the longest round trip. Returns the bot's memory at each fiftieth game, where the system tells it.
fn soak(seed: u64, games: usize, lag: Duration, between_cuts: Duration, flags: &str) -> Vec<u64> {
    let (certificate, file) = (Certificate::new("127.0.0.1"), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&file, &certificate.pem).unwrap();
    let mock = Mock::start(Transport::Wss(certificate));
    mock.site().lag = lag / 2;
    mock.site().rng = SeedableRng::seed_from_u64(seed);
    let api = Api::start(&mock, None);
    let flags =
        format!("--size 4 --unrated --games {games} --move-time 0.005 --api {} {flags} --ca-file", api.url);
    let mut bot = Bot::start_with(&mock, flags.split_whitespace().chain(file.path().to_str()), "");
    let (mut memory, mut cuts, mut last_change) = (Vec::new(), 0, (0, Instant::now()));
    let mut cuts_in_game = 0;
    loop {
        thread::sleep(TICK);
        let mut site = mock.site();
        if site.rows.len() == games {
            break;
        }
        if site.rows.len() != last_change.0 {
            last_change = (site.rows.len(), Instant::now());
            site.heard.clear();
            cuts_in_game = 0;
            if let Some(kilobytes) = resident_kilobytes(&bot).filter(|_| site.rows.len() % 50 == 49) {
                eprintln!("bot {seed}: {} games, {cuts} cuts, {kilobytes} kB resident", site.rows.len());
                memory.push(kilobytes);
            }
        }
        assert_eq!((site.illegal_moves, site.time_losses), (0, 0), "after {:?}", site.heard);
        assert!(last_change.1.elapsed() < Duration::from_secs(600), "stuck after {:?}", site.heard);
        let may_cut = site.client.is_some() && cuts_in_game < MOST_CUTS_IN_A_GAME;
        if may_cut && site.rng.random_bool(TICK.div_duration_f64(between_cuts)) {
            site.cut();
            cuts += 1;
            cuts_in_game += 1;
        }
        site.watch_clocks();
        act(&mut site);
    }
    bot.record(&mock);
    eprintln!("{games} games, {cuts} cuts, {} results from the API", api.log.lock().unwrap().requests);
    memory
}

/// The opponent moves at random, and now and then does something else.
fn act(site: &mut Site) {
    if site.seek.is_some() {
        site.accept();
    } else if site.is_opponents_turn() {
        // Once the bot has moved, it knows of the game.
        let has_begun = site.plies() >= 2;
        match site.rng.random_range(0..100) {
            0 if has_begun => site.opponent("Resign"),
            1 if has_begun => site.abandon(),
            2..=5 if has_begun => site.opponent("RequestUndo"),
            6..=7 => site.opponent("OfferDraw"),
            8..=9 => site.opponent("RemoveDraw"),
            10..=12 => site.send("Tell <alice> help"),
            _ => site.play_at_random(),
        }
    } else if site.plies() >= 2 && site.rng.random_ratio(1, 400) {
        site.opponent("RequestUndo");
    }
}

/// Without the pages of the binary, which a busy system takes back, and which could so hide a leak.
fn resident_kilobytes(bot: &Bot) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", bot.child.id())).ok()?;
    status.split_once("RssAnon:")?.1.split_whitespace().next()?.parse().ok()
}
