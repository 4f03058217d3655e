//! An [`Automaton`] on tiles as a medium to run in.

use super::Snapshot;
use super::runner::{Medium, advance_by};
use crate::base::error::Halt;
use crate::engine::lift::Automaton;
use crate::engine::step::{Recursion, Scale};
use crate::engine::store::{Keep, Store};
use crate::engine::tree::Held;
use std::sync::Arc;

#[derive(Clone)]
pub(super) struct Lifted {
    pub automaton: Arc<Automaton>,
    /// In generations.
    pub period: u64,
}

impl Medium for Lifted {
    fn scale(&self) -> Scale {
        Scale::Tiles { rule: Arc::<Automaton>::downgrade(&self.automaton), full_step: self.automaton.full_step() }
    }

    fn tick(&self) -> u64 {
        self.period
    }

    fn enter(&mut self, store: &mut Store, recursion: &mut Recursion, plain: &Snapshot) -> Result<Held, Halt> {
        let bare = store.retrying(Keep::ResultsOnly, |store| self.automaton.lift(store, plain.tree()))?;
        let bare = Held::new(store, bare);
        advance_by(store, recursion, (&plain.rule, &self.scale()), bare, &1u32.into())
    }

    fn leave(&mut self, store: &mut Store, _: &mut Recursion, windows: &Held) -> Result<Held, Halt> {
        let plain = store.retrying(Keep::ResultsOnly, |store| self.automaton.lower(store, windows.tree()))?;
        Ok(Held::new(store, plain))
    }
}
