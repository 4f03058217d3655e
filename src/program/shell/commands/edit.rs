//! Pasting, and changing the rule.

use super::{Failure, Outcome, Shell};
use crate::program::shell::argument::Place;
use hashlife::{BigUint, Error, PasteMode, Pattern, Space, Transform};

pub fn rule(shell: &mut Shell, text: Option<String>) -> Outcome {
    let Some(text) = text else {
        let rule = shell.universe.rule().clone();
        return shell.answer(&rule, &rule);
    };
    let rule = match shell.parse_rule(&text) {
        Err(Error::Rule(cause)) => return Err(Failure::new(cause.to_string())),
        parsed => parsed?,
    };
    shell.universe.edit(|space, now| space.with_rule(now, rule.clone()))?;
    shell.settings.rules.unused = Some(rule);
    shell.changed = true;
    Ok(())
}

pub fn markings(shell: &mut Shell, setting: Option<String>) -> Outcome {
    let Some(setting) = setting else {
        let are_on = shell.settings.rules.markings();
        return shell.answer(if are_on { "on" } else { "off" }, &are_on);
    };
    if setting.eq_ignore_ascii_case("drop") {
        shell.changed = true;
        return Ok(shell.universe.edit(Space::drop_marks)?);
    }
    shell.settings.rules.set_markings(setting.eq_ignore_ascii_case("on"));
    if let Some(Ok(rule)) = shell.settings.rule_text.clone().map(|text| shell.parse_rule(&text)) {
        shell.settings.rule = Some(rule);
    }
    Ok(())
}

pub fn paste(
    space: &mut Space,
    pattern: &Pattern,
    source: Pattern,
    place: Place,
    transform: Option<Transform>,
    mode: Option<PasteMode>,
    phase: Option<BigUint>,
) -> Result<Pattern, Error> {
    let source = phase.map_or(Ok(source.clone()), |phase| space.phase(&source, pattern.rule(), phase))?;
    let (x, y) = match place {
        Place::At(x, y) => (x, y),
        Place::Here if transform.is_some() => {
            return Err(Error::Invalid(
                "'here' leaves each cell where it lies, so it takes no transform; give X Y".into(),
            ));
        }
        Place::Here | Place::SameCorner => space.bounding_box(&source)?.map(|own| (own.x, own.y)).unwrap_or_default(),
    };
    space.paste(pattern, &source, x, y, transform.unwrap_or(Transform::Identity), mode.unwrap_or_default())
}
