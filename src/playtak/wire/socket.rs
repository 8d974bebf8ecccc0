//! A TCP stream that rings a bell when there is something to read.
//!
//! TLS and WebSocket streams cannot be split into a reading and a writing half. So a thread reads the
//! raw bytes, and the owner of the stream never blocks in a read while it has a move to send.

use std::io::{self, Cursor, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream, ToSocketAddrs};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::{Address, Ringer};

pub struct Socket {
    stream: TcpStream,
    chunks: Receiver<io::Result<Vec<u8>>>,
    chunk: Cursor<Vec<u8>>,
    /// Reads wait until this time during the handshakes. Without it they give `WouldBlock`.
    deadline: Option<Instant>,
}

impl Socket {
    pub fn connect(address: &Address, timeout: Duration, ringer: Ringer) -> io::Result<Self> {
        let mut stream = Err(io::Error::other("the name has no address"));
        for candidate in (address.host.as_str(), address.port).to_socket_addrs()? {
            stream = stream.or_else(|_| TcpStream::connect_timeout(&candidate, timeout));
        }
        let stream = stream?;
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(timeout))?;
        let (mut source, (sender, chunks)) = (stream.try_clone()?, mpsc::sync_channel(16));
        thread::Builder::new().spawn(move || {
            let mut buffer = [0; 8192];
            loop {
                let chunk = match source.read(&mut buffer) {
                    Ok(0) => break,
                    Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                    read => read.map(|length| buffer[..length].to_vec()),
                };
                let has_failed = chunk.is_err();
                if sender.send(chunk).is_err() || has_failed {
                    break;
                }
                ringer.ring();
            }
            drop(sender);
            ringer.ring();
        })?;
        Ok(Self { stream, chunks, chunk: Cursor::default(), deadline: Some(Instant::now() + timeout) })
    }

    pub fn stop_waiting(&mut self) {
        self.deadline = None;
    }
}

impl Read for Socket {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.chunk.position() == self.chunk.get_ref().len() as u64 {
            let wait = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            self.chunk = match self.chunks.recv_timeout(wait.unwrap_or_default()) {
                Ok(chunk) => Cursor::new(chunk?),
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
                Err(_) if wait.is_some() => return Err(ErrorKind::TimedOut.into()),
                Err(_) => return Err(ErrorKind::WouldBlock.into()),
            };
        }
        self.chunk.read(buffer)
    }
}

impl Write for Socket {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

impl Drop for Socket {
    /// Ends the reading thread.
    fn drop(&mut self) {
        let _ = self.stream.shutdown(Shutdown::Both);
    }
}
