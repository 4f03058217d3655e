//! Undo and redo, and the patterns that `reset` and `goto` return to.

use crate::base::limits;
use crate::base::warning::Warning;
use crate::engine::stride::Keepsake;
use crate::space::{Keeper, Pattern};
use std::collections::VecDeque;
use std::mem::replace;
use std::sync::Arc;

/// How the present came from the pattern before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Change {
    Step,
    Edit,
    Load,
}

/// The patterns that the present one descends from. They are the last to give way for memory.
#[derive(Clone, Default)]
struct Ancestors {
    /// As last loaded.
    loaded: Option<Arc<Pattern>>,
    /// As last loaded or edited; only steps lie between it and the present.
    start: Option<Arc<Pattern>>,
}

/// Which point of a universe's history the present is. Undo and redo bring an earlier one back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Revision {
    /// Each change gets a new one.
    pub number: u64,
    /// That of the last load or edit. Only steps lie between it and the present.
    pub last_edit: u64,
}

type Moment = (Arc<Pattern>, Ancestors, Revision);

#[derive(Clone, Default)]
struct Timeline {
    ancestors: Ancestors,
    revision: Revision,
    undo: VecDeque<Moment>,
    redo: VecDeque<Moment>,
    /// Whether the last entry of `undo` is the start of a transaction that is still open.
    is_grouping: bool,
}

pub(super) struct History {
    timeline: Timeline,
    /// The timeline as each open transaction found it.
    transactions: Vec<Timeline>,
    /// The changes so far, even those that were undone.
    changes: u64,
    depth: usize,
    memory: usize,
    warnings: Vec<Warning>,
}

impl History {
    pub fn new(first: &Pattern, memory: usize) -> Self {
        let first = Some(Arc::new(first.clone()));
        let timeline = Timeline { ancestors: Ancestors { loaded: first.clone(), start: first }, ..Timeline::default() };
        Self { timeline, transactions: Vec::new(), changes: 0, depth: limits::UNDO_DEPTH, memory, warnings: Vec::new() }
    }

    pub fn start(&self) -> Option<&Pattern> {
        self.timeline.ancestors.start.as_deref()
    }

    pub fn loaded(&self) -> Option<&Pattern> {
        self.timeline.ancestors.loaded.as_deref()
    }

    pub fn revision(&self) -> Revision {
        self.timeline.revision
    }

    /// Whether there is something to undo, and to redo.
    pub fn can_travel(&self) -> [bool; 2] {
        [&self.timeline.undo, &self.timeline.redo].map(|moments| !moments.is_empty())
    }

    pub fn join_last_changes(&mut self) {
        if self.timeline.undo.len() > 1 {
            self.timeline.undo.pop_back();
        }
    }

    pub fn take_warnings(&mut self) -> Vec<Warning> {
        std::mem::take(&mut self.warnings)
    }

    pub fn record(&mut self, change: Change, before: &Pattern, after: &Pattern) {
        self.leaving(before);
        let ancestors = &mut self.timeline.ancestors;
        if change != Change::Step {
            self.timeline.revision.last_edit = self.changes;
            ancestors.start = Some(Arc::new(after.clone()));
        }
        if change == Change::Load {
            ancestors.loaded = ancestors.start.clone();
        }
    }

    pub fn undo(&mut self, now: &Pattern) -> Option<Pattern> {
        let moment = self.timeline.undo.pop_back()?;
        let (pattern, left) = self.timeline.travel(now, moment);
        self.timeline.redo.push_back(left);
        Some(pattern)
    }

    pub fn redo(&mut self, now: &Pattern) -> Option<Pattern> {
        let moment = self.timeline.redo.pop_back()?;
        let (pattern, left) = self.timeline.travel(now, moment);
        self.timeline.undo.push_back(left);
        Some(pattern)
    }

    pub fn set_depth(&mut self, depth: usize) {
        self.depth = depth.min(limits::UNDO_DEPTH);
        self.timeline.shorten(self.depth);
    }

    /// Forgets what could be undone or redone.
    pub fn clear(&mut self) {
        self.timelines().for_each(|timeline| timeline.shorten(0));
    }

    pub fn begin(&mut self) {
        self.transactions.push(self.timeline.clone());
    }

    pub fn end(&mut self, succeeded: bool) {
        let before = self.transactions.pop().expect("a transaction is open");
        if !succeeded {
            self.timeline = before;
        }
        self.timeline.is_grouping &= !self.transactions.is_empty();
    }

    fn timelines(&mut self) -> impl Iterator<Item = &mut Timeline> {
        self.transactions.iter_mut().chain([&mut self.timeline])
    }

    fn warn(&mut self, warning: Warning) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}

impl Timeline {
    /// Goes to a moment, and returns its pattern and the moment that was left.
    fn travel(&mut self, now: &Pattern, (pattern, ancestors, revision): Moment) -> (Pattern, Moment) {
        self.is_grouping = false;
        let left =
            (Arc::new(now.clone()), replace(&mut self.ancestors, ancestors), replace(&mut self.revision, revision));
        (Arc::unwrap_or_clone(pattern), left)
    }

    /// Keeps at most `depth` moments on either side of the present.
    fn shorten(&mut self, depth: usize) {
        for moments in [&mut self.undo, &mut self.redo] {
            moments.drain(..moments.len().saturating_sub(depth));
        }
    }
}

impl Keeper for History {
    fn leaving(&mut self, before: &Pattern) {
        let (left, timeline) = (self.timeline.revision, &mut self.timeline);
        self.changes += 1;
        timeline.revision.number = self.changes;
        if timeline.is_grouping {
            return;
        }
        timeline.is_grouping = !self.transactions.is_empty();
        timeline.redo.clear();
        timeline.undo.push_back((Arc::new(before.clone()), timeline.ancestors.clone(), left));
        // A pattern's generation and comments, which may be large, are outside the store.
        let affordable = self.memory / 16 / (3 * before.bytes());
        timeline.shorten(self.depth.min(affordable.max(1)));
    }

    fn give_up(&mut self, keepsake: Keepsake, now: &Pattern) -> bool {
        let Timeline { ancestors, undo, redo, .. } = &self.timeline;
        let ancestors = || [&ancestors.loaded, &ancestors.start].into_iter().flatten();
        let is_extra = |pattern: &Pattern| !pattern.is_empty() && pattern.tree() != now.tree();
        let is_ancestor = |pattern: &Pattern| ancestors().any(|ancestor| ancestor.tree() == pattern.tree());
        let frees = match keepsake {
            Keepsake::Undo => undo.iter().chain(redo).any(|(pattern, ..)| is_extra(pattern) && !is_ancestor(pattern)),
            Keepsake::Start => ancestors().any(|ancestor| is_extra(ancestor)),
        };
        if !frees {
            return false;
        }
        if !undo.is_empty() || !redo.is_empty() {
            self.warn(Warning::HistoryDropped);
        }
        self.clear();
        if let Keepsake::Start = keepsake {
            self.timelines().for_each(|timeline| timeline.ancestors = Ancestors::default());
            self.warn(Warning::StartDropped);
        }
        true
    }
}
