//! A process and all those that it starts. They end together when the `Family` is dropped, or when we are
//! killed outright. They have a process group of their own, so Ctrl-C reaches only the runner.

use std::process::{ChildStderr, ChildStdin, ChildStdout};

pub use system::Family;

pub type Pipes = (Option<ChildStdin>, Option<ChildStdout>, Option<ChildStderr>);

#[cfg(unix)]
mod system {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, ExitStatus, Stdio};

    use nix::sys::signal::{Signal, killpg};
    use nix::unistd::Pid;

    use super::Pipes;

    pub struct Family {
        child: Child,
        /// A shell that leads the group, and kills it when its pipe from us closes. A system without a shell
        /// goes without that safeguard.
        guard: Option<Child>,
    }

    impl Family {
        pub fn start(mut command: Command) -> io::Result<(Self, Pipes)> {
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", "trap '' HUP INT TERM; read line; kill -s KILL 0"]).process_group(0);
            let mut guard =
                shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok();
            command.process_group(guard.as_ref().map_or(0, |guard| guard.id() as i32));
            // Waiting closes the guard's pipe first.
            let mut child = command.spawn().inspect_err(|_| _ = guard.as_mut().map(Child::wait))?;
            let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
            Ok((Self { child, guard }, pipes))
        }

        /// How the first process ended, if it has.
        pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
            self.child.try_wait()
        }
    }

    impl Drop for Family {
        fn drop(&mut self) {
            // The id of a process that has been waited for may belong to a stranger by now.
            if self.guard.is_some() || matches!(self.child.try_wait(), Ok(None)) {
                let leader = self.guard.as_ref().unwrap_or(&self.child).id();
                let _ = killpg(Pid::from_raw(leader as i32), Signal::SIGKILL);
            }
            let _ = self.child.kill();
            let _ = self.child.wait();
            let _ = self.guard.as_mut().map(Child::wait);
        }
    }
}

/// The family is a job object, which Windows ends when its last handle closes.
#[cfg(windows)]
mod system {
    use std::io;
    use std::process::{Command, ExitStatus};

    use process_wrap::std::{ChildWrapper, CommandWrap, CreationFlags, JobObject, KillOnDrop};

    use super::Pipes;

    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

    pub struct Family(Box<dyn ChildWrapper>);

    impl Family {
        pub fn start(command: Command) -> io::Result<(Self, Pipes)> {
            let flags = CreationFlags(CREATE_NEW_PROCESS_GROUP);
            let mut child =
                CommandWrap::from(command).wrap(flags).wrap(KillOnDrop).wrap(JobObject).spawn()?;
            let pipes = (child.stdin().take(), child.stdout().take(), child.stderr().take());
            Ok((Self(child), pipes))
        }

        /// How the first process ended, if it has.
        pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
            self.0.inner_mut().try_wait()
        }
    }

    impl Drop for Family {
        fn drop(&mut self) {
            let _ = self.0.start_kill();
            let _ = self.0.inner_mut().wait();
        }
    }
}
