#!/usr/bin/python3
"""Prints where on the screen the middle of a control is: where.py ROLE NAME [N]."""
import sys

import gi

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi  # noqa: E402


def showing(node):
    for child in map(node.get_child_at_index, range(node.get_child_count())):
        if child.get_state_set().contains(Atspi.StateType.SHOWING):
            yield child
        yield from showing(child)


role, name, *nth = sys.argv[1:]
boxes = [n.get_extents(Atspi.CoordType.SCREEN) for n in showing(Atspi.get_desktop(0)) if role in n.get_role_name() and name in ("", n.get_name())]
box = sorted(boxes, key=lambda b: b.y)[int(nth[0]) if nth else 0]
print(box.x + box.width // 2, box.y + box.height // 2)
