package plan

import (
	"maps"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

// Unnamed is the output of a step that only writes its rows to a file. No contract can spell it.
const Unnamed = "(rows)"

// A Change is one to an output: it gets Value, or with More the entries of that are added to it. Without a value it is dropped.
type Change struct {
	Name  string `json:"name"`
	Value any    `json:"value"`
	More  bool   `json:"more,omitempty"`
	// Columns are the keys of the value's objects, in order.
	Columns []string `json:"columns,omitempty"`
}

// Apply makes a change that the journal has on its own, so that the stored plan leaves that output out. Live means that it has just been read.
func (p *Plan) Apply(c Change, live bool) {
	p.journalled[c.Name] = true
	list, _ := p.Outputs[c.Name].([]any)
	more, _ := c.Value.([]any)
	switch {
	case c.Value == nil:
		delete(p.Outputs, c.Name)
		delete(p.Columns, c.Name)
	case c.More:
		p.Outputs[c.Name], p.read[c.Name] = append(list, more...), p.read[c.Name] && live
		for _, column := range c.Columns {
			if !slices.Contains(p.Columns[c.Name], column) {
				p.Columns[c.Name] = append(p.Columns[c.Name], column)
			}
		}
	default:
		p.Output(c.Name, c.Value, c.Columns)
		p.read[c.Name] = live
	}
}

// Output keeps what a step has read. A text that a later step enters as a password is a secret from the start.
func (p *Plan) Output(name string, value any, columns []string) {
	p.Outputs[name], p.Columns[name], p.read[name] = value, slices.Clip(columns), true
	if text, ok := value.(string); ok && p.journalled[name] && slices.ContainsFunc(p.Contract.Steps, func(s contract.Step) bool {
		return types(s) && s.Target != nil && lexicon.NamesPassword(s.Target.Text+s.Target.Name) && strings.Contains(s.Values[0], "{{"+name+"}}")
	}) {
		p.Secrets.Add(text)
	}
}

// Journalled reports whether an output is kept change by change.
func (p *Plan) Journalled(name string) bool { return p.journalled[name] }

// Intact reports whether a text of an output is what was read, and has not come back from the journal masked.
func (p *Plan) Intact(name string) bool { return p.read[name] }

// storedOutputs are those that the stored plan holds, without secrets.
func (p *Plan) storedOutputs() (outputs map[string]any, columns map[string][]string) {
	outputs, columns = maps.Clone(p.Outputs), map[string][]string{}
	maps.DeleteFunc(outputs, func(name string, _ any) bool { return p.journalled[name] })
	for name := range outputs {
		for _, column := range p.Columns[name] {
			columns[name] = append(columns[name], p.Secrets.Mask(column))
		}
	}
	outputs, _ = p.Secrets.MaskValue(outputs).(map[string]any)
	return outputs, columns
}

// Cell returns an item's text under a header. Case does not matter, and _ may stand for a space.
func Cell(cells []ui.Fact, header string) (text string, ok bool) {
	plain := func(text string) string { return lexicon.Fold(strings.ReplaceAll(text, "_", " ")) }
	at := slices.IndexFunc(cells, func(cell ui.Fact) bool { return cell.Name == header })
	if at < 0 {
		at = slices.IndexFunc(cells, func(cell ui.Fact) bool { return plain(cell.Name) == plain(header) })
	}
	if at < 0 {
		return "", false
	}
	return cells[at].Text, true
}

// noCell is the stop for a name of the item that has no text.
func (p *Plan) noCell(missing *contract.MissingInput) error {
	var columns []string
	for _, cell := range p.Item.Cells {
		columns = append(columns, cell.Name)
	}
	why := "; its columns are " + strings.Join(columns, ", ")
	if missing.Empty || len(columns) == 0 {
		why = ""
	}
	return stop.New(api.ValueRejected, "the item has no text for {{%s}}%s", missing.Name, why).Resume(stop.Steps)
}

// ofItem is Lookup for the names of a loop's item.
func (p *Plan) ofItem(column string) (string, bool) {
	if column == "" {
		return p.Item.Text, p.Item.Text != ""
	}
	return Cell(p.Item.Cells, column)
}
