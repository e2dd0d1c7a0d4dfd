package operation

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/plan"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/table"
	"github.com/errand-gui/errand/internal/ui"
)

// Content is what a read has found on one page.
type Content struct {
	// Value has the shape that it has in JSON, and Columns are the keys of its objects, in order.
	Value   any
	Columns []string
	Nodes   []*ui.Node
	View    drive.View
}

// Entries is a value as a list.
func Entries(value any) []any {
	if list, ok := value.([]any); ok {
		return list
	}
	return []any{value}
}

// A mismatch is content that lacks the part which is to be read. It may yet come.
type mismatch struct{ why string }

func (m *mismatch) Error() string { return m.why }

// ownCell is what a column's header stands for in a loop: the item's cell under it, and not the whole column.
func (r *reading) ownCell(target contract.Target) (string, bool) {
	item := r.found.View.Item
	if item == nil || item.Item == nil || item.Behind || target.Text == "" || r.Spec.Attribute != "" || r.found.Node.Layer > item.Layer {
		return "", false
	}
	return plan.Cell(item.Item.Cells, target.Text)
}

// attributes returns that of each node.
func (r *reading) attributes(ctx context.Context, nodes []*ui.Node) (values []any, err error) {
	q := ui.Query{Attribute: r.Spec.Attribute}
	for _, n := range nodes {
		q.IDs = append(q.IDs, n.ID)
	}
	v, err := r.Glance(ctx, q)
	if err != nil {
		return nil, err
	}
	for _, n := range nodes {
		now := v.Node(n.ID)
		if now == nil || now.Attribute == nil {
			return nil, &mismatch{fmt.Sprintf("%s has no attribute %s", r.Writer().Name(n), q.Attribute)}
		}
		values = append(values, *now.Attribute)
	}
	return values, nil
}

// extract keeps the pattern's first group, or without one its whole match, of a text or of each in a list.
func (r *reading) extract(value any) (any, error) {
	pattern, err := regexp.Compile(r.Spec.Pattern)
	if err != nil {
		return nil, badArgument(err)
	}
	switch v := value.(type) {
	case string:
		if found := pattern.FindStringSubmatch(v); found != nil {
			return found[min(1, len(found)-1)], nil
		}
		return nil, &mismatch{fmt.Sprintf("%q does not match the pattern `%s`", outline.Clip(r.Writer().Mask(v), 160), r.Spec.Pattern)}
	case []any:
		parts := make([]any, len(v))
		for i := 0; i < len(v) && err == nil; i++ {
			parts[i], err = r.extract(v[i])
		}
		return parts, err
	}
	return nil, stop.New(api.ValueRejected, "a pattern is for a text, and this is a table").Resume(stop.Steps.For("that read one of its columns"))
}

// CheckRows refuses a file that the step may not write, before the work that would fill it.
func CheckRows(s Step) error {
	if s.Spec.Path == "" {
		return nil
	}
	if _, err := table.FormatOf(s.Spec.Path); err != nil {
		return badArgument(err)
	}
	_, err := destination(s, s.Spec.Path)
	return err
}

// SaveRows writes an output to the step's file, if it has one, without secrets. One that the contract does not name is then dropped.
func SaveRows(s Step, name string) error {
	if s.Spec.Path == "" {
		return nil
	}
	format, err := table.FormatOf(s.Spec.Path)
	if err != nil {
		return badArgument(err)
	}
	keys, unnamed := s.Plan.Columns[name], strings.HasPrefix(name, plan.Unnamed)
	rows := table.Table{Rows: func(yield func([]any, error) bool) {
		for _, entry := range Entries(s.Plan.Outputs[name]) {
			row := []any{entry}
			if object, ok := entry.(map[string]any); ok {
				row = make([]any, len(keys))
				for i, key := range keys {
					row[i] = object[key]
				}
			}
			if !yield(Entries(s.Plan.Secrets.MaskValue(row)), nil) {
				return
			}
		}
	}}
	for _, key := range keys {
		rows.Columns = append(rows.Columns, s.Plan.Secrets.Mask(key))
	}
	if len(keys) == 0 {
		rows.Columns = []string{map[bool]string{true: "value", false: name}[unnamed]}
	}
	content, feed := io.Pipe()
	written := make(chan struct{})
	go func() {
		defer close(written)
		feed.CloseWithError(format.Write(feed, rows))
	}()
	err = save(s, s.Spec.Path, content)
	content.Close()
	if <-written; err == nil && unnamed {
		s.Note(fmt.Sprintf("wrote %d row(s) to %s", len(Entries(s.Plan.Outputs[name])), s.Spec.Path))
		s.Log.Keep(plan.Change{Name: name})
	}
	return err
}
