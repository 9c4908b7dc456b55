//! Reading a grid of visit numbers, and finding its first bad step.

use super::Tour;
use super::tourney::{Cell, move_between};
use crate::number::{cell, excerpt};
use crate::{Error, Result};
use std::io::Read;

/// Reads a grid of visit numbers, and gives the tour, open or closed, that it describes.
///
/// A row is a line or a bracketed list, with numbers separated by spaces, commas or bars. They count
/// from 1, or from 0. The JSON of [`Tour::write`] is read too. A grid that is no tour is an
/// [`ErrorKind::NoSolution`](crate::ErrorKind::NoSolution) that names the first bad step.
///
/// ```
/// let tour = matwalk::tour::check(&b"1 4 7 10\n12 9 2 5\n3 6 11 8"[..])?;
/// assert!(!tour.is_closed());
/// let fault = matwalk::tour::check(&b"1 2\n3 4"[..]).unwrap_err();
/// assert!(fault.to_string().contains("from 1 (row 1, column 1) to 2 (row 1, column 2)"));
/// # Ok::<(), matwalk::Error>(())
/// ```
pub fn check(mut input: impl Read) -> Result<Tour> {
    let mut bytes = Vec::new();
    input
        .read_to_end(&mut bytes)
        .map_err(|cause| Error::input(format!("cannot read it: {cause}")))?;
    let (columns, visits) = read_grid(&String::from_utf8_lossy(&bytes))?;
    drop(bytes);
    Ok(Tour::of_path(columns, &trace(columns, &visits)?))
}

/// The length of a row, and the numbers row by row.
fn read_grid(text: &str) -> Result<(usize, Vec<i64>)> {
    let mut text = text.trim_start_matches('\u{feff}');
    let mut first_line = 1;
    if let Some((before, after)) = text.split_once("\"visits\"") {
        first_line += before.matches('\n').count();
        text = after.split(['}', '"']).next().unwrap_or(after).trim_start_matches([' ', ':']);
    }
    let row_ends: &[char] = if text.contains('[') { &[']', ';'] } else { &['\n', '\r'] };
    let (mut columns, mut visits, mut line) = (None, Vec::new(), first_line);
    for row in text.split_inclusive(row_ends) {
        let before = visits.len();
        for piece in row.split_inclusive('\n') {
            let is_gap = |letter: char| letter.is_whitespace() || "[],;|\"".contains(letter);
            let cells = if piece.starts_with("# ") { "" } else { piece };
            for word in cells.split(is_gap).filter(|word| !word.is_empty()) {
                let fault = || format!("line {line}: {:?} is not a visit number", excerpt(word));
                visits.push(cell::integer(word).ok_or_else(|| Error::input(fault()))?);
            }
            line += usize::from(piece.ends_with('\n'));
        }
        let length = visits.len() - before;
        if length > 0 && *columns.get_or_insert(length) != length {
            let (line, first) = (line - usize::from(row.ends_with('\n')), columns.unwrap_or(0));
            return Err(Error::input(format!(
                "line {line}: this row has {length} numbers and the first has {first}; \
                 give every cell a number"
            )));
        }
    }
    let columns = columns
        .ok_or_else(|| Error::input("it is empty: give one row of visit numbers on each line"))?;
    Ok((columns, visits))
}

/// The cells in the order of their numbers.
fn trace(columns: usize, visits: &[i64]) -> Result<Vec<Cell>> {
    const NOWHERE: Cell = (usize::MAX, 0);
    let from_zero = visits.contains(&0) && !visits.contains(&(visits.len() as i64));
    let first = usize::from(!from_zero);
    let (mut path, mut first_repeat) = (vec![NOWHERE; visits.len()], None);
    for (index, &visit) in visits.iter().enumerate() {
        let cell = (index % columns, index / columns);
        let Some(step) = usize::try_from(visit).ok().and_then(|visit| visit.checked_sub(first))
        else {
            continue;
        };
        match path.get_mut(step) {
            Some(place) if *place == NOWHERE => *place = cell,
            Some(_) if first_repeat.is_none_or(|(earliest, _)| step < earliest) => {
                first_repeat = Some((step, cell));
            }
            _ => {}
        }
    }
    let place = |(x, y): Cell| format!("(row {}, column {})", y + 1, x + 1);
    for (step, &cell) in path.iter().enumerate() {
        let number = step + first;
        let fault = match first_repeat {
            Some((repeated, other)) if repeated == step => {
                format!("{number} is there twice, {} and {}", place(cell), place(other))
            }
            _ if cell == NOWHERE => format!("no cell has the number {number}"),
            _ if step > 0 && move_between(path[step - 1], cell).is_none() => format!(
                "the step from {} {} to {number} {} is no knight's move",
                number - 1,
                place(path[step - 1]),
                place(cell)
            ),
            _ => continue,
        };
        return Err(Error::no_solution(format!("not a tour: {fault}")));
    }
    Ok(path)
}
