//! Patterns out of nothing: empty or random.

use super::Space;
use crate::base::error::Error;
use crate::base::limits;
use crate::engine::tree::{Canvas, Held, Tree};
use crate::format::{Comment, Kind};
use crate::rule::Rule;
use crate::space::Pattern;

/// Each of these is at generation 0.
impl Space {
    /// No live cells.
    pub fn empty(&mut self, rule: Rule) -> Pattern {
        Pattern::new(&mut self.engine.store, Tree::EMPTY, rule)
    }

    /// A random rectangle, with its corner at (0, 0), or centred on a bounded grid. The same
    /// arguments give the same cells in every release.
    pub fn soup(&mut self, rule: Rule, width: u32, height: u32, percent: u8, seed: u64) -> Result<Pattern, Error> {
        if u64::from(width) * u64::from(height) > limits::LISTED_CELLS {
            return Err(Error::Invalid(format!("a soup has at most {} cells", limits::LISTED_CELLS)));
        }
        if percent > 100 {
            return Err(Error::Invalid("a soup's density is at most 100 percent".into()));
        }
        let centred = rule.grid().is_some();
        let [left, top] = [width, height].map(|side| if centred { -i64::from(side / 2) } else { 0 });
        let cells = self.build(|store| {
            let (mut canvas, mut random) = (Canvas::new(store), SplitMix(seed));
            for y in (0..height).filter(|_| width > 0) {
                for x in (0..width).step_by(64) {
                    let bits = (0..(width - x).min(64))
                        .map(|bit| u64::from(random.next() % 100 < percent.into()) << bit)
                        .sum();
                    canvas.draw_bits(left + i64::from(x), top + i64::from(y), bits)?;
                }
            }
            canvas.finish()
        })?;
        self.named(cells, rule, &format!("soup {width} {height} {percent} {seed}"))
    }

    pub(crate) fn named(&mut self, cells: Held, rule: Rule, name: &str) -> Result<Pattern, Error> {
        let pattern = Pattern { cells, comments: [Comment::new(Kind::Name, name)].into(), ..self.empty(rule) };
        self.fitted(pattern)
    }
}

/// Steele, Lea and Flood's SplitMix64. It is here, not in a crate, because a seed must give
/// the same soup for good.
struct SplitMix(u64);

impl SplitMix {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }
}
