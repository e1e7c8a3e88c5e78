"""The viewer in Chromium, used as a person would, and judged by what is on the screen."""

import re
import subprocess
import time
from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

import yard
from binary import BINARY, Run
from browser import CHROMIUM, PHONE, Tab, chromium, serving
from yard import FAR, NEAR, OFFICER, WALKER

SMALL_LAPTOP = (1100, 620)
PACED = ["--contest", "--set", "kernel.think_time=50ms", "--set", "duration=2h"]
ABOVE = "view=above"
BARE = f"{ABOVE}&layers="
UNHURT, YELLOW, MAGENTA = (0x56, 0xB4, 0xE9), (0xFD, 0xE7, 0x25), (0xFF, 0x00, 0xFF)

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def recording(protocol, tmp_path_factory):
    return yard.record(tmp_path_factory.mktemp("yard"))


@pytest.fixture(scope="module")
def url(recording):
    with serving("view", recording) as url:
        yield url


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def tab(browser, request):
    tab = Tab(browser, getattr(request, "param", SMALL_LAPTOP))
    yield tab
    tab.page.close()
    assert tab.errors == []


def place(tab, id, table="bodies"):
    """In the page's pixels."""
    tab.settle()
    spot = tab.ask(f"viewer.scene.locate({{ table: '{table}', id: {id} }})")
    canvas = tab.page.locator("canvas").bounding_box()
    return np.array([canvas["x"] + spot["x"], canvas["y"] + spot["y"]])


def surveyed(tab):
    """Gives the pixel of a point on the map, from above, by two bodies that never move."""
    near, far = place(tab, NEAR), place(tab, FAR)
    return lambda *point: near + (far - near) * (np.array(point) - [28, 26]) / [47, 26]


def patch(picture, pixel, reach=5):
    x, y = pixel.round().astype(int)
    return np.asarray(picture, int)[y - reach : y + reach + 1, x - reach : x + reach + 1]


def shows(picture, pixel, colour):
    """Allows for shading."""
    return bool((np.abs(patch(picture, pixel) - colour).max(axis=2) < 50).any())


def differ(one, other, pixel):
    return np.abs(patch(one, pixel) - patch(other, pixel)).mean() > 10


def button(tab, name):
    return tab.page.get_by_role("button", name=name, exact=True)


def panel(tab, name):
    tab.page.get_by_role("tab", name=name).click()
    return tab.page.get_by_role("tabpanel", name=name)


def expect_cycle(tab, cycle):
    expect(tab.page.get_by_label("Timeline")).to_have_value(str(cycle))


def test_seeking_moves_the_walker_and_the_tally(tab, url, recording):
    tab.open(f"{url}#t=1&{BARE}")
    start, before = place(tab, WALKER), tab.screenshot()
    tab.page.get_by_label("Timeline").fill("20")
    later, after = place(tab, WALKER), tab.screenshot()
    assert later == pytest.approx(surveyed(tab)(80, 30), abs=12)
    assert shows(before, start, UNHURT) and not shows(before, later, UNHURT)
    assert shows(after, later, UNHURT) and not shows(after, start, UNHURT)

    tab.page.keyboard.press(".")
    expect(tab.page.locator("#clock")).to_contain_text("0:21 of 1:00")
    button(tab, "Step back").click()
    expect_cycle(tab, 20)

    assert Run(recording).summary["people"]["evacuated"] == 1
    expect(tab.page.locator("#scoreboard")).to_contain_text("Alive3Evacuated0")
    chart = tab.page.get_by_role("img", name="Evacuation: from 0 to 1")
    chart.click(position={"x": chart.bounding_box()["width"] - 8, "y": 30})
    expect(tab.page.locator("#scoreboard")).to_contain_text("Alive3Evacuated1")


def test_a_replay_plays_by_itself_and_stops_at_its_end(tab, url):
    tab.open(url)
    expect(tab.page.get_by_label("Timeline")).not_to_have_value("0")
    tab.page.get_by_label("Speed").select_option("20")
    expect_cycle(tab, 60)
    expect(button(tab, "Play")).to_be_visible()


def test_layers_are_switched_off_and_a_strangers_data_colours_the_scene(tab, url):
    tab.open(f"{url}#t=30&{ABOVE}")
    at, first = surveyed(tab), tab.screenshot()
    cloud, moss, legends = at(70, 6), at(40, 40), tab.page.locator("#legends")
    expect(legends).to_contain_text(re.compile("chlorine.*mg/m³", re.IGNORECASE))
    expect(legends).to_contain_text(yard.UNIT)

    display = panel(tab, "Display")
    display.get_by_label(re.compile("^Chlorine")).uncheck()
    second = tab.screenshot()
    assert differ(first, second, cloud) and not differ(first, second, moss)
    display.get_by_label("Moss").uncheck()
    third = tab.screenshot()
    assert differ(second, third, moss) and not differ(second, third, cloud)

    display.get_by_label("Colour by").select_option(label="Luck (clover)")
    expect(legends).to_contain_text("clover")
    coloured = tab.screenshot()
    assert shows(coloured, place(tab, FAR), YELLOW)
    assert not shows(coloured, place(tab, NEAR), YELLOW)


def test_a_click_inspects_a_body_a_building_and_the_ground(tab, url):
    tab.open(f"{url}#t=30&{ABOVE}")
    inspector, at = tab.page.get_by_role("tabpanel", name="Inspect"), surveyed(tab)
    tab.page.mouse.click(*place(tab, FAR))
    expect(inspector).to_contain_text(f"Civilian {FAR}")
    expect(inspector).to_contain_text("Luck10 clover")
    tab.page.mouse.click(*at(15, 50))
    expect(inspector).to_contain_text("Building 7")
    expect(inspector).to_contain_text("280 m²")
    tab.page.mouse.click(*at(40, 40))
    expect(inspector).to_contain_text(f"Moss3 {yard.UNIT}")


def test_an_agent_shows_only_what_it_perceived_with_its_commands_and_notes(tab, url):
    tab.open(f"{url}#t=10&{BARE}")
    near, far, line = place(tab, NEAR), place(tab, FAR), surveyed(tab)(15, 8)
    everything = tab.screenshot()
    assert shows(everything, far, UNHURT) and not shows(everything, line, MAGENTA)

    tab.page.mouse.click(*place(tab, OFFICER))
    agents = tab.page.get_by_role("tabpanel", name="Agents")
    expect(agents).to_contain_text(re.compile("refusedrescue.*police"))
    expect(agents).to_contain_text("Bodies1 in sight")
    perceived = tab.screenshot()
    assert shows(perceived, near, UNHURT) and not shows(perceived, far, UNHURT)
    assert shows(perceived, line, MAGENTA)

    button(tab, "Show all").click()
    assert shows(tab.screenshot(), far, UNHURT)


def test_names_and_notes_stay_text(tab, url):
    tab.open(f"{url}#t=10&{ABOVE}")
    expect(tab.page.get_by_role("heading", level=1)).to_have_text(yard.NAME)
    expect(tab.page.locator("#labels")).to_contain_text(yard.EXIT)
    agents = panel(tab, "Agents")
    agents.get_by_label("See the world as").select_option(label=f"Police {OFFICER}")
    expect(agents).to_contain_text(yard.NOTE)
    expect(agents).to_contain_text(yard.SAID)
    expect(tab.page.locator("#labels")).to_contain_text(yard.NOTE)
    expect(tab.page.locator("body :is(script, i, u, img[src=x]), #labels b")).to_have_count(0)


def test_the_address_brings_the_same_picture_back(tab, url):
    tab.open(f"{url}#t=5")
    tab.page.get_by_label("Timeline").fill("25")
    panel(tab, "Display").get_by_label("Moss").uncheck()
    tab.page.get_by_label("Floor").select_option("0")
    tab.page.mouse.click(*place(tab, NEAR))
    button(tab, "Zoom in").click()
    expect(tab.page).to_have_url(re.compile(f"t=25&camera=.*floor=0.*select=bodies:{NEAR}"))
    before = np.asarray(tab.screenshot(), int)

    tab.page.reload()
    expect(tab.page.get_by_role("heading", name=f"Civilian {NEAR}")).to_be_visible()
    changed = np.abs(np.asarray(tab.screenshot(), int) - before).max(axis=2) > 30
    assert changed.mean() < 0.005


def test_a_garbled_address_is_passed_over(tab, url):
    tab.open(f"{url}#t=1e9&camera=1,x&select=no:1&agent=3&floor=9&colour=a.b&layers=z&speed=-1")
    expect_cycle(tab, 60)
    assert shows(tab.screenshot(), place(tab, NEAR), UNHURT)
    expect(tab.page.get_by_role("alert")).to_be_empty()


@pytest.mark.parametrize("tab", [PHONE], indirect=True)
def test_a_phone_shows_the_key_and_taps_inspect(tab, url):
    tab.open(f"{url}#t=10")
    assert tab.page.evaluate("document.documentElement.scrollWidth") == PHONE[0]
    for part in ["#key summary", "#play", "#timeline", "#clock", "#scale", "#fit", "#scoreboard"]:
        expect(tab.page.locator(part)).to_be_in_viewport(ratio=1)
    tab.page.touchscreen.tap(*place(tab, FAR))
    expect(tab.page.get_by_role("heading", name=f"Civilian {FAR}")).to_be_in_viewport()


def test_a_live_run_is_held_stepped_and_followed(tab, tmp_path):
    options = ["--view", "--hold", "--out", tmp_path / "run", *PACED]
    with serving("run", yard.write(tmp_path), *options) as url:
        tab.open(f"{url}#{BARE}")
        state, start = tab.page.get_by_role("status"), place(tab, WALKER)
        expect(state).to_have_text("Live, held")
        assert shows(tab.screenshot(), start, UNHURT)
        for cycle in [1, 2]:
            button(tab, "Step forward").click()
            expect_cycle(tab, cycle)
        assert tab.ask("viewer.course.last") == 2

        button(tab, "Newest").click()
        expect(state).to_have_text("Live")
        expect(tab.page.locator("#scoreboard")).to_contain_text("Evacuated1")
        button(tab, "Pause").click()
        expect(state).to_have_text("Live, held")
        assert not shows(tab.screenshot(), start, UNHURT)
        # The cycle under way runs to its end.
        tab.page.wait_for_timeout(500)
        held_at = tab.ask("viewer.course.last")
        tab.page.wait_for_timeout(1000)
        assert tab.ask("viewer.course.last") == held_at

        # A tab that goes away takes its hold along.
        tab.page.reload()
        expect(state).to_have_text("Live")
        tab.page.goto("about:blank")


def test_a_recording_that_is_cut_off_plays_and_says_so(tab, tmp_path):
    file, sizes = tmp_path / "run/run.mcap", set()
    command = [BINARY, "run", yard.write(tmp_path), "--out", file.parent, "--in-process", *PACED]
    with subprocess.Popen(command) as run:
        while len(sizes) < 4 and run.poll() is None:
            sizes.add(file.exists() and file.stat().st_size)
            time.sleep(0.5)
        run.kill()
    with serving("view", file) as url:
        tab.open(f"{url}#t=7200&{BARE}")
        last = int(tab.page.get_by_label("Timeline").input_value())
        assert 0 < last < 7200
        expect(tab.page.get_by_role("status")).to_have_text("Cut off")
        expect(tab.page.get_by_role("alert")).to_contain_text(f"last whole cycle, {last}")
        assert shows(tab.screenshot(), place(tab, FAR), UNHURT)


def test_a_lost_server_is_reported_and_awaited(tab, recording):
    with serving("view", recording) as url:
        tab.open(f"{url}#t=10")
    button(tab, "Step forward").click()
    expect(tab.page.get_by_role("alert")).to_contain_text("connection to rescuesim is lost")
    with serving("view", recording, "--port", urlsplit(url).port):
        expect(tab.page.get_by_role("alert")).to_be_empty()
        expect_cycle(tab, 10)
        tab.settle()
        tab.page.goto("about:blank")
    tab.errors = [error for error in tab.errors if "net::ERR_" not in error]


def test_a_browser_without_webgl2_is_told_why(browser, url):
    without = browser.browser_type.launch(executable_path=CHROMIUM, args=["--disable-webgl2"])
    tab = Tab(without)
    tab.page.goto(url)
    expect(tab.page.get_by_role("alert")).to_contain_text("WebGL2")
    without.close()
    assert tab.errors == []


def test_motion_is_blended_when_nobody_reads_the_crowds_tracks(tab, tmp_path):
    # Without a gas the crowd registers `track`, and leaves it zero.
    scenario = tmp_path / "walk.toml"
    scenario.write_text("""
        duration = "10s"
        map.walkable = "POLYGON ((0 0, 30 0, 30 10, 0 10, 0 0))"
        exit = [{ name = "end", area = "POLYGON ((29 0, 30 0, 30 10, 29 10, 29 0))" }]
        group = [{ at = [[10, 5]] }]
    """)
    subprocess.run([BINARY, "run", scenario, "--out", tmp_path / "run"], check=True)
    with serving("view", tmp_path / "run") as url:
        tab.open(f"{url}#t=3&{ABOVE}")
        start = place(tab, 1)
        tab.ask("""import('./client.js').then(async ({ fetchFrame }) => {
            const wanted = { tables: { bodies: ['kind', 'group', 'status', 'position', 'track'] } };
            window.frames34 = [await fetchFrame(3, wanted), await fetchFrame(4, wanted)];
            viewer.scene.show(...frames34, 1);
        })""")
        end = place(tab, 1)
        tab.ask("viewer.scene.show(...frames34, 0.5)")
        assert end[0] - start[0] > 20
        assert place(tab, 1) == pytest.approx((start + end) / 2, abs=1)
        assert shows(tab.screenshot(), (start + end) / 2, UNHURT)
        tab.page.close()


def test_the_picture_comes_back_after_a_lost_webgl_context(tab, url):
    tab.open(f"{url}#t=20")
    before = tab.screenshot()
    tab.ask("""(async () => {
        const gl = document.querySelector('canvas').getContext('webgl2');
        const fault = gl.getExtension('WEBGL_lose_context');
        const told = (name) => new Promise((done) => viewer.scene.addEventListener(name, done));
        fault.loseContext();
        await told('lost');
        setTimeout(() => fault.restoreContext());
        await told('restored');
    })()""")
    # The browser rounds the corners of panels a shade differently when it paints them again.
    assert np.abs(np.asarray(tab.screenshot(), int) - np.asarray(before)).max() <= 2
