//! What became of the agents' commands, which their protocol has no way to tell them.

use rescuesim_proto::{Command, Outcome, OutcomeStatus};
use std::collections::BTreeMap;
use std::fmt;

/// Why a command never reached the kernel.
pub type Void = &'static str;
pub(crate) const MALFORMED: Void = "a command with a missing or wrong part";

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub turns: u32,
    /// Those that took the whole think time.
    pub full_turns: u32,
    pub late_actions: u64,
    pub late_messages: u64,
    pub void: BTreeMap<Void, u64>,
    /// Connections closed for sending garbage or for not reading.
    pub cut_off: u64,
    /// By our name for the command.
    pub commands: BTreeMap<String, Fate>,
}

#[derive(Clone, Debug, Default)]
pub struct Fate {
    pub given: u64,
    pub refused: u64,
    pub last_reason: String,
}

impl Report {
    pub(crate) fn count_void(&mut self, reason: Void) {
        *self.void.entry(reason).or_default() += 1;
    }

    pub(crate) fn count_given(&mut self, command: &Command) {
        self.commands.entry(command.name.clone()).or_default().given += 1;
    }

    pub(crate) fn count_outcome(&mut self, outcome: &Outcome) {
        let fate = self.commands.get_mut(&outcome.command);
        if let Some(fate) = fate.filter(|_| outcome.status() == OutcomeStatus::Refused) {
            fate.refused += 1;
            fate.last_reason.clone_from(&outcome.reason);
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { turns, full_turns, late_actions, late_messages, void, cut_off, commands } = self;
        writeln!(f, "league agents: {turns} turns, {full_turns} of them to the think time")?;
        writeln!(
            f,
            "  late actions dropped: {late_actions}; late messages put off: {late_messages}"
        )?;
        write!(f, "  connections cut off: {cut_off}")?;
        for (name, Fate { given, refused, last_reason }) in commands {
            write!(f, "\n  {name}: {given}")?;
            if *refused > 0 {
                write!(f, ", {refused} refused (the last: {last_reason})")?;
            }
        }
        void.iter().try_for_each(|(reason, count)| write!(f, "\n  void, {reason}: {count}"))
    }
}
