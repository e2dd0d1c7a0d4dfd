// Package service owns tasks, sessions and browsers, and is the only place
// that wires concrete parts together. There is one for each ERRAND_HOME.
package service

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/journal"
	"github.com/errand-gui/errand/internal/keys"
	"github.com/errand-gui/errand/internal/model"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/surface/desktop"
)

const (
	// keepTime is how long a stopped task's page, and a named session's tabs, are kept.
	keepTime = 30 * time.Minute
	idleTime = 10 * time.Minute
	// defaultKeepDays is how long the journal keeps a task.
	defaultKeepDays = 30
)

// A Service serves one home.
type Service struct {
	home     string
	journal  *journal.Journal
	models   model.Cache
	keys     *keys.Store
	browsers *browsers
	desks    desktop.Desks
	listener net.Listener
	hosts    hosts
	lanes    sync.Map // by id
	// recordings holds, by id, the function that ends each recording under way.
	recordings sync.Map

	mu       sync.Mutex
	jobs     map[string]*job
	sessions map[string]*named
	callers  int
	closing  bool
	idle     *time.Timer
	work     sync.WaitGroup // runs and observations
	ctx      context.Context
	cancel   context.CancelCauseFunc
}

// Serve runs the service until it is stopped or idle. It calls started once,
// with the line that tells the client whether it is ready.
func Serve(ctx context.Context, home string, started func(line string)) error {
	s := &Service{home: home, jobs: map[string]*job{}, sessions: map[string]*named{}, keys: keys.New(KeysFolder(home))}
	s.desks.Connect, s.desks.Stop = connectDesktop, s.emergencyStop
	folder := filepath.Dir(api.AddressFile(home))
	lock := flock.New(filepath.Join(folder, "lock"))
	err := os.MkdirAll(folder, 0o700)
	if err == nil {
		var ours bool
		if ours, err = lock.TryLock(); err == nil && !ours {
			started(api.ServiceTaken)
			return nil
		}
	}
	defer lock.Close()
	if err == nil {
		if err = s.open(folder); err != nil && s.browsers != nil {
			s.browsers.close()
		}
	}
	if err != nil {
		if !errors.As(err, new(*journal.Fault)) {
			err = fmt.Errorf("errand cannot use its folder %s (%w); mend that, or set ERRAND_HOME to another", home, err)
		}
		started(err.Error())
		return err
	}
	started(api.ServiceReady)

	s.ctx, s.cancel = context.WithCancelCause(context.Background())
	s.idle = time.AfterFunc(idleTime, s.retireIfIdle)
	s.work.Add(1)
	go s.keepPruning()
	defer context.AfterFunc(ctx, s.beginClosing)()
	for {
		conn, err := s.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			break
		} else if err == nil {
			go s.serve(conn)
		} else {
			time.Sleep(50 * time.Millisecond) // out of descriptors, for now
		}
	}
	return s.shutDown()
}

// KeysFolder is where the names of stored model keys are listed.
func KeysFolder(home string) string { return filepath.Join(home, "keys") }

func (s *Service) open(folder string) (err error) {
	if err = os.Chmod(folder, 0o700); err != nil {
		return err
	}
	if log, err := os.OpenFile(filepath.Join(folder, "crash.log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600); err == nil {
		_ = debug.SetCrashOutput(log, debug.CrashOptions{})
		log.Close()
	}
	scratch, err := scratchFolder(s.home)
	if err != nil {
		return err
	}
	s.browsers = newBrowsers(scratch)
	if s.journal, err = journal.Open(s.home); err != nil {
		return err
	}
	s.prune()
	// A socket's path must be short, which a home's need not be.
	socket := filepath.Join(scratch, "socket")
	if s.listener, err = net.Listen("unix", socket); err != nil {
		return err
	}
	return os.WriteFile(api.AddressFile(s.home), []byte(socket), 0o600)
}

// prune forgets old tasks. With a config that cannot be read it forgets nothing; each call reports that.
func (s *Service) prune() {
	config, err := policy.LoadConfig(s.home)
	if err != nil {
		return
	}
	days := defaultKeepDays
	if config.KeepDays != nil {
		days = *config.KeepDays
	}
	_ = s.journal.Prune(time.Now().AddDate(0, 0, -days)) // a failing journal is reported when it is next used
}

// keepPruning is for a service that is never idle long enough to end.
func (s *Service) keepPruning() {
	defer s.work.Done()
	for {
		select {
		case <-time.After(time.Hour):
			s.prune()
		case <-s.ctx.Done():
			return
		}
	}
}

// scratchFolder makes a private temporary folder, and removes the one that a killed service left.
func scratchFolder(home string) (string, error) {
	prefix := fmt.Sprintf("errand-%.4x-", sha256.Sum256([]byte(home)))
	if socket, err := os.ReadFile(api.AddressFile(home)); err == nil {
		old := filepath.Dir(string(socket))
		if ours, _ := filepath.Match(prefix+"*", filepath.Base(old)); ours {
			_ = os.RemoveAll(old)
		}
	}
	base := os.TempDir()
	if len(base) > 60 && runtime.GOOS != "windows" {
		base = "/tmp"
	}
	return os.MkdirTemp(base, prefix)
}

func (s *Service) serve(conn net.Conn) {
	s.mu.Lock()
	s.callers++
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.callers--
		s.idle.Reset(idleTime)
	}()
	out := json.NewEncoder(conn)
	var request api.Request
	if out.Encode(api.Greeting{Build: api.ThisBuild(), PID: os.Getpid()}) != nil || json.NewDecoder(conn).Decode(&request) != nil {
		conn.Close()
		return
	}
	ctx, hangUp := context.WithCancel(context.Background())
	defer hangUp()
	go func() {
		_, _ = io.Copy(io.Discard, conn)
		hangUp()
	}()
	reply, err := s.answer(ctx, request, func(reply api.Reply) { _ = out.Encode(reply) })
	if reply.Last = true; err != nil {
		reply = api.Reply{Last: true, Refusal: err.Error()}
	}
	_ = out.Encode(reply) // the caller may be gone, and the journal has the result
	if err == nil && (request.Call == api.CallStop || request.Call == api.CallRetire) {
		<-ctx.Done() // its client waits for this process to end
	}
	conn.Close()
}

func (s *Service) answer(ctx context.Context, request api.Request, send func(api.Reply)) (api.Reply, error) {
	if request.Options.Lane != "" && (request.Call == api.CallRun || request.Call == api.CallResume) {
		return s.inLane(ctx, request, send)
	}
	switch request.Call {
	case api.CallLane:
		return s.keepLane(ctx, request, send)
	case api.CallClear:
		return s.clear(request)
	case api.CallRow:
		return s.row(ctx, request.TaskID)
	case api.CallRun:
		return s.run(ctx, request, send)
	case api.CallResume:
		return s.resume(ctx, request, send)
	case api.CallStatus:
		return s.status(request.TaskID)
	case api.CallPause, api.CallCancel:
		return s.interrupt(ctx, request)
	case api.CallTimeline:
		return s.timeline(ctx, request.TaskID)
	case api.CallObserve:
		return s.observe(ctx, request)
	case api.CallScript:
		return s.script(ctx, request)
	case api.CallWindows:
		return s.windows(ctx, request)
	case api.CallHost, api.CallHostAnswer:
		return s.onHost(ctx, request, send)
	case api.CallLogin:
		return s.login(ctx, request, send)
	case api.CallRecord:
		return s.record(ctx, request, send)
	case api.CallInstruct:
		return s.instruct(ctx, request)
	case api.CallHealth:
		runtime.GC() // so that the heap's size is what is in use
		return api.Reply{Service: s.describe()}, nil
	case api.CallRetire:
		if s.countLanes() > 0 {
			return api.Reply{}, errors.New("it runs a batch")
		}
		if about := s.describe(); about.Running+about.Kept > 0 {
			return api.Reply{}, fmt.Errorf("it has %d running and %d stopped task(s)", about.Running, about.Kept)
		}
		fallthrough
	case api.CallStop:
		about := s.describe()
		s.beginClosing()
		return api.Reply{Service: about}, nil
	}
	return api.Reply{}, fmt.Errorf("this service does not know the call %q; run `errand stop`, and try again", request.Call)
}

func (s *Service) describe() *api.Service {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	about := &api.Service{PID: os.Getpid(), Version: api.Version, Browsers: s.browsers.pids(), Goroutines: runtime.NumGoroutine(), HeapBytes: memory.HeapAlloc}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, j := range s.jobs {
		switch status := j.task.Snapshot().Status; {
		case status == api.Running:
			about.Running++
		case !status.Final():
			about.Kept++
		}
	}
	return about
}

func (s *Service) retireIfIdle() {
	s.mu.Lock()
	busy := s.callers > 0 || len(s.jobs) > 0
	for _, n := range s.sessions {
		busy = busy || time.Since(n.used) < keepTime
	}
	s.mu.Unlock()
	if busy {
		s.idle.Reset(idleTime)
		return
	}
	s.beginClosing()
}

func (s *Service) beginClosing() {
	s.mu.Lock()
	s.closing = true
	s.mu.Unlock()
	s.cancel(errClosing)
	s.listener.Close()
}

var errClosing = errors.New("the service is stopping; try again")

// begin counts a piece of work that must end before the service does. The lock must be held.
func (s *Service) begin() error {
	if s.closing {
		return errClosing
	}
	s.work.Add(1)
	return nil
}

func (s *Service) shutDown() error {
	finished := make(chan struct{})
	go func() {
		s.work.Wait()
		close(finished)
	}()
	select {
	case <-finished:
		s.closePages()
	case <-time.After(3 * time.Second): // a page that hangs lets go when its browser closes
	}
	s.browsers.close()
	<-finished
	// Callers still have their last replies to be sent.
	for range 100 {
		s.mu.Lock()
		waiting := s.callers
		s.mu.Unlock()
		if waiting <= 1 {
			break
		}
		time.Sleep(2 * time.Millisecond)
	}
	return errors.Join(s.journal.Close(), s.models.Close(), os.Remove(api.AddressFile(s.home)))
}

// closePages leaves a person's own browser tidy; launched ones go with their process.
func (s *Service) closePages() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, j := range s.jobs {
		if j.page != nil && j.task.Plan().Options.CDP != "" {
			j.page.Close(j.task.Unresolved())
		}
	}
	for _, n := range s.sessions {
		if n.page != nil && n.borrowed {
			n.page.Close(false)
		}
	}
}
