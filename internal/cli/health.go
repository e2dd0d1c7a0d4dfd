package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/install"
	"github.com/errand-gui/errand/internal/journal"
	"github.com/errand-gui/errand/internal/keys"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/service"
	"github.com/errand-gui/errand/internal/surface/chrome"
)

// A part is one thing that errand needs, or can use.
type part struct {
	Name     string `json:"name"`
	OK       bool   `json:"ok"`
	Optional bool   `json:"optional,omitempty"`
	Detail   string `json:"detail,omitempty"`
	Fix      string `json:"fix,omitempty"`
}

func partOf(name, detail string, err error) part {
	if err != nil {
		return part{Name: name, Fix: err.Error()}
	}
	return part{Name: name, OK: true, Detail: detail}
}

func (p part) print() {
	s := styleOf(os.Stdout)
	mark := s.paint(green, "✓")
	if !p.OK && p.Optional {
		mark = s.paint(dim, "-")
	} else if !p.OK {
		mark = s.paint(red, "✗")
	}
	fmt.Printf("%s %-9s %s\n", mark, p.Name, harmless(strings.Trim(p.Detail+"; "+p.Fix, "; ")))
}

type health struct {
	Ready   bool         `json:"ready"`
	Version string       `json:"version"`
	Home    string       `json:"home"`
	Service *api.Service `json:"service,omitempty"`
	Parts   []part       `json:"parts"`
}

func healthCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "health", Short: "Say what is ready on this machine, and how to mend the rest", Args: needs(0, 0), Example: "  errand health --json",
		Long: "Say what is ready on this machine, and how to mend the rest. It starts nothing, and never calls a model.",
		RunE: withClient(func(cmd *cobra.Command, client *api.Client, _ []string) (err error) {
			h := health{Ready: true, Version: api.Version, Home: client.Home}
			running := part{Name: "service", OK: true, Detail: "not running; the first call starts it"}
			if about, err := api.CallHealth.Do(cmd.Context(), client, api.None{}); err == nil {
				h.Service = &about
				running.Detail = fmt.Sprintf("process %d, version %s, %d running and %d stopped task(s)", h.Service.PID, h.Service.Version, h.Service.Running, h.Service.Kept)
			}
			h.Parts = append(append(append(basics(client, h.Service != nil), desktopPart(cmd.Context(), client), running), modelParts(client)...), hostParts()...)
			for _, p := range h.Parts {
				if h.Ready = h.Ready && (p.OK || p.Optional); !asJSON {
					p.print()
				}
			}
			if asJSON {
				err = printJSON(h)
			}
			if err == nil && !h.Ready {
				err = exitCode(1)
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func basics(client *api.Client, serving bool) []part {
	getenv := client.Caller.Getenv
	browser, err := chrome.Find(getenv, false)
	parts := []part{partOf("browser", browser, err)}
	browser, err = chrome.FindVisible(getenv)
	window := partOf("window", browser, err)
	window.Optional = true

	config := filepath.Join(client.Home, policy.ConfigName)
	if _, err := os.Stat(config); err != nil {
		config = "none, so the defaults hold; it would be " + config
	}
	_, err = policy.LoadConfig(client.Home)
	return append(parts, window, partOf("config", config, err), journalPart(client.Home, serving))
}

func journalPart(home string, serving bool) part {
	path := filepath.Join(home, journal.FileName)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return partOf("journal", "none yet; it will be "+path, nil)
	} else if serving {
		return partOf("journal", path, nil)
	}
	j, err := journal.Open(home)
	if err == nil {
		err = errors.Join(j.Verify(), j.Close())
	}
	return partOf("journal", path, err)
}

func modelParts(client *api.Client) (parts []part) {
	store := keys.New(service.KeysFolder(client.Home))
	for _, name := range store.Names() {
		_, err := store.Get(name)
		key := partOf("key", name+" is in the keyring", err)
		key.Optional = true
		parts = append(parts, key)
	}
	models, err := openModels(client, "")
	if err != nil {
		return append(parts, partOf("model", "", err))
	}
	for _, m := range models.Configured {
		parts = append(parts, part{Name: "model", OK: m.Problem == "", Optional: true, Detail: fmt.Sprintf("%s: %s at %s", m.Name, m.Model, m.Where), Fix: m.Problem})
	}
	if len(models.Configured) == 0 {
		parts = append(parts, part{Name: "model", Optional: true, Fix: "none, so only names and built-in synonyms find controls; run `errand model pull`, or `errand key set`"})
	}
	return parts
}

func hostParts() (parts []part) {
	for _, host := range install.Hosts {
		status := install.Status(host, install.Options{})
		parts = append(parts, part{Name: host, OK: status.State == install.Current, Optional: true, Detail: status.State, Fix: status.Message})
	}
	return parts
}
