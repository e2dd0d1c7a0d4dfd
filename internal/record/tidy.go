package record

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/evidence"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/ui"
)

// enterForNameless sends a form by Enter in its last field, if only its position tells the form's one submit button.
func (r *draftContract) enterForNameless() {
	for i := 1; i < len(r.drafts); i++ {
		field, d := r.drafts[i-1], r.drafts[i]
		if d.step.Op != contract.Click || !d.node.Submits || (!d.nameless() && d.step.Target.Nth == 0) || field.step.Op != contract.Fill || !field.node.OneLine || field.node.Form != d.node.Form || field.node.Suggests {
			continue
		}
		if n := d.before.Node(field.node.ID); n != nil && !slices.ContainsFunc(d.before.Nodes, func(other *ui.Node) bool { return other.Submits && other.Form == n.Form && other != d.node }) {
			d.step = contract.Step{Op: contract.Press, Arg: "Enter", In: field.step.Target, Dialog: d.step.Dialog}
			d.node, d.controls = n, map[string]*evidence.Control{"in": new(*field.controls["target"])}
		}
	}
}

// dropNameless leaves out the clicks for which there are no words, and says so where that may matter.
func (r *draftContract) dropNameless() {
	var kept []*draft
	for _, d := range r.drafts {
		switch {
		case !d.nameless():
			kept = append(kept, d)
			continue
		case d.node.Control || d.node.Reacts:
			r.note("a click on a control with no name or id was left out; add a step for it, with a `css` target")
		case menuOpen(d.before):
			r.note("a click on the background that closed a menu was left out; if the menu is in the way on replay, add a step that closes it")
		}
		if len(kept) > 0 {
			last := kept[len(kept)-1]
			last.after, last.alerts, last.writes = cmp.Or(d.after, last.after), append(last.alerts, d.alerts...), append(last.writes, d.writes...)
		}
	}
	r.drafts = kept
}

// inputRows makes an input of each row that was acted on, so that a replay can take another.
func (r *draftContract) inputRows() {
	var rows []*input
	for _, d := range r.drafts {
		if d.row == "" || slices.ContainsFunc(rows, func(in *input) bool { return in.value == d.row }) {
			continue
		}
		if at := slices.IndexFunc(r.inputs, func(in *input) bool { return in.value == d.row }); at >= 0 {
			rows = append(rows, r.inputs[at])
		} else {
			rows = append(rows, r.newInput("row", d.row, false))
		}
	}
	for _, d := range r.drafts {
		for key, target := range evidence.Targets(&d.step) {
			if *target == nil {
				continue
			}
			for _, in := range rows {
				*target = withInput(**target, in, d.row == in.value)
			}
			if c := d.controls[key]; c != nil {
				c.Target = **target
			}
		}
	}
}

// withInput puts an input where a target has its value: for the whole of a name, or with partly for a part.
func withInput(t contract.Target, in *input, partly bool) *contract.Target {
	if t.Within != nil {
		t.Within = withInput(*t.Within, in, false)
	}
	for _, text := range []*string{&t.Text, &t.Name, &t.See} {
		if *text == literal(in.value) || partly && t.Within == nil {
			*text = strings.Replace(*text, literal(in.value), in.reference(), 1)
		}
	}
	return &t
}

// dropUnusedInputs forgets what was entered in steps that are gone, so that no condition repeats it.
func (r *draftContract) dropUnusedInputs() {
	var used strings.Builder
	for _, d := range r.drafts {
		data, _ := json.Marshal(d.step) // it holds only plain values
		used.Write(data)
	}
	r.inputs = slices.DeleteFunc(r.inputs, func(in *input) bool { return !in.secret && !strings.Contains(used.String(), in.reference()) })
}

// shortenAddresses leaves out the origin that a step is on already, so that only `start` names the server.
func (r *draftContract) shortenAddresses() {
	for _, d := range r.drafts {
		path, ok := strings.CutPrefix(d.step.Arg, policy.Origin(d.before.URL))
		if (d.step.Op == contract.Goto || d.step.Op == contract.NewTab) && ok && strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "//") {
			d.step.Arg = path
		}
	}
}
