package policy

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/errand-gui/errand/internal/contract"
)

// tree makes a folder with links that lead in and out of its part named in.
func tree(t *testing.T) string {
	dir := realPath("", t.TempDir())
	for _, folder := range []string{"in/sub", "in/.git", "inner", "out/sub", "home"} {
		if err := os.MkdirAll(filepath.Join(dir, folder), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	for link, target := range map[string]string{"in/away": "../out/sub", "in/dangling": "../out/new", "in/loop": "loop", "out/back": "../in", "in/state": "../home"} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Skip("this system makes no links:", err)
		}
	}
	return dir
}

func TestPaths(t *testing.T) {
	dir := tree(t)
	scope := Scope{Scope: contract.Scope{Write: []string{"in"}}, Dir: dir}
	for path, want := range map[string]string{
		"in/new/file": "in/new/file", "in/sub/../file": "in/file", "out/back/file": "in/file", "in/": "in",
		"inner/file": "", "in/../out/file": "", "in/away/file": "", "in/away/../file": "", "in/dangling": "", "in/new/../away/file": "", "in/loop/../away/file": "",
	} {
		got, err := scope.WritePath(path)
		if (want == "") != (err != nil) || (want != "" && got != filepath.Join(dir, want)) {
			t.Errorf("%s gives %q, %v; want %q", path, got, err, want)
		}
	}
	if _, err := scope.ReadPath("in/file"); err == nil || !strings.Contains(err.Error(), `read: ["in"]`) {
		t.Errorf("reading with only scope.write gives %v", err)
	}
}

// The file system is the judge: a file made at an allowed path must turn up nowhere else.
func TestAnAllowedPathStaysInside(t *testing.T) {
	dir := tree(t)
	scope := Scope{Scope: contract.Scope{Write: []string{"in"}}, Dir: dir}
	part := rapid.SampledFrom([]string{"in", "sub", "..", ".", "away", "dangling", "loop", "back", "out", "missing"})
	rapid.Check(t, func(t *rapid.T) {
		for _, parts := range rapid.SliceOfN(rapid.SliceOfN(part, 0, 5), 4, 4).Draw(t, "paths") {
			path := "in/" + strings.Join(append(parts, "file"), "/")
			resolved, err := scope.WritePath(path)
			if err != nil || os.WriteFile(resolved, nil, 0o600) != nil {
				continue
			}
			actual, err := filepath.EvalSymlinks(resolved)
			if os.Remove(resolved); err != nil || !strings.HasPrefix(actual, filepath.Join(dir, "in")+string(filepath.Separator)) {
				t.Fatalf("%s was allowed, and is %s (%v)", path, actual, err)
			}
		}
	})
}

func TestTheCapOnPaths(t *testing.T) {
	dir := tree(t)
	at := func(path string) string { return filepath.Join(dir, path) }
	person, agent := Cap{Home: at("home")}, Cap{Home: at("home"), Agent: true, Folder: at("in")}
	reading := func(c Cap, folders ...string) Cap {
		c.Read = append([]string{}, folders...)
		return c
	}
	for name, tt := range map[string]struct {
		limits Cap
		path   string
		want   bool
	}{
		"a person, anywhere":          {person, "out/file", true},
		"a person, with a list":       {reading(person, at("in")), "out/file", false},
		"a person, with an empty one": {reading(person), "in/file", false},
		"errand's folder":             {person, "home/journal.db", false},
		"errand's folder, by a link":  {reading(agent, dir), "in/state/config.yaml", false},
		"an agent's own folder":       {agent, "in/file", true},
		"beyond it":                   {agent, "in/away/file", false},
		"beyond it, by the config":    {reading(agent, at("out")), "in/away/file", true},
		"a dot-folder":                {agent, "in/.git/config", false},
		"a dot-folder that is named":  {reading(agent, at("in/.git")), "in/.git/config", true},
	} {
		_, err := Scope{Scope: contract.Scope{Read: []string{"."}}, Dir: dir, Cap: tt.limits}.ReadPath(tt.path)
		if denial := (*Denial)(nil); (err == nil) != tt.want || (errors.As(err, &denial) && !denial.Capped) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestTheCap(t *testing.T) {
	free, agent := Cap{Keys: []string{"MODEL_KEY"}}, Cap{Agent: true}
	bound := Cap{Keys: free.Keys, Config: Config{
		Origins: []string{"*.example.com"}, Effects: []contract.Effect{}, Env: []string{"SHOP_*", "MODEL_*"},
		Secrets: map[string][]string{"SHOP_*": {"shop.example.com"}, "SHOP_PIN": {"bank.example.com"}},
	}}
	wide := Scope{Scope: contract.Scope{Origins: []string{"*"}}, Cap: bound}
	for i, err := range []error{
		free.CheckEnv("ANY"), agent.CheckEnv("ERRAND_INPUT_PIN"), bound.CheckEnv("SHOP_PIN"), free.CheckEffect(contract.Pay), bound.CheckEffect(contract.Local),
		wide.CheckURL("https://a.example.com"), wide.CheckURL("about:blank"),
		bound.CheckSecret("SHOP_PIN", "https://bank.example.com", false), bound.CheckSecret("SHOP_PIN", "https://shop.example.com", false), bound.CheckSecret("OTHER", "https://a.test", false),
	} {
		if err != nil {
			t.Errorf("case %d: %v", i, err)
		}
	}
	for want, err := range map[string]error{
		"model keys": free.CheckEnv("model_key"), "no task may read": bound.CheckEnv("MODEL_KEY"), "errand allow secret HOME": agent.CheckEnv("HOME"), "errand allow secret ANY": bound.CheckEnv("ANY"),
		"errand allow effect submit": bound.CheckEffect(contract.Submit), "errand allow origin https://a.test": wide.CheckURL("https://a.test/"),
		"chrome: addresses": wide.CheckURL("chrome://version"), "data: addresses": wide.CheckURL("data:text/html,x"),
		"the secret SHOP_KEY": bound.CheckSecret("SHOP_KEY", "https://bank.example.com", false),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAListedSecretHasNoFirstUseElsewhereByAnAgent(t *testing.T) {
	const listed, other = "https://a.test", "https://b.test"
	first := ""
	user := Cap{FirstUse: func(_, origin string) (string, error) {
		if first == "" {
			first = origin
		}
		return first, nil
	}}
	user.ForAgents.Secrets = map[string][]string{"PW": {listed}}
	agent := user
	agent.Agent = true
	if err := agent.CheckSecret("PW", other, true); err == nil || first != "" {
		t.Fatalf("got %v, and the first use %q", err, first)
	}
	for i, err := range []error{user.CheckSecret("PW", other, true), agent.CheckSecret("PW", other, true), agent.CheckSecret("PW", listed, true)} {
		if err != nil {
			t.Errorf("case %d: %v", i, err)
		}
	}
}

func TestAListOfSecretsAddsToTheFirstUse(t *testing.T) {
	const first, listed, other = "https://a.test", "https://b.test", "https://c.test"
	for _, agent := range []bool{false, true} {
		c := Cap{Agent: agent, FirstUse: func(string, string) (string, error) { return first, nil }}
		c.Secrets = map[string][]string{"PW": {listed}, "NONE": {}}
		for origin, allowed := range map[string]bool{first: true, listed: true, other: false} {
			if err := c.CheckSecret("PW", origin, true); (err == nil) != allowed {
				t.Errorf("agent %t, %s: %v", agent, origin, err)
			}
		}
		if c.CheckSecret("NONE", first, true) == nil || c.CheckSecret("PW", first, false) == nil {
			t.Errorf("agent %t: an empty list, or a value that is not the variable's, was let through", agent)
		}
	}
}

func TestAllowsEffect(t *testing.T) {
	for _, tt := range []struct{ listed, want []contract.Effect }{
		{nil, []contract.Effect{contract.None, contract.Local, contract.Submit}},
		{[]contract.Effect{contract.None}, []contract.Effect{contract.None}},
		{[]contract.Effect{contract.Pay}, []contract.Effect{contract.None, contract.Local, contract.Pay}},
	} {
		for _, effect := range contract.Effects {
			if got := (Scope{Scope: contract.Scope{Effects: tt.listed}}).AllowsEffect(effect); got != slices.Contains(tt.want, effect) {
				t.Errorf("%v allows %s: %t", tt.listed, effect, got)
			}
		}
	}
}

func TestSignalled(t *testing.T) {
	for name, want := range map[string][]contract.Effect{
		"Pay now": {contract.Pay}, "ＤＥＬＥＴＥ": {contract.Delete}, "Delete my account": {contract.Account, contract.Delete}, "Re-send": {contract.Send},
		"Jetzt zahlungspflichtig bestellen": {contract.Pay}, "Eliminar": {contract.Delete}, "Thanh toán ngay": {contract.Pay},
		"立即支付": {contract.Pay}, "メールを送信する": {contract.Send}, "Publier": {contract.Publish},
		"Payments": nil, "Deleted items": nil, "Sender": nil, "Postcode": nil, "Urban": nil, "Save": nil, "": nil,
	} {
		if got := Signalled(name); !slices.Equal(got, want) {
			t.Errorf("%q signals %v, want %v", name, got, want)
		}
	}
}

func TestEveryEffectWordIsFoundAmongOthers(t *testing.T) {
	around := rapid.SampledFrom([]string{"", "→", "qq", "(3)", "🗑"})
	for _, entry := range effectWords {
		for words := range strings.SplitSeq(entry.words, ",") {
			if !slices.Contains(Signalled(words), entry.effect) {
				t.Errorf("%q does not signal %s", words, entry.effect)
			}
		}
		rapid.Check(t, func(t *rapid.T) {
			words := rapid.SampledFrom(strings.Split(entry.words, ",")).Draw(t, "words")
			if name := around.Draw(t, "before") + " " + strings.ToUpper(words) + " " + around.Draw(t, "after"); !slices.Contains(Signalled(name), entry.effect) {
				t.Errorf("%q does not signal %s", name, entry.effect)
			}
		})
	}
}
