package batch

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/batch/ledger"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/policy"
)

func digest(value any) string {
	data, _ := json.Marshal(value) // it is only given plain data
	return fmt.Sprintf("%.8x", sha256.Sum256(data))
}

func (b *Batch) purpose() ledger.Purpose {
	task := b.Order.Task
	shared := map[string]string{}
	for name, input := range task.Contract.Inputs {
		shared[name] = input.Value
	}
	maps.Copy(shared, task.Inputs)
	var secrets policy.Secrets
	maps.DeleteFunc(shared, func(name, value string) bool {
		if task.Contract.Inputs[name].Secret {
			secrets.Add(value)
		}
		_, varies := b.columns.inputs[name]
		return varies || task.Contract.Inputs[name].Secret
	})
	start, _ := contract.Expand(task.Contract.Start, func(name string) (string, bool) { return shared[name], true }) // no name is missing
	task.Contract.Inputs = nil
	return ledger.Purpose{
		Goal: secrets.Mask(task.Contract.Goal), Site: secrets.Mask(policy.Origin(start)), Inputs: digest(shared),
		Steps: digest(secrets.Mask(string(contract.Format(&task.Contract)))),
	}
}

// guard refuses a run in which an edit might have a row sent twice, or taken for done when it is not.
func (b *Batch) guard() error {
	if err := b.guardPurpose(); err != nil {
		return err
	}
	unsent, err := b.ledger.Unsent()
	if err != nil || unsent.Count == 0 {
		return err
	}
	if err := b.guardEdits(unsent); err != nil || b.spec.Name != "" {
		return err
	}
	other, sent, err := b.ledger.Elsewhere(b.columns.key)
	if err != nil || other == "" {
		return err
	}
	return fmt.Errorf("%s of %s (%s) went to the same site, or towards the same goal, in another batch: %s\n"+
		"  If this is the same work, go on with it:  --name %s\n"+
		"  If it is other work, give it a name:      --name NAME", Count(sent.Count, "row"), b.spec.Rows, lineList(sent), other, shellWord(other))
}

func (b *Batch) guardPurpose() error {
	held, err := b.ledger.Held()
	if err != nil || held.Count == 0 {
		return err
	}
	before, now := *b.ledger.Before, b.purpose()
	var change string
	switch {
	case before.Site != now.Site:
		change = fmt.Sprintf("its site was %s, and is now %s", before.Site, now.Site)
	case before.Goal != now.Goal:
		change = fmt.Sprintf("its goal was %q", before.Goal)
	case before.Inputs != now.Inputs:
		change = "the inputs that all rows share were different"
	case before.Steps == now.Steps:
		return nil
	}
	if change == "" || slices.Contains(b.spec.Accept, AcceptContract) {
		b.note("the contract has changed since the last run; the rows that were sent are not sent again")
		return nil
	}
	return fmt.Errorf("this batch has sent %s, but for something else: %s\n"+
		"  If it is the same work, and those rows stay done:  --accept contract\n"+
		"  If it is new work, and every row is to be sent:    --name NAME", Count(held.Count, "row"), change)
}

func (b *Batch) guardEdits(unsent ledger.Sample) error {
	vanished, err := b.ledger.Vanished()
	if err != nil || vanished.Count == 0 {
		return err
	}
	if slices.Contains(b.spec.Accept, AcceptRows) {
		b.note("the file no longer has %s that this batch sent; the rows that it has not sent are taken for new", Count(vanished.Count, "row"))
		return nil
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s no longer has %s that this batch sent, and has %s that it has not sent (%s); a row that was edited would be sent twice\n",
		b.spec.Rows, Count(vanished.Count, "row"), Count(unsent.Count, "row"), lineList(unsent))
	for i, o := range vanished.Outcomes {
		if o.Status == ledger.Sending {
			o.Status = ledger.Unknown
		}
		fmt.Fprintf(&text, "    gone: what was line %d, %s, %s\n", vanished.Lines[i], o.Status, o.ID())
	}
	if len(b.columns.key) == 0 {
		text.WriteString("  If a column says which row is which:   --key COLUMN\n")
	}
	text.WriteString("  If a row that is gone never arrived:   --not-done TASK\n")
	text.WriteString("  If the unsent rows are all to be sent: --accept rows")
	return fmt.Errorf("%s", &text)
}

// Count is a number with its noun.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func lineList(s ledger.Sample) string {
	list := strings.ReplaceAll(strings.Trim(fmt.Sprint(s.Lines), "[]"), " ", ", ")
	switch {
	case s.Count == 1:
		return "line " + list
	case s.Count > len(s.Lines):
		list += ", …"
	}
	return "lines " + list
}

func shellWord(text string) string {
	if strings.ContainsAny(text, " \\'\"$&;()<>|*?`#") {
		return `'` + strings.ReplaceAll(text, `'`, `'\''`) + `'`
	}
	return text
}

// Goal is the contract's goal, without secrets.
func (b *Batch) Goal() string { return b.purpose().Goal }
