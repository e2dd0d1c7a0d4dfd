package host

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// A prepared action has been checked against the page. Nothing guards it after that, but the host's own locator.
type prepared struct {
	reach
	s      *Surface
	action ui.Action
	to     reach
}

// An input is one call of the host's API: of a locator if it has hops, else of cua.
type input struct {
	Hops   []hop  `json:"hops,omitempty"`
	Method string `json:"method"`
	Args   []any  `json:"args"`
}

// Drop implements ui.Prepared.
func (p *prepared) Drop(context.Context) {}

// Send implements ui.Prepared. The host's errors do not say whether the input landed, so none leads to another try.
func (p *prepared) Send(ctx context.Context) (ui.Receipt, error) {
	s, a := p.s, p.action
	if s.link.Over() {
		return ui.Receipt{}, errMoved // the next look reports it
	}
	s.acting()
	var err error
	switch a.Kind {
	case ui.Scroll, ui.Reveal:
		if p.Wheel != nil {
			err = s.ask(ctx, "wheel", args{"wheel": p.Wheel}, nil)
		}
	default:
		s.mayHaveOpened = a.Kind == ui.Click || a.Kind == ui.DoubleClick || a.Kind == ui.Press
		err = s.ask(ctx, "act", args{"frames": p.Frames, "inputs": p.inputs(), "files": a.Files}, nil)
	}
	s.actedAt = time.Now()
	switch failure, _ := errors.AsType[*Failure](err); {
	case err == nil:
		return ui.Receipt{Reached: true}, nil
	case failure == nil:
		return ui.Receipt{}, ui.ErrUnseen
	case a.Kind == ui.Attach:
		return ui.Receipt{}, &ui.Rejected{Why: "the host said: " + failure.Message}
	case slices.Contains([]ui.Kind{ui.Insert, ui.Paste, ui.Assign, ui.Choose}, a.Kind):
		return ui.Receipt{}, nil // the field is read back
	}
	return ui.Receipt{}, fmt.Errorf("%w (the host said: %w)", ui.ErrUnseen, err)
}

// inputTime is the host's time for one input, in milliseconds. Its click also waits for the page that it leads to.
const inputTime = 15_000

func (p *prepared) inputs() []input {
	a := p.action
	timed := args{"timeoutMs": inputTime + 30*len(a.Text)}
	on := func(method string, argument any) input { return input{p.Control, method, []any{argument, timed}} }
	switch a.Kind {
	case ui.Hover:
		return []input{{Method: "move", Args: []any{p.Point}}}
	case ui.Drag:
		from, to := *p.Point, *p.to.Point
		return []input{{Method: "drag", Args: []any{args{"path": []point{from, {(from.X + to.X) / 2, (from.Y + to.Y) / 2}, to, to}}}}}
	case ui.Press:
		press := on("press", keyName(a.Key))
		if a.Node == nil {
			press = input{Method: "keypress", Args: []any{args{"keys": keyParts(a.Key)}}}
		}
		return slices.Repeat([]input{press}, max(a.Repeat, 1))
	case ui.Blur:
		return []input{on("press", "Tab")}
	case ui.Choose:
		var options []args
		for _, index := range a.Options {
			options = append(options, args{"index": index})
		}
		return []input{on("selectOption", append([]args{}, options...))}
	case ui.Insert, ui.Paste, ui.Assign, ui.Keys:
		return p.writing(on)
	}
	return []input{p.clicking(timed)}
}

func (p *prepared) clicking(options args) input {
	double, right := p.action.Kind == ui.DoubleClick, p.action.Kind == ui.RightClick
	// A locator aims only at the middle.
	if p.Point != nil && !p.Central {
		at := args{"x": p.Point.X, "y": p.Point.Y}
		if right {
			at["button"] = 3
		}
		return input{Method: map[bool]string{false: "click", true: "double_click"}[double], Args: []any{at}}
	}
	if right {
		options["button"] = "right"
	}
	return input{p.Face, map[bool]string{false: "click", true: "dblclick"}[double], []any{options}}
}

// writing never pastes: the clipboard is the user's.
func (p *prepared) writing(on func(string, any) input) []input {
	a := p.action
	// As keys, a line break or a tab would submit or leave the field.
	byKeys := a.Kind == ui.Keys && a.Text != "" && !strings.ContainsFunc(a.Text, unicode.IsControl)
	switch {
	case a.AtCaret:
		return []input{on("type", a.Text)}
	case a.Append && (byKeys || a.Node.Field != ui.TextField):
		return []input{on("press", "ControlOrMeta+A"), on("press", "ArrowRight"), on("type", a.Text)}
	case a.Append:
		return []input{on("fill", a.Node.Value+a.Text)}
	case byKeys:
		return []input{on("fill", ""), on("type", a.Text)}
	}
	return []input{on("fill", a.Text)}
}

func keyParts(k contract.Key) (parts []string) {
	for i, held := range []bool{k.Control, k.Alt, k.Shift, k.Meta} {
		if held {
			parts = append(parts, []string{"Control", "Alt", "Shift", "Meta"}[i])
		}
	}
	return append(parts, strings.Replace(k.Name, " ", "Space", 1))
}

func keyName(k contract.Key) string { return strings.Join(keyParts(k), "+") }
