//! Catagolue's soups: the SHA-256 of a seed as a 16x16 square, with copies that make it symmetric.

use crate::ash::Cell;
use crate::error::Error;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::space::Space;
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

    /// The soup of a seed, in reading order.
    pub(super) fn soup(self, seed: &str) -> Vec<Cell> {
        let hash = Sha256::digest(seed.as_bytes());
        let is_set = |x: i64, y: i64| hash[(2 * y + x / 8) as usize] << (x % 8) & 0x80 != 0;
        let mut cells = Vec::with_capacity(160 * self.copies.len());
        for &(source, motion) in self.copies {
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

impl Space {
    /// Catagolue's soup for a seed, at generation 0. Its first 16x16 square has its corner at (0, 0).
    pub fn hashsoup(&mut self, rule: Rule, symmetry: SoupSymmetry, seed: &str) -> Result<Pattern, Error> {
        let drawn = self.draw(rule.clone(), symmetry.soup(seed).into_iter().map(Cell::pair))?;
        self.named(drawn.cells, rule, &format!("hashsoup {symmetry} {seed}"))
    }
}
