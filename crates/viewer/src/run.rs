//! The run that is shown, live or recorded. All tabs share it.

use crate::cursors::Cursors;
use rescuesim_geometry::Map;
use rescuesim_record::{BadInput, Recording, Replay};
use rescuesim_settings::Settings;
use serde::Serialize;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Live,
    Finished,
    CutOff,
    Damaged,
}

#[derive(Clone, Debug, Serialize)]
pub struct Progress {
    pub state: State,
    pub last_cycle: u32,
    pub notice: Option<String>,
}

pub struct Run {
    pub(crate) recording: Arc<Recording>,
    pub(crate) map: Map,
    /// The defaults if this release cannot read the scenario's keys.
    pub(crate) settings: Settings,
    cursors: Mutex<Cursors>,
    /// If this process feeds the file: set once it has stopped, with the reason if that was early.
    feeding_end: Option<OnceLock<Option<String>>>,
    /// The last cycle before damage that reading has found, and what is wrong.
    damage: OnceLock<(u32, String)>,
}

impl Run {
    /// A run's folder or its recording, which another process may still be writing.
    pub fn open(path: &Path) -> Result<Arc<Self>, BadInput> {
        Self::read(path).map(Arc::new)
    }

    /// A recording that the caller appends to until it calls [`Self::ended`].
    pub fn follow(path: &Path) -> Result<Arc<Self>, BadInput> {
        Ok(Arc::new(Self { feeding_end: Some(OnceLock::new()), ..Self::read(path)? }))
    }

    pub fn ended(&self, why_early: Option<String>) {
        if let Some(end) = &self.feeding_end {
            end.get_or_init(|| why_early);
        }
    }

    fn read(path: &Path) -> Result<Self, BadInput> {
        let start = Arc::new(Replay::open(path)?);
        let map = start.map().map_err(|error| {
            BadInput(format!("{} has no usable map: {error:#}", start.path().display()))
        })?;
        Ok(Self {
            recording: start.recording().clone(),
            map,
            settings: settings_of(&start),
            cursors: Cursors::new(start).into(),
            feeding_end: None,
            damage: OnceLock::new(),
        })
    }

    /// Reads on if the file has grown.
    pub fn progress(&self) -> Progress {
        // Asked first, since a writer that has gone by now has left all that it ever will.
        let end = self.feeding_end.as_ref().map(OnceLock::get);
        let is_fed = end.map_or_else(|| self.recording.is_being_written(), |end| end.is_none());
        self.recording.refresh();
        if let Err(error) = self.recording.check_end() {
            self.found_damage(self.recording.last_cycle(), &error);
        }
        let last_cycle = self.last_cycle();
        let (state, notice) = if let Some((_, why)) = self.damage.get() {
            (State::Damaged, Some(why.clone()))
        } else if self.recording.is_finished() {
            (State::Finished, None)
        } else if is_fed {
            (State::Live, None)
        } else {
            let why = end.flatten().cloned().flatten();
            let why = why.unwrap_or_else(|| "The recording is cut off, as by a crash".into());
            (State::CutOff, Some(format!("{why}. It plays to its last whole cycle, {last_cycle}.")))
        };
        Progress { state, last_cycle, notice }
    }

    pub(crate) fn last_cycle(&self) -> u32 {
        self.damage.get().map_or_else(|| self.recording.last_cycle(), |&(cycle, _)| cycle)
    }

    pub(crate) fn found_damage(&self, after_cycle: u32, error: &BadInput) {
        self.damage.get_or_init(|| (after_cycle, error.to_string()));
    }

    /// The world after this cycle, or after the last if there are fewer.
    pub(crate) fn at(&self, cycle: u32) -> Result<Arc<Replay>, BadInput> {
        if cycle > self.last_cycle() {
            self.recording.refresh();
        }
        // One at a time, so that a request for the next cycle finds the cursor of this one.
        let mut cursors = self.cursors.lock().unwrap_or_else(PoisonError::into_inner);
        cursors.at(cycle.min(self.last_cycle()))
    }
}

fn settings_of(replay: &Replay) -> Settings {
    let json = replay.scene().setup.as_ref().map_or("{}", |setup| &setup.scenario_json);
    serde_json::from_str(json).unwrap_or_else(|error| {
        tracing::warn!(
            "wind and kinds of body are not shown: the scenario is another release's ({error})"
        );
        let mut settings = Settings::default();
        settings.weather.wind_speed = 0.0;
        settings
    })
}
