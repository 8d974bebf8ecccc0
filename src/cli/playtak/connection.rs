//! The flags that say where the bot connects, and as whom.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::cli::common;
use crate::playtak::Name;
use crate::playtak::history::{Api, ApiAddress};
use crate::playtak::wire::{self, Account, Address, Server, Trust};

const PASSWORD_VARIABLE: &str = "WAYSTONE_PLAYTAK_PASSWORD";
/// The server wants a ping every 30 seconds, and none is sent while one is unanswered.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "The connection")]
pub struct Args {
    /// Log in to this account [default: as a guest]
    #[arg(long)]
    name: Option<Name>,
    /// The file that holds its password [default: the variable WAYSTONE_PLAYTAK_PASSWORD holds it]
    #[arg(long, value_name = "FILE", requires = "name")]
    password_file: Option<PathBuf>,
    /// A wss://, ws:// or tcp:// address
    #[arg(long, value_name = "URL", default_value = Address::LIVE)]
    server: Address,
    /// Send the password to another machine even over ws:// or tcp://, where others can read it
    #[arg(long)]
    allow_unencrypted_password: bool,
    /// Trust the certificates in this PEM file, instead of the public authorities
    #[arg(long, value_name = "FILE")]
    ca_file: Option<PathBuf>,
    /// Where to ask how a game ended if the line was down [default: the site's API, if the server is the site's]
    #[arg(long, value_name = "URL")]
    api: Option<ApiAddress>,
    /// Connect again when the server takes this long to answer
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = common::parse_seconds)]
    timeout: Duration,
}

impl Args {
    /// Reads files and the environment, and connects to nothing.
    pub fn resolve(self) -> Result<(Server, Option<Api>)> {
        ensure!(
            self.timeout <= LONGEST_TIMEOUT,
            "--timeout is at most {} seconds",
            LONGEST_TIMEOUT.as_secs()
        );
        self.guard_password()?;
        let trust = Trust::new(self.ca_file.as_deref())?;
        let history = self.api_address().map(|address| Api::new(address, &trust, self.timeout));
        Ok((Server { account: self.account()?, address: self.server, trust, timeout: self.timeout }, history))
    }

    fn guard_password(&self) -> Result<()> {
        ensure!(
            self.name.is_none() || !self.server.is_exposed() || self.allow_unencrypted_password,
            "{} is not encrypted, so others could read the password; use wss://, or add --allow-unencrypted-password",
            self.server
        );
        Ok(())
    }

    fn api_address(&self) -> Option<ApiAddress> {
        self.api.clone().or_else(|| ApiAddress::LIVE.parse().ok().filter(|_| self.server.is_live_site()))
    }

    fn account(&self) -> Result<Account> {
        let Some(name) = self.name.clone() else { return Ok(Account::guest()) };
        let password = match &self.password_file {
            Some(path) => wire::read_text(path).with_context(|| format!("cannot read {}", path.display()))?,
            // The error of `var` would quote a value that is not Unicode.
            None => std::env::var(PASSWORD_VARIABLE).ok().with_context(|| {
                format!("{name} needs a password: set {PASSWORD_VARIABLE}, or give --password-file")
            })?,
        };
        Account::registered(name, &password)
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::{ApiAddress, Args};

    /// Only parsed: these tests must never connect.
    fn args(flags: &str) -> Args {
        #[derive(Parser)]
        struct Flags {
            #[command(flatten)]
            args: Args,
        }
        Flags::parse_from(format!("playtak {flags}").split_whitespace()).args
    }

    #[test]
    fn a_password_leaves_the_machine_unencrypted_only_when_allowed() {
        let passes = |flags| args(flags).guard_password().is_ok();
        assert!(passes("--name StoneBot") && passes("--name StoneBot --server tcp://127.0.0.1"));
        assert!(!passes("--name StoneBot --server tcp://192.0.2.1"));
        assert!(passes("--name StoneBot --server tcp://192.0.2.1 --allow-unencrypted-password"));
        assert!(passes("--server ws://192.0.2.1"));
    }

    #[test]
    fn the_sites_api_goes_only_with_the_sites_server() {
        assert_eq!(args("").server.to_string(), "wss://playtak.com/ws");
        assert_eq!(args("").api_address(), Some(ApiAddress::LIVE.parse().unwrap()));
        assert_eq!(args("--server wss://localhost").api_address(), None);
    }
}
