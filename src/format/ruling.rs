//! Which rule a file is read under, and so what the states of its cells mean.
//!
//! A file may define its rule below its cells. So a rule that is not found is an error only at the
//! end of the file, and only then are the states that were met checked against the rule.

use super::ReadOptions;
use super::text::{Line, error_at};
use crate::base::budget::{Lease, Monitor};
use crate::base::error::{Error, Fault, Halt};
use crate::base::limits;
use crate::rule::{self, PackedFile, Rule, RuleError, SURPLUS_ALLOWED, SURPLUS_CAUSE};
use std::sync::Arc;

/// What becomes of the states above 1.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum States {
    /// There are none.
    Two,
    Kept,
}

/// The rule as a file gives it.
struct Named {
    text: String,
    line: u64,
    rule: Result<Rule, RuleError>,
}

/// The text of a rule file inside a pattern file.
struct Embedded {
    text: String,
    first_line: u64,
}

impl Embedded {
    /// The name in its first line.
    fn name(&self) -> &str {
        self.text.lines().next().and_then(|line| line.trim().strip_prefix("@RULE")).unwrap_or("").trim()
    }
}

pub(super) struct Ruling {
    options: ReadOptions,
    named: Option<Named>,
    /// The rule that the options put in place of the file's.
    imposed: Option<Result<Rule, RuleError>>,
    embedded: Option<Embedded>,
    /// The rule file that a note says the pattern needs.
    needed_file: Option<String>,
    /// The rule files in the pattern's archive, and at the end the embedded one.
    packed_files: Vec<PackedFile>,
    allows_surplus: bool,
    pub states: States,
    /// Each kept state that was higher than all before it, with its line.
    highest: Vec<(u32, u64)>,
    /// Pays for the embedded rule file.
    lease: Lease,
}

/// The rules of a file that has been read to its end.
pub(crate) struct Rules {
    /// The rule that the pattern has.
    pub in_force: Rule,
    /// The rule that the file names, if it is understood.
    pub named: Option<Rule>,
    /// Whether neither the file nor the options gave a rule.
    pub is_default: bool,
}

impl Ruling {
    pub fn new(options: &ReadOptions, packed_files: &[PackedFile], monitor: &Monitor) -> Result<Self, Halt> {
        let mut ruling = Self {
            options: options.clone(),
            named: None,
            imposed: options.rule.clone().map(Ok),
            embedded: None,
            needed_file: None,
            packed_files: Vec::new(),
            allows_surplus: false,
            states: States::Two,
            highest: Vec::new(),
            lease: monitor.lease(),
        };
        packed_files.iter().for_each(|(name, text)| ruling.add_file(name, text.clone()));
        ruling.resolve_imposed()?;
        ruling.resolve()?;
        Ok(ruling)
    }

    pub fn name(&mut self, text: &str, line: u64) -> Result<(), Halt> {
        self.named = Some(Named { text: text.into(), line, rule: Ok(Rule::default()) });
        self.resolve()
    }

    /// What the file gave as its rule is in a notation that is not read, so it cannot be [blamed](Self::blame).
    pub fn forget_name(&mut self) {
        self.named = None;
    }

    /// The file says that it was saved with the markings of History or Super.
    pub fn keep_markings(&mut self) -> Result<(), Halt> {
        if std::mem::replace(&mut self.options.rules.markings, true) { Ok(()) } else { self.resolve() }
    }

    /// The file says that its rule is that of a rule file, so a common name that is spelt alike will not do.
    pub fn need_file(&mut self, file_name: &str) -> Result<(), Halt> {
        self.needed_file = Some(file_name.into());
        if self.file_rule().is_some_and(|rule| rule.source().is_none()) { self.resolve() } else { Ok(()) }
    }

    /// The rule that the file names, as it is written.
    pub fn written(&self) -> Option<&str> {
        self.named.as_ref().map(|named| named.text.as_str())
    }

    /// The rule that the file names, if it is understood so far.
    pub fn file_rule(&self) -> Option<&Rule> {
        self.named.as_ref()?.rule.as_ref().ok()
    }

    pub fn is_overridden(&self) -> bool {
        self.imposed.is_some()
    }

    /// The rule that the pattern will have, if it is understood so far.
    pub fn rule(&self) -> Option<&Rule> {
        match (&self.imposed, &self.named) {
            (Some(rule), _) | (None, Some(Named { rule, .. })) => rule.as_ref().ok(),
            (None, None) => Some(&self.options.default_rule),
        }
    }

    /// The string that gives the pattern's rule, unless the options give the rule itself.
    fn deciding_text(&self) -> Option<&str> {
        if self.is_overridden() { self.options.rule_text.as_deref() } else { self.written() }
    }

    /// How many states the file's cells may have.
    pub fn state_count(&self) -> u32 {
        let named_marks = self.file_rule().filter(|rule| rule.has_marks());
        named_marks.or(self.rule()).map_or(256, |rule| rule.with_marks().states())
    }

    /// Whether the file's rule is, or could be, that of a rule file.
    pub fn takes_rule_file(&self) -> bool {
        self.named.is_some() && self.file_rule().is_none_or(|rule| rule.source().is_some())
    }

    /// Whether `name` is the file's rule or the one that the options put in its place, less any grid.
    pub fn is_named(&self, name: &str) -> bool {
        [self.written(), self.deciding_text()].into_iter().flatten().any(|text| without_grid(text) == name)
    }

    /// Whether the rule has two states only because its name is a common one. A rule file below
    /// the cells may yet give that name another meaning.
    pub fn may_gain_states(&self) -> bool {
        self.states == States::Two && self.deciding_text().is_some_and(rule::yields_to_file)
    }

    fn add_file(&mut self, file_name: &str, text: Arc<str>) {
        self.options.rules.add_file(file_name, text.clone());
        self.packed_files.insert(0, (file_name.into(), text));
    }

    fn resolve_imposed(&mut self) -> Result<(), Halt> {
        if let Some(text) = &self.options.rule_text {
            self.imposed = Some(self.options.rules.resolve_within(text, self.lease.monitor())?);
        }
        Ok(())
    }

    fn resolve(&mut self) -> Result<(), Halt> {
        match &self.imposed {
            Some(Ok(rule)) if rule.states() == 2 => self.options.rules.markings = false,
            Some(Ok(rule)) if rule.counts_marks() => self.options.rules.markings = true,
            _ => {}
        }
        if let Some(named) = &mut self.named {
            let name = without_grid(&named.text);
            let needs_file = self.needed_file == Some(rule::file_name(name));
            named.rule = match self.options.rules.resolve_within(&named.text, self.lease.monitor())? {
                Ok(rule) if needs_file && rule.source().is_none() => Err(self.options.rules.missing(name)),
                parsed => parsed,
            };
        }
        let may_be_redefined = self.deciding_text().is_some() && self.rule().is_none_or(|rule| rule.source().is_some());
        self.states = if may_be_redefined || (self.rule().is_some() && self.state_count() > 2) {
            States::Kept
        } else {
            States::Two
        };
        Ok(())
    }

    /// The state that a cell gets, which the file has in `state`.
    #[inline]
    pub fn state(&mut self, state: u32, line: &Line) -> Result<u8, Fault> {
        match self.states {
            _ if state <= 1 => Ok(state as u8),
            States::Two => Err(no_such_state(state, 2, line.number)),
            States::Kept => {
                if self.highest.last().is_none_or(|&(highest, _)| state > highest) {
                    self.highest.push((state, line.number));
                }
                u8::try_from(state).map_err(|_| no_such_state(state, self.state_count(), line.number))
            }
        }
    }

    pub fn has_embedded_rule(&self) -> bool {
        self.embedded.is_some()
    }

    /// Adds to the embedded rule file: a line, or more of the last one.
    pub fn embed(&mut self, text: &str, continued: bool, line: &Line) -> Result<(), Fault> {
        let embedded = self.embedded.get_or_insert(Embedded { text: String::new(), first_line: line.number });
        if embedded.text.len() + text.len() > limits::PACKED_RULE_BYTES {
            return Err(line.error(format!("the embedded rule is longer than {} MiB", limits::PACKED_RULE_BYTES >> 20)));
        }
        // The text may be in a buffer of twice its size, and is copied once.
        self.lease.resize(3 * (embedded.text.len() + text.len()))?;
        if continued {
            embedded.text.pop();
        }
        embedded.text.extend([text, "\n"]);
        Ok(())
    }

    /// The error to report when reading the cells failed. A rule that is refused comes first, as
    /// its files may be written in another way.
    pub fn blame(&self, fault: Fault) -> Fault {
        match (&self.named, &fault) {
            (Some(Named { rule: Err(cause), line, .. }), Fault::Error(Error::Read(error)))
                if !self.is_overridden()
                    && error.line != Some(*line)
                    && matches!(cause, RuleError::Unsupported { .. } | RuleError::Malformed { .. }) =>
            {
                error_at(*line, cause.to_string())
            }
            _ => fault,
        }
    }

    /// For a file without a [seal](super::seal). If it has the note of a saved one, the release
    /// that saved it took surplus entries in a table as Golly does, and it must open as it did.
    pub fn allow_surplus_if_saved(&mut self) {
        self.allows_surplus = self.needed_file.is_some();
    }

    /// The rules, now that all of the file is read.
    pub fn settle(&mut self) -> Result<Rules, Fault> {
        if let Some(mut embedded) = self.embedded.take() {
            match self.define(&embedded) {
                Err(Fault::Error(Error::Read(error)))
                    if self.allows_surplus && error.cause.starts_with(SURPLUS_CAUSE) =>
                {
                    embedded.text.extend([SURPLUS_ALLOWED, "\n"]);
                    self.define(&embedded)?;
                }
                defined => defined?,
            }
        }
        let mut in_force = match (&self.imposed, &self.named) {
            (Some(rule), _) => rule.clone()?,
            (None, Some(named)) => named.rule.clone().map_err(|cause| error_at(named.line, cause.to_string()))?,
            (None, None) => self.options.default_rule.clone(),
        };
        if let Some((named, &(_, line))) = self.file_rule().filter(|rule| rule.has_marks()).zip(self.highest.first()) {
            let no_place = || error_at(line, format!("{in_force} cannot have the marks of {}", named.with_marks()));
            in_force = in_force.carrying_marks_of(named).ok_or_else(no_place)?;
        }
        let count = in_force.with_marks().states();
        if let Some(&(state, line)) = self.highest.iter().find(|&&(state, _)| state >= count) {
            return Err(no_such_state(state, count, line));
        }
        Ok(Rules {
            in_force: in_force.with_packed_files(std::mem::take(&mut self.packed_files)),
            named: self.file_rule().cloned(),
            is_default: self.imposed.is_none() && self.named.is_none(),
        })
    }

    /// Adds the embedded rule file to those known, and reads the rule again if it is the pattern's.
    fn define(&mut self, embedded: &Embedded) -> Result<(), Fault> {
        let file_name = rule::file_name(embedded.name());
        self.add_file(&file_name, embedded.text.as_str().into());
        let name = self.deciding_text().map(without_grid).unwrap_or_default();
        if name != embedded.name() {
            if self.is_overridden() || !self.takes_rule_file() {
                return Ok(());
            }
            let [defined, name] = [embedded.name(), name].map(|name| name.chars().take(60).collect::<String>());
            let cause = format!("the embedded rule is {defined:?}, but the pattern's is {name:?}");
            return Err(error_at(embedded.first_line, cause));
        }
        if self.is_overridden() { self.resolve_imposed() } else { self.resolve() }?;
        match self.imposed.as_ref().or(self.named.as_ref().map(|named| &named.rule)) {
            Some(Err(RuleError::File { file, line, cause })) if *file == file_name => {
                Err(error_at(embedded.first_line + line.map_or(0, |line| line - 1), cause))
            }
            _ => Ok(()),
        }
    }
}

fn without_grid(rule: &str) -> &str {
    rule::split_grid(rule).0
}

pub(super) fn no_such_state(state: u32, count: u32, line: u64) -> Fault {
    let rule = if count == 2 { "two-state rule".into() } else { format!("rule of {count} states") };
    error_at(line, format!("state {state} does not exist in a {rule}"))
}
