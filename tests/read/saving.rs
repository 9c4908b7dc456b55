//! A file as people save it gives the same graph as a clean one.

use super::*;

/// A file with these bytes, to be read by its extension and, under another name, by its content.
fn check(extension: &str, bytes: &[u8], way: &str) {
    let folder = tempfile::tempdir().unwrap();
    // Nothing in a contest file tells it from an edge list.
    for name in [extension, "dat"].into_iter().take(if extension == "contest" { 1 } else { 2 }) {
        let path = folder.path().join(way).with_extension(name);
        std::fs::write(&path, bytes).unwrap();
        let shown = String::from_utf8_lossy(bytes);
        let reading = Source::new(path).read().unwrap_or_else(|error| panic!("{error}\n{shown}"));
        assert_eq!(rows(&reading.into_graph()), SPECIMEN_ROWS, "{way}.{name}\n{shown}");
    }
}

#[test]
fn line_ends_and_spacing() {
    for (extension, clean) in SPECIMENS {
        for (way, saved) in [
            ("clean", clean.to_owned()),
            ("crlf", clean.replace('\n', "\r\n")),
            ("cr", clean.replace('\n', "\r")),
            ("blank lines", format!("\n{}", clean.replace('\n', "\n \n"))),
            ("trailing spaces", clean.replace('\n', " \t\n")),
            ("indented", format!("  {}", clean.replace('\n', "\n  "))),
            ("no last newline", clean.trim_end().to_owned()),
            ("dos", format!("{clean}\x1a")),
            ("fenced", format!("```text\n{clean}```\n")),
        ] {
            check(extension, saved.as_bytes(), way);
        }
    }
}

#[test]
fn encodings() {
    for (extension, clean) in SPECIMENS {
        let text = format!("\u{feff}{clean}");
        let units = || text.encode_utf16();
        check(extension, text.as_bytes(), "utf-8");
        check(extension, &units().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), "utf-16le");
        check(extension, &units().flat_map(u16::to_be_bytes).collect::<Vec<_>>(), "utf-16be");
        check(extension, &clean.chars().map(|c| c as u8).collect::<Vec<_>>(), "latin-1");
    }
}

#[test]
fn a_title_is_skipped_or_the_flag_is_named() {
    for (extension, clean) in SPECIMENS {
        let titled = format!("Roads of the county, 2nd survey\n\n{clean}");
        match extension {
            "edges" => refuses(text(&titled), "`Source::skip_lines(1)`"),
            "contest" => refuses(
                text(&titled).input_format("contest".parse().unwrap()),
                "`Source::skip_lines`",
            ),
            // This title has as many fields as the header.
            "csv" if clean.starts_with("source") => {
                refuses(text(&titled), "`Source::skip_lines(1)`")
            }
            "g6" => check(extension, titled.replace("Cg", ">>graph6<<Cg").as_bytes(), "titled"),
            _ => check(extension, titled.as_bytes(), "titled"),
        }
    }
}

#[test]
fn what_is_not_text_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("roads.csv");
    for (bytes, clues) in [
        (&b"\x1f\x8b\x08\0"[..], "roads.csv|gzip"),
        (b"\x93NUMPY", ".npy|savetxt"),
        (b"1 2\n\0\0", "not text"),
        (b"\xff\xfe1\0\x00\xd8", "UTF-16"),
        (b" \n", "empty"),
    ] {
        std::fs::write(&path, bytes).unwrap();
        refuses(Source::file(&path), clues);
    }
    refuses(Source::new(folder.path()), "cannot read");
    refuses(Source::new(folder.path().join("none.csv")), "none.csv|cannot read");
    refuses(Source::new("keypod"), "keypad");
    refuses(Source::new("roads (1).txt"), "roads (1).txt|cannot read");
}

#[test]
fn files_on_both_sides_of_the_first_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("long");
    for size in (1 << 16) - 2..(1 << 16) + 3 {
        std::fs::write(&path, format!("{}\na b", "#".repeat(size - 4))).unwrap();
        reads_quietly(Source::new(&path), "a|b: 0 1; 1 0");
    }
    std::fs::write(&path, "DQc\r\n".repeat(30_000) + "D?\nDQc\n").unwrap();
    let mut readings: Vec<_> = Source::new(&path).readings().unwrap().collect();
    assert!(readings.pop().unwrap().unwrap_err().to_string().contains("line 30001"));
    assert_eq!(readings.into_iter().flatten().count(), 30_000);
}
