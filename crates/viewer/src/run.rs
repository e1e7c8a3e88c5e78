//! The run that is shown, live or recorded. All tabs share it.

use crate::{cursors::Cursors, live::Link};
use rescuesim_geometry::Map;
use rescuesim_kernel::Hindsight;
use rescuesim_record::{BadInput, Recording, Replay};
use rescuesim_settings::Settings;
use serde::Serialize;
use std::path::Path;
use std::sync::atomic::Ordering;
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
    pub held: bool,
}

pub struct Run {
    pub(crate) recording: Arc<Recording>,
    pub(crate) map: Map,
    /// The defaults if this release cannot read the scenario's keys.
    pub(crate) settings: Settings,
    cursors: Mutex<Cursors>,
    /// To the kernel, if this process feeds the file.
    link: Option<Arc<Link>>,
    /// Set once the feed has stopped, with the reason if that was early.
    feeding_end: OnceLock<Option<String>>,
    hindsight: OnceLock<Result<Hindsight, String>>,
    /// The last cycle before damage that reading has found, and what is wrong.
    damage: OnceLock<(u32, String)>,
}

impl Run {
    /// A run's folder or its recording, which another process may still be writing.
    pub fn open(path: &Path) -> Result<Arc<Self>, BadInput> {
        Self::read(path).map(Arc::new)
    }

    /// A recording that the caller appends to until it calls [`Self::ended`].
    pub(crate) fn follow(path: &Path, link: Arc<Link>) -> Result<Arc<Self>, BadInput> {
        Ok(Arc::new(Self { link: Some(link), ..Self::read(path)? }))
    }

    pub(crate) fn ended(&self, why_early: Option<String>) {
        self.feeding_end.get_or_init(|| why_early);
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.feeding_end.get().is_some()
    }

    pub(crate) fn link(&self) -> Option<&Link> {
        self.link.as_deref()
    }

    /// Made when it is first needed, which takes a while on a large map.
    pub(crate) fn hindsight(&self) -> Result<&Hindsight, BadInput> {
        let make = || Hindsight::new(self.recording.scene()).map_err(|error| error.to_string());
        let hindsight = self.hindsight.get_or_init(make).as_ref();
        hindsight.map_err(|why| BadInput(format!("No agent's view can be shown, since {why}.")))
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
            link: None,
            feeding_end: OnceLock::new(),
            hindsight: OnceLock::new(),
            damage: OnceLock::new(),
        })
    }

    /// Reads on if the file has grown.
    pub fn progress(&self) -> Progress {
        // Asked first, since a writer that has gone by now has left all that it ever will.
        let end = self.feeding_end.get().cloned();
        let is_fed =
            self.link().map_or_else(|| self.recording.is_being_written(), |_| end.is_none());
        self.recording.refresh();
        if let Err(error) = self.recording.check_end() {
            self.found_damage(self.recording.last_cycle(), &error);
        }
        let last_cycle = self.last_cycle();
        let (state, notice) = if let Some((_, why)) = self.damage.get() {
            (State::Damaged, Some(why.clone()))
        } else if is_fed {
            (State::Live, None)
        } else if self.recording.is_finished() {
            (State::Finished, end.flatten().map(|why| format!("{why}.")))
        } else {
            let why =
                end.flatten().unwrap_or_else(|| "The recording is cut off, as by a crash".into());
            (State::CutOff, Some(format!("{why}. It plays to its last whole cycle, {last_cycle}.")))
        };
        let held = is_fed && self.link().is_some_and(|link| link.is_held.load(Ordering::Relaxed));
        Progress { state, last_cycle, notice, held }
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
