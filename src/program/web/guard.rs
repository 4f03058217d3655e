//! Who may ask. The page can read and write the user's files, so every path starts with a secret token.

use hyper::HeaderMap;
use hyper::header::{HOST, ORIGIN};
use sha2::{Digest, Sha256};
use std::io;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// A browser has this long to use its ticket.
const TICKET_TIME: Duration = Duration::from_secs(120);

pub struct Guard {
    token: String,
    /// Other users can read a browser's command line. So that has a ticket, which leads to the token just once.
    ticket: Mutex<Option<(String, Instant)>>,
}

pub enum Admission<'a> {
    /// To the path that follows the token.
    Granted(&'a str),
    ToRoot,
    Refused,
}

impl Guard {
    pub fn new() -> io::Result<Self> {
        Ok(Self { token: secret()?, ticket: Mutex::default() })
    }

    /// The path of the page.
    pub fn root(&self) -> String {
        format!("/{}/", self.token)
    }

    /// A path that leads to the page once.
    pub fn issue_ticket(&self) -> io::Result<String> {
        let ticket = secret()?;
        *self.ticket.lock().unwrap_or_else(PoisonError::into_inner) = Some((ticket.clone(), Instant::now()));
        Ok(format!("/{ticket}"))
    }

    pub fn admit<'a>(&self, headers: &HeaderMap, path: &'a str) -> Admission<'a> {
        let all_are = |name, is_good: fn(&str) -> bool| {
            headers.get_all(name).iter().all(|value| value.to_str().is_ok_and(is_good))
        };
        let is_own_origin = |origin: &str| origin.strip_prefix("http://").is_some_and(is_loopback);
        if !headers.contains_key(HOST) || !all_are(HOST, is_loopback) || !all_are(ORIGIN, is_own_origin) {
            return Admission::Refused;
        }
        let path = path.trim_start_matches('/');
        match path.split_once('/') {
            Some((token, rest)) if is_same(token, &self.token) => Admission::Granted(rest),
            None if is_same(path, &self.token) || self.takes_ticket(path) => Admission::ToRoot,
            _ => Admission::Refused,
        }
    }

    fn takes_ticket(&self, offered: &str) -> bool {
        let mut ticket = self.ticket.lock().unwrap_or_else(PoisonError::into_inner);
        ticket.take_if(|(ticket, _)| is_same(offered, ticket)).is_some_and(|(_, issued)| issued.elapsed() < TICKET_TIME)
    }
}

/// Any port will do, as `ssh -L` may give the page another.
fn is_loopback(host: &str) -> bool {
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    ["127.0.0.1", "localhost", "[::1]"].iter().any(|own| name.eq_ignore_ascii_case(own))
}

fn secret() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

/// The time that it takes tells nothing of the secret.
fn is_same(offered: &str, secret: &str) -> bool {
    Sha256::digest(offered) == Sha256::digest(secret)
}
