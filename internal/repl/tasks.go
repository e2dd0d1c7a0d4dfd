package repl

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
)

// A taskCall is errand.run, resume, status or cancel.
type taskCall struct {
	ID       string
	Contract string // as YAML or JSON
	Options  json.RawMessage
}

func (b *bridge) task(ctx context.Context, call api.Call, raw json.RawMessage) (json.RawMessage, error) {
	var args taskCall
	err := json.Unmarshal(raw, &args)
	request := api.Request{Call: call, TaskID: args.ID}
	switch {
	case err != nil:
	case call == api.CallRun:
		request, err = b.runRequest(args)
	case args.ID == "":
		err = errors.New("give the task_id of a result")
	case call == api.CallResume:
		err = readRepair(args.Options, &request)
	case call != api.CallStatus && call != api.CallCancel:
		err = fmt.Errorf("scripts cannot make the call %q", call)
	}
	if err != nil {
		return nil, err
	}
	id := ""
	reply, err := b.client.Do(ctx, request, func(reply api.Reply) {
		if reply.TaskID != "" {
			b.mu.Lock()
			defer b.mu.Unlock()
			id, b.running[reply.TaskID] = reply.TaskID, true
		}
	})
	b.mu.Lock()
	delete(b.running, id)
	b.mu.Unlock()
	if err != nil {
		return nil, err
	}
	return json.Marshal(reply.Result)
}

func (b *bridge) runRequest(args taskCall) (api.Request, error) {
	var options struct {
		Inputs  map[string]string
		Headed  bool
		Chooser string
	}
	if err := decodeStrictly(args.Options, &options); err != nil {
		return api.Request{}, fmt.Errorf("%w; errand.run takes inputs, headed and chooser", err)
	}
	request, err := b.client.Parse("contract", []byte(args.Contract), b.client.Caller.Folder, options.Inputs)
	if err != nil {
		return request, err
	}
	if c := request.Contract; c.Start == "" && c.Session == "" {
		c.Session = b.session
	}
	request.Options = api.Options{Headed: options.Headed, Chooser: options.Chooser}
	return request, nil
}

func readRepair(raw json.RawMessage, into *api.Request) error {
	var given struct {
		Inputs                map[string]string
		Pick, Outcome, Dialog string
		Steps                 json.RawMessage
		Confirm, Rest         bool
		AllowOrigin           string `json:"allow_origin"`
		Budget                contract.Budget
	}
	err := decodeStrictly(raw, &given)
	if err != nil {
		return fmt.Errorf("%w; errand.resume takes pick, steps, rest, inputs, confirm, outcome, dialog, allow_origin and budget", err)
	}
	into.Inputs, into.Repair = given.Inputs, api.Repair{Pick: given.Pick, Outcome: given.Outcome, Confirm: given.Confirm, Rest: given.Rest, Budget: given.Budget}
	if given.AllowOrigin != "" {
		into.Repair.AllowOrigins = []string{given.AllowOrigin}
	}
	switch given.Dialog {
	case "":
	case "accept", "dismiss":
		into.Repair.Dialog = &contract.Dialog{Accept: given.Dialog == "accept"}
	default:
		return errors.New(`dialog must be "accept" or "dismiss"`)
	}
	if given.Steps != nil {
		var steps []contract.Step
		steps, err = contract.ParseSteps("steps", given.Steps, nil)
		into.Repair.Steps = append([]contract.Step{}, steps...) // an empty list drops the step, so it is not nil
	}
	return err
}
