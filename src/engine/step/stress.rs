//! For tests: collections, stops and panics at every place where they could happen.

use super::stack::Stack;
use crate::base::error::Halt;
use crate::engine::kernel::Lattice;
use crate::engine::store::{Keep, Store};

#[derive(Default)]
pub(crate) struct Stress {
    /// Collect before every pass, keeping this.
    pub collect: Option<Keep>,
    /// Stop after this many more passes.
    pub stop_after: Option<u32>,
    /// Panic in place of that stop.
    pub panics: bool,
    /// Take every stride on one of these, whatever that costs.
    pub lattices: &'static [Lattice],
    /// Look for tiles to lift before any work is done, however small they are.
    pub lifts_eagerly: bool,
}

impl Stress {
    pub(super) fn interfere(&mut self, store: &mut Store, stack: &mut Stack) -> Result<(), Halt> {
        if let Some(passes) = self.stop_after {
            self.stop_after = passes.checked_sub(1);
            if passes == 0 {
                assert!(!self.panics, "a panic that the test asked for");
                store.monitor.stop();
            }
        }
        self.collect.map_or(Ok(()), |keep| store.collect(keep, stack))
    }
}
