//! Changes to all the remembered results at once.

use super::{Id, Memo, Quad, Store, Table};
use crate::base::error::Halt;

impl Store {
    /// Forgets every result.
    pub fn forget_results(&mut self) {
        self.clear_node_results();
        (1..self.nodes.len()).for_each(|position| self.nodes.at(position).value.set_motion(Id::UNKNOWN));
        self.memos.compact(0, |_, _| false);
        self.motions.compact(0, |_, _| false);
    }

    /// Turns the nodes' own results into memos of the step `leaving`, as far as they fit, and gives
    /// the nodes the results of the memos of the step `entering`. After a stop, the nodes are as
    /// they were. No id changes.
    pub fn exchange_results(&mut self, leaving: u32, entering: u32) -> Result<(), Halt> {
        match self.copy_results_to_memos(leaving) {
            Ok(()) | Err(Halt::Full) => {}
            stopped => return stopped,
        }
        self.clear_node_results();
        let memos = (1..self.memos.len()).map(|position| self.memos.at(position));
        for memo in memos.filter(|memo| memo.key.step == entering && memo.value.result(0).is_known()) {
            let node = &self.nodes.get(memo.key.layers[0]).value;
            node.set_result(0, memo.value.result(0));
            node.set_stamp(memo.value.stamp());
        }
        Ok(())
    }

    fn copy_results_to_memos(&mut self, step: u32) -> Result<(), Halt> {
        for position in 1..self.nodes.len() {
            self.monitor.check()?;
            let node = &self.nodes.at(position).value;
            if node.result(0).is_known() {
                let key = Memo { layers: [Table::<Quad>::id(position as u32), Id::EMPTY], step };
                let ticket = self.memos.intern(&key)?;
                let memo = &self.memos.get(ticket).value;
                memo.set_result(0, node.result(0));
                memo.set_result(1, Id::EMPTY);
                memo.touch(node.stamp());
            }
        }
        Ok(())
    }

    fn clear_node_results(&mut self) {
        for results in (1..self.nodes.len()).map(|position| &self.nodes.at(position).value) {
            results.set_result(0, Id::UNKNOWN);
            results.set_stamp(0);
        }
    }
}
