package match

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
	"github.com/errand-gui/errand/internal/value"
)

// Captioned reports whether the target's words are a caption in the node, so that they stand for its Detail.Value.
func Captioned(n *ui.Node, t contract.Target) bool {
	words := t.Text + t.Name
	if n.Field != "" || n.Detail == nil || words == "" || t.Exact || t.Role != "" {
		return false
	}
	// "Welcome" finds "Welcome, Ada" for the sake of its own words.
	return Same(n.Detail.Caption, words) || (n.Detail.Marked && fitOf(n.Detail.Caption, words, false) != 0)
}

func (j judge) undecided(why string, missing bool) (string, bool) {
	j.verdict.Undecided, j.verdict.Missing = true, missing
	return why, false
}

func orders(c contract.Condition) bool { return c.Compare != "" && c.Compare != "ne" }

// state judges `checked` and `value`.
func (j judge) state(c contract.Condition) (string, bool) {
	if c.Value == nil && c.Checked == nil {
		return "", true
	}
	found := Find(j.snap, Spec{Target: *c.In, Strict: true, Only: func(n *ui.Node) bool { return n.Field != "" || c.Attribute != "" }}).Nodes
	if len(found) == 0 && c.Checked == nil {
		found = Find(j.snap, Spec{Target: *c.In, Only: func(n *ui.Node) bool { return Captioned(n, *c.In) && Same(n.Detail.Caption, wordsIn(*c.In)) }}).Nodes
	}
	if len(found) == 0 && c.Checked == nil {
		found = j.find(*c.In, Anything)
	}
	if found = Untie(found, Spec{Target: *c.In}, nil); len(found) != 1 {
		why := fmt.Sprintf("%s matches %d fields", c.In, len(found))
		if orders(c) {
			return j.undecided(why, len(found) == 0)
		}
		return why, false
	}
	n := found[0]
	if n.Formula != "" && n.Value == "" {
		return j.undecided("its formula gives no text, and may show an error such as #DIV/0!", false)
	}
	if c.Checked != nil && n.Checked != strconv.FormatBool(*c.Checked) {
		return "checked is " + n.Checked, false
	}
	if c.Value != nil {
		if instead, ok := j.compared(n, c); !ok {
			return instead, false
		}
	}
	j.cite(n.ID)
	return "", true
}

// valuesOf lists what may be called a node's value: a list has both its label and its code.
func valuesOf(n *ui.Node, t contract.Target) []string {
	switch {
	case Captioned(n, t):
		return []string{n.Detail.Value}
	case n.Field == "" && len(n.Labels) > 0:
		return n.Labels[:1]
	case n.Field == "":
		return []string{n.Name}
	case n.Value == "" && n.Shown != "" && n.Role == "combobox":
		return []string{n.Shown}
	}
	values := []string{n.Value}
	for _, option := range n.Options {
		if option.Selected && !n.Multiple {
			values = append(values, option.Value)
		}
	}
	return values
}

// compared judges `value`, with its `attribute` and `compare`.
func (j judge) compared(n *ui.Node, c contract.Condition) (instead string, ok bool) {
	values, language := valuesOf(n, *c.In), languageOf(n)
	if c.Attribute != "" {
		var numbers map[string]float64
		if n.Detail != nil {
			numbers = n.Detail.Numbers
		}
		number, known := numbers[c.Attribute]
		if !known {
			return "it has no " + c.Attribute, false
		}
		values, language = []string{strconv.FormatFloat(number, 'f', -1, 64)}, value.Plain
	}
	if !n.Password {
		instead = fmt.Sprintf("it holds %q", values[0])
	}
	if !orders(c) {
		equal := slices.Contains(values, *c.Value) || (!c.In.Exact && !n.Password && value.SameNumber(values[0], *c.Value, language))
		return instead, equal == (c.Compare == "")
	}
	holds, decided := value.Stands(values[0], *c.Value, language, func(order int) bool {
		return map[string]bool{"gt": order > 0, "ge": order >= 0, "lt": order < 0, "le": order <= 0}[c.Compare]
	})
	if !decided {
		return j.undecided(instead+", and both must be one plain number", false)
	}
	return instead, holds
}

// languageOf is how a node writes numbers. The browser's own number fields always use a decimal point.
func languageOf(n *ui.Node) string {
	if n.Field == ui.SetField || n.Field == ui.StepField || n.Type == "number" {
		return value.Plain
	}
	return n.Language
}
