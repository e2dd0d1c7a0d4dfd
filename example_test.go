package errand_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/errand-gui/errand"
)

// guestBook is the application under test.
func guestBook() *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		if r.Method == http.MethodPost {
			_, _ = io.WriteString(w, `<p role=status>Entry 12</p>`)
			return
		}
		_, _ = io.WriteString(w, `<form method=post><label>Name <input name=name></label><button>Sign the book</button></form>`)
	}))
}

func ExampleRun() {
	app := guestBook()
	defer app.Close()

	result, err := errand.Run(context.Background(), &errand.Contract{
		Goal:  "Sign the guest book",
		Start: app.URL,
		Steps: []errand.Step{
			{Op: errand.Fill, Target: &errand.Target{Text: "Name"}, Values: []string{"{{guest}}"}},
			{Op: errand.Click, Target: &errand.Target{Text: "Sign the book"}, Effect: errand.Submit},
			{Op: errand.Read, Target: &errand.Target{Role: "status"}, As: "entry"},
		},
		Success: []errand.Condition{{Text: new("Entry")}, {Errors: new(0)}},
	}, &errand.Options{Inputs: map[string]string{"guest": "Ada"}})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(result.Status, result.Outputs["entry"])
	// Output: completed Entry 12
}

func ExampleResume() {
	app, ctx := guestBook(), context.Background()
	defer app.Close()

	contract, err := errand.Parse([]byte(`
goal: Sign the guest book
start: "{{app}}"
steps: [{click: {name: Publish}, timeout: 300ms}]
success: [{text: Entry}]`))
	if err != nil {
		log.Panic(err)
	}
	result, err := errand.Run(ctx, contract, &errand.Options{Inputs: map[string]string{"app": app.URL}})
	fmt.Println(result.Reason, err)

	result, err = errand.Resume(ctx, result.TaskID, errand.Repair{Steps: []errand.Step{
		{Op: errand.Click, Target: &errand.Target{Text: "Sign the book"}, Effect: errand.Submit},
	}}, nil)
	fmt.Println(result.Status, err)
	// Output:
	// target_not_found <nil>
	// completed <nil>
}

func ExampleCancel() {
	app, ctx := guestBook(), context.Background()
	defer app.Close()

	result, err := errand.Run(ctx, &errand.Contract{
		Goal:    "Sign the guest book",
		Start:   app.URL,
		Inputs:  map[string]errand.Input{"guest": {Pending: true}},
		Steps:   []errand.Step{{Op: errand.Fill, Target: &errand.Target{Text: "Name"}, Values: []string{"{{guest}}"}}},
		Success: []errand.Condition{{Text: new("Entry")}},
	}, nil)
	fmt.Println(result.Reason, err)
	if _, err := errand.Cancel(ctx, result.TaskID, nil); err != nil {
		log.Panic(err)
	}
	result, err = errand.Status(ctx, result.TaskID, nil)
	fmt.Println(result.Status, err)
	// Output:
	// input_needed <nil>
	// cancelled <nil>
}

func ExampleProblems() {
	_, err := errand.Run(context.Background(), &errand.Contract{
		Goal:    "Sign the guest book",
		Start:   "http://localhost:5173",
		Steps:   []errand.Step{{Op: errand.Fill, Target: &errand.Target{Text: "Name"}}},
		Success: []errand.Condition{{Text: new("Entry")}},
	}, nil)
	if problems, ok := errors.AsType[errand.Problems](err); ok {
		fmt.Println(problems)
	}
	// Output: steps[1]: `fill` needs `value` beside it, as in `value: Hello`
}
