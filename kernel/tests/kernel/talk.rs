use crate::support::*;
use rescuesim_kernel::Kernel;
use rescuesim_proto::*;
use rescuesim_settings::{Noise, Settings};
use rescuesim_world::standard::*;

const VOICE: u32 = 0;
const RADIO: u32 = 1;

fn say(agent: u32, channel: u32, message: &[u8]) -> Command {
    let command = Command::new(SPEAK).with_numbers("channel", [channel.into()]);
    by(agent, command.with_data("message", message))
}

fn listen(agent: u32, channels: &[f64]) -> Command {
    by(agent, Command::new(SUBSCRIBE).with_numbers("channels", channels.iter().copied()))
}

fn police<const N: usize>(xs: [f32; N]) -> [Body; N] {
    xs.map(|x| Body::agent(POLICE, x, 5.0))
}

/// The team gives the first list of commands in cycle 1 and so on, and then keeps to the last.
fn script(rig: &mut Rig, team: &str, turns: Vec<Vec<Command>>) -> Log<Perception> {
    rig.add_team(team, move |cycle| {
        Commands::new(cycle, turns[(cycle as usize).min(turns.len()) - 1].clone())
    })
}

/// For each agent.
fn heard(perception: &Perception) -> Vec<Vec<&Message>> {
    let Hearing { messages, counts, indices } = perception.hearing.as_ref().unwrap();
    let look_up = |own: Vec<u32>| own.iter().map(|&index| &messages[index as usize]).collect();
    by_agent(counts, indices).into_iter().map(look_up).collect()
}

fn senders(perception: &Perception) -> Vec<Vec<u32>> {
    let sorted = |own: Vec<&Message>| {
        let mut senders = Vec::from_iter(own.iter().map(|message| message.sender));
        senders.sort();
        senders
    };
    heard(perception).into_iter().map(sorted).collect()
}

#[test]
fn a_voice_carries_its_range_through_walls_to_any_team_in_the_next_cycle_only() {
    let indoors = Body::agent(POLICE, 5.0, 15.0).inside(HOUSE);
    let centre = Body::agent(POLICE_OFFICE, 5.0, 15.0).inside(HOUSE);
    let [speaker, near, far, dead, other] = police([5.0, 35.0, 35.5, 6.0, 7.0]);
    let bodies = [speaker, near, far, indoors, centre, dead, other.blue()];
    let mut rig = Rig::of(&Settings::default(), street(), &bodies);
    rig.set(HIT_POINTS, &[1.0, 1.0, 1.0, 1.0, 1.0, 0.0, 1.0]);
    let red = script(&mut rig, "red", vec![vec![say(1, VOICE, b"hello")], vec![]]);
    let blue = rig.add_team("blue", idle);
    rig.run(3).unwrap();
    let (red, blue) = (red.take(), blue.take());
    assert_eq!(senders(&red[1]), [&[1][..], &[1], &[], &[1], &[], &[]]);
    assert_eq!(heard(&blue[1])[0][0].data, b"hello"[..]);
    assert!(heard(&red[0]).concat().is_empty() && heard(&red[2]).concat().is_empty());
}

#[test]
fn silence_sounds_the_same_as_talk_out_of_earshot() {
    let [speaker, one, other] = police([5.0, 36.0, 37.0]);
    let mut rig = Rig::of(&Settings::default(), street(), &[speaker, one.blue(), other.blue()]);
    script(&mut rig, "red", vec![vec![say(1, VOICE, b"hello")], vec![]]);
    let blue = rig.add_team("blue", idle);
    rig.run(3).unwrap();
    let nothing = Hearing { counts: vec![0; 2 * size_of::<u32>()].into(), ..Hearing::default() };
    let hearings = blue.take().into_iter().map(|perception| perception.hearing.unwrap());
    assert_eq!(Vec::from_iter(hearings), vec![nothing; 3]);
}

#[test]
fn what_passes_a_limit_is_refused_with_the_reason() {
    let cases = [
        (say(1, VOICE, &[0; 257]), OutcomeStatus::Refused, "256 bytes"),
        (say(1, VOICE, &[0; 256]), OutcomeStatus::Done, ""),
        (say(1, VOICE, b"more"), OutcomeStatus::Refused, "1 messages"),
        (say(1, 2, b"where"), OutcomeStatus::Refused, "2 channels"),
        (say(1, RADIO, b""), OutcomeStatus::Refused, "takes 1 to"),
        (say(1, RADIO, &[0; 4000]), OutcomeStatus::Done, ""),
        (say(1, RADIO, b"!"), OutcomeStatus::Refused, "4000 bytes are used up"),
        (listen(1, &[1.0, 0.5]), OutcomeStatus::Partial, "2 channels"),
        (listen(1, &[5.0, 6.0, 7.0]), OutcomeStatus::Refused, "may listen to 2"),
        (say(2, VOICE, b"hello"), OutcomeStatus::Refused, "a centre has no voice"),
        (listen(2, &[1.0; 3]), OutcomeStatus::Done, ""),
    ];
    let mut settings = Settings::default();
    settings.kernel.centre_subscriptions = 3;
    let bodies = [POLICE, POLICE_OFFICE].map(|kind| Body::agent(kind, 5.0, 5.0));
    let mut rig = Rig::of(&settings, street(), &bodies);
    let red = script(&mut rig, "red", vec![cases.iter().map(|case| case.0.clone()).collect()]);
    rig.run(2).unwrap();
    let told = red.take().remove(1);
    assert_eq!(told.outcomes.len(), cases.len());
    for (outcome, (_, status, reason)) in told.outcomes.iter().zip(cases) {
        assert_eq!(outcome.status(), status, "{outcome:?}");
        assert_mentions(&outcome.reason, &[reason]);
    }
    assert_eq!(senders(&told), [&[1, 1][..], &[1]]);
}

#[test]
fn a_radio_reaches_those_of_the_team_who_subscribe_until_they_choose_again() {
    let [speaker, far, other] = police([5.0, 95.0, 5.0]);
    let mut rig = Rig::of(&Settings::default(), street(), &[speaker, far, other.blue()]);
    let full = |agent| say(agent, RADIO, &[0; 4000]);
    let turns = [vec![], vec![listen(2, &[1.0])], vec![], vec![listen(2, &[])]];
    let red = script(&mut rig, "red", turns.map(|turn| [turn, vec![full(1)]].concat()).into());
    let blue = script(&mut rig, "blue", vec![vec![listen(3, &[1.0]), full(3)]]);
    rig.run(5).unwrap();
    let red = red.take();
    let counts = red[1..].iter().map(|told| senders(told).iter().map(Vec::len).collect::<Vec<_>>());
    assert_eq!(Vec::from_iter(counts), [[0, 0], [0, 1], [0, 1], [0, 0]]);
    assert!(blue.take()[1..].iter().all(|told| senders(told) == [[3]]));
    assert_eq!(red[1].hearing.as_ref().unwrap().messages, [], "what nobody hears is not sent");
}

#[test]
fn a_crowded_radio_favours_no_id() {
    let mut rig = Rig::of(&Settings::default(), street(), &police([5.0; 8]));
    let all = (1..=8).map(|agent| say(agent, RADIO, &[0; 2000])).chain([listen(1, &[1.0])]);
    let red = script(&mut rig, "red", vec![all.collect()]);
    rig.run(801).unwrap();
    let mut turns = [0; 8];
    for told in &red.take()[1..] {
        let done = told.outcomes.iter().filter(|o| o.command == SPEAK && o.reason.is_empty());
        let done = Vec::from_iter(done.map(|outcome| outcome.agent));
        assert_eq!((done.len(), &senders(told)[0]), (2, &done));
        done.iter().for_each(|&agent| turns[agent as usize - 1] += 1);
    }
    // The standard deviation is 12.
    assert!(turns.iter().all(|turns| (155..=245).contains(turns)), "{turns:?}");
}

#[test]
fn noise_at_the_source_is_shared_and_noise_at_the_ear_is_not() {
    let pairs = |input, output| {
        let mut settings = Settings::default();
        (settings.channels[1].input, settings.channels[1].output) = (input, output);
        let mut rig = Rig::of(&settings, street(), &police([5.0; 2]));
        let turn = vec![listen(1, &[1.0]), listen(2, &[1.0]), say(1, RADIO, &[0; 10])];
        let red = script(&mut rig, "red", vec![turn]);
        rig.run(1001).unwrap();
        let pair = |told: &Perception| {
            [0, 1].map(|agent| heard(told).get(agent)?.first().map(|heard| heard.data.clone()))
        };
        Vec::from_iter(red.take()[1..].iter().map(pair))
    };
    let (none, noise) = (Noise::default(), Noise { failure: 0.2, dropout: 0.25, flip: 0.1 });
    for (pairs, is_shared) in [(pairs(noise, none), true), (pairs(none, noise), false)] {
        assert_eq!(pairs.iter().all(|[first, second]| first == second), is_shared);
        let arrived = Vec::from_iter(pairs.iter().filter_map(|pair| pair[1].as_ref()));
        let whole = arrived.iter().filter(|data| !data.is_empty()).count();
        let flipped: u32 =
            arrived.iter().flat_map(|data| data.iter()).map(|b| b.count_ones()).sum();
        assert!((750..850).contains(&arrived.len()) && (545..655).contains(&whole), "{whole}");
        assert!((f64::from(flipped) / (80.0 * whole as f64) - 0.1).abs() < 0.01);
    }
}

#[test]
fn civilians_call_on_the_first_voice_channel() {
    let mut settings = Settings::default();
    settings.channels.reverse();
    let mut rig = Rig::with(&settings);
    rig.set(CALL, &[0, 0, Call::Ouch as u8, Call::Help as u8, Call::Help as u8]);
    let red = rig.add_team("red", idle);
    rig.run(2).unwrap();
    let told = red.take().remove(1);
    let calls = Vec::from_iter(heard(&told)[0].iter().map(|m| (m.sender, m.channel, &m.data[..])));
    assert_eq!(calls, [(3, 1, &b"Ouch"[..]), (4, 1, b"Help")]);
    assert_eq!(told.hearing.as_ref().unwrap().messages.len(), 2);
}

#[test]
fn a_checkpoint_keeps_subscriptions_and_what_is_on_the_air() {
    let mut settings = Settings::default();
    settings.channels[1].output.flip = 0.5;
    let rig = || {
        let mut rig = Rig::of(&settings, street(), &police([5.0; 2]));
        let talk = vec![say(1, RADIO, b"one"), say(2, RADIO, b"two")];
        let log = script(&mut rig, "red", vec![vec![listen(1, &[1.0])], talk]);
        (rig, log)
    };
    let ((mut unbroken, expected), (mut resumed, found)) = (rig(), rig());
    let mut kernel = unbroken.start().unwrap();
    play(&mut kernel, 2).unwrap();
    let checkpoint = kernel.checkpoint().unwrap();
    play(&mut kernel, 2).unwrap();
    let mut restored = Kernel::start(&mut resumed.hub, &resumed.scene, Some(&checkpoint)).unwrap();
    play(&mut restored, 2).unwrap();
    let found = found.take();
    assert_eq!(senders(&found[0])[0], [1, 2]);
    assert_eq!(found, expected.take()[2..]);
}
