//! Links to PTN Ninja and playtak.com that carry a whole game. Nothing is ever fetched.

use std::ops::Range;

use percent_encoding::percent_decode_str;

/// What a compressed link may expand to, in characters.
const MAX_EXPANSION: usize = 2_000_000;
const LZ_ALPHABET: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+-$";

/// Why a link gives no game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LinkError {
    #[error(
        "a short link holds no game, only its number on PTN Ninja's server; open it, and copy the full link or the PTN"
    )]
    Short,
    #[error("this link holds no game, and nothing is fetched; open it, and copy or download the PTN")]
    NoGame,
    #[error("the game in this link cannot be unpacked; the link may have been cut short")]
    Damaged,
    #[error("this link expands to more than the limit of {MAX_EXPANSION} characters")]
    TooLarge,
}

/// The position at which a link opens.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Focus {
    /// The label of a branch, or `None` for the main line.
    pub branch: Option<String>,
    /// Counted from the start of the game.
    pub plies: usize,
}

/// What a link carries.
pub struct Contents {
    pub ptn: String,
    pub focus: Option<Focus>,
}

/// Where the first link stands in `text`, without the brackets or the punctuation around it.
pub fn find(text: &str) -> Option<Range<usize>> {
    let is_border = |c: char| c.is_whitespace() || "<>\"“”`".contains(c);
    let mut offset = 0;
    for word in text.split_inclusive(is_border) {
        let bare = word.trim_end_matches(is_border);
        let scheme = ["https://", "http://"].iter().filter_map(|scheme| bare.rfind(scheme)).max();
        let first_scheme = ["https://", "http://"].iter().filter_map(|scheme| bare.find(scheme)).min();
        // Markdown may give the link twice, as `[link](link)`.
        let start = if bare.contains("](") { scheme } else { first_scheme };
        let (before, link) = bare.split_at(start.unwrap_or(0));
        if site(link).is_some() {
            let link = link.trim_end_matches([',', ';', ':', '.']);
            let closer =
                [('(', ')'), ('[', ']'), ('\'', '\'')].into_iter().find(|pair| before.ends_with(pair.0));
            let link = closer.and_then(|pair| link.strip_suffix(pair.1)).unwrap_or(link);
            // The full stop of a move number belongs to the game.
            let numbered =
                link.contains('%') && !link.contains('&') && ends_in_move_number(&bare[before.len()..]);
            let start = offset + before.len();
            return Some(start..start + link.len() + numbered as usize);
        }
        offset += word.len();
    }
    None
}

fn ends_in_move_number(link: &str) -> bool {
    let last = link.rsplit_once('%').and_then(|(_, last)| last.get(2..)?.strip_suffix('.'));
    last.is_some_and(|digits| digits.parse::<u32>().is_ok())
}

enum Site {
    Ninja,
    Playtak,
}

/// The site of a link, and what follows its name.
fn site(link: &str) -> Option<(Site, &str)> {
    let address = link.strip_prefix("https://").or(link.strip_prefix("http://")).unwrap_or(link);
    let (host, rest) = address.split_at(address.find(['/', '?', '#'])?);
    let host = host.to_ascii_lowercase();
    let is =
        |name: &str| host.strip_suffix(name).is_some_and(|start| start.is_empty() || start.ends_with('.'));
    is("ptn.ninja")
        .then_some(Site::Ninja)
        .or(is("playtak.com").then_some(Site::Playtak))
        .map(|site| (site, rest))
}

/// Unpacks a link that `find` found.
pub fn open(link: &str) -> Result<Contents, LinkError> {
    let contents = match site(link).ok_or(LinkError::NoGame)? {
        (Site::Ninja, path) => open_ninja(path)?,
        (Site::Playtak, path) => {
            let game = path.split(['?', '&', '#']).find_map(|pair| pair.strip_prefix("load="));
            Contents { ptn: unescape(game.ok_or(LinkError::NoGame)?)?, focus: None }
        }
    };
    if contents.ptn.trim().is_empty() { Err(LinkError::NoGame) } else { Ok(contents) }
}

fn open_ninja(path: &str) -> Result<Contents, LinkError> {
    // Older versions put the game after `#` or `#/`.
    let path = path.trim_start_matches(['/', '#']);
    // Some sites add a query of their own to the links that pass through them.
    let mut parts = path.split(['&', '?', '#']);
    let game = parts.next().unwrap_or_default();
    match game.split_once('/') {
        Some(("s", _)) => return Err(LinkError::Short),
        Some(("g" | "p" | "game", _)) => return Err(LinkError::NoGame),
        _ => {}
    }
    let value = |key: &str| {
        parts.clone().find_map(|pair| pair.strip_prefix(key)).and_then(|value| unescape(value).ok())
    };
    let focus = value("ply=").and_then(|ply| {
        let index: usize = ply.trim_end_matches('!').parse().ok()?;
        let branch = value("targetBranch=").map(|label| unpack(&label).unwrap_or(label));
        let plies = index.checked_add(ply.ends_with('!') as usize)?;
        Some(Focus { branch: branch.filter(|label| !label.is_empty()), plies })
    });
    Ok(Contents { ptn: unpack(&unescape(game.trim_end_matches('/'))?)?, focus })
}

fn unescape(text: &str) -> Result<String, LinkError> {
    super::decode(&percent_decode_str(text).collect::<Vec<u8>>()).map_err(|_| LinkError::Damaged)
}

/// As PTN Ninja does, takes text for compressed if it has only lz-string's letters.
fn unpack(text: &str) -> Result<String, LinkError> {
    let Some(sextets) = text.chars().map(|c| LZ_ALPHABET.find(c)).collect::<Option<Vec<usize>>>() else {
        return Ok(text.to_owned());
    };
    if expanded_length(&sextets).is_some_and(|length| length > MAX_EXPANSION) {
        return Err(LinkError::TooLarge);
    }
    let units = lz_str::decompress_from_encoded_uri_component(text).ok_or(LinkError::Damaged)?;
    Ok(String::from_utf16_lossy(&units))
}

/// The length of what `lz_str` would write, counted as far as just past the limit; `None` if the codes
/// break off sooner. Its output can grow as the square of its input, and it takes no limit.
fn expanded_length(sextets: &[usize]) -> Option<usize> {
    let mut bits = sextets.iter().flat_map(|sextet| (0..6).rev().map(move |bit| sextet >> bit & 1));
    let mut read = |width: u32| (0..width).try_fold(0, |code, bit| Some(code | bits.next()? << bit));
    // Codes 0 and 1 announce a new character, 2 is the end, and the others are phrases of these lengths.
    let (mut phrases, mut previous, mut total) = (vec![0; 3], 0, 0);
    while total <= MAX_EXPANSION {
        let length = match read(phrases.len().ilog2() + 1)? {
            2 => break,
            wide @ (0 | 1) => {
                read(8 << wide)?;
                phrases.push(1);
                1
            }
            code if code == phrases.len() => previous + 1,
            code => *phrases.get(code)?,
        };
        phrases.extend((previous > 0).then_some(previous + 1));
        (previous, total) = (length, total + length);
    }
    Some(total)
}

#[cfg(test)]
mod tests {
    use lz_str::compress_to_encoded_uri_component as pack;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_predicted_length_is_the_true_one() {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for round in 0..300 {
            let letters = ['a', 'b', '€', ' ', 'é'];
            let text: String = (0..round * 7).map(|_| letters[rng.random_range(0..=round % 5)]).collect();
            let sextets: Vec<usize> = pack(&text).chars().map(|c| LZ_ALPHABET.find(c).unwrap()).collect();
            assert_eq!(expanded_length(&sextets), Some(round * 7));
            assert_eq!(unpack(&pack(&text)), Ok(text));
        }
    }

    #[test]
    fn a_link_is_found_however_it_is_wrapped() {
        for link in ["https://ptn.ninja/No+Z-Q$&ply=3!", "http://www.playtak.com/?load=1.%20a1'%202."] {
            for wrapping in ["@", "See <@>.", "\"@\"", "[game](@), then", "[@](@)", "('@' )", "a\n@\nb"] {
                let text = wrapping.replace('@', link).replace("2.)", "2.%20)").replace("2.'", "2.%20'");
                assert_eq!(
                    find(&text).map(|found| text[found].trim_end_matches("%20")),
                    Some(link),
                    "{text}"
                );
            }
        }
        assert_eq!(find("ptn.ninja/abc."), Some(0..13));
        assert_eq!(find("PlayTak.com https://example.org/ptn.ninja/a https://notptn.ninja/a"), None);
    }

    #[test]
    fn a_link_without_a_game_says_why() {
        let packed = pack("[Size \"5\"] 1. a1 e5");
        let faults = [
            ("https://ptn.ninja/s/Ab3dE".to_owned(), LinkError::Short),
            ("https://ptn.ninja/g/Ab3dE".to_owned(), LinkError::NoGame),
            ("https://next.ptn.ninja/#/p/Ab3dE&ply=3".to_owned(), LinkError::NoGame),
            ("https://ptn.ninja/".to_owned(), LinkError::NoGame),
            ("https://www.playtak.com/games/12345/ninjaviewer".to_owned(), LinkError::NoGame),
            (format!("https://ptn.ninja/{}", &packed[..20]), LinkError::Damaged),
            (format!("https://ptn.ninja/{}", pack(&"a".repeat(MAX_EXPANSION + 1))), LinkError::TooLarge),
        ];
        for (link, error) in faults {
            assert_eq!(open(&link).err(), Some(error));
        }
    }
}
