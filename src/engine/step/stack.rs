//! The recursion's call stack, kept on the heap: a frame is a batch of tasks of one level.
//!
//! That allows trees a million levels deep, and makes the gap between any two passes a place
//! to collect or to stop.

use super::questions::{Counts, Questions};
use super::span::Span;
use crate::base::budget::{Lease, Monitor};
use crate::base::error::Halt;
use crate::engine::store::{Id, Pins, Store};

/// A task works on this many sub-squares at most.
pub(super) const SLOTS: usize = 9;

/// What a batch finds out about its squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Job {
    /// The future of each.
    Plain,
    /// The future of two layers that lie over each other, which are two tasks in a row.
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
    /// With two layers: knowing the motions of the nine, ask for their futures.
    AskNinePairs,
    /// Form four squares from the nine results, and ask about them.
    Join,
    /// With two layers: knowing the motions of the four, ask for their futures.
    AskFourPairs,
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
    /// The job and span of what its last pass asked.
    pub asked: (Job, Span),
    /// Where its tasks start.
    first_task: usize,
    /// Where its questions start.
    first_questions: Counts,
}

/// Some tasks of the top frame, in a row.
pub(super) struct Tasks<'a> {
    pub tickets: &'a [Id],
    /// [`SLOTS`] for each task: the sub-squares being worked on, which asking turns into results or tickets.
    pub slots: &'a mut [Id],
    /// The number of the first slot within the batch.
    pub first_slot: u32,
}

impl<'a> Tasks<'a> {
    /// Splits off the first tasks, at `most` so many.
    #[inline]
    pub fn take(&mut self, most: usize) -> Self {
        let count = most.min(self.tickets.len());
        let tickets = self.tickets.split_off(..count).expect("there are so many");
        let slots = self.slots.split_off_mut(..SLOTS * count).expect("each task has its slots");
        let first_slot = self.first_slot;
        self.first_slot += slots.len() as u32;
        Self { tickets, slots, first_slot }
    }
}

pub(super) struct Stack {
    pub frames: Vec<Frame>,
    /// For each task, the question that it answers.
    pub tickets: Vec<Id>,
    slots: Vec<[Id; SLOTS]>,
    questions: Questions,
    /// The level at which the recursion ends.
    lowest: u32,
    /// One for each list.
    leases: [Lease; 6],
}

impl Stack {
    pub fn new(monitor: &Monitor) -> Self {
        let (frames, tickets, slots, questions) = Default::default();
        Self { frames, tickets, slots, questions, lowest: 0, leases: std::array::from_fn(|_| monitor.lease()) }
    }

    #[inline]
    pub fn top(&self) -> &Frame {
        self.frames.last().expect("a step is under way")
    }

    /// The number of tasks in the top frame.
    #[inline]
    pub fn width(&self) -> usize {
        self.tickets.len() - self.top().first_task
    }

    /// The claims of the top frame that are not yet in a batch.
    #[inline]
    pub fn open_claims(&self) -> usize {
        let (first, all) = (self.top().first_questions, self.questions.counts());
        (all.claims - first.claims) + (all.paired_claims - first.paired_claims)
    }

    /// Makes room for one more frame, of so many tasks, and for all that they can ask.
    #[inline]
    pub fn reserve(&mut self, tasks: usize) -> Result<(), Halt> {
        let [frames, tickets, slots, waits, claims, paired_claims] = &mut self.leases;
        frames.reserve(&mut self.frames, 1)?;
        tickets.reserve(&mut self.tickets, tasks)?;
        slots.reserve(&mut self.slots, tasks)?;
        waits.reserve(&mut self.questions.waits, (SLOTS + 1) * tasks)?;
        claims.reserve(&mut self.questions.claims, SLOTS * tasks)?;
        paired_claims.reserve(&mut self.questions.paired_claims, SLOTS * tasks)
    }

    pub fn push_root(&mut self, ticket: Id, level: u32, lowest: u32, job: Job, span: Span) {
        self.lowest = lowest;
        self.tickets.resize(if job == Job::Paired { 2 } else { 1 }, ticket);
        self.push(0, level, job, span);
    }

    /// Starts a batch one level down from the top frame's latest claims: at `most` so many, which
    /// must not part a pair.
    #[inline]
    pub fn descend(&mut self, most: usize) {
        let &Frame { level, asked: (asked_job, span), first_questions: first, .. } = self.top();
        let (claims, first_claim, job) = if self.questions.claims.len() > first.claims {
            (&mut self.questions.claims, first.claims, asked_job)
        } else {
            (&mut self.questions.paired_claims, first.paired_claims, Job::Paired)
        };
        let (first_task, first_taken) = (self.tickets.len(), first_claim.max(claims.len().saturating_sub(most)));
        self.tickets.extend_from_slice(&claims[first_taken..]);
        claims.truncate(first_taken);
        self.push(first_task, level - 1, job, span);
    }

    #[inline]
    fn push(&mut self, first_task: usize, level: u32, job: Job, span: Span) {
        let stage = if level == self.lowest { Stage::Base } else { Stage::Split };
        let first_questions = self.questions.counts();
        self.slots.resize(self.tickets.len(), [Id::EMPTY; SLOTS]);
        self.frames.push(Frame { level, job, span, stage, asked: (job, span), first_task, first_questions });
    }

    /// The top frame's tasks, with the answers that they waited for, and where to ask for more.
    #[inline]
    pub fn resume(&mut self, store: &Store) -> (Tasks<'_>, &mut Questions) {
        let &Frame { first_task, first_questions, .. } = self.top();
        let slots = self.slots[first_task..].as_flattened_mut();
        self.questions.deliver(first_questions.waits, store, slots);
        (Tasks { tickets: &self.tickets[first_task..], slots, first_slot: 0 }, &mut self.questions)
    }

    /// After a pass that `asked` for something, moves the top frame to its next stage.
    #[inline]
    pub fn move_on(&mut self, stage: Stage, asked: (Job, Span)) {
        let frame = self.frames.last_mut().expect("a step is under way");
        frame.stage = stage;
        frame.asked = asked;
    }

    #[inline]
    pub fn pop(&mut self) {
        let frame = self.frames.pop().expect("a step is under way");
        self.tickets.truncate(frame.first_task);
        self.slots.truncate(frame.first_task);
    }

    /// Empties the stack, withdrawing every question still open so that it can be asked again.
    pub fn abandon(&mut self, store: &Store) {
        for &ticket in self.tickets.iter().chain(&self.questions.claims).chain(&self.questions.paired_claims) {
            if ticket.is_memo() {
                store.memos.get(ticket).value.withdraw();
            } else {
                store.nodes.get(ticket).value.withdraw();
            }
        }
        *self = Self::new(&store.monitor);
    }
}

impl Pins for Stack {
    fn visit(&mut self, visitor: &mut dyn FnMut(&mut Id)) {
        let Questions { claims, paired_claims, .. } = &mut self.questions;
        self.tickets
            .iter_mut()
            .chain(self.slots.as_flattened_mut())
            .chain(claims)
            .chain(paired_claims)
            .for_each(visitor);
    }
}
