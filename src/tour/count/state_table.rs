//! Numbering states in the order in which they are first met.

use super::frontier::State;

const VACANT: u32 = u32::MAX;

/// A hash table with open addressing. A slot holds the number of a state, and at most half are in
/// use.
#[derive(Default)]
pub(super) struct StateTable {
    slots: Vec<u32>,
    states: Vec<State>,
}

impl StateTable {
    /// Forgets all states, and makes room for this many.
    pub fn reset(&mut self, expected: usize) {
        self.states.clear();
        self.rebuild(expected);
    }

    pub fn states(&self) -> &[State] {
        &self.states
    }

    /// The number of a state, which is the next one if it is new.
    #[inline(always)]
    pub fn number(&mut self, state: State) -> usize {
        if 2 * self.states.len() >= self.slots.len() {
            self.rebuild(self.slots.len());
        }
        let slot = self.slot_of(state);
        if self.slots[slot] == VACANT {
            self.slots[slot] = self.states.len() as u32;
            self.states.push(state);
        }
        self.slots[slot] as usize
    }

    #[inline(always)]
    fn slot_of(&self, state: State) -> usize {
        let mask = self.slots.len() - 1;
        let mut slot = state.hash() as usize & mask;
        while self.states.get(self.slots[slot] as usize).is_some_and(|&other| other != state) {
            slot = (slot + 1) & mask;
        }
        slot
    }

    #[cold]
    fn rebuild(&mut self, room: usize) {
        self.slots.clear();
        self.slots.resize((2 * room).max(16).next_power_of_two(), VACANT);
        for number in 0..self.states.len() {
            let slot = self.slot_of(self.states[number]);
            self.slots[slot] = number as u32;
        }
    }
}
