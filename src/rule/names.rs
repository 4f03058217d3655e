//! The names that rules commonly go by, from `names.tsv`.
//!
//! Blanks, letter case and punctuation matter only where they tell two rules apart, as in
//! `Hex Life` and `HexLife`, `OLife` and `olife`, or `Conway` and `Conway--`.

use hashbrown::HashMap;
use std::sync::LazyLock;

/// A name, and the rule string that it stands for.
type Entry = (&'static str, &'static str);

/// No name has more bytes than this, with room for extra blanks.
pub(crate) const LONGEST: usize = 48;

/// The entries, by their names in [`loosest`] form.
static ENTRIES: LazyLock<HashMap<String, Vec<Entry>>> = LazyLock::new(|| {
    let rows = include_str!("names.tsv").lines().filter(|row| !row.starts_with('#'));
    let mut entries: HashMap<String, Vec<Entry>> = HashMap::new();
    for entry in rows.filter_map(|row| row.split_once('\t')) {
        entries.entry(loosest(entry.0)).or_default().push(entry);
    }
    entries
});

fn without_blanks(name: &str) -> String {
    name.replace(char::is_whitespace, "")
}

fn in_lower_case(name: &str) -> String {
    without_blanks(name).to_ascii_lowercase()
}

fn loosest(name: &str) -> String {
    in_lower_case(name).replace(['\'', '\u{2019}', '-', '_'], "")
}

pub(super) fn is_name(text: &str) -> bool {
    ENTRIES.contains_key(&loosest(text))
}

/// The rule string that a name stands for, if it is a name. It fails if the name could be either of two.
pub(super) fn notation(name: &str) -> Result<Option<&'static str>, String> {
    let Some(entries) = ENTRIES.get(&loosest(name)) else { return Ok(None) };
    let spelt_alike = |form: fn(&str) -> String| -> Vec<&Entry> {
        entries.iter().filter(|entry| form(entry.0) == form(name)).collect()
    };
    let forms = [str::to_owned, without_blanks, in_lower_case, loosest];
    let closest = forms.into_iter().map(spelt_alike).find(|found| !found.is_empty());
    let closest = closest.expect("all the entries are alike in the loosest form");
    let (first, notation) = closest[0];
    match closest.iter().find(|entry| entry.1 != *notation) {
        Some((other, other_notation)) => {
            Err(format!("{first} ({notation}) or {other} ({other_notation}) could be meant"))
        }
        None => Ok(Some(notation)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::{RuleError, parse};

    #[test]
    fn each_name_means_its_rule() {
        let (mut run, mut refused) = (0, 0);
        for &(name, notation) in ENTRIES.values().flatten() {
            assert!(name.len() < LONGEST, "{name}");
            match (parse(name), parse(notation)) {
                (Ok(named), Ok(written)) => {
                    assert_eq!(named, written, "{name}");
                    run += 1;
                }
                // An odd Wolfram rule fills empty space.
                (Err(RuleError::Malformed { cause, .. }), _) if cause.contains("Wolfram") => refused += 1,
                other => panic!("{name}: {other:?}"),
            }
        }
        assert!(run > 10 * refused && refused > 0, "{run} {refused}");
    }
}
