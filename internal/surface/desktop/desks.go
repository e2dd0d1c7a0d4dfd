package desktop

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
)

// Desks shares one connection to each desktop among its sessions.
type Desks struct {
	// Connect reaches the desktop that the variables name.
	Connect func(ctx context.Context, getenv func(string) string, w Watcher) (Platform, error)
	// Stop is called when a person presses Ctrl+Alt+F12 on a desktop that has a session.
	Stop func()

	mu   sync.Mutex
	open map[string]*desk
}

type desk struct {
	Platform
	key, lockFile string
	sessions      int // guarded by Desks.mu
	// touches counts a person's inputs.
	touches atomic.Int64
}

// Open returns a session, in no window yet, on the desktop of a caller with these variables.
func (d *Desks) Open(ctx context.Context, env []string) (*Session, error) {
	getenv := func(name string) (value string) {
		for _, entry := range env {
			if rest, ok := strings.CutPrefix(entry, name+"="); ok {
				value = rest
			}
		}
		return value
	}
	key := strings.Join([]string{getenv("DISPLAY"), getenv("XAUTHORITY"), getenv("DBUS_SESSION_BUS_ADDRESS")}, " ")
	d.mu.Lock()
	defer d.mu.Unlock()
	k := d.open[key]
	if k != nil {
		if _, err := k.Windows(); err != nil {
			k = nil // its last session will close it
		}
	}
	if k == nil {
		k = &desk{key: key, lockFile: lockFile(getenv("DISPLAY"))}
		var err error
		k.Platform, err = d.Connect(ctx, getenv, Watcher{
			Person: func() { k.touches.Add(1) },
			Stop: func() {
				if d.Stop != nil {
					go d.Stop()
				}
			},
		})
		if err != nil {
			return nil, err
		}
		if d.open == nil {
			d.open = map[string]*desk{}
		}
		d.open[key] = k
	}
	k.sessions++
	return newSession(k, env, func() { d.release(k) }), nil
}

func (d *Desks) release(k *desk) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if k.sessions--; k.sessions > 0 {
		return
	}
	if d.open[k.key] == k {
		delete(d.open, k.key)
	}
	k.Close()
}

// lockFile is the same for every errand of this user, whatever its home.
func lockFile(display string) string {
	folder := "/tmp"
	if runtime.GOOS == "windows" {
		folder, display = os.TempDir(), ""
	}
	display = strings.TrimSuffix(strings.TrimPrefix(display, "unix"), ".0")
	return filepath.Join(folder, fmt.Sprintf("errand-desktop-%d-%.4x.lock", os.Getuid(), sha256.Sum256([]byte(display))))
}

// Begin waits until no other task uses the desktop, and takes it until Rest.
// From then on, a person's input stops the session.
func (s *Session) Begin(ctx context.Context) error {
	if s.turn != nil {
		return nil
	}
	turn := flock.New(s.desk.lockFile)
	if _, err := turn.TryLockContext(ctx, 25*time.Millisecond); err != nil {
		return fmt.Errorf("the desktop could not be had, as one task uses it at a time: %w", err)
	}
	s.turn, s.touches, s.view = turn, s.desk.touches.Load(), nil
	s.disown()
	return nil
}

// Rest lets other tasks have the desktop.
func (s *Session) Rest() {
	if s.turn != nil {
		_ = s.turn.Close() // the lock goes with the file either way
		s.turn = nil
	}
}

// Close ends the session. Its program is left running.
func (s *Session) Close() {
	s.Rest()
	s.leave()
	s.release()
}

func (s *Session) takenOver() bool { return s.turn != nil && s.desk.touches.Load() != s.touches }
