//! What the program can say about itself.

use super::{Args, Outcome, Shell};
use crate::shell::command::Table;
use crate::shell::language::suggestion;
use hashlife::{PasteMode, Transform, builtin};
use serde_json::json;

const NUMBERS: &str = "Numbers are exact: 10^100, 1e9, 1_000_000, 48*(121^10-1), or with variables,\npopulation, generation, width and height.";

pub fn help(shell: &mut Shell, args: &mut Args, table: &Table) -> Outcome {
    let Some(name) = args.optional(Args::word)? else { return shell.answer_text(&overview(table)) };
    let Some(command) = table.find(&name) else {
        return args.refuse(format!("unknown command '{name}'{}", suggestion(&name, table.names())));
    };
    let mut lines = vec![command.signature.synopsis(), format!("  {}.", command.about)];
    let mut slots: Vec<&str> = command.signature.slots().collect();
    slots.dedup();
    lines.extend(slots.into_iter().filter_map(explain).map(|text| format!("  {text}")));
    lines.extend((!command.aliases.is_empty()).then(|| format!("  Also called: {}", command.aliases.join(", "))));
    lines.push(format!("  Example: {}", command.example));
    shell.answer_text(&lines.join("\n"))
}

fn overview(table: &Table) -> String {
    let mut text = String::new();
    for (title, commands) in table.0 {
        text += &format!("{title}\n");
        commands
            .iter()
            .for_each(|command| text += &format!("  {:34}  {}\n", command.signature.synopsis(), command.about));
    }
    format!(
        "{text}\n{NUMBERS}\nA RECT is X Y WIDTH HEIGHT. ';' separates commands, and pasted RLE loads.\n'help COMMAND' gives an example."
    )
}

/// What an argument's name stands for, where that is not plain.
fn explain(slot: &str) -> Option<String> {
    Some(match slot {
        "RECT" => "RECT is X Y WIDTH HEIGHT; x grows rightwards and y downwards.".into(),
        "PATTERN" => "It reads RLE, macrocell, plaintext, Life 1.05 and 1.06, apgcodes and JSON boards.".into(),
        "SOURCE" => "SOURCE is a stored name, a file, a built-in pattern, an apgcode or RLE.".into(),
        "PLACE" => "PLACE is X Y, for the corner of its box, or 'here', for where it lies.".into(),
        "phase" => "'phase K' first advances the source by K generations, in the present rule.".into(),
        "ON" => "ON stands for each live cell, and OFF for each dead one in the box. Both are SOURCEs.".into(),
        "PITCH" => "PITCH is a power of two: the distance from one large cell to the next.".into(),
        "T" => format!("T is one of {}.", Transform::NAMES.iter().map(|choice| choice.0).collect::<Vec<_>>().join(" ")),
        "MODE" => format!(
            "MODE is one of {}; the first is the default.",
            PasteMode::NAMES.iter().map(|choice| choice.0).collect::<Vec<_>>().join(" ")
        ),
        "LIMIT" => "Past LIMIT generations (default 10^6) the answer is 'undecided'.".into(),
        "RULE" => "RULE is as in Golly: B3/S23, HighLife, B2-a/S12, B2/S34H, W110, B3/S23:T64,64.".into(),
        "COND" => "COND compares numbers with == != < <= > >=, joined by 'and' and 'or'.".into(),
        "by|times" => "From now on, COUNT rows: each adds N to the generation, or multiplies it by N.".into(),
        "SEED" => "PERCENT is 50 by default. A SEED always gives the same soup; 'info' shows it.".into(),
        "EXPR" => NUMBERS.replace('\n', "\n  "),
        _ => return None,
    })
}

pub fn patterns(shell: &mut Shell, _: &mut Args) -> Outcome {
    let rows = builtin::names().map(|name| {
        let rle = builtin::find(name).unwrap_or_default();
        let field = |mark: &str| rle.lines().find_map(|line| line.strip_prefix(mark)).unwrap_or_default();
        let (about, author) = (field("#C "), field("#O "));
        (format!("{name:19}{about} ({author})"), json!({ "name": name, "about": about, "author": author }))
    });
    let (lines, objects): (Vec<_>, Vec<_>) = rows.unzip();
    shell.answer(lines.join("\n"), json!({ "patterns": objects }))
}
