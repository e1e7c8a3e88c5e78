//! Works out from a recording what an agent perceived, with the code that told it at the time.

use crate::KernelError;
use crate::kernel::read_setup;
use crate::perception::{Bodies, Senses};
use crate::talk::Talk;
use crate::team_seat::TeamSeat;
use rescuesim_proto::{Commands, CycleRecord, Hearing, Message, Perception, Scene};
use rescuesim_settings::Settings;
use rescuesim_world::packed::unpack;
use rescuesim_world::standard::{BODIES, TEAM};
use rescuesim_world::{Id, World};

pub struct Hindsight {
    settings: Settings,
    senses: Senses,
    teams: Vec<String>,
}

pub struct Recalled {
    pub team: String,
    /// Otherwise it perceived only itself.
    pub is_aware: bool,
    pub sight_range_m: f64,
    /// What it saw and smelt, as for a team that has no other agent.
    pub perception: Perception,
    /// Each with whether it came by voice.
    pub heard: Vec<(Message, bool)>,
}

impl Hindsight {
    pub fn new(scene: &Scene) -> Result<Self, KernelError> {
        let (settings, map) = read_setup(&scene.setup.clone().unwrap_or_default())?;
        Ok(Self {
            senses: Senses::new(&map, &settings.kernel),
            settings,
            teams: scene.teams.clone(),
        })
    }

    /// What the agent perceived once a cycle had left this world; `None` if it is no agent.
    /// For the run's start, the commands and the record are empty.
    pub fn recall(
        &self,
        world: &World,
        commands: &Commands,
        record: &CycleRecord,
        agent: Id,
    ) -> Option<Recalled> {
        let row = world.row_of(BODIES, agent)?;
        let number = world.column(TEAM)?[row];
        let name = self.teams.get(usize::from(number).checked_sub(1)?)?;
        let team = TeamSeat::new(name, number, world);

        // One stream gives a whole team its noise, so all have to listen.
        let mut talk = Talk::new(&self.settings);
        talk.recall(&commands.commands, record);
        let hearing = talk.hearing(world, record.cycle + 1, number, &team.agents);
        let heard = heard_by(&hearing, team.agents.binary_search(&agent).ok()?);
        let channels = talk.channels();
        let heard =
            heard.map(|message| (message.clone(), channels[message.channel as usize].voice));

        let (alone, bodies) = (TeamSeat { agents: vec![agent], ..team }, Bodies::of(world));
        Some(Recalled {
            team: name.clone(),
            is_aware: bodies.aware_rows(world, &alone.agents)[0].is_some(),
            sight_range_m: self.senses.range_m(&bodies, row),
            perception: self.senses.perceive(world, record.time_s, &alone),
            heard: heard.collect(),
        })
    }
}

/// `listener` counts the team's agents from 0.
fn heard_by(hearing: &Hearing, listener: usize) -> impl Iterator<Item = &Message> {
    let mut counts = unpack::<u32>(&hearing.counts).map(|count| count as usize);
    let (before, own) = (counts.by_ref().take(listener).sum(), counts.next().unwrap_or_default());
    let indices = unpack::<u32>(&hearing.indices).skip(before).take(own);
    indices.map(|index| &hearing.messages[index as usize])
}
