package widget

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/truth"
	"github.com/errand-gui/errand/internal/ui"
	"github.com/errand-gui/errand/internal/value"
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

// takesText reports whether the field is typed into. A `select` may turn out to be about such a field.
func takesText(f *field) bool {
	n := f.first.Node
	drawn := n.Role == "combobox" && len(n.Options) == 0
	if f.wants(match.Filling) {
		return match.Able(n, match.Filling) && (!drawn || !n.ReadOnly)
	}
	return len(f.step.Values) == 1 && (n.Field == ui.SetField || (n.Field == ui.TextField && (len(n.Options) > 0 || (!n.ReadOnly && isDated(f.step.Values[0])))))
}

// textFor is the value in the field's own words: the suggestion that it names, or a date in the form that the field asks for.
func textFor(n *ui.Node, text string) string {
	if fits, _ := match.Among(labelsOf(n), text); len(fits) == 1 && !slices.ContainsFunc(n.Options, func(o ui.Option) bool { return o.Value == text }) {
		return n.Options[fits[0]].Value
	} else if n.Field == ui.TextField {
		return value.AsHinted(text, strings.Join(namesOf(n), " "))
	}
	return text
}

// setText is for whatever takes text: plain and rich fields, editors, and the browser's own dates and ranges.
func setText(ctx context.Context, f *field) error {
	text := textFor(f.first.Node, f.step.Values[0])
	wanted := text
	var ways []ui.Kind
	for tried := 0; ; tried++ {
		found, receipt, err := f.Act(ctx, func() (drive.Found, ui.Action, error) {
			found, err := f.find(ctx, f.search)
			if err != nil {
				return found, ui.Action{}, err
			}
			n := found.Node
			if n.OneLine && strings.ContainsAny(text, "\r\n") {
				// The browser would take a line break for Enter.
				return found, ui.Action{}, f.refuse(n, "%s takes one line, and the value has a line break").Resume(anotherValue...)
			}
			if ways = waysToFill(f.step.Op, n, text); tried > 0 {
				return found, ui.Action{Kind: ways[min(tried, len(ways)-1)], Text: wanted}, nil
			}
			if f.step.Append || f.LookOnly() {
				before, err := Content(ctx, f, n)
				if err != nil || (f.LookOnly() && (match.Keeps(n, before, text) || (f.step.Append && strings.HasSuffix(before, text)))) {
					return found, ui.Action{}, cmp.Or(err, drive.ErrAlready)
				}
				wanted = before + text
			}
			return found, ui.Action{Kind: ways[0], Text: text, Append: f.step.Append}, nil
		})
		if already(err) {
			return nil
		} else if err != nil {
			return err
		}
		held, done, err := f.readBack(ctx, found, receipt, wanted)
		if done || err != nil {
			return err
		}
		// Another way would put a second copy into the boxes that the first one moved on to, or send a write again.
		if tried+1 >= len(ways) || len(receipt.Held) > 1 || len(f.Writes()) > 0 || f.step.Effect.BeyondLocal() || (f.step.Append && isMoreThanText(found.Node)) {
			return f.rejected(found.Node, held)
		}
	}
}

// isMoreThanText reports whether writing a field's text back would lose something: a cell's formula, or a document's styles and pictures.
func isMoreThanText(n *ui.Node) bool {
	return n.Formula != "" || (n.Field == ui.RichField && strings.HasPrefix(n.Address, "app://"))
}

// readBack reports whether the field took the value, and else what it holds.
func (f *field) readBack(ctx context.Context, found drive.Found, receipt ui.Receipt, wanted string) (held string, ok bool, err error) {
	n, err := f.reread(ctx, f.search, found)
	if err != nil {
		return "", false, err
	}
	taken := strings.Join(receipt.Held, "")
	took := len(receipt.Held) > 0 && match.Keeps(found.Node, taken, wanted)
	if n == nil {
		// A code that is complete is often sent at once, and its field goes with the page.
		if took {
			f.Passed("the field held the value before it went away")
		}
		return taken, took, nil
	}
	if held, err = Content(ctx, f, n); err != nil {
		return "", false, err
	}
	switch {
	case match.Keeps(n, held, wanted):
		f.Passed("the field holds the value")
		f.remember(n)
	case took && len(receipt.Held) > 1:
		f.Passed("%d boxes hold the value", len(receipt.Held))
	case took && held == "" && len(f.Writes()) > 0 && truth.AndFailure(f.Writes()) == "":
		f.Passed("the page sent the value, and emptied the field")
	case n.Formula != "" && strings.HasPrefix(wanted, "="):
		return n.Formula, false, nil
	default:
		return held, false, nil
	}
	return held, true, nil
}
