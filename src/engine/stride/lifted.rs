//! An [`Automaton`] on tiles as a medium to run in.

use super::runner::{Medium, advance_by};
use crate::base::error::Halt;
use crate::engine::lift::{Automaton, Obstacle};
use crate::engine::step::{Recursion, Scale};
use crate::engine::store::{Keep, Store};
use crate::engine::tree::Held;
use crate::rule::Rule;
use num_bigint::BigUint;
use std::sync::Arc;

#[derive(Clone)]
pub(super) struct Lifted {
    pub automaton: Arc<Automaton>,
    /// In generations.
    pub period: u64,
}

impl Lifted {
    pub fn has_failed(&self) -> bool {
        self.automaton.take_obstacle() == Some(Obstacle::Failure)
    }
}

impl Medium for Lifted {
    fn scale(&self) -> Scale {
        Scale::Tiles { rule: Arc::<Automaton>::downgrade(&self.automaton), full_step: self.automaton.full_step() }
    }

    fn tick(&self) -> u64 {
        self.period
    }

    fn enter(&mut self, store: &mut Store, _: &mut Recursion, plain: &Held) -> Result<Held, Halt> {
        let states = store.retrying(Keep::ResultsOnly, |store| self.automaton.lift(store, plain.tree()))?;
        Ok(Held::new(store, states))
    }

    fn leave(&mut self, store: &mut Store, _: &mut Recursion, states: &Held) -> Result<Held, Halt> {
        let plain = store.retrying(Keep::ResultsOnly, |store| self.automaton.lower(store, states.tree()))?;
        Ok(Held::new(store, plain))
    }

    /// Where the automaton meets a new window, this steps to just that time, lets it learn from the
    /// whole pattern there, and starts again. The results that were found on the way are all kept.
    fn advance(
        &self,
        store: &mut Store,
        recursion: &mut Recursion,
        rule: &Rule,
        states: Held,
        count: &BigUint,
    ) -> Result<Held, Halt> {
        let (way, mut times_to_learn) = ((rule, &self.scale()), Vec::new());
        loop {
            match advance_by(store, recursion, way, states.clone(), times_to_learn.last().unwrap_or(count)) {
                Ok(later) if times_to_learn.pop().is_some() => {
                    // The window was met in some period of one full step of four leaves.
                    for periods in 0..self.automaton.full_step() {
                        let example = advance_by(store, recursion, way, later.clone(), &periods.into())?;
                        store.retrying(Keep::ResultsOnly, |store| self.automaton.learn(store, example.tree()))?;
                    }
                }
                Err(Halt::Spent) if self.automaton.take_obstacle() == Some(Obstacle::NewWindow) => {
                    times_to_learn.push(recursion.cut_short_at.clone());
                }
                outcome => return outcome,
            }
        }
    }
}
