//! Moving through generations, and through the history.

use super::{Failure, Outcome, Shell};
use crate::base::answer::answer;
use crate::program::shell::argument::Phrase;
use crate::program::shell::language::Expr;
use hashlife::answer::Data;
use hashlife::limits::DEFAULT_LIMIT;
use hashlife::{BigUint, Rect};
use num_integer::Integer;

pub fn step(shell: &mut Shell, count: BigUint) -> Outcome {
    shell.task(&format!("step {count:x}"), |shell, from| shell.advance_to(&(from + count)))
}

pub fn goto(shell: &mut Shell, target: BigUint) -> Outcome {
    if target < *shell.universe.generation() {
        return Ok(shell.universe.goto(target)?);
    }
    shell.task(&format!("goto {target:x}"), |shell, _| shell.advance_to(&target))
}

pub fn until(shell: &mut Shell, phrase: Phrase) -> Outcome {
    let mut parser = phrase.parser();
    let condition = parser.expression()?;
    let mut stride = parser.clause("by")?;
    let limit = parser.clause("within")?;
    if stride.is_none() {
        stride = parser.clause("by")?;
    }
    parser.finish()?;
    let stride = stride.map_or(Ok(1u32.into()), |stride| at_least(1, &stride, shell))?;
    let limit = limit.map_or(Ok(DEFAULT_LIMIT.into()), |limit| at_least(0, &limit, shell))?;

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
        format!("until {} by {stride:x} within {limit:x}", shell.meaning_of(&phrase.line.text, condition.span.clone()));
    let decided = shell.transaction(|shell| shell.task(&text, search))?;
    if decided {
        shell.answer(format!("holds at generation {}", shell.universe.generation()), &Ok::<(), ()>(()))
    } else {
        undecided::<()>(shell, "not seen to hold", &limit)
    }
}

/// Says that there is no answer, which would have been a `T`, within the limit.
fn undecided<T: Data>(shell: &mut Shell, why: &str, limit: &BigUint) -> Outcome {
    shell.answer(format!("undecided: {why} within {limit} generations"), &Err::<T, ()>(()))
}

pub fn reach(shell: &mut Shell, target: Rect, limit: Option<BigUint>) -> Outcome {
    let limit = limit.map_or_else(|| shell.universe.ask(|space, now| space.reach_limit(now, &target)), Ok)?;
    let has_arrived = shell.task(&format!("reach {target}"), |shell, _| {
        match shell.checkpointed(|checkpoint, universe| checkpoint.reach(universe, &target, &limit))? {
            Some(has_arrived) => Ok(has_arrived),
            None => Ok(shell.universe.advance(|space, now| space.reach(now, &target, limit.clone()))?),
        }
    })?;
    if has_arrived {
        shell.answer(format!("reached at generation {}", shell.universe.generation()), &Ok::<(), ()>(()))
    } else {
        undecided::<()>(shell, "not reached", &limit)
    }
}

answer! {
    pub struct Settled {
        pub lifespan: BigUint,
        pub population: BigUint,
    }
}

pub fn stabilize(shell: &mut Shell, limit: BigUint) -> Outcome {
    let has_settled = shell.task("stabilize", |shell, _| {
        match shell.checkpointed(|checkpoint, universe| checkpoint.stabilize(universe, &limit))? {
            Some(has_settled) => Ok(has_settled),
            None => Ok(shell.universe.advance(|space, now| space.stabilize(now, limit.clone()))?),
        }
    })?;
    if !has_settled {
        return undecided::<Settled>(shell, "not seen to settle", &limit);
    }
    let (lifespan, population) = (shell.universe.generation().clone(), shell.universe.population()?);
    let line = format!("settled at generation {lifespan}, with {population} cells");
    shell.answer(line, &Ok::<_, ()>(Settled { lifespan, population }))
}

fn at_least(least: u32, expr: &Expr, shell: &mut Shell) -> Result<BigUint, Failure> {
    let count = expr.integer(shell)?.to_biguint().filter(|count| *count >= least.into());
    count.ok_or_else(|| Failure::new(format!("this must be at least {least}")).at(expr.span.clone()))
}

pub fn undo(shell: &mut Shell) -> Outcome {
    if shell.universe.undo() { Ok(()) } else { Err(Failure::new("there is nothing to undo")) }
}

pub fn redo(shell: &mut Shell) -> Outcome {
    if shell.universe.redo() { Ok(()) } else { Err(Failure::new("there is nothing to redo")) }
}

pub fn verify(shell: &mut Shell, count: u64) -> Outcome {
    shell.task_in_one_piece(&format!("verify {count}"), |shell| {
        let disagreement =
            "the engine and the set stepper disagree; this is a bug, so please report it with the pattern";
        let agreed =
            shell.universe.ask(|space, now| space.verify(now, count))?.ok_or_else(|| Failure::new(disagreement))?;
        Ok(shell.universe.advance(|_, _| Ok((agreed.clone(), ())))?)
    })?;
    shell.answer_with(bool::fields(Some(&true), "ok"), |text| {
        writeln!(text.out, "ok: the set stepper agrees at generation {}", text.now.generation())
    })
}
