//! Answers of the analyses that were once wrong, refused or undecided.

use crate::common::*;
use hashlife::Rule;
use hashlife::reference::CellSet;
use serde_json::{Value, json};

fn answer(commands: &str) -> Value {
    let run = run(&["--json", "-e", commands]);
    assert_eq!(run.status, 0, "{commands}: {}", run.err);
    serde_json::from_str(run.out.lines().last().unwrap()).unwrap()
}

/// The values of some keys in the last answer, with spaces between them.
fn values(commands: &str, keys: &str) -> String {
    let answer = answer(commands);
    let text = |key: &str| answer[key].as_str().map_or(answer[key].to_string(), String::from);
    keys.split(' ').map(text).collect::<Vec<_>>().join(" ")
}

/// The rule is its own black/white reversal, so the cells that differ from the background follow one table.
#[test]
fn periods_are_even_where_the_background_strobes() {
    let block = "rule B01245/S0125; pattern 2o$2o!";
    for setup in [block.into(), format!("{block}; step")] {
        assert_eq!(values(&format!("{setup}; period"), "period"), "2");
        assert_eq!(values(&format!("{setup}; identify"), "kind period mod apgcode"), "oscillator 2 2 xp2_33");
        assert_eq!(eval(&format!("{setup}; apgcode; census")), "xp2_33\n1  xp2_33");
        assert_eq!(answer(&format!("{setup}; objects"))["objects"][0]["period"], "2");
    }
    for empty in ["rule B01245/S0125", "rule B03/S23", "rule B03/S23:T8,8"] {
        assert_eq!(values(&format!("{empty}; period"), "period"), "2");
        assert_eq!(values(&format!("{empty}; identify"), "kind period"), "empty 2");
    }
    assert_eq!(values("rule B01245/S0125; apgcode", "apgcode"), "xs0_0");
}

#[test]
fn a_census_under_b0_is_the_same_at_either_parity() {
    let pair = "rule B026/S1; set 1 1; set 4 4";
    assert_eq!(eval(&format!("{pair}; census; step; census")), "2  xp2_1\n2  xp2_1");
    assert_eq!(answer(&format!("{pair}; step; objects"))["objects"].as_array().unwrap().len(), 2);

    let mut space = hashlife::Space::default();
    let mut settled = 0;
    for (rule, seed) in
        ["B026/S1", "B0124/S1", "B01245/S0125"].into_iter().flat_map(|rule| (0..20).map(move |seed| (rule, seed)))
    {
        let soup = space.soup(rule.parse().unwrap(), 14, 14, 12, seed).unwrap();
        let (mut ash, true) = space.stabilize(&soup, 200u32).unwrap() else { continue };
        let first = space.census(&ash, 0u32).unwrap().unwrap().objects;
        for _ in 0..3 {
            ash = space.step(&ash, 1u32).unwrap();
            assert_eq!(space.census(&ash, 0u32).unwrap().unwrap().objects, first, "{rule}, seed {seed}");
        }
        settled += 1;
    }
    assert!(settled >= 20, "{settled}");
}

#[test]
fn hexagonal_rules_have_the_hexagons_orientations_and_neighbours() {
    for (code, modulus) in [("xp12_387", "4"), ("xp2_145", "1"), ("xp4_1eg", "2")] {
        assert_eq!(
            values(&format!("rule B2/S34H; pattern {code}; identify"), "apgcode mod"),
            format!("{code} {modulus}")
        );
    }
    // The cell to the north-east is no neighbour, and that to the south-east is one.
    let domino = "rule B2/S34H; pattern 2o!; store domino";
    assert_eq!(values(&format!("{domino}; set 2 -1; find domino"), "count"), "1");
    assert_eq!(values(&format!("{domino}; set 2 1; find domino"), "count"), "0");
}

/// The counts are lifelib's.
#[test]
fn soups_are_catagolues_for_every_rule_and_seed() {
    let counts = |commands: &str, codes: [&str; 2]| {
        let objects = answer(commands)["objects"].as_array().unwrap().clone();
        codes.map(|code| objects.iter().find(|entry| entry["apgcode"] == code).unwrap()["count"].clone())
    };
    for commands in ["search 1 seed k_t from 1", "hashsoup C1 k_t1; census"] {
        assert_eq!(counts(&format!("rule B2/S34H; {commands}"), ["xp2_3", "xp4_29"]), ["7", "1"]);
    }
    assert_eq!(counts("hashsoup C2_2 l_a1; step 32768; census", ["xs4_33", "xq4_153"]), ["12", "2"]);
    assert_eq!(eval("hashsoup C2_2 @l_a1; cells"), eval("hashsoup C2_2 l_a1; cells"));

    let (as_written, mirrored) = (eval("hashsoup C1 a; hash"), eval("hashsoup C1 a; transform flip_x; hash"));
    for (rule, expected) in [("B36/S23", &as_written), ("345/2/4", &as_written), ("34/2/4H", &mirrored)] {
        assert_eq!(eval(&format!("rule {rule}; hashsoup C1 a; hash")), *expected, "{rule}");
    }
}

/// Catagolue's bounds are (width + 2)(height + 2) <= 40,000, and 1,280 characters after the prefix.
#[test]
fn an_object_too_large_for_catagolue_has_its_stand_in() {
    let blocks = |corner: &str| values(&format!("load block; paste block {corner}; apgcode"), "apgcode");
    assert!(blocks("196 196").starts_with("xs8_33z"));
    assert_eq!(blocks("196 197"), "ov_s8");
    assert_eq!(values("load glider; paste glider 10^30 0; apgcode", "apgcode"), "ov_q4");
    assert_eq!(values("load pulsar; paste blinker 300 300; identify", "apgcode"), "ov_p6");

    // Upright, a row of 712 blocks is 427 strips of two characters, with a z between each two.
    let row = |count: u32| values(&format!("for i in 0..{count}; paste block 3*i 0; end; apgcode"), "apgcode");
    assert_eq!(row(712).strip_prefix("xs2848_").map(str::len), Some(1280));
    assert_eq!(row(713), "ov_s2852");

    // Only the phase in which the blinker lies flat fits, whichever is the present.
    for steps in 0..2 {
        let code = values(&format!("load block; paste blinker 195 197; step {steps}; apgcode"), "apgcode");
        assert!(code.starts_with("xp2_"), "{code}");
    }
}

#[test]
fn apgcode_refuses_millions_of_cells_without_running_them() {
    let run = run(&["-e", "soup 2100 2100 99 1; apgcode"]);
    assert!(run.status == 1 && run.err.contains("at most 4000000 cells"), "{}", run.err);
}

#[test]
fn on_a_grid_a_law_holds_only_once_the_whole_cycles() {
    // The gliders reach the edges after about 2 * 10^6 generations, and each leaves a block.
    let far_edges = "load r-pentomino; rule B3/S23:P1000000,1000000";
    assert_eq!(values(&format!("{far_edges}; growth"), "decided"), "false");
    assert_eq!(values(&format!("{far_edges}; growth 10^7"), "degree coefficient"), "0 110");
    for grid in ["P40000,40000", "T40000,40000", "P0,40000"] {
        assert_eq!(values(&format!("load gosper-gun; rule B3/S23:{grid}; growth 1000"), "decided"), "false", "{grid}");
    }
    // These never meet an edge, or anything else.
    assert_eq!(values("load glider; rule B3/S23:T100000,99999; growth", "degree period coefficient from"), "0 1 5 0");
    assert_eq!(values("load lwss; rule B3/S23:P0,10000000; growth", "degree period coefficient"), "0 2 21/2");

    let mut universe = builtin("glider");
    universe.set_rule("B3/S23:P30,30".parse().unwrap()).unwrap();
    let populations: Vec<usize> = (0..100).map(|time| expected_after(&mut universe, time).len()).collect();
    let from = populations.iter().rposition(|&population| population != populations[99]).unwrap() + 1;
    let law = values("load glider; rule B3/S23:P30,30; growth", "degree period coefficient from");
    assert_eq!(law, format!("0 1 {} {from}", populations[99]));
}

#[test]
fn json_gives_a_ships_direction_lane_and_speed() {
    let objects = answer("load glider; paste block 20 20; objects")["objects"].clone();
    let course = |number: usize| ["direction", "lane", "speed"].map(|key| objects[number].get(key).unwrap().as_str());
    assert_eq!(course(0), [Some("south-east"), Some("-2"), Some("c/4 diagonal")]);
    assert_eq!(course(1), [None; 3]);
}

/// A glider between two pentadecathlons, with a period of 1,140.
#[test]
fn find_seeks_every_phase_of_a_long_period() {
    let relay = "pattern 2bo4bo$2ob4ob2o$2bo4bo12$28bo$29bo$27b3o!; paste 2bo4bo$2ob4ob2o$2bo4bo! 160 139";
    let run = run(&["-e", &format!("{relay}; assert period() == 1140; store relay; step 1100; find relay")]);
    assert!(run.out.starts_with("1 found") && run.err.is_empty(), "{}{}", run.out, run.err);
}

#[test]
fn find_does_not_take_cells_of_one_parity_for_the_other() {
    let run = run(&["-e", "rule B03/S23; soup 8 8 50 1; store a; step; find a"]);
    assert!(run.status == 1 && run.err.contains("the background flips"), "{}", run.err);
}

/// Two cells count to 17 and to 19, and the first sparks once in its round, so that the box varies.
#[test]
fn identify_finds_a_long_period_in_a_rule_of_many_states() {
    let states: Vec<String> = (0..38).map(|state| state.to_string()).collect();
    let mut text = "x = 2, y = 1, rule = Counters\nAR!\n@RULE Counters\n@TABLE\n".to_string();
    text += "n_states:38\nneighborhood:vonNeumann\nsymmetries:rotate4\n";
    for name in ["a", "b", "c", "d"] {
        text += &format!("var {name}={{{}}}\n", states.join(","));
    }
    let successors =
        (1..=17).map(|state| (state, state % 17 + 1)).chain((18..=36).map(|state| (state, 18 + (state - 17) % 19)));
    for (state, next) in successors.chain([(37, 0)]) {
        text += &format!("{state},a,b,c,d,{next}\n");
    }
    text += "0,8,b,c,d,37\n";
    let mut universe = loaded(&text);
    for _ in 0..17 {
        let found = universe.ask(|space, now| space.identify(now, 1_000_000)).unwrap().unwrap();
        assert_eq!((found.kind, found.period), (hashlife::Kind::Oscillator, Some((17u32 * 19).into())));
        universe.step(1u32).unwrap();
    }
}

/// Rewinds from each generation until the set stepper shows an effect, and returns how many those are.
fn rewinds_until_they_meet(objects: &[Vec<Cell>]) -> u64 {
    let mut apart: Vec<CellSet> = objects.iter().map(|cells| cells.iter().copied().collect()).collect();
    let mut together: CellSet = objects.concat().into_iter().collect();
    let (mut universe, first) = (with_cells(&objects.concat()), together.cells());
    for generation in 0..60 {
        let mut each_alone: Vec<Cell> = apart.iter().flat_map(CellSet::cells).collect();
        each_alone.sort_by_key(|&(x, y)| (y, x));
        if each_alone != together.cells() {
            return generation;
        }
        let earlier = universe.ask(|space, now| space.rewind(now, &generation.into()));
        let earlier = earlier.unwrap_or_else(|error| panic!("{objects:?} at {generation}: {error}"));
        assert!(
            earlier == universe.space().draw(Rule::default(), first.clone()).unwrap(),
            "{objects:?} at {generation}"
        );
        apart.iter_mut().chain([&mut together]).for_each(|set| set.step(&Rule::default(), 0));
        universe.step(1u32).unwrap();
    }
    60
}

#[test]
fn a_ship_about_to_hit_is_rewound() {
    let synthesis = "pattern 2o6b2o$o2bo3b2o$2b2o5bo!";
    assert_eq!(eval(&format!("{synthesis}; step 8; rewind 8; cells")), eval(&format!("{synthesis}; cells")));

    let placed =
        |text: &str, (dx, dy): Cell| Vec::from_iter(cells(&mut loaded(text)).iter().map(|(x, y)| (x + dx, y + dy)));
    let (glider, lwss) = ("bo$2bo$3o!", "o2bo$4bo$o3bo$b4o!");
    let mut collisions = 0;
    for target in ["xs6_39c", "xp2_318c", "xp15_4r4z4r4", "3o$o$bo!", "bo2bo$o$o3bo$4o!"] {
        for lane in -4..6 {
            for ship in [placed(glider, (lane - 9, -9)), placed(lwss, (-13, lane))] {
                collisions += u32::from(rewinds_until_they_meet(&[ship, placed(target, (0, 0))]) < 60);
            }
        }
    }
    assert!(collisions > 50, "{collisions}");
}

#[test]
fn a_refused_rewind_says_where_and_when() {
    let blocked = "load glider; paste block -10 -10; step 100";
    let refusal = run(&["-e", &format!("{blocked}; rewind 1000")]).err;
    // The set stepper finds the last generation from which the glider would not arrive unharmed.
    let glider = |ago: i64| {
        let cycles = (ago + 3) / 4;
        let phase = expected_after(&mut builtin("glider"), (4 * cycles - ago) as u64);
        Vec::from_iter(phase.into_iter().map(|(x, y)| (x - cycles, y - cycles)))
    };
    let with_block = |ago: i64| with_cells(&[glider(ago), vec![(-10, -10), (-9, -10), (-10, -9), (-9, -9)]].concat());
    let first_difference = |ago: i64| {
        let (together, apart) = (expected_after(&mut with_block(ago), 1), cells(&mut with_block(ago - 1)));
        let differs = |cell: &&Cell| together.contains(cell) != apart.contains(cell);
        together.iter().chain(&apart).filter(differs).min_by_key(|(x, y)| (y, x)).copied()
    };
    let (ago, (x, y)) = (1..).find_map(|ago| Some((ago, first_difference(ago)?))).unwrap();
    let expected = format!("at ({x}, {y}) in generation -{ago}, which is {} before the present", 100 + ago);
    assert!(refusal.contains(&expected), "{expected}: {refusal}");

    assert!(run(&["-e", "rule B026/S1; set 0 0; rewind 1"]).err.contains("only an even number"));
}

#[test]
fn rewinding_goes_back_across_the_edges_of_a_torus() {
    for (grid, others) in
        [("T20,16", ""), ("T20,16+3", ""), ("T20-7,16", ""), ("T12,0", ""), ("T40,40", "paste blinker 12 -10")]
    {
        let start = format!("load glider; rule B3/S23:{grid}; {others}");
        for generations in ["37", "150", "10^20+1"] {
            let back = format!("{start}; step {generations}; rewind {generations}; cells");
            assert_eq!(eval(&back), eval(&format!("{start}; cells")), "{back}");
        }
    }
}

#[test]
fn objects_in_a_rectangle_of_a_large_pattern_are_whole() {
    // A barge is a diagonal of tubs that overlap. The blocks only make the pattern large.
    let barge = "for i in 0..1500; set i+1 i; set i i+1; end";
    let blocks = "pattern 2o$2o!; for i in 2..10; store a; paste a 2^i 0; store a; paste a 0 2^i; end; shift 10^5 0";
    let objects = answer(&format!("{blocks}; {barge}; objects 0 0 5 5"))["objects"].clone();
    assert_eq!([&objects[0]["apgcode"], &objects[0]["width"]], ["ov_s3000", "1501"]);
}

/// The blinker puffer that LifeWiki numbers 2. Its blinkers share neighbours with each other and with the engine.
const BLINKER_PUFFER: &str = "13b3o$12b5o$11b2ob3o$12b2o3$9bobo$2bo5bo2bo$b5o3bobo$2o3b2ob2o$bo7bo$2b2o2bo2bo$10bo$\
    2b2o2bo2bo$bo7bo$2o3b2ob2o$b5o3bobo$2bo5bo2bo$9bobo3$12b2o$11b2ob3o$12b5o$13b3o!";

#[test]
fn a_puffer_is_identified_however_close_its_objects_lie() {
    let blinker = json!([{ "apgcode": "xp2_7", "name": "blinker", "count": "1" }]);
    for (edit, motion) in [("", "-4 0"), ("transform rcw", "0 -4"), ("paste glider 50 50; paste pulsar 60 -40", "-4 0")]
    {
        let identify = format!("pattern {BLINKER_PUFFER}; {edit}; identify");
        assert_eq!(values(&identify, "kind period dx dy"), format!("puffer 8 {motion}"), "{edit}");
        assert_eq!(answer(&identify)["output"], blinker);
    }
    // Something lies in its way, or is flying towards its trail.
    for obstacle in ["block -10^6 10", "glider -2*10^6 -10^6"] {
        assert_eq!(values(&format!("pattern {BLINKER_PUFFER}; paste {obstacle}; identify 2000"), "decided"), "false");
    }
}

/// In Life without Death, ladders grow at c/3. This soup makes just one.
#[test]
fn a_wickstretcher_has_a_kind_of_its_own() {
    let ladder = "rule B3/S012345678; soup 6 6 50 59";
    let found = answer(&format!("{ladder}; identify"));
    assert_eq!(
        [&found["kind"], &found["speed"], &found["output"]],
        [&json!("wickstretcher"), &json!("c/3 orthogonal"), &Value::Null]
    );

    // By the set stepper, the box lengthens by just the shift in each period from then on.
    let number = |key: &str| found[key].as_str().unwrap().parse::<i64>().unwrap();
    let mut universe = loaded(&eval(&format!("{ladder}; rle")));
    let mut girth_after = |periods: i64| {
        let cells = expected_after(&mut universe, (number("from") + periods * number("period")) as u64);
        let side =
            |along: fn(&Cell) -> i64| cells.iter().map(along).max().unwrap() - cells.iter().map(along).min().unwrap();
        side(|cell| cell.0) + side(|cell| cell.1)
    };
    assert_eq!(girth_after(30) - girth_after(20), 10 * (number("dx") + number("dy")).abs());
}

/// A period of 16,384 pentadecathlons is more cells than the least limit allows to be stepped.
#[test]
fn a_small_limit_bounds_the_effort_of_a_census() {
    let field = "load pentadecathlon; for i in 5..12; store a; paste a 2^i 0; store a; paste a 0 2^i; end";
    // With a glider, the whole does not return, which would be another way to the answer.
    let field = format!("{field}; paste glider 5000 5000");
    assert_eq!(values(&format!("{field}; census 0"), "decided"), "false");
    assert_eq!(answer(&format!("{field}; census 10^4"))["objects"][0]["count"], "16384");
}
