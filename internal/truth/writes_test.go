package truth_test

import (
	"cmp"
	"encoding/json"
	"net/url"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/errand-gui/errand/internal/truth"
	"github.com/errand-gui/errand/internal/ui"
)

var acted = time.Unix(1000, 0)

// wireOf numbers some writes, and has each leave in step 2, once the one before has ended. It is seen a minute later.
func wireOf(writes ...ui.Write) truth.Wire {
	for i := range writes {
		w := &writes[i]
		w.ID, w.During, w.Channel = i+1, cmp.Or(w.During, 2), cmp.Or(w.Channel, ui.ByFetch)
		w.Method, w.URL, w.Began = cmp.Or(w.Method, "POST"), "https://a.test"+w.URL, acted.Add(time.Duration(i)*time.Second)
		if w.Ended = w.Began.Add(time.Millisecond); w.Source == ui.FromAction {
			w.Step = cmp.Or(w.Step, 2)
		}
	}
	return truth.Wire{Writes: writes, Looked: acted.Add(time.Minute), Now: acted.Add(time.Minute)}
}

func TestAccount(t *testing.T) {
	type writes = []ui.Write
	const taken, failed, waiting, doubted, nothing = "taken", "failed", "waiting", "doubted", "nothing"
	saved := ui.Write{URL: "/notes", Status: 200, Body: "text=oak+tree"}
	answered := func(answer string) writes { return writes{{URL: "/notes", Status: 200, Answers: []string{answer}}} }
	for _, tt := range []struct {
		name           string
		writes         writes
		meant, unmeant string
	}{
		{"saved", writes{saved}, taken, taken},
		{"a 500", writes{{URL: "/notes", Status: 500}}, failed, failed},
		{"no answer", writes{{URL: "/notes", Failure: "net::ERR_EMPTY_RESPONSE"}}, failed, failed},
		{"no answer yet", writes{{URL: "/notes", Pending: true}}, waiting, waiting},
		{"sent twice by the browser", writes{{URL: "/notes", Status: 200, Resent: true}}, failed, failed},
		{"a beacon fails", writes{{URL: "/notes", Status: 500, Channel: ui.ByBeacon}}, failed, failed},
		{"a beacon is led elsewhere", writes{{URL: "/notes", Status: 302, Landed: "https://a.test/", Channel: ui.ByBeacon}}, failed, failed},
		{"another host fails", writes{{URL: "/notes", Status: 500, Foreign: true}}, failed, failed},
		{"another host fails, and a tracker does not", writes{{URL: "/notes", Status: 500, Foreign: true}, {URL: "/collect", Status: 200}}, failed, failed},
		{"the second of two fails", writes{saved, {URL: "/tags", Status: 500}}, failed, failed},
		{"a tracker fails beside it", writes{{URL: "/e", Status: 503, Foreign: true}, saved}, taken, taken},
		{"a tracker of its own fails beside it", writes{{URL: "/api/events/track", Status: 503}, saved}, taken, taken},
		{"a tracker hangs beside it", writes{{URL: "/e", Pending: true, Channel: ui.ByBeacon}, saved}, taken, taken},
		{"a tracker is blocked", writes{{URL: "/e", Failure: "net::ERR_NAME_NOT_RESOLVED", Foreign: true}}, failed, nothing},
		{"only a tracker succeeds", writes{{URL: "/collect", Status: 200}}, nothing, nothing},
		{"a tracker with the value is no proof", writes{{URL: "/v1/identify", Status: 200, Foreign: true, Body: saved.Body}}, nothing, nothing},
		{"a stranger's copy fails beside it", writes{{URL: "/e", Status: 503, Foreign: true, Body: saved.Body}, saved}, taken, taken},
		{"only a stranger was sent the value, and fails", writes{{URL: "/ticket", Status: 200}, {URL: "/e", Status: 503, Foreign: true, Body: saved.Body}}, failed, failed},
		{"an autosave fails", writes{{URL: "/notes/7/autosave", Status: 500, Body: saved.Body}}, failed, failed},
		{"an autosave is under way", writes{{URL: "/notes/7/autosave", Pending: true, Body: saved.Body}}, waiting, waiting},
		{"a draft fails beside it", writes{saved, {URL: "/draft", Status: 404, Body: saved.Body}}, taken, taken},
		{"an earlier step's draft is no proof", writes{{URL: "/draft", Status: 200, Step: 1, Body: saved.Body}}, nothing, nothing},
		{"a draft fails, and that is reported", writes{{URL: "/draft", Status: 500}, {URL: "/envelope", Status: 200, Foreign: true}}, failed, nothing},
		{"a query fails beside it", writes{saved, {URL: "/graph", Status: 500, Body: `{"query": "query { me }"}`}}, taken, taken},
		{"a WebDAV listing is no proof", writes{{Method: "PROPFIND", URL: "/notes", Status: 207}}, nothing, nothing},
		{"a WebDAV listing fails beside it", writes{saved, {Method: "REPORT", URL: "/tags", Status: 404}}, taken, taken},
		{"polling fails", writes{{URL: "/sync", Status: 500, Source: ui.FromBackground, During: 1}, {URL: "/sync", Status: 500, Source: ui.FromBackground}}, nothing, nothing},
		{"a queue fails", writes{{URL: "/sync", Status: 500, Source: ui.FromBackground, Body: "[1]"}}, failed, nothing},
		{"a queue succeeds with the value", writes{{URL: "/sync", Status: 200, Source: ui.FromBackground, Body: `["oak tree"]`}}, taken, nothing},
		{"a heartbeat is no proof", writes{{URL: "/sync", Status: 200, Source: ui.FromBackground}}, nothing, nothing},
		{"a token is renewed", writes{{URL: "/notes", Status: 403, Body: "t=1"}, {URL: "/token", Status: 200}, {URL: "/notes", Status: 201, Body: "t=2"}}, taken, taken},
		{"a retry", writes{{URL: "/notes", Status: 503, Body: saved.Body}, saved}, taken, taken},
		{"another call is no retry", writes{{URL: "/rpc", Status: 500, Body: "op=save"}, {URL: "/rpc", Status: 200, Body: "op=list"}}, failed, failed},
		{"a form cuts a draft off", writes{{URL: "/d", Cancelled: true, Body: saved.Body}, {URL: "/notes", Status: 303, Channel: ui.ByForm}}, taken, taken},
		{"a page tidies up as its form leaves it", writes{{URL: "/notes", Status: 303, Channel: ui.ByForm, Body: saved.Body}, {URL: "/d", Cancelled: true}}, taken, taken},
		{"a form without the values cuts the write off", writes{{URL: "/notes", Status: 303, Channel: ui.ByForm}, {URL: "/d", Cancelled: true}}, failed, taken},
		{"the only write is cut off", writes{{URL: "/notes", Cancelled: true}}, failed, nothing},
		{"led to a sign-in page", writes{{URL: "/notes", Status: 302, Landed: "https://a.test/", Answers: []string{`<input name=p type="password">`}}}, failed, failed},
		{"led to another site", writes{{URL: "/notes", Status: 302, Landed: "https://b.test/", Failure: "net::ERR_FAILED"}}, failed, failed},
		{"led there by signing out", writes{{URL: "/sign_out", Status: 302, Landed: "https://a.test/login"}}, taken, taken},
		{"errors in the answer", answered(`{"errors": [{"message": "Over budget"}]}`), doubted, doubted},
		{"an operation's own errors", answered(`{"data": {"add": {"userErrors": [{"message": "No"}]}}}`), doubted, doubted},
		{"the answer says no", answered(`{"ok": false}`), failed, doubted},
		{"no errors in the answer", answered(`{"errors": [], "error": null, "ok": true}`), taken, taken},
		{"a message that gets no reply", writes{{URL: "/live", Channel: ui.BySocket, Pending: true}}, taken, taken},
		{"a message whose socket closes", writes{{URL: "/live", Channel: ui.BySocket, Failure: "its socket closed"}}, failed, failed},
	} {
		for meant, want := range map[bool]string{true: tt.meant, false: tt.unmeant} {
			a := wireOf(append(writes{}, tt.writes...)...).Account(truth.Deed{Steps: []int{2}, At: acted, Meant: meant, Values: []string{"Oak tree"}})
			got := nothing
			switch {
			case a.Failure != "":
				got = failed
			case a.Waiting != "":
				got = waiting
			case a.Doubt != "":
				got = doubted
			case a.Taken != nil:
				got = taken
			}
			if got != want {
				t.Errorf("%s, meant %t: %s, want %s: %+v", tt.name, meant, got, want, a)
			}
		}
	}
}

func TestAFailedTrackerWaitsForTheRealWrite(t *testing.T) {
	wire := wireOf(ui.Write{URL: "/e", Status: 503, Foreign: true, Channel: ui.ByBeacon})
	wire.Looked, wire.Now = acted.Add(time.Second), acted.Add(time.Second)
	if a := wire.Account(truth.Deed{Steps: []int{2}, At: acted, Meant: true}); a.Failure != "" || a.Waiting == "" {
		t.Errorf("a second after the click: %+v", a)
	}
}

func TestAShortValueMakesNoTrackerAWrite(t *testing.T) {
	for _, w := range []ui.Write{{URL: "/track/?ip=1", Status: 200}, {URL: "/e?ip=1", Status: 200, Foreign: true}} {
		if a := wireOf(w).Account(truth.Deed{Steps: []int{2}, Meant: true, Values: []string{"1"}}); a.Taken != nil {
			t.Errorf("%s proves the step", w.URL)
		}
	}
}

func TestAValueThatLooksEscapedIsFoundInJSON(t *testing.T) {
	wire := wireOf(ui.Write{URL: "/notes", Status: 200, Body: `{"text":"caf\u00e9 5%de"}`})
	if !wire.Account(truth.Deed{Steps: []int{2}, Values: []string{"café 5%de"}}).Carried {
		t.Error("it was not found")
	}
}

func TestAValueIsFoundHoweverItIsEncoded(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := "é" + rapid.StringMatching(`[a-zé語 &%+"<\n=]{0,12}`).Draw(t, "value")
		asJSON, _ := json.Marshal(map[string]string{"text": value})
		body := rapid.SampledFrom([]string{value, "a=1&text=" + url.QueryEscape(value), string(asJSON), strings.ReplaceAll(string(asJSON), "é", `\u00e9`)}).Draw(t, "body")
		wire := wireOf(ui.Write{URL: "/notes", Status: 200, Body: body})
		if !wire.Account(truth.Deed{Steps: []int{2}, Values: []string{value}}).Carried {
			t.Fatal("it was not found")
		}
		if wire.Account(truth.Deed{Steps: []int{2}, Values: []string{"9" + value}}).Carried {
			t.Fatal("another was found")
		}
	})
}

func TestDeferred(t *testing.T) {
	save, edit, other := truth.Deed{Meant: true}, truth.Deed{Edit: true, Values: []string{"oak"}}, truth.Deed{}
	own, older := ui.Timer{Step: 2, Since: 2, DelayMS: 2000}, ui.Timer{Since: 1, DelayMS: 2000}
	for _, tt := range []struct {
		name   string
		deed   truth.Deed
		timer  ui.Timer
		writes []ui.Write
		want   bool
	}{
		{"a field's debounce", edit, own, nil, true},
		{"once a later step has sent its value", edit, own, []ui.Write{{URL: "/notes", Step: 3, During: 3, Body: "oak"}}, false},
		{"but not something else", edit, own, []ui.Write{{URL: "/star", Step: 3, During: 3}}, true},
		{"an undo period", other, own, nil, true},
		{"beside a tracker", save, own, []ui.Write{{URL: "/collect"}}, true},
		{"a toast beside the write", save, own, []ui.Write{{URL: "/notes"}}, false},
		{"a toast after an answer", save, ui.Timer{Step: 2, Since: 2, DelayMS: 2000, Answered: true}, nil, false},
		{"a timeout", save, ui.Timer{Step: 2, Since: 2, DelayMS: 30000}, nil, false},
		{"a queue's timer", save, older, nil, true},
		{"after a click that only led to a form", truth.Deed{Meant: true, Opened: true}, older, nil, false},
		{"but that click's own timer", truth.Deed{Meant: true, Opened: true}, own, nil, true},
		{"once that has run", save, ui.Timer{Since: 2, DelayMS: 2000}, nil, false},
		{"a clock, after a harmless click", other, older, nil, false},
	} {
		wire := wireOf(tt.writes...)
		wire.Timers, wire.Now, tt.deed.Steps, tt.deed.At = []ui.Timer{tt.timer}, acted.Add(time.Second), []int{2}, acted
		if got := wire.Deferred(tt.deed, true); got != tt.want {
			t.Errorf("%s: got %t", tt.name, got)
		}
	}
}

func TestWrongDownload(t *testing.T) {
	for _, tt := range []struct{ path, suggested, content, want string }{
		{"may.pdf", "may.pdf", "%PDF-1.7", ""},
		{"may.pdf", "may.pdf", `<!doctype html><form><input type="password">`, "sign-in"},
		{"out/login.html", "login.html", "\ufeff <html><input type=password>", "sign-in"},
		{"may.pdf", "may.pdf", "<html><h1>Gone away</h1>", "web page"},
		{"rows.csv", "rows.csv", "<!-- x --><html>", "web page"},
		{"rows.csv", "rows.csv", `{"error": "too many rows"}`, "too many rows"},
		{"rows.csv", "rows.csv", "Internal Server Error", "Internal Server Error"},
		{"rows.csv", "rows.csv", "error,count\nfailed,3\n", ""},
		{"rows.csv", "rows.csv", "", ""},
		{"may.pdf", "may.pdf", "", "empty"},
		{"rows.xls", "rows.xls", "<html><table><tr><td>1", ""},
		{"page.html", "page.html", "<html><title>Minutes</title>", ""},
		{"page.html", "page.html", "<html><title>Error 500</title>", "error page"},
		{"mail.tmpl", "mail.tmpl", "<html>{{.Name}}", ""},
		{"rows.json", "rows.json", `{"rows": [], "errors": []}`, ""},
	} {
		if got := truth.WrongDownload(ui.Download{Name: tt.suggested}, tt.path, []byte(tt.content)); (got == "") != (tt.want == "") || !strings.Contains(got, tt.want) {
			t.Errorf("%s with %q: got %q, want %q", tt.path, tt.content, got, tt.want)
		}
	}
}
