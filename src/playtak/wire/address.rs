//! Where the game server is. Nothing here looks a name up.

use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

use tungstenite::http::Uri;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheme {
    Wss,
    Ws,
    Tcp,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    pub(super) scheme: Scheme,
    /// An IPv6 address is without its brackets.
    pub(super) host: String,
    pub(super) port: u16,
    pub(super) uri: Uri,
}

impl Address {
    pub const LIVE: &str = "wss://playtak.com/ws";

    /// Whether what we send could be read on the way to another machine.
    pub fn is_exposed(&self) -> bool {
        self.scheme != Scheme::Wss && !is_loopback(&self.host)
    }

    pub fn is_live_site(&self) -> bool {
        matches!(self.host.as_str(), "playtak.com" | "www.playtak.com")
    }
}

pub fn is_loopback(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost")
        || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|ip| ip.to_canonical().is_loopback())
}

impl FromStr for Address {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "expected wss://HOST[:PORT][/PATH], ws://HOST[:PORT][/PATH] or tcp://HOST[:PORT]";
        let uri: Uri = text.parse().map_err(|_| FORM)?;
        let (scheme, usual_port) = match uri.scheme_str() {
            Some("wss") => (Scheme::Wss, 443),
            Some("ws") => (Scheme::Ws, 80),
            Some("tcp") => (Scheme::Tcp, 10_000),
            _ => return Err(FORM),
        };
        let authority = uri.authority().filter(|authority| !authority.host().is_empty()).ok_or(FORM)?;
        if authority.as_str().contains('@') {
            return Err("a name or a password does not belong in the address");
        }
        let port = if authority.as_str() == authority.host() {
            usual_port
        } else {
            authority.port_u16().ok_or("a port is a number up to 65535")?
        };
        Ok(Self { scheme, host: authority.host().trim_matches(['[', ']']).to_ascii_lowercase(), port, uri })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.uri.to_string().trim_end_matches('/'))
    }
}

#[cfg(test)]
mod tests {
    use super::{Address, Scheme};

    fn address(text: &str) -> Address {
        text.parse().unwrap()
    }

    #[test]
    fn each_scheme_has_its_usual_port() {
        let parts = |text| (address(text).scheme, address(text).port);
        assert_eq!(parts(Address::LIVE), (Scheme::Wss, 443));
        assert_eq!(parts("ws://localhost/ws"), (Scheme::Ws, 80));
        assert_eq!(parts("tcp://[::1]"), (Scheme::Tcp, 10_000));
        assert_eq!(parts("tcp://[::1]:7"), (Scheme::Tcp, 7));
        for text in ["", "localhost:1", "http://localhost", "ws://", "ws://:1", "ws://a:99999", "ws://a:b@c"]
        {
            assert!(text.parse::<Address>().is_err(), "{text}");
        }
    }

    #[test]
    fn only_plain_text_to_another_machine_is_exposed() {
        for text in
            [Address::LIVE, "ws://LocalHost:1", "tcp://127.8.0.1", "ws://[::1]", "tcp://[::ffff:127.0.0.1]"]
        {
            assert!(!address(text).is_exposed(), "{text}");
        }
        for text in
            ["tcp://192.0.2.1", "ws://localhost.example", "ws://127.0.0.1.example", "ws://[2001:db8::1]"]
        {
            assert!(address(text).is_exposed(), "{text}");
        }
    }
}
