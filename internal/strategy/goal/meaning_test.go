package goal_test

import (
	"cmp"
	"math"
	"net/http"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

func picks(name string) func(ask) answers {
	return func(a ask) answers { return answers{"control": cmp.Or(a.option("control", name), "none")} }
}

// TestRungFour is here for the stand-in that it shares with goal mode.
func TestRungFour(t *testing.T) {
	story := stories(t)
	const page = `<button onclick="saw('kept'); show('Received')">Shelve</button><button onclick="saw('deleted'); show('Received')">Delete it</button>`
	const task = "steps: [{click: put it aside, timeout: 2s}]"
	story("a verified choice is paid for once", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, page, picks("Shelve"))
		usage := w.run(task).Want(t, "").Usage
		tokens := w.asked()[0].Tokens
		if usage.ModelCalls != 1 || usage.InputTokens != tokens || usage.OutputTokens != 7 || usage.Rungs["4"] != 1 || math.Abs(usage.CostUSD-float64(tokens)*0.042e-6) > 1e-12 {
			t.Errorf("the usage is %+v, for one call with %d tokens", usage, tokens)
		}
		equal(t, "model calls in the second run", w.run(task).Want(t, "").Usage.ModelCalls, 0)
		equal(t, "requests", len(w.asked()), 1)
		w.Want(t, "kept", "kept")

		w.Handle("/", func(out http.ResponseWriter, _ *http.Request) {
			w.Page(out, strings.Replace(page, "Shelve", "Shelve now", 1))
		})
		equal(t, "model calls once the control has changed", w.run(task).Want(t, "").Usage.ModelCalls, 1)
	})
	story("a choice that was not verified is not kept", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, page, picks("Shelve"))
		for range 2 {
			w.run("steps: [{click: put it aside, timeout: 1s, expect: {text: Never}}]").Want(t, api.ExpectationFailed)
		}
		equal(t, "requests", len(w.asked()), 2)
	})
	story("effect words stop a choice", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, page, picks("Delete"))
		o := w.run(task).Want(t, api.EffectNotAllowed)
		w.Want(t)
		w.home.Resume(t, o, "--confirm").Want(t, "")
		w.Want(t, "deleted")
	})
	story("an answer without probabilities needs confirming for an effect", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, `<form onsubmit="saw('kept'); show('Received'); return false"><button>Shelve</button></form>`, nil)
		w.Handle("/v1/chat/completions", func(out http.ResponseWriter, _ *http.Request) {
			_, _ = out.Write([]byte(`{"choices":[{"message":{"content":"{\"control\":\"c0\"}"}}]}`))
		})
		w.home = w.home.With(t, "ERRAND_OPENAI_BASE_URL="+w.URL+"/v1", "ERRAND_OPENAI_MODEL=any")
		o := w.run("steps: [{click: put it aside}]", "--chooser", "openai").Want(t, api.EffectNotAllowed)
		w.Want(t)
		w.home.Resume(t, o, "--confirm").Want(t, "")
		w.Want(t, "kept")
	})
	story("no value and no secret is sent", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, `<table><tr><td><input aria-label=Owner><td><button>Edit</button><tr><td><input aria-label=Town value=Prefilled><td><button>Edit</button></table>
			<input aria-label=Token oninput="b.innerText = 'Copy ' + this.value"><button id=b>Copy</button>`+page, picks("Shelve"))
		w.run(`inputs: {token: {env: TEST_PASSWORD}}
steps: [{fill: Owner, value: Lovelace}, {fill: Token, value: "{{token}}"}, {click: put it aside}]`).Want(t, "")
		request := w.asked()[0].Raw
		contains(t, request, "Copy [secret]")
		for _, private := range []string{"Lovelace", "Prefilled", password} {
			equal(t, "the request holds "+private, strings.Contains(request, private), false)
		}
	})
	story("none", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, page, picks("nothing"))
		// One asks what was meant, and one what would reveal it.
		equal(t, "model calls", w.run(task).Want(t, api.TargetNotFound).Usage.ModelCalls, 2)
		w.Want(t)
	})
	story("the budget", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, page, picks("Shelve"))
		o := w.run(task+"\nbudget: {model_calls: 0}").Want(t, api.BudgetSpent)
		equal(t, "requests", len(w.asked()), 0)
		w.home.Resume(t, o, "--budget", "model_calls=1").Want(t, "")
		w.Want(t, "kept")
	})
	story("a model that refuses the key", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, page, picks("Shelve"))
		w.Handle("/v1/systemone", func(out http.ResponseWriter, _ *http.Request) { out.WriteHeader(http.StatusUnauthorized) })
		w.home = w.home.With(t, "TYPESAFE_BASE_URL="+w.URL)
		contains(t, w.run(task).Want(t, api.ModelUnavailable).Message, "TYPESAFE_API_KEY")
		w.Want(t)
	})
	story("an invalid answer", func(t *testing.T, home *testkit.Home) {
		w := newWorld(t, home, page, func(ask) answers { return nil })
		w.run(task).Want(t, api.ModelUnavailable)
		w.Want(t)
	})
}
