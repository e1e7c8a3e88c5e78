//! A stand-in for the kernel. Its map is a row of 10 m squares, the first of them west of x = 0.

use crate::Client;
use glam::{Vec2, dvec2, vec2};
use rescuesim_gateway::{Gateway, Report};
use rescuesim_geometry::{Area, AreaId, AreaKind, Map, Polygon};
use rescuesim_proto::*;
use rescuesim_wire::{Participant, encode_map};
use rescuesim_world::packed::pack;
use rescuesim_world::standard::*;
use rescuesim_world::{Column, Value};
use std::net::SocketAddr;
use std::sync::mpsc;
use std::thread::{self, JoinHandle};

pub const REFUGE: i32 = 1;
pub const WEST_ROAD: i32 = 2;
pub const EAST_ROAD: i32 = 3;
pub const HOUSE: i32 = 4;
/// Add ours for the league's id.
pub const BODY: i32 = 1_000_000_000;
pub const OBSTACLE: i32 = 2_000_000_000;
/// A turn that took this long would hang its test.
pub const FOR_EVER_S: f64 = 1e5;

#[derive(Clone, Copy)]
pub struct Body {
    pub id: u32,
    pub kind: u8,
    pub area: i32,
    pub position: Vec2,
    pub hit_points: f32,
    pub damage: f32,
    pub buriedness: f32,
    pub carrier: u32,
}

impl Body {
    /// A centre is in the house, and anybody else in the middle of the west road.
    pub fn new(id: u32, kind: u8) -> Self {
        let area = if CENTRES.contains(&kind) { HOUSE } else { WEST_ROAD };
        let position = vec2(area as f32 * 10.0 - 15.0, 5.0);
        Self {
            id,
            kind,
            area,
            position,
            hit_points: 10_000.0,
            damage: 0.0,
            buriedness: 0.0,
            carrier: 0,
        }
    }
}

pub fn sighting(table: &str, counts: &[u32], ids: &[u32]) -> Sighting {
    Sighting { table: table.into(), counts: pack(counts), ids: pack(ids), ..Default::default() }
}

pub fn fill<T: Value>(rows: &mut Sighting, column: Column<T>, values: impl IntoIterator<Item = T>) {
    rows.columns.insert(column.name.into(), pack(&Vec::from_iter(values)));
}

pub fn bodies(counts: &[u32], bodies: &[Body]) -> Sighting {
    let all = || bodies.iter();
    let mut rows = sighting(BODIES, counts, &Vec::from_iter(all().map(|body| body.id)));
    fill(&mut rows, KIND, all().map(|body| body.kind));
    fill(&mut rows, AREA, all().map(|body| body.area as u32));
    fill(&mut rows, POSITION, all().map(|body| body.position));
    fill(&mut rows, HIT_POINTS, all().map(|body| body.hit_points));
    fill(&mut rows, DAMAGE, all().map(|body| body.damage));
    fill(&mut rows, BURIEDNESS, all().map(|body| body.buriedness));
    fill(&mut rows, CARRIER, all().map(|body| body.carrier));
    rows
}

fn map() -> Map {
    let area = |id: u32| {
        let kind = if [REFUGE, HOUSE].contains(&(id as i32)) {
            AreaKind::Building
        } else {
            AreaKind::Road
        };
        let west = f64::from(id) * 10.0 - 20.0;
        let shape = Polygon::rectangle(dvec2(west, 0.0), dvec2(west + 10.0, 10.0));
        let [left, right] = [id - 1, id + 1].map(|id| (1..=4).contains(&id).then_some(AreaId(id)));
        let neighbours = vec![None, right, None, left];
        Area {
            neighbours,
            refuge: id == 1,
            beds: 3,
            floors: 2,
            ..Area::new(AreaId(id), kind, shape)
        }
    };
    Map { areas: (1..=4).map(area).collect(), ..Map::default() }
}

fn briefing(team: &[Body]) -> Briefing {
    let commands = vec![
        move_spec(42.0),
        stop_spec(),
        clear_spec(12.0, 20.0),
        clear_way_spec(12.0, 1.05, 20.0),
        rescue_spec(2.0),
        load_spec(2.0),
        unload_spec(),
    ];
    let voice = Channel { voice: true, range_m: 30.0, message_bytes: 8, messages: 1, bandwidth: 0 };
    let radio = Channel { bandwidth: 4000, ..Channel::default() };
    Briefing {
        map: Some(encode_map(&map())),
        schema: Some(Schema { commands, columns: vec![OUTLINE.spec()], ..Schema::default() }),
        agents: team.iter().map(|agent| agent.id).collect(),
        own: Some(bodies(&vec![1; team.len()], team)),
        cycle_s: 60.0,
        last_cycle: 300,
        sight_range_m: 30.0,
        think_time_s: FOR_EVER_S,
        turn_deadline_s: f64::INFINITY,
        join_deadline_s: f64::INFINITY,
        first_command_cycle: 1,
        channels: vec![voice, radio, radio],
        subscriptions: 1,
        centre_subscriptions: 2,
        ..Briefing::default()
    }
}

pub struct Street {
    pub address: SocketAddr,
    pub team: Vec<Body>,
    pub notices: mpsc::Receiver<String>,
    gateway: Gateway,
    cycle: u32,
    answer: Option<JoinHandle<ToKernel>>,
}

impl Street {
    /// The agents have the ids 1, 2 and so on.
    pub fn new(kinds: &[u8], adjust: impl FnOnce(&mut Briefing)) -> Self {
        let team = Vec::from_iter(kinds.iter().zip(1..).map(|(&kind, id)| Body::new(id, kind)));
        let (to_notices, notices) = mpsc::channel();
        let gateway = Gateway::listen(0, move |line| _ = to_notices.send(line.into())).unwrap();
        let mut briefing = briefing(&team);
        adjust(&mut briefing);
        let address = gateway.address();
        let mut street = Self { address, team, notices, gateway, cycle: 0, answer: None };
        street.ask(FromKernel::Briefing(briefing));
        street
    }

    /// With a client for each agent, ready for the first cycle.
    pub fn manned<const N: usize>(
        kinds: [u8; N],
        adjust: impl FnOnce(&mut Briefing),
    ) -> (Self, [Client; N]) {
        let mut street = Self::new(&kinds, adjust);
        let clients = kinds.map(|kind| Client::join(street.address, urn(kind)));
        assert_eq!(street.answer(), []);
        (street, clients)
    }

    pub fn begin_turn(&mut self) {
        self.begin_turn_with(Perception::default());
    }

    pub fn begin_turn_with(&mut self, perception: Perception) {
        self.cycle += 1;
        let own = Some(bodies(&vec![1; self.team.len()], &self.team));
        self.ask(FromKernel::Perception(Perception { cycle: self.cycle, own, ..perception }));
    }

    /// A turn in which one client does something.
    pub fn play(&mut self, client: &mut Client, act: impl FnOnce(&mut Client)) -> Vec<Command> {
        self.begin_turn();
        assert_eq!(client.sense(), Some(self.cycle as i32));
        act(client);
        self.answer()
    }

    pub fn answer(&mut self) -> Vec<Command> {
        let answer = self.answer.take().unwrap().join().unwrap();
        let ToKernel::Commands(Commands { cycle, mut commands, .. }) = answer else {
            panic!("{answer:?}")
        };
        assert_eq!(cycle, self.cycle);
        commands.sort_by_key(|command| command.agent);
        commands
    }

    pub fn close(self) -> Report {
        self.gateway.close().unwrap()
    }

    fn ask(&mut self, message: FromKernel) {
        let mut gateway = self.gateway.clone();
        self.answer = Some(thread::spawn(move || gateway.answer_or_fail(message)));
    }
}

pub fn by(agent: u32, command: Command) -> Command {
    Command { agent, ..command }
}

fn urn(kind: u8) -> i32 {
    match kind {
        FIRE_BRIGADE => crate::entity::FIRE_BRIGADE,
        AMBULANCE => crate::entity::AMBULANCE,
        POLICE => crate::entity::POLICE,
        _ => crate::entity::AMBULANCE_CENTRE,
    }
}
