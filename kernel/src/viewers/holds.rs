//! Who holds the run, and how many cycles they have let through.

use super::Viewers;

#[derive(Default)]
pub(super) struct Holds {
    /// The run is held on behalf of a viewer who has yet to come.
    pub is_for_first: bool,
    count: u32,
    steps: u32,
}

impl Holds {
    pub fn is_held(&self) -> bool {
        self.is_for_first || self.count > 0
    }

    pub fn let_cycle_begin(&mut self) -> bool {
        let may_begin = !self.is_held() || self.steps > 0;
        self.steps = self.steps.saturating_sub(1);
        may_begin
    }
}

/// One viewer's, until it is dropped.
pub(super) struct Hold(Viewers);

impl Hold {
    pub fn take(viewers: &Viewers) -> Self {
        let mut holds = viewers.holds();
        (holds.is_for_first, holds.count) = (false, holds.count + 1);
        Self(viewers.clone())
    }

    pub fn allow(&self, steps: u32) {
        let mut holds = self.0.holds();
        holds.steps = holds.steps.saturating_add(steps);
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        let mut holds = self.0.holds();
        holds.count -= 1;
        if holds.count == 0 {
            holds.steps = 0;
        }
    }
}
