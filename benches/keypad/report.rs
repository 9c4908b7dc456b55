//! Criterion's results, as a Markdown table and a log-log plot.

use crate::{KEYS, METHODS};
use std::{fs, path::Path};

/// Nanoseconds for each method and number of keys.
type Times = [[Option<f64>; KEYS.len()]; METHODS.len()];

const COLOURS: [&str; METHODS.len()] = ["#767676", "#d55e00", "#009e73", "#0072b2"];

pub fn median(benchmark: &Path) -> Option<f64> {
    let estimates = fs::read_to_string(benchmark.join("new/estimates.json")).ok()?;
    serde_json::from_str::<serde_json::Value>(&estimates).ok()?["median"]["point_estimate"].as_f64()
}

fn duration(nanoseconds: f64) -> String {
    let step = (nanoseconds.log10() / 3.0).clamp(0.0, 3.0) as usize;
    let value = nanoseconds / 1000f64.powi(step as i32);
    let decimals = usize::from(value < 10.0 && value.fract() != 0.0);
    format!("{value:.decimals$} {}", ["ns", "µs", "ms", "s"][step])
}

pub fn table(times: &Times, digits: &[usize]) -> String {
    let mut table = format!(
        "| Keys | Digits | {} |\n|{}\n",
        METHODS.join(" | "),
        "--:|".repeat(METHODS.len() + 2)
    );
    for (at, keys) in KEYS.iter().enumerate() {
        let cells = times.map(|times| times[at].map_or("not run".into(), duration));
        table += &format!("| {keys} | {} | {} |\n", digits[at], cells.join(" | "));
    }
    table
}

pub fn plot(times: &Times, digits: &[usize]) -> String {
    let x = |at: usize| 80.0 + 100.0 * at as f64;
    let y = |nanoseconds: f64| 380.0 - 31.0 * nanoseconds.log10();
    let text = |x: f64, y: f64, anchor: &str, colour: &str, text: &str| {
        format!(
            "<text x='{x:.0}' y='{y:.0}' text-anchor='{anchor}' fill='{colour}'>{text}</text>\n"
        )
    };
    let mut svg = String::from(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 680 430' font-family='sans-serif' font-size='13'>\n\
         <rect width='680' height='430' fill='white'/>\n",
    );
    svg += &text(340.0, 24.0, "middle", "black", "Time to count the knight's keypad numbers");
    for time in (0..=11).map(|power| 10f64.powi(power)) {
        svg += &format!("<path d='M80 {:.0}H580' stroke='#e4e4e4'/>\n", y(time));
        svg += &text(68.0, y(time) + 4.0, "end", "black", &duration(time));
    }
    svg += &(text(50.0, 402.0, "end", "black", "keys")
        + &text(50.0, 420.0, "end", "#767676", "digits"));
    for (at, keys) in KEYS.iter().enumerate() {
        svg += &text(x(at), 402.0, "middle", "black", &keys.to_string());
        svg += &text(x(at), 420.0, "middle", "#767676", &digits[at].to_string());
    }
    for ((method, colour), times) in METHODS.iter().zip(COLOURS).zip(times) {
        let points = Vec::from_iter(
            times.iter().enumerate().filter_map(|(at, time)| Some((x(at), y((*time)?)))),
        );
        let line = Vec::from_iter(points.iter().map(|(x, y)| format!("{x:.0},{y:.1}"))).join(" ");
        svg += &format!(
            "<polyline points='{line}' fill='none' stroke='{colour}' stroke-width='2.5'/>\n"
        );
        svg.extend(points.last().map(|(x, y)| text(x + 8.0, y + 4.0, "start", colour, method)));
    }
    svg + "</svg>\n"
}
