//! What the program can say about itself.

use super::{Args, Outcome, Shell};
use crate::program::shell::advice::unknown_command;
use crate::program::shell::command::{Command, Table};
use hashlife::{PasteMode, Transform, builtin};
use serde_json::json;

/// Help fits a terminal this wide.
const COLUMNS: usize = 80;

/// The topics that are not groups of commands.
const PAGES: [(&str, &str); 2] = [
    (
        "numbers",
        "\
Every number is an exact integer: 10^100, 1e9, 1_000_000, 48*(121^10-1).
  + - * / % ^                      / and % round down
  == != < <= > >= and or           make a condition
  population generation width height, and your variables ('help let')
  population(x, y, width, height)  the live cells in a rectangle
  get(x, y)                        the cell's state; 0 is dead
  left() top()                     the corner of the bounding box
  period()                         0 if undecided
  count(SOURCE)                    the copies that 'find' finds
  abs(n) min(a, b) max(a, b) gcd(a, b)
Among several arguments, an expression with spaces needs brackets.",
    ),
    (
        "lines",
        "\
';' separates commands, and '#' starts a comment, except in double quotes.
In a path or an 'echo', {EXPR} is filled in.
RLE that you paste loads, header and comments included.
Tab completes commands, paths and names. Ctrl-C stops a command.",
    ),
];

/// What `help` takes, other than a command.
pub fn topics(table: &Table) -> impl Iterator<Item = &'static str> + use<> {
    table.0.iter().map(|group| group.0).chain(PAGES.map(|page| page.0)).chain(["all"])
}

pub fn help(shell: &mut Shell, args: &mut Args, table: &Table) -> Outcome {
    let Some(name) = args.optional(Args::word)? else { return shell.answer_text(&overview(table)) };
    let name = name.to_lowercase();
    let text = if let Some(command) = table.find(&name) {
        page(command)
    } else if let Some((title, commands)) = table.0.iter().find(|group| group.0 == name) {
        listing(title, commands)
    } else if let Some((_, text)) = PAGES.iter().find(|page| page.0 == name) {
        text.to_string()
    } else if name == "all" {
        Vec::from_iter(table.0.iter().map(|(title, commands)| listing(title, commands))).join("\n")
    } else {
        return args.refuse(unknown_command(&name, table.names().chain(topics(table))));
    };
    shell.answer_text(&text)
}

fn overview(table: &Table) -> String {
    let mut lines = Vec::new();
    for (title, commands) in table.0 {
        let names: Vec<&str> = commands.iter().map(|command| command.signature.name).collect();
        lines.push(hanging(title, 10, &names.join(" ")));
    }
    let example = "\
'help paste' explains a command, and 'help edit' a group. See also
'help numbers', 'help lines' and 'help all'. For a start:
  load gosper-gun; step 10^100; population
  load acorn; stabilize; census";
    format!("{}\n\n{example}", lines.join("\n"))
}

fn listing(title: &str, commands: &[Command]) -> String {
    let rows =
        commands.iter().map(|command| hanging(&format!("  {}", command.signature.synopsis()), 34, command.about));
    Vec::from_iter([title.to_owned()].into_iter().chain(rows)).join("\n")
}

fn page(command: &Command) -> String {
    let mut slots: Vec<&str> = command.signature.slots().collect();
    slots.dedup();
    let mut paragraphs = vec![format!("{}.", command.about)];
    let name = command.signature.name;
    paragraphs.extend(slots.into_iter().flat_map(|slot| slot.split('|').filter_map(|slot| explain(name, slot))));
    paragraphs.extend((!command.aliases.is_empty()).then(|| format!("Also called: {}", command.aliases.join(", "))));
    paragraphs.push(format!("Example: {}", command.example));
    let indented: Vec<String> = paragraphs.iter().map(|text| hanging("", 2, text)).collect();
    format!("{}\n{}", command.signature.synopsis(), indented.join("\n"))
}

/// A label, and beside or below it a text that starts at column `indent` and is wrapped to fit.
fn hanging(label: &str, indent: usize, text: &str) -> String {
    let mut lines = vec![label.to_owned()];
    if label.len() + 2 > indent {
        lines.push(String::new());
    }
    for word in text.split(' ') {
        let line = lines.last_mut().expect("there is the label's");
        if line.len() < indent {
            *line = format!("{line:indent$}{word}");
        } else if line.len() + 1 + word.len() < COLUMNS {
            *line += &format!(" {word}");
        } else {
            lines.push(format!("{:indent$}{word}", ""));
        }
    }
    lines.join("\n")
}

/// What an argument's name stands for, where that is not plain.
fn explain(command: &str, slot: &str) -> Option<String> {
    Some(match slot {
        "RECT" => "RECT is X Y WIDTH HEIGHT; x grows rightwards and y downwards.".into(),
        "PATTERN" => "It reads RLE, macrocell, plaintext, Life 1.05 and 1.06, MCell, zip archives, apgcodes and JSON boards.".into(),
        "SOURCE" => "SOURCE is a stored name, a file, a built-in pattern, an apgcode or RLE.".into(),
        "PLACE" => "PLACE is X Y, for the corner of its box, or 'here', for where it lies.".into(),
        "phase" => "'phase K' first advances the source by K generations, in the present rule.".into(),
        "ON" => "ON stands for each live cell, and OFF for each dead one in the box. Both are SOURCEs.".into(),
        "PITCH" => "PITCH is a power of two: the distance from one large cell to the next.".into(),
        "core" => "'core' is what is left without the escaping ships.".into(),
        "T" => format!("T is one of {}.", Transform::NAMES.iter().map(|choice| choice.0).collect::<Vec<_>>().join(" ")),
        "MODE" => format!(
            "MODE is one of {}; the first is the default.",
            PasteMode::NAMES.iter().map(|choice| choice.0).collect::<Vec<_>>().join(" ")
        ),
        "LIMIT" if command == "reach" => "Past LIMIT generations (default 10^6, and 1000 for each cell of the way) the answer is 'undecided'.".into(),
        "LIMIT" => "Past LIMIT generations (default 10^6) the answer is 'undecided'.".into(),
        "RULE" => "RULE is as in Golly: B3/S23, HighLife, B2-a/S12, B2/S34H, W110, B3/S23:T64,64, 345/2/4, WireWorld, R5,C0,M1,S34..58,B34..45,NM. Any other name is a rule file, sought beside the pattern, in each --rules folder, in HASHLIFE_RULES and in Golly's folders.".into(),
        "on" => "With 'on', History and Super patterns loaded from now on have 7 and 26 states. With 'off', questions see only their live cells, and the marks come along. 'drop' takes the marks out of the present pattern.".into(),
        "COND" => "COND compares numbers with == != < <= > >=, joined by 'and' and 'or'. See 'help numbers'.".into(),
        "times" => "From now on, COUNT rows: each adds N to the generation, or multiplies it by N.".into(),
        "SEED" => "PERCENT is 50 by default. A SEED always gives the same soup; 'info' shows it.".into(),
        "EXPR" => "'help numbers' says what an EXPR can be.".into(),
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
