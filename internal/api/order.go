package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/parse"
)

// An Order is a call about a task as a script writes it, in the REPL or through the gateway.
type Order struct {
	ID string
	// Contract is YAML or JSON; Path names a file of it instead.
	Contract, Path string
	Options        json.RawMessage
}

// Resume checks an order about a task that exists.
func (o Order) Resume() (Resume, error) {
	request := Resume{TaskID: o.ID}
	if o.ID == "" {
		return request, errors.New("give the task_id of a result")
	}
	err := readRepair(o.Options, &request)
	return request, err
}

// Run checks an order to run a task.
func (o Order) Run(c *Client) (request Run, err error) {
	var options struct {
		Inputs  map[string]string
		Headed  bool
		Chooser string
	}
	if err := DecodeStrictly(o.Options, &options); err != nil {
		return request, fmt.Errorf("%w; a run takes inputs, headed and chooser", err)
	}
	if o.Path != "" {
		request, err = c.Load(o.Path, options.Inputs)
	} else {
		request, err = c.Parse("contract", []byte(o.Contract), c.Caller.Folder, options.Inputs)
	}
	request.Options = Options{Headed: options.Headed, Chooser: options.Chooser}
	return request, err
}

func readRepair(raw json.RawMessage, into *Resume) error {
	var given struct {
		Inputs                      map[string]string
		Pick, Outcome, Dialog       string
		Steps, Before, Success      json.RawMessage
		Confirm, Accept, Rest, Skip bool
		AllowOrigin                 string `json:"allow_origin"`
		Budget                      contract.Budget
	}
	err := DecodeStrictly(raw, &given)
	if err != nil {
		return fmt.Errorf("%w; a resume takes pick, before, steps, rest, success, inputs, confirm, accept, skip, outcome, dialog, allow_origin and budget", err)
	}
	into.Inputs, into.Repair = given.Inputs, Repair{Pick: given.Pick, Outcome: given.Outcome, Confirm: given.Confirm, Accept: given.Accept, Skip: given.Skip, Rest: given.Rest, Budget: given.Budget}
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
	var failures [3]error
	if given.Steps != nil {
		into.Repair.Steps, failures[0] = parse.Steps("steps", given.Steps, nil)
	}
	if given.Before != nil {
		into.Repair.Before, failures[1] = parse.Steps("before", given.Before, nil)
	}
	if given.Success != nil {
		into.Repair.Success, failures[2] = parse.Success("success", given.Success)
	}
	return errors.Join(failures[:]...)
}

// DecodeStrictly refuses a key that the value has no field for.
func DecodeStrictly(raw json.RawMessage, into any) error {
	if len(raw) == 0 {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot be a %s", strings.TrimSpace("the argument "+wrong.Field), wrong.Value)
	} else if err != nil {
		return errors.New(strings.Replace(err.Error(), "json: unknown field", "unknown argument", 1))
	}
	return nil
}
