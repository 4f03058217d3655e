//! Operations of a space, applied to the present of a universe.

use hashlife::{BigInt, BigUint, Census, Error, Format, Matches, PasteMode, Pattern, Period, Rect, Rule, Space};
use hashlife::{Transform, Universe};
use std::io::Write;
use std::path::Path;

macro_rules! shortcuts {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $output:ty = |$universe:ident| $body:expr;)*) => {
        pub trait Shortcuts {
            $(fn $name(&mut self, $($argument: $type),*) -> $output;)*
        }

        impl Shortcuts for Universe {
            $(fn $name(&mut self, $($argument: $type),*) -> $output {
                let $universe = self;
                $body
            })*
        }
    };
}

type Done = Result<(), Error>;

pub trait Number: Into<BigInt> + Clone {}
impl<T: Into<BigInt> + Clone> Number for T {}

shortcuts! {
    fn set(x: impl Number, y: impl Number, alive: bool) -> Done = |u| u.edit(|space, now| space.set_state(now, x.clone(), y.clone(), alive.into()));
    fn shift(dx: impl Number, dy: impl Number) -> Done = |u| u.edit(|space, now| space.shift(now, dx.clone(), dy.clone()));
    fn clear(rect: &Rect) -> Done = |u| u.edit(|space, now| space.clear(now, rect));
    fn crop(rect: &Rect) -> Done = |u| u.edit(|space, now| space.crop(now, rect));
    fn transform(transform: Transform) -> Done = |u| u.edit(|space, now| space.transform(now, transform));
    fn set_rule(rule: Rule) -> Done = |u| u.edit(|space, now| space.with_rule(now, rule.clone()));
    fn restore(pattern: &Pattern) -> Done = |u| u.edit(|_, _| Ok(pattern.clone()));
    fn paste(source: &Pattern, x: impl Number, y: impl Number, transform: Transform, mode: PasteMode) -> Done =
        |u| u.edit(|space, now| space.paste(now, source, x.clone(), y.clone(), transform, mode));
    fn load_soup(rule: Rule, width: u32, height: u32, percent: u8, seed: u64) -> Done =
        |u| u.ask(|space, _| space.soup(rule.clone(), width, height, percent, seed)).and_then(|soup| u.load(&soup));

    fn write(format: Format, out: impl Write) -> Done = |u| u.ask_for_output(out, |space, now, out| space.write(now, format, out));
    fn save(path: impl AsRef<Path>) -> Done = |u| u.ask(|space, now| space.save(now, &path));
    fn get(x: impl Number, y: impl Number) -> bool = |u| u.ask(|space, now| space.state(now, x.clone(), y.clone())).unwrap() != 0;
    fn population_in(rect: &Rect) -> Result<BigUint, Error> = |u| u.ask(|space, now| space.population_in(now, rect));
    fn digest() -> Result<[u8; 32], Error> = |u| u.ask(Space::digest);
    fn densities(rect: &Rect, zoom: u32, width: usize, height: usize) -> Result<Vec<f32>, Error> =
        |u| u.ask(|space, now| space.densities(now, rect, zoom, width, height));
    fn period(limit: u64) -> Result<Option<Period>, Error> = |u| u.ask(|space, now| space.period(now, limit));
    fn apgcode(limit: u64) -> Result<Option<String>, Error> = |u| u.ask(|space, now| space.apgcode(now, limit));
    fn census(limit: u32) -> Result<Option<Census>, Error> = |u| u.ask(|space, now| space.census(now, limit));
    fn find(object: &Pattern, listed: usize) -> Result<Matches, Error> = |u| u.ask(|space, now| space.find(now, object, listed));

    fn stabilize(limit: u32) -> Result<bool, Error> = |u| u.advance(|space, now| space.stabilize(now, limit));
    fn verify(generations: u64) -> Result<bool, Error> =
        |u| u.advance(|space, now| Ok(space.verify(now, generations)?.map_or((now.clone(), false), |agreed| (agreed, true))));
}
