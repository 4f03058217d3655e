//! Making room for work that does not fit in memory at the first attempt.

use super::Space;
use crate::base::budget::Lease;
use crate::base::error::{Error, Fault, Halt};
use crate::engine::store::{Keep, Store};
use crate::engine::tree::{Held, Tree};

/// A share of a space's memory limit, for data that its user keeps. Dropping it gives it back.
#[derive(Debug)]
pub struct Reservation(Lease);

impl Reservation {
    /// Its size.
    pub fn bytes(&self) -> usize {
        self.0.bytes()
    }
}

impl Space {
    /// Sets `bytes` of the memory limit aside, so that one limit can bound a whole program.
    pub fn reserve(&mut self, bytes: usize) -> Result<Reservation, Error> {
        let mut reservation = Reservation(self.store.monitor.lease());
        self.resize(&mut reservation, bytes).map(|()| reservation)
    }

    /// Changes the size of a reservation. Shrinking it never fails.
    pub fn resize(&mut self, reservation: &mut Reservation, bytes: usize) -> Result<(), Error> {
        self.with_room(|_| reservation.0.resize(bytes))
    }

    /// Runs `work` on the store, freeing more and more memory for as long as it does not fit.
    /// Any tree that it starts from must be [`Held`].
    pub(crate) fn with_room<T, E: Into<Fault>>(
        &mut self,
        mut work: impl FnMut(&mut Store) -> Result<T, E>,
    ) -> Result<T, Error> {
        let mut remedies = [Keep::ResultsOnly, Keep::Nothing].into_iter();
        loop {
            match (work(&mut self.store).map_err(Into::into), remedies.next()) {
                (Err(Fault::Halt(Halt::Full)), Some(keep)) => self.free(keep)?,
                (result, _) => return result.map_err(|fault| self.explain(fault)),
            }
        }
    }

    /// As [`Self::with_room`], for work that makes a tree.
    pub(crate) fn build(&mut self, mut work: impl FnMut(&mut Store) -> Result<Tree, Halt>) -> Result<Held, Error> {
        self.with_room(|store| work(store).map(|tree| Held::new(store, tree)))
    }

    /// Collects whatever no pattern needs, but for what `keep` says.
    pub(crate) fn free(&mut self, keep: Keep) -> Result<(), Error> {
        if keep == Keep::Nothing {
            self.momentum = None;
            self.last_cycle = None;
            self.last_marks = None;
            self.engine.forget(&mut self.store);
        }
        self.store.collect(keep, &mut ()).map_err(|halt| self.explain(halt))
    }

    /// Whether more than one in `parts` of the memory is in use.
    pub(crate) fn uses_more_than_one_in(&self, parts: usize) -> bool {
        self.store.monitor.memory() > self.store.monitor.limit() / parts
    }

    pub(crate) fn explain(&self, fault: impl Into<Fault>) -> Error {
        self.store.monitor.explain(fault)
    }
}
