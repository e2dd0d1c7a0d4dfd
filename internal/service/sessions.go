package service

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/atomicfile"
	"github.com/errand-gui/errand/internal/engine"
	"github.com/errand-gui/errand/internal/machine"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/surface/chrome"
)

// A named session is shared by tasks, one at a time, and keeps its sign-ins on disk.
type named struct {
	file string
	// private is set for a REPL's own session, which is never saved.
	private bool
	lease   lease
	used    time.Time // guarded by sessions.mu
	// agents is set while it is an agent's own: one made it, and the user has not signed in or run a task in it.
	agents atomic.Bool

	// The rest belongs to whoever has the lease.
	page              *chrome.Session
	visible, borrowed bool
	state             *chrome.State
	written           []byte // the file's content
	// signedIn is when a person, or a task with a secret, last had it. Either may have changed its account.
	signedIn time.Time
	// owner is the task whose page it shows.
	owner string
	// deleted is set until the next user of its name, whose own it then is.
	deleted bool
	// failure is why the last sign-in by a person could not be saved.
	failure error
	// secrets are those of every task that has used it.
	secrets policy.Secrets
}

// sessionVersion is the format of a session's file.
const sessionVersion = 1

type sessionFile struct {
	Version  int       `json:"version"`
	Agents   bool      `json:"agents,omitempty"`
	SignedIn time.Time `json:"signed_in,omitzero"`
	chrome.State
}

func sessionKey(name string, options api.Options) string { return name + " " + options.CDP }

// sessions are those that this service has opened.
type sessions struct {
	folder string

	mu    sync.Mutex
	byKey map[string]*named
}

// UsersSessions lists the saved sessions that no agent made.
func UsersSessions(home string) (names []string) {
	files, _ := os.ReadDir(sessionsFolder(home)) // then there are none
	for _, file := range files {
		if name, ok := strings.CutSuffix(file.Name(), ".json"); ok && !agentMayMake(filepath.Join(sessionsFolder(home), file.Name())) {
			names = append(names, name)
		}
	}
	return names
}

// SignedIn says when a saved session may last have changed its account.
func SignedIn(home, name string) time.Time {
	var saved sessionFile
	data, _ := os.ReadFile(filepath.Join(sessionsFolder(home), name+".json"))
	_ = json.Unmarshal(data, &saved) // one that cannot be read signs nobody in
	return saved.SignedIn
}

func sessionsFolder(home string) string { return filepath.Join(home, "sessions") }

// agentMayMake reports whether a session's file is an agent's, or is not there.
func agentMayMake(file string) bool {
	var saved struct{ Agents bool }
	data, err := os.ReadFile(file)
	return errors.Is(err, fs.ErrNotExist) || (json.Unmarshal(data, &saved) == nil && saved.Agents)
}

// check says why a caller may not use a session.
func (ss *sessions) check(name string, options api.Options, limits policy.Cap) error {
	refusal := limits.CheckSession(name)
	if refusal == nil || options.CDP != "" { // in the user's own browser, it has no sign-ins of its own
		return nil
	}
	ss.mu.Lock()
	defer ss.mu.Unlock()
	if n := ss.byKey[sessionKey(name, options)]; (n != nil && n.agents.Load()) || (n == nil && agentMayMake(ss.fileOf(name))) {
		return nil
	}
	return refusal
}

func (ss *sessions) fileOf(name string) string { return filepath.Join(ss.folder, name+".json") }

// take waits for the lease on a session that the caller may use.
func (ss *sessions) take(ctx context.Context, name string, options api.Options, limits policy.Cap) (*named, error) {
	key := sessionKey(name, options)
	ss.mu.Lock()
	n := ss.byKey[key]
	if n == nil {
		n = &named{file: ss.fileOf(name), lease: newLease(), borrowed: options.CDP != "", private: api.IsPrivateSession(name)}
		_, missing := os.Stat(n.file)
		n.agents.Store(n.private || ((missing == nil || limits.Agent) && agentMayMake(n.file)))
		ss.byKey[key] = n
	}
	ss.mu.Unlock()
	if err := n.lease.take(ctx); err != nil {
		return nil, err
	}
	if n.deleted {
		n.deleted = false
		n.agents.Store(limits.Agent)
	}
	// The user may have signed in to it meanwhile.
	if err := ss.check(name, options, limits); err != nil {
		n.lease.release()
		return nil, err
	}
	return n, nil
}

func (ss *sessions) release(n *named) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	n.used = time.Now()
	n.lease.release()
}

func (ss *sessions) drop(name string) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	delete(ss.byKey, sessionKey(name, api.Options{}))
}

// lastUsed says when each was, by its key.
func (ss *sessions) lastUsed() map[string]time.Time {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	used := map[string]time.Time{}
	for key, n := range ss.byKey {
		used[key] = n.used
	}
	return used
}

func (ss *sessions) secretsOf(name string) *policy.Secrets {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	if n := ss.byKey[sessionKey(name, api.Options{})]; n != nil {
		return &n.secrets
	}
	return &policy.Secrets{}
}

// closeBorrowed closes errand's tabs in a person's own browser.
func (ss *sessions) closeBorrowed() {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	for _, n := range ss.byKey {
		if n.borrowed && n.lease.takeIfFree() {
			n.close()
			n.lease.release()
		}
	}
}

// show gives the session a page, signed in as it was. One that is open is kept, unless a window is wanted and it has none.
func (n *named) show(ctx context.Context, headed bool, open func(context.Context) (*chrome.Session, error)) error {
	if n.page != nil && n.page.Alive() && (n.visible || !headed) {
		return nil
	}
	n.close()
	if err := n.load(); err != nil {
		return err
	}
	page, err := open(ctx)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	if err := page.Restore(ctx, n.state); err != nil {
		page.Close(false)
		return fmt.Errorf("the session's sign-ins could not be restored: %w", err)
	}
	n.page, n.visible = page, headed || n.borrowed
	return nil
}

func (n *named) close() {
	if n.page != nil {
		n.page.Close(false)
	}
	n.page, n.owner = nil, ""
}

func (n *named) load() error {
	if n.state != nil {
		return nil
	}
	var saved sessionFile
	data, err := os.ReadFile(n.file)
	switch {
	case n.borrowed, errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	default:
		if err = json.Unmarshal(data, &saved); saved.Version > sessionVersion {
			return fmt.Errorf("the session's file %s was written by a newer errand; install that one", n.file)
		} else if err != nil {
			return fmt.Errorf("the session's file %s is damaged; move it away, and sign in again", n.file)
		}
	}
	n.state, n.signedIn = &saved.State, saved.SignedIn
	return nil
}

// save writes the sign-ins to disk.
func (n *named) save(ctx context.Context, depth chrome.Depth) error {
	if n.page == nil || n.borrowed || n.private || !n.page.Browser().Alive() {
		return nil
	}
	limit := 2500 * time.Millisecond // a task or its caller is waiting
	if depth == chrome.EveryOrigin {
		limit = 15 * time.Second
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), machine.Stretch(limit))
	defer cancel()
	partly := n.page.Save(ctx, n.state, depth)
	data, err := json.Marshal(sessionFile{sessionVersion, n.agents.Load(), n.signedIn, withoutSecrets(*n.state, &n.secrets)})
	if err != nil || bytes.Equal(data, n.written) {
		return errors.Join(partly, err)
	}
	if err = os.MkdirAll(filepath.Dir(n.file), 0o700); err == nil {
		err = atomicfile.Write(n.file, data, 0o600)
	}
	if err == nil {
		n.written = data
	}
	return errors.Join(partly, err)
}

// depthAfter is how much of the session can be saved when a task has stopped.
func (n *named) depthAfter(task *engine.Task) chrome.Depth {
	switch {
	case task.PageBroken():
		return chrome.Cookies
	case n.visible && !task.Snapshot().Status.Final():
		return chrome.OpenPages // a new tab would get in the way of a person who is helping
	}
	return chrome.EveryOrigin
}

// giveBack takes a finished task's fence off the tabs of a person's own browser.
func (n *named) giveBack(ctx context.Context) {
	if n.borrowed && n.page != nil {
		n.page.BeginStep(nil, nil)
		_ = n.page.Guard(ctx, nil, false) // it only sets the scope
	}
}

// withoutSecrets drops each cookie, stored item and database in which a page has kept a secret.
func withoutSecrets(state chrome.State, secrets *policy.Secrets) chrome.State {
	leaks := func(value any) bool {
		text, _ := json.Marshal(value)
		return secrets.In(string(text))
	}
	state.Cookies = slices.DeleteFunc(slices.Clone(state.Cookies), func(cookie map[string]any) bool { return leaks([]any{cookie["name"], cookie["value"]}) })
	state.Origins = maps.Clone(state.Origins)
	for origin, raw := range state.Origins {
		if !leaks(raw) {
			continue
		}
		var stored struct {
			Local     map[string]string `json:"local,omitempty"`
			Databases []json.RawMessage `json:"databases,omitempty"`
		}
		_ = json.Unmarshal(raw, &stored) // what cannot be read is dropped
		maps.DeleteFunc(stored.Local, func(key, value string) bool { return secrets.In(key) || secrets.In(value) })
		stored.Databases = slices.DeleteFunc(stored.Databases, func(db json.RawMessage) bool { return leaks(db) })
		state.Origins[origin], _ = json.Marshal(stored)
	}
	return state
}
