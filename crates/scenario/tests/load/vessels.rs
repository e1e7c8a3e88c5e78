//! Releases, tanks and pipes that cannot be.

use crate::{HALL, assert_refused, load, try_load};

const TANK: &str = "[[tank]]\nsubstance = 'chlorine'\nat = [5, 5, 0]\nvolume = 1\nmass = 900\n";
const PIPE: &str =
    "[[pipe]]\nsubstance = 'methane'\nat = [5, 5, 0]\ndiameter = 0.1\npressure = 3e5\n";
const RELEASE: &str = "[[release]]\nsubstance = 'ammonia'\nat = [5, 5, 0]\nmass = 9\n";

#[test]
fn a_faulty_source_is_refused_with_its_line() {
    let with = |source: &str, line: &str| format!("{source}{line}\n");
    for (source, line, problem, remedy) in [
        (TANK.replace("chlorine", "clorine"), 7, "no substance `clorine`", "mean `chlorine`?"),
        (PIPE.replace("methane", "metane"), 7, "no substance", "mean `methane`?"),
        (RELEASE.replace("ammonia", "amonia"), 7, "no substance", "mean `ammonia`?"),
        (TANK.replace("chlorine", "soot"), 7, "no gas", "[[release]]"),
        (with(TANK, "discharge_coefficient = 1.2"), 11, "out of range", "0.01 to 1"),
        (with(PIPE, "discharge_coefficient = 10"), 11, "out of range", "0.01 to 1"),
        (TANK.replace("900", "-900"), 10, "out of range", "kg"),
        (RELEASE.replace("9", "-9"), 9, "out of range", "kg"),
        (TANK.replace("[5, 5", "[50, 5"), 8, "tank at (50, 5) is off the map", "move it"),
        (PIPE.replace("[5, 5", "[5, -1"), 8, "off the map", "move it"),
        (RELEASE.replace("[5, 5", "[5, 11"), 8, "off the map", "move it"),
        (with(PIPE, "valve = [-3, 5, 0]"), 11, "valve at", "move it"),
        (TANK.replace("900", "1500"), 10, "at most 1409 kg", "larger `volume`"),
        (TANK.replace("chlorine", "methane"), 10, "would be a gas", "lower `temperature`"),
        (TANK.replace("mass = 900", "pressure = 1e6"), 10, "is liquid above", "`mass`"),
        (with(TANK, "pressure = 2e5"), 11, "alone is at", "leave `pressure` out"),
        (PIPE.replace("3e5", "3"), 10, "pressure of the air", "absolute"),
        (TANK.replace("volume = 1\n", ""), 6, "no `volume`", "m3"),
        (with(PIPE, "mass = 5"), 11, "a pipe has no `mass`", "remove"),
        (with(PIPE, "hole = 0.2"), 11, "out of range", "to 0.1 m"),
        (with(TANK, "hole_height = 2"), 11, "out of range", "from 0 to 1.08"),
        (with(TANK, "name = 'chlorine'"), 11, "already", "another name"),
        ("[[substance]]\nname = 'clorine'".into(), 6, "no molar mass", "mean `chlorine`?"),
    ] {
        let loaded = try_load(&format!("{HALL}{source}"), &[], &[]);
        assert_refused(loaded, &format!("scene.toml:{line}:"), problem, remedy);
    }
}

#[test]
fn a_tank_that_nothing_can_break_is_remarked_on() {
    let notes = |set| load(&format!("{HALL}{TANK}"), &[], set).notes;
    assert!(notes(&[])[0].contains("`tank-1` will stay whole"));
    assert!(notes(&["tank.0.breaks=5s"]).is_empty());
}
