//! Tab completion, led by the names of the arguments in the command table.

use crate::shell::{Shell, TABLE, expand_home};
use hashlife::{PasteMode, Transform, builtin};
use rustyline::completion::{Completer, Pair};
use rustyline::{Context, highlight::Highlighter, hint::Hinter, validate::Validator};

pub struct Helper {
    variables: Vec<String>,
    stored: Vec<String>,
}

impl Helper {
    pub fn new(shell: &Shell) -> Self {
        Self { variables: offered(shell.variable_names()), stored: offered(shell.stored_names()) }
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
        let slot = match words.split_first() {
            None => "COMMAND",
            Some((name, arguments)) => {
                TABLE.find(name).and_then(|command| command.signature.slots().nth(arguments.len())).unwrap_or("EXPR")
            }
        };
        let (stored, modes) = (self.stored.iter().map(String::as_str), PasteMode::NAMES.iter().map(|mode| mode.0));
        let names: Vec<&str> = match slot {
            "COMMAND" => TABLE.names().collect(),
            "PATTERN" => builtin::names().collect(),
            "SOURCE" => stored.chain(builtin::names()).collect(),
            "NAME" => stored.collect(),
            "T" => {
                Transform::NAMES.iter().map(|transform| transform.0).chain(modes.filter(|_| words.len() > 1)).collect()
            }
            "MODE" => modes.collect(),
            "RULE" => vec!["Life", "HighLife", "Seeds", "DayAndNight"],
            "FILE" | "TEXT" => Vec::new(),
            _ if slot.starts_with(char::is_lowercase) => slot.split('|').collect(),
            _ => {
                start = line.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len();
                self.variables.iter().map(String::as_str).collect()
            }
        };
        let typed = line[start..].to_lowercase();
        let matching = names.into_iter().filter(|name| name.to_lowercase().starts_with(&typed));
        let mut pairs: Vec<Pair> =
            matching.map(|name| Pair { display: name.into(), replacement: format!("{name} ") }).collect();
        if matches!(slot, "FILE" | "PATTERN" | "SOURCE") {
            pairs.extend(paths(&line[start..]));
        }
        pairs.sort_by(|a, b| a.display.cmp(&b.display));
        (start, pairs)
    }
}

/// The names worth offering. They are copied at every prompt, and a script may have made millions.
fn offered<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let can_be_typed = |name: &&str| name.len() <= 100 && !name.contains(char::is_control);
    names.filter(can_be_typed).take(5000).map(Into::into).collect()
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
        let helper = Helper { variables: vec!["population".into()], stored: vec!["gadget".into()] };
        for (line, start, expected) in [
            ("step 1; stabiliz", 8, "stabilize "),
            ("load gos", 5, "gosper-gun "),
            ("load patterns/aco", 5, "patterns/acorn.rle "),
            ("save \"patterns/aco", 5, "\"patterns/acorn.rle\" "),
            ("paste ga", 6, "gadget "),
            ("paste glider 1 2 rot", 17, "rot180 "),
            ("series 5 t", 9, "times "),
            ("step 2*pop", 7, "population "),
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
