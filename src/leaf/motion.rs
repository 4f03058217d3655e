//! Whether everything in a square just travels, and on which lanes: what StreamLife knows.
//!
//! A square *travels* in a direction if, wherever its cells decide the next four generations,
//! they come out merely shifted: one cell diagonally (gliders) or two orthogonally (the c/2
//! ships). That is a local property, so a large square has it if its overlapping parts do, and
//! it then holds for as long as the square decides anything.
//!
//! A *lane* is a band of lines along the direction of travel, counted from the square's corner
//! and numbered modulo 64. Cells never change lane.

use super::{Kernel, Window, bits};

/// A lane is 2^this lines wide.
const LANE: u32 = 3;

/// The shift in four generations along each axis. Direction `axis` is this way, and direction
/// `axis + 4`, *backwards*, the opposite.
const AXES: [(i32, i32); 4] = [(1, 1), (1, -1), (2, 0), (0, 2)];

/// The columns of a window that it decides four generations ahead.
const DECIDED: u64 = (!0 >> 4) & (!0 << 4);

/// Row `y` of a window shifted by (`dx`, `dy`), as far as the columns decided.
fn moved(window: &Window, (dx, dy): (i32, i32), y: usize) -> u64 {
    window.row(y.wrapping_add_signed(-dy as isize)).rotate_left(dx as u32)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Motion {
    /// A bit for each direction in which the square does not travel. An empty square travels
    /// every way, and its motion is all zeros. A ninth bit says that some part of it travels
    /// only backwards.
    pub ruled_out: u32,
    /// For each axis along which it travels, the lanes that its cells occupy or influence.
    pub lanes: [u64; 4],
}

impl Motion {
    pub const EMPTY: Self = Self { ruled_out: 0, lanes: [0; 4] };
    const BACKWARD_STREAM: u32 = 1 << 8;

    /// The motion of `start` without its lanes, given the same window four generations `later`.
    pub fn directions(start: &Window, later: &Window) -> Self {
        let travels = |shift: (i32, i32)| (4..60).all(|y| (moved(start, shift, y) ^ later.row(y)) & DECIDED == 0);
        let mut motion = Self::EMPTY;
        for (axis, &(dx, dy)) in AXES.iter().enumerate() {
            motion.ruled_out |= u32::from(!travels((dx, dy))) << axis | u32::from(!travels((-dx, -dy))) << (axis + 4);
        }
        motion.ruled_out |= motion.layer() as u32 * Self::BACKWARD_STREAM;
        motion
    }

    /// A guess at whether a window holds ships going forwards, and backwards, along an axis;
    /// `None` if it holds anything else.
    pub fn ways_along(axis: usize, start: &Window, later: &Window) -> Option<[bool; 2]> {
        let (dx, dy) = AXES[axis];
        (4..60).try_fold([false; 2], |ways, y| {
            let [not_forwards, not_backwards] =
                [(dx, dy), (-dx, -dy)].map(|shift| later.row(y) & DECIDED & !moved(start, shift, y));
            (not_forwards & not_backwards == 0)
                .then_some([ways[0] | (not_backwards != 0), ways[1] | (not_forwards != 0)])
        })
    }

    pub fn with_lanes(self, kernel: &Kernel, window: &Window) -> Self {
        if self.travels() { Self { lanes: lanes(kernel, window), ..self }.tidied() } else { self }
    }

    #[inline]
    pub fn travels(&self) -> bool {
        self.ruled_out & 0xff != 0xff
    }

    #[inline]
    pub fn holds_backward_stream(&self) -> bool {
        self.ruled_out & Self::BACKWARD_STREAM != 0
    }

    /// The motion of a square of `level`, from those of its nine overlapping parts.
    #[inline]
    pub fn of_parts(parts: [&Self; 9], level: u32) -> Self {
        let ruled_out = parts.iter().fold(0, |all, part| all | part.ruled_out);
        let mut motion = Self { ruled_out, lanes: [0; 4] };
        if motion.travels() {
            // The parts are a quarter of the square apart.
            let quarter = 1u32.unbounded_shl(level - 2 - LANE) as i32 % 64;
            for (index, part) in (0..).zip(parts) {
                let offsets = lines(index % 3 * quarter, index / 3 * quarter);
                (0..4).for_each(|axis| motion.lanes[axis] |= part.lanes[axis].rotate_left(offsets[axis] as u32));
            }
        }
        motion.tidied()
    }

    /// Forgets the lanes of axes that are ruled out, so that equal motions compare equal.
    fn tidied(mut self) -> Self {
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
        usize::from(self.ruled_out & 0x0f == 0x0f && self.travels())
    }

    #[inline]
    fn axes(&self) -> u32 {
        !(self.ruled_out & self.ruled_out >> 4) & 0x0f
    }
}

/// For each axis, the number of the line through a cell.
fn lines(x: i32, y: i32) -> [i32; 4] {
    [x - y, x + y, y, x]
}

/// The lanes along each axis that hold a cell, or a neighbour of one, in any of four phases.
fn lanes(kernel: &Kernel, start: &Window) -> [u64; 4] {
    let mut window = [*start];
    let mut lanes = [0; 4];
    for phase in 0..4 {
        if phase > 0 {
            kernel.advance(&mut window, 1, false);
        }
        for y in phase..64 - phase {
            for x in bits(window[0].row(y as usize) & (!0 >> phase) & (!0 << phase)) {
                // A neighbour is up to two lines away along a diagonal, and otherwise one.
                for ((lanes, line), reach) in lanes.iter_mut().zip(lines(x as i32, y)).zip([2, 2, 1, 1]) {
                    *lanes |= 1 << ((line - reach) >> LANE & 63) | 1 << ((line + reach) >> LANE & 63);
                }
            }
        }
    }
    lanes
}
