//! What became of the teams' commands.

use rescuesim_proto::{CycleRecord, Outcome, OutcomeStatus};
use std::collections::BTreeMap;

/// Teams choose the names and much of the reasons, so there is no end to either.
const MOST_KINDS: usize = 2000;
const MOST_LETTERS: usize = 200;
const OTHERS: &str = "(all others)";

#[derive(Default)]
pub struct Orders {
    /// By command: how many were done, done in part and refused.
    pub counts: BTreeMap<String, [u64; 3]>,
    reasons: BTreeMap<(bool, String, String), Reason>,
}

/// Reasons that differ only in their numbers are one.
pub struct Reason {
    pub is_refusal: bool,
    pub command: String,
    /// In the words of the first.
    pub example: String,
    pub first_s: f64,
    pub count: u64,
}

impl Orders {
    pub fn add(&mut self, record: &CycleRecord) {
        let refusals = record.refusals.iter().filter_map(|refusal| refusal.outcome.as_ref());
        record.outcomes.iter().chain(refusals).for_each(|it| self.count(it, record.time_s));
    }

    /// Of refusals, or of what was done in part. The commonest first.
    pub fn reasons(&self, is_refusal: bool) -> Vec<&Reason> {
        let mut reasons =
            Vec::from_iter(self.reasons.values().filter(|it| it.is_refusal == is_refusal));
        reasons.sort_by_key(|reason| std::cmp::Reverse(reason.count));
        reasons
    }

    fn count(&mut self, outcome: &Outcome, time_s: f64) {
        let command = match outcome.command.as_str() {
            "" if outcome.agent == 0 => "(a whole turn)",
            name if self.counts.len() < MOST_KINDS || self.counts.contains_key(name) => name,
            _ => OTHERS,
        };
        let place = match outcome.status() {
            OutcomeStatus::Done => 0,
            OutcomeStatus::Partial => 1,
            OutcomeStatus::Refused | OutcomeStatus::Unspecified => 2,
        };
        self.counts.entry(command.into()).or_default()[place] += 1;
        if place == 0 {
            return;
        }
        let mut example = String::from_iter(outcome.reason.chars().take(MOST_LETTERS));
        let mut key = (place == 2, command.to_string(), without_numbers(&example));
        if self.reasons.len() >= MOST_KINDS && !self.reasons.contains_key(&key) {
            (key.1, key.2, example) = (OTHERS.into(), String::new(), String::new());
        }
        let reason =
            self.reasons.entry(key).or_insert_with_key(|(is_refusal, command, _)| Reason {
                is_refusal: *is_refusal,
                command: command.clone(),
                example,
                first_s: time_s,
                count: 0,
            });
        reason.count += 1;
    }
}

fn without_numbers(reason: &str) -> String {
    reason.chars().filter(|letter| !matches!(letter, '0'..='9' | '.' | '-')).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reasons_are_grouped_without_their_numbers_and_endless_ones_are_still_counted() {
        let mut orders = Orders::default();
        for reason in ["body 7 is 1.5 m away", "body 123 is -20 m away", "the tank is empty"] {
            orders.count(&Outcome { agent: 1, ..Outcome::refused(reason) }, 1.0);
        }
        let found = Vec::from_iter(orders.reasons(true).iter().map(|it| (it.count, &*it.example)));
        assert_eq!(found, [(2, "body 7 is 1.5 m away"), (1, "the tank is empty")]);
        for number in 0..2 * MOST_KINDS {
            orders.count(&Outcome { command: format!("c{number}"), ..Outcome::refused("no") }, 2.0);
        }
        assert!(orders.counts.len().max(orders.reasons.len()) <= MOST_KINDS + 1);
        let total: u64 = orders.reasons(true).iter().map(|reason| reason.count).sum();
        assert_eq!(total, 2 * MOST_KINDS as u64 + 3);
    }
}
