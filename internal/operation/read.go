package operation

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/plan"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

func wait(ctx context.Context, s Step) error {
	until := s.Spec.Until
	v, err := s.Await(ctx, drive.QueryFor(until), "its condition", func(v drive.View) bool { return s.Holds(v, until) })
	if drive.TimedOut(err) {
		return stop.New(api.ExpectationFailed, "after %s, %s", s.Limit(), s.Check(v, until).Why).Resume(stop.Again.For("to wait longer"), stop.Steps)
	}
	return err
}

// read keeps what is on this page, and writes it to the step's file.
func read(ctx context.Context, s Step) error {
	name := cmp.Or(s.Spec.As, plan.Unnamed)
	if err := CheckRows(s); err != nil {
		return err
	}
	content, err := Gather(ctx, s)
	switch {
	case err != nil:
	case len(s.Log.Progress().Looping.Frames) > 0 || s.Plan.Journalled(name) || s.Spec.As == "" || !mayHoldPassword(s, content.Value):
		s.Log.Keep(plan.Change{Name: name, Value: content.Value, Columns: content.Columns})
	default:
		s.Plan.Output(name, content.Value, content.Columns)
		err = s.Log.SavePlan()
	}
	if err != nil {
		return err
	}
	return SaveRows(s, name)
}

// mayHoldPassword reports whether what was read may yet turn out to have a secret in it. That can be taken out of the plan, but not out of an entry.
func mayHoldPassword(s Step, value any) bool {
	_, isList := value.([]any)
	steps := s.Plan.Contract.Steps
	return !isList || slices.ContainsFunc(steps[min(s.Log.Progress().Done(), len(steps)):], func(later contract.Step) bool {
		return later.Op == contract.Fill || later.Op == contract.Type
	})
}

// Gather gives the whole of what a read's target shows once it has all arrived, or stops.
func Gather(ctx context.Context, s Step) (Content, error) {
	search := s.target()
	if search.All, search.Settle = s.Spec.All, true; s.Spec.Attribute == "href" && search.Target.Text != "" {
		search.Use = match.Clicking // a heading of that name has no address
	}
	r := reading{Step: s}
	err := s.Poll(ctx, "the content", func() (_ drive.Next, err error) {
		if r.found, err = s.Resolver.Find(ctx, search); err != nil {
			return drive.End, err
		}
		return r.try(ctx, search.Target)
	})
	switch {
	case drive.TimedOut(err) && r.lacks != nil:
		return Content{}, stop.New(api.ExpectationFailed, "%s", r.lacks.why).At(r.found.Node).Resume(stop.Steps, stop.LookAgain)
	case drive.TimedOut(err):
		return Content{}, stop.New(api.NotActionable, "%s could not be read whole: it is %s", s.Writer().Name(r.found.Node), r.why).At(r.found.Node).Resume(stop.Again.For("to wait longer"), stop.Steps)
	case err != nil:
		return Content{}, err
	case s.Spec.All:
		return Content{r.values, nil, r.found.Nodes, r.found.View}, nil
	}
	return Content{r.values[0], r.columns, r.found.Nodes, r.found.View}, nil
}

// A reading is a read under way. Why is what last kept it from ending.
type reading struct {
	Step
	found  drive.Found
	values []any
	why    string
	// columns are those of the last table, and lacks is what the last try did not find in the content.
	columns []string
	lacks   *mismatch
}

func (r *reading) try(ctx context.Context, target contract.Target) (drive.Next, error) {
	if r.Driver.Page.Deeds.Debouncing(r.found.View) {
		r.EndIn(r.Limit()) // the debounce has its own time
		return drive.Wait, nil
	}
	busy := r.found.View.Busy
	// A page may never fall silent, so only its answer to the last action is waited for without end.
	if busy.OwnData || ((busy.Own() || busy.Fetching) && r.Left() > r.Limit()/4) {
		r.why = "waiting for a request that has not ended"
		return drive.Wait, nil
	}
	err := r.readAll(ctx, target)
	for i := 0; i < len(r.values) && err == nil && r.Spec.Pattern != ""; i++ {
		r.values[i], err = r.extract(r.values[i])
	}
	if r.lacks, _ = errors.AsType[*mismatch](err); r.lacks != nil {
		return drive.Wait, nil //nolint:nilerr // it is reported if it lasts
	}
	if held, ok := errors.AsType[*ui.NotReady](err); ok {
		return r.heldBack(held), nil
	}
	switch {
	case err != nil:
		return drive.End, err
	case (busy.Overdue || busy.Fetching) && isEmpty(r.values[0]):
		r.why = "empty, and a request has not ended"
		return drive.Wait, nil
	case busy.Fetching:
		r.Note("the page was still fetching when " + r.Spec.As + " was read")
	case target.Text != "" && r.Spec.Pattern == "" && !r.Spec.All && r.values[0] == any(r.found.Node.Title()) && match.Same(r.found.Node.Title(), target.Text):
		r.Note(r.Spec.As + " is only the target's own words, as no value was found beside them")
	}
	return drive.End, nil
}

// heldBack says how to go on. A list that is scrolled through has its time anew for each piece.
func (r *reading) heldBack(held *ui.NotReady) drive.Next {
	if held.Stale && held.Why != r.why {
		r.EndIn(r.Limit())
	}
	if r.why = held.Why; held.Stale {
		return drive.Again
	}
	return drive.Wait
}

func isEmpty(value any) bool {
	items, isList := value.([]any)
	return value == "" || (isList && len(items) == 0)
}

func (r *reading) readAll(ctx context.Context, target contract.Target) error {
	if cell, ok := r.ownCell(target); ok {
		r.values = []any{cell}
		return nil
	}
	nodes, err := r.detailed(ctx, target)
	if err != nil {
		return err
	}
	if r.values = nil; r.Spec.Attribute != "" {
		r.values, err = r.attributes(ctx, inScreenOrder(nodes))
		return err
	}
	for _, n := range inScreenOrder(nodes) {
		source := n
		if match.Captioned(n, target) && n.Detail.Holder != 0 {
			source = &ui.Node{ID: n.Detail.Holder}
		}
		value, err := r.Read(ctx, source)
		switch {
		case err != nil:
			return err
		case source != n || !match.Captioned(n, target):
		case n.Detail.Values != nil:
			value = n.Detail.Values
		default:
			value = n.Detail.Value
		}
		if table, ok := value.(ui.Table); ok {
			r.columns = keysOf(table)
		}
		r.values = append(r.values, asOutput(value))
	}
	return nil
}

// detailed returns the nodes, with their details if they may be captions. It refuses matches that are only the drawn ones of many.
func (r *reading) detailed(ctx context.Context, target contract.Target) ([]*ui.Node, error) {
	nodes := slices.Clone(r.found.Nodes)
	q := ui.Query{Details: true}
	for i, n := range nodes {
		if !n.Seen && n.Field == "" && ((target.Text+target.Name != "" && target.Role == "") || (i == len(nodes)/2 && i > 0)) {
			q.IDs = append(q.IDs, n.ID)
		}
	}
	if q.IDs == nil {
		return nodes, nil
	}
	v, err := r.Glance(ctx, q)
	if err != nil {
		return nil, err
	}
	for i, n := range nodes {
		if now := v.Node(n.ID); now != nil && now.Detail != nil {
			if nodes[i] = now; r.Spec.All && now.Detail.Windowed {
				return nil, stop.New(api.NotActionable, "the matches of %s are in a list that draws only what is in view", target).At(n).Resume(stop.Steps.For("that read the list or the table itself"))
			}
		}
	}
	return nodes, nil
}

// inScreenOrder sorts nodes that stand one above the other.
func inScreenOrder(nodes []*ui.Node) []*ui.Node {
	first := nodes[0].Box
	if !slices.ContainsFunc(nodes, func(n *ui.Node) bool { return n.Box[0] >= first[0]+first[2] || n.Box[0]+n.Box[2] <= first[0] }) {
		slices.SortStableFunc(nodes, func(a, b *ui.Node) int { return cmp.Compare(a.Box[1], b.Box[1]) })
	}
	return nodes
}

// keysOf names a table's columns, each differently.
func keysOf(table ui.Table) []string {
	keys := make([]string, len(table.Head))
	for i, header := range table.Head {
		number := strconv.Itoa(i + 1)
		for keys[i] = header; keys[i] == "" || slices.Contains(keys[:i], keys[i]); {
			keys[i] = strings.TrimSpace(keys[i] + " " + number)
		}
	}
	return keys
}

// asOutput gives what was read the shape that it has in JSON.
func asOutput(value any) any {
	items := []any{}
	switch v := value.(type) {
	case []string:
		for _, item := range v {
			items = append(items, item)
		}
	case ui.Table:
		keys := keysOf(v)
		for _, cells := range v.Rows {
			row := map[string]any{}
			for i, cell := range cells {
				row[keys[i]] = cell
			}
			items = append(items, row)
		}
	default:
		return value
	}
	return items
}
