//! Turns a [`Circuit`] into instructions for a machine with one accumulator.
//!
//! Running a gate costs its loads and its store rather than its logic. So gates are merged while
//! they read at most three signals, and a value that only the next gate reads is never stored.

use super::circuit::{CELL, Circuit, INPUTS, SUM};
use crate::geometry::Transform;
use crate::rule::Table;

/// Each instruction runs on this many rows at a time, which spreads the cost of decoding it.
pub(super) const BLOCK: usize = 8;
/// A signal's room in memory: a block, and the row on either side.
pub(super) const STRIDE: usize = BLOCK + 2;

/// Where a signal's block starts, unless it is a neighbour that [`Reads::Mirrored`] covers.
pub(super) const fn place(signal: usize) -> usize {
    signal * STRIDE + 1
}

/// Sets the accumulator to a function of itself and of two blocks in memory.
pub(super) struct Instruction {
    /// A block to put in the accumulator first.
    pub load: Option<u32>,
    /// As for `Vector::ternary`. It is even, as no gate makes anything of three zeros.
    pub table: u8,
    pub operands: [u32; 2],
    /// Where to keep the result for later.
    pub store: Option<u32>,
}

/// What a program needs to know of a cell's neighbours, beyond their sum.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reads {
    Sum,
    /// Each of them, but north and south may be exchanged, so they are the middle row's
    /// signals one row earlier and later.
    Mirrored,
    Each,
}

/// Leaves the next state in the accumulator.
pub(super) struct Program {
    pub instructions: Vec<Instruction>,
    pub reads: Reads,
    /// The rows of memory that it uses.
    pub memory: usize,
}

impl Program {
    /// The shortest program that the table's circuits give.
    pub fn compile(table: &Table) -> Self {
        let neighbours = if table.is_symmetric(Transform::FlipY) { Reads::Mirrored } else { Reads::Each };
        let programs = Circuit::candidates(table).map(|circuit| Self::new(&circuit, neighbours));
        programs.min_by_key(Self::cost).expect("there are candidates")
    }

    fn new(circuit: &Circuit, neighbours: Reads) -> Self {
        let (functions, order) = merge(circuit);
        let inputs = || order.iter().flat_map(|&signal| &functions[signal].inputs);
        let reads = if inputs().any(|&input| input < SUM && input != CELL) { neighbours } else { Reads::Sum };
        let mut places: Vec<usize> = (0..functions.len()).map(place).collect();
        if reads == Reads::Mirrored {
            (0..SUM).for_each(|cell| places[cell] = place(3 + cell % 3) + cell / 3 - 1);
        }
        let (mut instructions, mut signals, mut held) = (Vec::new(), INPUTS, None);
        for (step, &signal) in order.iter().enumerate() {
            let function = &functions[signal];
            let mut inputs = function.inputs.clone();
            inputs.sort_by_key(|&input| Some(input) != held);
            let padded = |index: usize| places[inputs[index.min(inputs.len() - 1)]] as u32;
            let (load, operands) = ((Some(inputs[0]) != held).then(|| padded(0)), [padded(1), padded(2)]);
            // The next gate finds it in the accumulator, and ignores whatever pads its operands.
            let is_kept = order.iter().skip(step + 2).any(|&later| functions[later].inputs.contains(&signal));
            places[signal] = place(if is_kept { signals } else { CELL });
            signals += usize::from(is_kept);
            let table = function.evaluate(|input| column(&inputs, input));
            instructions.push(Instruction { load, table, operands, store: is_kept.then_some(places[signal] as u32) });
            held = Some(signal);
        }
        Self { instructions, reads, memory: signals * STRIDE }
    }

    /// Roughly the loads and stores for each row.
    fn cost(&self) -> usize {
        let moves = |step: &Instruction| 2 + usize::from(step.load.is_some()) + 2 * usize::from(step.store.is_some());
        self.instructions.iter().map(moves).sum::<usize>() + if self.reads == Reads::Sum { 0 } else { 12 }
    }
}

/// A function of one to three distinct signals.
struct Function {
    inputs: Vec<usize>,
    table: u8,
}

impl Function {
    /// Its value in eight cases at once, given each input's.
    fn evaluate(&self, value: impl Fn(usize) -> u8) -> u8 {
        let row =
            |case: u8| (0..).zip(&self.inputs).map(|(at, &input)| (value(input) >> case & 1) << (2 - at)).sum::<u8>();
        (0..8).map(|case| (self.table >> row(case) & 1) << case).sum()
    }
}

/// The truth table of one of a function's inputs.
fn column(inputs: &[usize], input: usize) -> u8 {
    [0xf0, 0xcc, 0xaa][inputs.iter().position(|&other| other == input).expect("it is an input")]
}

fn distinct(signals: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut signals: Vec<usize> = signals.collect();
    signals.sort_unstable();
    signals.dedup();
    signals
}

/// Each signal as a function of earlier ones, and those that the output needs, in order.
fn merge(circuit: &Circuit) -> (Vec<Function>, Vec<usize>) {
    let mut functions: Vec<Function> = (0..INPUTS).map(|input| Function { inputs: vec![input], table: 0xf0 }).collect();
    for gate in &circuit.gates {
        let inputs = distinct(gate.inputs().into_iter());
        let mut function = Function { table: gate.apply(|input| column(&inputs, input).into()) as u8, inputs };
        for absorbed in function.inputs.clone().into_iter().rev() {
            let inner = &functions[absorbed];
            let others = function.inputs.iter().filter(|&&input| input != absorbed);
            let inputs = distinct(others.chain(&inner.inputs).copied());
            if inputs.len() <= 3 {
                let value = |input: usize| column(&inputs, input);
                let table =
                    function.evaluate(|input| if input == absorbed { inner.evaluate(value) } else { value(input) });
                function = Function { inputs, table };
            }
        }
        functions.push(function);
    }
    let mut needed = vec![false; functions.len()];
    needed[circuit.output] = true;
    let mut order = Vec::new();
    for signal in (0..functions.len()).rev() {
        if needed[signal] && (signal >= INPUTS || signal == circuit.output) {
            functions[signal].inputs.iter().for_each(|&input| needed[input] = true);
            order.insert(0, signal);
        }
    }
    (functions, order)
}
