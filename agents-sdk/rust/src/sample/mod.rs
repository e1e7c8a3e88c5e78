//! The sample team. Police open the roads and search, fire brigades put out fires and dig, and
//! ambulances carry the hurt to refuges. They split the map, and share what they find by radio.
//! Where nobody can talk and nothing does harm, those on foot search the map as [`Ant`]s.

mod ambulance;
mod board;
mod brigade;
mod deposits;
mod police;
mod radio;
mod roam;
mod search;
mod sketch;
mod turn;

use crate::command::Command;
use crate::{Agent, Ant, Perception, WorldModel, draw};
use board::Board;
use rescuesim_world::standard::*;
use sketch::{Intent, Sketch};
use turn::Turn;

pub struct SampleAgent {
    board: Board,
    search: search::Search,
    police: police::Police,
    roamer: roam::Roamer,
    ant: Option<Ant>,
    sketch: Sketch,
}

impl SampleAgent {
    pub fn new(model: &WorldModel) -> Self {
        let (common, search) = (&model.common, search::Search::new(model));
        let is_safe = common.schema.layers.iter().all(|layer| layer.harmful_above == 0.0);
        let is_ant = common.briefing.channels.is_empty() && is_safe && !search.has_disaster;
        Self {
            ant: is_ant.then(|| Ant::new(model)),
            board: Board::default(),
            search,
            police: police::Police::default(),
            roamer: roam::Roamer::new(model),
            sketch: Sketch::default(),
        }
    }
}

impl Agent for SampleAgent {
    fn think(&mut self, now: &Perception, model: &WorldModel) -> Vec<Command> {
        let Self { board, search, police, roamer, ant, sketch } = self;
        let kind = now.own.value(KIND);
        if CENTRES.contains(&kind) {
            return Vec::new();
        }
        if let Some(ant) = ant.as_mut().filter(|_| kind != DRONE) {
            let commands = ant.think(now, model);
            let action = commands.iter().find(|command| command.name == MOVE);
            sketch.draw(now, model, Intent::Other("searching by scent"), action);
            return commands;
        }
        radio::listen(now, model).for_each(|(sender, note)| board.take_in(note, sender, now));
        board.look(now, model);

        let turn = &mut Turn::new(now, model, board);
        turn.review_move();
        search.look(turn);
        search.listen(turn);
        let is_fleeing = roamer.is_fleeing(turn);
        let work = match kind {
            _ if is_fleeing => None,
            POLICE => police.work(turn, search),
            FIRE_BRIGADE => brigade::work(turn, search),
            AMBULANCE => ambulance::work(turn),
            _ => None,
        };
        let action = work.or_else(|| {
            if is_fleeing || !search.has_disaster {
                turn.set_about(if is_fleeing { "fleeing gas" } else { "exploring" });
                roamer.walk(now, model)
            } else {
                search.go_on(turn.set_about("looking around"))
            }
        });
        let intent = turn.intent;
        let mut commands = radio::speak(&mut board.outbox, now, model);
        if now.own.value(BURIEDNESS) == 0.0 {
            sketch.draw(now, model, intent, action.as_ref());
            commands.extend(action);
            commands.extend((kind != DRONE).then(|| roamer.mark(now, model)).flatten());
        } else {
            now.draw(draw::note(now.position(), "buried"));
        }
        commands
    }
}
