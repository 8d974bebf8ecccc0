//! The history API, with the real one's paging, name matching and quirks.

use std::collections::{HashMap, VecDeque};
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

use super::line::Stream;
use super::{Certificate, Mock, Transport};

/// 2025-01-01, on which game 0 is played. Ten games are played a day.
const NEW_YEAR: u64 = 1_735_689_600_000;

pub fn row(id: u64, [white, black]: [&str; 2], notation: &str) -> Value {
    json!({
        "id": id, "date": NEW_YEAR + id * 8_640_000, "size": 5, "player_white": white, "player_black": black,
        "notation": notation, "result": if notation.is_empty() { "0-0" } else { "1-0" },
        "timertime": 600, "timerinc": 10, "rating_white": 1500, "rating_black": 0, "unrated": 0, "tournament": 0,
        "komi": 0, "pieces": -1, "capstones": -1, "extra_time_amount": null, "extra_time_trigger": null,
    })
}

pub enum Mishap {
    None,
    Answer(u16, Value),
    Silence,
}

#[derive(Default)]
pub struct Log {
    /// What happens to the next requests.
    pub mishaps: VecDeque<Mishap>,
    pub requests: usize,
    pub rows_sent: usize,
}

pub struct Api {
    pub url: String,
    pub mock: Mock,
    pub log: Arc<Mutex<Log>>,
}

impl Api {
    pub fn with_rows(rows: impl IntoIterator<Item = Value>, certificate: Option<Certificate>) -> Self {
        let mock = Mock::start(Transport::Tcp);
        mock.site().rows.extend(rows);
        Self::start(&mock, certificate)
    }

    pub fn start(mock: &Mock, certificate: Option<Certificate>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let scheme = if certificate.is_some() { "https" } else { "http" };
        let url = format!("{scheme}://{}/v1", listener.local_addr().unwrap());
        let api = Self { url, mock: mock.clone(), log: Arc::default() };
        let (mock, log) = (mock.clone(), api.log.clone());
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (mock, log, certificate) = (mock.clone(), log.clone(), certificate.clone());
                thread::spawn(move || match certificate {
                    Some(certificate) => serve(certificate.secure(stream), &mock, &log),
                    None => serve(Box::new(stream), &mock, &log),
                });
            }
        });
        api
    }
}

fn serve(mut stream: Box<dyn Stream>, mock: &Mock, log: &Mutex<Log>) -> Option<()> {
    let head: Vec<String> = BufReader::new(&mut stream)
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .collect();
    let target = head
        .first()?
        .split(' ')
        .nth(1)?
        .strip_prefix("/v1/games-history")?
        .replace("%3E", ">")
        .replace("%3C", "<");
    let is_named = head.iter().any(|line| line.to_lowercase().starts_with("x-client-name: waystone/"));
    let mut log = log.lock().unwrap();
    log.requests += 1;
    let (status, body) = match (log.mishaps.pop_front(), target.strip_prefix('/')) {
        _ if !is_named => (400, json!({"error": "client_name_required"})),
        (Some(Mishap::Answer(status, body)), _) => (status, body),
        (Some(Mishap::Silence), _) => {
            drop(log);
            return stream.read(&mut [0]).ok().map(drop);
        }
        (_, Some(id)) => {
            (200, json!(mock.site().rows.iter().find(|row| row["id"].as_u64() == id.parse().ok())))
        }
        (_, None) => (200, list(&mock.site().rows, target.trim_start_matches('?'))),
    };
    log.rows_sent += body["items"].as_array().map_or(0, Vec::len);
    let (body, wait) = (body.to_string(), if status == 429 { "Retry-After: 2\r\n" } else { "" });
    let head = format!("HTTP/1.1 {status} -\r\nConnection: close\r\n{wait}Content-Length: {}", body.len());
    stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).and_then(|()| stream.flush()).ok()
}

fn list(rows: &[Value], query: &str) -> Value {
    let query: HashMap<&str, &str> = query.split('&').filter_map(|pair| pair.split_once('=')).collect();
    let number = |text: &str| text.parse::<u64>().unwrap();
    let is_like = |key, name: &Value| {
        let name = name.as_str().unwrap();
        query.get(key).is_none_or(|pattern| {
            pattern.len() == name.len()
                && pattern.chars().zip(name.chars()).all(|(a, b)| a == '_' || a.eq_ignore_ascii_case(&b))
        })
    };
    let is_within = |key, row: &Value| {
        let (Some(filter), Some(value)) = (query.get(key), row[key].as_u64()) else { return true };
        match (filter.split_once('-'), filter.split_at(1)) {
            (Some((a, b)), _) => (number(a).min(number(b))..=number(a).max(number(b))).contains(&value),
            (_, (">", bound)) => value > number(bound),
            (_, ("<", bound)) => value < number(bound),
            _ => value == number(filter),
        }
    };
    let has_player = query.contains_key("player_white") || query.contains_key("player_black");
    let fits = |row: &&Value| {
        let is_pair =
            |white, black| is_like("player_white", &row[white]) && is_like("player_black", &row[black]);
        let is_mirrored = query.get("mirror") == Some(&"true") && is_pair("player_black", "player_white");
        (is_pair("player_white", "player_black") || is_mirrored)
            && is_within("id", row)
            && is_within("size", row)
            && (has_player || is_within("date", row))
    };
    let mut found: Vec<&Value> = rows.iter().filter(fits).collect();
    if query.get("order") != Some(&"ASC") {
        found.reverse();
    }
    let [limit, page] = [("limit", 50), ("page", 0)]
        .map(|(key, usual)| query.get(key).map_or(usual, |it| number(it) as usize));
    let items: Vec<_> = found.iter().skip(limit * page).take(limit).collect();
    json!({"items": items, "total": found.len(), "page": page + 1, "perPage": limit, "totalPages": found.len().div_ceil(limit)})
}
