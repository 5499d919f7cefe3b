"""Calc on a virtual screen, worked with real clicks and keys."""

import os
import shutil
import subprocess
from contextlib import contextmanager

from tests.hosts.calc.office import Office, until

MISSING = [name for name in ("soffice", "Xvfb", "xdotool") if not shutil.which(name)]
WIDTH, HEIGHT = 1180, 760
_FIND_BUTTON = """
def search(node, depth):
    about = node.AccessibleContext
    if about.AccessibleName == label and about.AccessibleRole == 44:  # a push button
        corner, size = about.LocationOnScreen, about.Size
        return corner.X + size.Width // 2, corner.Y + size.Height // 2
    count = about.AccessibleChildCount if depth else 0
    children = (about.getAccessibleChild(n) for n in range(count if count < 100 else 0))
    return next(filter(None, (search(child, depth - 1) for child in children if child)), None)
toolbar = "private:resource/toolbar/addon_org.neurosheet.calc"
element = doc.CurrentController.Frame.LayoutManager.getElement(toolbar)
result = element and search(element.RealInterface, 2)
"""


class Screen:
    def __init__(self, office, display):
        self.office, self.display = office, display

    def open(self, path):
        self.office.open(path)
        window = "doc.CurrentController.Frame.ContainerWindow"
        self.office.run(f"{window}.setPosSize(0, 0, {WIDTH}, {HEIGHT}, 15)")
        until(lambda: self.office.run(_FIND_BUTTON, label="Train"))
        self.xdotool("mousemove", WIDTH // 2, HEIGHT // 2)
        self.focus(path.name)

    def focus(self, title):
        """There is no window manager to do it, and Calc takes a moment to notice."""
        self.xdotool("search", "--sync", "--onlyvisible", "--name", title, "windowfocus")
        self.xdotool("sleep", 0.3)

    def click(self, label):
        self.xdotool("mousemove", *self.office.run(_FIND_BUTTON, label=label), "click", 1)

    def xdotool(self, *words):
        environment = os.environ | {"DISPLAY": self.display}
        subprocess.run(["xdotool", *map(str, words)], env=environment, check=True, timeout=20)


@contextmanager
def calc_on_screen(folder, **options):
    words = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
        try:
            display = f":{server.stdout.readline().strip()}"
            with Office(folder, display=display, **options) as office:
                yield Screen(office, display)
        finally:
            server.terminate()
