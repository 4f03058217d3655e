//! The program as its users meet it: flags, command files, output and errors.

use crate::common::*;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;

const TOUR: &str = "load r-pentomino; step 2; generation; population; population 0 0 2 2; bbox; cells; get 0 0
rle; board; rule; info; verify 10; undo; show; series 3 by 5; series 3 times 10; period 10; apgcode
load lwss; period; apgcode; find lwss; census; pattern 2o$o!; stabilize; echo {population} \"cells; #1\" {{x}}; new; bbox; cells";

#[test]
fn plain_results() {
    insta::assert_snapshot!(eval(TOUR));
}

#[test]
fn json_results() {
    let run = run(&["--json", "-e", TOUR, "-e", "step -1"]);
    for line in run.out.lines().chain(run.err.lines()) {
        let object: serde_json::Value = serde_json::from_str(line).unwrap();
        assert!(object["command"].is_string() && object["generation"].is_string(), "{line}");
    }
    insta::assert_snapshot!(run.out + &run.err);
}

#[test]
fn pictures_in_the_terminal() {
    insta::assert_snapshot!(eval(
        "load gosper-gun; step 90; show; show -10 -2 70 30; plot 30 by 10; step 10^100; show; reset; plot 41 times 10"
    ));
}

#[test]
fn the_board_of_the_interface() {
    let run = run_in(
        Path::new("."),
        &["-", "-e", "rule; step; board; rule B3/S23; board"],
        "[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]",
    );
    assert_eq!(run.out, "B3/S23:P3,4\n[[0,0,0],[1,0,1],[0,1,1],[0,1,0]]\n[[1,0,1],[0,1,1],[0,1,0]]\n");
}

#[test]
fn expressions_are_exact() {
    for (text, value) in [
        ("1e3 + 2.5e9 + 1_000 + 1,000,000", "2501002000"),
        ("48*(121^10-1)", "32291999756762880441600"),
        ("2^3^2", "512"),
        ("-2^2", "-4"),
        ("(-2)^3 - -1", "-7"),
        ("-7/2", "-4"),
        ("-7%3", "2"),
        ("10 - 3 - 2 * 2", "3"),
        ("(-1)^(10^100+1)", "-1"),
        ("min(1,000) + 1,000", "1000"),
        ("max(1,200, min(300,400)) - abs(-2)", "298"),
        ("gcd(-12, 18 * 10^30, 0)", "12"),
    ] {
        assert_eq!(eval(&format!("echo {{{text}}}")), value, "{text}");
    }
    assert_eq!(
        eval("if 1 == 1 or 1 == 2 and 1/0 == 0; echo yes; end; for i in 7..=1 by -3; echo {i}; end"),
        "yes\n7\n4\n1"
    );
}

#[test]
fn functions_ask_about_the_pattern() {
    let commands = "load blinker; shift -7 3; store b1; paste b1 20 20 rcw
        echo {left()} {top()} {get(-7,3)} {get(-7,4)} {population(-7,3,2,100)} {period()} {count( 3o! )}
        assert count(b{2 - 1}) == 2; load r-pentomino; echo {period()}";
    assert_eq!(eval(commands), "-7 3 1 0 2 2 2\n0");
}

#[test]
fn break_and_continue_steer_the_innermost_loop() {
    let commands = "let i = 0
        while i < 9
          let i = i + 1
          if i == 2; continue; end
          for j in 0..9; if j == 0; continue; else; if j == 2; break; end; end; echo {i}{j}; end
          if i == 3; break; end
        end
        echo {i}";
    assert_eq!(eval(commands), "11\n31\n3");
}

#[test]
fn until_is_one_change_or_none() {
    let mut gun = builtin("gosper-gun");
    let is_in_box = |&(x, y): &Cell| (100..110).contains(&x) && (80..90).contains(&y);
    let arrived = [329, 330].map(|generations| expected_after(&mut gun, generations).iter().any(is_in_box));
    assert_eq!(arrived, [false, true]);
    let commands = "load gosper-gun; until population(100,80,10,10) > 0; undo; gen
        until generation > 20 by 7; until 1 == 1; until population == 0 by 4 within 10; gen
        until 1 / (generation - 35) == 5\ngen";
    assert_eq!(
        run_in(Path::new("."), &["-i"], commands).out,
        "holds at generation 330\n0\nholds at generation 21\nholds at generation 21\n\
         undecided: not seen to hold within 10 generations\n29\n29\n"
    );
}

#[test]
fn new_words_stay_usable_as_variables() {
    let words = "while until within break continue core here phase scale subtract min left period count";
    for word in words.split(' ') {
        let commands = "let W = 2; paste block W W phase W; image a.png W W W W scale W; image a.png scale W
            until generation == W by W within W; echo {min(W, 3) + W}; bbox; show W W W W";
        let printed = eval(&commands.replace('W', word));
        assert_eq!(printed, "holds at generation 2\n4\n2 2 2 2\nx 2  y 2  size 2 x 2  scale 1:1\n████\n████", "{word}");
    }
}

#[test]
fn a_part_is_printed_or_saved_and_a_name_may_have_spaces() {
    let commands = "load glider; rle 1 1 2 2; save my part.rle 1 1 2 (1 + 1); save a.b 1 2 3 4 5 whole.rle
        load my part.rle; cells; load a.b 1 2 3 4 5 whole.rle; compare glider";
    let printed = eval(commands);
    assert!(printed.starts_with("#CXRLE Pos=1,1\n"), "{printed}");
    assert!(printed.ends_with("\nbo$2o!\n2 1\n1 2\n2 2\nidentical"), "{printed}");
}

#[test]
fn the_prompt_says_when_a_load_falls_back_on_life() {
    for (load, is_told) in [("load xs4_33", true), ("load 3o!", true), ("pattern 3o!", false)] {
        let run = run_in(Path::new("."), &["-i"], &format!("rule Seeds\nstep\n{load}\n"));
        assert_eq!(run.err.contains("from B2/S to B3/S23"), is_told, "{}", run.err);
    }
    assert_eq!(eval("load x = 3, y = 1, rule = B2/S 3o!; rule; pop"), "B2/S\n3");
}

#[test]
#[cfg(target_os = "linux")]
fn a_fifo_is_read_or_waited_for_until_a_stop() {
    let folder = tempfile::tempdir().unwrap();
    let fifo = folder.path().join("fifo");
    assert!(std::process::Command::new("mkfifo").arg(&fifo).status().unwrap().success());
    let run = run_in(folder.path(), &["fifo", "--timeout", "50ms"], "");
    assert!(run.status == 1 && run.err.contains("timed out"), "{}", run.err);
    std::thread::spawn(move || fs::write(fifo, "3o!"));
    assert_eq!(run_in(folder.path(), &["fifo", "-e", "pop"], "").out, "3\n");
}

#[test]
fn a_scale_sets_the_size_of_a_picture() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run_in(folder.path(), &["glider", "-e", "image a.png 1 0 1000 1 scale 3"], "").status, 0);
    let file = BufReader::new(fs::File::open(folder.path().join("a.png")).unwrap());
    let mut png = png::Decoder::new(file).read_info().unwrap();
    let mut pixels = vec![0; png.output_buffer_size().unwrap()];
    assert_eq!(png.next_frame(&mut pixels).map(|frame| (frame.width, frame.height)).unwrap(), (3000, 3));
    assert!(pixels.iter().enumerate().all(|(at, &shade)| (shade > 128) == (at % 3000 < 3)));
}

#[test]
fn objects_are_listed_rewound_and_framed() {
    let scene = "load glider; shift 100 100; paste block 0 0";
    let listed =
        "load glider; paste lwss 20 0; paste block 0 20; paste r-pentomino 40 40; objects; objects 0 19 5 5; census 5";
    insta::assert_snapshot!(eval(listed) + "\n" + &run(&["--json", "-e", listed]).out);
    assert_eq!(eval(&format!("{scene}; rewind 40; gen; cells 90 90 3 1; undo; bbox")), "0\n91 90\n0 0 103 103");
    assert_eq!(eval(&format!("{scene}; let core = 9; show core; image a.png core scale 2")), eval("load block; show"));
    assert_eq!(run(&["r-pentomino", "-e", "rewind 1"]).status, 1);
}

#[test]
fn mistakes_name_their_place_and_cause() {
    let deep = format!("step {}1", "-".repeat(300));
    let mistakes = [
        "stpe 5",
        "step 1.5",
        "step 1.000",
        "step 1,5",
        "step 10k",
        "step 1 000",
        "step 2^-1",
        "step 9^9^9",
        "step 2^2000000",
        "step -1",
        "step (1",
        "step n",
        "step 1/0",
        &deep,
        "set 1",
        "set 1 + 2 3",
        "let population = 1",
        "let and = 1",
        "assert 1",
        "assert 1 = 1",
        "assert 2 < 1",
        "load glidr",
        "load \"a",
        "echo {1",
        "save x.txt",
        "save no/such/folder.rle",
        "rule B3/S239",
        "transform rotate",
        "paste glider 0 0 nor",
        "recall x",
        "undo",
        "for i in 1..3",
        "end",
        "for i in 1..3 by 0; end",
        "watch",
        "rotate 90",
        "g.flip(0)",
        "glider",
        "load foo!",
        "if 1 == 1; break; end",
        "while 1 == 1",
        "until 1 == 2 by 0",
        "step sqrt(4)",
        "step get(1)",
        "step left",
        "step count(glidr)",
        "step population(0, 0, -1, 1)",
        "paste glider here rcw",
        "metafy block block 12",
        "save a.rle 0 0 5",
        "image a.png scale 2 3",
        "image a.png 0 0 10^6 1 scale 1",
        "load glider; step 5; set 9 9; goto 1",
        "load gosper-gun; step 10^50; save x.rle",
    ];
    let messages = mistakes.map(|text| {
        let run = run(&["-e", text]);
        assert_eq!((run.status, run.out.as_str()), (1, ""), "{text}");
        run.err
    });
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn a_command_file_stops_at_a_mistake_and_the_prompt_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let commands = "\u{feff}#!/usr/bin/env hashlife\r\nload glider\r\nSTEP 4; gen\r\n  step 1.5\r\ngen\r\n";
    fs::write(folder.path().join("run.hl"), commands).unwrap();
    let file = run_in(folder.path(), &["-f", "run.hl"], "");
    assert!(file.status == 1 && file.out == "4\n" && file.err.contains("run.hl:4:8"), "{}", file.err);
    let prompt = run_in(folder.path(), &["-i"], commands);
    assert_eq!((prompt.status, prompt.out.as_str()), (0, "4\n4\n"));
}

#[test]
fn pasted_rle_loads() {
    let run =
        run_in(Path::new("."), &["-i"], "#N Pasted\n#C A comment\nx = 3, y = 3, rule = B36/S23\nbo$2b\no$3o!\nrle\n");
    assert_eq!(run.out, "#CXRLE Pos=0,0\n#N Pasted\n#C A comment\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!\n");
}

#[test]
fn a_viewer_script_after_a_paste_is_ignored() {
    let scripts = [
        "\n#C [[ THEME Book ZOOM 8 ]]",
        "\n[[ AUTOSTART ]]\n\n[[ GPS 10 ]]",
        " [[ ZOOM 8 ]]",
        " [[ ZOOM 8\nSTEP 5 ]]",
        "\n[[\nSTEP 5\nRLE a 3o!\n]]",
        "\n#C [[ ZOOM 8\n#C STEP 5\n#C ]]",
        "\n#C [[ never closed",
    ];
    let next = "x = 2, y = 1\n2o!\nrle\n";
    let printed = "#CXRLE Pos=0,0\nx = 2, y = 1, rule = B3/S23\n2o!\n";
    for (script, flags) in scripts.iter().flat_map(|script| [(script, &["-i"][..]), (script, &[])]) {
        let run = run_in(Path::new("."), flags, &format!("x = 3, y = 1\n3o!{script}\n{next}"));
        assert!(
            run.status == 0 && run.out == printed && !run.err.contains("error"),
            "{script}: {}{}",
            run.out,
            run.err
        );
        let run = run_in(Path::new("."), flags, &format!("3o!{script}\ngen; pop\n"));
        assert_eq!(run.out, "0\n3\n", "{script}: {}", run.err);
    }
    let after_a_bad_paste = run_in(Path::new("."), &["-i"], &format!("x = 3, y = 1\n3%!\n#C [[ ZOOM 8 ]]\n{next}"));
    assert_eq!(after_a_bad_paste.out, printed);
    assert!(eval(&format!("3o!\n#N Next\n#C [[ ZOOM 8 ]]\n{next}")).contains("#C [[ ZOOM 8 ]]"));
    let unclosed = run(&["-e", "3o!\n[[ ZOOM 8\nstep 5"]);
    assert!(unclosed.status == 1 && unclosed.err.contains("<eval>:2:1"), "{}", unclosed.err);
}

#[test]
fn a_paste_may_be_any_rle_but_no_mistyped_command_is_one() {
    for rle in ["y = 1, x = 3\n3o!", "x = 3, y = 1,\nrule = B36/S23\n3o!", "2o $o! a remark", "o2x!", "x=3,y=1\n3o"] {
        assert_eq!(eval(&format!("{rle}\npop\t0 0 9 9")), "3", "{rle}");
    }
    for mistake in ["x = y + 1", "stop!", "QUIT!", "! ls", "3o!\n[[0,1],[1,1]]"] {
        let run = run(&["-e", mistake]);
        assert!(run.status == 1 && run.err.contains("unknown command"), "{mistake}: {}", run.err);
    }
}

#[test]
#[cfg(unix)]
fn no_control_code_reaches_the_terminal_in_a_message() {
    let folder = tempfile::tempdir().unwrap();
    let odd = "a\x1b[31m\x07\x7f\u{9b}b";
    let far_along = format!("{}step {odd}", " ".repeat(5000));
    for line in [odd.into(), format!("load {odd}"), format!("source {odd}x"), format!("rule {odd}"), far_along] {
        fs::write(folder.path().join(odd), &line).unwrap();
        for flags in [&["-f", odd][..], &["--json", "-f", odd]] {
            let run = run_in(folder.path(), flags, "");
            assert!(run.status == 1 && run.err.contains("[31m"), "{:?}", run.err);
            assert!(!run.err.contains(|c: char| c.is_control() && c != '\n'), "{:?}", run.err);
        }
    }
}

#[test]
fn flags_run_in_order_and_files_are_found_beside_their_script() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("sub")).unwrap();
    fs::write(folder.path().join("sub/line.rle"), "x = 3, y = 1, rule = Unknown\n3o!").unwrap();
    fs::write(folder.path().join("sub/a.hl"), "default n = 1; default m = 2; load line.rle; echo {n} {m}; rule")
        .unwrap();
    fs::write(folder.path().join("sub/self.hl"), "source self.hl").unwrap();
    let run = run_in(
        folder.path(),
        &["-e", "echo first", "-f", "sub/a.hl", "-e", "quit; echo never", "-D", "n=2^4", "--rule", "Seeds"],
        "",
    );
    assert_eq!((run.status, run.out.as_str()), (0, "first\n16 2\nB2/S\n"));
    let run = run_in(folder.path(), &["-f", "sub/self.hl"], "");
    assert!(run.status == 1 && run.err.contains("source itself"), "{}", run.err);
}

#[test]
fn wrong_usage_is_status_2() {
    for flags in [
        ["--memory", "lots"],
        ["--threads", "0"],
        ["--rule", "B9"],
        ["-D", "n"],
        ["--timeout", "soon"],
        ["--bogus", "1"],
    ] {
        assert_eq!(run(&flags).status, 2, "{flags:?}");
    }
    assert!(run(&["--completions", "bash"]).out.contains("--checkpoint-every"));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let mut child = program(Path::new("."), &["glider", "-e", "series 10^100 by 1"]).spawn().unwrap();
    assert_eq!(BufReader::new(child.stdout.take().unwrap()).lines().nth(1).unwrap().unwrap(), "0,5,3,3");
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn pictures_hold_the_cells() {
    let folder = tempfile::tempdir().unwrap();
    let run =
        run_in(folder.path(), &["glider", "-e", "image a.png 0 0 3 3; gif a.gif 5 2; gen; plot 9 by 1 to a.svg"], "");
    assert_eq!((run.status, run.out.as_str()), (0, "8\n"));
    let open = |name: &str| BufReader::new(fs::File::open(folder.path().join(name)).unwrap());

    let mut png = png::Decoder::new(open("a.png")).read_info().unwrap();
    let mut pixels = vec![0; png.output_buffer_size().unwrap()];
    let side = png.next_frame(&mut pixels).unwrap().width as usize;
    let dark = |cell: usize| u8::from(pixels[cell / 3 * (side / 3) * side + cell % 3 * (side / 3)] > 128);
    assert_eq!(Vec::from_iter((0..9).map(dark)), [0, 1, 0, 0, 0, 1, 1, 1, 1]);
    assert_eq!(gif::Decoder::new(open("a.gif")).unwrap().into_iter().count(), 5);
    insta::assert_snapshot!(std::io::read_to_string(open("a.svg")).unwrap());
}
