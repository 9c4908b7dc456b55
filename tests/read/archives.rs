//! Compressed files and archives, laid out as the collections of networks ship them.

use super::*;
use matwalk::Options;
use std::io::{Cursor, Write};

const EDGES: &[u8] = b"# Directed graph\n0\t1\n1\t1\n";
const MATRIX: &[u8] = b"%%MatrixMarket matrix coordinate pattern general\n2 2 2\n1 2\n2 2\n";
const ROWS: &str = "0 1; 0 1";

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut packer = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

fn tar(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        archive.append_data(&mut header, name, *bytes).unwrap();
    }
    archive.into_inner().unwrap()
}

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn file(&self, name: &str, bytes: &[u8]) -> Source {
        let path = self.0.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        Source::file(path)
    }
}

fn downloads() -> [Vec<u8>; 6] {
    let konect: [(_, &[u8]); 3] = [
        ("x/README.x", b"About"),
        ("x/out.x", b"% asym unweighted\n1 2\n2 2\n"),
        ("x/meta.x", b"name: x"),
    ];
    [
        gzip(EDGES),
        bzip2(&tar(&konect)),
        gzip(&tar(&[("x/x_names.txt", b"a\nb"), ("x/x.mtx", MATRIX)])),
        zip(&[("readme.html", b"<html>"), ("x.mtx", MATRIX), ("x.node_labels", b"1\n1")]),
        zip(&[("x.txt.gz", &gzip(EDGES))]),
        tar(&[("x.txt", EDGES), ("README", b"About")]),
    ]
}

#[test]
fn downloads_are_read_as_they_come() {
    let folder = Folder::new();
    for download in downloads() {
        reads_quietly(folder.file("download", &download), ROWS);
    }
    let (start, end) = EDGES.split_at(21);
    reads_quietly(folder.file("joined.gz", &[gzip(start), gzip(end)].concat()), ROWS);
    reads_quietly(folder.file("x.adjlist.gz", &gzip(b"0 1 2")), "0 1 1; 1 0 0; 1 0 0");
    let with_vector = tar(&[("x/x_b.mtx", b"%%"), ("x/x.mtx", MATRIX)]);
    warns(folder.file("x.tar", &with_vector), ROWS, "x_b.mtx");
}

#[test]
fn several_graphs_ask_which() {
    let folder = Folder::new();
    for pack in [tar, zip] {
        let source = folder.file("both", &pack(&[("d/a.txt", b"7 7"), ("d/b.mtx", MATRIX)]));
        refuses(source.clone(), "a.txt|b.mtx|`Source::member`");
        reads_quietly(source.clone().member("a.txt"), "1");
        reads_quietly(source.clone().member("d/b.mtx"), ROWS);
        refuses(source.member("c"), "no file \"c\"|a.txt");
    }
    refuses(folder.file("plain", EDGES).member("a"), "archive");
    refuses(text("a b").member("a"), "archive");
    refuses(folder.file("notes", &zip(&[("README", b"a b")])), "no graph file");
    refuses(folder.file("book", &zip(&[("xl/workbook.xml", b"<x/>")])), ".xlsx|CSV");
    refuses(folder.file("arrays", &zip(&[("data.npy", b"")])), ".npz");
}

#[test]
fn damage_is_never_a_smaller_graph() {
    let folder = Folder::new();
    for download in downloads() {
        // Before its tenth byte or so, nothing says that a file is packed.
        for length in (10..download.len()).step_by(download.len() / 60 + 1) {
            assert!(folder.file("cut", &download[..length]).read().is_err(), "{length}");
        }
    }
    // A bare tar archive has no checksum of its contents.
    for download in &downloads()[..5] {
        for at in (10..download.len()).step_by(3) {
            let mut changed = download.clone();
            changed[at] ^= 4;
            if let Ok(reading) = folder.file("changed", &changed).read() {
                assert_eq!(rows(&reading.into_graph()), ROWS, "{at}");
            }
        }
    }
}

#[test]
fn the_memory_limit_stops_unpacking() {
    let (folder, blanks) = (Folder::new(), vec![b' '; 400_000]);
    let options = Options::new().max_memory(200_000);
    for packed in [gzip(&blanks), zip(&[("x", &blanks)]), gzip(&tar(&[("x", &blanks)]))] {
        fails(ErrorKind::Limit, folder.file("x", &packed).options(options.clone()), "max_memory");
    }
    let onion = (0..9).fold(EDGES.to_vec(), |inner, _| gzip(&inner));
    fails(ErrorKind::Limit, folder.file("onion", &onion), "layers");
}
