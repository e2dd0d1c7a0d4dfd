package service

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"runtime"
	"strings"
	"sync"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/atomicfile"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/model"
	"github.com/errand-gui/errand/internal/plan"
	"github.com/errand-gui/errand/internal/policy"
)

// capFor reads the user's config anew for each call, so that an edit needs no restart.
func (s *parts) capFor(caller api.Caller) (policy.Cap, error) {
	limits, err := caller.Cap(s.home)
	limits.FirstUse = s.firstUses.of
	for _, variable := range model.Variables() {
		if variable.Key {
			limits.Keys = append(limits.Keys, variable.Name)
		}
	}
	return limits, err
}

// checkReach applies the cap to the browser and the session that a call names, and fills in the user's browser.
func (s *parts) checkReach(options *api.Options, session string, limits policy.Cap) error {
	if options.Tab != "" && options.CDP == "" {
		options.CDP = "auto"
	}
	if options.CDP == "auto" && limits.CDP != "" {
		options.CDP = limits.CDP
	}
	// A host lends its browser under rules of its own.
	if options.CDP != "" && options.Link == "" {
		if err := limits.CheckBrowser(options.CDP); err != nil {
			return err
		}
	}
	if session == "" {
		return nil
	}
	if err := contract.CheckSession(session); err != nil {
		return err
	}
	return s.sessions.check(session, *options, limits)
}

// firstUses keeps the origin at which each variable's secret was first used.
type firstUses struct {
	file string
	mu   sync.Mutex
}

type firstUsesFile struct {
	Version int               `json:"version"`
	Origins map[string]string `json:"origins"`
}

// of is policy.Cap.FirstUse. The file is read each time, so that the user can take a line out of it.
func (f *firstUses) of(variable, origin string) (string, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if runtime.GOOS == "windows" {
		variable = strings.ToUpper(variable) // or another spelling would be another variable
	}
	kept := firstUsesFile{Version: 1}
	data, err := os.ReadFile(f.file)
	if err == nil {
		err = json.Unmarshal(data, &kept)
	}
	if (err != nil && !errors.Is(err, fs.ErrNotExist)) || kept.Version != 1 {
		return "", &policy.Denial{Capped: true, Message: f.file + ", which says where each secret belongs, is damaged or from a newer errand; mend it, or move it away"}
	}
	if first := kept.Origins[variable]; first != "" || origin == "" {
		return first, nil
	}
	origins := map[string]string{}
	maps.Copy(origins, kept.Origins)
	origins[variable] = origin
	data, _ = json.MarshalIndent(firstUsesFile{1, origins}, "", "  ") // texts
	return origin, atomicfile.Write(f.file, data, 0o600)
}

// mayReach says why a caller may not have a task's page.
func (s *parts) mayReach(j *job, limits policy.Cap) error {
	given := j.task.Plan()
	return cmp.Or(s.checkReach(&given.Options, given.Contract.Session, limits), checkUsersTask(j.task.ID, given, limits))
}

// mayAsk says why a caller may not read, resume or cancel a task. It goes by the journal, as the task may be running.
func (s *parts) mayAsk(id string, caller api.Caller) error {
	if !caller.Agent {
		return nil
	}
	if _, err := s.jobs.peek(id); err != nil {
		return err
	}
	var given plan.Given
	row, err := s.journal.Task(id)
	if err == nil {
		err = json.Unmarshal(row.Plan, &given)
	}
	if err != nil || given.Agent {
		return err
	}
	limits, err := s.capFor(caller)
	if err != nil {
		return err
	}
	return checkUsersTask(id, given, limits)
}

// checkUsersTask keeps an agent from a task that the user began, unless the config allows all that the task works in.
func checkUsersTask(id string, given plan.Given, limits policy.Cap) error {
	if !limits.Agent || given.Agent {
		return nil
	}
	users := &policy.Denial{Capped: true, Message: fmt.Sprintf("task %s was begun from a shell, and names no session, browser or program that agents are allowed; "+
		"go on with it there (`errand status %[1]s`), or run the contract as a task of your own", id)}
	onPage := given.Contract.Desktop == nil
	for _, place := range given.Contract.Places() {
		if !place.OnDesktop() {
			onPage = true
		} else if place.Launch == nil {
			return users // a window's title does not tell its program
		} else if err := limits.CheckProgram(place.Launch[0], false); err != nil {
			return err
		}
	}
	switch {
	case !onPage:
		return nil
	case given.Options.CDP != "":
		return limits.CheckBrowser(given.Options.CDP)
	case given.Contract.Session != "":
		return limits.CheckSession(given.Contract.Session)
	}
	return users
}
