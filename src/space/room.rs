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
        let mut reservation = Reservation(self.engine.store.monitor.lease());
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
        work: impl FnMut(&mut Store) -> Result<T, E>,
    ) -> Result<T, Error> {
        self.engine.with_room(work)
    }

    /// As [`Self::with_room`], for work that makes a tree.
    pub(crate) fn build(&mut self, work: impl FnMut(&mut Store) -> Result<Tree, Halt>) -> Result<Held, Error> {
        self.engine.build(work)
    }

    /// Frees all the memory that no pattern needs, which forgets every result.
    pub(crate) fn free_all(&mut self) -> Result<(), Error> {
        self.engine.free(Keep::Nothing)
    }

    /// Whether more than one in `parts` of the memory is in use.
    pub(crate) fn uses_more_than_one_in(&self, parts: usize) -> bool {
        self.engine.store.monitor.memory() > self.engine.store.monitor.limit() / parts
    }

    pub(crate) fn explain(&self, fault: impl Into<Fault>) -> Error {
        self.engine.store.monitor.explain(fault)
    }
}
