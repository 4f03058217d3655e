//! Living within what the machine and a host program allow: memory, threads and forks.

use crate::common::*;
use hashlife::{Options, Rect, Universe};

fn threaded(threads: usize) -> Universe {
    let mut options = Options::default();
    options.threads = threads;
    let mut rng = fastrand::Rng::with_seed(1);
    let picture: String = (0..300)
        .flat_map(|_| (0..300).map(|_| if rng.bool() { 'O' } else { '.' }).chain(['\n']).collect::<Vec<_>>())
        .collect();
    let mut universe = Universe::new(options);
    universe.load_from(picture.as_bytes()).unwrap();
    universe
}

#[test]
fn a_pattern_that_fills_most_of_the_memory_can_be_drawn() {
    let commands = "soup 8200 8200 50 1; show; image soup.png; show -77 -77 5000 5000";
    let drawn = |memory: &str| {
        let folder = tempfile::tempdir().unwrap();
        let Run { out, err, status } = run_in(folder.path(), &["--memory", memory, "-e", commands], "");
        assert_eq!(status, 0, "{err}");
        (out, std::fs::read(folder.path().join("soup.png")).unwrap())
    };
    assert!(drawn("31M") == drawn("1G"));
}

#[test]
fn pixels_hold_their_share_of_the_cells_at_any_offset() {
    let (mut universe, mut rng) = (threaded(1), fastrand::Rng::with_seed(2));
    let cells = cells(&mut universe);
    for round in 0..100 {
        let (zoom, grain) = (round % 10, 1 << rng.u32(..8));
        let [left, top] = [(); 2].map(|()| rng.i64(-200..200) / grain * grain + i64::from(rng.bool()));
        let [width, height] = [(); 2].map(|()| rng.i64(1..600));
        let [across, down] = [width, height].map(|side| (side as usize).div_ceil(1 << zoom));
        let mut expected = vec![0.0; across * down];
        for (x, y) in cells.iter().map(|(x, y)| (x - left, y - top)) {
            if (0..width).contains(&x) && (0..height).contains(&y) {
                expected[(y >> zoom) as usize * across + (x >> zoom) as usize] += 0.25f32.powi(zoom as i32);
            }
        }
        let rect = Rect::new(left, top, width as u64, height as u64);
        assert!(universe.densities(&rect, zoom, across, down).unwrap() == expected, "{rect} at zoom {zoom}");
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use super::*;
    use std::process::Command;

    /// The exit status and stderr under a `ulimit`.
    fn limited(limit: &str, arguments: &[&str]) -> (Option<i32>, String) {
        let script = format!("ulimit {limit}; exec \"$@\"");
        let output = Command::new("sh").args(["-c", &script, "sh"]).arg(&*HASHLIFE).args(arguments).output().unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    }

    #[test]
    fn rlimits_are_heeded_and_not_blamed_on_the_memory_flag() {
        // The limits would fall on the emulator.
        if runner().is_some() {
            return;
        }
        let census = ["-e", "soup 1500 1500 50 1; census 0"];
        for limit in ["-v 60000", "-d 40000"] {
            for flags in [&[][..], &["--memory", "4G"]] {
                let (status, err) = limited(limit, &[flags, &census].concat());
                assert_eq!(status, Some(1), "{err}");
                assert!(err.contains("the system refuses") && !err.contains("--memory"), "{err}");
            }
            assert_eq!(limited(limit, &["-e", "soup 700 700 50 1; step 1000"]), (Some(0), String::new()));
            assert!(limited(limit, &[&["--memory", "24M"], &census[..]].concat()).1.contains("--memory"));
        }
    }

    #[test]
    fn no_more_threads_start_than_there_are_cores() {
        use std::io::{BufRead, BufReader, Write};
        let mut child = program(std::path::Path::new("."), &["--threads", "1000"]).spawn().unwrap();
        writeln!(child.stdin.as_mut().unwrap(), "soup 300 300 50 1; step 100; generation").unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        let threads = std::fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().count();
        assert!(child.wait().unwrap().success());
        // The program has a few threads of its own.
        assert!(threads <= Options::default().threads + 8, "{threads} threads");
    }

    #[test]
    #[allow(unsafe_code)]
    fn the_child_of_a_fork_can_go_on_stepping() {
        // qemu cannot start threads in the child of a threaded process.
        if runner().is_some() {
            return;
        }
        let mut universe = threaded(2);
        universe.step(200u32).unwrap();
        let expected = expected_after(&mut universe, 60);
        // SAFETY: the child uses only its own universe, and leaves by `_exit` or by the alarm.
        unsafe {
            let child = libc::fork();
            if child == 0 {
                libc::alarm(60);
                let exact = universe.step(60u32).is_ok() && cells(&mut universe) == expected;
                drop(universe);
                libc::_exit(if exact { 0 } else { 1 });
            }
            let mut status = -1;
            assert_eq!((libc::waitpid(child, &mut status, 0), status), (child, 0));
        }
    }
}
