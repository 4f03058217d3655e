//! The range of isotropic rules in which a pattern runs the same.

use super::table::{CENTRE, MOORE};
use super::{Rule, hensel};

impl Rule {
    /// The least and the greatest isotropic rule that agree with this one on each neighbourhood
    /// that `occurs`; `None` if no isotropic rule does. The background must not strobe.
    pub(crate) fn isotropic_range(&self, occurs: &[bool; 512]) -> Option<(Rule, Rule)> {
        // The conditions for birth and for survival.
        let (mut least, mut greatest) = ([String::new(), String::new()], [String::new(), String::new()]);
        for (half, centre) in [0, CENTRE].into_iter().enumerate() {
            for (condition, neighbours) in conditions() {
                let alike = hensel::orientations(neighbours).map(|cells| cells | centre);
                let leads_to = |state: bool| {
                    alike.iter().any(|&cells| occurs[usize::from(cells)] && self.tables()[0].next(cells) == state)
                };
                match (leads_to(true), leads_to(false)) {
                    (true, true) => return None,
                    (true, false) => [&mut least, &mut greatest].into_iter().for_each(|rule| rule[half] += &condition),
                    (false, false) => greatest[half] += &condition,
                    (false, true) => {}
                }
            }
        }
        let parse = |[birth, survival]: [String; 2]| format!("B{birth}/S{survival}").parse().ok();
        parse(least).zip(parse(greatest))
    }
}

/// Each shape of neighbours, as a rule names it and as one of its neighbourhoods.
fn conditions() -> impl Iterator<Item = (String, u16)> {
    let lettered = |count| hensel::shapes(count).map(move |(letter, cells)| (format!("{count}{letter}"), cells));
    [("0".into(), 0), ("8".into(), MOORE)].into_iter().chain((1..8).flat_map(lettered))
}
