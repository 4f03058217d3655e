//! One generation of any rule on folded rows, by running its [`Circuit`].

use super::circuit::{CELL, Circuit, Gate, INPUTS, ONE, SUM};
use super::kernel::Rows;
use super::vector::Vector;

/// Each gate runs on this many rows at a time, which spreads the cost of decoding it.
const BLOCK: usize = 8;

/// The value of each signal, on one block of rows.
pub(super) struct Signals<V>(Vec<[V; BLOCK]>);

impl<V: Vector> Signals<V> {
    #[inline(always)]
    pub fn new(zero: V, circuits: &[Circuit]) -> Self {
        let gates = circuits.iter().map(|circuit| circuit.gates.len()).max().unwrap_or(0);
        let mut signals = vec![[zero; BLOCK]; INPUTS + gates];
        signals[ONE] = [!zero; BLOCK];
        Self(signals)
    }

    /// Steps at least the first `reach` folded rows, in place.
    #[inline(always)]
    pub fn generation(&mut self, circuit: &Circuit, rows: &mut Rows<V>, reach: usize) {
        let mut inner = rows[0].swap_halves();
        for start in (0..reach.min(32).div_ceil(BLOCK)).map(|block| block * BLOCK) {
            let block = rows[start..].first_chunk().expect("a spare row follows the last block");
            self.read_inputs(inner, block, circuit.reads_neighbours);
            inner = block[BLOCK - 1];
            for (index, gate) in circuit.gates.iter().enumerate() {
                self.run(*gate, INPUTS + index);
            }
            rows[start..start + BLOCK].copy_from_slice(&self.0[circuit.output]);
        }
    }

    /// `block` ends with the row beyond it, and `inner` is the row before it.
    #[inline(always)]
    fn read_inputs(&mut self, mut inner: V, block: &[V; BLOCK + 1], neighbours: bool) {
        let inputs = &mut self.0[..INPUTS];
        let (mut before, mut here) = (inner.row_sum(), block[0].row_sum());
        for r in 0..BLOCK {
            let after = block[r + 1].row_sum();
            let (ones, carry) = before.0.add(here.0, after.0);
            let (twos, fours) = before.1.add(here.1, after.1);
            inputs[CELL][r] = block[r];
            inputs[SUM][r] = ones;
            inputs[SUM + 1][r] = twos ^ carry;
            inputs[SUM + 2][r] = fours ^ (twos & carry);
            inputs[SUM + 3][r] = fours & (twos & carry);
            (before, here) = (here, after);
        }
        if neighbours {
            for r in 0..BLOCK {
                let (north, south) = (block[r + 1].with_lower(inner), inner.with_lower(block[r + 1]));
                for (first, row) in [(0, south), (3, block[r]), (6, north)] {
                    inputs[first][r] = row.east();
                    inputs[first + 1][r] = row;
                    inputs[first + 2][r] = row.west();
                }
                inner = block[r];
            }
        }
    }

    #[inline(always)]
    fn run(&mut self, gate: Gate, output: usize) {
        let (known, rest) = self.0.split_at_mut(output);
        // Closures would not inherit the caller's vector instructions, hence the macro.
        macro_rules! each_row {
            (|$($input:ident),+| $value:expr) => {{
                $(let $input = &known[$input];)+
                for (r, out) in rest[0].iter_mut().enumerate() {
                    $(let $input = $input[r];)+
                    *out = $value;
                }
            }};
        }
        match gate {
            Gate::And(a, b) => each_row!(|a, b| a & b),
            Gate::AndNot(a, b) => each_row!(|a, b| a & !b),
            Gate::Or(a, b) => each_row!(|a, b| a | b),
            Gate::Xor(a, b) => each_row!(|a, b| a ^ b),
            Gate::Select(by, a, b) => each_row!(|by, a, b| (by & a) | (!by & b)),
        }
    }
}
