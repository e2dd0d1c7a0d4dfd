package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/ui"
)

// longestTyped is how much text is worth trying key by key.
const longestTyped = 500

// waysToFill lists how to get a text into a field, the likeliest first.
func waysToFill(op contract.Op, n *ui.Node, text string) []ui.Kind {
	ways := []ui.Kind{ui.Insert, ui.Keys, ui.Paste}
	switch {
	case n.Field == ui.SetField:
		return []ui.Kind{ui.Assign}
	case op == contract.Type:
		return []ui.Kind{ui.Keys}
	case n.Field == ui.EditorField:
		ways = []ui.Kind{ui.Paste, ui.Insert}
	case n.Field == ui.RichField:
		ways = []ui.Kind{ui.Insert, ui.Paste, ui.Keys}
	}
	return slices.DeleteFunc(ways, func(way ui.Kind) bool { return way == ui.Keys && len(text) > longestTyped })
}

// fill is fill and type.
func (r *run) fill(ctx context.Context) error {
	q, text := r.ownQuest(), r.step.Values[0]
	wanted := text
	// Whoever wrote the step may not have known that the field is a list.
	q.instead = func(v view) *ui.Node {
		if n := v.again(0, match.Spec{Target: q.Target, Strict: true, Whole: q.Whole, Only: func(n *ui.Node) bool { return n.Field == ui.SelectField }}); n != nil {
			return n
		}
		return r.editorUnder(ctx, v, q.Target)
	}
	var ways []ui.Kind
	for tried := 0; ; tried++ {
		f, receipt, err := r.act(ctx, func() (found, ui.Action, error) {
			f, err := r.find(ctx, q)
			if err != nil || f.node.Field == ui.StepField || f.node.Field == ui.SelectField || f.node.Field == ui.SegmentedField {
				return f, ui.Action{}, cmpErr(err, errAlready)
			}
			if f.node.OneLine && strings.ContainsAny(text, "\r\n") {
				// The browser would take a line break for Enter.
				return f, ui.Action{}, &halt{reason: api.ValueRejected, near: f.node, message: r.writer().Name(f.node) + " takes one line, and the value has a line break; resume with another value, by --input or --steps"}
			}
			ways = waysToFill(r.step.Op, f.node, text)
			if tried > 0 {
				return f, ui.Action{Kind: ways[min(tried, len(ways)-1)], Text: wanted}, nil
			}
			if r.step.Append || r.lookOnly {
				before, err := r.content(ctx, f.node)
				if err != nil || (r.lookOnly && (match.Holds(f.node.Field, before, text) || (r.step.Append && strings.HasSuffix(before, text)))) {
					return f, ui.Action{}, cmpErr(err, errAlready)
				}
				wanted = before + text
			}
			return f, ui.Action{Kind: ways[0], Text: text, Append: r.step.Append}, nil
		})
		switch {
		case errors.Is(err, errAlready) && f.node.Field == ui.StepField:
			return r.slide(ctx, q, text)
		case errors.Is(err, errAlready) && f.node.Field == ui.SegmentedField:
			return r.fillSegments(ctx, q, f, text)
		case errors.Is(err, errAlready) && f.node.Field == ui.SelectField:
			q.Use = match.Selecting
			return r.chooseNative(ctx, q)
		case errors.Is(err, errAlready):
			return nil
		case err != nil:
			return err
		}
		held, done, err := r.readBack(ctx, q, f, receipt, wanted)
		if done || err != nil {
			return err
		}
		// Another way would put a second copy into the boxes that the first one moved on to, or send a write again.
		if tried+1 >= len(ways) || len(receipt.Held) > 1 || len(r.writes()) > 0 || r.effect.BeyondLocal() {
			return r.rejected(f.node, held)
		}
	}
}

// editorUnder finds the editor that follows a label which is tied to no field. An editor's own name is its maker's, such as "Code input".
func (r *run) editorUnder(ctx context.Context, v view, caption contract.Target) *ui.Node {
	label := v.again(0, match.Spec{Target: caption, Strict: true, Only: func(n *ui.Node) bool { return n.Role == "label" && n.LabelFor == 0 }})
	if label == nil || caption.Text == "" {
		return nil
	}
	spec := match.Spec{Target: contract.Target{Within: &caption}, Use: match.Filling}
	q := ui.Query{IDs: []ui.ID{label.ID}}
	match.Ask(&q, spec.Target)
	v, err := r.observe(ctx, q)
	if err != nil || v.Node(label.ID) == nil {
		return nil // the next look meets it too
	}
	if nodes := match.Find(v.Snapshot, spec).Nodes; len(nodes) == 1 && nodes[0].Editable() && nodes[0].Field != ui.TextField && nodes[0].Order > v.Node(label.ID).Order {
		return nodes[0]
	}
	return nil
}

// readBack reports whether the field took the value, and else what it holds.
func (r *run) readBack(ctx context.Context, q *quest, f found, receipt ui.Receipt, wanted string) (held string, ok bool, err error) {
	n, _, err := r.reread(ctx, q, f)
	if err != nil {
		return "", false, err
	}
	taken := strings.Join(receipt.Held, "")
	took := len(receipt.Held) > 0 && match.Holds(f.node.Field, taken, wanted)
	if n == nil {
		// A code that is complete is often sent at once, and its field goes with the page.
		if took {
			r.passed("the field held the value before it went away")
		}
		return taken, took, nil
	}
	if held, err = r.content(ctx, n); err != nil {
		return "", false, err
	}
	switch {
	case match.Holds(n.Field, held, wanted):
		r.passed("the field holds the value")
		r.remember(q.Spec, n)
	case took && len(receipt.Held) > 1:
		r.passed("%d boxes hold the value", len(receipt.Held))
	case took && held == "" && len(r.writes()) > 0 && r.failedWrite() == "":
		r.passed("the page sent the value, and emptied the field")
	default:
		return held, false, nil
	}
	return held, true, nil
}

func (r *run) rejected(n *ui.Node, held string) error {
	holds := fmt.Sprintf("it holds %q", outline.Clip(r.secrets.Mask(held), 80))
	// What a field made of a secret is as good as the secret.
	if n.Password || r.secrets.In(strings.Join(r.step.Values, " ")) {
		r.secrets.Add(held)
		holds = fmt.Sprintf("it holds %d characters", len([]rune(held)))
	}
	switch n.Field {
	case ui.SetField:
		holds += ", and takes ISO dates and times, or a number on its steps"
	case ui.SegmentedField:
		holds += ", and takes the ISO form of just what it has boxes for, such as 2027-01-31 or 14:30"
	}
	return &halt{reason: api.ValueRejected, near: n, message: fmt.Sprintf("%s does not take the value: %s%s; resume with another value, by --input or --steps",
		r.writer().Name(n), holds, r.failedWrite())}
}

// slide moves a slider by its keys, learning from the first how far one takes it.
func (r *run) slide(ctx context.Context, q *quest, text string) error {
	wanted, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	strides := map[bool]float64{} // by whether it is a page key
	for turn := 0; ; turn++ {
		var now float64
		paging := false
		presses := 1
		f, _, actErr := r.act(ctx, func() (found, ui.Action, error) {
			f, findErr := r.find(ctx, q)
			if findErr != nil {
				return f, ui.Action{}, findErr
			}
			now, _ = strconv.ParseFloat(f.node.Value, 64)
			gap := math.Abs(wanted - now)
			if err == nil && gap < 1e-9 {
				return f, ui.Action{}, errAlready
			}
			stride, known := strides[false]
			if err != nil || turn > 8 || (known && (stride == 0 || gap < stride/2)) {
				return f, ui.Action{}, r.rejected(f.node, f.node.Value)
			}
			if page, tried := strides[true]; known && gap > 50*stride && (!tried || (page > stride && page < gap)) {
				paging, stride = true, page
			}
			if stride > 0 {
				presses = min(max(1, int(gap/stride+1e-6)), longestTyped)
			}
			key := map[[2]bool]string{{false, true}: "ArrowUp", {false, false}: "ArrowDown", {true, true}: "PageUp", {true, false}: "PageDown"}[[2]bool{paging, wanted > now}]
			if !paging && f.node.Role == "slider" && !f.node.Upright {
				key = map[bool]string{true: "ArrowRight", false: "ArrowLeft"}[wanted > now]
			}
			return f, ui.Action{Kind: ui.Press, Key: contract.Key{Name: key}, Repeat: presses}, nil
		})
		if errors.Is(actErr, errAlready) {
			r.passed("the slider is at %s", text)
			r.remember(q.Spec, f.node)
			return nil
		} else if actErr != nil {
			return actErr
		}
		n, _, readErr := r.reread(ctx, q, f)
		if readErr != nil || n == nil {
			return cmpErr(readErr, r.rejected(f.node, ""))
		}
		after, _ := strconv.ParseFloat(n.Value, 64)
		if _, known := strides[paging]; !known || after == now {
			strides[paging] = math.Abs(after-now) / float64(presses)
		}
	}
}

// toggle is check and uncheck.
func (r *run) toggle(ctx context.Context) error {
	return r.setChecked(ctx, r.ownQuest(), r.step.Op == contract.Check)
}

func (r *run) setChecked(ctx context.Context, q *quest, on bool) error {
	wanted := strconv.FormatBool(on)
	for {
		f, _, err := r.act(ctx, func() (found, ui.Action, error) {
			f, err := r.find(ctx, q)
			switch {
			case err != nil:
			case f.node.Checked == wanted:
				err = errAlready
			case !on && strings.HasSuffix(f.node.Role, "radio"):
				err = &halt{reason: api.ValueRejected, near: f.node, message: r.writer().Name(f.node) + " cannot be unchecked; resume with --steps that check another"}
			}
			return f, ui.Action{Kind: ui.Click}, err
		})
		n := f.node
		if err == nil {
			n, err = r.rereadChanged(ctx, q, f)
		}
		switch {
		case err != nil && !errors.Is(err, errAlready):
			return err
		case n == nil || (n.Hidden && n.Checked != wanted && n.Role != "checkbox" && n.Role != "radio"):
			// A ticked task leaves its list, and a menu closes.
			r.passed("the click reached the control, which then went away")
			return nil
		case n.Checked == wanted:
			r.passed("checked is %s", wanted)
			if r.step.Op != contract.Select {
				r.remember(q.Spec, n)
			}
			return nil
		case f.node.Checked != "mixed" && n.Checked != "mixed", n.Checked == f.node.Checked:
			return &halt{reason: api.ValueRejected, near: n, message: fmt.Sprintf("%s was clicked, and checked is still %s%s; resume with --steps", r.writer().Name(n), n.Checked, r.failedWrite())}
		}
		// From or through "mixed", it takes one more click.
		if r.clicks++; r.clicks > 2 {
			return r.rejected(n, n.Checked)
		}
	}
}
