//! Changing the cells and the rule.

use super::{Args, Failure, Outcome, Shell, files};
use hashlife::{BigUint, Error, PasteMode, Space, Transform};

pub fn rule(shell: &mut Shell, args: &mut Args) -> Outcome {
    let Some(text) = args.optional(|args| args.text(shell))? else {
        let rule = shell.universe.rule().to_string();
        return shell.answer(&rule, serde_json::json!({ "rule": rule }));
    };
    let rule = match shell.parse_rule(&text) {
        Err(Error::Rule(cause)) => return args.refuse(cause.to_string()),
        parsed => parsed?,
    };
    shell.universe.set_rule(rule.clone())?;
    shell.settings.rules.unused = Some(rule);
    shell.changed = true;
    Ok(())
}

pub fn markings(shell: &mut Shell, args: &mut Args) -> Outcome {
    let choices = [("on", Some(true)), ("off", Some(false)), ("drop", None)];
    let Some(choice) = args.optional(|args| args.choice(&choices))? else {
        let markings = shell.settings.rules.markings();
        return shell.answer(if markings { "on" } else { "off" }, serde_json::json!({ "markings": markings }));
    };
    let Some(markings) = choice else {
        shell.changed = true;
        return Ok(shell.universe.edit(Space::drop_marks)?);
    };
    shell.settings.rules.set_markings(markings);
    if let Some(Ok(rule)) = shell.settings.rule_text.clone().map(|text| shell.parse_rule(&text)) {
        shell.settings.rule = Some(rule);
    }
    Ok(())
}

pub fn recolor(shell: &mut Shell, args: &mut Args) -> Outcome {
    let (from, to) = (state(shell, args)?, state(shell, args)?);
    Ok(shell.universe.edit(|space, now| space.recolour(now, from, to))?)
}

/// Takes a state, which may be a mark.
fn state(shell: &mut Shell, args: &mut Args) -> Result<u8, Failure> {
    let last = shell.universe.rule().with_marks().states() - 1;
    Ok(args.small(shell, "in this rule a state", 0..=last.into())? as u8)
}

pub fn set(shell: &mut Shell, args: &mut Args) -> Outcome {
    let (x, y) = args.point(shell)?;
    let state = args.optional(|args| state(shell, args))?.unwrap_or(1);
    Ok(shell.universe.edit(|space, now| space.set_state(now, x.clone(), y.clone(), state))?)
}

pub fn unset(shell: &mut Shell, args: &mut Args) -> Outcome {
    let (x, y) = args.point(shell)?;
    Ok(shell.universe.set(x, y, false)?)
}

pub fn clear(shell: &mut Shell, args: &mut Args) -> Outcome {
    let rect = args.rect(shell)?;
    Ok(shell.universe.clear(&rect)?)
}

pub fn crop(shell: &mut Shell, args: &mut Args) -> Outcome {
    let rect = args.rect(shell)?;
    Ok(shell.universe.crop(&rect)?)
}

pub fn shift(shell: &mut Shell, args: &mut Args) -> Outcome {
    let (dx, dy) = args.point(shell)?;
    Ok(shell.universe.shift(dx, dy)?)
}

pub fn transform(shell: &mut Shell, args: &mut Args) -> Outcome {
    Ok(shell.universe.transform(args.choice(Transform::NAMES)?)?)
}

/// What may follow the place of a paste, in any order.
#[derive(Default)]
struct PasteOptions {
    transform: Option<Transform>,
    mode: Option<PasteMode>,
    phase: Option<BigUint>,
}

impl PasteOptions {
    fn take_rest(&mut self, shell: &mut Shell, args: &mut Args) -> Outcome {
        while !args.is_empty() {
            let left = args.left();
            self.transform = self.transform.or_else(|| args.take(Transform::NAMES));
            self.mode = self.mode.or_else(|| args.take(PasteMode::NAMES));
            if self.phase.is_none() && args.keyword("phase") {
                self.phase = Some(args.count(shell, "the phase")?);
            }
            if args.left() == left {
                let transforms = Transform::NAMES.iter().map(|choice| choice.0).filter(|_| self.transform.is_none());
                let modes = PasteMode::NAMES.iter().map(|choice| choice.0).filter(|_| self.mode.is_none());
                return args
                    .unexpected(transforms.chain(modes).chain(self.phase.is_none().then_some("phase")).collect());
            }
        }
        Ok(())
    }
}

pub fn paste(shell: &mut Shell, args: &mut Args) -> Outcome {
    let mut source = files::source(shell, args)?;
    let is_here = shell.variables.get("here").is_none() && args.keyword("here");
    let corner = if is_here { None } else { Some(args.point(shell)?) };
    let mut options = PasteOptions { transform: is_here.then_some(Transform::Identity), ..PasteOptions::default() };
    options.take_rest(shell, args)?;

    if let Some(phase) = options.phase {
        source = shell.universe.ask(|space, now| space.phase(&source, now.rule(), phase.clone()))?;
    }
    let (x, y) = match corner {
        Some(corner) => corner,
        None => shell.universe.space().bounding_box(&source)?.map(|own| (own.x, own.y)).unwrap_or_default(),
    };
    let transform = options.transform.unwrap_or(Transform::Identity);
    Ok(shell.universe.paste(&source, x, y, transform, options.mode.unwrap_or_default())?)
}

pub fn metafy(shell: &mut Shell, args: &mut Args) -> Outcome {
    let (on, off) = (files::source(shell, args)?, files::source(shell, args)?);
    let pitch = args.count(shell, "the pitch")?;
    Ok(shell.universe.edit(|space, now| space.metafy(now, &on, &off, pitch.clone()))?)
}

pub fn sample(shell: &mut Shell, args: &mut Args) -> Outcome {
    let (x, y) = args.point(shell)?;
    let pitch = args.count(shell, "the pitch")?;
    Ok(shell.universe.edit(|space, now| space.sample(now, x.clone(), y.clone(), pitch.clone()))?)
}

pub fn envelope(shell: &mut Shell, args: &mut Args) -> Outcome {
    let generations = args.count(shell, "N")?;
    Ok(shell.universe.edit(|space, now| space.envelope(now, generations.clone()))?)
}

pub fn rewind(shell: &mut Shell, args: &mut Args) -> Outcome {
    let generations = args.count(shell, "N")?;
    let rewound = shell.universe.edit(|space, now| space.rewind(now, &generations));
    rewound.map_err(|error| Failure::during("rewind", error))
}
