//! Variables, text and assertions.

use super::{Failure, Outcome, Shell};
use crate::program::render::numbers::brief_signed;
use crate::program::shell::argument::Phrase;
use hashlife::BigInt;

pub fn assign(shell: &mut Shell, assignment: Phrase) -> Outcome {
    shell.assign(&assignment.line.text, assignment.span, true)
}

pub fn default(shell: &mut Shell, assignment: Phrase) -> Outcome {
    shell.assign(&assignment.line.text, assignment.span, false)
}

pub fn echo(shell: &mut Shell, text: Option<String>) -> Outcome {
    shell.answer_text(text.unwrap_or_default())
}

pub fn assert(shell: &mut Shell, condition: Phrase) -> Outcome {
    let mut sides: [BigInt; 2] = Default::default();
    if condition.parser().whole()?.holds(shell, &mut sides)? {
        return Ok(());
    }
    let [left, right] = sides.map(|side| if side.bits() <= 400 { side.to_string() } else { brief_signed(&side) });
    Err(Failure::new(format!("assertion failed: the values compared are {left} and {right}")).at(condition.span))
}
