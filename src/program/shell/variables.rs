//! The names that expressions read, and what their functions ask.

use super::language::{Failure, Parser, Question, Scope, function_names, suggestion};
use super::state::Shell;
use hashlife::limits::DEFAULT_LIMIT;
use hashlife::{BigInt, Error};
use std::ops::Range;

/// The values that every expression can read, and none can assign.
const VALUES: [&str; 4] = ["population", "generation", "width", "height"];

impl Scope for Shell {
    type Error = Failure;

    fn value(&mut self, name: &str, span: Range<usize>) -> Result<BigInt, Failure> {
        if let Some(value) = self.variables.get(name) {
            return Ok(value.clone());
        }
        Ok(BigInt::from(match name {
            "population" => self.universe.population()?,
            "generation" => self.universe.generation().clone(),
            "width" => self.universe.bounding_box().map(|bounds| bounds.width).unwrap_or_default(),
            "height" => self.universe.bounding_box().map(|bounds| bounds.height).unwrap_or_default(),
            _ if function_names().any(|function| function == name) => {
                return Err(
                    Failure::new(format!("unknown variable '{name}'; the function needs its brackets")).at(span)
                );
            }
            _ => {
                return Err(Failure::new(format!(
                    "unknown variable '{name}'{}",
                    suggestion(name, self.variable_names())
                ))
                .at(span));
            }
        }))
    }

    fn answer(&mut self, question: Question) -> Result<BigInt, Failure> {
        Ok(match question {
            Question::Population(rect) => self.universe.ask(|space, now| space.population_in(now, &rect))?.into(),
            Question::Get(x, y) => self.universe.ask(|space, now| space.state(now, x.clone(), y.clone()))?.into(),
            Question::Left => self.universe.bounding_box().map(|bounds| bounds.x).unwrap_or_default(),
            Question::Top => self.universe.bounding_box().map(|bounds| bounds.y).unwrap_or_default(),
            Question::Period => {
                self.universe.ask(|space, now| space.period(now, DEFAULT_LIMIT))?.map_or(0, |found| found.period).into()
            }
            Question::Count(line, span) => {
                let name = self.fill_in(line, span.clone())?;
                let object = self.source(&name).map_err(|failure| failure.at(span))?;
                self.universe.ask(|space, now| space.find(now, &object, 0))?.count.into()
            }
        })
    }

    fn heed_stop(&self) -> Result<(), Failure> {
        if self.supervisor.has_stopped() { Err(Error::Stopped.into()) } else { Ok(()) }
    }

    fn hold(&mut self, bytes: usize) -> Result<(), Failure> {
        let held = self.operand_room.resize(&mut self.universe, bytes);
        held.map_err(|error| self.no_room_for("this expression", error))
    }
}

pub fn number_bytes(number: &BigInt) -> usize {
    number.bits().div_ceil(8) as usize
}

/// The name that an assignment starts with.
pub fn assignable<'a>(parser: &mut Parser<'a>) -> Result<&'a str, Failure> {
    let (name, span) = parser.name()?;
    if VALUES.contains(&name) {
        return Err(Failure::new(format!("'{name}' belongs to the pattern, and cannot be assigned")).at(span));
    }
    Ok(name)
}

impl Shell {
    /// Runs `NAME = EXPR`, which is `part` of `text`; unless `always`, only if it has no value.
    pub fn assign(&mut self, text: &str, part: Range<usize>, always: bool) -> Result<(), Failure> {
        let mut parser = Parser::new(text, part);
        let name = assignable(&mut parser)?;
        parser.expect(&["="])?;
        let expr = parser.whole()?;
        if always || self.variables.get(name).is_none() {
            let value = expr.integer(self)?;
            self.set_variable(name, &value)?;
        }
        Ok(())
    }

    pub(super) fn set_variable(&mut self, name: &str, value: &BigInt) -> Result<(), Failure> {
        // A copy has no spare capacity.
        let kept = self.variables.insert(&mut self.universe, name, value.clone(), number_bytes(value));
        kept.map_err(|error| self.no_room_for("the variables", error))
    }

    /// A text that is the same for two expressions only if they ask the same of a pattern.
    pub(super) fn meaning_of(&self, line: &str, span: Range<usize>) -> String {
        let text = &line[span];
        let words = text.split(|character: char| !character.is_alphanumeric() && character != '_');
        let values = words.map(|word| match self.variables.get(word) {
            Some(value) => format!(" {value:x}"),
            // What a SOURCE names may have changed, so no other expression is sure to mean the same.
            None if word == "count" => format!(" {}", fastrand::u64(..)),
            None => String::new(),
        });
        std::iter::once(text.to_owned()).chain(values).collect()
    }

    pub fn variable_names(&self) -> impl Iterator<Item = &str> {
        VALUES.into_iter().chain(self.variables.names())
    }
}
