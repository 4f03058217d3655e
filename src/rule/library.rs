//! Where rules that have only a name are sought.

use super::file::File;
use super::{Parsed, Rule, RuleError, parse_in};
use crate::limits;
use crate::warning::Warning;
use std::env;
use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;

const BUILT_IN: [(&str, &str); 1] = [("WireWorld", include_str!("../../rules/WireWorld.rule"))];

/// The extensions of rule files, from today's.
const EXTENSIONS: [&str; 3] = ["rule", "table", "tree"];

/// Golly's own folder for a user's rules, on each system: a variable, and a path from its value.
const GOLLY_USER_FOLDERS: [(&str, &str); 3] =
    [("HOME", ".golly/Rules"), ("HOME", "Library/Application Support/Golly/Rules"), ("APPDATA", "Golly/Rules")];
const GOLLY_FOLDERS: [&str; 4] = [
    "/usr/local/share/golly/Rules",
    "/usr/share/golly/Rules",
    "/Applications/Golly/Rules",
    r"C:\Program Files\Golly\Rules",
];

/// How rule strings are understood. The default knows no files but the built-in ones.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RuleLibrary {
    /// The folders in which rule files are sought, in order, before the built-in rules.
    pub folders: Vec<PathBuf>,
    /// Whether History and Super rules keep their markings, as rules of 7 and 26 states.
    pub markings: bool,
    /// The name and the text of each file that came with a pattern. They outrank the folders.
    pub(crate) files: Vec<(String, Arc<str>)>,
}

impl RuleLibrary {
    /// The folders in `HASHLIFE_RULES`, and then those of an installed Golly.
    pub fn from_environment() -> Self {
        let listed = env::var_os("HASHLIFE_RULES").unwrap_or_default();
        let mut folders: Vec<PathBuf> = env::split_paths(&listed).filter(|path| !path.as_os_str().is_empty()).collect();
        let users =
            GOLLY_USER_FOLDERS.iter().filter_map(|(base, path)| Some(PathBuf::from(env::var_os(base)?).join(path)));
        folders.extend(users.chain(GOLLY_FOLDERS.map(PathBuf::from)).filter(|folder| folder.is_dir()));
        Self { folders, ..Self::default() }
    }

    /// Parses a rule, and tells what the string names that the rule does not keep.
    pub fn parse(&self, text: &str) -> Result<(Rule, Option<Warning>), RuleError> {
        let Parsed { rule, states } = self.resolve(text)?;
        let warning = (states > rule.states()).then_some(Warning::MarkingsDropped);
        Ok((rule, warning))
    }

    pub(crate) fn resolve(&self, text: &str) -> Result<Parsed, RuleError> {
        parse_in(text, self.markings, &|name| self.find(name))
    }

    pub(crate) fn add_file(&mut self, file_name: &str, text: &str) {
        self.files.insert(0, (file_name.into(), text.into()));
    }

    /// The rule in the first file of this name that has transitions. Files before it, and then
    /// that of a family such as `Name-shared`, may still give it colours and names.
    fn find(&self, name: &str) -> Result<Rule, RuleError> {
        let stem = name.replace(['/', '\\'], "_");
        let family = stem.rsplit_once('-').map(|(family, _)| format!("{family}-shared"));
        let mut passed = Vec::new();
        for found in self.files_named(&stem) {
            let (place, file) = found?;
            // A built-in rule answers to its name in any case, but keeps its own.
            let name = BUILT_IN.iter().find(|(own, _)| *own == place).map_or(name, |(own, _)| own);
            let faulty = |line, cause| RuleError::File { file: place, line, cause };
            let Some(transitions) = file.transitions().map_err(|flaw| faulty(flaw.line, flaw.cause))? else {
                passed.push(file);
                continue;
            };
            let shared = family.as_ref().and_then(|stem| self.files_named(stem).find_map(Result::ok));
            let styles: Vec<&File> =
                passed.iter().chain([&file]).chain(shared.as_ref().map(|(_, file)| file)).collect();
            return Ok(file.rule(name, transitions, &styles));
        }
        let rule = name.chars().take(120).flat_map(char::escape_debug).collect();
        Err(match &self.folders[..] {
            [] => RuleError::Unknown(rule),
            folders => RuleError::NotFound { rule, folders: folders.into() },
        })
    }

    /// The files with this stem, from the highest rank, each with where it is.
    fn files_named(&self, stem: &str) -> impl Iterator<Item = Result<(String, File), RuleError>> {
        let is_plain = !stem.contains(char::is_control);
        let names = EXTENSIONS
            .into_iter()
            .filter(move |_| is_plain)
            .map(move |extension| (format!("{stem}.{extension}"), extension));
        let in_memory = names.clone().filter_map(move |(name, extension)| {
            let (_, text) = self.files.iter().find(|(known, _)| *known == name)?;
            Some(Ok((name, File::new(stem, extension, text))))
        });
        let paths = self
            .folders
            .iter()
            .flat_map(move |folder| names.clone().map(|(name, extension)| (folder.join(name), extension)));
        let on_disk = paths.filter(|(path, _)| path.is_file()).map(move |(path, extension)| {
            let place = path.display().to_string();
            match read(&path) {
                Ok(text) => Ok((place, File::new(stem, extension, &text))),
                Err(cause) => Err(RuleError::File { file: place, line: None, cause }),
            }
        });
        let built_in = BUILT_IN.into_iter().filter(move |(name, _)| name.eq_ignore_ascii_case(stem));
        in_memory.chain(on_disk).chain(built_in.map(|(name, text)| Ok((name.into(), File::new(name, "rule", text)))))
    }
}

/// The text of a rule file, in UTF-8 or, if it says so, UTF-16.
fn read(path: &std::path::Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    let read =
        std::fs::File::open(path).and_then(|file| file.take(limits::RULE_FILE_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| error.to_string())? as u64 > limits::RULE_FILE_BYTES {
        return Err(format!("a rule file has at most {} MiB", limits::RULE_FILE_BYTES >> 20));
    }
    let unit = match bytes[..] {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        _ => return Ok(String::from_utf8_lossy(&bytes).into()),
    };
    Ok(String::from_utf16_lossy(&bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect::<Vec<u16>>()))
}
