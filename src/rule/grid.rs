//! Bounded grids: the part of a rule string after the colon, and how their edges join.

use crate::base::geometry::Rect;
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use std::fmt;

/// The longest side, as in Golly.
const LONGEST_SIDE: u32 = 2_000_000_000;

/// A bounded grid, centred on the origin. A side of 0 is infinite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Grid {
    pub width: u32,
    pub height: u32,
    surface: Surface,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Surface {
    Plane,
    /// At most one of the shifts is not zero, and each is shorter than its side.
    Torus {
        shift_x: i64,
        shift_y: i64,
    },
    /// One pair of edges is joined with a twist: top and bottom if `twist_x`.
    Klein {
        twist_x: bool,
        shifted: bool,
    },
    Cross,
    Sphere,
}

/// One side as written: `30`, `30*`, `30+2`, `30*+1`.
#[derive(Clone, Copy)]
struct Side {
    length: u32,
    starred: bool,
    shift: Option<i64>,
}

impl Side {
    fn parse(text: &str) -> Result<Self, String> {
        let (head, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let digits = head.strip_suffix('*').unwrap_or(head);
        let length = digits.parse().ok().filter(|&length| length <= LONGEST_SIDE);
        let length = length.ok_or(format!("a grid's side must be a number up to {LONGEST_SIDE}"))?;
        let shift = (!shift.is_empty()).then(|| shift.parse()).transpose();
        let shift = shift.map_err(|_| "a grid's shift must be a whole number")?;
        Ok(Self { length, starred: digits != head, shift })
    }

    /// It keeps its sign, as in Golly.
    fn reduced_shift(self) -> i64 {
        self.shift.map_or(0, |shift| shift % i64::from(self.length))
    }
}

impl Grid {
    pub fn plane(width: u32, height: u32) -> Self {
        Self { width, height, surface: Surface::Plane }
    }

    /// Parses a lower-case suffix; `None` is the unbounded plane.
    pub(super) fn parse(text: &str) -> Result<Option<Self>, String> {
        if text.is_empty() {
            return Ok(None);
        }
        if !text.starts_with(['p', 't', 'k', 'c', 's']) {
            return Err("a grid starts with P, T, K, C or S".into());
        }
        let (kind, sides) = text.split_at(1);
        let (first, second) = sides.split_once(',').unwrap_or((sides, ""));
        // As in Golly, a missing width is 0, and a missing height is the width.
        let across = Side::parse(if first.is_empty() { "0" } else { first })?;
        let square = Side { starred: false, shift: None, ..across };
        let down = if second.is_empty() { square } else { Side::parse(second)? };
        let (width, height) = (across.length, down.length);
        let infinite = width == 0 || height == 0;
        let shifts = usize::from(across.shift.is_some()) + usize::from(down.shift.is_some());

        let surface = match kind {
            _ if kind != "k" && (across.starred || down.starred) => Err("only a Klein bottle takes a *"),
            "p" | "c" | "s" if shifts > 0 => Err("only a torus or a Klein bottle takes a shift"),
            "k" if infinite => Err("a Klein bottle cannot have an infinite (0) side"),
            "c" if infinite => Err("a cross-surface cannot have an infinite (0) side"),
            "s" if infinite => Err("a sphere cannot have an infinite (0) side"),
            _ if infinite && shifts > 0 => Err("a grid with an infinite (0) side cannot be shifted"),
            "t" if across.reduced_shift() != 0 && down.reduced_shift() != 0 => {
                Err("only one side of a grid can be shifted")
            }
            "s" if !second.is_empty() => Err("a sphere has one side, not two,"),
            "k" if across.starred && down.starred => Err("a Klein bottle has only one *"),
            "k" => {
                let (twisted, plain) = if across.starred { (across, down) } else { (down, across) };
                let shifted = twisted.shift.is_some_and(|shift| shift != 0) && twisted.length % 2 == 0;
                match plain.shift {
                    Some(_) => Err("a Klein bottle's shift must be on the side with the *"),
                    None => Ok(Surface::Klein { twist_x: across.starred, shifted }),
                }
            }
            "t" => Ok(Surface::Torus { shift_x: across.reduced_shift(), shift_y: down.reduced_shift() }),
            "c" => Ok(Surface::Cross),
            "s" => Ok(Surface::Sphere),
            _ => Ok(Surface::Plane),
        }?;
        Ok((width > 0 || height > 0).then_some(Self { width, height, surface }))
    }

    /// As [`Self::parse`], for Larger than Life. Golly raises a side that is shorter than twice the
    /// reach, even 0. Here a side is as it is written, and a torus that short is refused.
    pub(super) fn parse_larger(text: &str, reach: u32) -> Result<Option<Self>, String> {
        let is_plain_torus = text.starts_with('t') && !text.contains(['+', '-']);
        if !(text.is_empty() || text.starts_with('p') || is_plain_torus) {
            return Err("Larger than Life takes only a plane (P) or a torus (T) with no shift".into());
        }
        let (grid, least) = (Self::parse(text)?, 2 * reach);
        let is_too_short = |side: u32| (1..least).contains(&side);
        if grid.is_some_and(|grid| grid.wraps() && (is_too_short(grid.width) || is_too_short(grid.height))) {
            return Err(format!("a side of the torus must be at least {least}, or 0 for an infinite one,"));
        }
        Ok(grid)
    }

    /// As [`Self::parse`], for a rule whose blocks must fit.
    pub(super) fn parse_for_blocks(text: &str) -> Result<Option<Self>, String> {
        let fits = |grid: Self| {
            let mut moves = grid.lattice().into_iter().flatten().chain([(grid.width.into(), grid.height.into())]);
            (!grid.wraps() || grid.lattice().is_some()) && moves.all(|(x, y)| (x | y) & 1 == 0)
        };
        let grid = Some(Self::parse(text)?).filter(|grid| grid.is_none_or(fits));
        grid.ok_or("Margolus blocks need a plane (P) or a torus (T), with even sides and an even shift,".into())
    }

    pub fn left(&self) -> i64 {
        -i64::from(self.width / 2)
    }

    pub fn top(&self) -> i64 {
        -i64::from(self.height / 2)
    }

    /// The fewest cells between a rectangle and any edge; `None` if it sticks out.
    pub fn margin(&self, rect: &Rect) -> Option<u64> {
        let along = |side: u32, first: i64, start: &BigInt, end: BigInt| match side {
            0 => Some(u64::MAX),
            _ => (start - first).to_u64().min((first + i64::from(side) - end).to_u64()),
        };
        along(self.width, self.left(), &rect.x, rect.right()).min(along(
            self.height,
            self.top(),
            &rect.y,
            rect.bottom(),
        ))
    }

    /// Whether any edges are joined.
    pub fn wraps(&self) -> bool {
        self.surface != Surface::Plane
    }

    /// If it is a torus: the two moves that lead from a position to another for the same cell.
    /// That along an infinite side is (0, 0).
    pub fn lattice(&self) -> Option<[(i64, i64); 2]> {
        let Surface::Torus { shift_x, shift_y } = self.surface else { return None };
        Some([(self.width.into(), -shift_y), (-shift_x, self.height.into())])
    }

    /// The positions just outside an edge that stand for a cell on an edge. Joining is mutual:
    /// if the position beside this cell stands for another, one beside that stands for this.
    #[inline]
    pub fn stand_ins(&self, cell: (i64, i64)) -> impl Iterator<Item = (i64, i64)> {
        let joined = self.outward(cell).filter_map(|position| self.cell_at(position));
        joined.flat_map(|other| self.outward(other)).filter(move |&position| self.cell_at(position) == Some(cell))
    }

    /// The positions outside the grid that share a side with a cell inside.
    #[inline]
    fn outward(&self, (x, y): (i64, i64)) -> impl Iterator<Item = (i64, i64)> + use<> {
        let ends = |at: i64, first: i64, side: u32| {
            u64::from(side > 0 && at == first) | u64::from(side > 0 && at == first + i64::from(side) - 1) << 1
        };
        let mut sides = ends(x, self.left(), self.width) | ends(y, self.top(), self.height) << 2;
        std::iter::from_fn(move || {
            let position =
                [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)].get(sides.trailing_zeros() as usize).copied();
            sides &= sides.wrapping_sub(1);
            position
        })
    }

    /// The positions diagonally outside the grid's corners, if it has any.
    pub fn outer_corners(&self) -> impl Iterator<Item = (i64, i64)> + use<> {
        let (right, bottom) = (self.left() + i64::from(self.width), self.top() + i64::from(self.height));
        let corners =
            [(self.left() - 1, self.top() - 1), (right, self.top() - 1), (self.left() - 1, bottom), (right, bottom)];
        corners.into_iter().take(if self.width > 0 && self.height > 0 { 4 } else { 0 })
    }

    /// The cell that a position inside the grid, or just outside it, stands for. On a torus, any
    /// position will do.
    #[inline]
    pub fn cell_at(&self, (x, y): (i64, i64)) -> Option<(i64, i64)> {
        let (w, h) = (i64::from(self.width), i64::from(self.height));
        let (u, v) = (x - self.left(), y - self.top());
        let beside = w > 0 && (u < 0 || u >= w);
        let over = h > 0 && (v < 0 || v >= h);
        let (u, v) = match self.surface {
            _ if !beside && !over => return Some((x, y)),
            Surface::Plane => return None,
            Surface::Torus { shift_x, shift_y } => {
                let turns = |crossed: bool, at: i64, side: i64| if crossed { at.div_euclid(side) } else { 0 };
                (u + turns(over, v, h) * shift_x, v + turns(beside, u, w) * shift_y)
            }
            Surface::Klein { twist_x: true, shifted } if over => (w - 1 - i64::from(shifted) - u, v),
            Surface::Klein { twist_x: false, shifted } if beside => (u, h - 1 - i64::from(shifted) - v),
            Surface::Klein { .. } => (u, v),
            Surface::Cross | Surface::Sphere if beside && over => (u.clamp(0, w - 1), v.clamp(0, h - 1)),
            Surface::Cross if over => (w - 1 - u, v),
            Surface::Cross => (u, h - 1 - v),
            Surface::Sphere => (v.clamp(0, w - 1), u.clamp(0, w - 1)),
        };
        let reduce = |at: i64, side: i64| if side == 0 || (0..side).contains(&at) { at } else { at.rem_euclid(side) };
        Some((reduce(u, w) + self.left(), reduce(v, h) + self.top()))
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { width, height, surface } = *self;
        let plus = |shift: i64| if shift != 0 { format!("{shift:+}") } else { String::new() };
        match surface {
            Surface::Plane => write!(f, "P{width},{height}"),
            Surface::Torus { shift_x, shift_y } => write!(f, "T{width}{},{height}{}", plus(shift_x), plus(shift_y)),
            Surface::Klein { twist_x: true, shifted } => write!(f, "K{width}*{},{height}", plus(shifted.into())),
            Surface::Klein { twist_x: false, shifted } => write!(f, "K{width},{height}*{}", plus(shifted.into())),
            Surface::Cross => write!(f, "C{width},{height}"),
            Surface::Sphere => write!(f, "S{width}"),
        }
    }
}
