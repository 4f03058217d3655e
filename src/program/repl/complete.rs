//! Tab completion, led by the names of the arguments in the command table.

use crate::program::shell::{Shell, TABLE, expand_home, function_names, topics};
use hashlife::{PasteMode, Transform, builtin};
use rustyline::completion::{Completer, Pair};
use rustyline::{Context, highlight::Highlighter, hint::Hinter, validate::Validator};
use std::path::{Path, PathBuf};

const COMMON_RULES: &[&str] = &[
    "Life",
    "HighLife",
    "Seeds",
    "DayAndNight",
    "LifeHistory",
    "LifeSuper",
    "BriansBrain",
    "StarWars",
    "WireWorld",
    "Bosco",
];

pub struct Helper {
    variables: Vec<String>,
    stored: Vec<String>,
    rule_folders: Vec<PathBuf>,
}

impl Helper {
    pub fn new(shell: &Shell) -> Self {
        Self {
            variables: offered(shell.variable_names()),
            stored: offered(shell.stored_names()),
            rule_folders: shell.rule_folders(),
        }
    }

    /// Where the word being typed at the end of `line` starts, and what it could be.
    fn candidates(&self, line: &str) -> (usize, Vec<Pair>) {
        let (mut words, mut start, mut quoted) = (Vec::new(), 0, false);
        for (at, character) in line.char_indices() {
            quoted ^= character == '"';
            if !quoted && matches!(character, ' ' | ';' | '\n') {
                words.extend((start < at).then(|| &line[start..at]));
                words.retain(|_| character == ' ');
                start = at + 1;
            }
        }
        let slots = words.split_first().map_or(vec!["COMMAND"], |(name, arguments)| slots_after(name, arguments));
        let typed = &line[start..];
        let mut pairs = Vec::new();
        for slot in slots {
            pairs
                .extend(self.words_for(slot).map_or_else(|| self.operands(typed), |words| starting(typed, words, " ")));
            if matches!(slot, "FILE" | "PATTERN" | "SOURCE" | "ON" | "OFF") {
                pairs.extend(paths(typed));
            } else if slot == "RULE" {
                let names: Vec<String> = self.rule_folders.iter().flat_map(|folder| rule_files(folder)).collect();
                pairs.extend(starting(
                    typed,
                    offered(names.iter().map(String::as_str)).iter().map(String::as_str),
                    " ",
                ));
            }
        }
        pairs.sort_by(|a, b| a.display.cmp(&b.display));
        pairs.dedup_by(|a, b| a.replacement == b.replacement);
        (start, pairs)
    }

    /// The words that can fill a slot; `None` if it takes an expression.
    fn words_for<'a>(&'a self, slot: &'a str) -> Option<Vec<&'a str>> {
        let stored = self.stored.iter().map(String::as_str);
        Some(match slot {
            "COMMAND" => TABLE.names().collect(),
            "TOPIC" => TABLE.names().chain(topics(&TABLE)).collect(),
            "PATTERN" => builtin::names().collect(),
            "SOURCE" | "ON" | "OFF" => stored.chain(builtin::names()).collect(),
            "NAME" => stored.collect(),
            "T" => Transform::NAMES.iter().map(|transform| transform.0).collect(),
            "MODE" => PasteMode::NAMES.iter().map(|mode| mode.0).collect(),
            "SYMMETRY" => hashlife::SoupSymmetry::ALL.iter().map(|symmetry| symmetry.name()).collect(),
            "RULE" => COMMON_RULES.into(),
            "FILE" | "TEXT" => Vec::new(),
            _ if slot.starts_with(char::is_lowercase) => vec![slot],
            _ => return None,
        })
    }

    /// The ways to finish the name at the end of an expression.
    fn operands(&self, typed: &str) -> Vec<Pair> {
        let (before, mut pairs) = if let Some(at) = typed.rfind("count(").filter(|&at| !typed[at..].contains(')')) {
            let (before, source) = typed.split_at(at + "count(".len());
            (before, starting(source, self.words_for("SOURCE").unwrap_or_default(), ")"))
        } else {
            let before = typed.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
            let name = &typed[before.len()..];
            let mut pairs = starting(name, self.variables.iter().map(String::as_str), "");
            let functions = function_names().filter(|function| !self.variables.iter().any(|known| known == function));
            pairs.extend(starting(name, functions, "("));
            (before, pairs)
        };
        pairs.iter_mut().for_each(|pair| pair.replacement.insert_str(0, before));
        pairs
    }
}

/// The slots that the next argument of a command could fill.
fn slots_after(name: &str, arguments: &[&str]) -> Vec<&'static str> {
    let Some(signature) = TABLE.find(name).map(|command| command.signature) else { return vec!["EXPR"] };
    let is_keyword = |slot: &str| slot.starts_with(char::is_lowercase);
    let all: Vec<&str> = signature.slots().collect();
    // What follows a keyword is known, wherever that stands.
    let keyword = arguments.last().and_then(|last| all.iter().position(|slot| is_keyword(slot) && slot == last));
    if let Some(&slot) = keyword.and_then(|at| all.get(at + 1)) {
        return vec![slot];
    }
    // `here` stands for both words of a PLACE.
    let filled = arguments.len() + arguments.iter().filter(|&&word| word == "here").count();
    let mut slots: Vec<&str> = all.get(filled).unwrap_or(&"EXPR").split('|').collect();
    if all.get(filled..filled + 2) == Some(&["PLACE"; 2]) {
        slots.push("here");
    }
    // Optional words may be left out, and a condition has any number of words.
    let optional = signature.usage.split('[').skip(1).filter_map(|part| part.split([' ', ']']).next());
    let required = all.iter().position(|&slot| optional.clone().next() == Some(slot)).unwrap_or(all.len());
    if filled >= required {
        slots
            .extend(optional.filter(|&slot| (is_keyword(slot) && !slot.contains('|')) || matches!(slot, "T" | "MODE")));
    }
    if all.first() == Some(&"COND") {
        slots.push("EXPR");
    }
    slots
}

/// The names that start as `typed` does, each to be followed by `ending`.
fn starting<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>, ending: &str) -> Vec<Pair> {
    let typed = typed.to_lowercase();
    let matching = names.into_iter().filter(|name| name.to_lowercase().starts_with(&typed));
    matching.map(|name| Pair { display: name.into(), replacement: format!("{name}{ending}") }).collect()
}

/// The names worth offering. They are copied at every prompt, and a script may have made millions.
fn offered<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let can_be_typed = |name: &&str| name.len() <= 100 && !name.contains(char::is_control);
    names.filter(can_be_typed).take(5000).map(Into::into).collect()
}

/// The names of the rules that have a file in a folder.
fn rule_files(folder: &Path) -> impl Iterator<Item = String> + use<> {
    folder.read_dir().into_iter().flatten().flatten().filter_map(|entry| {
        let file = entry.file_name().into_string().ok()?;
        let (name, extension) = file.rsplit_once('.')?;
        (matches!(extension, "rule" | "table" | "tree") && !name.ends_with("-shared")).then(|| name.into())
    })
}

/// The paths that start as `typed` does. Rustyline's own completer escapes with backslashes,
/// which our lines do not have.
fn paths(typed: &str) -> Vec<Pair> {
    let plain = typed.replace('"', "");
    let (folder, prefix) = plain.split_at(plain.rfind('/').map_or(0, |at| at + 1));
    let entries = expand_home(if folder.is_empty() { "." } else { folder }).read_dir().into_iter().flatten().flatten();
    let pair = |entry: std::fs::DirEntry| {
        let name = entry
            .file_name()
            .into_string()
            .ok()
            .filter(|name| !name.contains(char::is_control))
            .filter(|name| name.starts_with(prefix) && (!name.starts_with('.') || !prefix.is_empty()))?;
        let path = format!("{folder}{}", name.replace('{', "{{").replace('}', "}}"));
        let quote = if typed.starts_with('"') || path.contains([' ', ';', '#', '(']) { "\"" } else { "" };
        Some(match entry.path().is_dir() {
            true => Pair { display: format!("{name}/"), replacement: format!("{quote}{path}/") },
            false => Pair { display: name, replacement: format!("{quote}{path}{quote} ") },
        })
    };
    entries.filter_map(pair).collect()
}

impl Completer for Helper {
    type Candidate = Pair;

    fn complete(&self, line: &str, position: usize, _: &Context<'_>) -> rustyline::Result<(usize, Vec<Pair>)> {
        Ok(self.candidates(&line[..position]))
    }
}

impl Hinter for Helper {
    type Hint = String;
}

impl Highlighter for Helper {}
impl Validator for Helper {}
impl rustyline::Helper for Helper {}

#[cfg(test)]
mod tests {
    use super::Helper;

    #[test]
    fn offers_what_the_argument_can_be() {
        let helper =
            Helper { variables: vec!["population".into()], stored: vec!["gadget".into()], rule_folders: Vec::new() };
        for (line, start, expected) in [
            ("step 1; stabiliz", 8, "stabilize "),
            ("load gos", 5, "gosper-gun "),
            ("load patterns/aco", 5, "patterns/acorn.rle "),
            ("save \"patterns/aco", 5, "\"patterns/acorn.rle\" "),
            ("paste ga", 6, "gadget "),
            ("paste glider 1 2 rot", 17, "rot180 "),
            ("series 5 t", 9, "times "),
            ("step 2*pop", 5, "2*population"),
            ("paste glider h", 13, "here "),
            ("paste glider here sub", 18, "subtract "),
            ("paste glider 1 2 ph", 17, "phase "),
            ("metafy block gad", 13, "gadget "),
            ("image a.png sc", 12, "scale "),
            ("until 1 > gc", 10, "gcd("),
            ("until 1 > 0 wit", 12, "within "),
            ("until count(gad", 6, "count(gadget)"),
            ("rule wirew", 5, "WireWorld "),
            ("markings of", 9, "off "),
            ("show cor", 5, "core "),
            ("help numb", 5, "numbers "),
        ] {
            let (at, pairs) = helper.candidates(line);
            assert_eq!(
                (at, pairs.into_iter().map(|pair| pair.replacement).collect()),
                (start, vec![expected.to_owned()]),
                "{line}"
            );
        }
    }
}
