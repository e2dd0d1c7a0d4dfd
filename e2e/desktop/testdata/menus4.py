#!/usr/bin/python3
"""A GTK 4 window with submenus, under a button and in a menu bar. It uses the library itself, as its Python bindings are a package apart."""
from ctypes import CDLL, CFUNCTYPE, c_ssize_t, c_void_p, string_at

gtk = CDLL("libgtk-4.so.1")


def call(name: str, *args: object) -> c_void_p:
    function = getattr(gtk, name)
    function.restype = c_void_p
    return c_void_p(function(*args))


def entry(label: str, *inner: str) -> str:
    name = f'<attribute name="label">{label}</attribute>'
    if inner:
        return f"<submenu>{name}{''.join(inner)}</submenu>"
    return f'<item>{name}<attribute name="action">menu.tell</attribute><attribute name="target">{label}</attribute></item>'


@CFUNCTYPE(None, c_void_p, c_void_p, c_void_p)
def tell(_action: int, target: int, _data: int) -> None:
    print(string_at(call("g_variant_get_string", c_void_p(target), None)).decode() if target else "Wrap", flush=True)


TICK = '<item><attribute name="label">Wrap</attribute><attribute name="action">menu.wrap</attribute></item>'
LAYOUT = f"""<interface>
<menu id="more">{entry("About")}{TICK}{entry("Zoom", entry("Larger"))}{entry("Sort", entry("By name"), entry("By date", entry("Oldest first")))}</menu>
<menu id="bar">{entry("File", entry("Open"), entry("Export", entry("As CSV")))}</menu>
<object class="GtkWindow" id="window"><property name="title">Menus</property>
<property name="default-width">500</property><property name="default-height">400</property>
<child><object class="GtkBox"><property name="orientation">vertical</property>
<child><object class="GtkPopoverMenuBar"><property name="menu-model">bar</property></object></child>
<child><object class="GtkMenuButton"><property name="label">Tools</property><property name="menu-model">more</property></object></child>
</object></child></object></interface>"""

call("gtk_init")
window = call("gtk_builder_get_object", call("gtk_builder_new_from_string", LAYOUT.encode(), c_ssize_t(-1)), b"window")
actions = call("g_simple_action_group_new")
for action in call("g_simple_action_new", b"tell", b"s"), call("g_simple_action_new_stateful", b"wrap", None, call("g_variant_new_boolean", 1)):
    call("g_signal_connect_data", action, b"activate", tell, None, None, 0)
    call("g_action_map_add_action", actions, action)
call("gtk_widget_insert_action_group", window, b"menu", actions)
call("gtk_window_present", window)
call("g_main_loop_run", call("g_main_loop_new", None, 0))
