//! Games from whatever people paste or save, played up to the point that they pick.

use std::io::Read;

use super::{Game, GameResult, KOMI_REMARK};
use crate::notation::ptn::{self, PtnError, PtnErrorKind, PtnGame, Reader};
use crate::notation::write_komi;

/// What to assume about each game of an input, and what to change in it. The default changes nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct InputOptions {
    /// The size of a game that does not give its own. A game of another size is refused.
    pub size: Option<u8>,
    /// Komi times two, in place of the game's own.
    pub half_komi: Option<i64>,
    /// Keeps only this many plies of the main line.
    pub ply: Option<usize>,
    /// Without `ply`, stops at the position that a PTN Ninja link opens at, if it names one.
    pub follow_link: bool,
    /// Moves to play on from there.
    pub moves: String,
}

/// One game of an input.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct InputGame {
    /// Its main line, checked and played.
    pub game: Game,
    /// Its tags, comments and branches, with the options applied.
    pub record: PtnGame,
    /// It had no `Komi` tag, and only a komi explains its result. `record` now has the likeliest one, and a
    /// comment that says so.
    pub is_komi_inferred: bool,
    /// Of the whole game, wherever the options stop.
    pub(crate) result: Option<GameResult>,
}

/// A game of an input that could not be read or played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{error}")]
#[non_exhaustive]
pub struct InputError {
    /// The fault and its line.
    pub error: PtnError,
    /// The game as the input has it, for passing it on unchanged.
    pub text: String,
}

impl InputError {
    /// Whether the rest of the input cannot be read either.
    pub fn is_fatal(&self) -> bool {
        matches!(self.error.kind(), PtnErrorKind::TooLarge | PtnErrorKind::Read(_))
    }
}

/// Reads PTN, lines of TPS, links that carry a game, or the moves of the playtak.com server, in any
/// common encoding. It holds one game at a time, and a broken game does not hide the others.
///
/// ```
/// let mut options = waystone::InputOptions::default();
/// options.size = Some(4);
/// let games: Vec<_> = waystone::read_games("P A1,P D4".as_bytes(), options).collect::<Result<_, _>>()?;
/// assert_eq!(games[0].game.tps(), "x3,1/x4/x4/2,x3 1 2");
/// # Ok::<(), waystone::InputError>(())
/// ```
pub fn read_games<R: Read>(source: R, options: InputOptions) -> InputGames<R> {
    InputGames { entries: Reader::new(source), options }
}

/// The games that [`read_games`] finds.
pub struct InputGames<R> {
    entries: Reader<R>,
    options: InputOptions,
}

impl<R: Read> Iterator for InputGames<R> {
    type Item = Result<InputGame, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(match self.entries.next()? {
            Ok(entry) => (entry.game.and_then(|record| self.options.apply(record)))
                .map_err(|error| InputError { error, text: entry.text }),
            Err(error) => Err(InputError { error: error.into(), text: String::new() }),
        })
    }
}

impl InputOptions {
    fn apply(&self, mut record: PtnGame) -> Result<InputGame, PtnError> {
        if let (Some(size), None, None) = (self.size, record.tag("Size"), record.tag("TPS")) {
            record.set_tag("Size", size);
        }
        if let Some(half_komi) = self.half_komi {
            record.set_tag("Komi", write_komi(half_komi.clamp(i32::MIN.into(), i32::MAX.into()) as i32));
            record.main.comments.retain(|comment| !comment.starts_with(KOMI_REMARK));
        }
        let (is_komi_inferred, result) = (record.infer_komi(), record.result());
        let (line, length) = (record.line, record.main.plies.len());
        match self.ply {
            Some(ply) if ply > length => {
                let cause = format!("ply {ply} is past the end of the game, at ply {length}");
                return Err(PtnErrorKind::PastTheEnd(length).at(line, cause));
            }
            Some(ply) if ply < length => record.truncate(ply),
            None if self.follow_link => go_to_focus(&mut record),
            _ => {}
        }
        let plies = ptn::parse_plies(&self.moves).map_err(|cause| PtnError::new(0, cause))?;
        if !plies.is_empty() {
            record.truncate(record.main.plies.len());
            record.main.plies.extend(plies);
        }
        let game = Game::from_ptn(&record)?;
        let found = game.rules().size();
        match self.size.filter(|&size| size != found) {
            Some(size) => {
                Err(PtnErrorKind::OtherSize(found)
                    .at(line, format!("the game's size is {found}, not {size}")))
            }
            None => Ok(InputGame { game, record, is_komi_inferred, result }),
        }
    }
}

/// A position that the game lacks is ignored.
fn go_to_focus(record: &mut PtnGame) {
    let Some(wanted) = record.plies_to_focus() else { return };
    let shared = wanted.iter().zip(&record.main.plies).take_while(|(a, b)| a.mv == b.mv).count();
    if shared < wanted.len().max(record.main.plies.len()) {
        record.truncate(shared);
        record.main.plies.extend_from_slice(&wanted[shared..]);
    }
}

#[cfg(test)]
mod tests {
    use lz_str::compress_to_encoded_uri_component as pack;
    use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

    use super::*;

    const PTN: &str =
        "[Size \"5\"]\r\n[Komi \"2\"]\r\n\r\n1. a1 e5\r\n2. c3 d3 {Zoë}\r\n\r\n{2w1}\r\n2. b2 b3\r\n";
    const END: &str = "x4,1/x5/x2,1,2,x/x5/2,x4 1 3";

    fn read(text: &str, follow_link: bool) -> Vec<Result<String, String>> {
        let options = InputOptions { size: Some(5), follow_link, ..InputOptions::default() };
        let games = read_games(text.as_bytes(), options);
        games.map(|game| game.map(|read| read.game.tps()).map_err(|error| error.to_string())).collect()
    }

    #[test]
    fn every_form_of_link_gives_the_whole_record() {
        let escaped = utf8_percent_encode(PTN, NON_ALPHANUMERIC);
        let links = [
            format!("https://ptn.ninja/{}&name=MwD2Q&showRoads=true", pack(PTN)),
            format!("next.ptn.ninja/#/{}?fbclid=1", utf8_percent_encode(&pack(PTN), NON_ALPHANUMERIC)),
            format!("<http://ptn.ninja/{escaped}>."),
            format!("https://www.playtak.com/?load={escaped}"),
        ];
        for link in &links {
            assert_eq!(link.parse::<PtnGame>().unwrap().to_string(), PTN.replace('\r', ""), "{link}");
        }
        assert_eq!(read(&links.join("\n"), true), vec![Ok(END.to_owned()); 4]);
    }

    #[test]
    fn words_around_links_are_kept_as_comments() {
        let text = "Round 1\nSee <@>, a win\n\nRound 2\n@ @\nThanks"
            .replace('@', &format!("ptn.ninja/{}", pack(PTN)));
        let games = read_games(text.as_bytes(), InputOptions::default());
        let comments: Vec<_> = games.map(|read| read.unwrap().record.main.comments.join("|")).collect();
        assert_eq!(comments, ["Round 1|See|a win", "Round 2", "Thanks"]);
    }

    #[test]
    fn a_link_opens_where_ptn_ninja_opens_it() {
        let points = [
            ("&ply=2".to_owned(), "x4,1/x5/x5/x5/2,x4 1 2"),
            ("&ply=2!".to_owned(), "x4,1/x5/x2,1,x2/x5/2,x4 2 2"),
            (format!("&targetBranch={}&ply=2%21", pack("2w1")), "x4,1/x5/x5/x,1,x3/2,x4 2 2"),
            ("&ply=40".to_owned(), END),
        ];
        for (point, tps) in points {
            let link = format!("https://ptn.ninja/{}{point}", pack(PTN));
            assert_eq!([read(&link, true), read(&link, false)], [[Ok(tps.to_owned())], [Ok(END.to_owned())]]);
        }
    }

    #[test]
    fn a_broken_link_names_its_line_and_spares_the_others() {
        let link = |ptn| format!("https://ptn.ninja/{}", pack(ptn));
        let text = ["https://ptn.ninja/s/abc".to_owned(), link("\n\n1. a1 a1"), link("a1\nz9"), link(PTN)]
            .join("\n");
        let [Err(short), Err(illegal), Err(garbled), Ok(_)] = &read(&text, true)[..] else { panic!() };
        assert!(short.starts_with("line 1: a short link holds no game"), "{short}");
        assert!(illegal.starts_with("line 2: Black's move 1: a1 is illegal"), "{illegal}");
        assert!(garbled.starts_with("line 3: in the link, line 2: `z9`"), "{garbled}");
    }

    #[test]
    fn a_link_beside_a_game_is_a_comment() {
        let text = format!("https://ptn.ninja/s/abc\n{PTN}\nhttps://playtak.com/games/1/view");
        assert_eq!(read(&text, true), [Ok(END.to_owned())]);
    }

    #[test]
    fn the_servers_notation_reads_as_ptn_does() {
        let wire = "P A1,P E5,P C3,P D3,M C3 D3 1,P C3 C,P B2 W,P B1,M D3 D5 1 1";
        let expected = read("a1 e5 c3 d3 c3> Cc3 Sb2 b1 2d3+11", true);
        assert!(expected[0].is_ok());
        let spellings = [",", ", ", "\n", " ", ",\n"].map(|gap| wire.replace(',', gap));
        for text in spellings.into_iter().chain([wire.to_lowercase(), format!("{wire} 1-0 {{resigned}}")]) {
            assert_eq!(read(&text, true), expected, "{text}");
        }
        let [Err(error)] = &read("P A1,P E5,M A1 A3 1", true)[..] else { panic!() };
        assert!(error.contains("`M A1 A3 1` is not a move: there must be one drop for each"), "{error}");
    }

    #[test]
    fn a_result_may_be_typed_with_spaces() {
        let results = [
            ("1 - 0", "1-0"),
            ("0 –1", "0-1"),
            ("r- 0", "R-0"),
            ("0\u{a0}-\u{a0}F", "0-F"),
            ("½ - ½", "1/2-1/2"),
        ];
        for (typed, result) in results {
            for gap in [" ", "\n", "\n\n"] {
                let text = format!("[Size \"5\"][Result \"{typed}\"] 1. a1 f1{gap}{typed} {{end}}");
                let record: PtnGame = text.parse().unwrap();
                assert_eq!(
                    [record.tag("Result"), record.main.result.as_deref()],
                    [Some(result); 2],
                    "{text}"
                );
            }
        }
    }
}
