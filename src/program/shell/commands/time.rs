//! Moving through generations, and through the history.

use super::{Args, Failure, Outcome, Shell};
use crate::program::shell::language::{Expr, Parser};
use crate::program::shell::state::LIMIT;
use hashlife::{BigInt, BigUint, Rect};
use num_integer::Integer;

pub fn step(shell: &mut Shell, args: &mut Args) -> Outcome {
    let count = args.optional(|args| args.count(shell, "a step ('goto' goes back)"))?.unwrap_or(1u32.into());
    shell.task(&format!("step {count:x}"), |shell, from| shell.advance_to(&(from + count)))
}

pub fn goto(shell: &mut Shell, args: &mut Args) -> Outcome {
    let target = args.count(shell, "a generation")?;
    if target < *shell.universe.generation() {
        return Ok(shell.universe.goto(target)?);
    }
    shell.task(&format!("goto {target:x}"), |shell, _| shell.advance_to(&target))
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

    let search = |shell: &mut Shell, from: BigUint| {
        shell.checkpointed(|checkpoint, universe| checkpoint.resume(universe))?;
        // A checkpoint may have been written in the middle of a stride.
        let mut next = (shell.universe.generation() - &from).next_multiple_of(&stride) + &from;
        while next <= &from + &limit {
            shell.advance_to(&next)?;
            if condition.holds(shell, &mut Default::default())? {
                return Ok(true);
            }
            next += &stride;
        }
        Ok(false)
    };
    let text =
        format!("until {} by {stride:x} within {limit:x}", shell.meaning_of(args.line(), condition.span.clone()));
    let decided = shell.transaction(|shell| shell.task(&text, search))?;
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
    let decided = shell.task(&format!("reach {target}"), |shell, _| {
        match shell.checkpointed(|checkpoint, universe| checkpoint.reach(universe, &target, &limit))? {
            Some(has_arrived) => Ok(has_arrived),
            None => Ok(shell.universe.reach(&target, limit.clone())?),
        }
    })?;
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
    if !shell.task_in_one_piece(&format!("verify {count}"), |shell| Ok(shell.universe.verify(count)?))? {
        return Err(Failure::new(
            "the engine and the set stepper disagree; this is a bug, so please report it with the pattern",
        ));
    }
    let plain = format!("ok: the set stepper agrees at generation {}", shell.universe.generation());
    shell.answer(plain, serde_json::json!({ "ok": true }))
}
