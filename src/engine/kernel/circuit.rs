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

impl Gate {
    pub fn inputs(self) -> [usize; 3] {
        match self {
            Self::And(a, b) | Self::AndNot(a, b) | Self::Or(a, b) | Self::Xor(a, b) => [a, b, b],
            Self::Select(by, a, b) => [by, a, b],
        }
    }

    /// Its value in 64 cases at once, given each input's.
    #[inline]
    pub fn apply(self, of: impl Fn(usize) -> u64) -> u64 {
        match self {
            Self::And(a, b) => of(a) & of(b),
            Self::AndNot(a, b) => of(a) & !of(b),
            Self::Or(a, b) => of(a) | of(b),
            Self::Xor(a, b) => of(a) ^ of(b),
            Self::Select(by, a, b) => (of(by) & of(a)) | (!of(by) & of(b)),
        }
    }
}

pub(super) struct Circuit {
    pub gates: Vec<Gate>,
    pub output: usize,
}

impl Circuit {
    /// The circuits that a few orders of decisions give.
    pub fn candidates(table: &Table) -> impl Iterator<Item = Self> {
        let around = [7, 3, 1, 5, 8, 6, 0, 2];
        let orders = [
            [&[12, 11, 10, 9, CELL][..], &around].concat(),
            [&[9, 10, 11, 12, CELL][..], &around].concat(),
            [&[10, 9, 11, CELL, 12][..], &around].concat(),
            [&[11, 9, CELL, 10, 12][..], &around].concat(),
            [&[CELL, 11, 10, 9, 12][..], &around].concat(),
            vec![CELL, 8, 7, 6, 3, 0, 1, 2, 5],
        ];
        let blank = Builder::new(Answers::from_fn(|cells| table.next(cells)));
        orders.into_iter().map(move |order| {
            let mut builder = blank.clone();
            let output = builder.build(builder.signals[ONE], &order);
            Self { gates: builder.gates, output }
        })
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

#[derive(Clone)]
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

    /// A signal that gives the wanted answer on each `possible` neighbourhood.
    fn build(&mut self, possible: Answers, order: &[usize]) -> usize {
        // Newest first, so that the neighbours are read only when nothing else will do.
        let count = self.signals.len();
        if let Some(signal) =
            [ZERO, ONE].into_iter().chain((0..count).rev()).find(|&s| self.agrees(&possible, |w| self.signals[s].0[w]))
        {
            return signal;
        }
        if let Some(gate) = self.single_gate(&possible) {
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

    /// A gate on two signals that gives the wanted answer on each `possible` neighbourhood.
    fn single_gate(&self, possible: &Answers) -> Option<Gate> {
        // Pairs are many, so they are first tried on a sample that fits one word: from each word,
        // the neighbourhoods whose bits no earlier word has taken.
        let mut taken = 0;
        let masks: [u64; 8] = from_fn(|w| {
            let mask = possible.0[w].rotate_left(9 * w as u32) & !taken;
            taken |= mask;
            mask
        });
        let sample = |answers: &Answers| (0..8).map(|w| answers.0[w].rotate_left(9 * w as u32) & masks[w]).sum::<u64>();
        let count = self.signals.len();
        let candidates = (count.saturating_sub(Self::PAIRED).max(INPUTS)..count).chain((0..INPUTS).rev());
        let samples: Vec<(usize, u64)> = candidates.map(|signal| (signal, sample(&self.signals[signal]))).collect();
        let wanted = sample(&self.wanted);
        samples.iter().find_map(|&(a, x)| {
            let pairs = samples.iter().filter(|&&(_, y)| [x & y, x & !y, x | y, x ^ y].contains(&wanted));
            let mut gates =
                pairs.flat_map(|&(b, _)| [Gate::And(a, b), Gate::AndNot(a, b), Gate::Or(a, b), Gate::Xor(a, b)]);
            gates.find(|&gate| self.agrees(possible, |w| self.word(gate, w)))
        })
    }

    #[inline]
    fn agrees(&self, possible: &Answers, answer: impl Fn(usize) -> u64) -> bool {
        (0..8).all(|w| possible.0[w] == 0 || (answer(w) ^ self.wanted.0[w]) & possible.0[w] == 0)
    }

    #[inline]
    fn word(&self, gate: Gate, word: usize) -> u64 {
        gate.apply(|signal| self.signals[signal].0[word])
    }

    fn push(&mut self, gate: Gate) -> usize {
        self.signals.push(Answers(from_fn(|word| self.word(gate, word))));
        self.gates.push(gate);
        self.signals.len() - 1
    }
}
