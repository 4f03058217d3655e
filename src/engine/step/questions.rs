//! What a pass has asked of the level below.
//!
//! A question is named by its *ticket*: the square itself, or a memo if the square's own record
//! has no room for the answer. Whoever asks it first *claims* it, which puts it in one batch of
//! the level below. Every slot that needs its answer *waits* for that batch.

use crate::engine::kernel::bits;
use crate::engine::store::{Id, Store};

#[derive(Default)]
pub(super) struct Questions {
    pub waits: Vec<Wait>,
    /// Claims about one layer.
    pub claims: Vec<Id>,
    /// Claims about two layers. Each is there twice, as it will be two tasks.
    pub paired_claims: Vec<Id>,
}

/// How many of each there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Counts {
    pub waits: usize,
    pub claims: usize,
    pub paired_claims: usize,
}

impl Questions {
    #[inline]
    pub fn counts(&self) -> Counts {
        Counts { waits: self.waits.len(), claims: self.claims.len(), paired_claims: self.paired_claims.len() }
    }

    /// Takes over those of another thread.
    pub fn append(&mut self, other: &mut Self) {
        self.waits.append(&mut other.waits);
        self.claims.append(&mut other.claims);
        self.paired_claims.append(&mut other.paired_claims);
    }

    /// Exchanges tickets for answers, in the slots of the waits from `first` on.
    #[inline]
    pub fn deliver(&mut self, first: usize, store: &Store, slots: &mut [Id]) {
        let (nodes, memos) = (store.nodes.records(), store.memos.records());
        for wait in &self.waits[first..] {
            for number in bits(wait.slots) {
                let slot = &mut slots[(wait.first_slot + number) as usize];
                *slot = if slot.is_memo() {
                    memos.get(*slot).value.result(wait.layer.into())
                } else {
                    nodes.get(*slot).value.result(0)
                };
                debug_assert!(slot.is_known());
            }
        }
        self.waits.truncate(first);
    }
}

/// Slots that hold tickets, among 64 in a row.
#[derive(Clone, Copy)]
pub(super) struct Wait {
    /// The number of the first of the 64 within its batch.
    pub first_slot: u32,
    /// A bit for each that waits.
    pub slots: u64,
    /// Which of the ticket's answers they want.
    pub layer: u8,
}
