package replay_test

import (
	"fmt"
	"testing"

	"github.com/errand-gui/errand/internal/testkit"
)

// A native list may be drawn just like a button, and may have no caption on show.
func TestVisualLists(t *testing.T) {
	testkit.Program(t, "tesseract")
	site := testkit.NewSite(t, map[string]string{"/": `<body style="font: 16px sans-serif"><style>select { font: inherit; margin: 8px }</style>
		<p><b>Colour</b> <select id=a><option>Crimson<option>Teal</select> <b>Trim</b> <select id=b><option>Crimson<option>Teal</select>
		<p><button onclick="saw(a.value, b.value); show('Ordered')">Order</button>`})
	step := `{"op": "select", "controls": {"target": {"target": "Trim", "role": "combobox", "field": "select", "name": "Trim"}}, "screen": {"url": "%s/"}}`
	recording{
		contract: "goal: Order\nstart: " + site.URL + "/\nsteps: [{select: Trim, value: Teal}, {click: Order}]\nsuccess: {text: Ordered}\n",
		evidence: `{"version": 1, "steps": [` + fmt.Sprintf(step, site.URL) + `]}`,
	}.replay(t, testkit.NewHome(t), "--strategy", "visual").Want(t, "")
	site.Want(t, "Crimson Teal")
}
