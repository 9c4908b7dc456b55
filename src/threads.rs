//! Loops that use rayon only when the work repays waking a thread.

use rayon::prelude::*;

pub(crate) fn join<A: Send, B: Send>(
    parallel: bool,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    if parallel { rayon::join(a, b) } else { (a(), b()) }
}

/// Calls `visit` on each item. The dynamic call keeps one copy of rayon's machinery for each type.
pub(crate) fn for_each<T: Send>(
    parallel: bool,
    items: impl IntoIterator<Item = T>,
    visit: impl Fn(T) + Sync,
) {
    if parallel {
        spread(&mut items.into_iter().map(Some).collect::<Vec<_>>(), &visit);
    } else {
        items.into_iter().for_each(visit);
    }
}

fn spread<T: Send>(items: &mut [Option<T>], visit: &(dyn Fn(T) + Sync)) {
    if items.len() > 1 {
        let (left, right) = items.split_at_mut(items.len() / 2);
        rayon::join(|| spread(left, visit), || spread(right, visit));
    } else if let Some(item) = items.first_mut().and_then(Option::take) {
        visit(item);
    }
}

/// `make(0)`, `make(1)` and so on, `count` times.
pub(crate) fn map<T: Send>(
    parallel: bool,
    count: usize,
    make: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    let make: &(dyn Fn(usize) -> T + Sync) = &make;
    if parallel && count > 1 {
        (0..count).into_par_iter().map(make).collect()
    } else {
        (0..count).map(make).collect()
    }
}
