//! The analyses beyond two states on the 3x3 square, against plain steppers and lifelib.

use crate::common::*;
use crate::definitions::{Definition, FAMILIES, States};
use crate::families::{BBM, draw, soup, states};
use fastrand::Rng;
use hashlife::{Pattern, ReadOptions, Space};
use std::collections::BTreeSet;

/// The first of so many generations at which some cells are themselves again, wherever they then lie.
fn returns_after(definition: &Definition, first: &States, generations: u64) -> bool {
    let later = (0..generations).fold(first.clone(), |cells, generation| definition.step(generation, &cells));
    let shape = |cells: &States| {
        let corner = cells.keys().next().copied().unwrap_or_default();
        Vec::from_iter(cells.iter().map(|(&(x, y), &state)| (x - corner.0, y - corner.1, state)))
    };
    shape(first) == shape(&later)
}

/// A small soup in a random rule, if it stays small for a while.
fn calm_soup(rng: &mut Rng, space: &mut Space, definition: &Definition) -> Option<Pattern> {
    let start = draw(space, &definition.rule, &soup(rng, definition.states, 5));
    let mut is_calm = |generations: u32| {
        let later = space.step(&start, generations).unwrap();
        (1..40).contains(&states(space, &later).len())
    };
    (is_calm(10) && is_calm(31) && is_calm(62)).then_some(start)
}

#[test]
fn what_a_census_names_cycles_as_its_code_says() {
    let (mut rng, mut space, mut counted) = (Rng::with_seed(1), Space::default(), 0);
    for family in FAMILIES.repeat(40) {
        let definition = family(&mut rng);
        let Some(start) = calm_soup(&mut rng, &mut space, &definition) else { continue };
        let (ash, true) = space.stabilize(&start, 200u32).unwrap() else { continue };
        let mut options = ReadOptions::default();
        options.default_rule = ash.rule().clone();
        for entry in space.census(&ash, 200u32).unwrap().unwrap().objects {
            let (rule, code) = (&definition.rule, entry.apgcode);
            let object =
                space.read_bytes(code.as_bytes(), &options).unwrap_or_else(|error| panic!("{code} in {rule}: {error}"));
            let number: u64 = code[2..].split('_').next().unwrap().parse().unwrap();
            let (cells, period) = (states(&mut space, &object), if code.starts_with("xs") { 1 } else { number });
            assert!(returns_after(&definition, &cells, period), "{code} in {rule}");
            assert_eq!(space.apgcode(&object, 200).unwrap().unwrap(), code, "{rule}");
            assert_eq!(space.find(&object, &object, 1).unwrap().count, 1u32.into(), "{code} in {rule}");
            counted += 1;
        }
        let earlier = space.step(&ash, 6u32).and_then(|later| space.rewind(&later, &6u32.into())).unwrap();
        assert_eq!(states(&mut space, &earlier), states(&mut space, &ash), "{}", definition.rule);
    }
    assert!(counted > 60, "only {counted} objects");
}

#[test]
fn brians_brain_has_a_ship_at_the_speed_of_light() {
    let ship = "rule /2/3; pattern 2A$2B!";
    assert_eq!(values(&format!("{ship}; identify"), "kind period dx dy apgcode"), "spaceship 1 0 -1 xq1_03_3");
    assert_eq!(values(&format!("{ship}; store s; paste s 9 9 rcw; paste s 20 0; find xq1_03_3"), "count"), "3");
    assert_eq!(eval(&format!("{ship}; store s; paste s 9 9 rcw; remove s; population")).lines().last(), Some("0"));
}

#[test]
fn a_billiard_ball_is_found_in_each_direction() {
    let balls = format!("rule {BBM}; pattern o!; store ball; set 21 0; set 0 31; set 41 41");
    assert_eq!(values(&format!("{balls}; find ball"), "count"), "4");
    assert_eq!(values(&format!("{balls}; step; find ball"), "count"), "4");
}

#[test]
fn strict_volatility_and_temperature_are_those_of_each_cells_history() {
    for commands in
        ["load blinker", "load pulsar", "load pentadecathlon", "load figure-eight", "load pulsar; paste blinker 30 0"]
    {
        let (answer, mut universe) =
            (answer(&format!("{commands}; identify")), loaded(&eval(&format!("{commands}; rle"))));
        let period: usize = answer["period"].as_str().unwrap().parse().unwrap();
        let phases = Vec::from_iter((0..period as u64).map(|time| expected_after(&mut universe, time)));
        let ever_live = BTreeSet::from_iter(phases.iter().flatten());
        let (mut strict, mut changes) = (0, 0);
        for cell in &ever_live {
            let is_live = |time: usize| phases[time % period].contains(cell);
            let differences = |lag: usize| (0..period).filter(|&time| is_live(time) != is_live(time + lag)).count();
            strict += usize::from((1..period).all(|lag| differences(lag) > 0));
            changes += differences(1);
        }
        for (key, expected) in [("strict_volatility", strict as f64), ("temperature", changes as f64 / period as f64)] {
            assert!(
                (answer[key].as_f64().unwrap() - expected / ever_live.len() as f64).abs() < 0.006,
                "{key} of {commands}"
            );
        }
    }
}

#[test]
fn chaos_that_spreads_slowly_is_undecided() {
    assert_eq!(values("rule b3s135d0-2-2; pattern ACDC$A3.A$BA.BA$2.ACA$2A2.A!; stabilize 200", "decided"), "false");
}
