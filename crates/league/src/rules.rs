//! The league's rules as values of our own settings.

use crate::keys::{Keys, Result};
use crate::translation::{self, Link, Unit};
use crate::{Config, ConfigError, Stock, ignored};
use rescuesim_settings::*;
use serde_json::{Value, json};

pub const CYCLE_S: f64 = 60.0;
/// The league starts without those who are late, whereas we give up. Java teams are slow to join.
const LEAST_JOIN_DEADLINE_S: f64 = 900.0;

#[derive(Clone, Debug, PartialEq)]
pub struct LeagueRules {
    pub settings: Settings,
    pub stock: Stock,
    /// The config's keys that have no effect, in words.
    pub ignored: Option<String>,
}

impl LeagueRules {
    /// What the config leaves out has the league's default or else the test map's value.
    pub fn new(config: Option<&Config>) -> std::result::Result<Self, ConfigError> {
        let empty = Config::default();
        let mut keys = Keys::new(config.unwrap_or(&empty));
        let mut settings = test_map();
        read_run(&mut keys, &mut settings)?;
        let mut links = translation::links();
        read_channels(&mut keys, &mut settings.channels, &mut links)?;
        let mut settings = translate(&mut keys, &settings, &links)?;
        settings.check().map_err(|fault| blame(&keys, &links, fault))?;

        let kernel = &mut settings.kernel;
        // Civilians are agents in the league, and are not heard at first either.
        settings.crowd.delay = Seconds(f64::from(kernel.first_command_cycle.max(1) - 1) * CYCLE_S);
        kernel.join_deadline.0 = kernel.join_deadline.0.max(LEAST_JOIN_DEADLINE_S);
        kernel.turn_deadline.0 = kernel.turn_deadline.0.max(2.0 * kernel.think_time.0);
        let stock = Stock::read(&mut keys, config.is_none())?;
        Ok(Self { settings, stock, ignored: ignored::describe(&keys) })
    }
}

/// Where the league's test map, or the league's code, differs from our defaults.
fn test_map() -> Settings {
    let mut settings = Settings {
        rules: Rules::League,
        seed: 1023,
        cycle: Seconds(CYCLE_S),
        duration: Seconds(300.0 * CYCLE_S),
        quakes: vec![Quake::default()],
        pheromones: Vec::new(),
        ..Settings::default()
    };
    // The league's fires move in whole cycles, and a match has hours of them.
    settings.air.even_smoke = true;
    let Settings { kernel, crowd, collapse, health, burning, channels, .. } = &mut settings;
    (kernel.first_command_cycle, kernel.subscriptions) = (3, 1);
    (crowd.speed, crowd.speed_spread) = (0.2, 0.01);
    (crowd.agent_speed, crowd.agent_speed_spread) = (0.7, 0.143);
    (crowd.substep, crowd.path, crowd.variation) = (Seconds(0.5), PathMethod::Funnel, 0.0);
    crowd.response = Response::None;
    // Nobody is crushed in the league, however many start on one spot.
    crowd.crush_pressure = 1e6;
    (collapse.floor_height, collapse.delay) = (7.0, Seconds(CYCLE_S));
    collapse.falls = false;
    health.disabling_damage = 1.0;
    burning.ignitions = 1e-6 / CYCLE_S;

    let noise = |failure, dropout| Noise { failure, dropout, flip: 0.0 };
    let (input, output) = (noise(0.1, 0.0), noise(0.0, 0.05));
    *channels = vec![ChannelSettings { input, output, ..quiet(ChannelKind::Radio) }; 4];
    channels[0] = ChannelSettings { input: noise(0.0, 0.1), ..quiet(ChannelKind::Voice) };
    settings
}

fn quiet(kind: ChannelKind) -> ChannelSettings {
    ChannelSettings { kind, bandwidth: 1024, ..ChannelSettings::default() }
}

fn read_run(keys: &mut Keys, settings: &mut Settings) -> Result<()> {
    let seed = keys.parsed("random.seed", "a whole number", |text| text.parse::<i64>().ok())?;
    settings.seed = seed.map_or(settings.seed, |seed| (seed & i64::MAX) as u64);
    let function = keys.text("score.function")?;
    match function.as_ref().and_then(|class| class.rsplit('.').next()) {
        None | Some("RSL21ScoreFunction") => {}
        Some("LegacyScoreFunction") => settings.score = Score::Legacy,
        Some(_) => _ = keys.used.remove("score.function"),
    }
    Ok(())
}

fn read_channels(
    keys: &mut Keys,
    channels: &mut Vec<ChannelSettings>,
    links: &mut Vec<Link>,
) -> Result<()> {
    let count_key = "comms.channels.count";
    let count = keys.whole(count_key, 0..=MAX_CHANNELS as u32)?;
    if let Some(count) = count {
        *channels = vec![quiet(ChannelKind::Radio); count as usize];
    }
    for (number, channel) in channels.iter_mut().enumerate() {
        let key = format!("comms.channels.{number}.type");
        let kind = keys.parsed(&key, "voice or radio", |text| match text {
            "voice" => Some(ChannelKind::Voice),
            "radio" => Some(ChannelKind::Radio),
            _ => None,
        })?;
        if kind.is_none() && count.is_some() {
            let remedy = format!("add `{key}: radio` or `voice`, or lower the count");
            return Err(keys.refuse(count_key, format!("channel {number} has no type"), remedy));
        }
        channel.kind = kind.unwrap_or(channel.kind);
        links.extend(translation::channel_links(number));
    }
    Ok(())
}

fn translate(keys: &mut Keys, settings: &Settings, links: &[Link]) -> Result<Settings> {
    let mut tree = json!(settings);
    for link in links {
        if let Some(value) = read_value(keys, link)? {
            let slot = tree.pointer_mut(&format!("/{}", link.ours.replace('.', "/")));
            *slot.expect("every link ends at a setting") = value;
        }
    }
    Ok(serde_json::from_value(tree).expect("every link's unit suits its setting"))
}

fn read_value(keys: &mut Keys, Link { theirs: key, unit, .. }: &Link) -> Result<Option<Value>> {
    Ok(match unit {
        Unit::Count => keys.count(key)?.map(Value::from),
        Unit::Flag => keys.flag(key)?.map(Value::from),
        Unit::Plain => keys.number(key)?.map(Value::from),
        Unit::Millimetres => keys.number(key)?.map(|mm| json!(mm / 1000.0)),
        Unit::PerCycle => keys.number(key)?.map(|rate| json!(rate / CYCLE_S)),
        Unit::Milliseconds => keys.count(key)?.map(|ms| json!(Seconds(f64::from(ms) / 1000.0))),
        Unit::Cycles => keys.count(key)?.map(|count| json!(Seconds(f64::from(count) * CYCLE_S))),
        Unit::Noise => {
            let odds = keys.number(key)?;
            let is_used = keys.flag(&format!("{}use", key.trim_end_matches('p')))?;
            is_used.map(|is_used| json!(odds.filter(|_| is_used).unwrap_or(0.0)))
        }
    })
}

/// Points at the line that gave the faulty value, or else at one that gave part of the same list.
fn blame(keys: &Keys, links: &[Link], fault: Fault) -> ConfigError {
    let given = links.iter().rev().filter(|link| keys.used.contains(link.theirs.as_str()));
    let list = fault.key.rsplit_once('.').map_or(&*fault.key, |(list, _)| list);
    let within = |start: &str| given.clone().find(|link| link.ours.starts_with(start));
    let exact = given.clone().find(|link| link.ours == fault.key);
    let key = exact.or(within(&fault.key)).or(within(list)).map_or("", |link| &link.theirs);
    let problem = format!("`{key}` does not fit: in rescuesim's terms {}", fault.problem);
    keys.refuse(key, problem, fault.remedy)
}
