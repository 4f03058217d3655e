//! Changing the cells and the rule.

use super::{Args, Failure, Outcome, Shell, files};
use hashlife::{PasteMode, Rule, Transform};

pub fn rule(shell: &mut Shell, args: &mut Args) -> Outcome {
    let Some(text) = args.optional(|args| args.text(shell))? else {
        let rule = shell.universe.rule().to_string();
        return shell.answer(&rule, serde_json::json!({ "rule": rule }));
    };
    let (rule, warning) =
        Rule::parse_with_warning(&text).map_err(|error| args.blame(Failure::new(error.to_string())))?;
    shell.universe.set_rule(rule)?;
    if let Some(warning) = warning {
        shell.output.warn(&warning.to_string());
    }
    shell.changed = true;
    Ok(())
}

pub fn set(shell: &mut Shell, args: &mut Args) -> Outcome {
    let (x, y) = args.point(shell)?;
    Ok(shell.universe.set(x, y, true)?)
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

pub fn paste(shell: &mut Shell, args: &mut Args) -> Outcome {
    let source = files::source(shell, args)?;
    let (x, y) = args.point(shell)?;
    let (transform, mode) = (args.take(Transform::NAMES), args.take(PasteMode::NAMES));
    let transform = transform.or_else(|| args.take(Transform::NAMES));
    if !args.is_empty() {
        let transforms = Transform::NAMES.iter().map(|choice| choice.0).filter(|_| transform.is_none());
        return args.unexpected(
            transforms.chain(PasteMode::NAMES.iter().map(|choice| choice.0).filter(|_| mode.is_none())).collect(),
        );
    }
    Ok(shell.universe.paste(&source, x, y, transform.unwrap_or(Transform::Identity), mode.unwrap_or_default())?)
}
