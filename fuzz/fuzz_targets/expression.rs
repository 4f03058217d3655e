//! Any text has a value or a mistake, and a mistake points at characters of the text.
#![no_main]

#[allow(dead_code, unused_imports)]
#[path = "../../src/program/shell/language/expr/mod.rs"]
mod expr;

use expr::{Mistake, Parser, Question, Scope};
use hashlife::BigInt;
use std::ops::Range;

struct Lengths;

impl Scope for Lengths {
    type Error = Mistake;

    fn value(&mut self, name: &str, _: Range<usize>) -> Result<BigInt, Mistake> {
        Ok(name.len().into())
    }

    fn answer(&mut self, question: Question) -> Result<BigInt, Mistake> {
        Ok(if let Question::Count(line, source) = question { line[source].len().into() } else { BigInt::ZERO })
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mistakes = match Parser::new(text, 0..text.len()).whole() {
        Ok(expr) => [expr.integer(&mut Lengths).err(), expr.holds(&mut Lengths, &mut Default::default()).err()],
        Err(mistake) => [Some(mistake), None],
    };
    assert!(mistakes.into_iter().flatten().all(|mistake| text.get(mistake.span).is_some()));
});
