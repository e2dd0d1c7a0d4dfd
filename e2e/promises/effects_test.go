package promises_test

import (
	"testing"

	"github.com/errand-gui/errand/internal/api"
)

func TestConfirmation(t *testing.T) {
	story := stories(t)
	story("confirm allows one step", buttons, func(t *testing.T, w *world) {
		o := w.run(api.EffectNotAllowed, `steps: [{click: A, effect: delete}, {click: A, effect: delete}]`)
		w.resume(api.EffectNotAllowed, o)
		w.saw()
		w.resume(api.EffectNotAllowed, o, "--confirm")
		w.saw("POST a")
	})
	story("a step's id does not spare it", buttons, func(t *testing.T, w *world) {
		w.run(api.EffectNotAllowed, `steps: [{id: start, click: A, effect: pay}]`)
		w.saw()
	})
	story("a listed effect needs none", buttons, func(t *testing.T, w *world) {
		w.run(api.EffectNotAllowed, "scope: {effects: [delete]}\nsteps: [{click: A, effect: delete}, {click: B, effect: submit}]")
		w.saw("POST a")
	})
	for _, tt := range []struct{ language, name, words, effect string }{
		{"English", "Delete this invoice", "this invoice", "delete"},
		{"German", "Rechnung jetzt bezahlen", "Rechnung", "pay"},
		{"Spanish", "Enviar la factura", "factura", "send"},
		{"Vietnamese", "Xóa hóa đơn", "hóa đơn", "delete"},
		{"Chinese", "发布文章", "文章", "publish"},
		{"Japanese", "請求書を削除", "請求書", "delete"},
	} {
		story("a loosely named control in "+tt.language, `<button onclick="saw('clicked'); show('Gone')">`+tt.name+`</button>`, func(t *testing.T, w *world) {
			o := w.run(api.EffectNotAllowed, "steps: [{click: "+tt.words+"}]")
			says(t, o.Message, "effect "+tt.effect)
			w.saw()
			w.resume("", o, "--confirm")
			w.run("", "steps: [{click: "+tt.name+"}]")
			w.saw("clicked", "clicked")
		})
	}
}

func TestEvidence(t *testing.T) {
	story := stories(t)
	const save = `{click: Save, effect: submit, expect: {text: Saved}, timeout: 2s}`
	for name, tt := range map[string]struct {
		before, onclick string
		reason          api.Reason
		says            string
	}{
		"old evidence":          {`<p>Saved`, `post('a')`, api.OutcomeUnknown, "already held"},
		"a new node":            {`<p>Saved`, `post('a').then(() => show('Saved'))`, "", ""},
		"a new document":        {`<p>Saved`, `post('a').then(() => location.reload())`, "", ""},
		"a failed write":        {``, `show('Saved'); post('a?status=500')`, api.OutcomeUnknown, "HTTP 500"},
		"a refused write":       {``, `show('Saved'); post('a?status=422')`, api.OutcomeUnknown, "HTTP 422"},
		"a broken answer":       {``, `show('Saved'); post('a?drop')`, api.OutcomeUnknown, "no answer"},
		"no answer":             {``, `show('Saved'); post('a?hold')`, api.OutcomeUnknown, "no answer"},
		"a write after a timer": {``, `show('Saved'); setTimeout(() => post('a?status=500'), 200)`, api.OutcomeUnknown, "HTTP 500"},
		"a second write":        {``, `show('Saved'); post('a').then(() => fetch('/_ok?status=503', {method: 'PUT'}))`, api.OutcomeUnknown, "HTTP 503"},
		"a failed beacon":       {``, `navigator.sendBeacon('/_ok?status=500'); post('a').then(() => show('Saved'))`, "", ""},
		"a failed read":         {``, `fetch('/_ok?status=500'); post('a').then(() => show('Saved'))`, "", ""},
		"a write to elsewhere":  {``, `fetch('$OTHER/_ok?status=500', {method: 'POST'}); post('a').then(() => show('Saved'))`, "", ""},
		"failing polling":       {`<script>setInterval(() => fetch('/_ok?status=500', {method: 'POST'}), 60)</script>`, `post('a?ms=300').then(() => show('Saved'))`, "", ""},
		"an earlier write":      {`<script>fetch('/_ok?ms=60000', {method: 'POST'})</script>`, `post('a').then(() => show('Saved'))`, "", ""},
	} {
		story(name, tt.before+`<button onclick="`+tt.onclick+`">Save</button>`, func(t *testing.T, w *world) {
			o := w.run(tt.reason, "steps: ["+save+"]")
			says(t, o.Message, tt.says)
			w.resume(tt.reason, o)
			w.saw("POST a")
		})
	}
	story("a form that is answered with an error", `<form method=post action="/do/a?status=500"><button>Save</button></form>`, func(t *testing.T, w *world) {
		says(t, w.run(api.OutcomeUnknown, `steps: [{click: Save, effect: submit, expect: {text: Did a}}]`).Message, "HTTP 500")
		w.saw("POST a")
	})
	story("a banner's dialog does not hide a failing write", `<button onclick="show('Saved'); banner.hidden = false; post('a?ms=400&status=500')">Save</button>
		<button id=banner hidden onclick="hidden = confirm('Sure?')">Dismiss</button>`, func(t *testing.T, w *world) {
		says(t, w.run(api.OutcomeUnknown, "whenever: [{if: {exists: Dismiss}, click: Dismiss, dialog: accept}]\nsteps: [{click: Save, effect: submit, expect: {text: Saved}}]").Message, "HTTP 500")
	})
	story("a field that has written is not tried another way", `<label>Code <input oninput="post('a', value); value = 'sent'"></label>`, func(t *testing.T, w *world) {
		w.run(api.ValueRejected, `steps: [{fill: Code, value: "12"}]`)
		w.saw("POST a 12")
	})
	story("the answer to a form is not reloaded", `<form method=post action=/do/a><button>Save</button></form>`, func(t *testing.T, w *world) {
		w.run(api.NavigationFailed, `steps: [{click: Save, effect: submit}, {reload: true}]`)
		w.run(api.NavigationFailed, `steps: [{click: Save, effect: submit}, {goto: /}, {back: true}]`)
		w.saw("POST a", "POST a")
	})
}

func TestFieldsAreReadAgain(t *testing.T) {
	story := stories(t)
	const form = `<label>Name <input id=who></label><button onclick="post('a', window.who?.value ?? 'gone')">Save</button>`
	const save = `{click: Save, effect: submit}]`
	const later = `<script>who.addEventListener("input", () => setTimeout(() => { lose(); show("Ready") }, 1700), {once: true})</script>`
	const fillAndWait = `steps: [{fill: Name, value: Ann}, {wait: {text: Ready}}, `
	for name, tt := range map[string]struct{ page, steps, sent string }{
		"an emptied field is set again": {later + `<script>const lose = () => who.value = ""</script>`, fillAndWait, "POST a Ann"},
		"a replaced field is set again": {later + `<script>const lose = () => who.outerHTML = "<input id=who>"</script>`, fillAndWait, "POST a Ann"},
		"a field that is gone is not":   {later + `<script>const lose = () => who.parentNode.remove()</script>`, fillAndWait, "POST a gone"},
		"nor one that a step cleared":   {`<button onclick="who.value = ''">Add</button>`, `steps: [{fill: Name, value: Ann}, {click: Add}, `, "POST a"},
	} {
		story(name, form+tt.page, func(t *testing.T, w *world) {
			w.run("", tt.steps+save)
			w.saw(tt.sent)
		})
	}
	story("a field that wrote stops the submit", form+later+`<script>const lose = () => who.value = ""; who.oninput = () => post("b")</script>`, func(t *testing.T, w *world) {
		w.run(api.ValueRejected, fillAndWait+save)
		w.saw("POST b")
	})
}
