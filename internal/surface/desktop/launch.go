package desktop

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// A Process is one run of a program. A later one with the same id differs in Started.
type Process struct {
	PID        int    `json:"pid"`
	Started    uint64 `json:"started"`
	Executable string `json:"executable"`
	// Program is the script that it runs, or else Executable.
	Program string `json:"program"`
}

func (p Process) running() bool {
	now, err := inspect(p.PID)
	return err == nil && now.Started == p.Started && now.Executable == p.Executable
}

// replaced reports whether the process lives on as another program, whose windows the task may not use.
func (p Process) replaced() bool {
	now, err := inspect(p.PID)
	return err == nil && now.Started == p.Started && now.Executable != p.Executable
}

// An origin is how to tell a launched program's window from the others.
type origin struct {
	PID    int      `json:"pid"`
	Path   string   `json:"path"`
	Before []uint64 `json:"before,omitempty"`
	Bare   bool     `json:"bare,omitempty"`
}

// A launch is a child of this process.
type launch struct {
	pid  int
	done chan struct{}
	// state and said are set before done is closed.
	state *os.ProcessState
	said  string
}

// exit returns how the process ended, or nil while it runs.
func (l *launch) exit() *os.ProcessState {
	if l == nil {
		return nil
	}
	select {
	case <-l.done:
		return l.state
	default:
		return nil
	}
}

// Launch implements ui.Desk. The program outlives errand.
func (s *Session) Launch(_ context.Context, c ui.Command) error {
	windows, err := s.screenWindows()
	if err != nil {
		return &ui.NotReady{Why: err.Error()}
	}
	cmd := &exec.Cmd{Path: c.Path, Args: c.Args, Dir: c.Dir, SysProcAttr: detached()}
	cmd.Env = append(slices.DeleteFunc(slices.Clone(s.env), func(entry string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		// GTK 4 takes an empty address for one, and joins no bus.
		return entry == "AT_SPI_BUS_ADDRESS=" || strings.HasPrefix(name, "ERRAND_INPUT_") || slices.ContainsFunc(c.Withheld, func(other string) bool { return strings.EqualFold(name, other) })
	}), s.desk.Environ(c.Path, s.env)...)
	if err := checkLaunch(c.Path); err != nil {
		return &ui.NotReady{Why: err.Error()}
	}
	// A pipe would break when errand ends, and take the program with it.
	complaints := namelessFile()
	if complaints != nil {
		cmd.Stderr = complaints
	}
	if err := cmd.Start(); err != nil {
		complaints.Close()
		return &ui.NotReady{Why: fmt.Sprintf("%s could not be started (%v)", c.Path, err)}
	}
	l := &launch{pid: cmd.Process.Pid, done: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // the state tells
		l.state, l.said = cmd.ProcessState, lastLine(complaints)
		complaints.Close()
		close(l.done)
		s.noteChange()
	}()
	from := &origin{PID: l.pid, Path: c.Path, Bare: !namesFile(c)}
	for _, w := range windows {
		from.Before = append(from.Before, w.Handle)
	}
	s.leave()
	s.launch, s.place = l, place{Version: placeVersion, Launch: from}
	return nil
}

func namesFile(c ui.Command) bool {
	return slices.ContainsFunc(c.Args[1:], func(arg string) bool {
		if !filepath.IsAbs(arg) {
			arg = filepath.Join(c.Dir, arg)
		}
		_, err := os.Stat(arg)
		return err == nil
	})
}

func lastLine(file *os.File) string {
	info, err := file.Stat()
	if err != nil {
		return ""
	}
	tail, _ := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-300), 300)) // what was read will do
	lines := strings.Split(strings.TrimSpace(strings.ToValidUTF8(string(tail), "")), "\n")
	return lines[len(lines)-1]
}

// Launched implements ui.Desk.
func (s *Session) Launched(context.Context) (*ui.Window, error) {
	from := s.place.Launch
	if from == nil {
		return nil, &ui.NotReady{Why: "the program that was launched is not to be found"}
	}
	if s.takenOver() {
		return nil, ui.ErrTakeover
	}
	windows, err := s.screenWindows()
	if err != nil {
		return nil, err
	}
	state := s.launch.exit()
	// Some programs hand their arguments to a copy that is already running, or to the system, and end.
	handedOver := state != nil || s.launch == nil
	for _, w := range windows {
		if w.Popup || w.PID == 0 || slices.Contains(from.Before, w.Handle) {
			continue
		}
		found := describe(w)
		if descends(w.PID, from.PID) || (handedOver && sameName(found.Program, from.Path)) {
			return &found, nil
		}
		if found.Adopted = handedOver && (w.Framed || akin(found.Program, from.Path)); found.Adopted {
			return &found, nil
		}
	}
	// Explorer ends with 1, and without a word, when it has handed over.
	mayYetCome := func(w Window) bool { return s.launch.said == "" && sameName(describe(w).Program, from.Path) }
	if state != nil && !state.Success() && !slices.ContainsFunc(windows, mayYetCome) {
		return nil, &ui.NotReady{Why: strings.TrimSuffix(fmt.Sprintf("%s ended (%s) before it showed a window: %s", filepath.Base(from.Path), state, s.launch.said), ": ")}
	}
	return nil, nil
}

func sameName(program, launched string) bool {
	resolved, _ := filepath.EvalSymlinks(launched) // then only the name as given counts
	return program != "" && (program == resolved || contract.ProgramURL(program) == contract.ProgramURL(launched))
}

// akin reports whether a program's name goes on from that of its launcher, as soffice.bin does from soffice.
func akin(program, launched string) bool {
	const shortest = len("app://calc")
	resolved, _ := filepath.EvalSymlinks(launched) // as in sameName
	return slices.ContainsFunc([]string{launched, resolved}, func(path string) bool {
		stem := strings.ToLower(contract.ProgramURL(path))
		return len(stem) >= shortest && strings.HasPrefix(strings.ToLower(contract.ProgramURL(program)), stem)
	})
}
