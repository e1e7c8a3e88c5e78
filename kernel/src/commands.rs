//! Sorts a team's commands into those that go on to a simulator and those that are refused.

use crate::talk::Talk;
use crate::team_seat::TeamSeat;
use rescuesim_proto::{
    Argument, Command, CommandSpec, CycleRecord, Outcome, ParameterSpec, ParameterType,
};
use rescuesim_settings::suggest;
use rescuesim_world::standard::{BODIES, BURIEDNESS, KIND, MAX_COMMANDS_PER_AGENT, hit_points};
use rescuesim_world::{Id, World};

/// Of a name that is quoted back to its sender.
const MAX_QUOTED_CHARS: usize = 64;

/// The accepted commands, in order of agent and sequence. The team is told of the rest.
pub(crate) fn accept(
    world: &World,
    team: &mut TeamSeat,
    cycle: u32,
    first_cycle: u32,
    mut commands: Vec<Command>,
) -> Vec<Command> {
    // Twice the allowance, so that one talkative agent rarely costs the others their turn.
    if commands.len() > 2 * MAX_COMMANDS_PER_AGENT * team.agents.len() {
        team.lose_turn(cycle, format!("the answer has {} commands", commands.len()));
        return Vec::new();
    }
    commands.sort_by_key(|command| command.agent);
    let (mut accepted, mut turn) = (Vec::with_capacity(commands.len()), Turn::default());
    for mut command in commands {
        if turn.agent != command.agent {
            turn = Turn { agent: command.agent, ..Turn::default() };
        }
        command.sequence = turn.commands;
        let too_early = || Err(format!("commands count from cycle {first_cycle}"));
        match turn
            .admit(world, team, &command)
            .and_then(|()| if cycle < first_cycle { too_early() } else { Ok(()) })
        {
            Ok(()) => accepted.push(command),
            Err(reason) => {
                team.refuse(outcome_of(&command, cycle, Outcome::refused(reason)), Some(command))
            }
        }
    }
    accepted
}

pub(crate) fn outcome_of(command: &Command, cycle: u32, outcome: Outcome) -> Outcome {
    Outcome {
        cycle,
        agent: command.agent,
        sequence: command.sequence,
        command: quoted(&command.name),
        ..outcome
    }
}

/// What became of one of a cycle's accepted commands.
pub fn recorded_outcome<'a>(record: &'a CycleRecord, command: &Command) -> Option<&'a Outcome> {
    let key = (command.agent, command.sequence);
    let place = record.outcomes.binary_search_by_key(&key, |it| (it.agent, it.sequence));
    Some(&record.outcomes[place.ok()?])
}

/// One agent's commands so far in this cycle.
#[derive(Default)]
struct Turn {
    agent: u32,
    commands: u32,
    has_acted: bool,
}

impl Turn {
    fn admit(&mut self, world: &World, team: &TeamSeat, command: &Command) -> Result<(), String> {
        self.commands += 1;
        if !team.has(command.agent) {
            return Err(format!("{} is not an agent of this team", command.agent));
        }
        if self.commands as usize > MAX_COMMANDS_PER_AGENT {
            return Err(format!("an agent may give {MAX_COMMANDS_PER_AGENT} commands in a cycle"));
        }
        let row = world.row_of(BODIES, Id(command.agent));
        let row = row.filter(|&row| hit_points(world)(row) > 0.0).ok_or("the agent is dead")?;
        let known = &world.schema().commands;
        let spec = known.iter().find(|spec| spec.name == command.name);
        let spec = spec.ok_or_else(|| {
            unknown("command", &command.name, known.iter().map(|spec| &*spec.name))
        })?;
        check_arguments(spec, command)?;
        let kind = world.column(KIND).map_or(0, |kinds| kinds[row].into());
        if !spec.kinds.is_empty() && !spec.kinds.contains(&kind) {
            return Err(format!("`{}` is not for agents of this kind", spec.name));
        }
        if !Talk::owns(command) && world.column(BURIEDNESS).is_some_and(|depths| depths[row] > 0.0)
        {
            return Err("the agent is buried".into());
        }
        if spec.action && std::mem::replace(&mut self.has_acted, true) {
            return Err("the agent has already acted in this cycle".into());
        }
        Ok(())
    }
}

fn check_arguments(spec: &CommandSpec, command: &Command) -> Result<(), String> {
    let names = || spec.parameters.iter().map(|parameter| &*parameter.name);
    if let Some(name) = command.arguments.keys().find(|name| !names().any(|known| known == *name)) {
        return Err(unknown("parameter", name, names()));
    }
    let left_out = Argument::default();
    spec.parameters
        .iter()
        .try_for_each(|p| check_argument(p, command.arguments.get(&p.name).unwrap_or(&left_out)))
}

fn check_argument(parameter: &ParameterSpec, argument: &Argument) -> Result<(), String> {
    let ParameterSpec { name, min_length, max_length, .. } = parameter;
    let (length, things) = match parameter.r#type() {
        ParameterType::Text => (argument.text.len(), "bytes of text"),
        ParameterType::Data => (argument.data.len(), "bytes of data"),
        _ => (argument.numbers.len(), "numbers"),
    };
    let has_nothing_else =
        length == argument.numbers.len() + argument.text.len() + argument.data.len();
    if !has_nothing_else || !(*min_length as usize..=*max_length as usize).contains(&length) {
        return Err(format!(
            "`{name}` takes {min_length} to {max_length} {things}, and nothing else"
        ));
    }
    let not_finite = argument.numbers.iter().find(|number| !number.is_finite());
    not_finite.map_or(Ok(()), |number| Err(format!("`{name}` holds {number}")))
}

fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let name = quoted(name);
    format!("there is no {kind} `{name}`: {}", suggest(&name, known))
}

fn quoted(name: &str) -> String {
    name.chars().take(MAX_QUOTED_CHARS).collect()
}
