//! What a reader is told beside the file itself.

use crate::rule::{Rule, RuleLibrary};
use std::path::Path;

/// Which pattern of a file is read, and under which rule.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The rule, whatever the file says.
    pub rule: Option<Rule>,
    /// As `rule`, which it outranks, but still to be parsed. So it may name a rule file that is
    /// embedded or zipped with the pattern.
    pub rule_text: Option<String>,
    /// The rule if the file names none.
    pub default_rule: Rule,
    /// The rule of what the pattern is to replace. If the default takes its place, a warning says so.
    pub replaced_rule: Option<Rule>,
    /// How the file's own rule is understood.
    pub rules: RuleLibrary,
    /// Which pattern to read, counted from 1, of several RLEs in a file or several members of an
    /// archive. Without it, the first RLE is read, and several members are an error.
    pub number: Option<usize>,
    /// Whether several RLEs are an error too, as suits a stream that cannot be read again for the others.
    pub refuses_several: bool,
}

impl ReadOptions {
    /// The file and the [`number`](Self::number) in a name such as `guns.rle:2`. A file that has the
    /// whole name should outrank this reading.
    pub fn numbered(name: &Path) -> Option<(&Path, usize)> {
        let (file, digits) = name.to_str()?.rsplit_once(':')?;
        let number = digits.parse().ok().filter(|_| !digits.starts_with('+'))?;
        Some((Path::new(file), number))
    }
}
