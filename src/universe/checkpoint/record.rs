//! What a checkpoint says of the run that wrote it. It is JSON, in the notes of a macrocell file.

use crate::base::error::Error;
use crate::objects::analysis::Look;
use crate::objects::search::Haul;
use crate::space::{Pattern, Space};
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Record {
    /// The [`identity`] of the run's first origin, and the text of its first task.
    pub run: (String, String),
    /// The task that wrote the file.
    pub task: Task,
    pub is_finished: bool,
    /// The identity and the generation of the file's own pattern.
    pub pattern: String,
    pub generation: BigUint,
    pub stabilizing: Option<StabilizingRecord>,
    /// Every search of the run, since one that has ended would otherwise have to be repeated.
    pub searches: Vec<SearchRecord>,
}

/// One command that advances the universe or searches.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Task {
    /// Counted from 1 in its run.
    pub number: u64,
    /// What it does. Tasks of one text do the same to one pattern.
    pub text: String,
    /// The identity of the pattern as last loaded or edited. Only steps lie between that and the
    /// task's patterns.
    pub origin: String,
    /// The generation at which it began.
    pub from: BigUint,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct StabilizingRecord {
    /// The packed pattern that it began with, in base64. The answer may lie before the checkpoint's
    /// generation, and the checkpoint may have replaced the file that the start was loaded from.
    pub start: String,
    pub looks: Vec<Look>,
    /// Whether the checkpoint's pattern is the answer.
    pub has_settled: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SearchRecord {
    /// The rule, the symmetry and the number of the first soup.
    pub soups: String,
    pub seed: String,
    /// The number of its task, if the seed was left to chance.
    pub unseeded_task: Option<u64>,
    /// See [`Haul::record`].
    pub totals: String,
}

impl SearchRecord {
    pub fn new(haul: &Haul, unseeded_task: Option<u64>) -> Self {
        let soups = format!("{} {} from {}", rule_identity(haul.rule()), haul.symmetry(), haul.span().start);
        Self { soups, seed: haul.seed().into(), unseeded_task, totals: haul.record() }
    }

    /// Whether its totals count towards the search that is `wanted`.
    pub fn serves(&self, wanted: &Self) -> bool {
        let has_the_seed = self.seed == wanted.seed;
        let has_a_seed_that_will_do = wanted.unseeded_task.is_some() && wanted.unseeded_task == self.unseeded_task;
        self.soups == wanted.soups && (has_the_seed || has_a_seed_that_will_do)
    }
}

/// A text that is the same for two patterns only if they have one generation and one future.
pub(super) fn identity(space: &mut Space, pattern: &Pattern) -> Result<String, Error> {
    let pattern = space.with_marks(pattern)?;
    let cells = space.with_room(|store| crate::engine::tree::checksum(store, pattern.tree()))?;
    let circumstances = format!("{:x} {}", pattern.generation, rule_identity(&pattern.rule));
    Ok(hex(&Sha256::new_with_prefix(cells).chain_update(circumstances).finalize()))
}

/// The rule's name, and a digest of its file if it has one. Saving may change a file's first line.
fn rule_identity(rule: &crate::rule::Rule) -> String {
    let Some(source) = rule.source() else { return rule.to_string() };
    let lines = source.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("@RULE"));
    let digest = lines.fold(Sha256::new(), |digest, line| digest.chain_update(line).chain_update("\n"));
    format!("{rule} {}", hex(&digest.finalize()))
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
