#!/usr/bin/python3
"""A window whose controls are in a submenu, another tab and a closed section, under a tip of the day."""
import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk


def tell(text: str) -> None:
    print(text, flush=True)


def box(*parts: Gtk.Widget, upright: bool = True) -> Gtk.Box:
    made = Gtk.Box(orientation=Gtk.Orientation.VERTICAL if upright else Gtk.Orientation.HORIZONTAL, spacing=6)
    for part in parts:
        made.add(part)
    return made


def entry_of(label: str, *inner: Gtk.MenuItem) -> Gtk.MenuItem:
    item, menu = Gtk.MenuItem(label=label), Gtk.Menu()
    for each in inner:
        menu.add(each)
    item.set_submenu(menu if inner else None)
    return item


def dialog(title: str, text: str, modal: bool, closed: str) -> None:
    made = Gtk.Dialog(title=title, transient_for=window, modal=modal)
    made.get_content_area().add(Gtk.Label(label=text))
    made.add_button("OK", Gtk.ResponseType.OK)
    made.connect("response", lambda *_: (tell(closed), made.destroy()))
    made.show_all()


window, status = Gtk.Window(title="Folds"), Gtk.Label(label="Ready")
name, postcode, verbose = Gtk.Entry(), Gtk.Entry(), Gtk.CheckButton(label="Verbose")
as_csv, bar, tabs, more = entry_of("As CSV"), Gtk.MenuBar(), Gtk.Notebook(), Gtk.Expander(label="Advanced")
as_csv.connect("activate", lambda _: tell(f"{name.get_text()}|{postcode.get_text()}|{verbose.get_active()}"))
bar.add(entry_of("Edit", entry_of("Undo")))
bar.add(entry_of("File", entry_of("Open"), entry_of("Export", entry_of("As PDF"), as_csv)))
tabs.append_page(box(Gtk.Label(label="Name"), name, upright=False), Gtk.Label(label="Person"))
tabs.append_page(box(Gtk.Label(label="Postcode"), postcode, upright=False), Gtk.Label(label="Address"))
more.add(verbose)
check, leave = Gtk.Button(label="Check"), Gtk.Button(label="Leave")
check.connect("clicked", lambda _: status.set_text("The postcode is unknown"))
leave.connect("clicked", lambda _: dialog("Welcome back", "There are unsaved changes.", True, "question closed"))
window.add(box(bar, tabs, more, check, leave, status))
window.show_all()
name.grab_focus()
dialog("Tip of the Day", "An error can be undone.", False, "tip closed")
Gtk.main()
