package policy

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/errand-gui/errand/internal/contract"
)

func TestMain(m *testing.M) {
	// The same cases on every run, unless -rapid.seed says otherwise.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func TestVersion1Config(t *testing.T) {
	home, _ := os.UserHomeDir()
	days := 90
	want := Config{
		KeepDays: &days, Origins: []string{"https://git.example.com", "*.example.org", "localhost:3000"},
		Effects: []contract.Effect{contract.Submit, contract.Send}, Read: []string{home + "/Documents"}, Write: []string{},
		Programs: []string{"gedit"}, Env: []string{"SHOP_*"}, CDP: "http://127.0.0.1:9222",
		Secrets: map[string][]string{"SHOP_PASSWORD": {"http://127.0.0.1:3000"}},
	}
	if got, err := LoadConfig(filepath.Join("testdata", "v1")); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestAConfigThatSetsNothing(t *testing.T) {
	if got, err := LoadConfig(t.TempDir()); err != nil || !reflect.DeepEqual(got, Config{}) {
		t.Errorf("no file gave %+v, %v", got, err)
	}
	for _, text := range []string{"", "# later\n", "{}", "\ufeffversion: 1\r\n"} {
		if got, err := parseConfig([]byte(text)); err != nil || !reflect.DeepEqual(got, Config{}) {
			t.Errorf("%q gave %+v, %v", text, got, err)
		}
	}
}

var configMistakes = map[string]string{
	"orgins: [a.com]":                    "line 1: orgins: no such setting",
	"env: []\norigins:":                  "line 2: origins: it has no value",
	"origins: [a.com]\norigins: [b.com]": "line 2: origins: it is set twice",
	"origins: [ftp://a.com]":             "not an origin",
	"origins: ['*example.com']":          "not an origin",
	"origins: [*.example.com]":           "quotes",
	"origins: {a: b}":                    "list of texts",
	"origins: [[a.com]]":                 "list of texts",
	"effects: [buy]":                     "not one of",
	"read: [docs]":                       "must be absolute",
	"write: [~ann/docs]":                 "must be absolute",
	"secrets: [PIN]":                     "write a map",
	"secrets:\n  'PIN[': [a.com]":        "line 2: PIN[:",
	"secrets:\n  PIN:":                   "line 2: PIN: it has no value",
	"keep_days: 0":                       "from 1 to",
	"keep_days: 9223372036854775807":     "from 1 to",
	"cdp: 9222":                          "debugging address",
	"later: 1\nversion: 2":               "newer errand",
	"- a.com":                            "one setting a line",
}

func TestConfigMistakes(t *testing.T) {
	for text, want := range configMistakes {
		if _, err := parseConfig([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

func TestConfigReadsTheSameInEveryStyle(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		origins := rapid.SliceOfN(rapid.StringMatching(`(https?://)?[a-z]{1,5}\.[a-z]{2,3}(:[1-9][0-9]{1,3})?`), 1, 4).Draw(t, "origins")
		asJSON, _ := json.Marshal(map[string]any{"secrets": map[string]any{"PIN": origins}})
		for _, text := range []string{string(asJSON), "secrets: {PIN: [" + strings.Join(origins, ", ") + "]}", "secrets:\n  PIN:\n  - " + strings.Join(origins, "\n  - ")} {
			if c, err := parseConfig([]byte(text)); err != nil || !reflect.DeepEqual(c.Secrets["PIN"], origins) {
				t.Fatalf("%q gave %v, %v", text, c.Secrets, err)
			}
		}
	})
}

func FuzzConfig(f *testing.F) {
	for text := range configMistakes {
		f.Add([]byte(text))
	}
	sample, _ := os.ReadFile(filepath.Join("testdata", "v1", ConfigName))
	f.Add(sample)
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := parseConfig(data)
		if err != nil {
			return
		}
		for _, origin := range c.Origins {
			if CheckOrigin(origin) != nil {
				t.Errorf("the origin %q was accepted", origin)
			}
		}
		for _, folder := range append(c.Read, c.Write...) {
			if !filepath.IsAbs(folder) {
				t.Errorf("the folder %q was accepted", folder)
			}
		}
	})
}
