//! What several tests share.

pub mod puzzle;
#[cfg(all(feature = "cli", unix))]
pub mod shell;
pub mod textbook;

/// Options under which any work seems to take far longer than its time limit, once it is admitted.
pub fn overrunning() -> matwalk::Options {
    use std::time::Duration;
    matwalk::Options::new().max_time(Duration::from_millis(50)).observe(|event| {
        if matches!(event, matwalk::Event::Planned(_)) {
            std::thread::sleep(Duration::from_millis(1300));
        }
        std::ops::ControlFlow::Continue(())
    })
}
