//! Loading, saving and keeping patterns.

use super::{Args, Failure, Outcome, Shell};
use crate::program::shell::language::suggestion;
use hashlife::{Pattern, ReadOptions, Rule, builtin};
use std::path::Path;

pub fn load(shell: &mut Shell, args: &mut Args) -> Outcome {
    let name = args.path(shell)?;
    load_named(shell, &name).map_err(|failure| args.blame(failure))
}

/// A pattern that names no rule runs in Life, unless `rule` has set one that nothing has used yet.
pub fn load_named(shell: &mut Shell, name: &Path) -> Outcome {
    let options = ReadOptions {
        rule_text: shell.settings.rule_text.clone(),
        default_rule: shell.settings.rules.unused.clone().unwrap_or_default(),
        replaced_rule: Some(shell.universe.rule().clone()),
        ..ReadOptions::default()
    };
    let (pattern, file) = shell.read_named(name, options)?;
    shell.load_pattern(&pattern, file.as_deref())
}

pub fn pattern(shell: &mut Shell, args: &mut Args) -> Outcome {
    let text = args.word()?;
    if builtin::find(&text).is_some() {
        return args.refuse(format!("'pattern' takes RLE or an apgcode; try 'load {text}'"));
    }
    load_text(shell, &text).map_err(|failure| args.blame(failure))
}

/// Loads a pattern that was typed or pasted. The rule stays unless it names one.
pub fn load_text(shell: &mut Shell, text: &str) -> Outcome {
    let options = ReadOptions {
        rule_text: shell.settings.rule_text.clone(),
        default_rule: shell.universe.rule().clone(),
        rules: shell.settings.rules.library(None),
        refuses_several: true,
        ..ReadOptions::default()
    };
    let pattern = shell.read(text.as_bytes(), &options, "read the pattern")?;
    shell.load_pattern(&pattern, None)
}

/// Takes a SOURCE.
pub fn source(shell: &mut Shell, args: &mut Args) -> Result<Pattern, Failure> {
    let name = args.text(shell)?;
    shell.source(&name).map_err(|failure| args.blame(failure))
}

/// The rule for a load that names none.
fn fresh_rule(shell: &Shell) -> Rule {
    shell.settings.rule.as_ref().unwrap_or(shell.universe.rule()).clone()
}

pub fn new(shell: &mut Shell, _: &mut Args) -> Outcome {
    shell.note_load(None);
    shell.universe.load_empty(fresh_rule(shell));
    Ok(())
}

pub fn soup(shell: &mut Shell, args: &mut Args) -> Outcome {
    let width = args.small(shell, "the width", 0..=u32::MAX.into())? as u32;
    let height = args.small(shell, "the height", 0..=u32::MAX.into())? as u32;
    let percent = args.optional(|args| args.small(shell, "the percentage", 0..=100))?.unwrap_or(50) as u8;
    let seed =
        args.optional(|args| args.small(shell, "the seed", 0..=u64::MAX))?.unwrap_or_else(|| fastrand::u32(..).into());
    shell.note_load(None);
    Ok(shell.universe.load_soup(fresh_rule(shell), width, height, percent, seed)?)
}

pub fn reset(shell: &mut Shell, _: &mut Args) -> Outcome {
    Ok(shell.universe.reset()?)
}

/// Takes a RECT if there is one, and gives the pattern within it.
pub fn part(shell: &mut Shell, args: &mut Args) -> Result<Option<Pattern>, Failure> {
    let Some(rect) = args.optional(|args| args.rect(shell))? else { return Ok(None) };
    Ok(Some(shell.universe.ask(|space, now| space.crop(now, &rect))?))
}

pub fn save(shell: &mut Shell, args: &mut Args) -> Outcome {
    let (path, name) = (args.path(shell)?, args.last());
    let part = part(shell, args)?;
    let saved = shell.universe.ask(|space, now| space.save(part.as_ref().unwrap_or(now), &path));
    saved.map_err(|error| Failure::during(&format!("save {}", path.display()), error).at(name))
}

pub fn store(shell: &mut Shell, args: &mut Args) -> Outcome {
    let name = args.text(shell)?;
    let pattern = shell.universe.snapshot();
    let heap = pattern.bytes().saturating_sub(size_of::<Pattern>());
    let stored = shell.stored.insert(&mut shell.universe, &name, pattern, heap);
    stored.map_err(|error| shell.no_room_for("another stored pattern", error))
}

pub fn recall(shell: &mut Shell, args: &mut Args) -> Outcome {
    let name = args.text(shell)?;
    match shell.stored.get(&name) {
        Some(pattern) => Ok(shell.universe.restore(pattern)?),
        None => args.refuse(format!("nothing is stored as '{name}'{}", suggestion(&name, shell.stored_names()))),
    }
}
