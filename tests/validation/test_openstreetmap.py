"""People walk from the buildings of an imported town to its refuges."""

import json
import re
from pathlib import Path

import pytest

from binary import rescuesim, simulate

NO_QUAKE = ("--set", "quake=[]")


def without_exits(scenario: Path) -> Path:
    scenario.write_text(re.sub(r"\[\[exit\]\]\n(.+\n)+", "", scenario.read_text()))
    return scenario


def town(span: str) -> str:
    """A school and a house on either side of a river, with one way across. A step is 11 m."""
    ways = [
        ([(0, -9), (0, -3)], "highway=residential"),
        ([(0, -3), (0, 3)], f"highway=residential {span}"),
        ([(0, 3), (0, 9)], "highway=residential"),
        ([(-99, 0), (99, 0)], "waterway=river"),
        ([(1, 6), (3, 6), (3, 8), (1, 8), (1, 6)], "building=school"),
        ([(1, -8), (3, -8), (3, -6), (1, -6), (1, -8)], "building=apartments"),
    ]
    points = sorted({point for line, _ in ways for point in line})
    lines = [f"<node id='{n}' lon='{x}e-4' lat='{y}e-4'/>" for n, (x, y) in enumerate(points)]
    for number, (line, tags) in enumerate(ways):
        nodes = "".join(f"<nd ref='{points.index(point)}'/>" for point in line)
        pairs = "".join("<tag k='{}' v='{}'/>".format(*tag.split("=")) for tag in tags.split())
        lines.append(f"<way id='{number}'>{nodes}{pairs}</way>")
    return f"<osm>{''.join(lines)}</osm>"


@pytest.mark.parametrize(("span", "level"), [("bridge=yes", 1), ("tunnel=yes", -1)])
def test_people_cross_a_river_to_the_only_refuge(tmp_path: Path, span: str, level: int) -> None:
    (tmp_path / "town.osm").write_text(town(span))
    rescuesim("import", tmp_path / "town.osm", "--out", tmp_path)
    features = json.loads((tmp_path / "map.geojson").read_text())["features"]
    assert {feature["properties"].get("level", 0) for feature in features} == {0, level}
    scenario = without_exits(tmp_path / "scenario.toml")
    assert scenario.read_text().count("beds =") == 1
    run = simulate(scenario, tmp_path / "run", *NO_QUAKE)
    assert run.summary["people"]["total"] >= 10 and run.left_behind == 0


def test_everybody_in_berlin_reaches_the_refuge(reference: Path, tmp_path: Path) -> None:
    rescuesim("import", reference / "data/scenes/osm/berlin_neukoelln.osm", "--out", tmp_path)
    few = ["--set", "group.0.count=150", "--set", "group.1.count=50"]
    run = simulate(without_exits(tmp_path / "scenario.toml"), tmp_path / "run", *few, *NO_QUAKE)
    assert run.summary["people"]["total"] == 200 and run.left_behind == 0
