// Package gateway is errand's end of the module by which a host's REPL lends it a browser.
//
// The module, [Module], starts one process for each stretch of work, which
// [Serve] makes a relay: requests come from the service, and answers go back to it.
package gateway

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/errand-gui/errand/internal/api"
)

//go:embed gateway.mjs
var source string

// protocol rises when a module that an older errand wrote would misread this one.
const protocol = 1

// Module is the module's source, which starts the errand at that path.
func Module(program string) string {
	quoted, _ := json.Marshal(program) // a string always encodes
	return strings.Replace(source, `PROGRAM = "errand"`, "PROGRAM = "+string(quoted), 1)
}

// An order is the module's first line.
type order struct {
	api.Order
	Call      string
	Protocol  int
	StretchMS int `json:"stretch_ms"`
}

// Serve carries out one order. If the module hangs up, the task pauses.
func Serve(ctx context.Context, client *api.Client, in io.Reader, out io.Writer) error {
	agent := *client
	agent.Caller.Agent = true
	lines, say := json.NewDecoder(in), json.NewEncoder(out)
	var o order
	if err := lines.Decode(&o); err != nil {
		return fmt.Errorf("the gateway's order cannot be read: %w", err)
	}
	if o.Protocol != protocol {
		return errors.New("this gateway module is from another version of errand; write it again with `errand gateway`")
	}
	agent.Caller.StretchMS = o.StretchMS

	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	answers := make(chan api.HostAnswer)
	go func() {
		defer hangUp()
		for {
			var answer api.HostAnswer
			if lines.Decode(&answer) != nil {
				return
			}
			answers <- answer
		}
	}()
	taskID := ""
	stretch, err := o.carryOut(ctx, &agent, func(p api.Progress) {
		if taskID = cmp.Or(p.TaskID, taskID); p.Question == nil || say.Encode(map[string]any{"request": p.Question.Request}) != nil {
			return
		}
		select {
		case answer := <-answers:
			answer.Ticket = p.Question.Ticket
			if _, err := api.CallHostAnswer.Do(ctx, &agent, answer); err != nil {
				hangUp()
			}
		case <-ctx.Done():
		}
	})
	if err != nil && taskID != "" {
		return fmt.Errorf("task %s was started, so resume it, and do not run it again: %w", taskID, err)
	} else if err != nil {
		return err
	}
	stretch.Result = agent.ForModel(stretch.Result)
	return say.Encode(map[string]any{"result": stretch})
}

func (o order) carryOut(ctx context.Context, client *api.Client, watch func(api.Progress)) (api.Stretch, error) {
	if o.Call == "run" {
		run, err := o.Run(client)
		if err != nil {
			return api.Stretch{}, err
		}
		return api.CallHostRun.Watch(ctx, client, run, watch)
	}
	call, known := map[string]api.Call[api.Resume, api.Stretch]{"resume": api.CallHostResume, "cancel": api.CallHostCancel}[o.Call]
	if !known {
		return api.Stretch{}, fmt.Errorf("a gateway cannot make the call %q", o.Call)
	}
	resume, err := o.Resume()
	if err != nil {
		return api.Stretch{}, err
	}
	return call.Watch(ctx, client, resume, watch)
}
