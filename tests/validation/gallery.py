"""Takes the pictures of the README and the docs or, with --all, those for checking by eye."""

import argparse
import tempfile
from dataclasses import dataclass
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser

from binary import BINARY, ROOT, rescuesim, simulate
from browser import LAPTOP, PHONE, Tab, chromium, serving

SMALL = (900, 506)
CHARTS_REDRAW_MS = 300


@dataclass
class Shot:
    name: str
    scenario: str
    fragment: str
    size: tuple[int, int] = LAPTOP
    saved_size: tuple[int, int] = SMALL


GALLERY = [
    Shot("town", "town", "t=90", saved_size=LAPTOP),
    Shot("agent", "match", "t=100&camera=96,75,0,210,12,46&select=bodies:2&agent=2"),
    Shot("tank", "tank", "t=200&view=above"),
    Shot("canteen", "canteen", "t=10"),
    Shot("mine", "mine", "t=22&camera=200,190,-10,330,20,32"),
    Shot("fishing", "fishing", "t=14&camera=58,36,-5,36,12,30"),
    Shot("stigmergy", "stigmergy", "t=1500&view=above&floor=0"),
]


def shoot(browser: Browser, url: str, size: tuple[int, int]) -> Image.Image:
    tab = Tab(browser, size)
    tab.open(url)
    tab.page.wait_for_timeout(CHARTS_REDRAW_MS)
    picture = tab.screenshot()
    tab.page.close()
    if tab.errors:
        raise SystemExit(f"{url}: {tab.errors}")
    return picture


def shoot_gallery(browser: Browser, binary: Path, scratch: Path, out: Path) -> None:
    for shot in GALLERY:
        run = simulate(Path(shot.scenario), scratch / shot.name, binary=binary)
        with serving("view", run.folder, binary=binary) as url:
            picture = shoot(browser, f"{url}#{shot.fragment}", shot.size)
        picture = picture.resize(shot.saved_size, Image.Resampling.LANCZOS)
        picture.save(out / f"{shot.name}.webp", quality=82, method=6)


def shoot_all(browser: Browser, binary: Path, scratch: Path, out: Path, files: list[Path]) -> None:
    for file in [*sorted((ROOT / "scenarios").glob("*.toml")), *files]:
        name = file.name.split(".")[0]
        scenario = file
        if file.suffix != ".toml":
            rescuesim("import", file, "--out", scratch / f"{name}-map", binary=binary)
            scenario = scratch / f"{name}-map/scenario.toml"
        run = simulate(scenario, scratch / name, binary=binary)
        time_s = run.summary["simulated_s"] / 4
        with serving("view", run.folder, binary=binary) as url:
            for screen, size in {"laptop": LAPTOP, "phone": PHONE}.items():
                shoot(browser, f"{url}#t={time_s}", size).save(out / f"{name}-{screen}.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=BINARY)
    parser.add_argument(
        "--all",
        type=Path,
        nargs="+",
        metavar=("FOLDER", "FILE"),
        help="shoot every bundled scenario, and these scenarios or files to import, a quarter of "
        "the way through, on a laptop and on a phone",
    )
    given = parser.parse_args()
    out = given.all[0] if given.all else ROOT / "docs/gallery"
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        if given.all:
            shoot_all(browser, given.binary, Path(scratch), out, given.all[1:])
        else:
            shoot_gallery(browser, given.binary, Path(scratch), out)
    print(f"The pictures are in {out}")


if __name__ == "__main__":
    main()
