package desktop

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/errand-gui/errand/internal/ui"
)

// A Session is one task's place on a desktop. One goroutine uses it at a time.
type Session struct {
	reader
	env     []string
	release func()
	turn    *flock.Flock
	touches int64 // the desk's count when this stretch of work began

	launch *launch
	// unfolding is set while a look is for what closed menus hold too.
	unfolding bool

	// changedAt is when the program last told of a change, in Unix nanoseconds.
	changedAt atomic.Int64
	changed   chan struct{}
	reads     int
	readTime  time.Duration
}

// A program is the one that a session is in, and which windows are its own.
type program struct {
	desk  *desk
	place place
	app   App
	notes []string
}

// A reader turns a program's tree into nodes, and remembers them.
type reader struct {
	program
	memory
}

// memory is what a session knows of the program that it is in.
type memory struct {
	document int64
	view     *view
	known    map[string]*known
	// seen is when each window was first seen, which also tells their order.
	seen map[uint64]time.Time
	// described holds the windows that have had a tree.
	described map[uint64]bool
	// actedAt is when the last action ended, or zero before the first; lookedAt is when the last look began.
	actedAt, lookedAt time.Time
	// greeting is a window of help or news that the launch opened beside the program's own. It gets no keys unasked.
	greeting uint64
	// promised is the view in which a control was last clicked whose name ends in an ellipsis, until what that promises has come.
	promised *view
	// ended is set once the program was seen to have no window left.
	ended bool
	// restored holds the texts of the documents that a bare launch came up with.
	restored map[string]bool
	// met holds the role and name of each dialog, control and cell that has been on show, and whether it was in a row.
	met map[[2]string]bool
	// addresses are the cells that a look asks a sheet for, and cells what each was last seen to hold.
	addresses []string
	cells     map[ui.ID]string
	sweep     *sweep
}

// placeVersion is the format of what Place returns.
const placeVersion = 1

// A place is a process, and which of its windows are not the task's.
type place struct {
	Version int      `json:"version"`
	Process Process  `json:"process"`
	Others  []uint64 `json:"others,omitempty"`
	// Bare is set if the task launched it, and named no file for it to open.
	Bare bool `json:"bare,omitempty"`
	// Launch is set until what was launched has been entered.
	Launch *origin `json:"launch,omitempty"`
}

func newSession(k *desk, env []string, release func()) *Session {
	return &Session{reader: reader{program: program{desk: k, place: place{Version: placeVersion}}}, env: env, release: sync.OnceFunc(release), changed: make(chan struct{}, 1)}
}

// Windows implements ui.Desk.
func (s *Session) Windows(context.Context) (listed []ui.Window, err error) {
	if s.takenOver() {
		return nil, ui.ErrTakeover
	}
	windows, err := s.screenWindows()
	for _, w := range slices.Backward(windows) {
		if !w.Popup && w.PID != 0 {
			listed = append(listed, describe(w))
		}
	}
	return listed, err
}

func describe(w Window) ui.Window {
	process, _ := inspect(w.PID) // one that cannot be inspected is listed without its program, and cannot be entered
	return ui.Window{Handle: w.Handle, Title: w.Title, PID: w.PID, Program: process.Program}
}

func (s *program) screenWindows() ([]Window, error) {
	windows, err := s.desk.Windows()
	if err != nil {
		return nil, &ui.Lost{Why: "the desktop does not answer (" + err.Error() + ")"}
	}
	return windows, nil
}

// Enter implements ui.Desk.
func (s *Session) Enter(ctx context.Context, w ui.Window) error {
	process, err := inspect(w.PID)
	if err != nil {
		return &ui.NotReady{Why: fmt.Sprintf("the window %q cannot be used: %v", w.Title, err)}
	}
	if process.Program != w.Program {
		return &ui.NotReady{Why: fmt.Sprintf("the window %q has changed hands", w.Title), Stale: true}
	}
	windows, err := s.screenWindows()
	if err != nil {
		return err
	}
	at := place{Version: placeVersion, Process: process}
	from := s.place.Launch
	at.Bare = from != nil && from.Bare
	for _, other := range windows {
		// The program's other documents are not the task's; its dialogs may be in the way, and so are.
		if other.PID == w.PID && other.Handle != w.Handle && !other.Popup && !other.Dialog && (from == nil || slices.Contains(from.Before, other.Handle)) {
			at.Others = append(at.Others, other.Handle)
		}
	}
	if err := s.settle(ctx, at); err != nil {
		return err
	}
	if s.turn != nil && from == nil {
		_ = s.desk.Raise(w.Handle) // what needs it in front checks that it is
	}
	return nil
}

func (s *Session) settle(ctx context.Context, at place) error {
	app, err := s.desk.Open(ctx, at.Process.PID, s.noteChange)
	if err != nil {
		return &ui.NotReady{Why: err.Error()}
	}
	s.leave()
	s.app, s.place = app, at
	s.memory = memory{document: time.Now().UnixMicro(), known: map[string]*known{}, seen: map[uint64]time.Time{}, described: map[uint64]bool{}, restored: map[string]bool{}, met: map[[2]string]bool{}, cells: map[ui.ID]string{}}
	s.noteChange()
	return nil
}

func (s *Session) leave() {
	if s.app != nil {
		s.app.Close()
	}
	s.app, s.view, s.sweep = nil, nil, nil
}

func (s *Session) noteChange() {
	s.changedAt.Store(time.Now().UnixNano())
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

// Program implements ui.Desk.
func (s *program) Program() string { return s.place.Process.Program }

func (s *program) name() string { return filepath.Base(s.Program()) }

// Place implements ui.Desk.
func (s *program) Place() string {
	data, _ := json.Marshal(s.place) // numbers and texts
	return string(data)
}

// Revive goes back to what Place returned, and reports whether it is still there.
func (s *Session) Revive(ctx context.Context, stored string) bool {
	var at place
	if json.Unmarshal([]byte(stored), &at) != nil || at.Version != placeVersion {
		return false
	}
	if at.Launch != nil {
		s.place = place{Version: placeVersion, Launch: at.Launch}
		return true
	}
	return at.Process.running() && s.settle(ctx, at) == nil
}

// Alive reports whether the session is as the task left it: its program runs, or ended while the task watched.
func (s *Session) Alive() bool {
	if _, err := s.desk.Windows(); err != nil {
		return false
	}
	return s.app == nil || s.place.Launch != nil || s.ended || s.place.Process.running()
}

// disown leaves to the person the documents that were opened while the task was not working.
func (s *Session) disown() {
	if len(s.seen) == 0 {
		return
	}
	windows, _ := s.ownWindows() // the next look meets the error too
	for _, w := range windows {
		if _, seen := s.seen[w.Handle]; !seen && !w.Dialog && !w.Popup && s.actedAt.Before(s.lookedAt) {
			s.place.Others = append(s.place.Others, w.Handle)
		}
	}
}

// ownWindows lists the task's windows, from back to front.
func (s *program) ownWindows() ([]Window, error) {
	windows, err := s.screenWindows()
	return slices.DeleteFunc(windows, func(w Window) bool { return !s.owns(w) }), err
}

func (s *program) owns(w Window) bool {
	return s.app != nil && !w.Shell && w.PID == s.place.Process.PID && !slices.Contains(s.place.Others, w.Handle)
}

// Notes returns, once, what the caller should hear of.
func (s *program) Notes() (notes []string) {
	notes, s.notes = s.notes, nil
	return notes
}

func (s *program) note(format string, args ...any) {
	s.notes = append(s.notes, fmt.Sprintf(format, args...))
}

// Reads counts how often the program's whole tree was read.
func (s *Session) Reads() int { return s.reads }

// ReadTime is how long those reads took together.
func (s *Session) ReadTime() time.Duration { return s.readTime }

// Means says what the program was read by, or is empty.
func (s *program) Means() string {
	if s.app == nil {
		return ""
	}
	return s.app.Means()
}
