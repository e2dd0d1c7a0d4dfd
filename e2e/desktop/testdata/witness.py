#!/usr/bin/python3
"""Prints what the programs on this desktop hold, as libatspi sees it: "role: name, value and states" a line."""
import gi

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi  # noqa: E402


def visit(node):
    states, role = node.get_state_set(), node.get_role_name()
    if role not in ("application", "scroll bar") and not states.contains(Atspi.StateType.SHOWING):
        return
    facts = [node.get_name()]
    if role == "text":
        facts.append(Atspi.Text.get_text(node, 0, 40))
    if role in ("slider", "spin button"):
        facts.append(f"{Atspi.Value.get_current_value(node):g}")
    if role == "scroll bar":
        facts.append("moved" if Atspi.Value.get_current_value(node) > 100 else "")
    facts += [state.value_nick for state in (Atspi.StateType.CHECKED, Atspi.StateType.SELECTED) if states.contains(state)]
    print(f"{role}: {' '.join(fact for fact in facts if fact)}")
    visit_children(node)


def visit_children(node):
    for index in range(node.get_child_count()):
        visit(node.get_child_at_index(index))


visit_children(Atspi.get_desktop(0))
