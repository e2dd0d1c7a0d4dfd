package keys

import (
	"fmt"

	"github.com/godbus/dbus/v5"
)

const keyringFix = "use a desktop session with an unlocked keyring, such as GNOME Keyring or KWallet"

// reachable checks for a session bus. Without one, the keyring library would
// run dbus-launch and leave a daemon behind.
func reachable() error {
	conn, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return fmt.Errorf("no D-Bus session: %w", err)
	}
	return conn.Close()
}
