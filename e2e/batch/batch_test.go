package batch_test

import (
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/testkit"
)

// stories gives a test a home, and a way to tell one story after another in it.
func stories(t *testing.T) func(name string, tell func(*testing.T, *office)) {
	t.Parallel()
	home := testkit.NewHome(t)
	return func(name string, tell func(*testing.T, *office)) {
		t.Run(name, func(t *testing.T) { tell(t, newOffice(t, home)) })
	}
}

func TestRunningAgain(t *testing.T) {
	story := stories(t)

	story("does only the rows that are new, in any order and format", func(t *testing.T, o *office) {
		o.people("ann", "007")
		if s := o.run(0, "--dry-run"); s.WouldRun != 2 || s.Preview[1].Inputs["name"] != "007" || o.loads != 0 {
			t.Fatalf("%+v, and %d loads", s, o.loads)
		}
		o.run(1, "--limit", "1")
		o.has("ann")
		o.run(0)
		o.write("rows.csv", "\ufeffStaff list\r\n\r\n TEAM ;name;Note\r\nRed;cy;\r\nBlue;007;late\r\n;;\r\nBlue;ann;\r\n")
		if s := o.run(0); s.Ran != 1 || s.Completed != 3 {
			t.Fatalf("%+v", s)
		}
		o.has("ann", "007", "cy")
	})

	story("reports identical rows", func(t *testing.T, o *office) {
		o.people("ann", "ann")
		says(t, o.run(3).Attention[0].Message, "line 2")
		o.run(0, "--duplicates", "skip")
		o.has("ann")
		o.run(0, "--duplicates", "run")
		o.run(0, "--duplicates", "run")
		o.has("ann", "ann")
	})

	story("asks before it sends a row that may be an edited one", func(t *testing.T, o *office) {
		o.people("ann")
		o.run(0)
		o.people("ann,Red")
		o.refused("--accept rows")
		if s := o.run(3, "--key", "name"); s.Changed != 1 {
			t.Fatalf("%+v", s)
		}
		o.has("ann")
		o.people("bob")
		o.run(0, "--accept", "rows")
		o.people("ann", "bob")
		o.run(0)
		o.has("ann", "bob")
	})

	story("asks when it may be other work, with commands that work", func(t *testing.T, o *office) {
		answer := func(meaning string) (args []string) {
			said := o.start("--out", "results.csv").Outcome().Stderr
			_, after, _ := strings.Cut(said, meaning)
			says(t, said, "nothing was sent", `line 2 ("ann", "Blue")`, meaning)
			return strings.Fields(strings.Split(after, "\n")[1])[1:]
		}
		o.people("ann")
		o.run(0, "--out", "results.csv")
		o.write("task.yaml", strings.Replace(task, "Add a person", "Hire a person", 1))
		if s := o.ended(o.home.Start(t, answer("If it is the same work")...), 0); !strings.HasPrefix(s.Headline, "Nothing was sent") || s.Sent != 0 {
			t.Fatalf("%+v", s)
		}
		says(t, o.read("results.csv"), "sent_before", "rows.csv")
		o.write("task.yaml", task+"session: live\n")
		o.run(0, "--accept", "contract")
		o.has("ann")
		o.write("task.yaml", task+"session: other\n")
		anew := answer("If it is new work")
		for range 2 {
			o.ended(o.home.Start(t, anew...), 0)
			o.has("ann", "ann")
		}
	})

	story("two copies of a contract that start together send each row once", func(t *testing.T, o *office) {
		o.people("ann", "bob")
		o.write("copy.yaml", task)
		first, second := o.start(), o.home.Start(t, "batch", "copy.yaml", "--rows", "rows.csv")
		first.Outcome()
		second.Outcome()
		o.has("ann", "bob")
	})

	story("leaves an unknown row to a person", func(t *testing.T, o *office) {
		o.people("crash-a", "crash-b", "cy")
		s := o.run(3)
		first, second := s.Attention[0].TaskID, s.Attention[1].TaskID
		says(t, o.read(s.Report), first, "--not-done", "crash-a")
		o.run(3)
		says(t, o.home.Errand(t, "resume", first, "--outcome", "not-done").Stderr, "belongs to a batch")
		o.has("crash-a", "crash-b", "cy")
		for range 2 {
			if s = o.run(3, "--done", first, "--not-done", second); s.Completed != 2 || s.Unknown != 1 {
				t.Fatalf("%+v", s)
			}
			o.has("crash-a", "crash-b", "crash-b", "cy")
		}
	})

	story("stops after failures in succession, and tries those rows last", func(t *testing.T, o *office) {
		o.impatient()
		o.people("ann,Green", "bob,Green", "cy")
		says(t, o.run(1, "--stop-after", "2").Stopped, "2 rows in succession")
		o.has()
		o.run(1, "--limit", "1")
		o.has("cy")
		o.write("task.yaml", task)
		o.people("ann", "bob", "cy")
		o.run(0)
		o.has("ann", "bob", "cy")
	})
}

func TestContexts(t *testing.T) {
	story := stories(t)
	signedIn := func(o *office, with string) {
		o.private, o.home.Env = true, append(o.home.Env, "ERRAND_INPUT_PASSWORD="+with)
	}

	story("each is set up once", func(t *testing.T, o *office) {
		signedIn(o, password)
		o.people(numbered(6)...)
		// The first row is held until another has arrived, which takes a second context.
		_, release := o.holdAt(&o.onLoad, 1)
		o.onWrite = func(int) { release() }
		o.run(0, "--setup", "login.yaml", "--parallel", "2", "--out", "results.csv")
		o.has(numbered(6)...)
		if o.signIns != 2 || len(o.sessions) != 2 {
			t.Fatalf("%d sign-ins, and rows from %d", o.signIns, len(o.sessions))
		}
		lacks(t, password, o.home.Dir, o.home.Work)
	})

	story("a wrong password is tried once", func(t *testing.T, o *office) {
		signedIn(o, "not-the-password")
		o.people(numbered(6)...)
		says(t, o.run(1, "--setup", "login.yaml", "--parallel", "3").Stopped, "the setup did not complete")
		if o.has(); o.signIns != 1 {
			t.Fatalf("%d sign-ins", o.signIns)
		}
	})

	story("fresh ones share nothing", func(t *testing.T, o *office) {
		signedIn(o, password)
		o.people("ann", "bob")
		if o.run(0, "--setup", "login.yaml", "--fresh"); len(o.sessions) != 2 {
			t.Fatalf("rows came from %d sign-ins", len(o.sessions))
		}
	})

	story("a named session lends its sign-in", func(t *testing.T, o *office) {
		signedIn(o, password)
		o.home.Run(t, o.Expand(login+"session: work\n")).Want(t, "")
		o.write("task.yaml", task+"session: work\n")
		o.people("ann", "bob")
		o.run(0, "--parallel", "2")
		o.run(0)
		o.home.Run(t, o.Expand(login+"session: work\n")).Want(t, "")
		o.write("task.yaml", task+"session: work\n")
		o.refused("another account")
		o.has("ann", "bob")
	})

	story("a row does not find the page as the last one left it", func(t *testing.T, o *office) {
		o.serve("/app", `<label>Name <input id=n></label><button onclick="saw(n.value); show('Added'); onbeforeunload = e => e.preventDefault()">Add</button>`)
		o.write("task.yaml", `{goal: Add, start: "$URL/app#new", success: [{text: Added}], steps: [{fill: Name, value: "{{name}}", append: true}, {click: Add}]}`)
		o.people("ann", "bob")
		o.run(0)
		o.Want(t, "ann", "bob")
	})

	story("a step without an effect leaves a row free to be tried again, unless it writes", func(t *testing.T, o *office) {
		o.serve("/app", `<button>quiet</button><button onclick="fetch('/form?name=loud', {method: 'POST'})">loud</button>`)
		o.write("task.yaml", `{goal: Look, start: $URL/app, success: [{url: /}], steps: [{click: "{{name}}", effect: none}, {wait: {text: Never}, timeout: 1s}]}`)
		o.people("quiet", "loud")
		for range 2 {
			if s := o.run(3); s.Attention[0].Status != "failed" || s.Attention[1].Status != "unknown" {
				t.Fatalf("%+v", s)
			}
		}
		o.has("loud")
	})
}

func TestFiles(t *testing.T) {
	story := stories(t)

	story("results and the report keep a row's text as text", func(t *testing.T, o *office) {
		o.people("=1+1", "<script>x</script>")
		s := o.run(0, "--out", "results.csv", "--report", "report.html")
		o.has("=1+1", "<script>x</script>")
		says(t, o.read("results.csv"), "line,Name,Team,status,reason,message,task_id,receipt\n2,'=1+1,Blue,completed,,,t", ",'=1+1\n")
		if page := o.read(s.Report); strings.Contains(page, "<script>") || !strings.Contains(page, "&lt;script&gt;x") {
			t.Fatal(page)
		}
	})

	story("a secret column is stored nowhere", func(t *testing.T, o *office) {
		o.write("task.yaml", task+"inputs: {name: {secret: true, pending: true}}\n")
		o.people(password+",Red", password+"2,Blue")
		o.run(0, "--out", "results.jsonl")
		o.has(password, password+"2")
		o.people("gone")
		lacks(t, password, o.home.Dir, o.home.Work)
	})

	story("so is one that only the page shows to be a password", func(t *testing.T, o *office) {
		o.serve("/app", `<form method=post action=/form><label>Name <input name=name></label><label>Team <input type=password name=team></label><button>Add</button></form>`)
		o.write("task.yaml", strings.NewReplacer("/form", "/app", "select:", "fill:").Replace(task))
		o.people("ann,"+password, "bob,"+password+"2")
		o.run(1, "--out", "results.csv", "--limit", "1")
		o.run(0, "--out", "results.csv")
		o.has("ann", "bob")
		o.people("gone")
		lacks(t, password, o.home.Dir, o.home.Work)
	})

	story("a mistake is named before any row runs", func(t *testing.T, o *office) {
		o.write("rows.csv", "Name,Taem\nann,Red\n")
		o.refused("team")
		o.people("ann", "bob,Red,extra")
		o.refused("rows.csv:3")
		o.people("ann")
		o.refused("would replace", "--out", "rows.csv")
		o.refused("cannot write", "--out", "nowhere/results.csv")
		o.refused(".jsonl", "--out", "results.pdf")
		o.refused("30/m", "--rate", "fast")
		o.refused("--parallel", "--parallel", "0")
		o.refused("no row of the batch", "--done", "t0000000000")
		o.refused("ERRAND_INPUT_PASSWORD, which is not set", "--setup", "login.yaml", "--dry-run")
		o.refused("names no input", "--input", "colour=red")
		o.write("task.yaml", `{goal: Type, start: {window: Notes}, steps: [{fill: Name, value: "{{name}}"}], success: [{text: Done}]}`)
		o.refused("not in a desktop program")
		if o.loads != 0 {
			t.Fatalf("%d pages were opened", o.loads)
		}
	})
}
