//! The league's protocol, from a client of our own to the real kernel and simulators.

#[path = "../../crates/gateway/tests/gateway/client.rs"]
mod client;

use crate::support::*;
use client::Client;
use rescuesim_gateway::protocol::urn::{entity, message, property};
use std::net::{SocketAddr, TcpListener};

const HOUSE: i32 = 7;
const REFUGE: i32 = 8;
const ANYWHERE: [i32; 2] = [-1, -1];

impl Running {
    fn gateway(&mut self) -> SocketAddr {
        self.value_after("league agents may connect to ")
    }
}

/// Police, fire brigade and ambulance.
struct Crew([Client; 3]);

impl Crew {
    fn join(address: SocketAddr) -> Self {
        let kinds = [entity::POLICE, entity::FIRE_BRIGADE, entity::AMBULANCE];
        let mut crew = kinds.map(|kind| Client::join(address, kind));
        crew.iter_mut().for_each(|client| assert_eq!(client.sense(), Some(1)));
        Self(crew)
    }

    /// One of them does something and the others rest. Returns that one in the next cycle.
    fn turn(&mut self, who: usize, act: impl FnOnce(&mut Client)) -> &Client {
        act(&mut self.0[who]);
        let others = self.0.iter_mut().enumerate().filter(|(index, _)| *index != who);
        others.for_each(|(_, client)| client.rest());
        self.0.iter_mut().for_each(|client| assert_eq!(Some(client.time + 1), client.sense()));
        &self.0[who]
    }

    fn rest_to_the_end(mut self) {
        loop {
            self.0.iter_mut().for_each(Client::rest);
            if self.0.iter_mut().filter_map(Client::sense).count() == 0 {
                return;
            }
        }
    }
}

fn place(client: &Client) -> i32 {
    client.int(client.id, property::POSITION)
}

fn rescue_the_one_in_the_house(mut crew: Crew) {
    let [police, brigade, ambulance] = [0, 1, 2];
    let lane = place(&crew.0[police]);
    crew.turn(ambulance, |ambulance| {
        ambulance.subscribe(&[1]);
        ambulance.rest();
    });
    let blocked = crew.turn(police, |police| {
        police.speak(1, b"on my way");
        police.walk(&[HOUSE], ANYWHERE);
    });
    assert_eq!((place(blocked), blocked.ids_of(entity::BLOCKADE).is_empty()), (lane, false));
    assert!(crew.0[ambulance].heard.contains(&(crew.0[police].id, 2, 1, b"on my way".into())));
    assert!(crew.0[brigade].heard.iter().all(|&(_, _, channel, _)| channel == 0));

    for (building, door) in [(HOUSE, [9000, 5000]), (REFUGE, [51_000, 5000])] {
        while place(crew.turn(police, |police| police.walk(&[lane, building], ANYWHERE))) == lane {
            crew.turn(police, |police| police.clear_area(door));
        }
        crew.turn(police, |police| police.walk(&[lane], [30_000, 5000]));
    }

    let inside = crew.turn(brigade, |brigade| brigade.walk(&[HOUSE], [5000, 4000]));
    let [victim] = inside.ids_of(entity::CIVILIAN)[..] else { panic!("there is one civilian") };
    for left in [2, 1, 0] {
        let digger = crew.turn(brigade, |brigade| brigade.order_at(message::RESCUE, victim));
        assert_eq!(digger.int(victim, property::BURIEDNESS), left);
    }

    crew.turn(ambulance, |ambulance| ambulance.walk(&[HOUSE], [5000, 6000]));
    let loaded = crew.turn(ambulance, |ambulance| ambulance.order_at(message::LOAD, victim));
    assert_eq!(loaded.int(victim, property::POSITION), loaded.id);
    assert_eq!(loaded.value(victim, property::X), None);
    crew.turn(ambulance, |ambulance| ambulance.walk(&[lane], [30_000, 8000]));
    let arrived = crew.turn(ambulance, |ambulance| ambulance.walk(&[REFUGE], ANYWHERE));
    assert_eq!((place(arrived), arrived.int(victim, property::POSITION)), (REFUGE, arrived.id));
    let unloaded = crew.turn(ambulance, |ambulance| ambulance.order(message::UNLOAD, []));
    assert_eq!(unloaded.int(victim, property::POSITION), REFUGE);
    assert!(unloaded.int(victim, property::X) > 50_000);
    crew.rest_to_the_end();
}

#[test]
fn league_agents_talk_clear_dig_and_carry_to_the_same_end_under_either_host() {
    let desk = Desk::new();
    let hashes = [("apart", ""), ("direct", "--in-process")].map(|(out, host)| {
        let line = format!("run lane.toml --out {out} --team external --league-port 0 {host}");
        let mut run = Running::start(&desk, &line);
        rescue_the_one_in_the_house(Crew::join(run.gateway()));
        let report =
            ["40 turns, 0 of them", "late actions dropped: 0;", "rescue: 3\n", "unload: 1\n"];
        assert_mentions(&run.end(), &report);
        assert_eq!(desk.summary(out)["people"]["evacuated"], 1);
        desk.summary(out)["hash"].clone()
    });
    assert_eq!(hashes[0], hashes[1]);
    desk.expect(0, "verify apart");
}

#[test]
fn the_match_waits_for_a_team_that_crashed_and_goes_on_once_it_is_back() {
    let desk = Desk::new();
    let mut run = Running::start(&desk, "run lane.toml --team external --league-port 0");
    let address = run.gateway();
    let mut crew = Crew::join(address);
    (0..5).for_each(|_| _ = crew.turn(0, Client::rest));
    let ids = crew.0.each_ref().map(|client| client.id);
    crew.0.into_iter().for_each(Client::leave);

    let mut crew = Crew::join(address);
    assert_eq!(crew.0.each_ref().map(|client| client.id), ids);
    for time in [2, 7] {
        crew.0.iter_mut().for_each(|client| assert_eq!(client.sense(), Some(time)));
    }
    crew.rest_to_the_end();
    assert_mentions(&run.end(), &["40 turns, 0 of them"]);
}

#[test]
fn a_gateway_started_by_hand_joins_a_kernel() {
    let desk = Desk::new();
    let line = "kernel lane.toml --in-process --team external --listen 127.0.0.1:0";
    let mut kernel = Running::start(&desk, line);
    let line = format!(
        "gateway --league-port 0 --kernel {}",
        kernel.value_after::<SocketAddr>("listening on ")
    );
    let mut gateway = Running::start(&desk, &line);
    Crew::join(gateway.gateway()).rest_to_the_end();
    assert_mentions(&gateway.end(), &["40 turns"]);
    kernel.end();
}

#[test]
fn six_hundred_connect_at_once_and_those_beyond_the_slots_are_refused() {
    let desk = Desk::new();
    let mut run = Running::start(
        &desk,
        "kernel village.toml --listen 127.0.0.1:0 --in-process --team external --league-port 0 \
         --set agent.0.count=541 --set duration=2s --set kernel.think_time=1h \
         --set kernel.deadlines=false",
    );
    let address = run.gateway();
    let mut clients = Vec::from_iter((0..600).map(|_| Client::open(address)));
    let answers =
        clients.iter_mut().map(|client| client.ask_for(1, &[entity::POLICE]).map(|_| client));
    let mut seated = Vec::from_iter(answers.flatten());
    assert_eq!(seated.len(), 541);
    seated.iter_mut().for_each(|client| client.acknowledge(1));
    for time in [1, 2] {
        for client in &mut seated {
            assert_eq!(client.sense(), Some(time));
            client.rest();
        }
    }
    assert!(clients.iter_mut().all(|client| client.receive().unwrap().urn == message::SHUTDOWN));
    assert_mentions(&run.end(), &["stop: 1082"]);
}

#[test]
fn a_league_port_that_cannot_work_is_refused_with_the_reason() {
    let desk = Desk::new();
    let text = desk.expect(2, "run village.toml --league-port 0");
    assert_mentions(&text, &["--league-port needs --team external"]);
    let text = desk.expect(2, "run village.toml --team external --league-port 0 --set agent=[]");
    assert_mentions(&text, &["this scenario has none"]);
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    for host in ["", "--in-process"] {
        let text = desk
            .expect(1, &format!("run village.toml --team external --league-port {port} {host}"));
        assert_mentions(&text, &[&format!("cannot listen for league agents on port {port}")]);
    }
}
