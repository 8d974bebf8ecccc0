//! Decides which requests are served. Any web page can make a browser call a port on its own machine,
//! so `Origin` must be a trusted page, and `Host` must not be a name that someone else can point here.

use std::net::IpAddr;
use std::str::FromStr;

use crate::notation::excerpt;

/// A scheme, a host and a port, as a browser sends them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AllowedOrigin {
    secure: bool,
    host: String,
    port: u16,
}

impl FromStr for AllowedOrigin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "expected an origin such as https://example.com or http://example.com:8080";
        let (secure, rest) = match text.split_once("://") {
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case("https") => (true, rest),
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case("http") => (false, rest),
            _ => return Err(EXPECTED),
        };
        let (host, port) = split_authority(rest.strip_suffix('/').unwrap_or(rest)).ok_or(EXPECTED)?;
        Ok(Self { secure, host, port: port.unwrap_or(if secure { 443 } else { 80 }) })
    }
}

/// The host in lower case, an IPv6 address without its brackets, and any port.
fn split_authority(text: &str) -> Option<(String, Option<u16>)> {
    let (host, port) = match text.rsplit_once(':').filter(|_| !text.ends_with(']')) {
        Some((host, port)) => (host, Some(port.parse().ok()?)),
        None => (text, None),
    };
    if let Some(address) = host.strip_prefix('[').and_then(|host| host.strip_suffix(']')) {
        return Some((address.parse::<std::net::Ipv6Addr>().ok()?.to_string(), port));
    }
    let is_label = |label: &str| {
        !label.is_empty() && label.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
    };
    host.split('.').all(is_label).then(|| (host.to_ascii_lowercase(), port))
}

fn is_within(host: &str, domain: &str) -> bool {
    host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

fn is_local(host: &str) -> bool {
    is_within(host, "localhost") || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

pub struct Guard {
    on_loopback: bool,
    origins: Vec<AllowedOrigin>,
}

impl Guard {
    pub fn new(bound_to: IpAddr, origins: Vec<AllowedOrigin>) -> Self {
        Self { on_loopback: bound_to.is_loopback(), origins }
    }

    /// Programs other than browsers send no `Origin`.
    pub fn admit(&self, host: Option<&str>, origin: Option<&str>) -> Result<(), String> {
        let host = host.unwrap_or_default();
        if !split_authority(host).is_some_and(|(name, _)| self.answers_to(&name)) {
            return Err(format!(
                "refused a request for the host `{}`; --allow-origin adds a name",
                excerpt(host)
            ));
        }
        match origin {
            Some(origin) if !self.trusts(origin, host) => Err(format!(
                "refused a request from the page `{}`; --allow-origin adds a site",
                excerpt(origin)
            )),
            _ => Ok(()),
        }
    }

    fn answers_to(&self, host: &str) -> bool {
        is_local(host)
            || !self.on_loopback && host.parse::<IpAddr>().is_ok()
            || self.origins.iter().any(|origin| origin.host == host)
    }

    /// `null` is never trusted, since any site can send it from a sandboxed frame.
    fn trusts(&self, origin: &str, host: &str) -> bool {
        let Ok(page) = origin.parse::<AllowedOrigin>() else { return origin == "file://" };
        let is_our_own = page.host.parse::<IpAddr>().is_ok() && origin.strip_prefix("http://") == Some(host);
        is_local(&page.host)
            || page.secure && page.port == 443 && is_within(&page.host, "ptn.ninja")
            || is_our_own
            || self.origins.contains(&page)
    }
}

#[cfg(test)]
mod tests {
    use super::{AllowedOrigin, Guard};

    fn guard(address: &str) -> Guard {
        Guard::new(address.parse().unwrap(), vec!["HTTPS://Club.example:443/".parse().unwrap()])
    }

    #[test]
    fn only_trusted_pages_are_admitted() {
        let admits = |origin| guard("127.0.0.1").admit(Some("localhost:7731"), Some(origin)).is_ok();
        let trusted = "https://ptn.ninja https://next.ptn.ninja http://localhost:8081 https://127.0.0.1 \
            http://[::1]:80 http://[::1] file:// https://club.example";
        let others = "http://ptn.ninja https://ptn.ninja:8443 https://notptn.ninja https://ptn.ninja.example \
            https://.ptn.ninja https://a.example/.ptn.ninja https://ptn.ninja@a.example http://localhost.example \
            http://127.0.0.1.example http://club.example https://a.club.example http://192.0.2.1:7731 null ";
        trusted.split(' ').for_each(|origin| assert!(admits(origin), "{origin}"));
        others.split(' ').for_each(|origin| assert!(!admits(origin), "{origin}"));
    }

    #[test]
    fn a_host_is_local_allowed_or_an_address_of_a_public_server() {
        for (host, on_loopback, in_public) in [
            ("LOCALHOST:7731", true, true),
            ("[::1]:7731", true, true),
            ("club.example:7731", true, true),
            ("192.0.2.1:7731", false, true),
            ("rebound.example:7731", false, false),
            ("localhost:7731@a.example", false, false),
            ("", false, false),
        ] {
            let admitted =
                ["127.0.0.1", "0.0.0.0"].map(|address| guard(address).admit(Some(host), None).is_ok());
            assert_eq!(admitted, [on_loopback, in_public], "{host}");
        }
        assert!(guard("0.0.0.0").admit(Some("192.0.2.1:7731"), Some("http://192.0.2.1:7731")).is_ok());
        assert!(guard("0.0.0.0").admit(Some("192.0.2.1:7731"), Some("http://192.0.2.2:7731")).is_err());
    }

    #[test]
    fn an_origin_to_allow_must_be_whole() {
        for text in ["*", "example.com", "https://*.example.com", "https://example.com/page", "null"] {
            assert!(text.parse::<AllowedOrigin>().is_err(), "{text}");
        }
    }
}
