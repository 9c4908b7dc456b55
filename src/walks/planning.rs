//! How a question would be answered, without answering it.

use super::{Shape, Walks};
use crate::ring::Notation;
use crate::{Event, Plan, Result};
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

impl Walks<'_> {
    /// How an answer of this shape would be worked out, and what that should cost.
    ///
    /// Only the quick preparations are made, such as reducing the matrix. A plan that is past the
    /// limits is returned like any other.
    ///
    /// ```
    /// use matwalk::{Graph, Piece, Shape};
    ///
    /// let keypad = Graph::keypad(Piece::KNIGHT);
    /// let plan = keypad.walks().moves(10u64.pow(15)).plan(Shape::Count)?;
    /// assert!((3.5e14..3.7e14).contains(&plan.digits()));
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn plan(&self, shape: Shape) -> Result<Plan> {
        // Every kind of work announces its plan before it starts, and can be stopped there.
        let announced = Arc::new(OnceLock::new());
        let (slot, caller) = (Arc::clone(&announced), self.options.observer.clone());
        let listen = move |event: Event<'_>| match event {
            Event::Planned(plan) => {
                slot.get_or_init(|| plan.clone());
                ControlFlow::Break(())
            }
            _ => caller.as_ref().map_or(ControlFlow::Continue(()), |observer| observer(event)),
        };
        let walks = self.clone().configure(|options| options.observe(listen));
        match walks.answer(&self.ends(shape)?, shape, Notation::Binary, &mut |_| Ok(())) {
            // An empty selection takes no work.
            Ok(()) => Ok(Plan::default()),
            Err(error) => announced.get().or(error.plan()).cloned().ok_or(error),
        }
    }
}
