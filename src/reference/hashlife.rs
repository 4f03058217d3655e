//! Hashlife, as Bill Gosper described it in 1984, with nothing added for speed. Read this first:
//! the engine is the same recursion, and `docs/architecture.md` lists where it departs from it.
//!
//! Two ideas make it work:
//!
//! 1. **Equal squares are one node.** The plane is a quadtree, and a square is made only if there
//!    is none like it yet. Its number then stands for all of its cells.
//! 2. **A square decides the future of its centre.** Nothing travels faster than a cell a generation,
//!    so a square of side 4n decides its central square of side 2n for n generations. That *result*
//!    is worked out once, from the results of smaller squares, and remembered.
//!
//! A pattern that repeats itself in space or in time has few distinct squares, however large or
//! old it gets.

use crate::rule::Rule;
use hashbrown::HashMap;

/// The number of a square. A square of *level* k is 2^k cells wide, so the cells are level 0.
type Square = usize;
const DEAD: Square = 0;
const LIVE: Square = 1;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Quadrants {
    nw: Square,
    ne: Square,
    sw: Square,
    se: Square,
}

/// The live cells of the unbounded plane, in a rule of two states without B0.
///
/// ```
/// use hashlife::{Rule, reference::Hashlife};
///
/// let mut blinker = Hashlife::new(&Rule::default(), [(-1, 0), (0, 0), (1, 0)]).unwrap();
/// blinker.step(1_000_000_000_001);
/// assert_eq!(blinker.cells(), [(0, -1), (0, 0), (0, 1)]);
/// ```
#[derive(Clone)]
pub struct Hashlife {
    rule: Rule,
    /// The quadrants of each square, and the square of any quadrants.
    quadrants: Vec<Quadrants>,
    squares: HashMap<Quadrants, Square>,
    /// For a square and an exponent e, its centre after 2^e generations.
    results: HashMap<(Square, u32), Square>,
    /// The empty square of each level.
    empty: Vec<Square>,
    /// The whole plane, with the cell (0, 0) just south-east of its middle.
    root: Square,
}

/// The level of the root. Cells must stay within 2^61 of the origin.
const ROOT_LEVEL: u32 = 63;
const ROOT_CORNER: i64 = -(1 << (ROOT_LEVEL - 1));

impl Hashlife {
    /// The centre of a square of `level` after 2^`exponent` generations. The exponent is at most
    /// `level` - 2, which is *full speed*.
    fn result(&mut self, square: Square, level: u32, exponent: u32) -> Square {
        if let Some(&known) = self.results.get(&(square, exponent)) {
            return known;
        }
        let result = if level == 2 { self.next_generation(square) } else { self.two_halves(square, level, exponent) };
        self.results.insert((square, exponent), result);
        result
    }

    /// The recursion. Nine overlapping squares of half the width give nine results. Those make four
    /// squares, and their four results make the answer.
    ///
    /// ```text
    /// nw    north   ne
    /// west  middle  east    ->    nw  ne    ->    result
    /// sw    south   se            sw  se
    /// ```
    ///
    /// At full speed, each arrow takes half of the generations. At any lower speed the first takes
    /// them all, and the second only cuts out the centres.
    fn two_halves(&mut self, square: Square, level: u32, exponent: u32) -> Square {
        let is_full_speed = exponent == level - 2;
        let half_exponent = if is_full_speed { exponent - 1 } else { exponent };

        let sixteen = self.sixteenths(square);
        let nine = [0, 1, 2].map(|y| {
            [0, 1, 2].map(|x| {
                let part = self.join_at(&sixteen, x, y);
                self.result(part, level - 1, half_exponent)
            })
        });
        let four = [0, 1].map(|y| {
            [0, 1].map(|x| {
                let part = self.join_at(&nine, x, y);
                if is_full_speed { self.result(part, level - 1, half_exponent) } else { self.centre(part) }
            })
        });
        self.join_at(&four, 0, 0)
    }

    /// Where the recursion ends: the middle 2x2 cells of 4x4, one generation on.
    fn next_generation(&mut self, square: Square) -> Square {
        let cells = self.sixteenths(square);
        let next = |x: usize, y: usize| {
            let around = cells[y - 1..=y + 1].iter().flat_map(|row| &row[x - 1..=x + 1]);
            let neighbourhood = around.fold(0, |bits, &cell| bits << 1 | u16::from(cell == LIVE));
            if self.rule.tables()[0].next(neighbourhood) { LIVE } else { DEAD }
        };
        self.join(Quadrants { nw: next(1, 1), ne: next(2, 1), sw: next(1, 2), se: next(2, 2) })
    }

    /// The one square that has these quadrants. This is called hash-consing, or interning.
    fn join(&mut self, quadrants: Quadrants) -> Square {
        *self.squares.entry(quadrants).or_insert_with(|| {
            self.quadrants.push(quadrants);
            self.quadrants.len() - 1
        })
    }

    /// The square of the four in some `rows` whose north-west one is at (`x`, `y`).
    fn join_at<const N: usize>(&mut self, rows: &[[Square; N]; N], x: usize, y: usize) -> Square {
        self.join(Quadrants { nw: rows[y][x], ne: rows[y][x + 1], sw: rows[y + 1][x], se: rows[y + 1][x + 1] })
    }

    /// The quadrants of a square's quadrants, as four rows of four.
    fn sixteenths(&self, square: Square) -> [[Square; 4]; 4] {
        let Quadrants { nw, ne, sw, se } = self.quadrants[square];
        let [nw, ne, sw, se] = [nw, ne, sw, se].map(|quadrant| self.quadrants[quadrant]);
        [
            [nw.nw, nw.ne, ne.nw, ne.ne],
            [nw.sw, nw.se, ne.sw, ne.se],
            [sw.nw, sw.ne, se.nw, se.ne],
            [sw.sw, sw.se, se.sw, se.se],
        ]
    }

    fn centre(&mut self, square: Square) -> Square {
        self.join_at(&self.sixteenths(square), 1, 1)
    }

    /// Advances by fewer than 2^62 generations, one power of two at a time.
    pub fn step(&mut self, generations: u64) {
        for exponent in (0..ROOT_LEVEL - 1).filter(|exponent| generations >> exponent & 1 == 1) {
            // A result is half as wide as its square, so the root first gets an empty border.
            let (Quadrants { nw, ne, sw, se }, gap) = (self.quadrants[self.root], self.empty[ROOT_LEVEL as usize - 1]);
            let bordered = [[gap; 4], [gap, nw, ne, gap], [gap, sw, se, gap], [gap; 4]];
            let four = [0, 2].map(|y| [0, 2].map(|x| self.join_at(&bordered, x, y)));
            let square = self.join_at(&four, 0, 0);
            self.root = self.result(square, ROOT_LEVEL + 1, exponent);
        }
    }

    /// The plane with these live cells, given as (x, y); `None` if it cannot run the rule.
    pub fn new(rule: &Rule, cells: impl IntoIterator<Item = (i64, i64)>) -> Option<Self> {
        if !rule.is_binary() || rule.alternates() || rule.has_grid() {
            return None;
        }
        // The two cells have numbers, but no quadrants.
        let (quadrants, squares, results) = (vec![Quadrants::default(); 2], HashMap::new(), HashMap::new());
        let mut plane = Self { rule: rule.clone(), quadrants, squares, results, empty: vec![DEAD], root: DEAD };
        for _ in 0..ROOT_LEVEL {
            plane.root = plane.join_at(&[[plane.root; 2]; 2], 0, 0);
            plane.empty.push(plane.root);
        }
        for (x, y) in cells {
            plane.root = plane.with_cell(plane.root, ROOT_LEVEL, x - ROOT_CORNER, y - ROOT_CORNER);
        }
        Some(plane)
    }

    /// A square with one more live cell. Each bit of its coordinates chooses a quadrant.
    fn with_cell(&mut self, square: Square, level: u32, x: i64, y: i64) -> Square {
        let Some(below) = level.checked_sub(1) else { return LIVE };
        let Quadrants { nw, ne, sw, se } = self.quadrants[square];
        let mut rows = [[nw, ne], [sw, se]];
        let quadrant = &mut rows[(y >> below & 1) as usize][(x >> below & 1) as usize];
        *quadrant = self.with_cell(*quadrant, below, x, y);
        self.join_at(&rows, 0, 0)
    }

    /// The live cells as (x, y), in reading order.
    pub fn cells(&self) -> Vec<(i64, i64)> {
        let mut cells = self.cells_of(self.root, ROOT_LEVEL, ROOT_CORNER, ROOT_CORNER);
        cells.sort_unstable_by_key(|&(x, y)| (y, x));
        cells
    }

    fn cells_of(&self, square: Square, level: u32, x: i64, y: i64) -> Vec<(i64, i64)> {
        if square == self.empty[level as usize] {
            return Vec::new();
        } else if square == LIVE {
            return vec![(x, y)];
        }
        let (Quadrants { nw, ne, sw, se }, half) = (self.quadrants[square], 1 << (level - 1));
        let corners = [(nw, x, y), (ne, x + half, y), (sw, x, y + half), (se, x + half, y + half)];
        corners.into_iter().flat_map(|(quadrant, x, y)| self.cells_of(quadrant, level - 1, x, y)).collect()
    }
}
