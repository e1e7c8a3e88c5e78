//! How long a turn waits. The league's protocol has no word for "I have finished", and some agents
//! never act, so the wait for each follows what it did before. All figures are our own guesses.

use std::time::Duration;

/// Agents speak after they act, so a turn stays open this long after the last command.
pub const QUIET_TIME: Duration = Duration::from_millis(20);
/// After an agent has gone, turns take the whole think time for this long, so that the match does
/// not race away from a team that is starting again.
pub const REJOIN_TURNS: u32 = 30;
/// Of a deadline of the kernel's, the part that is left for agents. The rest is for the way there.
const SHARE_OF_DEADLINE: f64 = 0.9;
/// In think times: enough for three whole turns without an action.
const FRESH_GRACE: u32 = 4;
/// What is left of an agent's usual time after a turn of silence.
const FADING: f64 = 0.95;

/// `None` if there is no deadline.
pub fn shortly_before(deadline_s: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(deadline_s * SHARE_OF_DEADLINE).ok()
}

/// How long one agent is waited for, from the start of a turn, unless it acts sooner.
#[derive(Clone, Copy, Debug)]
pub struct Patience {
    think_time: Duration,
    /// Renewed when it acts or is late, and halved by each turn without an action.
    grace: Duration,
    /// When it last acted or spoke in a turn.
    usual: Duration,
}

impl Patience {
    pub fn new(think_time: Duration) -> Self {
        Self { think_time, grace: FRESH_GRACE * think_time, usual: Duration::ZERO }
    }

    pub fn limit(&self) -> Duration {
        self.grace.max(2 * self.usual).min(self.think_time)
    }

    pub fn renew(&mut self) {
        self.grace = FRESH_GRACE * self.think_time;
    }

    pub fn heard_after(&mut self, elapsed: Duration) {
        self.usual = elapsed;
    }

    pub fn end_turn(&mut self, has_acted: bool) {
        (self.grace, self.usual) = (self.grace / 2, self.usual.mul_f64(FADING));
        if has_acted {
            self.renew();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const THINK_TIME: Duration = Duration::from_secs(1);

    /// The limit of each of 300 turns, in which the agent does not act but may speak.
    fn limits(speaks_after: impl Fn(u32) -> Option<Duration>) -> Vec<Duration> {
        let mut patience = Patience::new(THINK_TIME);
        let turn = |cycle| {
            let limit = patience.limit();
            speaks_after(cycle).into_iter().for_each(|elapsed| patience.heard_after(elapsed));
            patience.end_turn(false);
            limit
        };
        (0..300).map(turn).collect()
    }

    #[test]
    fn an_agent_that_never_acts_costs_four_think_times_in_a_match() {
        let limits = limits(|_| None);
        assert_eq!(limits[..3], [THINK_TIME; 3]);
        assert!(limits.iter().sum::<Duration>() <= 4 * THINK_TIME);
    }

    #[test]
    fn one_that_only_speaks_gets_the_time_that_it_needs_and_little_more() {
        let needed = Duration::from_millis(100);
        let limits = limits(|cycle| (cycle % 10 == 0).then_some(needed));
        assert!(limits[5..].iter().all(|limit| (needed..=2 * needed).contains(limit)));
    }

    #[test]
    fn one_action_restores_the_whole_think_time() {
        let mut patience = Patience::new(THINK_TIME);
        [false, false, false, false, false, true]
            .into_iter()
            .for_each(|acted| patience.end_turn(acted));
        assert_eq!(patience.limit(), THINK_TIME);
    }
}
