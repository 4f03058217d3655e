//! Every command, declared once. Parsing, `help`, completion and "did you mean" read this table,
//! and a test runs each example in it.

use super::Shell;
use super::args::Args;
use super::commands::{analysis, edit, files, help, pictures, query, script, series, time, watch};
use super::failure::Failure;

type Run = fn(&mut Shell, &mut Args) -> Result<(), Failure>;

pub struct Command {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    /// Its arguments. Their names also tell completion what to offer.
    pub usage: &'static str,
    pub about: &'static str,
    pub example: &'static str,
    pub(super) role: Role,
    pub(super) run: Run,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// It leaves the universe as it is.
    Asks,
    Changes,
    // The rest shape the flow of commands, and the shell runs them itself.
    Source,
    For,
    If,
    Else,
    End,
}

impl Command {
    pub fn synopsis(&self) -> String {
        format!("{} {}", self.name, self.usage).trim_end().into()
    }

    /// The name of each argument that it can take; a RECT is four.
    pub fn slots(&self) -> impl Iterator<Item = &'static str> {
        let names = self.usage.split_whitespace().map(|name| name.trim_matches(['[', ']']));
        names.flat_map(|name| std::iter::repeat_n(name, if name == "RECT" { 4 } else { 1 }))
    }

    /// Whether all that follows the name is one argument, spaces and all.
    pub(super) fn takes_whole_line(&self) -> bool {
        self.slots().count() == 1 || self.usage.contains('=')
    }
}

pub fn all() -> impl Iterator<Item = &'static Command> {
    GROUPS.iter().flat_map(|group| group.1)
}

pub fn names() -> impl Iterator<Item = &'static str> {
    all().map(|command| command.name).chain(all().flat_map(|command| command.aliases.iter().copied()))
}

pub fn find(name: &str) -> Option<&'static Command> {
    all().find(|command| [command.name].iter().chain(command.aliases).any(|known| known.eq_ignore_ascii_case(name)))
}

/// The names are the command's own and then its aliases.
const fn command(
    names: &'static [&'static str],
    usage: &'static str,
    role: Role,
    run: Run,
    about: &'static str,
    example: &'static str,
) -> Command {
    Command { name: names[0], aliases: names.split_at(1).1, usage, about, example, role, run }
}

use Role::{Asks, Changes};
const FLOW: Run = |_, _| unreachable!("the shell runs blocks and files itself");

#[rustfmt::skip]
pub const GROUPS: &[(&str, &[Command])] = &[
    ("Load and save", &[
        command(&["load", "open"], "PATTERN", Changes, files::load,
            "Load a file, or a built-in pattern", "load gosper-gun"),
        command(&["pattern"], "TEXT", Changes, files::pattern,
            "Load inline RLE or an apgcode", "pattern bo$2bo$3o!"),
        command(&["soup"], "WIDTH HEIGHT [PERCENT] [SEED]", Changes, files::soup,
            "Load a random rectangle", "soup 64 64 50 1"),
        command(&["new"], "", Changes, files::new,
            "Empty the universe", "new"),
        command(&["reset"], "", Changes, files::reset,
            "Go back to what was loaded", "reset"),
        command(&["save"], "FILE", Asks, files::save,
            "Save as .rle .mc .cells .lif .json (.gz)", "save gen-{generation}.mc.gz"),
        command(&["store"], "NAME", Asks, files::store,
            "Keep the universe under a name", "store before"),
        command(&["recall"], "NAME", Changes, files::recall,
            "Bring back a stored universe", "store before; step; recall before"),
        command(&["patterns"], "", Asks, help::patterns,
            "List the built-in patterns", "patterns"),
    ]),
    ("Run", &[
        command(&["step", "run", "advance"], "[N]", Changes, time::step,
            "Advance exactly N generations (default 1)", "step 10^100"),
        command(&["goto"], "N", Changes, time::goto,
            "Go to generation N, forwards or back", "goto 1103"),
        command(&["undo"], "", Changes, time::undo,
            "Take back the last change or step", "step; undo"),
        command(&["redo"], "", Changes, time::redo,
            "Repeat what was undone", "step; undo; redo"),
        command(&["rule"], "[RULE]", Asks, edit::rule,
            "Show or change the rule", "rule B36/S23:T64,64"),
        command(&["verify"], "[N]", Changes, time::verify,
            "Step, checked against the set stepper", "verify 100"),
    ]),
    ("Ask", &[
        command(&["generation", "gen"], "", Asks, query::generation,
            "Print the generation", "generation"),
        command(&["population", "pop"], "[RECT]", Asks, query::population,
            "Count the live cells", "population 0 0 100 100"),
        command(&["bbox"], "", Asks, query::bbox,
            "Print the bounding box: x y width height", "bbox"),
        command(&["cells"], "[RECT]", Asks, query::cells,
            "List the live cells", "cells -10 -10 20 20"),
        command(&["get"], "X Y", Asks, query::get,
            "Print 1 if a cell is live, else 0", "get 1 0"),
        command(&["rle"], "", Asks, query::rle,
            "Print the pattern as RLE", "rle"),
        command(&["board"], "", Asks, query::board,
            "Print the pattern as a JSON matrix", "board"),
        command(&["hash"], "", Asks, query::hash,
            "Print a digest of the cells, wherever placed", "hash"),
        command(&["info"], "", Asks, query::info,
            "Show name, comments, rule and size", "info"),
        command(&["stats"], "", Asks, query::stats,
            "Show memory, cache and vector path", "stats"),
    ]),
    ("Analyse", &[
        command(&["period"], "[LIMIT]", Asks, analysis::period,
            "Find the period, displacement and speed", "load lwss; period"),
        command(&["stabilize", "stabilise"], "[LIMIT]", Changes, analysis::stabilize,
            "Run until only ash and escaping ships remain", "load acorn; stabilize"),
        command(&["census"], "[LIMIT]", Asks, analysis::census,
            "Count the objects, or those it settles into", "load r-pentomino; census"),
        command(&["apgcode"], "[LIMIT]", Asks, analysis::apgcode,
            "Print the Catagolue code", "load pulsar; apgcode"),
        command(&["find"], "SOURCE", Asks, analysis::find,
            "Find isolated copies, any way round", "find glider"),
        command(&["series"], "COUNT by|times N", Changes, series::series,
            "Print population and size over time, as CSV", "series 10 times 10"),
        command(&["plot"], "COUNT by|times N [to FILE]", Changes, series::plot,
            "Plot the population, or write it as SVG", "plot 100 by 10 to growth.svg"),
    ]),
    ("See", &[
        command(&["show", "view"], "[RECT]", Asks, pictures::show,
            "Draw in the terminal, zoomed to fit", "show -20 -20 80 40"),
        command(&["watch"], "[N]", Changes, watch::watch,
            "Animate, N generations a frame", "watch 4"),
        command(&["image"], "FILE [RECT]", Asks, pictures::image,
            "Write a PNG", "image view.png"),
        command(&["gif"], "FILE FRAMES [N]", Changes, pictures::gif,
            "Write an animation, N generations a frame", "gif run.gif 30 1"),
    ]),
    ("Edit", &[
        command(&["set"], "X Y", Changes, edit::set,
            "Make a cell live", "set 2^100 -5"),
        command(&["unset"], "X Y", Changes, edit::unset,
            "Make a cell dead", "unset 1 0"),
        command(&["clear"], "RECT", Changes, edit::clear,
            "Kill the cells inside a rectangle", "clear 0 0 10 10"),
        command(&["crop"], "RECT", Changes, edit::crop,
            "Kill the cells outside a rectangle", "crop -50 -50 100 100"),
        command(&["shift"], "DX DY", Changes, edit::shift,
            "Move every cell", "shift 10 -3"),
        command(&["transform"], "T", Changes, edit::transform,
            "Rotate or reflect about (0,0)", "transform rcw"),
        command(&["paste"], "SOURCE X Y [T] [MODE]", Changes, edit::paste,
            "Paste with the corner of its box at X Y", "paste glider 20 20 rot180 xor"),
    ]),
    ("Script", &[
        command(&["let"], "NAME = EXPR", Asks, script::assign,
            "Set a variable", "let n = 48 * (121^10 - 1)"),
        command(&["default"], "NAME = EXPR", Asks, script::default,
            "Set a variable unless it is set, as by -D", "default n = 1000"),
        command(&["echo"], "[TEXT]", Asks, script::echo,
            "Print text, with each {EXPR} filled in", "echo {population} cells"),
        command(&["assert"], "COND", Asks, script::assert,
            "Fail unless a condition holds", "assert population > 0 and width < 100"),
        command(&["for"], "NAME in A..B [by N]", Role::For, FLOW,
            "Repeat up to 'end'; A..=B includes B", "for i in 0..3; step 10; population; end"),
        command(&["if"], "COND", Role::If, FLOW,
            "Run up to 'else' or 'end' if COND holds", "if population == 0; echo dead; end"),
        command(&["else"], "", Role::Else, FLOW,
            "Start the other branch of an 'if'", "if width > 9; echo wide; else; echo narrow; end"),
        command(&["end"], "", Role::End, FLOW,
            "Close a 'for' or an 'if'", "for i in 1..=3; echo {i}; end"),
        command(&["source"], "FILE", Role::Source, FLOW,
            "Run a command file", "source setup.hl"),
        command(&["help"], "[COMMAND]", Asks, help::help,
            "List the commands, or explain one", "help paste"),
        command(&["quit", "exit"], "", Asks, |_, _| Err(Failure::Quit),
            "Leave", "quit"),
    ]),
];
