//! The sample team. Police open the roads and search, fire brigades put out fires and dig, and
//! ambulances carry the hurt to refuges. They split the map, and share what they find by radio.

mod ambulance;
mod board;
mod brigade;
mod police;
mod radio;
mod roam;
mod search;
mod turn;

use crate::command::Command;
use crate::{Agent, Perception, WorldModel};
use board::Board;
use rescuesim_world::standard::*;
use turn::Turn;

pub struct SampleAgent {
    board: Board,
    search: search::Search,
    police: police::Police,
    roamer: roam::Roamer,
}

impl SampleAgent {
    pub fn new(model: &WorldModel) -> Self {
        Self {
            board: Board::default(),
            search: search::Search::new(model),
            police: police::Police::default(),
            roamer: roam::Roamer::new(model),
        }
    }
}

impl Agent for SampleAgent {
    fn think(&mut self, now: &Perception, model: &WorldModel) -> Vec<Command> {
        let Self { board, search, police, roamer } = self;
        let kind = now.own.value(KIND);
        if CENTRES.contains(&kind) {
            return Vec::new();
        }
        radio::listen(now, model).for_each(|(sender, note)| board.take_in(note, sender, now));
        board.look(now, model);

        let turn = &mut Turn { now, model, board };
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
            if is_fleeing || !search.has_disaster() {
                roamer.walk(now, model)
            } else {
                search.go_on(turn)
            }
        });
        let mut commands = radio::speak(&mut board.outbox, now, model);
        if now.own.value(BURIEDNESS) == 0.0 {
            commands.extend(action);
            commands.extend((kind != DRONE).then(|| roamer.mark(now, model)).flatten());
        }
        commands
    }
}
