//! The recursion's call stack, kept on the heap: a frame is a batch of tasks of one level.
//!
//! That allows trees a million levels deep, and makes the gap between any two passes a place
//! to collect or to stop.

use super::span::Span;
use crate::error::Halt;
use crate::leaf::bits;
use crate::monitor::{Lease, Monitor};
use crate::store::{Id, Pins, Store};

/// The most claims that a batch takes on beyond its size.
const OVERSHOOT: usize = 7 * 9;
/// A cursor past every task.
const NO_CLAIMS: usize = usize::MAX;

/// One question in a batch. A question about two layers is two tasks in a row.
#[derive(Clone, Copy)]
pub(super) struct Task {
    /// Where the answer goes: the node itself, or a memo that names it.
    pub ticket: Id,
    /// The sub-squares being worked on. Asking turns each into its result, or into a ticket.
    pub slots: [Id; 9],
    /// A bit for each slot that holds a ticket.
    pub waiting: u16,
    /// The slots that this task was the first to ask about, and that are not yet in a batch:
    /// those of one layer, and those of two.
    pub claimed: [u16; 2],
}

impl Task {
    fn new(ticket: Id) -> Self {
        Self { ticket, slots: [Id::EMPTY; 9], waiting: 0, claimed: [0; 2] }
    }
}

/// What a batch finds out about its squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Job {
    /// The future of each.
    Plain,
    /// The future of two layers that lie over each other.
    Paired,
    /// The motion of each.
    Observe,
}

/// The pass that a batch takes next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    /// At the lowest level, the only pass: run the kernel.
    Base,
    /// Form the nine overlapping sub-squares, and ask about them.
    Split,
    /// With two layers: knowing the motions of so many sub-squares, ask for their futures.
    AskPairs(usize),
    /// Form four squares from the nine results, and ask about them.
    Join,
    /// Put the answers together, and record them.
    Finish,
    Done,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    pub level: u32,
    pub job: Job,
    pub span: Span,
    pub stage: Stage,
    /// The job and span of the claims that the last pass made.
    pub asked: (Job, Span),
    /// Where its tasks start.
    pub start: usize,
    /// For each kind of claim, the first task that may still have some.
    pub cursors: [usize; 2],
}

pub(super) struct Stack {
    pub frames: Vec<Frame>,
    pub tasks: Vec<Task>,
    /// Working space for starting a batch.
    tickets: Vec<Id>,
    leases: [Lease; 2],
}

impl Stack {
    pub fn new(monitor: &Monitor) -> Self {
        Self { frames: Vec::new(), tasks: Vec::new(), tickets: Vec::new(), leases: [monitor.lease(), monitor.lease()] }
    }

    /// Makes room for one more frame, of about `batch` tasks.
    #[inline]
    pub fn reserve(&mut self, batch: usize) -> Result<(), Halt> {
        self.leases[0].reserve(&mut self.frames, 1)?;
        if self.tickets.len() < batch + OVERSHOOT {
            self.tickets.resize(batch + OVERSHOOT, Id::EMPTY);
        }
        self.leases[1].reserve(&mut self.tasks, batch + 2 * OVERSHOOT)
    }

    pub fn push_root(&mut self, ticket: Id, level: u32, job: Job, span: Span) {
        self.tasks.extend([Task::new(ticket); 2].iter().take(if job == Job::Paired { 2 } else { 1 }));
        self.push(0, level, job, span);
    }

    /// Starts a batch one level down from the top frame's claims; false if there are none.
    #[inline]
    pub fn descend(&mut self, batch: usize) -> bool {
        let end = self.tasks.len();
        let frame = self.frames.last_mut().expect("a step is under way");
        let (level, (job, span)) = (frame.level - 1, frame.asked);
        for kind in 0..2 {
            let mut cursor = frame.cursors[kind];
            if cursor >= end {
                continue;
            }
            let (tickets, mut count) = (&mut self.tickets[..], 0);
            // Seven tasks' claims fill a word, and one loop over it is mispredicted once.
            for tasks in self.tasks[cursor..].chunks_mut(7) {
                let claims = tasks
                    .iter_mut()
                    .rev()
                    .fold(0, |all: u64, task| all << 9 | u64::from(std::mem::take(&mut task.claimed[kind])));
                for bit in bits(claims) {
                    tickets[count] = tasks[bit as usize / 9].slots[bit as usize % 9];
                    count += 1;
                }
                cursor += tasks.len();
                if count << kind >= batch {
                    break;
                }
            }
            frame.cursors[kind] = cursor;
            self.tasks.extend((0..count << kind).map(|index| Task::new(tickets[index >> kind])));
            if self.tasks.len() > end {
                self.push(end, level, if kind == 1 { Job::Paired } else { job }, span);
                return true;
            }
        }
        false
    }

    #[inline]
    fn push(&mut self, start: usize, level: u32, job: Job, span: Span) {
        let stage = if level == crate::tree::Tree::LOWEST { Stage::Base } else { Stage::Split };
        self.frames.push(Frame { level, job, span, stage, asked: (job, span), start, cursors: [NO_CLAIMS; 2] });
    }

    /// After a pass, moves the top frame to its next stage, with the claims that it `asked` still
    /// to be taken up.
    #[inline]
    pub fn move_on(&mut self, stage: Stage, asked: (Job, Span)) {
        let frame = self.frames.last_mut().expect("a step is under way");
        frame.stage = stage;
        frame.asked = asked;
        frame.cursors = match (stage, frame.job) {
            (Stage::Done, _) => [NO_CLAIMS; 2],
            (_, Job::Paired) => [frame.start; 2],
            _ => [frame.start, NO_CLAIMS],
        };
    }

    #[inline]
    pub fn pop(&mut self) {
        let frame = self.frames.pop().expect("a step is under way");
        self.tasks.truncate(frame.start);
    }

    /// Empties the stack, withdrawing every question still open so that it can be asked again.
    pub fn abandon(&mut self, store: &Store) {
        for task in &self.tasks {
            for &id in task.slots.iter().chain([&task.ticket]).filter(|id| !id.is_leaf()) {
                if id.is_memo() {
                    store.memos.get(id).value.withdraw();
                } else {
                    store.nodes.get(id).value.withdraw();
                }
            }
        }
        *self = Self::new(&store.monitor);
    }
}

impl Pins for Stack {
    fn visit(&mut self, visitor: &mut dyn FnMut(&mut Id)) {
        for task in &mut self.tasks {
            visitor(&mut task.ticket);
            task.slots.iter_mut().for_each(&mut *visitor);
        }
    }
}
