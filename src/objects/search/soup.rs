//! Catagolue's soups: the SHA-256 of a seed as a 16x16 square, with copies that make it symmetric.

use crate::base::error::Error;
use crate::base::geometry::Transform;
use crate::objects::ash::Cell;
use crate::rule::{DecisionTree, Family, Rule};
use crate::space::{Pattern, Space};
use Motion::{AsItIs, MirroredInX, MirroredInY, Turned};
use Source::{Lower, Square, Transposed, Upper};
use sha2::{Digest, Sha256};
use std::{fmt, str::FromStr};

/// The symmetry of a soup, by Catagolue's name for it. The default is `C1`, which is none.
///
/// ```
/// let symmetry: hashlife::SoupSymmetry = "d4_+2".parse()?;
/// assert_eq!(symmetry.name(), "D4_+2");
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SoupSymmetry {
    name: &'static str,
    copies: &'static [(Source, Motion)],
    /// Along each axis: 0 if a mirror lies on a line of cells, and 1 if it lies between two.
    gaps: (i64, i64),
}

/// What is copied.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    Square,
    Transposed,
    /// The cells on and to one side of the diagonal, with their mirror images in it.
    Upper,
    Lower,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Motion {
    AsItIs,
    Turned,
    MirroredInX,
    MirroredInY,
}

type Copies = &'static [(Source, Motion)];
const C2: Copies = &[(Square, AsItIs), (Square, Turned)];
const C4: Copies = &[(Square, AsItIs), (Square, Turned), (Transposed, MirroredInX), (Transposed, MirroredInY)];
const D2_PLUS: Copies = &[(Square, AsItIs), (Square, MirroredInY)];
const D4_PLUS: Copies = &[(Square, AsItIs), (Square, Turned), (Square, MirroredInX), (Square, MirroredInY)];
const D4_CROSS: Copies = &[(Upper, AsItIs), (Upper, Turned), (Lower, MirroredInX), (Lower, MirroredInY)];
const D8: Copies = &[(Upper, AsItIs), (Upper, Turned), (Upper, MirroredInX), (Upper, MirroredInY)];

impl SoupSymmetry {
    /// Every symmetry.
    pub const ALL: &[Self] = &[
        Self::new("C1", &[(Square, AsItIs)], (0, 0)),
        Self::new("C2_1", C2, (0, 0)),
        Self::new("C2_2", &[(Transposed, AsItIs), (Transposed, Turned)], (1, 0)),
        Self::new("C2_4", C2, (1, 1)),
        Self::new("C4_1", C4, (0, 0)),
        Self::new("C4_4", C4, (1, 1)),
        Self::new("D2_+1", D2_PLUS, (0, 0)),
        Self::new("D2_+2", D2_PLUS, (0, 1)),
        Self::new("D2_x", &[(Upper, AsItIs)], (0, 0)),
        Self::new("D4_+1", D4_PLUS, (0, 0)),
        Self::new("D4_+2", D4_PLUS, (1, 0)),
        Self::new("D4_+4", D4_PLUS, (1, 1)),
        Self::new("D4_x1", D4_CROSS, (0, 0)),
        Self::new("D4_x4", D4_CROSS, (1, 1)),
        Self::new("D8_1", D8, (0, 0)),
        Self::new("D8_4", D8, (1, 1)),
    ];

    const fn new(name: &'static str, copies: Copies, gaps: (i64, i64)) -> Self {
        Self { name, copies, gaps }
    }

    /// Its name in Catagolue.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// The soup of a seed, in reading order. A rule has it as [`Handedness`] says.
    pub(super) fn soup(self, seed: &str) -> Vec<Cell> {
        // To apgsearch, a leading @ only asks for a log.
        let seed = seed.strip_prefix('@').unwrap_or(seed);
        // Catagolue keeps the C2_2 soups of the versions of apgsearch whose seeds start so.
        let copies = if self.name == "C2_2" && seed.starts_with("l_") { C2 } else { self.copies };
        let hash = Sha256::digest(seed.as_bytes());
        let is_set = |x: i64, y: i64| hash[(2 * y + x / 8) as usize] << (x % 8) & 0x80 != 0;
        let mut cells = Vec::with_capacity(160 * copies.len());
        for &(source, motion) in copies {
            let is_live = |&(x, y): &(i64, i64)| match source {
                Square => is_set(x, y),
                Transposed => is_set(y, x),
                Upper => is_set(x.max(y), x.min(y)),
                Lower => is_set(x.min(y), x.max(y)),
            };
            let moved = |(x, y): (i64, i64)| match motion {
                AsItIs => Cell::new(x, y),
                Turned => Cell::new(-x - self.gaps.0, -y - self.gaps.1),
                MirroredInX => Cell::new(-x - self.gaps.0, y),
                MirroredInY => Cell::new(x, -y - self.gaps.1),
            };
            cells.extend((0..256).map(|at| (at % 16, at / 16)).filter(is_live).map(moved));
        }
        cells.sort_unstable();
        cells.dedup();
        cells
    }
}

impl Default for SoupSymmetry {
    fn default() -> Self {
        Self::ALL[0]
    }
}

impl FromStr for SoupSymmetry {
    type Err = Error;

    /// Capitals do not matter.
    fn from_str(text: &str) -> Result<Self, Error> {
        Self::ALL.iter().copied().find(|symmetry| symmetry.name.eq_ignore_ascii_case(text)).ok_or_else(|| {
            let names: Vec<&str> = Self::ALL.iter().map(|symmetry| symmetry.name).collect();
            Error::Invalid(format!("the symmetry {text} is not one of {}", names.join(", ")))
        })
    }
}

impl fmt::Display for SoupSymmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl fmt::Debug for SoupSymmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SoupSymmetry({self})")
    }
}

/// Which way round a rule has its soups.
///
/// apgsearch puts the highest bit of a row on the right. Where a rule cannot tell left from right
/// that changes no census, and the highest bit is on the left, as it is written.
#[derive(Clone, Copy)]
pub(super) enum Handedness {
    AsWritten,
    Mirrored,
}

impl Handedness {
    pub fn of(rule: &Rule) -> Self {
        let has_mirror = match rule.family() {
            Family::Binary(tables) => tables.iter().all(|table| table.is_symmetric(Transform::FlipX)),
            Family::Generations(table) => table.is_symmetric(Transform::FlipX),
            Family::Marked(under) | Family::Investigator(under) => under.table.is_symmetric(Transform::FlipX),
            Family::Decided(tree) => mirrors_soups(tree),
            Family::Larger(larger) => {
                larger.weights.chunks(2 * larger.reach as usize + 1).all(|row| row.iter().eq(row.iter().rev()))
            }
        };
        if has_mirror { Self::AsWritten } else { Self::Mirrored }
    }

    /// A soup this way round, in reading order.
    pub fn arrange(self, soup: &[Cell]) -> Vec<Cell> {
        let mut cells = soup.to_vec();
        if let Self::Mirrored = self {
            cells.iter_mut().for_each(|cell| cell.x = -cell.x);
            cells.sort_unstable();
        }
        cells
    }
}

/// Whether a rule file treats each neighbourhood of states 0 and 1, which are all that a soup has,
/// as it does the mirror image.
fn mirrors_soups(tree: &DecisionTree) -> bool {
    let next = |cells: u16, rightwards: i8| {
        let state = |&(x, y): &(i8, i8)| usize::from(cells >> (4 - 3 * y - rightwards * x) & 1);
        tree.inputs.iter().fold(tree.root, |node, input| tree.entries[node as usize + state(input)])
    };
    (0..512).all(|cells| next(cells, 1) == next(cells, -1))
}

impl Space {
    /// Catagolue's soup for a seed, at generation 0. Its first 16x16 square has its corner at (0, 0).
    /// In a rule that can tell left from right, such as a hexagonal one, each x is negated.
    pub fn hashsoup(&mut self, rule: Rule, symmetry: SoupSymmetry, seed: &str) -> Result<Pattern, Error> {
        let soup = Handedness::of(&rule).arrange(&symmetry.soup(seed));
        let drawn = self.draw(rule.clone(), soup.into_iter().map(Cell::pair))?;
        self.named(drawn.cells, rule, &format!("hashsoup {symmetry} {seed}"))
    }
}
