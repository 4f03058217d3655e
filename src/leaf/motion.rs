//! Whether everything in a square just travels, and on which lanes: what StreamLife knows.
//!
//! A square *travels* in a direction if, wherever its cells decide the next four generations,
//! they come out merely shifted: one cell diagonally (gliders) or two orthogonally (the c/2
//! ships). That is a local property, so a large square has it if its overlapping parts do, and
//! it then holds for as long as the square decides anything.
//!
//! A *lane* is a line along the direction of travel, numbered modulo 32. Cells never change
//! lane, and every square above a leaf is aligned to 32, so lanes need no adjusting as squares
//! are put together.

use super::{Kernel, Window};

/// The shift in four generations along each axis. Direction `axis` is this way, and direction
/// `axis + 4`, *backwards*, the opposite.
const AXES: [(i32, i32); 4] = [(1, 1), (1, -1), (2, 0), (0, 2)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Motion {
    /// A bit for each direction in which the square does not travel. An empty square travels
    /// every way, and its motion is all zeros.
    pub ruled_out: u32,
    /// For each axis along which it travels, the lanes that its cells occupy or influence.
    pub lanes: [u32; 4],
}

impl Motion {
    pub const EMPTY: Self = Self { ruled_out: 0, lanes: [0; 4] };
    pub const NONE: Self = Self { ruled_out: 0xff, lanes: [0; 4] };

    /// The motion of `start`, given the same window four generations `later`.
    pub fn observe(kernel: &Kernel, start: &Window, later: &Window) -> Self {
        const DECIDED: u64 = (!0 >> 4) & (!0 << 4);
        let travels = |(dx, dy): (i32, i32)| {
            let moved = |y: i32| start.row((y - dy) as usize).rotate_left(dx as u32);
            (4..60).all(|y| (moved(y) ^ later.row(y as usize)) & DECIDED == 0)
        };
        let mut motion = Self::EMPTY;
        for (axis, &(dx, dy)) in AXES.iter().enumerate() {
            motion.ruled_out |= u32::from(!travels((dx, dy))) << axis | u32::from(!travels((-dx, -dy))) << (axis + 4);
        }
        if motion != Self::NONE {
            motion.lanes = lanes(kernel, start);
        }
        motion.tidied()
    }

    /// The motion of a square made of overlapping parts with these two motions.
    #[inline]
    pub fn meet(self, other: &Self) -> Self {
        let lanes = std::array::from_fn(|axis| self.lanes[axis] | other.lanes[axis]);
        Self { ruled_out: self.ruled_out | other.ruled_out, lanes }
    }

    /// Forgets the lanes of axes that are ruled out, so that equal motions compare equal.
    pub fn tidied(mut self) -> Self {
        for axis in (0..4).filter(|&axis| self.ruled_out >> axis & 0x11 == 0x11) {
            self.lanes[axis] = 0;
        }
        self
    }

    /// Whether the two squares, laid over each other, each evolve as if alone.
    #[inline]
    pub fn passes(&self, other: &Self) -> bool {
        let shared = self.axes() & other.axes();
        shared != 0 && (0..4).any(|axis| shared >> axis & 1 == 1 && self.lanes[axis] & other.lanes[axis] == 0)
    }

    /// Which of StreamLife's two layers the square belongs in: 1 if it only travels backwards.
    #[inline]
    pub fn layer(&self) -> usize {
        usize::from(self.ruled_out & 0x0f == 0x0f && self.ruled_out != 0xff)
    }

    #[inline]
    fn axes(&self) -> u32 {
        !(self.ruled_out & self.ruled_out >> 4) & 0x0f
    }
}

/// The lanes along each axis that hold a cell, or a neighbour of one, in any of four phases.
fn lanes(kernel: &Kernel, start: &Window) -> [u32; 4] {
    let mut window = [*start];
    let mut lanes = [0u32; 4];
    for phase in 0..4 {
        if phase > 0 {
            kernel.advance(&mut window, 1, false);
        }
        for y in phase..64 - phase {
            let row = window[0].row(y as usize) & (!0 >> phase) & (!0 << phase);
            let columns = row as u32 | (row >> 32) as u32;
            lanes[0] |= columns.rotate_right(y);
            lanes[1] |= columns.rotate_left(y);
            lanes[2] |= u32::from(row != 0).rotate_left(y);
            lanes[3] |= columns;
        }
    }
    // A neighbour is up to one lane away along a row or column, and two along a diagonal.
    let widen = |lanes: u32| lanes | lanes.rotate_left(1) | lanes.rotate_right(1);
    [widen(widen(lanes[0])), widen(widen(lanes[1])), widen(lanes[2]), widen(lanes[3])]
}
