//! Where rules that have only a name are sought.

use super::file::{File, Flaw};
use super::parse::Outline;
use super::{Rule, RuleError};
use crate::base::budget::Monitor;
use crate::base::error::Halt;
use crate::base::limits;
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

const BUILT_IN: [(&str, &str); 4] = [
    ("WireWorld", include_str!("../../rules/WireWorld.rule")),
    ("JvN29", include_str!("../../rules/JvN29.rule")),
    ("Nobili32", include_str!("../../rules/Nobili32.rule")),
    ("Hutton32", include_str!("../../rules/Hutton32.rule")),
];
const FORMER_NAMES: [(&str, &str); 3] = [("JvN-29", "JvN29"), ("JvN-32", "Nobili32"), ("modJvN-32", "Hutton32")];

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

/// A rule file that came inside a pattern's file or archive: its name and its text.
pub(crate) type PackedFile = (String, Arc<str>);

/// The file in which the rule of a name is sought.
pub(crate) fn file_name(name: &str) -> String {
    format!("{}.rule", name.replace(['/', '\\'], "_"))
}

/// How rule strings are understood. The default knows no files but the built-in ones.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RuleLibrary {
    /// The folders in which rule files are sought, in order, before the built-in rules.
    pub folders: Vec<PathBuf>,
    /// Whether History and Super rules count their markings, as rules of 7 and 26 states.
    pub markings: bool,
    /// They outrank the folders.
    pub(crate) files: Vec<PackedFile>,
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

    /// Parses a rule. Nothing bounds the
    /// time and memory that a large table takes, as [`Space::parse_rule`](crate::Space::parse_rule) does.
    pub fn parse(&self, text: &str) -> Result<Rule, RuleError> {
        self.resolve_within(text, &Monitor::new(usize::MAX)).expect("a new monitor without a limit halts nothing")
    }

    /// Parses a rule. Compiling its file heeds the monitor's stop flag and its memory limit.
    pub(crate) fn resolve_within(&self, text: &str, monitor: &Monitor) -> Result<Result<Rule, RuleError>, Halt> {
        let outline = Outline::of(text, self.markings);
        let from_file = outline.file_name().map(|name| self.find(name, monitor)).transpose()?;
        Ok(outline.complete(from_file))
    }

    /// From now on it also knows the rule files that were embedded or zipped in the file that
    /// gave a pattern this rule.
    pub fn learn_from(&mut self, rule: &Rule) {
        // If the rule's file came from a folder, it must not be hidden by one of an earlier pattern.
        let own_file = file_name(&rule.0.name);
        self.files.retain(|(name, _)| *name != own_file);
        for (name, text) in rule.0.packed_files.iter().rev() {
            self.add_file(name, text.clone());
        }
    }

    pub(crate) fn add_file(&mut self, file_name: &str, text: Arc<str>) {
        self.files.retain(|(name, _)| name != file_name);
        self.files.insert(0, (file_name.into(), text));
    }

    /// The rule in the first file of this name that has transitions. Files before it, and then
    /// that of a family such as `Name-shared`, may still give it colours and names.
    fn find(&self, name: &str, monitor: &Monitor) -> Result<Result<Rule, RuleError>, Halt> {
        let stem = name.replace(['/', '\\'], "_");
        let family = stem.rsplit_once('-').map(|(family, _)| format!("{family}-shared"));
        let (mut passed, mut lease) = (Vec::new(), monitor.lease());
        for found in self.files_named(&stem) {
            let (place, file) = match found {
                Ok(found) => found,
                Err(error) => return Ok(Err(error)),
            };
            lease.resize(lease.bytes() + file.bytes_to_read())?;
            let transitions = match file.transitions(monitor) {
                Ok(Some(transitions)) => transitions,
                Ok(None) => {
                    passed.push(file);
                    continue;
                }
                Err(Flaw::Malformed { line, cause }) => return Ok(Err(RuleError::File { file: place, line, cause })),
                Err(Flaw::Halted(halt)) => return Err(halt),
            };
            // A built-in rule answers to its name in any case, but keeps its own.
            let name = BUILT_IN.iter().find(|(own, _)| *own == place).map_or(name, |(own, _)| own);
            let shared = family.as_ref().and_then(|stem| self.files_named(stem).find_map(Result::ok));
            let styles: Vec<&File> =
                passed.iter().chain([&file]).chain(shared.as_ref().map(|(_, file)| file)).collect();
            return Ok(Ok(file.rule(name, transitions, &styles)));
        }
        self.other_spelling(name).map_or_else(|| Ok(Err(self.missing(name))), |name| self.find(&name, monitor))
    }

    /// The name that is meant by a former one, or by Catagolue's `x` and the name of a file in lower case.
    fn other_spelling(&self, name: &str) -> Option<String> {
        if let Some((_, present)) = FORMER_NAMES.iter().find(|(former, _)| former.eq_ignore_ascii_case(name)) {
            return Some((*present).into());
        }
        let wanted = name.strip_prefix('x')?;
        let mut files: Vec<PathBuf> = self.files.iter().map(|(name, _)| name.into()).collect();
        for folder in self.folders.iter().filter_map(|folder| fs::read_dir(folder).ok()) {
            let known = files.len();
            files.extend(folder.filter_map(|entry| Some(entry.ok()?.path())));
            files[known..].sort();
        }
        let is_rule =
            |file: &&PathBuf| file.extension().is_some_and(|own| EXTENSIONS.iter().any(|known| own == *known));
        let stems = files.iter().filter(is_rule).filter_map(|file| file.file_stem()?.to_str());
        stems.chain(BUILT_IN.map(|(name, _)| name)).find(|stem| stem.to_ascii_lowercase() == wanted).map(Into::into)
    }

    /// The error for a name that no file has.
    pub(crate) fn missing(&self, name: &str) -> RuleError {
        let rule = name.chars().take(120).flat_map(char::escape_debug).collect();
        match &self.folders[..] {
            [] => RuleError::Unknown(rule),
            folders => RuleError::NotFound { rule, folders: folders.into() },
        }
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
                Err(cause) => Err(RuleError::File { file: place, line: None, cause: cause.to_string() }),
            }
        });
        let built_in = BUILT_IN.into_iter().filter(move |(name, _)| name.eq_ignore_ascii_case(stem));
        in_memory.chain(on_disk).chain(built_in.map(|(name, text)| Ok((name.into(), File::new(name, "rule", text)))))
    }
}

/// The bytes of a rule file or a pattern as UTF-8: they are that, unless a byte-order mark says UTF-16.
pub(crate) fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(bytes)
}

/// The text of a rule file.
fn read(path: &Path) -> io::Result<String> {
    let file = fs::File::open(path)?;
    if file.metadata()?.len() > limits::RULE_FILE_BYTES {
        return Err(io::Error::other(format!("a rule file has at most {} MiB", limits::RULE_FILE_BYTES >> 20)));
    }
    io::read_to_string(decoded(file.take(limits::RULE_FILE_BYTES)))
}
