//! A haul as apgsearch writes it, for the scripts that read those. It is marked as one that is not submitted.

use super::Haul;
use super::tally::{KEPT, Kind};
use crate::base::error::Error;
use crate::objects::identify::md5_in_hex;
use crate::rule::Symmetry;
use std::fmt::Write;

/// What apgsearch calls a soup that it cannot tell the fate of.
const UNDECIDED: &str = "PATHOLOGICAL";

impl Haul {
    /// Its text in the format of Catagolue's hauls. It fails unless Catagolue has a name for its rule and its
    /// symmetry, and its soups are numbered from 0.
    pub fn to_catagolue(&self) -> Result<String, Error> {
        let (rule, root, symmetry) = (self.rule(), self.seed(), self.symmetry());
        let unfit = |why: String| Error::Invalid(format!("no haul can be written: {why}"));
        let name = rule.catagolue_name().ok_or_else(|| unfit(format!("Catagolue has no name for the rule {rule}")))?;
        if self.sources.is_some() || self.span() != (0..self.soups()) {
            return Err(unfit("its soups must have seeds that are numbered from 0, with no gaps".into()));
        }
        if root.is_empty() || !root.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(unfit("its seed must be a word in ASCII".into()));
        }
        if !symmetry.is_known_on(Symmetry::are_hexagonal(rule.symmetries())) {
            return Err(unfit(format!("Catagolue has no census of {symmetry} on the grid of {rule}")));
        }

        let undecided = &self.tally.undecided;
        let undecided =
            Kind { name: None, count: undecided.len() as u64, samples: undecided.iter().copied().take(KEPT).collect() };
        let counted = self.tally.kinds.iter().chain(&self.tally.remarks).map(|(code, kind)| (code.as_str(), kind));
        let mut kinds: Vec<(&str, &Kind)> =
            counted.chain([(UNDECIDED, &undecided)]).filter(|(_, kind)| kind.count > 0).collect();
        kinds.sort_by(|a, b| (b.1.count, b.0).cmp(&(a.1.count, a.0)));

        let digest = md5_in_hex(root);
        let (soups, objects) = (self.soups(), kinds.iter().map(|(_, kind)| kind.count).sum::<u64>());
        let mut text = format!(
            "testing\n@VERSION hashlife-{}\n@MD5 {digest}\n@ROOT {root}\n@RULE {name}\n@SYMMETRY {symmetry}\n\
             @NUM_SOUPS {soups}\n@NUM_OBJECTS {objects}\n\n@CENSUS TABLE\n",
            env!("CARGO_PKG_VERSION")
        );
        kinds.iter().for_each(|(code, kind)| _ = writeln!(text, "{code} {}", kind.count));
        text += "\n@SAMPLE_SOUPIDS\n";
        for (code, kind) in kinds {
            _ = writeln!(text, "{code} {}", Vec::from_iter(kind.samples.iter().map(u64::to_string)).join(" "));
        }
        Ok(text)
    }
}
