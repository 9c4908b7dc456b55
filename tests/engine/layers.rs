//! The modules of the library are layers, and each uses only those before it.

use std::collections::BTreeMap;
use std::fs::{read_dir, read_to_string};
use std::path::{Path, PathBuf};

const LAYERS: &str = "machine report error options budget context progress format ntt ring \
    rational number label input_format polynomial matrix annihilator reduce linear semiring \
    self_avoiding question fraction method digits rewrite verify engine graph walks write read \
    formula tour slide internals";

fn files_in(path: &Path) -> Vec<PathBuf> {
    match read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_in(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

/// The source of a file, without its comments and its tests.
fn code_of(path: &Path) -> String {
    let text = read_to_string(path).unwrap();
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
    code.map(|line| line.split("//").next().unwrap()).collect()
}

fn first_word(text: &str) -> &str {
    text.trim_start()
        .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .next()
        .unwrap()
}

/// The names that a path goes on to: one, or each in a list between braces.
fn next_names(path: &str) -> Vec<&str> {
    match path.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').map(first_word).collect(),
        None => vec![first_word(path)],
    }
}

#[test]
fn each_module_uses_only_the_layers_before_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut ranks = BTreeMap::from_iter(LAYERS.split_whitespace().zip(0..));
    let root = code_of(&source.join("lib.rs"));
    for export in root.split(" use ").skip(1) {
        if let Some(&rank) = ranks.get(first_word(export)) {
            let path = export.split(';').next().unwrap().rsplit("::").next().unwrap();
            ranks.extend(next_names(path).into_iter().map(|name| (name, rank)));
        }
    }
    let (mut uses, mut faults) = (0, Vec::new());
    for path in files_in(&source) {
        let module = first_word(path.strip_prefix(&source).unwrap().to_str().unwrap());
        if ["lib", "bin"].contains(&module) || path.to_str().unwrap().ends_with("tests.rs") {
            continue;
        }
        let rank = *ranks.get(module).unwrap_or_else(|| panic!("{module} is in no layer"));
        let code = code_of(&path);
        for name in
            code.split("crate::").skip(1).flat_map(next_names).filter(|name| !name.is_empty())
        {
            uses += 1;
            if ranks.get(name).is_none_or(|used| *used > rank) {
                faults.push(format!("{} uses {name}", path.display()));
            }
        }
    }
    assert!(uses > 1000 && faults.is_empty(), "{faults:#?}");
}
