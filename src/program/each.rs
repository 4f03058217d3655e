//! `--each`: the same commands on many patterns.
//!
//! Each thread takes the next pattern, and runs the commands in a fresh shell. It writes to a pipe of that pattern's
//! own. The pipes queue up in the order of the patterns, and the program's thread empties one after another.

use super::cli::{Cli, Script};
use super::outlet::Outlet;
use super::shell::{Failure, Output, Shell};
use super::stoppable::Stoppable;
use super::supervisor::Supervisor;
use super::{run_script, settings, terminal, with_definitions};
use crate::base::budget::machine;
use hashlife::{Collection, Error, Excerpt, Monitor, Options, Universe, Unread};
use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

/// The threads are at most so many patterns ahead of the output, and each pattern so many writes.
const PATTERNS_AHEAD: usize = 64;
const WRITES_AHEAD: usize = 4;
/// A thread is started only if it can have this much memory.
const THREAD_MEMORY: usize = 32 << 20;
/// The texts that wait for a thread get one part in this of the memory.
const READING_SHARE: usize = 8;
/// A stop is noticed within this time.
const PATIENCE: Duration = Duration::from_millis(20);

enum Written {
    Result(Vec<u8>),
    Message(Vec<u8>),
    /// The exit status that the pattern calls for.
    Status(u8),
}

/// One of a pattern's two streams.
struct Pipe(SyncSender<Written>, fn(Vec<u8>) -> Written);

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.send(self.1(bytes.into())).map(|()| bytes.len()).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// What the threads share.
struct Sweep<'a> {
    cli: &'a Cli,
    scripts: &'a [Script],
    /// The patterns, and the queue that their pipes join as they are taken.
    input: Mutex<(Collection, Option<SyncSender<Receiver<Written>>>)>,
    /// The program's own, whose stop ends everything.
    monitor: Monitor,
}

/// Returns the exit status.
pub fn run(shell: &mut Shell, cli: &Cli, scripts: &[Script]) -> Result<u8, Failure> {
    shell.impose_rule()?;
    let (monitor, options) = (shell.universe.monitor(), shell.universe.space().options().clone());
    let memory = options.memory - options.memory / READING_SHARE;
    let threads = options.threads.min(machine::useful_threads()).min(memory / THREAD_MEMORY).max(1);
    let _room = shell.universe.space().reserve(memory)?;
    let collection = Collection::open(cli.each.clone(), Stoppable::new(io::stdin(), monitor.clone()), monitor.clone())?;
    let (queue, pipes) = mpsc::sync_channel(PATTERNS_AHEAD);
    let sweep = &Sweep { cli, scripts, input: Mutex::new((collection, Some(queue))), monitor: monitor.clone() };
    std::thread::scope(|scope| {
        let mut supervisors = Vec::new();
        let mut start = || {
            let universe = Universe::new(Options { memory: memory / threads, threads: 1, ..options.clone() });
            let supervisor = Supervisor::deaf(universe.monitor(), cli.timeout, false)?;
            supervisors.push(supervisor.clone());
            std::thread::Builder::new()
                .stack_size(8 << 20)
                .spawn_scoped(scope, move || sweep.work(universe, &supervisor))
                .map(drop)
        };
        let started = (0..threads).try_for_each(|_| start()).map_err(|cause| Failure::during("start a thread", cause));
        let printed = started.and_then(|()| print_in_order(pipes, &shell.supervisor, &monitor));
        monitor.stop();
        supervisors.iter().for_each(Supervisor::cancel);
        printed
    })
}

fn print_in_order(
    pipes: Receiver<Receiver<Written>>,
    supervisor: &Supervisor,
    monitor: &Monitor,
) -> Result<u8, Failure> {
    let (mut results, mut messages) =
        (Outlet::new(io::stdout(), supervisor.clone()), Outlet::new(io::stderr(), supervisor.clone()));
    let mut status = 0;
    while let Some(pipe) = next_of(|| pipes.recv_timeout(PATIENCE), monitor)? {
        while let Some(written) = next_of(|| pipe.recv_timeout(PATIENCE), monitor)? {
            match written {
                Written::Result(bytes) => results.write_all(&bytes).and_then(|()| results.flush())?,
                Written::Message(bytes) => _ = messages.write_all(&bytes),
                Written::Status(own) => status = status.max(own),
            }
        }
    }
    Ok(status)
}

/// What a channel gives next, unless it has ended or a stop comes first.
fn next_of<T>(receive: impl Fn() -> Result<T, RecvTimeoutError>, monitor: &Monitor) -> Result<Option<T>, Failure> {
    loop {
        match receive() {
            _ if monitor.is_stopped() => return Err(Failure::interrupted()),
            Err(RecvTimeoutError::Timeout) => {}
            received => return Ok(received.ok()),
        }
    }
}

impl Sweep<'_> {
    fn work(&self, mut universe: Universe, supervisor: &Supervisor) {
        let (memory, colour) = (universe.space().options().memory, self.cli.is_coloured(terminal::shows_messages()));
        while let Some((pattern, pipe)) = self.take() {
            let [results, messages] =
                [Written::Result, Written::Message].map(|kind| Box::new(Pipe(pipe.clone(), kind)));
            let mut output = Output::new(results, messages, supervisor.clone(), self.cli.json, colour);
            output.source =
                Some(pattern.as_ref().map_or_else(|unread| &unread.source, |excerpt| &excerpt.source).clone());
            universe.load_empty(Default::default());
            universe.clear_history();
            let shell = Shell::new(universe, output, supervisor.clone(), settings(self.cli, memory));
            let mut shell = with_definitions(shell, self.cli).expect("the program's own shell has taken them");
            if let Err(failure) = self.run_on(&mut shell, pattern) {
                _ = pipe.send(Written::Status(shell.report(failure).min(1)));
            }
            universe = shell.universe;
        }
    }

    /// The next pattern, and its pipe.
    fn take(&self) -> Option<(Result<Excerpt, Unread>, SyncSender<Written>)> {
        let (collection, queue) = &mut *self.input.lock().unwrap_or_else(PoisonError::into_inner);
        let Ok(Some(pattern)) = next_of(|| collection.next_within(PATIENCE), &self.monitor) else {
            *queue = None;
            return None;
        };
        let (pipe, other_end) = mpsc::sync_channel(WRITES_AHEAD);
        queue.as_ref()?.send(other_end).ok().map(|()| (pattern, pipe))
    }

    fn run_on(&self, shell: &mut Shell, pattern: Result<Excerpt, Unread>) -> Result<(), Failure> {
        let excerpt = pattern.map_err(|unread| match unread.error {
            Error::Stopped => Failure::Quit,
            error => Failure::during("load it", error),
        })?;
        shell.load_excerpt(&excerpt)?;
        drop(excerpt);
        self.scripts.iter().try_for_each(|script| run_script(shell, script))
    }
}
