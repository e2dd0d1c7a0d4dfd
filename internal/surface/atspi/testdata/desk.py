#!/usr/bin/python3
"""The conformance suite's desk, in GTK 3. It tells what happens on standard output."""
import signal

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, GLib, Gtk  # noqa: E402


def tell(text):
    print(text, flush=True)


window = Gtk.Window(title="Desk")
window.connect("destroy", Gtk.main_quit)
page = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=8, margin=12)
form = Gtk.Grid(row_spacing=6, column_spacing=12)
name, city, secret = Gtk.Entry(), Gtk.Entry(), Gtk.Entry(visibility=False)
name.connect("activate", lambda _: tell("enter"))
size = Gtk.ComboBoxText()
for option in ("Small", "Medium", "Large"):
    size.append_text(option)
size.set_active(0)
volume = Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 10, 1)
volume.set_value(2)
for row, (caption, field) in enumerate({"Name": name, "City": city, "Secret": secret, "Size": size, "Volume": volume}.items()):
    label = Gtk.Label(label=caption, xalign=0)
    if field is not city:
        label.set_mnemonic_widget(field)
    form.attach(label, 0, row, 1, 1)
    form.attach(field, 1, row, 1, 1)
gift = Gtk.CheckButton(label="Gift wrap")
shown, arrived, buttons = Gtk.Label(), Gtk.Label(), Gtk.Box(spacing=4)
rings = 0


def button(label, clicked, into=buttons):
    made = Gtk.Button(label=label)
    made.connect("clicked", clicked)
    into.add(made)
    return made


def ring(_):
    global rings
    rings += 1
    tell("ring")
    shown.set_text(f"Rang {rings}")


def report(_):
    texts = [field.get_text() for field in (name, city, secret)]
    tell("|".join([*texts, str(gift.get_active()).lower(), size.get_active_text(), f"{volume.get_value():g}"]))


def ask(_):
    # run() waits inside the click's handler, as most programs' dialogs do.
    question = Gtk.Dialog(title="Question", transient_for=window, modal=True)
    question.add_button("Dismiss", Gtk.ResponseType.OK)
    question.run()
    tell("dismiss")
    question.destroy()


def pressed(_, event):
    if event.type == Gdk.EventType.DOUBLE_BUTTON_PRESS:
        tell("double")
    elif event.button == 3:
        tell("right")


button("Ring", ring)
button("Report", report)
button("Rename", lambda b: (tell("rename"), b.set_label("Renamed")))
button("Locked", lambda _: tell("locked")).set_sensitive(False)
button("Unseen", lambda _: tell("unseen")).set_no_show_all(True)
button("Later", lambda _: GLib.timeout_add(300, arrived.set_text, "Arrived"))
button("Ask", ask)
tile = button("Tile", lambda _: None)
tile.connect("button-press-event", pressed)
tile.connect("enter-notify-event", lambda *_: tell("hover"))

stock = Gtk.ListStore(str, str)
stock.append(["Bolts", "12"])
stock.append(["Nuts", "7"])
table = Gtk.TreeView(model=stock)
table.get_accessible().set_name("Stock")
for index, title in enumerate(("Item", "Count")):
    table.append_column(Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=index))

tall = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
button("Far", lambda _: tell("far"), tall).set_margin_top(1500)
pane = Gtk.ScrolledWindow(min_content_height=120)
pane.add(tall)
for part in (form, gift, buttons, shown, arrived, table, pane):
    page.add(part)
GLib.unix_signal_add(GLib.PRIORITY_DEFAULT, signal.SIGHUP, arrived.set_text, "Arrived")
window.add(page)
window.show_all()
Gtk.main()
