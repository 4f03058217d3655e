//! The commands that need more than a space and a pattern, or more than a line of the table.

pub mod bench;
pub mod edit;
pub mod files;
pub mod help;
pub mod pictures;
pub mod query;
pub mod script;
pub mod series;
pub mod soups;
pub mod time;
pub mod watch;

use super::describe::Text;
use super::language::Failure;
use super::output::LISTED_IN_TEXT;
use super::state::Shell;
use hashlife::answer::{Data, Field};
use std::fmt::Display;
use std::io;

type Outcome = Result<(), Failure>;

impl Shell {
    /// Writes the running command's result: as JSON with these fields, or as the text that `describe` writes.
    pub(super) fn answer_with(
        &mut self,
        fields: Vec<Field>,
        describe: impl FnOnce(&mut Text) -> io::Result<()>,
    ) -> Outcome {
        let now = &self.universe.snapshot();
        self.output.tell_answer(now.generation(), &fields);
        if self.output.json {
            return self.output.json_result(now.generation(), fields, |_| Ok(()));
        }
        self.output
            .result(|out| Ok(describe(&mut Text { out, now, limit: Default::default(), listed: LISTED_IN_TEXT })?))
    }

    /// The same for a line of text. Data that is no struct goes under the command's name.
    fn answer<T: Data>(&mut self, line: impl Display, data: &T) -> Outcome {
        self.answer_with(T::fields(Some(data), self.output.command), |text| text.line(line))
    }

    /// Writes a result that is only text for people.
    fn answer_text(&mut self, text: String) -> Outcome {
        self.answer_with(String::fields(Some(&text), "text"), |plain| plain.line(&text))
    }

    /// Runs `changes` as one change to undo, or as none if it fails.
    fn transaction<T>(&mut self, changes: impl FnOnce(&mut Self) -> Result<T, Failure>) -> Result<T, Failure> {
        hashlife::Universe::transaction_in(self, |shell| &mut shell.universe, changes)
    }
}
