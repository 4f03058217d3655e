//! Catagolue's soups: the SHA-256 of a seed as a 16x16 square, with copies that make it symmetric.

use super::handedness::Handedness;
use crate::base::error::Error;
use crate::engine::kernel::bits;
use crate::objects::ash::Cell;
use crate::rule::Rule;
use crate::space::{Pattern, Space};
use Motion::{AsItIs, MirroredInX, MirroredInY, Turned};
use Source::{Lower, Square, Transposed, Upper};
use sha2::{Digest, Sha256};
use std::sync::LazyLock;
use std::{fmt, str::FromStr};

/// A name takes at most so many `i`s, each of which doubles the soup's size.
const MOST_INFLATIONS: usize = 5;
/// The symmetries that Catagolue has both on squares and on hexagons, besides the strips.
const ALSO_HEXAGONAL: [&str; 6] = ["C1", "C2_1", "C2_4", "D2_x", "D4_x1", "D4_x4"];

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
    /// The name in [`Self::ALL`] of the one that it is, or inflates.
    base: &'static str,
    layout: Layout,
    inflations: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Layout {
    /// Along each axis, a gap is 0 if a mirror lies on a line of cells, and 1 if it lies between two.
    Copies(Copies, (i64, i64)),
    /// Rows of this width.
    Strip(i64),
    /// A mirror image beyond an empty row, moved so far to the right.
    Gutter(i64),
    UpsideDown,
    /// Some copies, with their two images under a third of a turn of the hexagon.
    Thirds(Copies, Sector),
}

/// Where the copies lie that are turned by thirds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Sector {
    Centred,
    Aside,
    /// Aside, and again turned by a half.
    BothSides,
    UpsideDown,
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
const C1: Copies = &[(Square, AsItIs)];
const D2_CROSS: Copies = &[(Upper, AsItIs)];
const C2: Copies = &[(Square, AsItIs), (Square, Turned)];
const C4: Copies = &[(Square, AsItIs), (Square, Turned), (Transposed, MirroredInX), (Transposed, MirroredInY)];
const D2_PLUS: Copies = &[(Square, AsItIs), (Square, MirroredInY)];
const D4_PLUS: Copies = &[(Square, AsItIs), (Square, Turned), (Square, MirroredInX), (Square, MirroredInY)];
const D4_CROSS: Copies = &[(Upper, AsItIs), (Upper, Turned), (Lower, MirroredInX), (Lower, MirroredInY)];
const D8: Copies = &[(Upper, AsItIs), (Upper, Turned), (Upper, MirroredInX), (Upper, MirroredInY)];

impl SoupSymmetry {
    /// Every symmetry. A name may also have `G` for `C` or `H` for `D`, and on the square grid `i`s before it.
    pub const ALL: &[Self] = &[
        Self::new("C1", C1, (0, 0)),
        Self::new("C2_1", C2, (0, 0)),
        Self::new("C2_2", &[(Transposed, AsItIs), (Transposed, Turned)], (1, 0)),
        Self::new("C2_4", C2, (1, 1)),
        Self::new("C4_1", C4, (0, 0)),
        Self::new("C4_4", C4, (1, 1)),
        Self::new("D2_+1", D2_PLUS, (0, 0)),
        Self::new("D2_+2", D2_PLUS, (0, 1)),
        Self::new("D2_x", D2_CROSS, (0, 0)),
        Self::new("D4_+1", D4_PLUS, (0, 0)),
        Self::new("D4_+2", D4_PLUS, (1, 0)),
        Self::new("D4_+4", D4_PLUS, (1, 1)),
        Self::new("D4_x1", D4_CROSS, (0, 0)),
        Self::new("D4_x4", D4_CROSS, (1, 1)),
        Self::new("D8_1", D8, (0, 0)),
        Self::new("D8_4", D8, (1, 1)),
        Self::laid_out("8x32", Layout::Strip(32)),
        Self::laid_out("4x64", Layout::Strip(64)),
        Self::laid_out("2x128", Layout::Strip(128)),
        Self::laid_out("1x256", Layout::Strip(256)),
        Self::laid_out("D2_+1_gO1s0", Layout::Gutter(0)),
        Self::laid_out("D2_+1_gO1s1", Layout::Gutter(1)),
        Self::laid_out("D2_+1_gO1s2", Layout::Gutter(2)),
        Self::laid_out("D2_xo", Layout::UpsideDown),
        Self::laid_out("C3_1", Layout::Thirds(C1, Sector::Aside)),
        Self::laid_out("C6", Layout::Thirds(C2, Sector::Centred)),
        Self::laid_out("D6_1", Layout::Thirds(D2_CROSS, Sector::Aside)),
        Self::laid_out("D6_1o", Layout::Thirds(D2_CROSS, Sector::UpsideDown)),
        Self::laid_out("D12", Layout::Thirds(D2_CROSS, Sector::BothSides)),
    ];

    const fn new(name: &'static str, copies: Copies, gaps: (i64, i64)) -> Self {
        Self::laid_out(name, Layout::Copies(copies, gaps))
    }

    const fn laid_out(name: &'static str, layout: Layout) -> Self {
        Self { name, base: name, layout, inflations: 0 }
    }

    /// Its name in Catagolue.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// Whether Catagolue has it in a hexagonal rule, or else in one on squares.
    pub(super) fn is_known_on(self, hexagons: bool) -> bool {
        match self.layout {
            Layout::Thirds(..) | Layout::UpsideDown => hexagons,
            _ if !hexagons => true,
            layout => {
                self.inflations == 0 && (matches!(layout, Layout::Strip(_)) || ALSO_HEXAGONAL.contains(&self.base))
            }
        }
    }

    /// The soup of a seed, in reading order. Only the first 16 symmetries heed the rule's `handedness`. The others
    /// are as apgsearch has them, in its own place.
    pub(super) fn soup(self, seed: &str, handedness: Handedness) -> Vec<Cell> {
        // To apgsearch, a leading @ only asks for a log.
        let seed = seed.strip_prefix('@').unwrap_or(seed);
        let hash: [u8; 32] = Sha256::digest(seed.as_bytes()).into();
        let mirrored = |copies: Copies, gaps, by: Cell| {
            copies_of(&hash, copies, gaps).into_iter().map(move |Cell { x, y, .. }| Cell::new(-x, y) + by)
        };
        let (to_right, aside, upside_down) =
            (Cell::new(15, 0), Cell::new(8, 8), |cell: Cell| Cell::new(cell.x, -cell.y));
        let mut cells: Vec<Cell> = match self.layout {
            Layout::Copies(copies, gaps) => {
                // Catagolue keeps the C2_2 soups of the versions of apgsearch whose seeds start so.
                let copies = if self.base == "C2_2" && seed.starts_with("l_") { C2 } else { copies };
                match (self.inflations, handedness) {
                    (0, Handedness::AsWritten) => copies_of(&hash, copies, gaps),
                    (0, Handedness::Mirrored) => mirrored(copies, gaps, Cell::ZERO).collect(),
                    _ => mirrored(copies, gaps, if copies.len() == 1 { to_right + aside } else { to_right }).collect(),
                }
            }
            Layout::Strip(width) => {
                set_bits(&hash).map(|bit| Cell::new(width - 1 - bit % width, bit / width)).collect()
            }
            Layout::Gutter(skew) => mirrored(C1, (0, 0), to_right)
                .flat_map(|cell| [cell, upside_down(cell) + Cell::new(skew, -2)])
                .collect(),
            Layout::UpsideDown => mirrored(D2_CROSS, (0, 0), to_right).map(upside_down).collect(),
            Layout::Thirds(copies, sector) => {
                let first: Vec<Cell> = match sector {
                    Sector::Centred => mirrored(copies, (0, 0), Cell::ZERO).collect(),
                    Sector::Aside => mirrored(copies, (0, 0), aside).collect(),
                    Sector::BothSides => mirrored(copies, (0, 0), aside).flat_map(|cell| [cell, cell * -1]).collect(),
                    Sector::UpsideDown => mirrored(copies, (0, 0), Cell::ZERO).map(upside_down).collect(),
                };
                first
                    .into_iter()
                    .flat_map(|Cell { x, y, .. }| [(x, y), (-y, x - y), (y - x, -x)].map(Cell::from))
                    .collect()
            }
        };
        for _ in 0..self.inflations {
            cells = cells
                .into_iter()
                .flat_map(|cell| [(0, 0), (1, 0), (0, 1), (1, 1)].map(|part| cell * 2 + part.into()))
                .collect();
        }
        cells.sort_unstable();
        cells.dedup();
        cells
    }
}

/// The numbers of a hash's bits that are set, counted from the highest of each byte.
fn set_bits(hash: &[u8; 32]) -> impl Iterator<Item = i64> {
    let words = hash.as_chunks().0.iter().map(|&word| u64::from_be_bytes(word).reverse_bits());
    words.zip(0..).flat_map(|(word, number)| bits(word).map(move |bit| 64 * number + i64::from(bit)))
}

/// The cells of some copies of a hash's square, in no order. Some may come twice.
fn copies_of(hash: &[u8; 32], copies: Copies, gaps: (i64, i64)) -> Vec<Cell> {
    let mut cells = Vec::with_capacity(160 * copies.len());
    for &(source, motion) in copies {
        let moved = |x: i64, y: i64| match motion {
            AsItIs => Cell::new(x, y),
            Turned => Cell::new(-x - gaps.0, -y - gaps.1),
            MirroredInX => Cell::new(-x - gaps.0, y),
            MirroredInY => Cell::new(x, -y - gaps.1),
        };
        set_bits(hash).map(|bit| (bit % 16, bit / 16)).for_each(|(x, y)| match source {
            Square => cells.push(moved(x, y)),
            Transposed => cells.push(moved(y, x)),
            Upper if x < y => {}
            Lower if x > y => {}
            Upper | Lower => cells.extend([moved(x, y), moved(y, x)]),
        });
    }
    cells
}

/// Each symmetry under each of its names.
static SPELLINGS: LazyLock<Vec<SoupSymmetry>> = LazyLock::new(|| {
    let mut all = Vec::new();
    for &base in SoupSymmetry::ALL {
        let names = [base.name.into(), base.name.replace('C', "G").replace('D', "H")];
        let inflations = 0..=if base.is_known_on(false) { MOST_INFLATIONS } else { 0 };
        for (name, inflations) in names.iter().flat_map(|name| inflations.clone().map(move |count| (name, count))) {
            all.push(SoupSymmetry { name: ("i".repeat(inflations) + name).leak(), inflations, ..base });
        }
    }
    all
});

impl Default for SoupSymmetry {
    fn default() -> Self {
        Self::ALL[0]
    }
}

impl FromStr for SoupSymmetry {
    type Err = Error;

    /// Capitals do not matter.
    fn from_str(text: &str) -> Result<Self, Error> {
        SPELLINGS.iter().copied().find(|symmetry| symmetry.name.eq_ignore_ascii_case(text)).ok_or_else(|| {
            let names: Vec<&str> = Self::ALL.iter().map(|symmetry| symmetry.name).collect();
            Error::Invalid(format!(
                "the symmetry {text} is not one of {}, or such a name after up to {MOST_INFLATIONS} i's",
                names.join(", ")
            ))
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
    /// Catagolue's soup for a seed, at generation 0. In `C1` and its kin, the first 16x16 square has its corner at (0, 0).
    /// In a rule that can tell left from right, such as a hexagonal one, each x is negated.
    pub fn hashsoup(&mut self, rule: Rule, symmetry: SoupSymmetry, seed: &str) -> Result<Pattern, Error> {
        let soup = symmetry.soup(seed, Handedness::of(&rule));
        let drawn = self.draw(rule.clone(), soup.into_iter().map(Cell::pair))?;
        self.named(drawn.cells, rule, &format!("hashsoup {symmetry} {seed}"))
    }
}
