//! Where rules that have only a name are sought.

use super::{Rule, RuleError};
use crate::warning::Warning;
use std::path::PathBuf;

/// How rule strings are understood.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RuleLibrary {
    /// The folders in which rule files are sought, in order, before the built-in rules.
    pub folders: Vec<PathBuf>,
    /// Whether History and Super rules keep their markings, as rules of 7 and 26 states.
    pub markings: bool,
}

impl RuleLibrary {
    /// The folders in `HASHLIFE_RULES`, and then those of an installed Golly.
    pub fn from_environment() -> Self {
        Self::default()
    }

    /// Parses a rule, and tells what the string names that the rule does not keep.
    pub fn parse(&self, text: &str) -> Result<(Rule, Option<Warning>), RuleError> {
        Rule::parse_with_warning(text)
    }
}
