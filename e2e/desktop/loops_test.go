package desktop_test

import (
	"encoding/json"
	"testing"
)

// The list is longer than its window, and two of its rows differ only in their numbers.
func TestLoopOverRows(t *testing.T) {
	b := newBench(t)
	_, output := b.open(t, "Bills", "zenity", "--list", "--title=Bills", "--height=220", "--width=400", "--column=Number", "--column=Customer", "--column=Standing",
		"A-1", "Ann", "Paid", "A-2", "Bob", "Overdue", "A-3", "Cyd", "Paid", "A-4", "Dee", "Paid", "A-5", "Eve", "Paid", "A-6", "Fay", "Paid",
		"A-7", "Gus", "Paid", "A-8", "Hal", "Paid", "A-9", "Bob", "Overdue")
	o := b.Run(t, `
goal: Go through the overdue bills
start: {window: Bills}
timeout: 30s
steps:
  - {for_each: {role: row}, where: {text: Overdue}, as: late, steps: [{read: Number, as: number}, {click: Bob}]}
  - click: OK
success: {absent: OK}`).Want(t, "")
	if got, _ := json.Marshal(o.Outputs["late"]); string(got) != `[{"number":"A-2"},{"number":"A-9"}]` {
		t.Errorf("the loop read %s", got)
	}
	wantFile(t, output, "A-9\n")
}
