//! Taking patterns apart: sparks, close neighbours, long periods, vast numbers and other grids.

use crate::common::*;
use hashlife::reference::CellSet;
use hashlife::{BigUint, Census, CensusEntry, Error, PasteMode, Pattern, Rect, Rule, Space, Transform};

const LIMIT: u32 = 1_000_000;

fn read(space: &mut Space, text: &str) -> Pattern {
    space.read(hashlife::builtin::find(text).unwrap_or(text).as_bytes(), &Default::default()).unwrap()
}

fn with(space: &mut Space, pattern: &Pattern, text: &str, (x, y): Cell, transform: Transform) -> Pattern {
    let source = read(space, text);
    space.paste(pattern, &source, x, y, transform, PasteMode::Or).unwrap()
}

fn lines(entries: &[CensusEntry]) -> Vec<String> {
    entries.iter().map(|entry| format!("{} {}", entry.count, entry.name.unwrap_or(&entry.apgcode))).collect()
}

fn census_of(text: &str) -> (Vec<String>, bool) {
    let Census { counted_at: generation, settled, objects, .. } = loaded(text).census(LIMIT).unwrap().unwrap();
    assert_eq!(generation, BigUint::ZERO, "{text}");
    (lines(&objects), settled)
}

fn set_of(space: &mut Space, pattern: &Pattern) -> CellSet {
    let mut cells = Vec::new();
    let listed = space.for_each_state(pattern, |x, y, _| {
        cells.push((x.try_into().unwrap(), y.try_into().unwrap()));
        Ok(())
    });
    listed.map(|()| cells.into_iter().collect()).unwrap()
}

#[test]
fn a_spark_belongs_to_its_ship_in_every_phase() {
    let code = "xq24_xo8ox6frcz0gh242hgz6d73037d6";
    let mut universe =
        loaded("3o3b3o$o2bobo2bo$o7bo$o7bo$bobobobo2$4bo$3b3o$3b3o$10b3o$9bo2bo$12bo$12bo$9bobo3$bobo$bobo$2bo!");
    for _ in 0..24 {
        let census = universe.census(LIMIT).unwrap().unwrap();
        assert_eq!((lines(&census.objects), &census.counted_at), (vec![format!("1 {code}")], universe.generation()));
        universe.step(1u32).unwrap();
    }
}

#[test]
fn objects_about_to_collide_are_counted_as_they_are() {
    let gliders = "74bo$75bo$73b3o2$69bo$69b2o$68bobo42$bo$b2o$obo108b2o$111bobo$111bo!";
    assert_eq!(census_of(gliders), (vec!["4 glider".into()], false));
}

#[test]
fn a_glider_that_bounces_between_oscillators_is_part_of_one_object() {
    let relay = "2bo4bo$2ob4ob2o$2bo4bo12$28bo$29bo$27b3o3$42bo4bo$40b2ob4ob2o$42bo4bo!";
    let (objects, settled) = census_of(relay);
    assert!(settled && objects.len() == 1 && objects[0].starts_with("1 xp180_"), "{objects:?}");
    let on_torus = eval(&format!("pattern {relay}; rule B3/S23:T200,200; set 80 80; census"));
    assert_eq!(on_torus.lines().skip(1).collect::<Vec<_>>(), [objects[0].replacen(' ', "  ", 1)]);
}

#[test]
fn what_has_settled_is_counted_as_settled() {
    let mut space = Space::default();
    let soup = "2bo4b5o$4bob3o2bo$o2bobo2bob2o$2ob2ob6o$o3b2o2b2o$3b2obob3o$2obo5bobo$bobobo2b2o$bobobo3b2o$bo2b3o2b2o$2b4obobo$3o4bo!";
    let mut soups = vec![read(&mut space, soup)];
    for rule in ["B3/S23", "B36/S23", "B3/S2-i34q"] {
        soups.extend((0..25).map(|seed| space.soup(rule.parse().unwrap(), 10, 10, 50, seed).unwrap()));
    }
    for soup in soups {
        let (ash, settled) = space.stabilize(&soup, 20_000u32).unwrap();
        let census = space.census(&ash, 0u32).unwrap();
        assert_eq!(census.is_some_and(|census| census.settled), settled);
    }
}

/// The set stepper says whether a glider passes an object with no effect on either.
#[test]
fn a_ship_is_clear_just_if_it_passes_without_effect() {
    let (mut space, life) = (Space::default(), Rule::default());
    let empty = space.empty(life.clone());
    let mut outcomes = [0; 2];
    for (object, lane) in ["block", "blinker", "eater", "pentadecathlon"]
        .into_iter()
        .flat_map(|name| (-14..15).map(move |lane| (name, lane)))
    {
        let glider = with(&mut space, &empty, "glider", (lane - 20, -20), Transform::Identity);
        let both = with(&mut space, &glider, object, (0, 0), Transform::Identity);
        let alone = with(&mut space, &empty, object, (0, 0), Transform::Identity);
        let mut sets = [&glider, &alone, &both].map(|pattern| set_of(&mut space, pattern));
        let mut last_effect = None;
        for generation in 0..200u32 {
            sets.iter_mut().for_each(|set| set.step(&life, 0));
            let apart: CellSet = sets[0].cells().into_iter().chain(sets[1].cells()).collect();
            last_effect = last_effect.max((apart != sets[2]).then_some(generation));
        }
        let is_clear = last_effect.is_none();
        outcomes[usize::from(is_clear)] += 1;
        assert_eq!(space.census(&both, 0u32).unwrap().unwrap().settled, is_clear, "{object} on lane {lane}");
        assert_eq!(
            *space.stabilize(&both, LIMIT).unwrap().0.generation() == BigUint::ZERO,
            is_clear,
            "{object} {lane}"
        );
    }
    assert!(outcomes.iter().all(|&count| count > 20));
}

#[test]
fn only_even_generations_give_the_code_under_b0() {
    for commands in ["apgcode", "step; apgcode"] {
        assert_eq!(eval(&format!("rule B01234578/S012346; pattern 3o$3o!; {commands}")), "xp2_77");
    }
    assert_eq!(eval("rule B01234578/S012346; pattern 3o$3o!; step; census"), "1  xp2_77");
}

#[test]
fn hexagonal_rules_have_twelve_symmetries() {
    let pair = "rule B2/S34H; pattern 2o!; store one; pattern 2o20$o$bo!";
    assert_eq!(eval(&format!("{pair}; census")), "2  xp2_3");
    assert!(eval(&format!("{pair}; find one")).starts_with("2 found"));
}

#[test]
fn names_hold_where_an_object_runs_as_in_life() {
    assert_eq!(eval("rule B36/S23; pattern bo$2bo$3o!; census"), "1  glider (xq4_153)");
    // The block is still, but each cell of a blinker with no survival dies.
    assert_eq!(eval("rule B3/S3; pattern 2o$2o!; census"), "1  block (xs4_33)");
    assert_eq!(eval("rule B2/S; pattern o$bo!; census"), "1  xp2_12");
}

#[test]
fn a_guns_gliders_are_counted_exactly_at_any_generation() {
    let mut space = Space::default();
    let gun = read(&mut space, "gosper-gun");
    for periods in [BigUint::from(20u32), power(10, 50)] {
        let later = space.step(&gun, &periods * 30u32).unwrap();
        let inventory = space.survey(&later, LIMIT).unwrap().unwrap_err();
        assert_eq!(lines(&inventory.recognised), [format!("{periods} glider"), "2 block".into()]);
        assert!(inventory.unrecognised.iter().all(|rect| rect.x < 36.into() && rect.y < 9.into()));
        assert_eq!(space.core(&later).unwrap(), space.bounding_box(&gun).unwrap());
    }
}

#[test]
fn a_field_of_oscillators_is_counted_on_the_tree() {
    let mut space = Space::default();
    let shuttle = read(&mut space, "xp30_w33z8kqrqk8zzzx33");
    let mut field = with(&mut space, &shuttle, "pulsar", (100, 3), Transform::Identity);
    for level in 8..48 {
        for (x, y) in [(1i64 << level, 0), (0, 1i64 << level)] {
            field = space.paste(&field, &field, x, y, Transform::Identity, PasteMode::Or).unwrap();
        }
    }
    let (census, count) = (space.census(&field, LIMIT).unwrap().unwrap(), power(4, 40));
    assert_eq!(lines(&census.objects), [format!("{count} trans-queen bee shuttle"), format!("{count} pulsar")]);
    assert!(census.settled && space.stabilize(&field, LIMIT).unwrap().1);
    assert_eq!(space.objects(&field, Some(&Rect::new(0, 0, 256u32, 512u32))).unwrap().len(), 4);
    assert!(matches!(space.objects(&field, None), Err(Error::Invalid(_))));
}

/// A glider between two pentadecathlons: each 15 cells more between them add 120 to the period.
#[test]
fn an_oscillator_of_any_period_is_one_object_beside_others() {
    for extra in [0, 15, 15 * 40, 15 * 1000] {
        let mut space = Space::default();
        let half = read(&mut space, "2bo4bo$2ob4ob2o$2bo4bo12$28bo$29bo$27b3o!");
        let relay = with(&mut space, &half, "2bo4bo$2ob4ob2o$2bo4bo!", (40 + extra, 19 + extra), Transform::Identity);
        let period = space.period(&relay, LIMIT.into()).unwrap().unwrap().period;
        assert_eq!(period, 180 + 8 * extra as u64);
        let (settled, is_settled) = space.stabilize(&relay, LIMIT).unwrap();
        assert!(is_settled && *settled.generation() == BigUint::ZERO);

        let others =
            if extra < 1000 { with(&mut space, &relay, "block", (-40, 60), Transform::Identity) } else { relay };
        let census = space.census(&others, LIMIT).unwrap().unwrap();
        assert!(census.settled && census.objects.len() == 1 + usize::from(extra < 1000), "{census:?}");
        assert!(census.objects.iter().any(|entry| entry.apgcode.contains(&format!("p{period}"))), "{census:?}");
    }
}

#[test]
fn objects_account_for_every_cell_in_reading_order() {
    let mut space = Space::default();
    let gun = read(&mut space, "gosper-gun");
    let pattern = with(&mut space, &gun, "lwss", (60, -9), Transform::Identity);
    let pattern = space.step(&pattern, 60u32).unwrap();
    let objects = space.objects(&pattern, None).unwrap();
    let rest = objects.iter().fold(pattern.clone(), |rest, object| space.clear(&rest, &object.bounds).unwrap());
    assert!(rest.is_empty() && objects.is_sorted_by_key(|object| (object.bounds.y.clone(), object.bounds.x.clone())));
    let named: Vec<&str> = objects.iter().filter_map(|object| object.name).collect();
    assert_eq!(named, ["lightweight spaceship", "block", "block", "glider", "glider"]);

    // A ship keeps to its lane, and the gun's gliders share theirs.
    let lanes = |objects: Vec<hashlife::Object>| Vec::from_iter(objects.into_iter().filter_map(|object| object.lane));
    let (before, later) = (lanes(objects), space.step(&pattern, 30u32).unwrap());
    assert_eq!(lanes(space.objects(&later, None).unwrap()), [&before[..], &before[2..]].concat());
    assert_eq!(before[1], before[2]);
}

#[test]
fn rewinding_is_undone_by_stepping_or_refused() {
    let mut space = Space::default();
    let glider = read(&mut space, "glider");
    let pair = with(&mut space, &glider, "lwss", (20, 12), Transform::Identity);
    let pattern = with(&mut space, &pair, "pulsar", (-40, 30), Transform::Identity);
    let earlier = space.rewind(&pattern, &101u32.into()).unwrap();
    let mut set = set_of(&mut space, &earlier);
    (0..101).for_each(|_| set.step(&Rule::default(), 0));
    assert_eq!((set, earlier.generation()), (set_of(&mut space, &pattern), pattern.generation()));
    let far = space.rewind(&glider, &(power(10, 40) * 4u32)).unwrap();
    assert_eq!(space.shift(&far, power(10, 40), power(10, 40)).unwrap(), glider);

    let blocked = with(&mut space, &glider, "block", (-10, -10), Transform::Identity);
    let chaos = read(&mut space, "acorn");
    for pattern in [blocked, chaos] {
        assert!(matches!(space.rewind(&pattern, &100u32.into()), Err(Error::Invalid(_))));
    }
}

#[test]
fn a_ship_on_a_torus_is_settled_if_it_never_hits_anything() {
    for (block, settled) in [((10, -10), true), ((-10, -10), false)] {
        let mut universe = loaded("#CXRLE Pos=0,0\nx=3,y=3,rule=B3/S23:T40,40\nbo$2bo$3o!");
        let source = read(universe.space(), "block");
        universe.paste(&source, block.0, block.1, Transform::Identity, PasteMode::Or).unwrap();
        assert_eq!(universe.census(LIMIT).unwrap().unwrap().settled, settled);
    }
}
