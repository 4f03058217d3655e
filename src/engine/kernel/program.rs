//! Turns a [`Circuit`] into instructions for a machine with one accumulator.
//!
//! Running a gate costs its loads and its store rather than its logic. So gates are merged while
//! they read at most three signals, and a value that only the next gate reads is never stored.

use super::circuit::{CELL, Circuit, INPUTS, SUM};
use crate::base::geometry::Transform;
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

impl Instruction {
    /// Computes a function, with the input that is already in the accumulator as its first.
    fn new(function: &Function, in_accumulator: Option<usize>, memory: &Memory, store: Option<u32>) -> Self {
        let mut inputs = function.inputs.clone();
        let held = inputs.iter().position(|&input| Some(input) == in_accumulator);
        if let Some(at) = held {
            inputs[..=at].rotate_right(1);
        }
        // A function of fewer than three signals repeats its last, and its table ignores the copies.
        let last = inputs.len() - 1;
        let [first, second, third] = [0, 1, 2].map(|at: usize| memory.places[inputs[at.min(last)]] as u32);
        let table = function.evaluate(|input| column(&inputs, input));
        Self { load: held.is_none().then_some(first), table, operands: [second, third], store }
    }
}

/// Where each signal is kept.
struct Memory {
    /// A signal that is never stored has the cell's place, which is safe to read and ignore.
    places: Vec<usize>,
    /// The blocks in use: the inputs', then those of stored results.
    blocks: usize,
}

impl Memory {
    fn new(signals: usize, reads: Reads) -> Self {
        let first_place = |signal: usize| match signal {
            ..SUM if reads == Reads::Mirrored => {
                let (column, row) = (signal % 3, signal / 3);
                let middle_row = place(3 + column);
                middle_row + row - 1
            }
            ..INPUTS => place(signal),
            _ => place(CELL),
        };
        Self { places: (0..signals).map(first_place).collect(), blocks: INPUTS }
    }

    /// Gives a signal a block of its own.
    fn allot(&mut self, signal: usize) -> u32 {
        self.places[signal] = place(self.blocks);
        self.blocks += 1;
        self.places[signal] as u32
    }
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
    /// Whether it needs the highest bit of the sum.
    pub reads_eights: bool,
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
        let functions = merge_gates(circuit);
        let order = needed_signals(&functions, circuit.output);
        let is_read_by =
            |signal: usize, readers: &[usize]| readers.iter().any(|&reader| functions[reader].inputs.contains(&signal));
        let reads_a_neighbour = (0..SUM).any(|cell| cell != CELL && is_read_by(cell, &order));
        let reads = if reads_a_neighbour { neighbours } else { Reads::Sum };

        let mut memory = Memory::new(functions.len(), reads);
        let mut instructions = Vec::new();
        let mut in_accumulator = None;
        for (step, &signal) in order.iter().enumerate() {
            // The next instruction finds the result in the accumulator. Only later ones need it stored.
            let after_next = order.get(step + 2..).unwrap_or_default();
            let store = is_read_by(signal, after_next).then(|| memory.allot(signal));
            instructions.push(Instruction::new(&functions[signal], in_accumulator, &memory, store));
            in_accumulator = Some(signal);
        }
        Self { instructions, reads, reads_eights: is_read_by(SUM + 3, &order), memory: memory.blocks * STRIDE }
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
    /// The same function with the input `signal` replaced by its definition, if that leaves at
    /// most three inputs.
    fn absorbing(&self, signal: usize, definition: &Function) -> Option<Self> {
        let others = self.inputs.iter().filter(|&&input| input != signal);
        let inputs = distinct(others.chain(&definition.inputs).copied());
        if inputs.len() > 3 {
            return None;
        }
        let value = |input: usize| column(&inputs, input);
        let table = self.evaluate(|input| if input == signal { definition.evaluate(value) } else { value(input) });
        Some(Self { inputs, table })
    }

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

/// Each signal as a function of earlier ones. A gate absorbs those that feed it, the latest first.
fn merge_gates(circuit: &Circuit) -> Vec<Function> {
    let mut functions: Vec<Function> = (0..INPUTS).map(|input| Function { inputs: vec![input], table: 0xf0 }).collect();
    for gate in &circuit.gates {
        let inputs = distinct(gate.inputs().into_iter());
        let table = gate.apply(|input| column(&inputs, input).into()) as u8;
        let mut function = Function { inputs: inputs.clone(), table };
        for &input in inputs.iter().rev() {
            function = function.absorbing(input, &functions[input]).unwrap_or(function);
        }
        functions.push(function);
    }
    functions
}

/// The signals to compute for the output, each after those that it reads.
fn needed_signals(functions: &[Function], output: usize) -> Vec<usize> {
    let mut needed = vec![false; functions.len()];
    needed[output] = true;
    for signal in (INPUTS..functions.len()).rev() {
        if needed[signal] {
            functions[signal].inputs.iter().for_each(|&input| needed[input] = true);
        }
    }
    // An input is computed only if it is the output, which has to reach the accumulator.
    (0..functions.len()).filter(|&signal| signal == output || (needed[signal] && signal >= INPUTS)).collect()
}
