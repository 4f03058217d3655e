//! Compiles any rule's table into a small circuit of bitwise gates.
//!
//! A signal is a function of the neighbourhood, held as its set of 512 answers. The inputs are
//! the nine cells and the four bits of their sum, so a totalistic rule needs only a few gates.
//! The rest is a decision diagram that, wherever the path so far leaves few neighbourhoods
//! possible, reuses any signal that happens to agree on those.

use crate::rule::Table;
use std::array::from_fn;

/// The signal of the cell itself. Signals 0 to 8 are the cells, by their bit in a [`Table`].
pub(super) const CELL: usize = 4;
/// The first of the four bits of the sum of the nine cells, lowest first.
pub(super) const SUM: usize = 9;
pub(super) const ZERO: usize = 13;
pub(super) const ONE: usize = 14;
/// The number of signals that are not gates.
pub(super) const INPUTS: usize = 15;

/// A gate, by the signals it reads. Gate `i` drives signal `INPUTS + i`.
#[derive(Clone, Copy, Debug)]
pub(super) enum Gate {
    And(usize, usize),
    AndNot(usize, usize),
    Or(usize, usize),
    Xor(usize, usize),
    /// The second where the first is set, and otherwise the third.
    Select(usize, usize, usize),
}

#[derive(Debug)]
pub(super) struct Circuit {
    pub gates: Vec<Gate>,
    pub output: usize,
    /// Whether any gate reads a single neighbour, rather than the sum.
    pub reads_neighbours: bool,
}

impl Circuit {
    /// The smallest of the circuits that a few orders of decisions give.
    pub fn compile(table: &Table) -> Self {
        let around = [7, 3, 1, 5, 8, 6, 0, 2];
        let orders = [
            [&[12, 11, 10, 9, CELL][..], &around].concat(),
            [&[9, 10, 11, 12, CELL][..], &around].concat(),
            [&[10, 9, 11, CELL, 12][..], &around].concat(),
            [&[11, 9, CELL, 10, 12][..], &around].concat(),
            [&[CELL, 11, 10, 9, 12][..], &around].concat(),
            vec![CELL, 8, 7, 6, 3, 0, 1, 2, 5],
        ];
        let wanted = Answers::from_fn(|cells| table.next(cells));
        let circuits = orders.iter().map(|order| Builder::new(wanted).finish(order));
        circuits.min_by_key(Self::cost).expect("there are orders")
    }

    fn cost(&self) -> usize {
        let gates = self.gates.iter().map(|gate| if matches!(gate, Gate::Select(..)) { 3 } else { 2 });
        gates.sum::<usize>() + 12 * usize::from(self.reads_neighbours)
    }
}

/// One bit for each neighbourhood.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Answers([u64; 8]);

impl Answers {
    fn from_fn(answer: impl Fn(u16) -> bool) -> Self {
        Self(from_fn(|word| (0..64).map(|bit| u64::from(answer(word as u16 * 64 + bit)) << bit).sum()))
    }
}

struct Builder {
    wanted: Answers,
    signals: Vec<Answers>,
    gates: Vec<Gate>,
}

impl Builder {
    /// How many of the newest signals are tried in pairs; it keeps a random MAP's compile time
    /// to milliseconds.
    const PAIRED: usize = 24;

    fn new(wanted: Answers) -> Self {
        let cells = (0..9).map(|bit| Answers::from_fn(|cells| cells >> bit & 1 == 1));
        let sum = (0..4).map(|bit| Answers::from_fn(|cells| cells.count_ones() >> bit & 1 == 1));
        let signals = cells.chain(sum).chain([Answers([0; 8]), Answers([!0; 8])]).collect();
        Self { wanted, signals, gates: Vec::new() }
    }

    fn finish(mut self, order: &[usize]) -> Circuit {
        let output = self.build(self.signals[ONE], order);
        let is_neighbour = |signal: usize| signal < SUM && signal != CELL;
        let reads_neighbours = is_neighbour(output)
            || self.gates.iter().any(|gate| match *gate {
                Gate::And(a, b) | Gate::AndNot(a, b) | Gate::Or(a, b) | Gate::Xor(a, b) => {
                    is_neighbour(a) || is_neighbour(b)
                }
                Gate::Select(a, b, c) => [a, b, c].into_iter().any(is_neighbour),
            });
        Circuit { gates: self.gates, output, reads_neighbours }
    }

    /// A signal that gives the wanted answer on each `possible` neighbourhood.
    fn build(&mut self, possible: Answers, order: &[usize]) -> usize {
        let agrees =
            |answer: &dyn Fn(usize) -> u64| (0..8).all(|w| (answer(w) ^ self.wanted.0[w]) & possible.0[w] == 0);
        // Newest first, so that the neighbours are read only when nothing else will do.
        let count = self.signals.len();
        if let Some(signal) =
            [ZERO, ONE].into_iter().chain((0..count).rev()).find(|&s| agrees(&|w| self.signals[s].0[w]))
        {
            return signal;
        }
        let newest = count.saturating_sub(Self::PAIRED).max(INPUTS);
        let candidates = || (newest..count).chain((0..INPUTS).rev());
        let mut single_gates = candidates().flat_map(|a| {
            candidates().flat_map(move |b| [Gate::And(a, b), Gate::AndNot(a, b), Gate::Or(a, b), Gate::Xor(a, b)])
        });
        if let Some(gate) = single_gates.find(|&gate| agrees(&|w| self.word(gate, w))) {
            return self.push(gate);
        }

        // Each order decides all nine cells, after which one neighbourhood is left and a
        // constant agrees.
        let (by, rest) = (order[0], &order[1..]);
        let part = |flip: u64| Answers(from_fn(|w| possible.0[w] & (self.signals[by].0[w] ^ flip)));
        let (set, clear) = (part(0), part(!0));
        if set == possible || clear == possible {
            return self.build(possible, rest);
        }
        let gate = match (self.build(set, rest), self.build(clear, rest)) {
            (same, other) if same == other => return same,
            (if_set, ZERO) => Gate::And(by, if_set),
            (ZERO, if_clear) => Gate::AndNot(if_clear, by),
            (ONE, if_clear) => Gate::Or(by, if_clear),
            (if_set, if_clear) => Gate::Select(by, if_set, if_clear),
        };
        self.push(gate)
    }

    fn word(&self, gate: Gate, word: usize) -> u64 {
        let of = |signal: usize| self.signals[signal].0[word];
        match gate {
            Gate::And(a, b) => of(a) & of(b),
            Gate::AndNot(a, b) => of(a) & !of(b),
            Gate::Or(a, b) => of(a) | of(b),
            Gate::Xor(a, b) => of(a) ^ of(b),
            Gate::Select(by, a, b) => (of(by) & of(a)) | (!of(by) & of(b)),
        }
    }

    fn push(&mut self, gate: Gate) -> usize {
        self.signals.push(Answers(from_fn(|word| self.word(gate, word))));
        self.gates.push(gate);
        self.signals.len() - 1
    }
}
