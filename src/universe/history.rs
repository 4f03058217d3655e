//! Undo and redo, and the patterns that `reset` and `goto` return to.

use super::{Pace, Pattern, Universe};
use crate::error::Error;
use crate::limits;
use crate::warning::Warning;
use std::collections::VecDeque;

/// The patterns that the present one descends from. They are the last to give way for memory.
#[derive(Clone, Default)]
struct Ancestors {
    /// As last loaded.
    loaded: Option<Pattern>,
    /// As last loaded or edited; only steps lie between it and the present.
    start: Option<Pattern>,
}

pub(super) struct History {
    ancestors: Ancestors,
    undo: VecDeque<(Pattern, Ancestors)>,
    redo: VecDeque<(Pattern, Ancestors)>,
    /// Within [`Universe::transaction`], and whether that change is in `undo` yet.
    grouping: bool,
    group_recorded: bool,
}

impl History {
    pub fn new(first: &Pattern) -> Self {
        let ancestors = Ancestors { loaded: Some(first.clone()), start: Some(first.clone()) };
        Self { ancestors, undo: VecDeque::new(), redo: VecDeque::new(), grouping: false, group_recorded: false }
    }

    pub fn start(&self) -> Option<&Pattern> {
        self.ancestors.start.as_ref()
    }
}

impl Universe {
    /// Takes back the last load, edit or step. False if there is none to take back.
    pub fn undo(&mut self) -> bool {
        let Some(moment) = self.history.undo.pop_back() else { return false };
        let undone = self.exchange(moment);
        self.history.redo.push_back(undone);
        true
    }

    /// Repeats the change that was last undone. False if there is none.
    pub fn redo(&mut self) -> bool {
        let Some(moment) = self.history.redo.pop_back() else { return false };
        let before = self.exchange(moment);
        self.history.undo.push_back(before);
        true
    }

    /// Forgets what could be undone or redone, so that its memory can be used again.
    pub fn clear_history(&mut self) {
        (self.history.undo, self.history.redo) = Default::default();
    }

    /// Goes back to the cells, generation and rule of the last load.
    pub fn reset(&mut self) -> Result<(), Error> {
        let loaded = self.history.ancestors.loaded.clone();
        self.commit_edit(
            loaded
                .ok_or_else(|| Error::Invalid("the loaded pattern was dropped to free memory; load it again".into()))?,
        );
        Ok(())
    }

    /// Runs `changes` as one change for [`undo`](Self::undo), and takes them back if it fails
    /// (unless the history has had to give way for memory).
    pub fn transaction<T, E>(&mut self, changes: impl FnOnce(&mut Self) -> Result<T, E>) -> Result<T, E> {
        if std::mem::replace(&mut self.history.grouping, true) {
            return changes(self);
        }
        let result = changes(self);
        self.history.grouping = false;
        if std::mem::take(&mut self.history.group_recorded) {
            if result.is_ok() {
                self.history.redo.clear();
            } else if let Some(moment) = self.history.undo.pop_back() {
                self.exchange(moment);
            }
        }
        result
    }

    fn exchange(&mut self, (pattern, ancestors): (Pattern, Ancestors)) -> (Pattern, Ancestors) {
        (self.replace_now(pattern), std::mem::replace(&mut self.history.ancestors, ancestors))
    }

    /// Makes `pattern` the present, forgetting what was learnt about how to step the old one.
    pub(crate) fn replace_now(&mut self, pattern: Pattern) -> Pattern {
        self.pace = Pace::default();
        self.strategy.restart();
        self.store.monitor.report_generation(&pattern.generation);
        std::mem::replace(&mut self.now, pattern)
    }

    /// Notes that the present is about to change.
    pub(super) fn remember(&mut self) {
        let history = &mut self.history;
        if std::mem::replace(&mut history.group_recorded, history.grouping) {
            return;
        }
        if !history.grouping {
            history.redo.clear();
        }
        history.undo.push_back((self.now.clone(), history.ancestors.clone()));
        // Each moment holds three generation counts, which may be large.
        let affordable = self.options.memory as u64 / 16 / (self.now.generation.bits() / 2 + 1);
        while history.undo.len() > limits::UNDO_DEPTH.min(affordable as usize).max(1) {
            history.undo.pop_front();
        }
    }

    /// Makes the present a pattern that only steps have led to.
    pub(crate) fn commit_step(&mut self, pattern: Pattern) {
        if pattern.generation != self.now.generation {
            self.remember();
            self.replace_now(pattern);
        }
    }

    pub(super) fn commit_edit(&mut self, pattern: Pattern) {
        self.remember();
        self.history.ancestors.start = Some(pattern.clone());
        self.replace_now(pattern);
    }

    pub(super) fn commit_load(&mut self, pattern: Pattern) {
        self.commit_edit(pattern.clone());
        self.history.ancestors.loaded = Some(pattern);
    }

    /// Drops the undo history; false if that frees nothing.
    pub(super) fn drop_undo(&mut self) -> bool {
        let History { undo, redo, ancestors, .. } = &self.history;
        let kept = [Some(&self.now), ancestors.start.as_ref(), ancestors.loaded.as_ref()];
        let is_held = |pattern: &Pattern| {
            pattern.tree().is_empty() || kept.iter().flatten().any(|other| other.tree() == pattern.tree())
        };
        let frees = !undo.iter().chain(redo).all(|(pattern, _)| is_held(pattern));
        if frees {
            self.clear_history();
            self.warn(Warning::HistoryDropped);
        }
        frees
    }

    /// Drops the patterns that the present descends from; false if that frees nothing.
    pub(super) fn drop_start(&mut self) -> bool {
        let Ancestors { loaded, start } = &self.history.ancestors;
        let frees = [loaded, start]
            .into_iter()
            .flatten()
            .any(|pattern| !pattern.tree().is_empty() && pattern.tree() != self.now.tree());
        if frees {
            (self.history.ancestors, self.history.undo, self.history.redo) = Default::default();
            self.warn(Warning::HistoryDropped);
            self.warn(Warning::StartDropped);
        }
        frees
    }
}
