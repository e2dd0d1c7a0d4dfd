package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/errand-gui/errand/internal/api"
)

// This file reads jev-gui-delegate's arguments. No schema lists them, so they cost no tokens.

// spread returns the contract whose fields are the call's own arguments, if there is one.
func (a *arguments) spread(options ...string) []byte {
	if !bytes.HasPrefix(a.left["target"], []byte("{")) || a.left["contract"] != nil || a.left["contract_path"] != nil {
		return nil
	}
	fields := maps.Clone(a.left)
	maps.DeleteFunc(fields, func(name string, _ json.RawMessage) bool { return slices.Contains(options, name) })
	maps.DeleteFunc(a.left, func(name string, _ json.RawMessage) bool { return fields[name] != nil })
	return []byte(encode(fields))
}

// unlisted reads arguments that the list of known ones in a mistake leaves out.
func (a *arguments) unlisted(read func()) {
	known := a.known
	read()
	a.known = known
}

// id is task_id, or resume_token, which is the same.
func (a *arguments) id() (id string) {
	a.unlisted(func() { id = a.text("resume_token") })
	own := a.text("task_id")
	if own != "" && id != "" && own != id {
		a.mistake("`task_id` and `resume_token` name two tasks; give one")
	}
	return cmp.Or(own, id)
}

// A continuation is what that project's resume_task takes.
type continuation struct {
	// byToken means that its rules apply: nothing goes on unless the call says so.
	byToken, goOn, released bool
	updates                 map[string]string
	override                *override
}

type override struct {
	StepID      string `json:"step_id"`
	ControlID   string `json:"control_id"`
	Fingerprint string `json:"observation_fingerprint"`
}

// continuation must be read before the task's id is.
func (a *arguments) continuation() (c continuation) {
	c.byToken = a.left["resume_token"] != nil
	a.unlisted(func() {
		c.goOn, c.released, c.updates = a.flag("continue_task"), a.flag("user_released_control"), a.inputs("input_updates")
		if raw := a.document("decision_override"); raw != nil {
			if json.Unmarshal(raw, &c.override) != nil || c.override == nil || c.override.ControlID == "" {
				a.mistake("`decision_override` takes step_id, control_id and observation_fingerprint, all from escalation_context")
			}
		}
	})
	return c
}

// apply turns the continuation into errand's repair. It returns a result if the call only asks for that.
func (s *server) apply(ctx context.Context, c continuation, request *api.Resume) (*api.Result, error) {
	if !c.byToken && c.override == nil && len(c.updates) == 0 {
		return nil, nil
	}
	polls := isPoll(*request) && !c.goOn && c.override == nil && len(c.updates) == 0
	if polls && s.flights.has(request.TaskID) {
		return nil, nil
	}
	timeline, err := api.CallTimeline.Do(ctx, s.client, api.Task{ID: request.TaskID})
	if err != nil {
		return nil, err
	}
	now := timeline.Result
	switch {
	case now.Status.Final() || (polls && now.Status != api.Running):
		return &now, nil
	case now.Reason == api.UserTakeover && c.byToken && !c.released:
		return nil, errors.New("USER_RELEASE_REQUIRED: a person took over; once they have finished, add `user_released_control: true`")
	}
	for _, name := range slices.Sorted(maps.Keys(c.updates)) {
		if !timeline.Contract.Inputs[name].Pending {
			return nil, fmt.Errorf("`input_updates` fills only pending inputs, and %q is not one", name)
		}
		request.Inputs[name] = c.updates[name]
	}
	if o := c.override; o != nil {
		if now.Delegated == nil || now.EscalationContext == nil || now.EscalationContext.StepID != o.StepID || now.EscalationContext.Fingerprint != o.Fingerprint {
			return nil, errors.New("OVERRIDE_STALE: take step_id and observation_fingerprint from the latest escalation_context, which diagnose_task gives")
		}
		request.Repair.Pick = o.ControlID
	}
	return nil, nil
}
