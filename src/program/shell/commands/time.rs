//! Moving through generations, with checkpoints, and through the history.

use super::{Args, Failure, Outcome, Shell};
use crate::program::shell::language::{Expr, Parser};
use crate::program::shell::state::LIMIT;
use hashlife::{BigInt, BigUint, Error, Format, Rect, Universe, check_writable};
use std::path::Path;

pub fn step(shell: &mut Shell, args: &mut Args) -> Outcome {
    let count = args.optional(|args| args.count(shell, "a step ('goto' goes back)"))?.unwrap_or(1u32.into());
    run_to(shell, shell.universe.generation() + count)
}

pub fn goto(shell: &mut Shell, args: &mut Args) -> Outcome {
    let target = args.count(shell, "a generation")?;
    run_to(shell, target)
}

fn run_to(shell: &mut Shell, target: BigUint) -> Outcome {
    let Shell { universe, output, supervisor, settings, .. } = shell;
    // Going back must not cost the checkpoint the generations that it holds.
    let is_forward = target >= *universe.generation();
    let Some(path) = settings.checkpoint.as_ref().filter(|_| is_forward) else { return Ok(universe.goto(target)?) };
    let action = format!("write the checkpoint {}", path.display());
    check_writable(path).map_err(|error| Failure::during(&action, error))?;
    let ran = universe.goto_with(target, settings.checkpoint_every, |universe| match checkpoint(universe, path) {
        // A full disk must not end a run of days: the next checkpoint may succeed.
        Err(error @ (Error::Io(_) | Error::OutOfMemory { .. } | Error::MemoryRefused)) => {
            output.warn(&format!("cannot {action}: {error}"));
            Ok(())
        }
        other => other,
    });
    if !matches!(ran, Ok(()) | Err(Error::Stopped | Error::OutOfMemory { .. } | Error::MemoryRefused)) {
        return Ok(ran?);
    }
    match (ran, supervisor.shielded(|| checkpoint(universe, path))) {
        (ran, Ok(())) => Ok(ran?),
        (Ok(()), Err(error)) => Err(Failure::during(&action, error)),
        (Err(stop), Err(error)) => {
            output.warn(&format!("cannot {action}: {error}"));
            Err(stop.into())
        }
    }
}

fn checkpoint(universe: &mut Universe, path: &Path) -> Result<(), Error> {
    universe.save_as(
        path,
        Format::Macrocell,
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")),
    )
}

pub fn until(shell: &mut Shell, args: &mut Args) -> Outcome {
    let mut parser = Parser::new(args.line(), args.next()?);
    let condition = parser.expression()?;
    let mut stride = parser.clause("by")?;
    let limit = parser.clause("within")?;
    if stride.is_none() {
        stride = parser.clause("by")?;
    }
    parser.finish()?;
    let stride = stride.map_or(Ok(1u32.into()), |stride| at_least(1, &stride, shell))?;
    let limit = limit.map_or(Ok(LIMIT.into()), |limit| at_least(0, &limit, shell))?;

    let last = shell.universe.generation() + &limit;
    let search = |shell: &mut Shell| {
        while !condition.holds(shell, &mut Default::default())? {
            let next = shell.universe.generation() + &stride;
            if next > last {
                return Ok(false);
            }
            shell.heed_stop()?;
            shell.universe.goto(next)?;
        }
        Ok::<bool, Failure>(true)
    };
    let decided = Universe::transaction_in(shell, |shell| &mut shell.universe, search)?;
    let plain = match decided {
        true => format!("holds at generation {}", shell.universe.generation()),
        false => format!("undecided: not seen to hold within {limit} generations"),
    };
    shell.answer(plain, serde_json::json!({ "decided": decided }))
}

pub fn reach(shell: &mut Shell, args: &mut Args) -> Outcome {
    let target = args.rect(shell)?;
    let limit = args.optional(|args| args.count(shell, "the limit"))?;
    let limit = limit.unwrap_or_else(|| reach_limit(shell.universe.bounding_box().as_ref(), &target));
    let decided = shell.universe.reach(&target, limit.clone())?;
    let plain = match decided {
        true => format!("reached at generation {}", shell.universe.generation()),
        false => format!("undecided: not reached within {limit} generations"),
    };
    shell.answer(plain, serde_json::json!({ "decided": decided }))
}

/// The generations that `reach` allows by default, from a pattern of these bounds.
pub fn reach_limit(bounds: Option<&Rect>, target: &Rect) -> BigUint {
    /// For each cell between the pattern and the target.
    const SLOWEST: u32 = 1000;
    bounds.map(|bounds| distance(bounds, target)).unwrap_or_default() * SLOWEST + LIMIT
}

/// The wider of the gaps between two rectangles, across and down.
fn distance(a: &Rect, b: &Rect) -> BigUint {
    let gap = |from: &Rect, to: &Rect| {
        let across = &to.x - &from.x - BigInt::from(from.width.clone());
        let down = &to.y - &from.y - BigInt::from(from.height.clone());
        across.max(down).to_biguint().unwrap_or_default()
    };
    gap(a, b).max(gap(b, a))
}

fn at_least(least: u32, expr: &Expr, shell: &mut Shell) -> Result<BigUint, Failure> {
    let count = expr.integer(shell)?.to_biguint().filter(|count| *count >= least.into());
    count.ok_or_else(|| Failure::new(format!("this must be at least {least}")).at(expr.span.clone()))
}

pub fn undo(shell: &mut Shell, _: &mut Args) -> Outcome {
    if shell.universe.undo() { Ok(()) } else { Err(Failure::new("there is nothing to undo")) }
}

pub fn redo(shell: &mut Shell, _: &mut Args) -> Outcome {
    if shell.universe.redo() { Ok(()) } else { Err(Failure::new("there is nothing to redo")) }
}

pub fn verify(shell: &mut Shell, args: &mut Args) -> Outcome {
    let count = args.optional(|args| args.small(shell, "the generations to verify", 0..=1_000_000_000))?.unwrap_or(1);
    if !shell.universe.verify(count)? {
        return Err(Failure::new(
            "the engine and the set stepper disagree; this is a bug, so please report it with the pattern",
        ));
    }
    let plain = format!("ok: the set stepper agrees at generation {}", shell.universe.generation());
    shell.answer(plain, serde_json::json!({ "ok": true }))
}
