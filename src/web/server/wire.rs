//! A client's socket, with the limits that `hyper` leaves to its user.

use std::cell::Cell;
use std::io::{self, ErrorKind};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::time::{Sleep, sleep};

use super::{MAX_HEAD_BYTES, PATIENCE};

/// What input means at this point of a connection.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// The headers are arriving.
    Head,
    /// They ran past their limit.
    Overflowed,
    /// The client may close its side, and still wait for the answer.
    Answering,
    /// The end of input means that the client has gone.
    Watching,
}

pub struct Wire<'a> {
    stream: &'a mut TcpStream,
    phase: &'a Cell<Phase>,
    head_bytes: usize,
    /// Runs while the client takes nothing.
    stall: Option<Pin<Box<Sleep>>>,
}

impl<'a> Wire<'a> {
    pub fn new(stream: &'a mut TcpStream, phase: &'a Cell<Phase>) -> Self {
        Self { stream, phase, head_bytes: 0, stall: None }
    }

    fn poll_head(&mut self, context: &mut Context<'_>, buffer: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        let room = MAX_HEAD_BYTES - self.head_bytes;
        if room == 0 {
            self.phase.set(Phase::Overflowed);
            return Poll::Ready(Err(ErrorKind::InvalidData.into()));
        }
        let mut part = ReadBuf::new(buffer.initialize_unfilled_to(room.min(buffer.remaining())));
        ready!(Pin::new(&mut self.stream).poll_read(context, &mut part))?;
        let length = part.filled().len();
        self.head_bytes += length;
        buffer.advance(length);
        Poll::Ready(Ok(()))
    }
}

impl AsyncRead for Wire<'_> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if self.phase.get() == Phase::Head {
            return self.poll_head(context, buffer);
        }
        let room = buffer.remaining();
        ready!(Pin::new(&mut self.stream).poll_read(context, buffer))?;
        let has_ended = buffer.remaining() == room;
        if has_ended && self.phase.get() == Phase::Answering { Poll::Pending } else { Poll::Ready(Ok(())) }
    }
}

impl AsyncWrite for Wire<'_> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let written = Pin::new(&mut self.stream).poll_write(context, bytes);
        if written.is_ready() {
            self.stall = None;
            return written;
        }
        ready!(self.stall.get_or_insert_with(|| Box::pin(sleep(PATIENCE))).as_mut().poll(context));
        Poll::Ready(Err(ErrorKind::TimedOut.into()))
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
