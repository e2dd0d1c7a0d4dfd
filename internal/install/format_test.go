package install

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	// The same cases on every run, unless -rapid.seed says otherwise.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

type failer interface{ Fatalf(string, ...any) }

// roundTrip adds an entry to text, updates it and removes it. It reports
// whether the format took the text; if so, the text must come back unchanged.
func roundTrip(t failer, f format, text, command string) bool {
	old, err := parseConfig(f, text)
	if err != nil || old.entry != nil {
		return false
	}
	var at placement
	first := entry{{"command", "first"}, {"gone", 1}, {"env_vars", passedOn}}
	edited, err := f.put(text, first, &at)
	if err != nil {
		return false
	}
	if err := verify(f, old, edited, first.table()); err != nil {
		t.Fatalf("adding to %q gave %q: %v", text, edited, err)
	}
	second := entry{{"command", command}, {"env_vars", []string{command}}, {"new", 2}}
	if edited, err = f.put(edited, second, &at); err == nil {
		err = verify(f, old, edited, second.table())
	}
	if err != nil {
		t.Fatalf("updating in %q gave %q: %v", text, edited, err)
	}
	if back, err := f.cut(edited, at); err != nil || back != text {
		t.Fatalf("%q came back as %q (%v)", text, back, err)
	}
	return true
}

func TestAnyTOMLComesBack(t *testing.T) {
	lines := []string{"", "  ", "# c%d", "k%d = 1 # c", "  [t%d]", "[[list]] # %d", "[mcp_servers.s%d]", "a%d.b = [\n 1, # c\n\n]",
		"s%d = \"\"\"\n[mcp_servers.errand]\n# x\n\"\"\"", "d%d = 2027-01-05T01:02:03+01:00", "[ 'mcp_servers' . \"errand%d\" ]"}
	rapid.Check(t, func(t *rapid.T) {
		var text string
		for i, line := range rapid.SliceOfN(rapid.SampledFrom(lines), 0, 8).Draw(t, "lines") {
			text += strings.ReplaceAll(line, "%d", fmt.Sprint(i)) + "\n"
		}
		if rapid.Bool().Draw(t, "unterminated") {
			text = strings.TrimSuffix(text, "\n")
		}
		if rapid.Bool().Draw(t, "crlf") {
			text = crlf(text)
		}
		if !roundTrip(t, tomlFormat{}, text, rapid.String().Draw(t, "command")) {
			t.Fatalf("refused %q", text)
		}
	})
}

func TestAnyJSONComesBack(t *testing.T) {
	space := rapid.SampledFrom([]string{"", " ", "\n", "\n  ", "\r\n\t"})
	value := rapid.SampledFrom([]string{"1e999", `"}\",{"`, "[]", "null", `{"mcpServers":{"errand":{}}}`})
	rapid.Check(t, func(t *rapid.T) {
		pad := func(s string) string { return space.Draw(t, "before") + s + space.Draw(t, "after") }
		members := func() (list []string) {
			for i := range rapid.IntRange(0, 2).Draw(t, "members") {
				list = append(list, pad(fmt.Sprintf(`"k%d"`, i))+":"+pad(value.Draw(t, "value")))
			}
			return list
		}
		object := func(list []string) string { return pad("{" + pad(strings.Join(list, ",")) + "}") }
		list := members()
		if rapid.Bool().Draw(t, "servers") {
			list = rapid.Permutation(append(list, `"mcp\u0053ervers":`+object(members()))).Draw(t, "order")
		}
		if text := object(list); !roundTrip(t, jsonFormat{}, text, rapid.String().Draw(t, "command")) {
			t.Fatalf("refused %q", text)
		}
	})
}

func FuzzTOML(f *testing.F) {
	for _, seed := range []string{"", userTOML, crlf(userTOML), "a = '''\n'''", "[mcp_servers]\nb = {c = 1}", "a = 1\n\r\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { roundTrip(t, tomlFormat{}, text, `C:\errand`) })
}

func FuzzJSON(f *testing.F) {
	for _, seed := range []string{"", "\r\n", "{}", userJSON, crlf(userJSON), `{"mcpServers":{ }}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { roundTrip(t, jsonFormat{}, text, `C:\errand`) })
}

func FuzzNote(f *testing.F) {
	for _, seed := range []string{"", "a", "a\r", "a\r\nb", "a\n\n", routingNote, noteEnd + "\n" + noteBegin} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		n, ok := splitNote(text)
		if ok && n.before+n.note+n.after != text {
			t.Fatalf("%q was split into %q, %q, %q", text, n.before, n.note, n.after)
		}
		if !ok || n.note != "" {
			return
		}
		var at placement
		n, ok = splitNote(appendBlock(text, routingNote, &at))
		if back := n.without(at); !ok || digest(n.note) != digest(routingNote) || back != text {
			t.Fatalf("%q came back as %q", text, back)
		}
	})
}
