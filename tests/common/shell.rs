//! Running the command line from a shell.

use assert_cmd::Command;
use std::path::Path;

/// Runs a line of shell in `folder`, with `matwalk` on the path. Gives status, stdout and stderr.
pub fn shell_in(folder: &Path, line: &str) -> (i32, String, String) {
    let binaries = Path::new(env!("CARGO_BIN_EXE_matwalk")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let output = Command::new("sh")
        .args(["-c", line])
        .env("PATH", path)
        .current_dir(folder)
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap_or(-1), text(output.stdout), text(output.stderr))
}

pub fn shell(line: &str) -> (i32, String, String) {
    shell_in(tempfile::tempdir().unwrap().path(), line)
}

pub fn answer(arguments: &str) -> String {
    let (status, stdout, stderr) = shell(&format!("matwalk {arguments}"));
    assert_eq!((status, &*stderr), (0, ""), "{arguments}");
    stdout
}
