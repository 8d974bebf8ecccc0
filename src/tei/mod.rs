//! The Tak Engine Interface (TEI): lines in and lines out, whatever carries them.
//!
//! An [`Interpreter`] obeys one line at a time, and is all that a script needs:
//!
//! ```
//! use waystone::{Stop, tei::Interpreter};
//!
//! let (mut interpreter, stop) = (Interpreter::new(), Stop::new());
//! interpreter.obey("position tps 2,x2/2,x2/1,1,x 1 3", &stop, |line| println!("{line}"));
//! let answer = interpreter.obey("go depth 3", &stop, |line| println!("{line}"));
//! assert_eq!(answer.unwrap().line, "bestmove c1");
//! ```
//!
//! A live client also sends lines during a search. An [`Inbox`], on a thread or worker of its own, takes
//! those: it acts on `stop`, `isready` and `quit` at once, and keeps the rest in order.

mod command;
mod go;
mod inbox;
mod info;
mod interpreter;
mod notices;
mod options;
#[cfg(any(feature = "cli", test))]
mod session;
mod terms;
#[cfg(test)]
mod tests;
mod words;

pub use command::MAX_LINE_BYTES;
pub use inbox::Inbox;
pub use interpreter::{BestMove, Interpreter};
#[cfg(feature = "cli")]
pub(crate) use options::DRAW_RULES;
pub(crate) use options::Profile;
#[cfg(any(feature = "cli", test))]
pub(crate) use session::Session;
