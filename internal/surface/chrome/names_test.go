package chrome

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/cdp"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// In each, $ stands for the id of the element to be named.
var namings = []string{
	`<button id=$> Save <b>all</b></button>`,
	`<button id=$ aria-label="Close">×</button>`,
	`<span id=$a>Delete</span><span id=$b hidden>report.pdf</span><button id=$ aria-labelledby="$a $b" aria-label="No">x</button>`,
	`<button id=$ aria-labelledby=missing>Fallback</button>`,
	`<button id=$ title="Print"><svg width=9 height=9></svg></button>`,
	`<button id=$><svg width=9 height=9 role=img><title>Share</title></svg></button>`,
	`<button id=$><i aria-hidden=true>star</i>Favourite<span style="display:none">secret</span></button>`,
	`<button id=$>Open<span style="position:absolute;width:1px;height:1px;overflow:hidden"> menu</span></button>`,
	`<button id=$><div>Two</div><div>blocks</div></button>`,
	`<button id=$>One<span>word</span></button>`,
	`<a id=$ href=/x><img alt="Home page" width=9 height=9></a>`,
	`<a id=$ href=/x>Read <span aria-label="the manual">it</span></a>`,
	`<label for=$>Email</label><input id=$ placeholder="you@example.com">`,
	`<label>Town <input id=$ value=Oslo></label>`,
	`<label for=$>First</label><label for=$>second</label><input id=$>`,
	`<label>Size <select id=$><option>Small<option>Large</select></label>`,
	`<input id=$ placeholder=Search>`,
	`<input id=$ title="Postcode">`,
	`<input id=$ type=submit>`,
	`<input id=$ type=button value=Go>`,
	`<input id=$ type=image alt="Find" width=9 height=9>`,
	`<label><input id=$ type=checkbox> I agree to the <a href=/t>terms</a></label>`,
	`<div id=$ role=switch aria-checked=false tabindex=0>Dark mode</div>`,
	`<div role=tablist><div id=$ role=tab>Billing</div></div>`,
	`<fieldset id=$><legend>Delivery</legend><input></fieldset>`,
	`<table id=$><caption>Prices</caption><tr><th>a<tr><td>b</table>`,
	`<details><summary id=$>More</summary>text</details>`,
	`<h2 id=$>Issues <small>12</small></h2>`,
	`<div id=$ role=button tabindex=0><template shadowrootmode=open>Buy <slot></slot></template>now</div>`,
}

// TestNamesAgreeWithChrome compares the page script's names with the browser's own accessibility tree.
func TestNamesAgreeWithChrome(t *testing.T) {
	path, err := Find(os.Getenv, false)
	if err != nil {
		t.Fatal(err)
	}
	page, query := "<!doctype html><meta charset=utf-8>", ui.Query{}
	for i, naming := range namings {
		query.Keys = append(query.Keys, fmt.Sprint("n", i))
		page += "<section>" + strings.ReplaceAll(naming, "$", query.Keys[i]) + "</section>"
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, page) }))
	defer site.Close()
	ctx := t.Context()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	browser, err := Launch(ctx, Options{Path: path, Scratch: t.TempDir()})
	must(err)
	defer browser.Close()
	s, err := browser.Open(ctx)
	must(err)
	must(s.Guard(ctx, func(string) bool { return true }, false))
	must(s.Navigate(ctx, contract.Goto, site.URL))
	snap := &ui.Snapshot{Busy: ui.Activity{Loading: true}}
	for ; snap.Busy.Any(); s.Wait(ctx) {
		snap, err = s.Observe(ctx, query)
		must(err)
	}
	ours := map[string]string{}
	for _, n := range snap.Nodes {
		for _, key := range n.Keys {
			ours[key] = n.Name
		}
	}
	for i, key := range query.Keys {
		var element struct{ Result remoteObject }
		var tree struct {
			Nodes []struct{ Name struct{ Value string } }
		}
		must(s.do(ctx, "Runtime.evaluate", cdp.Params{"expression": key}, &element))
		must(s.do(ctx, "Accessibility.getPartialAXTree", cdp.Params{"objectId": element.Result.ObjectID, "fetchRelatives": false}, &tree))
		if want := strings.Join(strings.Fields(tree.Nodes[0].Name.Value), " "); want == "" || ours[key] != want {
			t.Errorf("%s is named %q, and by Chrome %q", namings[i], ours[key], want)
		}
	}
}
