#!/usr/bin/python3
"""A window whose tabs hold an empty box, a canvas, a calendar, which draws its days itself, a long list and a wide table."""
import os

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk


def ask(_: Gtk.Button) -> None:
    made = Gtk.Dialog(title="Settings", transient_for=window, modal=True)
    made.add_button("Done", Gtk.ResponseType.OK)
    made.connect("response", lambda *_: made.destroy())
    made.show_all()


def turn(_: Gtk.Button) -> None:
    os.execvp("zenity", ["zenity", "--error", "--text=Error"])


window, tabs, column, rows = Gtk.Window(title="Panes"), Gtk.Notebook(), Gtk.VBox(), Gtk.ListStore(str)
for number in range(300):
    rows.append([f"Row {number}"])
listing, scroller = Gtk.TreeView(model=rows), Gtk.ScrolledWindow()
listing.append_column(Gtk.TreeViewColumn("Name", Gtk.CellRendererText(), text=0))
scroller.add(listing)
cells, wide = Gtk.ListStore(str), Gtk.ScrolledWindow()
cells.append(["x"])
wide.add(Gtk.TreeView(model=cells))
for number in range(70):
    wide.get_child().append_column(Gtk.TreeViewColumn(f"c{number}", Gtk.CellRendererText(), text=0))
for title, pane in {"Empty": Gtk.Box(), "Canvas": Gtk.DrawingArea(), "Calendar": Gtk.Calendar(), "List": scroller, "Wide": wide}.items():
    tabs.append_page(pane, Gtk.Label(label=title))
column.add(tabs)
for label, action in {"Ask": ask, "Turn": turn}.items():
    button = Gtk.Button(label=label)
    button.connect("clicked", action)
    column.add(button)
window.add(column)
window.show_all()
Gtk.main()
