//! Tab completion, led by the parameters in the command table.

use crate::program::shell::{Parameter, Shell, Slot, TABLE, expand_home, function_names, topics};
use hashlife::builtin;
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
    pub fn candidates(&self, line: &str) -> (usize, Vec<Pair>) {
        let (mut words, mut start, mut quoted) = (Vec::new(), 0, false);
        for (at, character) in line.char_indices() {
            quoted ^= character == '"';
            if !quoted && matches!(character, ' ' | ';' | '\n') {
                words.extend((start < at).then(|| &line[start..at]));
                words.retain(|_| character == ' ');
                start = at + 1;
            }
        }
        let typed = &line[start..];
        let mut pairs = match words.split_first() {
            Some((name, arguments)) => {
                let (slot, keywords) = what_follows(name, arguments);
                let mut pairs = starting(typed, keywords, " ");
                pairs.extend(slot.into_iter().flat_map(|slot| self.fillers(slot, typed)));
                pairs
            }
            None => starting(typed, TABLE.names(), " "),
        };
        pairs.sort_by(|a, b| a.display.cmp(&b.display));
        pairs.dedup_by(|a, b| a.replacement == b.replacement);
        (start, pairs)
    }

    /// The ways to finish a word in a slot.
    fn fillers(&self, slot: Slot, typed: &str) -> Vec<Pair> {
        match slot {
            Slot::Number | Slot::Phrase => self.operands(typed),
            Slot::Topic => starting(typed, TABLE.names().chain(topics(&TABLE)), " "),
            Slot::Name => starting(typed, self.stored.iter().map(String::as_str), " "),
            Slot::File => paths(typed),
            Slot::Pattern => [starting(typed, built_in(typed), " "), paths(typed)].concat(),
            Slot::Source => [starting(typed, self.sources(typed), " "), paths(typed)].concat(),
            Slot::Rule => {
                let files: Vec<String> = self.rule_folders.iter().flat_map(|folder| rule_files(folder)).collect();
                let files = offered(files.iter().map(String::as_str));
                starting(typed, COMMON_RULES.iter().copied().chain(files.iter().map(String::as_str)), " ")
            }
            Slot::Choice | Slot::Text | Slot::Literal => Vec::new(),
        }
    }

    fn sources(&self, typed: &str) -> impl Iterator<Item = &str> {
        self.stored.iter().map(String::as_str).chain(built_in(typed))
    }

    /// The ways to finish the name at the end of an expression.
    fn operands(&self, typed: &str) -> Vec<Pair> {
        let (before, mut pairs) = if let Some(at) = typed.rfind("count(").filter(|&at| !typed[at..].contains(')')) {
            let (before, source) = typed.split_at(at + "count(".len());
            (before, starting(source, self.sources(source), ")"))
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

/// The hundreds of named objects would bury the rest, so they wait until a few letters match nothing else.
fn built_in<'a>(typed: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let is_other = typed.len() >= 2 && starting(typed, builtin::names(), "").is_empty();
    builtin::names().chain(builtin::objects().filter(move |_| is_other))
}

/// After a command's name and some arguments: the slot that comes next, and the keywords that may.
fn what_follows(name: &str, mut arguments: &[&str]) -> (Option<Slot>, Vec<&'static str>) {
    let Some(command) = TABLE.find(name) else { return (Some(Slot::Number), Vec::new()) };
    let mut open: Vec<&Parameter> = command.written().collect();
    while let (Some(first), Some(next)) = (arguments.first(), open.first()) {
        if next.slots == [Slot::Phrase] {
            break;
        }
        let named = open.iter().position(|parameter| parameter.first_words().contains(first));
        let parameter = open.remove(named.filter(|_| next.is_optional).unwrap_or(0));
        let slots = parameter.slots_from(first);
        match arguments.split_at_checked(slots.len()) {
            Some((_, rest)) => arguments = rest,
            None => return (Some(slots[arguments.len()]), Vec::new()),
        }
    }
    // Once the required parameters are given, the others may come in any order.
    open.truncate(if open.first().is_some_and(|next| next.is_optional) { open.len() } else { 1 });
    let positional = open.iter().find(|parameter| parameter.is_positional());
    (
        positional.map(|parameter| parameter.slots[0]),
        open.iter().flat_map(|parameter| parameter.first_words()).collect(),
    )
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
            ("paste gad", 6, "gadget "),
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
