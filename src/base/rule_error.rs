//! Why a rule is refused.

use std::path::PathBuf;

/// A rule string that is malformed, or names a family of rules that is not supported.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RuleError {
    /// The string breaks the rules of its notation.
    #[error("{cause} in the rule {rule}")]
    #[non_exhaustive]
    Malformed {
        /// The string.
        rule: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The rule is of a family that is not run, such as the three-dimensional one.
    #[error("{rule} is {} {family} rule, and those are not supported", article(.family))]
    #[non_exhaustive]
    Unsupported {
        /// The string.
        rule: String,
        /// The name of its family.
        family: &'static str,
    },
    /// The string is in no known notation, and there was no folder in which to seek a rule file.
    #[error("the rule {0} is unknown")]
    Unknown(String),
    /// The string is in no known notation, and no folder has a rule file of that name.
    #[error("the rule {rule} is unknown: no {rule}.rule with a table or a tree is in {}, or built in", listed(.folders))]
    #[non_exhaustive]
    NotFound {
        /// The name.
        rule: String,
        /// Where it was sought.
        folders: Vec<PathBuf>,
    },
    /// A rule file is malformed, or cannot be read.
    #[error("{file}{}: {cause}", .line.map(|line| format!(", line {line}")).unwrap_or_default())]
    #[non_exhaustive]
    File {
        /// Its name.
        file: String,
        /// The line of the fault, counted from 1.
        line: Option<u64>,
        /// What is wrong.
        cause: String,
    },
}

fn listed(folders: &[PathBuf]) -> String {
    folders.iter().map(|folder| folder.display().to_string()).collect::<Vec<_>>().join(", ")
}

impl RuleError {
    /// Whether a name has no file, as against a faulty one.
    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Unknown(_) | Self::NotFound { .. })
    }
}

fn article(noun: &str) -> &'static str {
    if noun.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" }
}
