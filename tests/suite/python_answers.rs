//! Python's classes of answers follow from the structs that the command table names.

use hashlife::answer::{Data, Field, Type};
use hashlife::program::TABLE;
use hashlife::{Exploration, Stats, Totals};
use std::fs;

const FILE: &str = "python/hashlife/_answers.py";
const HEAD: &str = r#""""The answers to questions. Their attributes are the keys that the program prints with `--json`.

This file is generated from the Rust structs, by `INSTA_UPDATE=always cargo test python_answers`.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple


class Answer:
    # An undecided question gives `None`, so every answer is decided.
    decided: ClassVar[bool] = True

    # The key `from` is a keyword in Python. Its attribute is `from_`, and `getattr` takes either.
    if not TYPE_CHECKING:
        vars()["from"] = property(lambda self: self.from_)
"#;
const TUPLES: [&str; 2] = ["Rect", "Lifespan"];
/// Users get these as another class, or as a plain value.
const UNEXPORTED: [&str; 8] = ["Cell", "Counted", "Growth", "Identity", "Match", "Matches", "Object", "Totals"];

#[derive(Default)]
struct Module {
    names: Vec<&'static str>,
    classes: String,
}

impl Module {
    /// The annotation for a type, once its classes are declared.
    fn annotation(&mut self, kind: Type) -> String {
        match kind {
            Type::Truth => "bool".into(),
            Type::Integer => "int".into(),
            Type::Decimal => "float".into(),
            Type::Fraction => "Fraction".into(),
            Type::Text => "str".into(),
            Type::Choice(texts) => format!("Literal{texts:?}"),
            Type::List(item) => format!("list[{}]", self.annotation(*item)),
            Type::Table(item) => format!("dict[str, {}]", self.annotation(*item)),
            Type::Record { name, about, fields } => {
                if !self.names.contains(&name) {
                    self.declare(name, about, &fields);
                }
                name.into()
            }
        }
    }

    fn declare(&mut self, name: &'static str, about: &str, fields: &[Field]) {
        let mut class = match TUPLES.contains(&name) {
            true => format!("\n\nclass {name}(NamedTuple):\n"),
            false => format!("\n\n@dataclass(frozen=True)\nclass {name}(Answer):\n"),
        };
        if !about.is_empty() {
            class += &format!("    \"\"\"{}\"\"\"\n\n", about.trim());
        }
        for (index, field) in fields.iter().enumerate() {
            let key = if field.key == "from" { "from_" } else { field.key };
            let or_none = if field.is_optional { " | None" } else { "" };
            // A pickle from before a field was added then has it too.
            let default = if fields[index..].iter().all(|later| later.is_optional) { " = None" } else { "" };
            class += &format!("    {key}: {}{or_none}{default}\n", self.annotation((field.kind)()));
        }
        self.classes += &class;
        self.names.push(name);
    }
}

#[test]
fn the_classes_are_up_to_date() {
    let mut module = Module::default();
    for kind in TABLE.commands().filter_map(|command| command.answer_type()).chain([
        Stats::kind(),
        Totals::kind(),
        Exploration::kind(),
    ]) {
        module.annotation(kind);
    }
    module.names.retain(|name| !UNEXPORTED.contains(name));
    module.names.sort_unstable();
    let expected = format!("{HEAD}{}\n\n__all__ = {:?}\n", module.classes, module.names);
    if std::env::var("INSTA_UPDATE").is_ok_and(|update| update == "always") {
        fs::write(FILE, &expected).unwrap();
    }
    assert_eq!(fs::read_to_string(FILE).unwrap(), expected, "set INSTA_UPDATE=always to write {FILE} again");
}
