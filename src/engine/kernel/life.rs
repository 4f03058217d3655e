//! One generation of Conway's Life on folded rows.
//!
//! A cell is live next if its 3x3 block holds three live cells, or four with itself. Each row's
//! sums of three are computed once and serve three rows. The circuits that finish the job were
//! found by computer search; the test below checks them on every input.

use super::binary::Rows;
use super::vector::Vector;

/// The low and the high bit of a row's sums of three.
type Sum<V> = (V, V);

/// Steps the first `reach` folded rows, in place, two at a time from the fold outwards.
#[inline(always)]
pub(super) fn generation<V: Vector>(rows: &mut Rows<V>, reach: usize) {
    let first = rows[0].row_sum();
    let mut sums = [(first.0.swap_halves(), first.1.swap_halves()), first];
    // Two pairs a turn bring the sums back to the registers that they started in.
    for r in (0..32).step_by(4) {
        sums = pair(rows, r, sums);
        if r + 2 >= reach {
            break;
        }
        sums = pair(rows, r + 2, sums);
        if r + 4 >= reach {
            break;
        }
    }
}

/// Steps rows `r` and `r + 1`, given the sums of rows `r - 1` and `r`, and returns the next two sums.
#[inline(always)]
fn pair<V: Vector>(rows: &mut Rows<V>, r: usize, [inner, first]: [Sum<V>; 2]) -> [Sum<V>; 2] {
    let (second, outer) = (rows[r + 1].row_sum(), rows[r + 2].row_sum());
    [rows[r], rows[r + 1]] = next_pair([inner, first, second, outer], [rows[r], rows[r + 1]]);
    [second, outer]
}

/// Steps the vectors of a [pleated](super::pleated) window, in place.
#[inline(always)]
pub(super) fn pleated_generation<V: Vector>(rows: &mut [V]) {
    let (height, mut first) = (32 / V::WINDOWS, rows[0].row_sum());
    let mut inner = (first.0.across_first_crease(), first.1.across_first_crease());
    for pair in 0..height / 2 {
        let r = 2 * pair;
        let second = rows[r + 1].row_sum();
        let outer = if r + 2 < height {
            rows[r + 2].row_sum()
        } else {
            (second.0.across_last_crease(), second.1.across_last_crease())
        };
        [rows[r], rows[r + 1]] = next_pair([inner, first, second, outer], [rows[r], rows[r + 1]]);
        (inner, first) = (second, outer);
    }
}

/// The next states of two rows, from their sums and those on either side.
#[inline(always)]
fn next_pair<V: Vector>([inner, a, b, outer]: [Sum<V>; 4], [first, second]: [V; 2]) -> [V; 2] {
    if V::TERNARY {
        [next_by_ternaries(a, b, inner, first), next_by_ternaries(a, b, outer, second)]
    } else {
        [next_by_gates(a, b, inner, first), next_by_gates(a, b, outer, second)]
    }
}

/// The next state of `cell`, which lies in row `a` or `b`. The gates that read only those two
/// rows are computed once for both.
#[inline(always)]
fn next_by_gates<V: Vector>(a: Sum<V>, b: Sum<V>, other: Sum<V>, cell: V) -> V {
    let (high_odd, high_both, low_odd) = (a.1 ^ b.1, a.1 & b.1, a.0 ^ b.0);
    let lows_differ = (b.0 ^ other.0) | low_odd;
    let fits = ((a.0 ^ high_odd) | lows_differ) ^ high_both;
    ((low_odd ^ other.0) | cell) & !(lows_differ ^ (other.1 ^ high_odd)) & fits
}

/// The same in gates of three inputs: four for both rows, and four for each.
#[inline(always)]
fn next_by_ternaries<V: Vector>(a: Sum<V>, b: Sum<V>, other: Sum<V>, cell: V) -> V {
    let (low_odd, many) = (a.0 ^ b.0, b.1.ternary::<0xe8>(b.0, a.1));
    let middle = b.0.ternary::<0xc6>(a.1, a.0).ternary::<0x96>(b.1, b.0);
    let first = middle.ternary::<0xda>(many, other.1);
    let second = first.ternary::<0x3a>(many, cell);
    second.ternary::<0xd4>(low_odd, other.0).ternary::<0x58>(second, first)
}

#[cfg(test)]
mod tests {
    use super::super::vector::Portable;
    use super::*;
    use crate::rule::Table;

    #[test]
    fn both_circuits_are_life() {
        for cells in 0..512u16 {
            let [above, middle, below] = [6, 3, 0].map(|at| Portable([u64::from(cells >> at & 7); 2]));
            for next in [next_by_gates, next_by_ternaries] {
                let as_first = next(middle.row_sum(), below.row_sum(), above.row_sum(), middle);
                let as_second = next(above.row_sum(), middle.row_sum(), below.row_sum(), middle);
                assert_eq!(as_first.0[0] & 2 != 0, Table::LIFE.next(cells));
                assert_eq!(as_second.0[0] & 2 != 0, Table::LIFE.next(cells));
            }
        }
    }
}
