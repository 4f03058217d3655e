//! Whether everything in a square just travels, and on which lanes: what StreamLife knows.
//!
//! A square *travels* in a direction if, wherever its cells decide the next four generations,
//! they come out merely shifted: one cell diagonally (gliders) or two orthogonally (the c/2
//! ships). That is a local property, so a large square has it if its overlapping parts do, and
//! it then holds for as long as the square decides anything.
//!
//! A *lane* is a band of lines along the direction of travel, counted from the square's corner
//! and numbered modulo 64. Cells never change lane. Narrow lanes tell close streams apart, but
//! alias those that are far apart, so lanes are kept at several scales. Two squares pass each
//! other if at any scale they share none.

use super::{Kernel, Window, bits};

/// The narrowest lanes are 2^this lines wide, and those of each other scale as many of the last.
const LANE: u32 = 3;
/// Gemini's tape needs the second scale: its opposing streams meet modulo 512 lines.
const SCALES: usize = 3;

/// A bit for each lane, at each scale from the narrowest.
type Lanes = [u64; SCALES];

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
    pub lanes: [Lanes; 4],
}

impl Motion {
    pub const EMPTY: Self = Self { ruled_out: 0, lanes: [[0; SCALES]; 4] };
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
        if !self.travels() {
            return self;
        }
        let (mut motion, narrowest) = (self, narrowest_lanes(kernel, window));
        for axis in bits(self.axes().into()).map(|axis| axis as usize) {
            let lanes = &mut motion.lanes[axis];
            lanes[0] = narrowest[axis];
            (1..SCALES).for_each(|scale| lanes[scale] = widened(lanes[scale - 1]));
        }
        motion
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
        // Axes that are ruled out have no lanes, so that equal motions compare equal.
        let mut motion = Self { ruled_out, ..Self::EMPTY };
        for axis in bits(motion.axes().into()).map(|axis| axis as usize) {
            let lanes = &mut motion.lanes[axis];
            for scale in 0..SCALES {
                // The parts are a quarter of the square apart, which may be less than a lane.
                let Some(quarter) = (level - 2).checked_sub(LANE * (scale as u32 + 1)) else {
                    lanes[scale] = widened(lanes[scale - 1]);
                    continue;
                };
                let quarter = (1u32.unbounded_shl(quarter) % 64) as i32;
                for (index, part) in (0..).zip(parts) {
                    let offset = lines(index % 3 * quarter, index / 3 * quarter)[axis];
                    lanes[scale] |= part.lanes[axis][scale].rotate_left(offset as u32);
                }
            }
        }
        motion
    }

    /// Whether the two squares, laid over each other, each evolve as if alone.
    #[inline]
    pub fn passes(&self, other: &Self) -> bool {
        let shared = self.axes() & other.axes();
        let are_apart =
            |axis: usize| self.lanes[axis].iter().zip(other.lanes[axis]).any(|(own, other)| own & other == 0);
        bits(shared.into()).any(|axis| are_apart(axis as usize))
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

/// The lanes of the next scale, for a square whose quarter is narrower than one of them. Its own
/// lanes are then numbered from -17 to 32, so none of them alias.
fn widened(lanes: u64) -> u64 {
    const BELOW_ZERO: u32 = 24;
    let from_lowest = lanes.rotate_left(BELOW_ZERO).to_le_bytes();
    let wide = from_lowest.iter().rev().fold(0, |wide: u64, &eight| wide << 1 | u64::from(eight != 0));
    wide.rotate_right(BELOW_ZERO >> LANE)
}

/// The narrowest lanes along each axis that hold a cell, or a neighbour of one, in any of four phases.
fn narrowest_lanes(kernel: &Kernel, start: &Window) -> [u64; 4] {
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
