//! Telling the [journal](super::journal) what each command has done.

use super::command::{Action, Command};
use super::language::{Failure, Statement};
use super::state::Shell;
use hashlife::{Pattern, Revision, Rule};
use std::path::Path;

impl Shell {
    /// Runs a command's `work`, and notes it if there is a journal.
    pub(super) fn recorded(
        &mut self,
        statement: &Statement,
        command: &Command,
        work: impl FnOnce(&mut Self) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        if self.journal.is_none() {
            return work(self);
        }
        let (revision, pattern) = (self.universe.revision(), self.universe.snapshot());
        let outcome = work(self);
        if self.universe.revision() != revision && !["undo", "redo"].contains(&command.name()) {
            self.record(statement, command, (revision, &pattern));
        }
        outcome
    }

    fn record(&mut self, statement: &Statement, command: &Command, before: (Revision, &Pattern)) {
        let (now, pattern) = (self.universe.revision(), self.universe.snapshot());
        let line = self.says_all(statement, command).then(|| statement.line.text[statement.span()].to_owned());
        let (rule_line, has_markings) = (self.rule_line(), self.settings.rules.markings());
        let Some(journal) = &mut self.journal else { return };
        match (command.name(), line) {
            _ if now.last_edit == before.0.last_edit => journal.note_steps(before, (now, &pattern)),
            ("reset", _) => journal.note_reset(before.0, now),
            ("rule", _) => journal.note_edit(
                before,
                with_markings(has_markings, format!("rule {}", quoted(&pattern.rule().with_marks().to_string()))),
                now,
            ),
            // A file or a built-in pattern is noted as it is loaded.
            ("load" | "pattern", _) | (_, None) => {}
            (_, Some(line)) if matches!(command.action, Action::Makes(_)) => {
                journal.note_load(
                    with_markings(has_markings, rule_line.map(|rule| rule + "\n").unwrap_or_default() + &line),
                    now,
                );
            }
            (_, Some(line)) => journal.note_edit(before, line, now),
        }
    }

    /// Notes that the present is the pattern of this name.
    pub(super) fn record_load(&mut self, name: &Path) {
        let (now, rule_line, has_markings) =
            (self.universe.revision(), self.rule_line(), self.settings.rules.markings());
        let (Some(journal), Some(name)) = (&mut self.journal, name.to_str()) else { return };
        if name != "-" && !name.contains(|letter: char| letter == '"' || letter.is_control()) {
            let line =
                format!("load {}", quoted(name)) + &rule_line.map(|rule| format!("\n{rule}")).unwrap_or_default();
            journal.note_load(with_markings(has_markings, line), now);
        }
    }

    /// The command that sets the present rule, unless that is Life and nothing has imposed it.
    fn rule_line(&self) -> Option<String> {
        let rule = self.universe.rule().with_marks();
        (rule != Rule::default() || self.settings.rule_text.is_some())
            .then(|| format!("rule {}", quoted(&rule.to_string())))
    }

    /// Whether a statement would do the same in another run.
    fn says_all(&self, statement: &Statement, command: &Command) -> bool {
        let arguments = &statement.line.text[statement.arguments()];
        let mut names = arguments.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let has_seed = command.parameters.iter().any(|parameter| parameter.usage == "SEED" && parameter.is_optional);
        let leaves_it_to_chance = has_seed && statement.words().count() < command.most_words();
        !leaves_it_to_chance
            && !names.any(|name| self.variables.get(name).is_some())
            && !self.stored_names().any(|name| arguments.contains(name))
    }
}

fn with_markings(are_on: bool, lines: String) -> String {
    if are_on { format!("markings on\n{lines}\nmarkings off") } else { lines }
}

/// A name or a rule as it must be typed. It cannot have a double quote.
pub fn quoted(text: &str) -> String {
    let is_plain = !text.is_empty() && text.chars().all(|letter| letter.is_alphanumeric() || "_-./".contains(letter));
    if is_plain { text.into() } else { format!("\"{}\"", text.replace('{', "{{").replace('}', "}}")) }
}
