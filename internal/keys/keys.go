// Package keys keeps model keys in the system's keyring: the Secret Service on
// Linux, the Keychain on macOS and Credential Manager on Windows.
//
// The environment always wins. An empty marker file stands for each stored
// key, so the keyring is never asked, and never prompts, for one it lacks.
package keys

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/zalando/go-keyring"
)

// Where [Store.Lookup] found a key.
const (
	FromEnvironment = "environment"
	FromKeyring     = "keyring"
)

const (
	service = "errand"
	// maxLength is the limit of Credential Manager, the lowest of the three.
	maxLength = 2560
)

// ErrNotStored is wrapped by the errors about a key that is not in the keyring.
var ErrNotStored = errors.New("is not stored in the keyring")

var validName = regexp.MustCompile(`^[A-Z_][A-Z0-9_]{0,127}$`)

// A Store is the keyring, and the folder of markers for the keys in it.
type Store struct {
	dir string
	// A read happens inside a task; for a write, a person is there to unlock.
	readWait, writeWait time.Duration
	// overdue counts the calls that timed out and have not returned yet.
	overdue atomic.Int32
}

// New returns a store whose markers are in dir, a folder of their own that
// [Store.Set] creates. It touches nothing.
func New(dir string) *Store {
	return &Store{dir: dir, readWait: 10 * time.Second, writeWait: 2 * time.Minute}
}

// Set stores value, less the space around it, under an environment variable's name.
func (s *Store) Set(name, value string) error {
	if err := checkName(name); err != nil {
		return err
	}
	value = strings.TrimSpace(value)
	switch {
	case value == "":
		return fmt.Errorf("the key is empty; paste it again, or delete %s to stop using it", name)
	case len(value) > maxLength:
		return fmt.Errorf("the key has %d bytes and a keyring takes %d; set %s in the environment instead", len(value), maxLength, name)
	case !utf8.ValidString(value) || strings.ContainsFunc(value, unicode.IsControl):
		return errors.New("the key holds a line break or another character that no key has; paste only the key")
	}
	// The folder comes first: without a marker, a stored key is out of reach.
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return fmt.Errorf("cannot store %s: %w", name, err)
	}
	if err := s.call(s.writeWait, func() error { return keyring.Set(service, name, value) }); err != nil {
		return fmt.Errorf("cannot store %s: %w, or set %s in the environment instead", name, err, name)
	}
	if err := os.WriteFile(s.marker(name), nil, 0o600); err != nil {
		return fmt.Errorf("%s is in the keyring, but errand cannot note that (%w); mend this and store it again", name, err)
	}
	return nil
}

// Get reads a key from the keyring alone, and says why if it cannot.
func (s *Store) Get(name string) (string, error) {
	if err := s.checkStored(name); err != nil {
		return "", err
	}
	var value string
	err := s.call(s.readWait, func() (err error) {
		value, err = keyring.Get(service, name)
		return err
	})
	switch {
	case errors.Is(err, keyring.ErrNotFound):
		return "", fmt.Errorf("%s %w any more; store it again with `errand key set`", name, ErrNotStored)
	case err != nil:
		return "", fmt.Errorf("cannot read %s: %w, or set %s in the environment", name, err, name)
	}
	return value, nil
}

// Lookup returns a key and where it came from, or two empty strings.
// [Store.Get] tells why a stored key could not be read.
func (s *Store) Lookup(name string, getenv func(string) string) (value, source string) {
	if value := getenv(name); value != "" {
		return value, FromEnvironment
	}
	if value, err := s.Get(name); err == nil {
		return value, FromKeyring
	}
	return "", ""
}

// Delete removes a stored key.
func (s *Store) Delete(name string) error {
	if err := s.checkStored(name); err != nil {
		return err
	}
	err := s.call(s.writeWait, func() error { return keyring.Delete(service, name) })
	if err != nil && !errors.Is(err, keyring.ErrNotFound) {
		return fmt.Errorf("cannot delete %s: %w", name, err)
	}
	return os.Remove(s.marker(name))
}

// Names lists the stored keys in order, without asking the keyring.
func (s *Store) Names() []string {
	entries, _ := os.ReadDir(s.dir) // no folder, no keys
	var names []string
	for _, e := range entries {
		if validName.MatchString(e.Name()) {
			names = append(names, e.Name())
		}
	}
	return names
}

func (s *Store) marker(name string) string { return filepath.Join(s.dir, name) }

func (s *Store) checkStored(name string) error {
	if err := checkName(name); err != nil {
		return err
	}
	_, err := os.Stat(s.marker(name))
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s %w", name, ErrNotStored)
	}
	return err
}

// checkName does not repeat a bad name, which is often the key itself.
func checkName(name string) error {
	if !validName.MatchString(name) {
		return errors.New("a key's name is an environment variable's, in capitals, such as TYPESAFE_API_KEY; the key itself is asked for afterwards")
	}
	return nil
}

var errNoAnswer = errors.New("the keyring does not answer; unlock it and try again")

// call bounds a keyring call, which can wait for ever on an unlock prompt. While
// one is overdue the rest fail at once, so that waits and prompts do not pile up.
func (s *Store) call(wait time.Duration, f func() error) error {
	if s.overdue.Load() > 0 {
		return errNoAnswer
	}
	done := make(chan error, 1)
	go func() {
		err := reachable()
		if err == nil {
			err = f()
		}
		if err != nil {
			err = fmt.Errorf("the keyring is missing or locked (%w); %s", err, keyringFix)
		}
		done <- err
	}()
	select {
	case err := <-done:
		return err
	case <-time.After(wait):
		s.overdue.Add(1)
		go func() {
			<-done
			s.overdue.Add(-1)
		}()
		return errNoAnswer
	}
}
