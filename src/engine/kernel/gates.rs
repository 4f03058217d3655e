//! One generation of any rule on folded rows, by running its [`Program`].

use super::binary::Rows;
use super::circuit::{CELL, ONE, SUM, ZERO};
use super::program::{BLOCK, Program, Reads, STRIDE, place};
use super::room::Room;
use super::vector::Vector;

/// The value of each signal, on one block of rows.
pub(super) struct Signals<V>(Room<V>);

impl<V: Vector> Signals<V> {
    #[inline(always)]
    pub fn new(zero: V, programs: &[Program]) -> Self {
        let mut signals =
            Self(Room::new(zero, programs.iter().map(|program| program.memory).fold(place(ONE + 1), usize::max)));
        signals.0.vectors()[place(ZERO)..][..BLOCK].fill(zero);
        signals.0.vectors()[place(ONE)..][..BLOCK].fill(!zero);
        signals
    }

    /// Steps at least the first `reach` rows, in place. `inner` is the row before the first.
    #[inline(always)]
    pub fn generation(&mut self, program: &Program, mut inner: V, rows: &mut Rows<V>, reach: usize) {
        let memory = self.0.vectors();
        for start in (0..reach.min(32).div_ceil(BLOCK)).map(|block| block * BLOCK) {
            let block = rows[start..].first_chunk_mut().expect("a spare row follows the last block");
            read_inputs(memory, inner, block, program);
            inner = block[BLOCK - 1];
            let mut held = [inner; BLOCK];
            for instruction in &program.instructions {
                let rows = |place: u32| place as usize..place as usize + BLOCK;
                if let Some(place) = instruction.load {
                    held.copy_from_slice(&memory[rows(place)]);
                }
                let [b, c] = instruction.operands;
                apply(instruction.table, &mut held, &memory[rows(b)], &memory[rows(c)]);
                if let Some(place) = instruction.store {
                    memory[rows(place)].copy_from_slice(&held);
                }
            }
            block[..BLOCK].copy_from_slice(&held);
        }
    }
}

/// `block` ends with the row beyond it, and `inner` is the row before it.
#[inline(always)]
fn read_inputs<V: Vector>(memory: &mut [V], mut inner: V, block: &[V; BLOCK + 1], program: &Program) {
    let memory = &mut memory[..place(ONE)];
    let (mut before, mut here) = (inner.row_sum(), block[0].row_sum());
    for r in 0..BLOCK {
        let after = block[r + 1].row_sum();
        let (ones, carry) = before.0.add(here.0, after.0);
        let (twos, fours) = before.1.add(here.1, after.1);
        memory[place(CELL) + r] = block[r];
        memory[place(SUM) + r] = ones;
        memory[place(SUM + 1) + r] = twos ^ carry;
        memory[place(SUM + 2) + r] = fours ^ (twos & carry);
        if program.reads_eights {
            memory[place(SUM + 3) + r] = fours & (twos & carry);
        }
        (before, here) = (here, after);
    }
    match program.reads {
        Reads::Sum => {}
        Reads::Mirrored => {
            spread(memory, place(3) - 1, inner);
            for (r, &row) in block.iter().enumerate() {
                spread(memory, place(3) + r, row);
            }
        }
        Reads::Each => {
            for r in 0..BLOCK {
                spread(memory, place(0) + r, inner.with_lower(block[r + 1]));
                spread(memory, place(3) + r, block[r]);
                spread(memory, place(6) + r, block[r + 1].with_lower(inner));
                inner = block[r];
            }
        }
    }
}

/// Writes a row as three signals in a row: each cell's east neighbour, itself, and its west one.
#[inline(always)]
fn spread<V: Vector>(memory: &mut [V], first: usize, row: V) {
    memory[first] = row.east();
    memory[first + STRIDE] = row;
    memory[first + 2 * STRIDE] = row.west();
}

/// A vector instruction takes its truth table as a constant, so each has its own code.
#[inline(always)]
fn apply<V: Vector>(table: u8, held: &mut [V; BLOCK], b: &[V], c: &[V]) {
    macro_rules! tables {
        ($($table:literal)+) => {
            match table {
                $($table => apply_constant::<V, $table>(held, b, c),)+
                _ => unreachable!("tables are even"),
            }
        };
    }
    tables!(
        0 2 4 6 8 10 12 14 16 18 20 22 24 26 28 30 32 34 36 38 40 42 44 46 48 50
        52 54 56 58 60 62 64 66 68 70 72 74 76 78 80 82 84 86 88 90 92 94 96 98 100 102
        104 106 108 110 112 114 116 118 120 122 124 126 128 130 132 134 136 138 140 142 144 146 148 150 152 154
        156 158 160 162 164 166 168 170 172 174 176 178 180 182 184 186 188 190 192 194 196 198 200 202 204 206
        208 210 212 214 216 218 220 222 224 226 228 230 232 234 236 238 240 242 244 246 248 250 252 254
    );
}

/// Without optimisation, inlining all of these would take more stack than a pool's thread has.
#[cfg_attr(not(debug_assertions), inline(always))]
fn apply_constant<V: Vector, const TABLE: i32>(held: &mut [V; BLOCK], b: &[V], c: &[V]) {
    let c = if (TABLE ^ TABLE >> 1) & 0x55 == 0 { b } else { c };
    for r in 0..BLOCK {
        held[r] = held[r].ternary::<TABLE>(b[r], c[r]);
    }
}

#[cfg(test)]
mod tests {
    use super::super::vector::Portable;
    use super::*;

    #[test]
    fn each_table_has_its_own_logic() {
        for table in (0..=255).step_by(2) {
            let [mut held, b, c] = [0xf0, 0xcc, 0xaa].map(|column| [Portable([column; 2]); BLOCK]);
            apply(table, &mut held, &b, &c);
            assert_eq!(held.map(|row| row.0), [[u64::from(table); 2]; BLOCK]);
        }
    }
}
