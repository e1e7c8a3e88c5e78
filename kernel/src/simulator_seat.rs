//! What the kernel keeps for one simulator between its steps.

use crate::Peer;
use crate::results::changes_rows;
use rescuesim_proto::{Command, Delta, Figures, Schema, SimulatorCheckpoint, Stage, TableDelta};
use rescuesim_world::{World, standard::STOP};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

/// A sleeper that falls further behind gets a snapshot instead, so its backlog stays small.
const MAX_BACKLOG: usize = 8;

pub(crate) struct SimulatorSeat {
    pub peer: Peer,
    pub stages: Vec<Stage>,
    /// The part of the world that it keeps a copy of.
    pub view: Schema,
    /// Those in `view` that others own.
    layers_read: BTreeSet<String>,
    /// Others' changes since its last step; `None` if it needs a snapshot.
    backlog: Option<Vec<Delta>>,
    waking_tables: Vec<String>,
    pub commands: Vec<Command>,
    pub engaged_elsewhere: Vec<u32>,
    /// All but `state`, which only the simulator has.
    pub kept: SimulatorCheckpoint,
    /// Those that have changed since the last record.
    new_figures: BTreeMap<String, f64>,
    pub waited: Duration,
}

impl SimulatorSeat {
    pub fn new(name: &str, stages: Vec<Stage>, view: Schema, waking_tables: Vec<String>) -> Self {
        let foreign = view.layers.iter().filter(|layer| layer.owner != name);
        Self {
            layers_read: foreign.map(|layer| layer.name.clone()).collect(),
            peer: Peer::simulator(name),
            stages,
            view,
            backlog: Some(Vec::new()),
            waking_tables,
            commands: Vec::new(),
            engaged_elsewhere: Vec::new(),
            kept: SimulatorCheckpoint::default(),
            new_figures: BTreeMap::new(),
            waited: Duration::ZERO,
        }
    }

    pub fn keep_figures(&mut self, figures: BTreeMap<String, f64>) {
        for (name, value) in figures {
            if self.kept.figures.get(&name) != Some(&value) {
                self.kept.figures.insert(name.clone(), value);
                self.new_figures.insert(name, value);
            }
        }
    }

    /// With its name, for a cycle's record.
    pub fn take_figures(&mut self) -> Option<(String, Figures)> {
        let values = std::mem::take(&mut self.new_figures);
        (!values.is_empty()).then(|| (self.peer.name.to_string(), Figures { values }))
    }

    pub fn is_due(&self, stage: Stage, cycle_end_s: f64) -> bool {
        let has_mail = !(self.commands.is_empty()
            && self.engaged_elsewhere.is_empty()
            && self.kept.contributions.is_empty());
        self.stages.contains(&stage) && (has_mail || cycle_end_s > self.kept.sleep_until_s)
    }

    /// Keeps those of a cycle's accepted commands that concern it.
    pub fn deliver(&mut self, commands: &[Command]) {
        let (own, foreign): (Vec<_>, Vec<_>) =
            self.view.commands.iter().partition(|spec| self.is(&spec.owner));
        let is_own = |name: &str| own.iter().any(|spec| spec.name == name);
        self.commands = commands.iter().filter(|command| is_own(&command.name)).cloned().collect();
        if is_own(STOP) {
            let is_action = |c: &&Command| foreign.iter().any(|s| s.action && s.name == c.name);
            self.engaged_elsewhere = commands.iter().filter(is_action).map(|c| c.agent).collect();
        }
    }

    pub fn take_changes(&mut self, world: &World) -> Vec<Delta> {
        self.backlog.replace(Vec::new()).unwrap_or_else(|| vec![world.snapshot(&self.view)])
    }

    /// Queues what it subscribes to of a stage's changes, less its own.
    pub fn note(&mut self, stage: &Delta) {
        let news = Delta {
            reset: false,
            tables: stage.tables.iter().filter_map(|part| self.news_in(part)).collect(),
            layers: stage
                .layers
                .iter()
                .filter(|part| self.layers_read.contains(&part.layer))
                .cloned()
                .collect(),
        };
        // Others wrote to the rows as they were, but an owner has already changed the rows of its copy.
        let mut own_row_changes =
            stage.tables.iter().filter(|part| changes_rows(part) && self.owns_table(&part.table));
        let is_out_of_step =
            own_row_changes.any(|own| news.tables.iter().any(|part| part.table == own.table));
        if news.tables.iter().any(|part| self.waking_tables.contains(&part.table)) {
            self.kept.sleep_until_s = 0.0;
        }
        match &mut self.backlog {
            _ if news == Delta::default() => {}
            Some(backlog) if backlog.len() < MAX_BACKLOG && !is_out_of_step => backlog.push(news),
            backlog => *backlog = None,
        }
    }

    fn news_in(&self, part: &TableDelta) -> Option<TableDelta> {
        self.view.tables.iter().find(|table| table.name == part.table)?;
        let mut news = part.clone();
        news.columns.retain(|write| {
            self.view
                .columns
                .iter()
                .any(|c| c.table == part.table && c.name == write.column && !self.is(&c.owner))
        });
        if self.owns_table(&part.table) {
            (news.added_ids, news.removed_ids) = Default::default();
        }
        (changes_rows(&news) || !news.columns.is_empty()).then_some(news)
    }

    fn owns_table(&self, name: &str) -> bool {
        self.view.tables.iter().any(|table| table.name == name && self.is(&table.owner))
    }

    pub fn is(&self, owner: &str) -> bool {
        *self.peer.name == *owner
    }
}
