//! Loading, saving and keeping patterns.

use super::{Failure, Outcome, Shell};
use crate::program::shell::command::Work;
use crate::program::shell::language::suggestion;
use hashlife::{Excerpt, Pattern, ReadOptions, Rect, builtin};
use std::path::PathBuf;

/// A pattern that names no rule runs in Life, unless `rule` has set one that nothing has used yet.
fn load_options(shell: &Shell) -> ReadOptions {
    ReadOptions {
        rule_text: shell.settings.rule_text.clone(),
        default_rule: shell.settings.rules.unused.clone().unwrap_or_default(),
        replaced_rule: Some(shell.universe.rule().clone()),
        ..ReadOptions::default()
    }
}

pub fn load(shell: &mut Shell, name: PathBuf) -> Outcome {
    let (pattern, file) = shell.read_named(&name, load_options(shell))?;
    shell.load_pattern(&pattern, file.as_deref())?;
    let whole_path = file.and_then(|file| file.canonicalize().ok()).filter(|file| file.file_name() == name.file_name());
    shell.record_load(whole_path.as_ref().unwrap_or(&name));
    Ok(())
}

/// Loads a file that has come through the page. A command file spells a small one out, and names a large one.
pub fn load_upload(shell: &mut Shell, name: &str, bytes: &[u8]) -> Outcome {
    const LARGE: u32 = 1_000_000;
    let options = ReadOptions { rules: shell.settings.rules.library(None), ..load_options(shell) };
    let pattern = shell.read(bytes, &options, &format!("load {name}"))?;
    shell.load_pattern(&pattern, None)?;
    if shell.universe.population()? > LARGE.into() {
        shell.record_load(name.as_ref());
    }
    Ok(())
}

pub fn load_excerpt(shell: &mut Shell, excerpt: &Excerpt) -> Outcome {
    let rules = shell.settings.rules.library(excerpt.folder.clone());
    let options = ReadOptions { rules, replaced_rule: None, ..load_options(shell) };
    let pattern = shell.universe.ask(|space, _| space.read_excerpt(excerpt, &options));
    shell.load_pattern(&pattern.map_err(|error| Failure::during("load it", error))?, None)
}

pub fn pattern(shell: &mut Shell, text: String) -> Outcome {
    if builtin::find(&text).is_some() {
        return Err(Failure::new(format!("'pattern' takes RLE or an apgcode; try 'load {text}'")));
    }
    load_text(shell, &text)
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

/// Loads what `make` makes, in the rule of `--rule` or else the present one.
pub fn load_new(shell: &mut Shell, mut make: Work<Pattern>) -> Outcome {
    let rule = shell.settings.rule.as_ref().unwrap_or(shell.universe.rule()).clone();
    let empty = shell.universe.space().empty(rule);
    let made = shell.universe.ask(|space, _| make(space, &empty))?;
    shell.note_load(None);
    Ok(shell.universe.load(&made)?)
}

/// The present pattern, or the part of it within a rectangle.
pub fn part(shell: &mut Shell, within: Option<Rect>) -> Result<Pattern, Failure> {
    Ok(shell.universe.ask(|space, now| within.as_ref().map_or(Ok(now.clone()), |rect| space.crop(now, rect)))?)
}

pub fn save(shell: &mut Shell, path: PathBuf, within: Option<Rect>) -> Outcome {
    let part = part(shell, within)?;
    let saved = shell.universe.ask(|space, _| space.save(&part, &path));
    shell.journal.iter_mut().for_each(|journal| journal.note_writing(&path));
    saved.map_err(|error| Failure::during(&format!("save {}", path.display()), error))
}

pub fn store(shell: &mut Shell, name: String) -> Outcome {
    let pattern = shell.universe.snapshot();
    let heap = pattern.bytes().saturating_sub(size_of::<Pattern>());
    let stored = shell.stored.insert(&mut shell.universe, &name, pattern, heap);
    stored.map_err(|error| shell.no_room_for("another stored pattern", error))
}

pub fn recall(shell: &mut Shell, name: String) -> Outcome {
    match shell.stored.get(&name) {
        Some(pattern) => Ok(shell.universe.edit(|_, _| Ok(pattern.clone()))?),
        None => Err(Failure::new(format!("nothing is stored as '{name}'{}", suggestion(&name, shell.stored_names())))),
    }
}
