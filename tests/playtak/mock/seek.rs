//! A seek's fields, in each version of the protocol.

#[derive(Clone)]
pub struct Seek {
    /// Size, time, increment, half komi, stones, capstones, unrated, tournament, bonus move and bonus time.
    pub terms: [u32; 10],
    pub is_scaled: bool,
    pub is_double: bool,
    pub color: String,
    /// `0` for anyone.
    pub opponent: String,
}

impl Seek {
    /// Like the real servers, takes a form that it does not know for an open seek with the usual terms.
    pub fn read(fields: &str, newest_version: u32) -> Self {
        let mut words: Vec<&str> = fields.split(' ').collect();
        let (mut is_scaled, mut is_double) = (false, false);
        match (words.len(), newest_version) {
            (12, _) => {}
            (13, 3) => is_scaled = words.remove(3) == "1",
            (14, 4) => (is_double, is_scaled) = (words.remove(12) == "1", words.remove(3) == "1"),
            _ => words = words[..3].iter().copied().chain("A 0 21 1 0 0 0 0 ".split(' ')).collect(),
        }
        let color = words.remove(3).to_owned();
        let opponent = if words[10].is_empty() { "0" } else { words[10] }.to_owned();
        let terms = std::array::from_fn(|index| words[index].parse().unwrap());
        Self { terms, is_scaled, is_double, color, opponent }
    }

    pub fn listing(&self, version: u32) -> String {
        self.fields(version, &[&self.color], &[&self.opponent])
    }

    /// Without a colour and an opponent, these are the fields of `Game Start`.
    pub fn fields(&self, version: u32, color: &[&str], opponent: &[&str]) -> String {
        let terms = self.terms.map(|number| number.to_string());
        let terms = terms.each_ref().map(String::as_str);
        let flag =
            |since, is_set| if version < since { vec![] } else { vec![if is_set { "1" } else { "0" }] };
        let (scaled, opening) = (flag(3, self.is_scaled), flag(4, self.is_double));
        [&terms[..3], &scaled, color, &terms[3..], opponent, &["0"], &opening].concat().join(" ")
    }
}
