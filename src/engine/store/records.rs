//! Ids, and the kinds of record that they name.

use super::region::Zeroed;
use crate::engine::kernel::{Block, Leaf, Motion, SLICES};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// A record in the store. The top bits tell its kind: `0` a node, `11` a memo, and `10` a
/// leaf: `100` an ordinary one, `1010` a sliced one, `1011` a block.
/// Zero is the empty square of every level; any other square has just one level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(transparent)]
pub(crate) struct Id(pub(super) u32);

impl Id {
    pub const EMPTY: Self = Self(0);
    /// In place of a result: nobody has asked for it.
    pub const UNKNOWN: Self = Self(u32::MAX);
    /// In place of a result: it is in some batch.
    pub const PENDING: Self = Self(u32::MAX - 1);

    #[inline]
    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    #[inline]
    pub fn is_known(self) -> bool {
        self < Self::PENDING
    }

    #[inline]
    pub fn is_leaf(self) -> bool {
        self.0 >> 30 == 0b10
    }

    #[inline]
    pub fn is_sliced(self) -> bool {
        self.0 >> 28 == 0b1010
    }

    #[inline]
    pub fn is_block(self) -> bool {
        self.0 >> 28 == 0b1011
    }

    #[inline]
    pub fn is_memo(self) -> bool {
        self.0 >> 30 == 0b11
    }
}

/// The quadrants of a node: north-west, north-east, south-west, south-east.
pub(crate) type Quad = [Id; 4];

/// A leaf with a state above 1, as the ordinary leaves that are its slices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sliced(pub [Id; SLICES]);

/// A question that a node's own record has no room for: a partial step, a step of two layers, or
/// a step in a rule that is only a guest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Memo {
    pub layers: [Id; 2],
    pub step: u32,
}

/// What a table interns.
///
/// # Safety
/// All-zero bytes are valid for the key and for its value, and neither needs a drop.
pub(crate) unsafe trait Key: Copy + Eq + Send + Sync {
    /// What is remembered about a key; it may change while the table is shared.
    type Value: Default + Send + Sync;
    /// The key of all zeros, whose id is [`Id::EMPTY`].
    const BLANK: Self;
    /// The top bits of this kind's ids.
    const TAG: u32;
    /// The other bits, which give the position in the table.
    const POSITION: u32;

    fn hash(&self) -> u32;

    /// Equality, without the branches of a derived one.
    #[inline]
    fn same(&self, other: &Self) -> bool {
        self == other
    }

    #[inline]
    fn is_blank(&self) -> bool {
        self.same(&Self::BLANK)
    }
}

#[repr(C)]
pub(crate) struct Record<K: Key> {
    pub key: K,
    pub value: K::Value,
}

// SAFETY: by the contract of `Key`.
unsafe impl<K: Key> Zeroed for std::cell::UnsafeCell<Record<K>> {}

const _: () = assert!(size_of::<Record<Quad>>() == 24 && size_of::<Record<Memo>>() == 24);
const _: () = assert!(size_of::<Record<Leaf>>() == 128, "a leaf is two cache lines");

/// The results of a node (one) or of a memo (one for each layer), and notes on their use.
///
/// Threads that race to write one of these always write the same value, and passes are
/// ordered by joining their threads, so relaxed atomics suffice.
pub(crate) struct Results<const N: usize> {
    results: [AtomicU32; N],
    /// The low byte is the stamp; the rest is a node's motion.
    notes: AtomicU32,
}

impl<const N: usize> Default for Results<N> {
    #[inline]
    fn default() -> Self {
        let results = [const { AtomicU32::new(Id::UNKNOWN.0) }; N];
        Self { results, notes: AtomicU32::new(Id::UNKNOWN.0 << 8) }
    }
}

impl<const N: usize> Results<N> {
    #[inline]
    pub fn result(&self, layer: usize) -> Id {
        Id(self.results[layer].load(Relaxed))
    }

    #[inline]
    pub fn set_result(&self, layer: usize, result: Id) {
        self.results[layer].store(result.0, Relaxed);
    }

    /// Claims a result that is not known; false if somebody has already. Two threads may both
    /// succeed, and then merely do the same work.
    #[inline]
    pub fn claim(&self) -> bool {
        let unclaimed = self.result(0) == Id::UNKNOWN;
        self.set_result(0, Id::PENDING);
        unclaimed
    }

    /// Turns whatever is pending back to unknown.
    pub fn withdraw(&self) {
        if self.result(0) == Id::PENDING {
            self.set_result(0, Id::UNKNOWN);
        }
        if self.motion() == Id::PENDING {
            self.set_motion(Id::UNKNOWN);
        }
    }

    /// How much the results deserve to survive a collection; 0 if never asked for.
    #[inline]
    pub fn stamp(&self) -> u8 {
        self.notes.load(Relaxed) as u8
    }

    #[inline]
    pub fn set_stamp(&self, stamp: u8) {
        self.notes.store(self.notes.load(Relaxed) & !0xff | u32::from(stamp), Relaxed);
    }

    /// Notes that the results were asked for.
    #[inline]
    pub fn touch(&self, stamp: u8) {
        // Most stamps are current, and not writing them keeps their cache lines clean.
        if self.stamp() < stamp {
            self.set_stamp(stamp);
        }
    }

    /// An id in the table of motions, or [`Id::UNKNOWN`] or [`Id::PENDING`].
    #[inline]
    pub fn motion(&self) -> Id {
        // The arithmetic shift restores the top bits of the two markers.
        Id((self.notes.load(Relaxed) as i32 >> 8) as u32)
    }

    #[inline]
    pub fn set_motion(&self, motion: Id) {
        self.notes.store(motion.0 << 8 | u32::from(self.stamp()), Relaxed);
    }
}

/// Mixes two words by folding their 128-bit product. The constants keep zeros from absorbing.
#[inline]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x9e37_79b9_7f4a_7c15) * u128::from(b ^ 0xd1b5_4a32_d192_ed03);
    product as u64 ^ (product >> 64) as u64
}

#[inline]
fn join(low: u32, high: u32) -> u64 {
    u64::from(low) | u64::from(high) << 32
}

/// Ids are serial numbers with no structure of their own, so a sum of multiples spreads them well.
#[inline]
fn hash_ids([a, b, c, d]: [u32; 4]) -> u32 {
    let sum =
        join(a, b).wrapping_mul(0x9e37_79b9_d192_ed03).wrapping_add(join(c, d).wrapping_mul(0xc2b2_ae3d_85eb_ca77));
    (sum >> 32) as u32
}

#[inline]
fn narrow(hash: u64) -> u32 {
    (hash ^ hash >> 32) as u32
}

// SAFETY: integers and atomic integers.
unsafe impl Key for Quad {
    type Value = Results<1>;
    const BLANK: Self = [Id::EMPTY; 4];
    const TAG: u32 = 0;
    const POSITION: u32 = u32::MAX >> 1;

    #[inline]
    fn hash(&self) -> u32 {
        hash_ids(self.map(|id| id.0))
    }

    #[inline]
    fn same(&self, other: &Self) -> bool {
        let wide = |ids: &Self| ids.iter().rev().fold(0, |all: u128, id| all << 32 | u128::from(id.0));
        wide(self) == wide(other)
    }
}

// SAFETY: integers and atomic integers.
unsafe impl Key for Memo {
    type Value = Results<2>;
    const BLANK: Self = Self { layers: [Id::EMPTY; 2], step: 0 };
    const TAG: u32 = 0b11 << 30;
    const POSITION: u32 = u32::MAX >> 2;

    #[inline]
    fn hash(&self) -> u32 {
        // Steps are not serial numbers: many are powers of two.
        narrow(mix(join(self.layers[0].0, self.layers[1].0), self.step.into()))
    }

    #[inline]
    fn same(&self, other: &Self) -> bool {
        let layers = |memo: &Self| join(memo.layers[0].0, memo.layers[1].0);
        (layers(self) == layers(other)) & (self.step == other.step)
    }
}

// SAFETY: integers.
unsafe impl Key for Leaf {
    type Value = ();
    const BLANK: Self = Self::EMPTY;
    const TAG: u32 = 0b100 << 29;
    const POSITION: u32 = u32::MAX >> 3;

    #[inline]
    fn hash(&self) -> u32 {
        // The eight products are independent; the rotation makes their order count.
        let parts = self.0.as_chunks().0.iter().map(|&[a, b, c, d]| mix(join(a, b), join(c, d)));
        narrow(mix(parts.fold(0u64, |all, part| all.rotate_left(23).wrapping_add(part)), 0))
    }

    #[inline]
    fn same(&self, other: &Self) -> bool {
        self.zip(other, |a, b| a ^ b).columns() == 0
    }
}

// SAFETY: integers.
unsafe impl Key for Sliced {
    type Value = ();
    const BLANK: Self = Self([Id::EMPTY; SLICES]);
    const TAG: u32 = 0b1010 << 28;
    const POSITION: u32 = u32::MAX >> 4;

    #[inline]
    fn hash(&self) -> u32 {
        let fours = self.0[1..].as_chunks::<4>().0.iter().map(|ids| ids.hash());
        narrow(fours.fold(self.0[0].0.into(), |all, four| mix(all, four.into())))
    }
}

// SAFETY: integers.
unsafe impl Key for Block {
    type Value = ();
    const BLANK: Self = [0; 16];
    const TAG: u32 = 0b1011 << 28;
    const POSITION: u32 = u32::MAX >> 4;

    #[inline]
    fn hash(&self) -> u32 {
        let cells = u128::from_le_bytes(*self);
        narrow(mix(cells as u64, (cells >> 64) as u64))
    }
}

// SAFETY: integers.
unsafe impl Key for Motion {
    type Value = ();
    const BLANK: Self = Self::EMPTY;
    const TAG: u32 = 0;
    /// What fits in a node's notes.
    const POSITION: u32 = u32::MAX >> 9;

    #[inline]
    fn hash(&self) -> u32 {
        let pairs = self.lanes.as_flattened().as_chunks().0.iter().map(|&[a, b]| mix(a, b));
        narrow(mix(pairs.fold(0u64, |all, pair| all.rotate_left(23).wrapping_add(pair)), self.ruled_out.into()))
    }
}
