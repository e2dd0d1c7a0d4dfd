package service

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/surface/chrome"
)

// A named session is shared by tasks, one at a time, and keeps its sign-ins on disk.
type named struct {
	file string
	turn chan struct{} // holds a token while the session is in use
	used time.Time     // guarded by Service.mu

	// The rest belongs to whoever has the turn.
	page              *chrome.Session
	visible, borrowed bool
	state             *chrome.State
	// owner is the task whose page it shows.
	owner string
	// failure is why the last sign-in by a person could not be saved.
	failure error
	// secrets are those of every task that has used it.
	secrets policy.Secrets
}

// sessionVersion is the format of a session's file.
const sessionVersion = 1

type sessionFile struct {
	Version int `json:"version"`
	chrome.State
}

// take waits for the session's turn.
func (s *Service) take(ctx context.Context, name string, options api.Options) (*named, error) {
	key := name + " " + options.CDP
	s.mu.Lock()
	n := s.sessions[key]
	if n == nil {
		n = &named{file: filepath.Join(s.home, "sessions", name+".json"), turn: make(chan struct{}, 1), borrowed: options.CDP != ""}
		s.sessions[key] = n
	}
	s.mu.Unlock()
	select {
	case n.turn <- struct{}{}:
		return n, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *Service) release(n *named) {
	s.mu.Lock()
	n.used = time.Now()
	s.mu.Unlock()
	<-n.turn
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
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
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
	case json.Unmarshal(data, &saved) != nil:
		return fmt.Errorf("the session's file %s is damaged; move it away, and sign in again", n.file)
	case saved.Version > sessionVersion:
		return fmt.Errorf("the session's file %s was written by a newer errand; install that one", n.file)
	}
	n.state = &saved.State
	return nil
}

// save writes the sign-ins to disk. Without storage, only the cookies are read anew.
func (n *named) save(ctx context.Context, storage bool) error {
	if n.page == nil || n.borrowed || !n.page.Browser().Alive() {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2500*time.Millisecond)
	defer cancel()
	partly := n.page.Save(ctx, n.state, storage)
	data, err := json.Marshal(sessionFile{sessionVersion, withoutSecrets(*n.state, &n.secrets)})
	if err == nil {
		err = os.MkdirAll(filepath.Dir(n.file), 0o700)
	}
	if err == nil {
		err = replaceFile(n.file, data)
	}
	return errors.Join(partly, err)
}

// replaceFile leaves the old content or the new, whatever dies, for the user alone to read.
func replaceFile(path string, data []byte) error {
	draft, err := os.OpenFile(path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = draft.Write(data)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return os.Rename(draft.Name(), path)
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
