//! Every command, declared once. Parsing, `help`, completion, "did you mean" and Python read this
//! table, and a test runs each example in it.

use super::argument::Phrase;
use super::command::{Action, Command, Described, Table, in_shell, on_pattern};
use super::commands::query::{self, Cell};
use super::commands::{bench, edit, files, help, pictures, script, series, soups, time, watch};
use super::language::{Failure, Keyword};
use super::parameter::*;
use super::state::Shell;
use super::{describe, describe_bench};
use hashlife::limits::DEFAULT_LIMIT;
use hashlife::{
    BigInt, BigUint, Census, Circuit, Collisions, Comparison, GrowthLaw, Identity, Inventory, Matches, Object, Period,
    Rect, RuleRange, Slope, Streams, Synthesis,
};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// The names are the command's own and then its aliases.
const fn command(
    names: &'static [&'static str],
    about: &'static str,
    example: &'static str,
    (parameters, action): (&'static [Parameter], Action),
) -> Command {
    Command { names, parameters, about, example, action }
}

/// A limit for a question that could never get beyond a word's worth of generations.
fn small(limit: BigUint) -> u64 {
    limit.try_into().unwrap_or(u64::MAX)
}

const N: Typed<BigUint> = number("N", "N");
const PERCENT: Typed<u8> = within("PERCENT", "the percentage", 0, 100).by_default(50);
const SEED: Typed<u64> = number("SEED", "the seed")
    .meaning("PERCENT is 50 by default. A SEED always gives the same cells; 'info' shows a soup's.");
const REACH_LIMIT: Typed<BigUint> = number("LIMIT", "the limit")
    .meaning("Past LIMIT generations (default 10^6, and 1000 for each cell of the way) the answer is 'undecided'.");
const PHASE: Typed<BigUint> = number("phase K", "the phase")
    .after("phase")
    .meaning("'phase K' first advances the source by K generations, in the present rule.");
const SCALE: Typed<Option<usize>> = within("scale S", "the scale", 1, 1024).after("scale").optional();
const WITHIN: Typed<Option<Rect>> =
    RECT.meaning("With a RECT, X Y WIDTH HEIGHT, only copies that lie wholly in it count.").optional();
const GAPS: Typed<Phrase> = text("GAP...|from FILE", &[Slot::Phrase])
    .one_of(|| vec!["from"])
    .meaning("The present pattern is the leader. Each GAP is in generations; blanks or commas part them.");
const ON: &str = "ON stands for each live cell, and OFF for each dead one in the box. Both are SOURCEs.";

/// Every command of the program.
#[rustfmt::skip]
pub static TABLE: Table = Table(&[
    ("files", &[
        command(&["load", "open"], "Load a file, or a built-in pattern", "load gosper-gun",
            in_shell!(Changes, files::load, PATTERN)),
        command(&["pattern"], "Load inline RLE or an apgcode", "pattern bo$2bo$3o!",
            in_shell!(Changes, files::pattern, text::<String>("TEXT", &[Slot::Literal]))),
        command(&["soup"], "Load a random rectangle", "soup 64 64 50 1",
            on_pattern!(Makes, (space, like,
                width = within::<u32>("WIDTH", "the width", 0, u32::MAX as u64),
                height = within::<u32>("HEIGHT", "the height", 0, u32::MAX as u64),
                percent = PERCENT,
                seed = SEED.optional()) =>
                space.soup(like.rule().clone(), width, height, percent, seed.unwrap_or(fastrand::u32(..).into())))),
        command(&["new"], "Empty the universe", "new",
            on_pattern!(Makes, (space, like) => Ok(space.empty(like.rule().clone())))),
        command(&["reset"], "Go back to what was loaded", "reset",
            in_shell!(Changes, |shell: &mut Shell| Ok(shell.universe.reset()?))),
        command(&["save"], "Save as .rle .mc .cells .lif .json (.gz)", "save gen-{generation}.mc.gz",
            in_shell!(Uses, files::save, FILE, RECT.optional())),
        command(&["store"], "Keep the universe under a name", "store before",
            in_shell!(Uses, files::store, NAME)),
        command(&["recall"], "Bring back a stored universe", "store before; step; recall before",
            in_shell!(Changes, files::recall, NAME)),
        command(&["patterns"], "List the built-ins, or search all names", "patterns galaxy",
            in_shell!(Uses, help::patterns, text::<String>("WORD", &[Slot::Text]).optional())),
    ]),
    ("time", &[
        command(&["step", "run", "advance"], "Advance exactly N generations (default 1)", "step 10^100",
            in_shell!(Changes, time::step, number::<BigUint>("N", "a step ('goto' goes back)").by_default(1))),
        command(&["goto"], "Go to generation N, forwards or back", "goto 1103",
            in_shell!(Changes, time::goto, number::<BigUint>("N", "a generation"))),
        command(&["until"], "Step, N at a time, until COND holds", "load diehard; until population == 0",
            in_shell!(Changes, time::until, condition("COND [by N] [within LIMIT]").one_of(|| vec!["by", "within"]))),
        command(&["reach"], "Run until a cell in RECT is live", "load gosper-gun; reach 10^30 10^30-50 1 100",
            in_shell!(Changes, time::reach, RECT, REACH_LIMIT.optional())),
        command(&["undo"], "Take back the last change or step", "step; undo",
            in_shell!(Changes, time::undo)),
        command(&["redo"], "Repeat what was undone", "step; undo; redo",
            in_shell!(Changes, time::redo)),
        command(&["rule"], "Show or change the rule", "rule B36/S23:T64,64",
            in_shell!(Uses, edit::rule, RULE.optional())),
        command(&["markings"], "Count History's marks as states, or drop them", "markings on; rule LifeHistory",
            in_shell!(Uses, edit::markings, MARKINGS.optional())),
        command(&["verify"], "Step, checked against the set stepper", "verify 100",
            in_shell!(Changes, time::verify, within::<u64>("N", "the generations to verify", 0, 1_000_000_000).by_default(1))),
    ]),
    ("ask", &[
        command(&["generation", "gen"], "Print the generation", "generation",
            in_shell!(Uses, query::generation)),
        command(&["population", "pop"], "Count the live cells", "population 0 0 100 100",
            on_pattern!(Asks BigUint, (space, now, within = RECT.optional()) =>
                if let Some(rect) = within { space.population_in(now, &rect)? } else { space.population(now)? })),
        command(&["states"], "Count the cells of each state", "states",
            on_pattern!(Asks BTreeMap<u8, BigUint>, (space, now) => space.states(now)?.into_iter().collect(), describe::states)),
        command(&["bbox"], "Print the bounding box: x y width height", "bbox",
            on_pattern!(Asks Option<Rect>, (space, now) => space.bounding_box(now)?, describe::bbox)),
        command(&["core"], "Print the box without the escaping ships", "load acorn; step 9000; core",
            on_pattern!(Asks Option<Rect>, (space, now) => space.core(now)?, describe::bbox)),
        command(&["cells"], "List the live cells", "cells -10 -10 20 20",
            in_shell!(Uses, query::cells, RECT.optional())),
        command(&["get"], "Print a cell's state; 0 is dead", "get 1 0",
            on_pattern!(Asks Cell, (space, now, x = X, y = Y) => Cell::in_state(space.state(now, x, y)?),
                |cell, text| text.line(cell.state))),
        command(&["rle"], "Print the pattern as RLE", "rle",
            in_shell!(Uses, query::rle, RECT.optional())),
        command(&["board"], "Print the pattern as a JSON matrix", "board",
            in_shell!(Uses, query::board)),
        command(&["hash"], "Print a digest of the cells, wherever placed", "hash",
            on_pattern!(Asks String, (space, now) => query::hexadecimal(space.digest(now)?))),
        command(&["info"], "Show name, comments, rule and size", "info",
            in_shell!(Uses, query::info)),
        command(&["stats"], "Show memory, cache and vector path", "stats",
            in_shell!(Uses, query::stats)),
    ]),
    ("analyse", &[
        command(&["identify", "oscar"], "Say what the pattern is, or becomes", "load gosper-gun; identify",
            on_pattern!(Asks Result<Identity, ()>, (space, now, limit = LIMIT) =>
                space.identify(now, small(limit))?.ok_or(()), describe::identity)),
        command(&["growth"], "Find the law of the population", "load gosper-gun; growth",
            on_pattern!(Asks Result<GrowthLaw, Slope>, (space, now, limit = LIMIT) =>
                space.growth(now, small(limit))?.law(), describe::growth)),
        command(&["period"], "Find the period, displacement and speed", "load lwss; period",
            on_pattern!(Asks Result<Period, ()>, (space, now, limit = LIMIT) =>
                space.period(now, small(limit))?.ok_or(()), describe::period)),
        command(&["stabilize", "stabilise"], "Run until only ash and escaping ships remain", "load acorn; stabilize",
            in_shell!(Changes, time::stabilize, LIMIT)),
        command(&["census"], "Count the objects, or those it settles into", "load r-pentomino; census",
            on_pattern!(Asks Result<Census, Inventory>, (space, now, limit = LIMIT) => space.survey(now, limit)?, describe::census)),
        command(&["objects"], "List each object present, with its place", "paste beehive 9 0; objects",
            on_pattern!(Asks Vec<Object>, (space, now, within = RECT.optional()) =>
                space.objects(now, within.as_ref())?, describe::objects)),
        command(&["apgcode"], "Print the Catagolue code", "load pulsar; apgcode",
            on_pattern!(Asks Result<String, ()>, (space, now, limit = LIMIT) =>
                space.apgcode(now, small(limit))?.ok_or(()), describe::apgcode)),
        command(&["find"], "Find isolated copies, any way round", "find glider",
            on_pattern!(Asks Matches, (space, now, object = SOURCE, within = WITHIN, all = ALL, listed = LISTED) =>
                space.find_in(now, &object, within.as_ref(), if all.is_some() { usize::MAX } else { listed })?, describe::matches)),
        command(&["compare"], "Tell whether it is SOURCE, moved or turned", "step 2; compare glider",
            on_pattern!(Asks Comparison, (space, now, source = SOURCE) => space.compare(now, &source)?, describe::comparison)),
        command(&["series"], "Print population and size over time, as CSV", "series 10 times 10",
            in_shell!(Changes, series::series, number::<BigUint>("COUNT", "the count"), SPACING)),
        command(&["plot"], "Plot the population, or write it as SVG", "plot 100 by 10 to growth.svg",
            in_shell!(Changes, series::plot, within::<u64>("COUNT", "the count", 0, 100_000), SPACING,
                text::<PathBuf>("to FILE", &[Slot::File]).after("to").optional())),
    ]),
    ("soups", &[
        command(&["hashsoup"], "Load Catagolue's soup for a seed", "hashsoup C1 demo17823",
            on_pattern!(Makes, (space, like, symmetry = SYMMETRY, seed = text::<String>("SEED", &[Slot::Text])) =>
                space.hashsoup(like.rule().clone(), symmetry, &seed))),
        command(&["search"], "Count the ash of many soups, on all threads", "search 100 D2_+1 seed demo",
            in_shell!(Uses, soups::search, SOUPS, SYMMETRY.optional(),
                text::<String>("seed TEXT", &[Slot::Text]).after("seed").optional(),
                number::<u64>("from N", "the first soup's number").after("from").optional(),
                text::<PathBuf>("haul FILE", &[Slot::File]).after("haul").optional())),
    ]),
    ("build", &[
        command(&["collide"], "Try every collision with a glider, or SHIP", "load block; collide",
            on_pattern!(Asks Collisions, (space, now, ship = source("SHIP").optional()) =>
                space.collide(now, ship.as_ref())?, describe_bench::collisions)),
        command(&["synthesis"], "Check ships that come in, and what they leave", "paste block 6 4; synthesis",
            on_pattern!(Asks Synthesis, (space, now, limit = LIMIT) => space.synthesis(now, limit)?, describe_bench::synthesis)),
        command(&["stream"], "Add ships behind this one, on its lane", "stream 109 90 93",
            in_shell!(Changes, bench::stream, GAPS)),
        command(&["gaps"], "Measure the streams of ships", "stream 30 45; gaps",
            on_pattern!(Asks Streams, (space, now, within = RECT.optional()) =>
                space.gaps(now, within.as_ref())?, describe_bench::streams)),
        command(&["circuit"], "Find a circuit's outputs and repeat time", "load snark; circuit",
            on_pattern!(Asks Result<Circuit, ()>, (space, now,
                input = source("INPUT").meaning("The signal is the one copy of INPUT, such as herschel, or else the only ship.").optional()) =>
                space.circuit(now, input.as_ref(), DEFAULT_LIMIT)?.ok_or(()), describe_bench::circuit)),
        command(&["replace"], "Put NEW in the place of each copy of OLD", "replace glider lwss",
            in_shell!(Changes, |shell, old, new, within| bench::replace(shell, old, Some(new), within),
                source("OLD"), source("NEW").meaning("NEW lies where it does beside OLD, and is turned and advanced with it."), WITHIN)),
        command(&["remove"], "Erase each copy of SOURCE", "remove glider",
            in_shell!(Changes, |shell, old, within| bench::replace(shell, old, None, within), SOURCE, WITHIN)),
        command(&["rulerange"], "Find the rules that run it the same", "rulerange 4",
            on_pattern!(Asks Option<RuleRange>, (space, now, generations = N) =>
                space.rule_range(now, generations)?, describe_bench::rule_range)),
        command(&["explore"], "Find every rule in which the cells return", "explore B3/S23 B36/S235",
            in_shell!(Uses, bench::explore, text::<String>("MIN", &[Slot::Rule]), text::<String>("MAX", &[Slot::Rule]),
                number::<u64>("LIMIT", "the limit").by_default(100)
                    .meaning("It tries the isotropic rules from MIN to MAX, for LIMIT generations (default 100)."))),
    ]),
    ("see", &[
        command(&["show", "view"], "Draw in the terminal, zoomed to fit", "show -20 -20 80 40",
            in_shell!(Uses, pictures::show, AREA)),
        command(&["watch"], "Animate, N generations a frame", "watch 4",
            in_shell!(Changes, watch::watch, N.by_default(1), AREA)),
        command(&["web"], "Show this universe in the browser", "web",
            in_shell!(Uses, pictures::web)),
        command(&["image"], "Write a PNG, S pixels a cell or to fit", "image view.png scale 4",
            in_shell!(Uses, pictures::image, FILE, AREA, SCALE)),
        command(&["gif"], "Write an animation, N generations a frame", "gif run.gif 30 1",
            in_shell!(Changes, pictures::gif, FILE, within::<u64>("FRAMES", "the number of frames", 1, 100_000), N.by_default(1), AREA, SCALE)),
    ]),
    ("edit", &[
        command(&["set"], "Make a cell live, or give it a state", "set 2^100 -5",
            on_pattern!(Edits, (space, now, x = X, y = Y, state = state("STATE").by_default(1)) => space.set_state(now, x, y, state))),
        command(&["unset"], "Make a cell dead", "unset 1 0",
            on_pattern!(Edits, (space, now, x = X, y = Y) => space.set_state(now, x, y, 0))),
        command(&["clear"], "Kill the cells inside a rectangle", "clear 0 0 10 10",
            on_pattern!(Edits, (space, now, rect = RECT) => space.clear(now, &rect))),
        command(&["crop"], "Kill the cells outside a rectangle", "crop -50 -50 100 100",
            on_pattern!(Edits, (space, now, rect = RECT) => space.crop(now, &rect))),
        command(&["fill"], "Fill a rectangle at random", "fill 0 0 16 16 50 1",
            on_pattern!(Edits, (space, now, rect = RECT, percent = PERCENT, seed = SEED.optional()) =>
                space.fill(now, &rect, percent, seed.unwrap_or(fastrand::u32(..).into())))),
        command(&["shift"], "Move every cell", "shift 10 -3",
            on_pattern!(Edits, (space, now, dx = number::<BigInt>("DX", "dx"), dy = number::<BigInt>("DY", "dy")) =>
                space.shift(now, dx, dy))),
        command(&["transform"], "Rotate or reflect about (0,0)", "transform rcw",
            on_pattern!(Edits, (space, now, transform = TRANSFORM) => space.transform(now, transform))),
        command(&["paste"], "Paste a pattern, turned or advanced", "paste glider 20 20 rot180 xor phase 2",
            on_pattern!(Edits, (space, now,
                source = SOURCE, place = PLACE, transform = TRANSFORM.optional(), mode = MODE.optional(), phase = PHASE.optional()) =>
                edit::paste(space, now, source, place, transform, mode, phase))),
        command(&["recolor", "recolour"], "Give the cells of one state another", "rule LifeHistory; step 4; recolor 2 0",
            on_pattern!(Edits, (space, now, from = state("FROM"), to = state("TO")) => space.recolour(now, from, to))),
        command(&["rewind"], "Move every object N generations back", "rewind 100; bbox",
            on_pattern!(Edits, (space, now, generations = N) => space.rewind(now, &generations))),
        command(&["envelope"], "Keep every cell live within N generations", "envelope 100; population",
            on_pattern!(Edits, (space, now, generations = N) => space.envelope(now, generations))),
        command(&["metafy"], "Replace each cell by a whole pattern", "metafy beehive block 8",
            on_pattern!(Edits, (space, now, on = source("ON").meaning(ON), off = source("OFF"), pitch = PITCH) =>
                space.metafy(now, &on, &off, pitch))),
        command(&["sample"], "Keep one cell in every PITCH x PITCH", "metafy beehive block 8; sample 2 0 8",
            on_pattern!(Edits, (space, now, x = X, y = Y, pitch = PITCH) => space.sample(now, x, y, pitch))),
    ]),
    ("script", &[
        command(&["let"], "Set a variable", "let n = 48 * (121^10 - 1)",
            in_shell!(Uses, script::assign, ASSIGNMENT)),
        command(&["default"], "Set a variable unless it is set, as by -D", "default n = 1000",
            in_shell!(Uses, script::default, ASSIGNMENT)),
        command(&["echo"], "Print text, with each {EXPR} filled in", "echo {population} cells",
            in_shell!(Uses, script::echo, text::<String>("TEXT", &[Slot::Text]).optional())),
        command(&["assert"], "Fail unless a condition holds", "assert population > 0 and width < 100",
            in_shell!(Uses, script::assert, condition("COND"))),
        command(&["for"], "Repeat up to 'end'; A..=B includes B", "for i in 0..3; step 10; population; end",
            (&[text::<()>("NAME in A..B [by N]", &[Slot::Phrase]).one_of(|| vec!["in", "by"]).0], Action::Shapes(Keyword::For))),
        command(&["while"], "Repeat up to 'end' while COND holds", "while generation < 8; step 4; bbox; end",
            (&[condition("COND").0], Action::Shapes(Keyword::While))),
        command(&["break"], "Leave the loop", "for i in 0..9; if i^2 > 9; break; end; echo {i}; end",
            (&[], Action::Shapes(Keyword::Break))),
        command(&["continue"], "Go on to the next round of the loop", "for i in 0..4; if i == 2; continue; end; echo {i}; end",
            (&[], Action::Shapes(Keyword::Continue))),
        command(&["if"], "Run up to 'else' or 'end' if COND holds", "if population == 0; echo dead; end",
            (&[condition("COND").0], Action::Shapes(Keyword::If))),
        command(&["else"], "Start the other branch of an 'if'", "if width > 9; echo wide; else; echo narrow; end",
            (&[], Action::Shapes(Keyword::Else))),
        command(&["end"], "Close a 'for', a 'while' or an 'if'", "for i in 1..=3; echo {i}; end",
            (&[], Action::Shapes(Keyword::End))),
        command(&["source"], "Run a command file", "source setup.hl",
            (&[FILE.0], Action::Source)),
        command(&["help"], "List the commands, or explain one or a group", "help paste",
            in_shell!(Uses, |shell, topic| help::help(shell, topic, &TABLE), text::<String>("TOPIC", &[Slot::Topic]).optional())),
        command(&["quit", "exit"], "Leave", "quit",
            in_shell!(Uses, |_| Err(Failure::Quit))),
    ]),
]);
