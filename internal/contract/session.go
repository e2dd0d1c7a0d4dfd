package contract

import (
	"errors"
	"regexp"
)

const SessionPattern = `^[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9_-])?$`

var (
	sessionName   = regexp.MustCompile(SessionPattern)
	windowsDevice = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
)

// CheckSession says why a name cannot be a session's, which becomes a file name.
func CheckSession(name string) error {
	switch {
	case !sessionName.MatchString(name):
		return errors.New("a session's name becomes a file name; use up to 64 ASCII letters, digits, -, _ and inner dots, starting with a letter or digit")
	case windowsDevice.MatchString(name):
		return errors.New("a session's name becomes a file name, and Windows reserves this one; choose another")
	}
	return nil
}
