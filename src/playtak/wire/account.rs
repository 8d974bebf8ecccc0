//! Who logs in. No type here can be printed, so that a password stays out of every log.

use anyhow::{Result, ensure};
use rand::RngExt;

use crate::playtak::Name;

pub struct Account {
    name: Option<Name>,
    /// The password, or the token with which a guest gets the same name and game back.
    secret: String,
}

impl Account {
    pub fn guest() -> Self {
        Self { name: None, secret: (0..20).map(|_| rand::rng().random_range('a'..='z')).collect() }
    }

    /// White space around the password is dropped, as the site allows none in it.
    pub fn registered(name: Name, password: &str) -> Result<Self> {
        // The server would take the line for a guest's login.
        ensure!(!name.to_string().starts_with("Guest"), "{name} is a guest's name; a guest needs no --name");
        let password = password.trim_start_matches('\u{feff}').trim();
        ensure!(
            (6..=50).contains(&password.len())
                && !password.contains(|c: char| c.is_whitespace() || c.is_control()),
            "the password cannot be right: the site's have 6 to 50 characters, on one line and without spaces"
        );
        Ok(Self { name: Some(name), secret: password.to_owned() })
    }

    pub(super) fn login_line(&self) -> String {
        format!("Login {} {}", self.name(), self.secret)
    }

    pub(super) fn name(&self) -> String {
        self.name.as_ref().map_or_else(|| "Guest".to_owned(), Name::to_string)
    }
}

#[cfg(test)]
mod tests {
    use super::Account;

    #[test]
    fn a_password_is_one_word_however_its_file_was_saved() {
        let line =
            |password| Account::registered("StoneBot".parse().unwrap(), password).map(|it| it.login_line());
        for saved in ["sesame7", "sesame7\n", "\u{feff}sesame7 \r\n\r\n"] {
            assert_eq!(line(saved).unwrap(), "Login StoneBot sesame7");
        }
        for wrong in ["", "sesam", "sesame7\nShout hi", "sesame seed", &"sesame".repeat(9)] {
            assert!(!line(wrong).unwrap_err().to_string().contains("sesam"));
        }
    }
}
