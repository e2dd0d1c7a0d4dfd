package service

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/policy"
)

// savedSessions answers the user's calls about the sessions on disk.
type savedSessions struct{ *sessions }

func (ss savedSessions) list(context.Context, api.None) ([]api.Session, error) {
	files, err := os.ReadDir(ss.folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	list := []api.Session{}
	for _, file := range files {
		name, isJSON := strings.CutSuffix(file.Name(), ".json")
		info, err := file.Info()
		if !isJSON || err != nil || contract.CheckSession(name) != nil {
			continue
		}
		var saved sessionFile
		data, _ := os.ReadFile(ss.fileOf(name))
		_ = json.Unmarshal(data, &saved) // a damaged one is listed, so that it can be deleted
		list = append(list, api.Session{Name: name, Saved: info.ModTime(), Agents: saved.Agents, Sites: saved.sites()})
	}
	return list, nil
}

// sites are the hosts that a session has cookies or storage of.
func (f sessionFile) sites() []string {
	hosts := map[string]bool{}
	for _, cookie := range f.Cookies {
		hosts[strings.TrimPrefix(fmt.Sprint(cookie["domain"]), ".")] = true
	}
	for origin := range f.Origins {
		if u, err := url.Parse(origin); err == nil && u.Hostname() != "" {
			hosts[u.Hostname()] = true
		}
	}
	return append([]string{}, slices.Sorted(maps.Keys(hosts))...)
}

// tidyTime is how long a task that has just answered may still hold its session, to save it.
const tidyTime = 20 * time.Second

// remove closes a session's tabs, and forgets its sign-ins.
func (ss savedSessions) remove(ctx context.Context, request api.Session) (none api.None, _ error) {
	if err := contract.CheckSession(request.Name); err != nil {
		return none, err
	}
	ctx, cancel := context.WithTimeout(ctx, tidyTime)
	defer cancel()
	n, err := ss.take(ctx, request.Name, api.Options{}, policy.Cap{})
	if err != nil {
		return none, fmt.Errorf("the session %s is in use; wait for its task or its sign-in to end, or cancel that", request.Name)
	}
	defer ss.release(n)
	open := n.page != nil
	n.close()
	n.state, n.written, n.deleted = nil, nil, true
	n.agents.Store(true) // the name is free for anyone again
	if err = os.Remove(n.file); !errors.Is(err, fs.ErrNotExist) {
		return none, err
	} else if !open {
		return none, fmt.Errorf("there is no session %s; `errand sessions` lists them", request.Name)
	}
	return none, nil
}
