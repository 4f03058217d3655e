//! Variables, text and assertions.

use super::{Args, Outcome, Shell};
use crate::program::render::numbers::brief_signed;
use crate::program::shell::language::Parser;
use hashlife::BigInt;

pub fn assign(shell: &mut Shell, args: &mut Args) -> Outcome {
    shell.assign(args.line(), args.next()?, true)
}

pub fn default(shell: &mut Shell, args: &mut Args) -> Outcome {
    shell.assign(args.line(), args.next()?, false)
}

pub fn echo(shell: &mut Shell, args: &mut Args) -> Outcome {
    let text = args.optional(|args| args.text(shell))?.unwrap_or_default();
    shell.answer_text(&text)
}

pub fn assert(shell: &mut Shell, args: &mut Args) -> Outcome {
    let mut sides: [BigInt; 2] = Default::default();
    if Parser::new(args.line(), args.next()?).whole()?.holds(shell, &mut sides)? {
        return Ok(());
    }
    let [left, right] = sides.map(|side| if side.bits() <= 400 { side.to_string() } else { brief_signed(&side) });
    args.refuse(format!("assertion failed: the values compared are {left} and {right}"))
}
