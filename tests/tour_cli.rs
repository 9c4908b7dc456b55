//! The `tour` commands: their output and exit status.

use assert_cmd::cargo::cargo_bin_cmd;

/// The exit status, stdout and stderr.
fn tour(arguments: &str, input: &str) -> (i32, String, String) {
    let run = cargo_bin_cmd!()
        .arg("tour")
        .args(arguments.split(' '))
        .write_stdin(input)
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (run.status.code().unwrap(), text(run.stdout), text(run.stderr))
}

#[test]
fn a_tour_that_is_made_passes_the_check() {
    let (closed, open) =
        (tour("make 6x7 --seed 1e3", "").1, tour("make 7x5 --open -f plain", "").1);
    assert_eq!(tour("check - --closed", &closed).1, "a closed tour of 6x7\n");
    assert_eq!(tour("check -", &open).1, "an open tour of 7x5\n");
    assert_eq!(tour("check - --closed", &open).0, 1);
}

#[test]
fn a_grid_is_checked_as_spreadsheets_and_numpy_save_it() {
    for grid in [
        "\"1\";\"4\";\"7\";\"10\"\r\n\"12\";\"9\";\"2\";\"5\"\r\n\"3\";\"6\";\"11\";\"8\"\r\n",
        "# a tour of 3 rows\n1.0 4.0 7.0 1.0e+01\n1.2e+01 9.0 2.0 5.0\n3.0 6.0 1.1e+01 8.0\n",
    ] {
        assert_eq!(tour("check -", grid).1, "an open tour of 3x4\n");
    }
    assert_eq!(tour("check -", "1.5 4 7 10\n12 9 2 5\n3 6 11 8\n").0, 2);
}

#[test]
fn json_and_svg_are_well_formed() {
    let json =
        |arguments| serde_json::from_str::<serde_json::Value>(&tour(arguments, "").1).unwrap();
    let made = json("make 5x6 --format json");
    assert_eq!((&made["closed"], &made["visits"][0][0]), (&true.into(), &1.into()));
    assert_eq!(json("make 8x8 --stats --format json")["turns"][4], 0.0);
    assert_eq!(json("count 6x6 --format json")["count"], "9862");
    assert_eq!(
        json("count 6x5..6 --format json"),
        serde_json::json!({"indices": ["5", "6"], "counts": ["8", "9862"]})
    );

    let (svg, mut moves) = (tour("make 70x70 --format svg", "").1, 0);
    let mut reader = quick_xml::Reader::from_str(&svg);
    loop {
        match reader.read_event().unwrap() {
            quick_xml::events::Event::Empty(tag) => {
                let path = tag.try_get_attribute("d").unwrap();
                moves += path.map_or(0, |path| path.value.matches('l').count());
            }
            quick_xml::events::Event::Eof => break,
            _ => {}
        }
    }
    assert_eq!(moves, 70 * 70);
}

#[test]
fn a_range_may_be_on_either_side() {
    for board in ["3x9..12", "9..12x3"] {
        assert_eq!(tour(&format!("count {board}"), "").1, "9 0\n10 16\n11 0\n12 176\n");
    }
    assert_eq!(tour("count 6x6 --mod 1000 --verify", "").1, "862\n");
}

#[test]
fn each_failure_has_its_status_and_cause() {
    for (arguments, input, status, cause) in [
        ("make 5x5", "", 1, "--open"),
        ("make 4x100", "", 1, "side of 4"),
        ("make 4x4 --open", "", 1, "no open tour"),
        ("check -", "1 2\n3 4", 1, "from 1 (row 1, column 1) to 2"),
        ("check -", "1 2\n3", 2, "line 2"),
        ("check no-such-file", "", 2, "no-such-file"),
        ("make 8", "", 2, "such as 8x8"),
        ("make 8x8x8", "", 2, "such as 8x8"),
        ("make 0x8", "", 2, "1 or more"),
        ("make 8x8 --generator luck", "", 2, "braid"),
        ("make 8x8 --format mtx", "", 2, "svg"),
        ("count 3x0..5", "", 2, "1 or more"),
        ("count 3x9..5", "", 2, "empty"),
        ("count 3..4x5..6", "", 2, "one side"),
        ("count 6x6 --mod 0", "", 2, "modulus"),
        ("make 1e6x1e6", "", 3, "limit"),
        ("make 1e30x8", "", 3, "too long"),
        ("count 10x10", "", 3, "at most 8"),
        ("count 7x8 --max-memory 10M", "", 3, "--max-memory"),
    ] {
        let (found, out, message) = tour(arguments, input);
        assert!(
            found == status && out.is_empty() && message.contains(cause),
            "{arguments}: {message}"
        );
    }
}
