package loop

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/loop/roster"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/table"
	"github.com/errand-gui/errand/internal/ui"
)

// values returns the list that the loop goes through, if that is one that was read, and its name.
func (b *ledger) values() (entries []any, name string, ok bool) {
	name = b.loops.steps()[b.head()].Target.ListName()
	entries, ok = b.loops.plan.Outputs[name].([]any)
	return entries, name, ok
}

func (b *ledger) overValues() bool {
	_, _, ok := b.values()
	return ok
}

// nextValue returns the next entry of a list that was read, on the page where the first began.
func (e *each) nextValue(ctx context.Context) (*roster.Item, *ui.Item, error) {
	l, p := e.list, e.loops.plan
	entries, name, _ := e.values()
	v, err := l.step.Rest(ctx, ui.Query{})
	if err != nil {
		return nil, nil, err
	}
	if e.frame().At == "" {
		l.way().arrive(ctx, v)
		sights := make([]roster.Sight, len(entries))
		for i, entry := range entries {
			if sights[i], err = l.sightOfValue(itemOfValue(entry, p.Columns[name])); err != nil {
				return nil, nil, err
			}
		}
		e.record(e.roster.Admit(e.roster.Identify(sights, roster.Turned, false), true).Changed...)
		e.change(func(f *progress.Frame) { f.Counted, f.At = true, l.way().stored(v.URL) })
	}
	item := e.roster.FirstDue()
	if item == nil {
		return nil, nil, nil
	}
	if item.N > len(entries) || (!p.Intact(name) && strings.Contains(item.Text, policy.Masked)) {
		return nil, nil, e.doubt([]*roster.Item{item}, stop.New(api.InputNeeded, "the entry %q of {{%s}} is no longer known as it was read", nameOf(item), name))
	}
	f, first := e.frame(), e.body()[:min(1, len(e.body()))]
	goesItself := slices.ContainsFunc(first, func(s contract.Step) bool {
		return s.Op == contract.Goto || s.Op == contract.NewTab || s.Op == contract.Include
	})
	if !goesItself && f.Home.URL != "" && l.way().stored(v.URL) != f.At {
		if err = l.way().closeTabs(ctx, f.Tab); err == nil {
			err = l.restore(ctx, f.At)
		}
	}
	return item, itemOfValue(entries[item.N-1], p.Columns[name]), err
}

// itemOfValue makes an item of a text, or of an object whose keys are the columns.
func itemOfValue(entry any, columns []string) *ui.Item {
	object, isObject := entry.(map[string]any)
	if !isObject {
		return &ui.Item{Text: table.Text(entry)}
	}
	if len(columns) == 0 {
		columns = slices.Sorted(maps.Keys(object))
	}
	item := &ui.Item{}
	for _, column := range columns {
		text := table.Text(object[column])
		item.Cells, item.Text = append(item.Cells, ui.Fact{Name: column, Text: text}), strings.TrimSpace(item.Text+" "+text)
	}
	return item
}

// sightOfValue judges `where` on an entry as if it were all that a page shows.
func (l *list) sightOfValue(item *ui.Item) (roster.Sight, error) {
	snap := &ui.Snapshot{Nodes: []*ui.Node{{ID: 1, Described: true, Passage: item.Text}}}
	snap.Link()
	return l.sightOf(snap, snap.Nodes[0], item, true)
}
