use crate::common::shell::{answer, shell};

/// Each question, and words that the note of its check must hold.
#[test]
fn the_note_says_what_was_checked() {
    let cases = [
        ("keypad 30", "modulo the random prime"),
        ("count board:9x9 --from 1 --moves 20 --mod 1e9", "modulo 1000000000 with plain stepping"),
        ("power [[1,2],[3,5]] 1e18 --mod 2^127-1", "as given"),
        (
            "series board:12x12 --from 1 --moves 1e18..1e18+1 --mod 1e9+7",
            "proved again on the matrix as given",
        ),
        (
            "count hypercube:9 --from 0 --to 0 --moves 1e18 --mod 1e9",
            "proved again on the matrix as given",
        ),
        ("table board:6x6 --moves 1e18 --mod 2", "random combinations of all the entries"),
        ("formula board:5x5 --from 1", "proves the recurrence"),
        ("tour count 3x3", "a plain sweep finds no tour"),
        ("tour count 99x101", "5000 cells of one colour and 4999 of the other"),
        ("tour count 3x1000 --mod 1e9", "the transfer matrix agrees with a plain sweep"),
        ("count board:4x4 --moves 5 --self-avoiding", "a plain search"),
    ];
    for (question, words) in cases {
        let (status, stdout, stderr) = shell(&format!("matwalk {question} --verify"));
        assert_eq!((status, stdout), (0, answer(question)), "{question}: {stderr}");
        assert!(stderr.starts_with("verified: ") && stderr.contains(words), "{question}: {stderr}");
    }
}

#[test]
#[cfg(debug_assertions)]
fn a_fault_in_any_layer_changes_the_answer_and_is_caught() {
    let far = "--from 1 --moves 1e18..1e18+1 --mod 1e9+7";
    let cases = [
        ("Reduction", "count board:8x8 --from 1 --moves 3000".to_owned()),
        ("Reduction", format!("series board:12x12 {far}")),
        ("Reduction", "formula board:5x5 --from 1".into()),
        ("Reduction", "count board:8x8 --from 1 --moves 1e18 --digits 9".into()),
        ("Reduction", "count board:8x8 --from 1 --moves 1e18 --summary".into()),
        ("Inversion", "power [[1,2],[3,5]] -9".into()),
        ("Inversion", "power [[1,2],[3,5]] -1e18 --digits 9".into()),
        ("Levels", "count words:ab --by aa --moves 9 --method recurrence".into()),
        ("Levels", "count words:ab --by aa --moves 9 --up-to 2 --method recurrence".into()),
        ("Printing", "count words:ab --by aa --moves 300".into()),
        ("Transitivity", "count hypercube:6 --closed --moves 50".into()),
        ("Transitivity", "count hypercube:4 --closed --moves 1e18 --digits 9".into()),
        ("Semiring", "power [[1,2],[3,5]] 9 --semiring max-plus".into()),
        ("Transposition", "table board:6x6 --moves 50 --to 1,2".into()),
        ("Residues", "power [[1/2,2],[3,5]] 1e18 --mod 1e9+7".into()),
        ("Totals", "power [[1/2,2],[3,5]] 0..90".into()),
        ("Totals", "power [[1/2,2],[3,5]] 9..90".into()),
        ("Rebasing", "power [[1/3,2/3],[1/3,2/3]] 1e6 --left 1,0".into()),
        ("Denominators", "power [[1/2,2],[3,5]] 90".into()),
        ("Rounding", "power [[1,2],[3,5]] 9 --digits 5".into()),
        ("LastDigits", "power [[1,2],[3,5]] 1e18 --summary".into()),
        ("LowestTerms", "power [[1/2,2],[3,5]] 90".into()),
        ("LowestTerms", "table path:40 --moves 3 --random-walk --format edges".into()),
        ("LowestTerms", "count keypad --moves 3 --random-walk --self-avoiding".into()),
        ("Digits", "power [[1,2],[3,5]] 1e18 --digits 9".into()),
        ("Digits", "power [[1,2],[3,5]] 1e18 --summary".into()),
        ("Digits", "power [[1/2,2],[3,5]] 1e18 --summary".into()),
        ("Polynomial", "polynomial [[1,2,3],[4,5,6],[7,8,10]]".into()),
        ("Polynomial", "polynomial [[1,2,3],[4,5,6],[7,8,10]] --mod 1000".into()),
        (
            "Polynomial",
            "table board:4x5 --piece king --moves 1e18 --mod 1e9 --method recurrence".into(),
        ),
        ("Search", "count board:6x6 --from 1 --moves 2000 --method recurrence".into()),
        ("Search", format!("series board:12x12 {far}")),
        ("Search", "formula keypad --from 1".into()),
        ("Kernel", "keypad 20000".into()),
        ("Kernel", "count board:8x8 --from 1 --moves 500 --method dp".into()),
        ("Kernel", "table board:6x6 --moves 40 --mod 1e9 --method dp".into()),
        ("Printing", "keypad 20000".into()),
        ("Printing", "table board:5x5 --moves 7".into()),
        ("Printing", "count keypad --moves 1e18 --mod 2^127-1".into()),
        ("Printing", "count board:4x4 --moves 5 --self-avoiding".into()),
    ];
    for (layer, question) in cases {
        let faulty = format!("MATWALK_FAULT={layer} matwalk {question}");
        let (status, wrong, _) = shell(&faulty);
        assert!(status == 0 && wrong != answer(&question), "{faulty} is not wrong");
        let (_, left, stderr) = shell(&format!("{faulty} --verify -o answer; echo $?; ls -A"));
        assert_eq!(left, "4\n", "{faulty}: {stderr}");
        assert!(stderr.contains("verification failed"), "{faulty}: {stderr}");
    }
}
