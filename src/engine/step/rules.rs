//! Several rules in one store, each keeping its results while the others run.
//!
//! A node has room for one full-speed result, which belongs to the *resident* rule. Any other rule
//! is a *guest*: it keeps even its full-speed results as memos, which cost one more lookup each. Once
//! a guest has done enough work to repay a pass over the store, the two change places.
//! At another [`Scale`] the same nodes mean other squares, so a rule there counts as another rule.

use super::base::Base;
use super::scale::Scale;
use super::span::{RuleNumber, Span};
use crate::base::budget::{Lease, Monitor};
use crate::base::error::Halt;
use crate::engine::kernel::Simd;
use crate::engine::store::Store;
use crate::rule::Rule;
use std::sync::Arc;

/// A guest moves in after one unit of work for so many records. The lookups that it has paid for
/// by then take about as long as the move.
const RECORDS_FOR_WORK: usize = 2;

struct Known {
    rule: Rule,
    base: Arc<Base>,
    /// Since it was last the resident.
    work_as_guest: u64,
    _room_for_base: Lease,
}

impl Known {
    fn new(rule: &Rule, scale: &Scale, simd: Simd, room: Lease) -> Self {
        Self {
            rule: rule.clone(),
            base: Base::new(rule, scale.clone(), simd).into(),
            work_as_guest: 0,
            _room_for_base: room,
        }
    }
}

/// The rules that the store may have results for, by their numbers.
pub(super) struct Rules {
    known: Vec<Known>,
    running: RuleNumber,
    /// `None` while the store has no results at all.
    resident: Option<RuleNumber>,
    simd: Simd,
}

impl Rules {
    /// Knows only Life, which is running. The store must have no results.
    pub fn new(monitor: &Monitor, simd: Simd) -> Self {
        let life = Known::new(&Rule::default(), &Scale::PLAIN, simd, monitor.lease());
        Self { known: vec![life], running: RuleNumber(0), resident: None, simd }
    }

    /// Makes `rule` the one that runs; false if it is new and there is no number left for it.
    pub fn choose(&mut self, rule: &Rule, scale: &Scale, monitor: &Monitor) -> Result<bool, Halt> {
        let is_it = |known: &Known| known.base.scale == *scale && known.rule.steps_like(rule);
        let number = self.known.iter().position(is_it).unwrap_or(self.known.len());
        if number == RuleNumber::COUNT {
            return Ok(false);
        }
        if number == self.known.len() {
            let mut room = monitor.lease();
            room.resize(Base::bytes(rule))?;
            self.known.push(Known::new(rule, scale, self.simd, room));
        }
        self.running = RuleNumber(number);
        Ok(true)
    }

    /// The number of the running rule.
    #[inline]
    pub fn number(&self) -> RuleNumber {
        self.running
    }

    /// The running rule, or one that steps like it.
    pub fn rule(&self) -> &Rule {
        &self.known[self.running.0].rule
    }

    /// The bottom of the recursion for the running rule.
    pub fn base(&self) -> Arc<Base> {
        self.known[self.running.0].base.clone()
    }

    #[inline]
    pub fn is_resident(&self) -> bool {
        self.resident == Some(self.running)
    }

    /// The store has forgotten every result, so only the running rule is worth keeping.
    pub fn vacate(&mut self) {
        self.known = vec![self.known.swap_remove(self.running.0)];
        self.running = RuleNumber(0);
        self.resident = None;
    }

    /// Counts the work of a guest's next pass, and moves it in if that is due. This may happen
    /// within a step: the questions that are open are memos, and are answered as such.
    #[cold]
    pub fn count_as_guest(&mut self, store: &mut Store, work: u64) -> Result<(), Halt> {
        let guest = &mut self.known[self.running.0];
        guest.work_as_guest += work;
        if let Some(resident) = self.resident {
            if guest.work_as_guest < ((store.nodes.len() + store.memos.len()) / RECORDS_FOR_WORK) as u64 {
                return Ok(());
            }
            let [leaving, entering] = [resident, self.running].map(|rule| Span::FULL.memo_step(rule, false));
            store.exchange_results(leaving, entering)?;
        }
        guest.work_as_guest = 0;
        self.resident = Some(self.running);
        Ok(())
    }
}
