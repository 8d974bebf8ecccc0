//! `waystone serve`: a board to play on, and TEI over WebSocket.

use std::io::{self, ErrorKind, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;

use anyhow::{Result, anyhow};

use super::common;
use super::play::Strength;
use crate::web::{
    AllowedOrigin, DEFAULT_MEMORY_MEGABYTES, NEW_ENGINE_MEGABYTES, ServedDatabase, Server, Settings,
};

const EXAMPLES: &str = "\
Examples:
  waystone serve                                     Then open the address that it prints
  waystone serve --skill 3                           Start the page and each connection at level 3
  waystone serve --db my.db                          Show these games under Openings
  waystone serve --allow-origin https://example.com  Let another site connect
  waystone serve --bind 0.0.0.0                      Let in your phone, and all of your network";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("skill", |arg| arg.help("The level, from 1 for a beginner to 10 for full strength [default: 1 on the page, 10 for a connection]")))]
pub struct Args {
    /// The port to listen on; 0 picks a free one
    #[arg(long, default_value_t = 7731)]
    port: u16,
    /// The address to listen on. There is no password, so anyone who can reach it can use the engine
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    bind: IpAddr,
    /// A site whose pages may connect, besides PTN Ninja and local pages; may be repeated
    #[arg(long, value_name = "ORIGIN")]
    allow_origin: Vec<AllowedOrigin>,
    /// The database whose games the page shows under Openings, to anyone who can reach it
    #[arg(long, value_name = "DB")]
    db: Option<PathBuf>,
    /// The memory that the engines and calls of all clients may take together
    #[arg(long, value_name = "MB", default_value_t = DEFAULT_MEMORY_MEGABYTES as u32,
        value_parser = clap::value_parser!(u32).range(NEW_ENGINE_MEGABYTES as i64..=1 << 20))]
    memory: u32,
    #[command(flatten)]
    strength: Strength,
}

pub fn run(args: Args) -> Result<()> {
    let mut profile = args.strength.profile();
    profile.max_threads = profile.max_threads.min(common::all_cores());
    let wanted = SocketAddr::new(args.bind, args.port);
    let settings = Settings {
        origins: args.allow_origin,
        profile,
        page_level: args.strength.skill,
        memory_megabytes: args.memory as usize,
        database: args.db.map(ServedDatabase::new).transpose()?,
    };
    let server = Server::bind(wanted, settings).map_err(|error| match error.kind() {
        ErrorKind::AddrInUse => anyhow!(
            "port {} is already in use, perhaps by another `waystone serve`; stop that program, or choose another port with --port",
            args.port
        ),
        _ => anyhow!("cannot listen on {wanted}: {error}"),
    })?;

    let mut address = server.address()?;
    if args.bind.is_unspecified() {
        address.set_ip(if args.bind.is_ipv4() {
            Ipv4Addr::LOCALHOST.into()
        } else {
            Ipv6Addr::LOCALHOST.into()
        });
    }
    let mut banner = format!("Play at http://{address}/\nPTN Ninja connects to ws://{address}\n");
    if !args.bind.is_loopback() {
        banner += "Other machines can connect too, at this one's address on the network.\n";
    }
    io::stdout().write_all(format!("{banner}Press Ctrl-C to stop.\n").as_bytes())?;
    server.run()
}
