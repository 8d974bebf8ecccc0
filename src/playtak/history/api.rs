//! Requests to the API: paced, and tried again when the fault may pass.

use std::num::NonZero;
use std::str::FromStr;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use backon::{BlockingRetryable, ExponentialBuilder};
use governor::clock::Clock;
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::Agent;
use ureq::http::{StatusCode, Uri};

use super::row::Row;
use crate::playtak::wire::{Trust, is_loopback};

/// At most 50 requests in any minute, of the 60 that the site allows.
const PACE: Quota = Quota::per_minute(NonZero::new(40).unwrap()).allow_burst(NonZero::new(10).unwrap());
const CLIENT: &str = concat!("Waystone/", env!("CARGO_PKG_VERSION"));
const LONGEST_WAIT: Duration = Duration::from_secs(300);
const LARGEST_BODY: u64 = 32 << 20;

/// The start of every route, without a last slash.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ApiAddress {
    base: String,
    is_local: bool,
}

impl ApiAddress {
    pub const LIVE: &str = "https://api.playtak.com/v1";
}

impl FromStr for ApiAddress {
    type Err = &'static str;

    /// An address without a path gets the API's version.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_web = |uri: &Uri| matches!(uri.scheme_str(), Some("http" | "https")) && uri.query().is_none();
        let uri = text.parse().ok().filter(is_web).ok_or("expected an address such as https://HOST/v1")?;
        let version = if uri.path() == "/" { "/v1" } else { "" };
        let base = format!("{}{version}", uri.to_string().trim_end_matches('/'));
        Ok(Self { base, is_local: uri.host().is_some_and(is_loopback) })
    }
}

#[derive(Deserialize)]
pub struct Page {
    pub items: Vec<Row>,
    /// Of the rows that match, on all pages.
    pub total: u64,
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    /// With the wait that the server asks for.
    #[error("too many requests")]
    Throttled(Duration),
    #[error("{0}")]
    Passing(String),
    #[error("{0}")]
    Lasting(String),
}

pub struct Api {
    agent: Agent,
    base: String,
    pace: DefaultDirectRateLimiter,
}

impl Api {
    pub fn new(address: ApiAddress, trust: &Trust, timeout: Duration) -> Self {
        let mut config = Agent::config_builder()
            .tls_config(trust.web.clone())
            .timeout_global(Some(timeout))
            .http_status_as_error(false)
            .user_agent(CLIENT);
        if address.is_local {
            config = config.proxy(None);
        }
        Self { agent: config.build().into(), base: address.base, pace: RateLimiter::direct(PACE) }
    }

    /// One try, for a caller that cannot wait.
    pub fn game(&self, id: u64) -> Option<Row> {
        self.request::<Row>(&format!("/{id}"), &[]).ok().filter(|row| row.id == id)
    }

    pub(super) fn page(&self, query: &[(&str, String)]) -> Result<Page> {
        let mut errors = 0..3;
        // The six waits after 429 add up to more than the server's minute.
        (|| self.request("", query))
            .retry(ExponentialBuilder::new().with_max_times(6))
            .when(|failure| match *failure {
                Failure::Throttled(asked) => asked <= LONGEST_WAIT,
                Failure::Passing(_) => errors.next().is_some(),
                Failure::Lasting(_) => false,
            })
            .notify(|failure, wait| {
                let whole = if let Failure::Throttled(asked) = *failure { wait.max(asked) } else { wait };
                log::warn!("{}: {failure}; trying again in {} s", self.base, whole.as_secs());
                thread::sleep(whole - wait);
            })
            .call()
            .with_context(|| format!("cannot get games from {}", self.base))
    }

    fn request<T: DeserializeOwned>(&self, route: &str, query: &[(&str, String)]) -> Result<T, Failure> {
        while let Err(early) = self.pace.check() {
            thread::sleep(early.wait_time_from(self.pace.clock().now()));
        }
        let request =
            self.agent.get(format!("{}/games-history{route}", self.base)).header("X-Client-Name", CLIENT);
        let mut response = request.query_pairs(query.iter().map(|(key, value)| (key, value))).call()?;
        let wait = response.headers().get("retry-after").and_then(|value| value.to_str().ok()?.parse().ok());
        let body = response.body_mut().with_config().limit(LARGEST_BODY).read_to_vec()?;
        let mut status = response.status();
        let unreadable = match serde_json::from_slice(&body) {
            Ok(answer) if status.is_success() => return Ok(answer),
            parsed => parsed.err().map(|error| error.to_string()).unwrap_or_default(),
        };
        // An error that the server returns instead of throwing comes with status 200, and its own inside.
        let error: Value = serde_json::from_slice(&body).unwrap_or_default();
        if status.is_success() {
            let inner = error["statusCode"].as_u64().or(error["status"].as_u64());
            status =
                inner.and_then(|code| StatusCode::from_u16(code.try_into().ok()?).ok()).unwrap_or(status);
        }
        let cause = match error["message"].as_str().or(error["error"].as_str()) {
            Some(message) => format!("it answered {status}: {:.200}", message.escape_debug().to_string()),
            None if status.is_success() => format!("its answer is not a list of games ({unreadable:.200})"),
            None => format!("it answered {status}"),
        };
        Err(match status {
            StatusCode::TOO_MANY_REQUESTS => Failure::Throttled(Duration::from_secs(wait.unwrap_or(0))),
            _ if status.is_server_error() => Failure::Passing(cause),
            _ => Failure::Lasting(cause),
        })
    }
}

impl From<ureq::Error> for Failure {
    fn from(error: ureq::Error) -> Self {
        use ureq::Error;
        match error {
            Error::Timeout(_) => Self::Passing("it did not answer in time".to_owned()),
            // This is how a bad certificate is reported.
            Error::Io(cause) if cause.kind() == std::io::ErrorKind::InvalidData => {
                Self::Lasting(cause.to_string())
            }
            Error::Io(cause) => Self::Passing(cause.to_string()),
            Error::HostNotFound | Error::ConnectionFailed => Self::Passing(error.to_string()),
            _ => Self::Lasting(error.to_string()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::ApiAddress;

    #[test]
    fn an_address_needs_neither_its_version_nor_a_slash() {
        for text in ["http://127.0.0.1:1", "http://127.0.0.1:1/", "http://127.0.0.1:1/v1/"] {
            assert_eq!(text.parse::<ApiAddress>().unwrap().base, "http://127.0.0.1:1/v1");
        }
        for text in ["", "localhost", "ws://localhost", "http://localhost/v1?a=b"] {
            assert!(text.parse::<ApiAddress>().is_err(), "{text}");
        }
    }
}
