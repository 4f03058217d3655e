//! A [`Lattice`] as a medium to run in.

use super::Snapshot;
use super::runner::Medium;
use crate::base::budget::Monitor;
use crate::base::error::Halt;
use crate::engine::kernel::Lattice;
use crate::engine::step::{Recursion, Scale};
use crate::engine::store::{Keep, Store};
use crate::engine::tree::{Held, Recutter};

pub(super) struct Scaled {
    pub lattice: Lattice,
    there: Recutter,
    back: Recutter,
}

impl Scaled {
    pub fn new(monitor: &Monitor, lattice: Lattice) -> Self {
        let there = Recutter::new(monitor, Lattice::Plain, lattice);
        Self { lattice, there, back: Recutter::new(monitor, lattice, Lattice::Plain) }
    }
}

impl Medium for Scaled {
    fn scale(&self) -> Scale {
        Scale::Cells(self.lattice)
    }

    fn tick(&self) -> u64 {
        1
    }

    fn enter(&mut self, store: &mut Store, recursion: &mut Recursion, plain: &Snapshot) -> Result<Held, Halt> {
        recut(&mut self.there, store, recursion, &plain.cells)
    }

    fn leave(&mut self, store: &mut Store, recursion: &mut Recursion, cells: &Held) -> Result<Held, Halt> {
        recut(&mut self.back, store, recursion, cells)
    }
}

fn recut(recutter: &mut Recutter, store: &mut Store, recursion: &mut Recursion, cells: &Held) -> Result<Held, Halt> {
    let cut = |store: &mut Store| recutter.recut(store, cells.tree(), &mut recursion.work, recursion.work_limit);
    let tree = store.retrying(Keep::ResultsOnly, cut)?;
    Ok(Held::new(store, tree))
}
