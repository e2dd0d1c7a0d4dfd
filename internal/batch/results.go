package batch

import (
	"io"
	"regexp"
	"slices"
	"strconv"

	"github.com/errand-gui/errand/internal/batch/ledger"
	"github.com/errand-gui/errand/internal/batch/rows"
	"github.com/errand-gui/errand/internal/table"
)

// ownColumns are what errand adds to a flat table: the first before the file's columns, and the rest after them.
var ownColumns = []string{"line", "status", "reason", "message", "task_id"}

func (b *Batch) writeResults(w io.Writer, file string) error {
	format, err := table.FormatOf(file)
	if err != nil {
		return err
	}
	columns, values := b.flatColumns(), b.flatRow
	if format.Nests {
		columns, values = nestedColumns, b.nestedRow
	}
	return format.Write(w, table.Table{Columns: columns, Rows: func(yield func([]any, error) bool) {
		for row, err := range b.Rows() {
			if !yield(values(row), err) {
				return
			}
		}
	}})
}

// flatColumns keeps errand's own headings apart from the file's, and from each other.
func (b *Batch) flatColumns() []string {
	var ours []string
	for _, name := range slices.Concat(ownColumns, b.Order.Task.Contract.Outputs()) {
		for slices.ContainsFunc(slices.Concat(b.Columns, ours), func(taken string) bool { return rows.Fold(taken) == rows.Fold(name) }) {
			name = "errand_" + name
		}
		ours = append(ours, name)
	}
	return slices.Concat(ours[:1], b.Columns, ours[1:])
}

func (b *Batch) flatRow(row ledger.Row) []any {
	o, values := row.Outcome, []any{strconv.Itoa(row.Line)}
	for _, cell := range row.Cells {
		values = append(values, cell)
	}
	values = append(values, string(o.Status), o.Reason, o.Message, o.ID())
	for _, name := range b.Order.Task.Contract.Outputs() {
		values = append(values, o.Outputs[name])
	}
	return values
}

var nestedColumns = []string{"line", "row", "status", "reason", "message", "task_id", "outputs", "ms", "sent_at", "sent_from", "workflow_id", "worker"}

func (b *Batch) nestedRow(row ledger.Row) []any {
	o, cells := row.Outcome, map[string]string{}
	for at, cell := range row.Cells {
		name := b.Columns[at]
		if slices.Index(b.Columns, name) < at {
			name += " " + strconv.Itoa(at+1)
		}
		cells[name] = cell
	}
	var outputs any
	if len(o.Outputs) > 0 {
		outputs = o.Outputs
	}
	return []any{row.Line, cells, o.Status, ifAny(o.Reason), ifAny(o.Message), ifAny(o.TaskID), outputs, ifAny(o.MS), ifAny(o.SentAt), ifAny(o.SentFrom), ifAny(o.Workflow), ifAny(o.Worker)}
}

func ifAny[T comparable](value T) any {
	if value == *new(T) {
		return nil
	}
	return value
}

var nestedResults = regexp.MustCompile(`^\[?\{"line":\d+,"row":\{`)

// holdsOnlyResults reports whether a file has errand's columns, and none that writing it anew would lose.
func (b *Batch) holdsOnlyResults(file string) bool {
	if nestedResults.Match(headOf(file)) {
		return true
	}
	columns := b.flatColumns()
	old, err := rows.Open(file, rows.Options{Need: slices.Concat(columns[:1], columns[1+len(b.Columns):][:len(ownColumns)-1])})
	if err != nil {
		return false
	}
	defer old.Close()
	return old.Title == "" && !slices.ContainsFunc(old.Columns, func(heading string) bool {
		return !slices.ContainsFunc(columns, func(ours string) bool { return rows.Fold(ours) == rows.Fold(heading) })
	})
}
