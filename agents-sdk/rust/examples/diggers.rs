use rescuesim_agents::command::{self, Command};
use rescuesim_agents::geometry::AreaKind;
use rescuesim_agents::standard::*;
use rescuesim_agents::{Agent, JoinError, Perception, Team, WorldModel};

#[derive(Default)]
struct Digger {
    /// How many buildings it has been to, or has given up.
    visits: usize,
}

impl Agent for Digger {
    fn think(&mut self, now: &Perception, model: &WorldModel) -> Vec<Command> {
        let action = match now.own.value(KIND) {
            FIRE_BRIGADE => dig(now).or_else(|| self.go_round(now, model)),
            POLICE => self.go_round(now, model),
            _ => None,
        };
        action.into_iter().collect()
    }
}

fn dig(now: &Perception) -> Option<Command> {
    let mut here = now.seen(BODIES).filter(|body| body.value(AREA) == now.area().0);
    let body = here.find(|body| body.value(BURIEDNESS) > 0.0)?;
    Some(command::rescue(body.id()))
}

impl Digger {
    /// Each agent starts its round of the buildings at another one.
    fn go_round(&mut self, now: &Perception, model: &WorldModel) -> Option<Command> {
        let areas = model.common.map.areas.iter();
        let buildings = areas.filter(|area| area.kind == AreaKind::Building);
        let building = buildings.cycle().nth(3 * model.id.0 as usize + self.visits)?;
        let middle = model.common.heart_of(building.id)?;

        let is_blocked = now.outcomes().iter().any(|last| last.reason.starts_with(BLOCKED));
        if is_blocked && now.own.value(KIND) == POLICE {
            let mut path = model.path_to(middle)?.into_iter();
            return path.find(|point| point.distance(now.position()) > 1.0).map(command::clear_way);
        }
        self.visits += usize::from(is_blocked || now.area() == building.id);
        Some(command::move_along(&[middle]))
    }
}

fn main() -> Result<(), JoinError> {
    let arguments: Vec<String> = std::env::args().collect();
    Team::new(|_model| Digger::default()).play(&arguments[1], "rescue", arguments[2].as_ref())
}
