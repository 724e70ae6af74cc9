//! Undo and redo, as whole states.

const MOST_STEPS: usize = 500;

#[derive(Debug, Default)]
pub(super) struct History<T> {
    past: Vec<T>,
    present: T,
    future: Vec<T>,
}

impl<T: PartialEq> History<T> {
    pub(super) fn starting_at(present: T) -> Self {
        Self { past: Vec::new(), present, future: Vec::new() }
    }

    /// Makes a step of all that has changed since the last one, and says whether anything has.
    pub(super) fn record(&mut self, state: T) -> bool {
        let has_changed = state != self.present;
        if has_changed {
            self.past.push(std::mem::replace(&mut self.present, state));
            self.past.drain(..self.past.len().saturating_sub(MOST_STEPS));
            self.future.clear();
        }
        has_changed
    }

    pub(super) fn undo(&mut self) -> Option<&T> {
        self.future.push(std::mem::replace(&mut self.present, self.past.pop()?));
        Some(&self.present)
    }

    pub(super) fn redo(&mut self) -> Option<&T> {
        self.past.push(std::mem::replace(&mut self.present, self.future.pop()?));
        Some(&self.present)
    }

    pub(super) fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub(super) fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }
}
