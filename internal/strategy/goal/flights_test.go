package goal_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

// traveller stands in for a model: it keeps nothing between requests, and answers after 800 ms.
func traveller(a ask) answers {
	time.Sleep(800 * time.Millisecond)
	input := func(name string) string { return strings.Split(a.State.Inputs[name], "'")[1] }
	if field := a.State.Controls["field"]; field != "" {
		if strings.Contains(field, "from") {
			return answers{"input": a.option("input", "origin")}
		}
		return answers{"input": a.option("input", "destination")}
	}
	var day, closing answers
	if a.shows("'Departure' ='" + input("day")) {
		closing = a.do("click", "'Done'")
	} else {
		day = first(a.do("click", "button '"+input("day")), a.do("click", "'Departure'"))
	}
	return first(
		a.do("click", "'Choose'", input("flight")),
		a.do("click", "clickable '"+input("origin")+" ("), a.do("click", "clickable '"+input("destination")+" ("),
		a.fill("Where from?"), a.fill("Where to?"), day, closing,
		a.do("select", input("cabin")), a.do("check", "Nonstop"), a.do("click", "'Search'"),
	)
}

func TestFlightSearch(t *testing.T) {
	page, err := os.ReadFile("testdata/flights.html")
	if err != nil {
		t.Fatal(err)
	}
	w := newWorld(t, testkit.NewHome(t), string(page), traveller)
	t.Cleanup(func() {
		if asks := w.asked(); t.Failed() {
			for _, a := range asks[max(0, len(asks)-3):] {
				t.Log(a.State.Recent, a.State.Controls)
			}
		}
	})
	day := time.Now().UTC().AddDate(0, 0, 40).Format(time.DateOnly)
	o := w.run(fmt.Sprintf(`
goal: Choose the nonstop flight {{flight}} from {{origin}} to {{destination}} on {{day}}, in {{cabin}}
inputs: {origin: Zurich, destination: London, day: %s, cabin: Business, flight: Crown 715}
success: [{text: "You chose {{flight}}"}]`, day)).Want(t, "")
	trip := []string{"search Zurich (ZRH) London (LHR) " + day + " Business true", "chose Crown 715"}
	w.Want(t, trip...)

	asks, total, most := w.asked(), 0, 0
	for _, a := range asks {
		total, most = total+a.Tokens, max(most, a.Tokens)
	}
	stale := w.stale(o)
	t.Logf("%d decisions, %d stale; input tokens: mean %d, most %d; %d actions in %d ms", len(asks), stale, total/len(asks), most, o.Usage.Actions, o.Usage.MS)
	if stale*20 > len(asks) || most > 2500 {
		t.Errorf("%d of %d decisions were stale, and the largest had %d tokens; want at most 5%% and 2500", stale, len(asks), most)
	}
	equal(t, "model calls", o.Usage.ModelCalls, len(asks))
	equal(t, "input tokens", o.Usage.InputTokens, total)
	equal(t, "journalled decisions", len(w.events(o, api.EventDecision)), len(asks))
	equal(t, "connections to the model", w.connections, 1)

	steps := w.repeat(o)
	t.Log(steps)
	contains(t, steps, `"{{origin}}"`, `"{{cabin}}"`, "effect: submit")
	w.Want(t, slices.Concat(trip, trip)...)
}
