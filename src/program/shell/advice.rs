//! What to say of a word that is no command.

use super::language::suggestion;

/// The words of Golly, lifelib, LifeViewer and shells, with the command that does the job here.
#[rustfmt::skip]
const FOREIGN: &[(&[&str], &str)] = &[
    (&["rotate", "rot", "turn", "rcw", "rot90", "rot270"], "transform rcw"),
    (&["rccw"], "transform rccw"),
    (&["rot180"], "transform rot180"),
    (&["flip", "mirror", "reflect", "flip_x"], "transform flip_x"),
    (&["flip_y"], "transform flip_y"),
    (&["transpose", "swap_xy"], "transform swap_xy"),
    (&["move", "translate", "centre", "center"], "shift"),
    (&["evolve", "next", "go", "tick", "generate"], "step"),
    (&["setgen", "jump"], "goto"),
    (&["back", "reverse"], "rewind"),
    (&["play", "start", "animate", "viewer"], "watch"),
    (&["fit", "zoom", "display", "draw", "update"], "show"),
    (&["png", "screenshot"], "image"),
    (&["make_gif", "giffer"], "gif"),
    (&["getpop", "count"], "population"),
    (&["getgen"], "generation"),
    (&["getrect", "bounding_box", "box", "size", "bounds"], "bbox"),
    (&["getcells", "coords"], "cells"),
    (&["getcell"], "get"),
    (&["setcell"], "set"),
    (&["numstates"], "states"),
    (&["putcells", "put", "place", "insert", "add"], "paste"),
    (&["setrule", "getrule", "rules"], "rule"),
    (&["randfill", "random", "randomize", "fill"], "soup"),
    (&["apgsearch", "apgluxe"], "search"),
    (&["rle_string"], "rle"),
    (&["digest", "octodigest"], "hash"),
    (&["match", "replace"], "find"),
    (&["components", "separate"], "objects"),
    (&["classify", "heat", "volatility", "temperature"], "identify"),
    (&["lifespan", "settle"], "stabilize"),
    (&["metafier"], "metafy"),
    (&["copy"], "store"),
    (&["cut", "delete", "erase", "kill"], "clear"),
    (&["select"], "crop"),
    (&["read", "import", "parse"], "load"),
    (&["write", "export", "write_rle", "write_file"], "save"),
    (&["ls", "list", "dir"], "patterns"),
    (&["print", "note"], "echo"),
    (&["repeat", "loop"], "for"),
    (&["?", "man", "commands"], "help"),
    (&["q", "bye"], "quit"),
];

/// The message for an unknown command, with the nearest of the `known` words if one is near.
pub fn unknown_command<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> String {
    // A script of Golly's says `g.rotate(0)`.
    let bare = word.strip_prefix("g.").unwrap_or(word).split('(').next().unwrap_or_default();
    let foreign = FOREIGN.iter().find(|(words, _)| words.iter().any(|foreign| foreign.eq_ignore_ascii_case(bare)));
    let hint = match foreign {
        Some((_, command)) => format!("; did you mean '{command}'?"),
        None if hashlife::builtin::find(word).is_some() => format!("; did you mean 'load {word}'?"),
        None => suggestion(bare, known),
    };
    format!("unknown command '{word:.40}'{}", if hint.is_empty() { "; 'help' lists them" } else { &hint })
}
