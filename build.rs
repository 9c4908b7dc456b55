//! On Linux, links the binary at a fixed address, if the `quick-start` feature is on.
//!
//! The loader then has no pointers to patch, which saves over a tenth of `keypad 1000000`. The price
//! is that the binary's own code is not placed at random, although its heap, stack and libraries are.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let has = |name: &str, wanted: &str| {
        var(name).is_ok_and(|values| values.split(',').any(|value| value == wanted))
    };
    let uses_glibc_loader = has("CARGO_CFG_TARGET_OS", "linux")
        && has("CARGO_CFG_TARGET_ENV", "gnu")
        && !has("CARGO_CFG_TARGET_FEATURE", "crt-static");
    if uses_glibc_loader && var("CARGO_FEATURE_QUICK_START").is_ok() {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
