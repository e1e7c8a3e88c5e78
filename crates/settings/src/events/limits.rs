//! What is refused of doors, falling objects and spaces that cave in, even without a map.

use super::{DOOR_THICKNESS_M, Turn};
use crate::*;
use glam::DVec2;

const MAX_DOORS: usize = 10_000;
/// Of all doors together.
const MAX_SHUTTINGS: usize = 100_000;
const MAX_FALLS: usize = 10_000;
const MAX_EXTRUSIONS: usize = 100;

pub(crate) fn check(Settings { doors, falling, extrusions, .. }: &Settings) -> Result<(), Fault> {
    check_count("door", doors.len(), MAX_DOORS)?;
    let shuttings = doors.iter().map(|door| door.shuts.len()).sum();
    check_total("door", shuttings, MAX_SHUTTINGS, "times at which doors shut")?;
    let falls = falling.iter().map(|entry| entry.count as usize).sum();
    check_total("falling", falls, MAX_FALLS, "falling objects")?;
    check_count("extrusion", extrusions.len(), MAX_EXTRUSIONS)?;
    doors.iter().enumerate().try_for_each(check_door)?;
    falling.iter().enumerate().try_for_each(check_falling)?;
    extrusions.iter().enumerate().try_for_each(check_extrusion)
}

fn check_total(key: &str, count: usize, most: usize, things: &str) -> Result<(), Fault> {
    let problem = format!("the scenario has {count} {things}");
    if count > most {
        Err(Fault::new(key, problem, format!("give at most {most}")))
    } else {
        Ok(())
    }
}

fn check_door((index, door): (usize, &TimedDoor)) -> Result<(), Fault> {
    let width_m = DVec2::from(door.from.0).distance(door.to.0.into());
    if !(DOOR_THICKNESS_M..=1000.0).contains(&width_m) {
        let remedy = format!("put `from` and `to` {DOOR_THICKNESS_M} to 1000 m apart");
        let problem = format!("this door is {width_m} m wide");
        return Err(Fault::new(format!("door.{index}.to"), problem, remedy));
    }
    let (turns, key) =
        (door.turns(), |turn: &Turn| format!("door.{index}.{}.{}", turn.list, turn.index));
    turns.iter().try_for_each(|turn| check_time(key(turn), Some(Seconds(turn.time_s)), 0.0))?;
    for (first, next) in turns.iter().zip(turns.iter().skip(1)) {
        let (verb, first_s, next_s) = (first.list, first.time_s, next.time_s);
        if verb == next.list || first_s == next_s {
            let problem =
                format!("this door {verb} at {first_s} s, and next {} at {next_s} s", next.list);
            let remedy = "let `shuts` and `opens` take turns, each at a time of its own";
            return Err(Fault::new(key(next), problem, remedy));
        }
    }
    if door.spells_s().is_empty() {
        let remedy = "add a time, as in shuts = [\"10s\"], or remove the door";
        return Err(Fault::new(format!("door.{index}"), "this door is never shut", remedy));
    }
    Ok(())
}

fn check_falling((index, falling): (usize, &FallingObject)) -> Result<(), Fault> {
    let key = |name: &str| format!("falling.{index}.{name}");
    let FallingObject { at, area, level, drop, count, start, until, size, harm } = falling;
    let refuse = |name, problem: &str, remedy: &str| Err(Fault::new(key(name), problem, remedy));
    let one_place = "give at = [x, y, height] for one place, or `area` for random ones";
    let of_area = [("area", area.is_some()), ("level", level.is_some()), ("drop", drop.is_some())];
    if let Some((name, _)) = of_area.into_iter().find(|&(_, is_given)| is_given && at.is_some()) {
        return refuse(name, &format!("`{name}` does nothing beside `at`"), one_place);
    } else if at.is_none() && area.is_none() {
        return refuse("at", "this falling object has no place", one_place);
    } else if at.is_some() && *count > 1 && until.is_none() {
        let remedy = "add `until` for random times, or give `area` in place of `at`";
        return refuse("count", "these objects all fall at one place and time", remedy);
    } else if size.len() != 3 {
        let remedy = "give [along x, along y, height] in metres";
        return refuse("size", &format!("`size` has {} numbers", size.len()), remedy);
    }
    Fault::unless_within(key("count"), (*count).into(), 1.0..=MAX_FALLS as f64, "")?;
    check_time(key("start"), Some(*start), 0.0)?;
    check_time(key("until"), *until, start.0)?;
    check_each(key("size"), size, 0.01..=100.0, "m")?;
    check_given(key("at.2"), at.map(|at| at.0[2]), -1000.0..=1000.0, "m")?;
    check_given(key("drop"), *drop, 0.1..=1000.0, "m")?;
    check_given(key("harm"), *harm, 0.0..=1e6, "hit points")
}

fn check_extrusion((index, extrusion): (usize, &Extrusion)) -> Result<(), Fault> {
    let key = |name: &str| format!("extrusion.{index}.{name}");
    if extrusion.direction.is_some() && extrusion.heading() == DVec2::ZERO {
        let remedy = "give a way such as [1, 0], or leave it out for a circle that grows";
        return Err(Fault::new(key("direction"), "`direction` points nowhere", remedy));
    }
    Fault::unless_within(key("speed"), extrusion.speed, 0.001..=100.0, "m/s")?;
    check_time(key("start"), Some(extrusion.start), 0.0)?;
    check_time(key("duration"), extrusion.duration, 0.01)
}
