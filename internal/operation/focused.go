package operation

import (
	"context"
	"regexp"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

var (
	strokes = regexp.MustCompile(`[\n\t]|[^\n\t]+`)
	keyFor  = map[string]string{"\n": "Enter", "\t": "Tab"}
)

// typeAtFocus is `type: {focused: true}`. It replaces nothing. A line break or a tab is that key, after which the focus is looked for again.
func typeAtFocus(ctx context.Context, s Step) error {
	unseen := false
	for _, text := range strokes.FindAllString(strings.ReplaceAll(s.Spec.Values[0], "\r\n", "\n"), -1) {
		action := ui.Action{Kind: ui.Keys, Text: text, AtCaret: true}
		if name := keyFor[text]; name != "" {
			action = ui.Action{Kind: ui.Press, Key: contract.Key{Name: name}}
		}
		s.Restart()
		found, receipt, err := s.Act(ctx, func() (drive.Found, ui.Action, error) {
			found, err := s.focus(ctx, text)
			return found, action, err
		})
		if err == nil && action.AtCaret && found.Node != nil {
			err = s.tookKeys(ctx, found, receipt, text)
		}
		unseen = unseen || (err == nil && action.AtCaret && (found.Node == nil || !found.Node.Editable()))
		if err != nil {
			return err
		}
	}
	if unseen {
		s.Note("step " + s.Label() + ": the focus was in no field that can be read, so the text was not read back")
	}
	return nil
}

// focus waits until the focus is where keys are text. On a button they would press it. A program need not say where its focus is.
func (s Step) focus(ctx context.Context, text string) (f drive.Found, err error) {
	q := ui.Query{Focus: true}
	s.AskExpect(&q)
	err = s.Poll(ctx, "a field to have the focus", func() (_ drive.Next, err error) {
		if f.View, err = s.Look(ctx, q); err != nil || !f.View.Quiet || f.View.Busy.Loading {
			return drive.Wait, err
		}
		n := match.Focus(f.View.Snapshot)
		if f.Node = n; (n != nil && n.Editable()) || (s.Sent() && (text == "\t" || (n != nil && !n.Control))) {
			return drive.End, nil
		} else if !f.View.Settled {
			return drive.Wait, nil
		}
		if cleared, err := s.Resolver.ClearFront(ctx); cleared || err != nil {
			return drive.Again, err
		}
		if text == "\t" || (n == nil && s.Log.Progress().Desk.On) || (n != nil && (!n.Control || n.Field == ui.SetField || n.Field == ui.StepField || n.Role == "gridcell")) {
			return drive.End, nil
		}
		return drive.Wait, nil
	})
	switch n := f.Node; {
	case drive.TimedOut(err) && n == nil:
		return f, stop.New(api.NotActionable, "no field has the focus").Resume(stop.Before.For("steps that click where the text is to go"), stop.Steps)
	case drive.TimedOut(err):
		return f, stop.New(api.NotActionable, "the focus is on %s, which takes no text", s.Writer().Name(n)).At(n).Resume(stop.Before.For("steps that click where the text is to go"), stop.Steps)
	case err != nil:
		return f, err
	case n != nil && n.ReadOnly && text != "\t":
		return f, s.Unreachable(n, "read-only")
	}
	address := f.View.URL
	if n := f.Node; n != nil {
		if strings.Contains(n.Address, "://") {
			address = n.Address
		}
		s.Found = s.Writer().Name(n)
		// What an earlier step put there is not to be put back.
		for _, field := range s.Form().Fields {
			field.Changed = field.Changed || (field.ID == n.ID && keyFor[text] == "")
		}
	}
	return f, s.Plan.AllowSecrets(s.Spec.Values[0], address) // a secret may span several lines
}

// tookKeys sees that a field which can be read has gained the text.
func (s Step) tookKeys(ctx context.Context, found drive.Found, receipt ui.Receipt, text string) error {
	was := found.Node
	// A sheet's cell shows the text only when it is left.
	if (was.Field != ui.TextField && was.Field != ui.RichField) || was.Role == "gridcell" || len(receipt.Held) > 1 {
		return nil
	}
	s.Restart()
	var now *ui.Node
	_, err := s.Await(ctx, ui.Query{IDs: []ui.ID{was.ID}}, "the field to show the text", func(v drive.View) bool {
		now = v.Node(was.ID)
		// A terminal's box is out of sight, and hands its keys on.
		return v.Quiet && (now == nil || !now.Visible() || v.Document != found.View.Document || match.Gained(now, was.Value, text))
	})
	switch {
	case drive.TimedOut(err) && now != nil && !match.Gained(now, was.Value, text):
		return stop.New(api.ValueRejected, "%s does not show the text that was typed into it", s.Writer().Name(now)).At(now).Resume(stop.Steps)
	case err == nil && now != nil && now.Visible():
		s.Passed("the field shows the text")
	}
	return drive.InTime(err)
}
