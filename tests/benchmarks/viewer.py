"""Times the viewer: the first picture of a match, a seek in it, and its script with a big crowd."""

import argparse
import random
import statistics
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Browser

sys.path.append(str(Path(__file__).parents[1] / "validation"))
from binary import BINARY, simulate
from browser import Tab, chromium, serving

CROWD = Path(__file__).parent / "scenarios/streets.toml"
Times = dict[str, float]

# The ms since `window.began` until the next picture has gone to the GPU, and until it is finished,
# which reading a pixel waits for. Without a GPU the second is much later.
DRAWN = """new Promise((resolve) => viewer.scene.addEventListener("drawn", function time() {
    if (viewer.player.isSeeking) return;
    viewer.scene.removeEventListener("drawn", time);
    const sent = performance.now() - began;
    const gl = document.querySelector("canvas").getContext("webgl2");
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    resolve({ finished: performance.now() - began, "sent to the GPU": sent });
}))"""


def first_picture(browser: Browser, url: str) -> Times:
    """From the start of navigation, in a tab with an empty cache."""
    tab = Tab(browser)
    tab.page.add_init_script(
        "window.began = 0; document.addEventListener('DOMContentLoaded', () => window.first = "
        f"import(new URL('main.js', location)).then(({{ viewer }}) => {DRAWN}))"
    )
    tab.page.goto(f"{url}#t=0")
    times: Times = tab.page.evaluate("window.first")
    tab.page.close()
    return times


def seeks(browser: Browser, url: str, count: int) -> list[Times]:
    tab = Tab(browser)
    tab.open(f"{url}#t=0")
    times = []
    for cycle in random.Random(1).sample(range(1, tab.ask("viewer.course.last")), count):
        seek = f"window.began = performance.now(), viewer.player.seek({cycle})"
        times.append(tab.ask(f"{seek}, {DRAWN}"))
        tab.settle()
    tab.page.close()
    return times


def work_in_a_frame(browser: Browser, url: str) -> Times:
    """Processor time while the run plays to its end, divided by the pictures that were drawn."""
    tab = Tab(browser)
    tab.open(f"{url}#t=0&speed=1")
    session = tab.page.context.new_cdp_session(tab.page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def so_far() -> dict[str, float]:
        metrics = session.send("Performance.getMetrics")["metrics"]
        pictures = tab.ask("viewer.scene.stats().pictures")
        return {it["name"]: it["value"] for it in metrics} | {"pictures": pictures}

    before = so_far()
    tab.page.get_by_role("button", name="Play").click()
    tab.ask("""new Promise((resolve) => viewer.player.addEventListener("change", () => {
        if (!viewer.player.isPlaying) resolve();
    }))""")
    spent = {name: value - before[name] for name, value in so_far().items()}
    tab.page.close()
    names = {"script": "ScriptDuration", "the whole thread": "TaskDuration"}
    return {label: 1000 * spent[name] / spent["pictures"] for label, name in names.items()}


def report(title: str, samples: list[Times], limit_ms: float) -> float:
    """Prints the medians, and returns the first as a share of its limit."""
    medians = {name: statistics.median(it[name] for it in samples) for name in samples[0]}
    judged = next(iter(medians))
    print(
        f"{title}: {', '.join(f'{name} {ms:.1f} ms' for name, ms in medians.items())}; "
        f"{judged} at worst {max(it[judged] for it in samples):.1f} ms, limit {limit_ms} ms"
    )
    return medians[judged] / limit_ms


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("match", type=Path, help="a scenario or a league map, such as Sakae")
    parser.add_argument("--binary", type=Path, default=BINARY)
    parser.add_argument("--people", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--target", type=float, default=1, help="the most for time over limit")
    given = parser.parse_args()
    binary, repeats = given.binary, given.repeats

    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        match = simulate(given.match, Path(scratch, "match"), binary=binary)
        options = ["--set", f"group.0.count={given.people}", "--set", f"duration={2 * repeats}s"]
        crowd = simulate(CROWD, Path(scratch, "crowd"), *options, binary=binary)
        firsts = []
        for _ in range(repeats):
            with serving("view", match.folder, binary=binary) as url:
                firsts.append(first_picture(browser, url))
        shares = [report("First picture", firsts, 1000)]
        with serving("view", match.folder, binary=binary) as url:
            shares.append(report("Seek", seeks(browser, url, 3 * repeats), 200))
        with serving("view", crowd.folder, binary=binary) as url:
            shares.append(report("A frame of the crowd", [work_in_a_frame(browser, url)], 8))
    sys.exit(int(max(shares) >= given.target))


if __name__ == "__main__":
    main()
