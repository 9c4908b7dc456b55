//! Clean-up that must happen even if the work is unwound, as an interrupted step is.

/// Calls its closure when it goes out of scope.
pub(super) struct OnExit<F: FnMut()>(pub(super) F);

impl<F: FnMut()> Drop for OnExit<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}
