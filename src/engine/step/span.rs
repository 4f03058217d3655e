//! Numbers of generations, as the recursion sees them.
//!
//! A node of level L can be stepped by at most 2^(L-2) generations, its *full* span. Asked for
//! less, it gives its first half either a full span one level down and the second half the
//! rest, or the first half everything. So each level sees just two spans, full and the low bits
//! of the count, and the cost follows the number of digits. Under a rule that reaches further than
//! one cell, a node counts as one of a lower level.

use hashbrown::HashMap;
use num_bigint::BigUint;

/// A count in one word. Small counts stand for themselves; larger ones are interned as their
/// top bit and the rest, as the counts themselves would take quadratic space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Span(u32);

/// Which of the engine's rules a memo is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RuleNumber(pub usize);

impl RuleNumber {
    /// As many as fit between a span and the top bit of a memo's `step`.
    pub const COUNT: usize = (Span::PAIRED >> Span::BITS) as usize;
}

impl Span {
    pub const ZERO: Self = Self(0);
    /// As many generations as the level allows.
    pub const FULL: Self = Self((1 << Self::BITS) - 1);
    /// One generation, starting from an odd one. All other spans start from an even one.
    pub const ODD: Self = Self((1 << Self::BITS) - 2);
    const BITS: u32 = 25;
    const INTERNED: u32 = 1 << (Self::BITS - 1);
    const PAIRED: u32 = 1 << 31;

    /// The `step` of a memo for this span in a rule, of one layer or of two.
    #[inline]
    pub fn memo_step(self, rule: RuleNumber, paired: bool) -> u32 {
        self.0 | (rule.0 as u32) << Self::BITS | if paired { Self::PAIRED } else { 0 }
    }

    /// The generations of a span at the lowest level, where a `full` one has so many.
    #[inline]
    pub fn generations(self, full: u32) -> u32 {
        match self {
            Self::FULL => full,
            Self::ODD => 1,
            Self(count) => count,
        }
    }
}

/// The interned spans.
#[derive(Default)]
pub(super) struct Spans {
    parts: Vec<(u32, Span)>,
    known: HashMap<(u32, Span), Span>,
}

impl Spans {
    /// Whether they take more than so many bytes, or half of the words that there are for them.
    pub fn have_outgrown(&self, bytes: usize) -> bool {
        let held = self.parts.capacity() * size_of::<(u32, Span)>() + self.known.allocation_size();
        held > bytes || self.parts.len() > Span::INTERNED as usize / 2
    }

    pub fn intern(&mut self, count: &BigUint) -> Span {
        let words = (0u32..).zip(count.iter_u64_digits()).filter(|word| word.1 != 0);
        let set_bits =
            words.flat_map(|(index, word)| crate::engine::kernel::bits(word).map(move |bit| index * 64 + bit));
        set_bits.fold(Span::ZERO, |rest, top| {
            if top < Span::INTERNED.ilog2() {
                return Span(rest.0 | 1 << top);
            }
            *self.known.entry((top, rest)).or_insert_with(|| {
                self.parts.push((top, rest));
                Span(Span::INTERNED + self.parts.len() as u32 - 1)
            })
        })
    }

    /// The spans of the two halves of a step at `level`. The first is never zero.
    #[inline]
    pub fn halves(&self, span: Span, level: u32) -> (Span, Span) {
        let (top, rest) = match span {
            Span::FULL => return (span, span),
            Span::ODD => return (span, Span::ZERO),
            Span(count) if count < Span::INTERNED => (count.ilog2(), Span(count ^ 1 << count.ilog2())),
            Span(tag) => self.parts[(tag - Span::INTERNED) as usize],
        };
        if top == level - 3 { (Span::FULL, rest) } else { (span, Span::ZERO) }
    }
}
