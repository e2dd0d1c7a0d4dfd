package demo_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/demo"
	"github.com/errand-gui/errand/internal/testkit"
)

func start(t *testing.T) *demo.App {
	app, err := demo.Start()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(app.Close)
	return app
}

func TestContractNeedsNoModel(t *testing.T) {
	app := start(t)
	got := testkit.NewHome(t).Run(t, string(app.Contract), "--chooser", "none").Want(t, "")
	want := []string{
		"alice signed in",
		`alice created ticket 103: "Printer is on fire", priority High, email on`,
		`alice took ticket 102: "Wi-Fi drops in room 4"`,
	}
	if !slices.Equal(app.Saw(), want) {
		t.Errorf("the helpdesk saw %q, want %q", app.Saw(), want)
	}
	if rows := fmt.Sprint(got.Outputs["tickets"]); !strings.Contains(rows, "Number:102 Owner:alice") {
		t.Errorf("read %s", rows)
	}
	if got.Usage.Rungs["2"] == 0 || got.Usage.Rungs["3"] == 0 {
		t.Errorf("rungs %v, want loose names on 2 and 3", got.Usage.Rungs)
	}
}

func TestWrongPasswordGetsNowhere(t *testing.T) {
	app := start(t)
	contract := strings.Replace(string(app.Contract), "expect: {title: Tickets}", "expect: {text: is wrong}\n  - goto: /tickets/new\n  - {fill: {name: Subject}, value: x, timeout: 1s}", 1)
	got := testkit.NewHome(t).Run(t, contract, "--input", "password=guess-again").Want(t, api.TargetNotFound)
	if got.Page.URL != app.URL+"/login" || !slices.Equal(app.Saw(), []string{"a sign-in was refused"}) {
		t.Errorf("ended on %s, and the helpdesk saw %q", got.Page.URL, app.Saw())
	}
}
