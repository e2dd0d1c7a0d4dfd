package match

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// A Verdict is whether conditions hold on one snapshot.
type Verdict struct {
	Holds bool
	// Negative is set when that rests on something being absent, which counts only on a settled page.
	Negative bool
	// Evidence names the documents and nodes that make it hold.
	Evidence []string
	// Witnesses are the elements that show the text.
	Witnesses []ui.ID
	// Why says which condition does not hold, and what is there instead.
	Why string
	// Undecided is set when a comparison could not be made, so that Holds being false says nothing.
	// With Missing, that is only because nothing is there to compare.
	Undecided, Missing bool
}

// AskAll adds to a query what is needed to judge the conditions.
func AskAll(q *ui.Query, conditions []contract.Condition) {
	for _, c := range conditions {
		whole := c.Exact && c.Text != nil
		if c.Text != nil && !whole {
			q.Texts = append(q.Texts, *c.Text)
		}
		q.Details, q.Tabs = q.Details || whole || c.Value != nil, q.Tabs || c.Tabs != nil
		if c.See != nil {
			q.Texts, q.Pixels = append(q.Texts, *c.See), true
		}
		for _, t := range []*contract.Target{c.Exists, c.Absent, c.In} {
			if t != nil {
				Ask(q, *t)
			}
		}
		if c.Text != nil && c.In != nil && c.In.Text != "" {
			q.Texts = append(q.Texts, c.In.Text)
		}
		if c.Not != nil {
			AskAll(q, []contract.Condition{*c.Not})
		}
		AskAll(q, c.Any)
	}
}

// Check judges whether all the conditions hold. FileExists is asked about `file`.
func Check(snap *ui.Snapshot, conditions []contract.Condition, fileExists func(path string) bool) Verdict {
	if snap.Busy.Loading {
		return Verdict{Why: "the page is still loading"}
	}
	all := Verdict{Holds: true}
	var undecided *Verdict
	for _, c := range conditions {
		j := judge{snap: snap, fileExists: fileExists, verdict: &all}
		instead, ok := j.holds(c)
		if ok {
			if doubt := j.doubt(c); doubt != "" {
				instead, ok = j.undecided(doubt, false)
			}
		}
		if !ok {
			why := c.String() + " does not hold"
			if all.Undecided {
				why = c.String() + " cannot be decided"
			}
			if instead != "" {
				why += " (" + instead + ")"
			}
			if !all.Undecided {
				return Verdict{Why: why}
			}
			undecided = &Verdict{Why: why, Undecided: true, Missing: all.Missing}
			all.Undecided, all.Missing = false, false
		}
	}
	return *cmp.Or(undecided, &all)
}

type judge struct {
	snap       *ui.Snapshot
	fileExists func(string) bool
	verdict    *Verdict
}

func (j judge) cite(facts ...any) {
	j.verdict.Evidence = append(j.verdict.Evidence, fmt.Sprintln(append(facts, j.snap.Document)...))
}

func (j judge) find(t contract.Target, use Use) []*ui.Node {
	return Find(j.snap, Spec{Target: t, Use: use, Strict: true}).Nodes
}

// holds judges each key of one condition.
func (j judge) holds(c contract.Condition) (instead string, ok bool) {
	for _, key := range []func(contract.Condition) (string, bool){j.page, j.place, j.text, j.see, j.presence, j.state, j.errors, j.logic} {
		if instead, ok = key(c); !ok {
			break
		}
	}
	return instead, ok
}

func (j judge) page(c contract.Condition) (string, bool) {
	if c.URL != nil {
		decoded, _ := url.QueryUnescape(j.snap.URL)
		path, _ := url.PathUnescape(j.snap.URL)
		if !slices.ContainsFunc([]string{j.snap.URL, decoded, path}, func(form string) bool { return strings.Contains(form, *c.URL) }) {
			return "", false
		}
		j.cite("url", j.snap.URL)
	}
	if c.Title != nil {
		if !Contains(j.snap.Title, *c.Title) {
			return "", false
		}
		j.cite("title")
	}
	if c.File != nil {
		if !j.fileExists(*c.File) {
			return "it is missing or empty", false
		}
		j.verdict.Evidence = append(j.verdict.Evidence, "file "+*c.File)
	}
	return "", true
}

func (j judge) text(c contract.Condition) (string, bool) {
	if c.Text == nil {
		return "", true
	}
	if c.Exact {
		return j.wholeText(c)
	}
	found := false
	inside := func(*ui.Node) bool { return true }
	if c.In != nil {
		boxes := j.find(*c.In, Anything)
		if len(boxes) == 0 {
			return c.In.String() + " is not there", false
		}
		for _, box := range boxes {
			// What a list shows as chosen counts only when that list is asked about.
			if (box.Field == ui.SelectField && Affirms(box.Value, *c.Text)) || (box.Shown != "" && Affirms(box.Shown, *c.Text)) {
				found = true
				j.cite(box.ID)
			}
		}
		inside = func(n *ui.Node) bool {
			return slices.ContainsFunc(boxes, func(box *ui.Node) bool {
				if heading := box.Closest(isHeading); heading != nil && c.In.Text != "" {
					start, end := section(j.snap, heading)
					return start <= n.Order && n.Order < end
				}
				return box.Contains(n)
			})
		}
	}
	for _, n := range j.snap.Nodes {
		if n.Passage != "" && n.Seen == (c.In != nil && c.In.See != "") && Affirms(n.Passage, *c.Text) && inside(n) {
			found = true
			// What was observed for another text must not pass for new evidence of this one.
			if stamp, asked := n.Stamps[*c.Text]; asked || n.Stamps == nil {
				j.cite(n.ID, n.Stamp+stamp)
			}
			j.verdict.Witnesses = append(j.verdict.Witnesses, n.ID)
		}
	}
	return "", found
}

func (j judge) presence(c contract.Condition) (string, bool) {
	if c.Exists != nil {
		found := j.find(*c.Exists, Anything)
		if len(found) == 0 {
			return "", false
		}
		for _, n := range found {
			j.cite(n.ID)
		}
	}
	if c.Absent != nil {
		if found := j.find(*c.Absent, Anything); len(found) > 0 {
			return "it is still there", false
		}
		j.verdict.Negative = true
		j.cite("absent")
	}
	if c.Count != nil {
		found := j.find(*c.In, Anything)
		if len(found) != *c.Count {
			return fmt.Sprintf("there are %d", len(found)), false
		}
		// A list that is still filling passes through every smaller count.
		j.verdict.Negative = true
		j.cite("count")
		for _, n := range found {
			j.cite(n.ID)
		}
	}
	return "", true
}

// errors cites nothing: that a page has none is no sign that a step did anything.
func (j judge) errors(c contract.Condition) (string, bool) {
	switch had := j.snap.Errors; {
	case c.Errors == nil:
		return "", true
	case had == nil:
		return j.undecided("this kind of window does not tell of its errors", false)
	case had.Count == 1 && *c.Errors == 0:
		return "there was one: " + had.First, false
	case had.Count > *c.Errors:
		return fmt.Sprintf("there were %d; the first: %s", had.Count, had.First), false
	}
	j.verdict.Negative = true
	return "", true
}

func (j judge) logic(c contract.Condition) (string, bool) {
	if c.Not != nil {
		if inner := Check(j.snap, []contract.Condition{*c.Not}, j.fileExists); inner.Undecided {
			return j.undecided(inner.Why, inner.Missing)
		} else if inner.Holds {
			return "", false
		}
		j.verdict.Negative = true
		j.cite("not")
	}
	if len(c.Any) == 0 {
		return "", true
	}
	held, negative := false, true
	var open *Verdict
	for _, each := range c.Any {
		if v := Check(j.snap, []contract.Condition{each}, j.fileExists); v.Holds {
			held, negative = true, negative && v.Negative
			j.verdict.Evidence = append(j.verdict.Evidence, v.Evidence...)
			j.verdict.Witnesses = append(j.verdict.Witnesses, v.Witnesses...)
		} else if v.Undecided {
			open = &v
		}
	}
	if !held && open != nil {
		return j.undecided(open.Why, open.Missing)
	}
	j.verdict.Negative = j.verdict.Negative || (held && negative)
	return "", held
}
