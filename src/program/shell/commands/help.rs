//! What the program can say about itself.

use super::{Failure, Outcome, Shell};
use crate::base::answer::answer;
use crate::program::shell::advice::unknown_command;
use crate::program::shell::command::{Command, Table};
use crate::program::shell::describe::shortened;
use crate::program::shell::parameter::{Parameter, Slot};
use hashlife::builtin;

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

pub fn help(shell: &mut Shell, topic: Option<String>, table: &Table) -> Outcome {
    let Some(name) = topic else { return shell.answer_text(overview(table)) };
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
        return Err(Failure::new(unknown_command(&name, table.names().chain(topics(table)))));
    };
    shell.answer_text(text)
}

fn overview(table: &Table) -> String {
    let mut lines = Vec::new();
    for (title, commands) in table.0 {
        let names: Vec<&str> = commands.iter().map(Command::name).collect();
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
    let rows = commands.iter().map(|command| hanging(&format!("  {}", command.synopsis()), 34, command.about));
    Vec::from_iter([title.to_owned()].into_iter().chain(rows)).join("\n")
}

fn page(command: &Command) -> String {
    let mut paragraphs = vec![format!("{}.", command.about)];
    paragraphs.extend(command.parameters.iter().map(explain).filter(|text| !text.is_empty()));
    let aliases = &command.names[1..];
    paragraphs.extend((!aliases.is_empty()).then(|| format!("Also called: {}", aliases.join(", "))));
    paragraphs.push(format!("Example: {}", command.example));
    let indented: Vec<String> = paragraphs.iter().map(|text| hanging("", 2, text)).collect();
    format!("{}\n{}", command.synopsis(), indented.join("\n"))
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

/// What a parameter can be, where its name in the usage does not show that.
fn explain(parameter: &Parameter) -> String {
    let Parameter { usage, slots, meaning, .. } = parameter;
    let hides_choices = *slots == [Slot::Choice] && !usage.contains('|') && parameter.first_words().len() > 1;
    let choices = hides_choices.then(|| format!("{usage} is one of {}. ", parameter.first_words().join(" ")));
    (choices.unwrap_or_default() + meaning).trim_end().into()
}

answer! {
    pub struct BuiltIn {
        pub name: &'static str,
        pub about: &'static str,
        pub author: &'static str,
    }
}

pub fn patterns(shell: &mut Shell, word: Option<String>) -> Outcome {
    let built_in = |name| {
        let (about, author) = builtin::about(name);
        BuiltIn { name, about, author }
    };
    let listed: Vec<BuiltIn> = match &word {
        Some(word) => builtin::matching(word).map(built_in).collect(),
        None => builtin::names().map(built_in).collect(),
    };
    let line = |BuiltIn { name, about, author }: &BuiltIn| {
        let author = if author.is_empty() { String::new() } else { format!(" ({author})") };
        format!("{name:18} {}{author}", if about.contains(' ') { about.to_string() } else { shortened(about) })
    };
    let mut lines: Vec<String> = listed.iter().map(line).collect();
    match word {
        None => lines.push(format!("and {} named objects, which 'patterns WORD' searches", builtin::objects().count())),
        Some(_) => lines.extend(listed.is_empty().then(|| "no pattern has that word".into())),
    }
    shell.answer(lines.join("\n"), &listed)
}
