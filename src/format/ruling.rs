//! Which rule a file is read under, and so what the states of its cells mean.
//!
//! A file may define its rule below its cells. So a rule that is not found is an error only at the
//! end of the file, and only then are the states that were met checked against the rule.

use super::notes;
use super::text::{Line, error_at};
use crate::error::{Error, Fault};
use crate::limits;
use crate::rule::{Family, Rule, RuleError, RuleLibrary};
use crate::space::ReadOptions;

/// What becomes of the states above 1.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum States {
    /// There are none.
    Two,
    /// They are the markings of a History or Super rule of so many states. Odd ones are live.
    Folded(u32),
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

pub(super) struct Ruling {
    options: ReadOptions,
    named: Option<Named>,
    embedded: Option<Embedded>,
    pub states: States,
    /// Each kept state that was higher than all before it, with its line.
    highest: Vec<(u32, u64)>,
}

impl Ruling {
    pub fn new(options: &ReadOptions) -> Self {
        let mut ruling =
            Self { options: options.clone(), named: None, embedded: None, states: States::Two, highest: Vec::new() };
        ruling.resolve();
        ruling
    }

    pub fn name(&mut self, text: &str, line: u64) {
        self.named = Some(Named { text: text.into(), line, rule: Ok(Rule::default()) });
        self.resolve();
    }

    /// The file says that it was saved with the markings of History or Super.
    pub fn keep_markings(&mut self) {
        if !std::mem::replace(&mut self.options.rules.markings, true) {
            self.resolve();
        }
    }

    /// The rule that the file names, if it is understood so far.
    pub fn file_rule(&self) -> Option<&Rule> {
        self.named.as_ref()?.rule.as_ref().ok()
    }

    pub fn is_overridden(&self) -> bool {
        self.options.rule.is_some()
    }

    /// The rule that the pattern will have, if it is understood so far.
    fn rule(&self) -> Option<&Rule> {
        let unless_overridden = if self.named.is_some() { self.file_rule() } else { Some(&self.options.default_rule) };
        self.options.rule.as_ref().or(unless_overridden)
    }

    /// How many states the file's cells may have.
    pub fn state_count(&self) -> u32 {
        match self.states {
            States::Folded(count) => count,
            _ => self.rule().map_or(256, Rule::states),
        }
    }

    /// Whether the file's rule is, or could be, that of a rule file.
    pub fn takes_rule_file(&self) -> bool {
        self.named.is_some() && self.file_rule().is_none_or(|rule| rule.source().is_some())
    }

    /// Whether `name` is the file's rule, less its grid.
    pub fn is_named(&self, name: &str) -> bool {
        self.named.as_ref().is_some_and(|named| without_grid(&named.text) == name)
    }

    fn resolve(&mut self) {
        match &self.options.rule {
            Some(rule) if rule.states() == 2 => self.options.rules.markings = false,
            Some(rule) if matches!(rule.family(), Family::Marked(_)) => self.options.rules.markings = true,
            _ => {}
        }
        let mut folded = None;
        if let Some(named) = &mut self.named {
            named.rule = self.options.rules.resolve(&named.text).map(|parsed| {
                folded = Some(parsed.states).filter(|&states| states > parsed.rule.states());
                parsed.rule
            });
        }
        let may_be_redefined = !self.is_overridden() && self.takes_rule_file();
        self.states = match folded {
            Some(count) => States::Folded(count),
            None if may_be_redefined || self.rule().is_some_and(|rule| rule.states() > 2) => States::Kept,
            None => States::Two,
        };
    }

    /// The state that a cell gets, which the file has in `state`.
    #[inline]
    pub fn state(&mut self, state: u32, line: &Line) -> Result<u8, Fault> {
        match self.states {
            _ if state <= 1 => Ok(state as u8),
            States::Two => Err(no_such_state(state, 2, line.number)),
            States::Folded(count) if state >= count => Err(no_such_state(state, count, line.number)),
            States::Folded(_) if state == 6 => Err(line.error(
                "state 6 (a boundary cell) of History and Super rules needs --markings, or 'markings on': it kills its neighbours, so the live cells alone would give a wrong answer",
            )),
            States::Folded(_) => Ok((state % 2) as u8),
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

    /// The rule that the file names, now that all of it is read.
    pub fn settle(&mut self) -> Result<Option<Rule>, Fault> {
        if let Some(embedded) = self.embedded.take().filter(|_| !self.is_overridden()) {
            self.define(&embedded)?;
        }
        if let Some(Named { rule: Err(cause), line, .. }) = self.named.as_ref().filter(|_| !self.is_overridden()) {
            return Err(error_at(*line, cause.to_string()));
        }
        let count = self.rule().map_or(2, Rule::states);
        match self.highest.iter().find(|&&(state, _)| state >= count) {
            Some(&(state, line)) => Err(no_such_state(state, count, line)),
            None => Ok(self.file_rule().cloned()),
        }
    }

    fn define(&mut self, embedded: &Embedded) -> Result<(), Fault> {
        let Some(named) = &mut self.named else { return Ok(()) };
        let name = without_grid(&named.text);
        let defined =
            embedded.text.lines().next().and_then(|line| line.trim().strip_prefix("@RULE")).unwrap_or("").trim();
        if defined != name {
            let [defined, name] = [defined, name].map(|name| name.chars().take(60).collect::<String>());
            let cause = format!("the embedded rule is {defined:?}, but the pattern's is {name:?}");
            return Err(error_at(embedded.first_line, cause));
        }
        let (mut rules, file_name): (RuleLibrary, _) = (self.options.rules.clone(), notes::file_name(name));
        rules.add_file(&file_name, &embedded.text);
        named.rule = match rules.resolve(&named.text) {
            Err(RuleError::File { file, line, cause }) if file == file_name => {
                return Err(error_at(embedded.first_line + line.map_or(0, |line| line - 1), cause));
            }
            other => other.map(|parsed| parsed.rule),
        };
        Ok(())
    }
}

fn without_grid(rule: &str) -> &str {
    rule.split(':').next().unwrap_or(rule).trim()
}

pub(super) fn no_such_state(state: u32, count: u32, line: u64) -> Fault {
    let rule = if count == 2 { "two-state rule".into() } else { format!("rule of {count} states") };
    error_at(line, format!("state {state} does not exist in a {rule}"))
}
