//! The names that expressions read.

use super::language::{Failure, Parser, Scope, suggestion};
use super::state::Shell;
use hashlife::BigInt;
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
            _ => {
                return Err(Failure::new(format!(
                    "unknown variable '{name}'{}",
                    suggestion(name, self.variable_names())
                ))
                .at(span));
            }
        }))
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

    pub fn variable_names(&self) -> impl Iterator<Item = &str> {
        VALUES.into_iter().chain(self.variables.names())
    }
}
