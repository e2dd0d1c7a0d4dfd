package record

import (
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/ui"
)

// joinChoices makes one select of opening or searching a list and clicking its option, so that another can be chosen.
// A list that stays open takes several options, and keeps its clicks.
func (r *draftContract) joinChoices() {
	for i := 1; i < len(r.drafts); i++ {
		list, option := r.drafts[i-1], r.drafts[i]
		if list.node == nil || option.step.Op != contract.Click || option.node.Role != "option" || option.after == nil || shows(option.after, option.node) {
			continue
		}
		label, opened := option.node.Title(), list.step.Op == contract.Click || list.step.Op == contract.Fill
		now := option.after.Node(list.node.ID)
		if !opened || (list.node.Role != "combobox" && list.node.Field != ui.PickerField) || label == "" || r.private(label) || len(list.writes) > 0 ||
			now == nil || !match.Contains(now.Value+" "+now.Shown+" "+now.Title(), label) {
			continue
		}
		if list.input == nil {
			list.input = r.newInput(r.literal(wordsOf(list.step.Target)), "", false)
		}
		list.input.value, list.step.Op, list.step.Values = label, contract.Select, []string{list.input.reference()}
		list.after, list.alerts = option.after, option.alerts
		r.drafts = slices.Delete(r.drafts, i, i+1)
	}
}

func wordsOf(t *contract.Target) string { return t.Text + t.Name + t.See + t.ID }

// shortenAddresses leaves out the origin that a step is on already, so that only `start` names the server.
func (r *draftContract) shortenAddresses() {
	for _, d := range r.drafts {
		path, ok := strings.CutPrefix(d.step.Arg, policy.Origin(d.before.URL))
		if (d.step.Op == contract.Goto || d.step.Op == contract.NewTab) && ok && strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "//") {
			d.step.Arg = path
		}
	}
}
