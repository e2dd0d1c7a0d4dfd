package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const serverName = "errand"

// An entry is errand's server entry, in the order that it is written.
type entry []field

type field struct {
	key   string
	value any
}

func (e entry) table() map[string]any {
	table := map[string]any{}
	for _, f := range e {
		table[f.key] = f.value
	}
	return table
}

// A format edits one kind of settings file as text, so that its layout survives.
type format interface {
	// server is the name of the entry.
	server() string
	// decode parses the whole file. It returns the key that holds the servers.
	decode(text string) (settings map[string]any, serversKey string, err error)
	// put adds the entry, noting in at what else it added, or updates it.
	put(text string, e entry, at *placement) (string, error)
	// cut removes the entry, which must be there.
	cut(text string, at placement) (string, error)
}

// hostKeys are written into the entry by Codex itself, when the user always
// allows a tool or switches the server off. They do not count as edits.
var hostKeys = []string{"enabled", "tools"}

// A config is a settings file, parsed and split in two.
type config struct {
	entry map[string]any // errand's, nil if there is none
	rest  string         // everything else, in a form to compare
}

func parseConfig(f format, text string) (config, error) {
	settings, key, err := f.decode(text)
	if err != nil {
		return config{}, err
	}
	var c config
	if value, ok := settings[key]; ok {
		servers, ok := value.(map[string]any)
		if !ok {
			return c, fmt.Errorf("%s is not a table of servers", key)
		}
		if value, ok := servers[f.server()]; ok {
			if c.entry, ok = value.(map[string]any); !ok {
				return c, fmt.Errorf("%s.%s is not a server's entry", key, f.server())
			}
		}
		if delete(servers, f.server()); len(servers) == 0 {
			delete(settings, key)
		}
	}
	// Unlike DeepEqual, the printed form finds TOML's nan equal to itself.
	c.rest = fmt.Sprintf("%#v", settings)
	return c, nil
}

// differences lists the keys, other than the host's own, in which two entries differ.
func differences(a, b map[string]any) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.DeleteFunc(slices.Compact(keys), func(key string) bool {
		return slices.Contains(hostKeys, key) || sameValue(a[key], b[key])
	})
}

// sameValue compares as JSON, since a host may rewrite 300 as 300.0.
func sameValue(a, b any) bool {
	x, errX := json.Marshal(a)
	y, errY := json.Marshal(b)
	return errX == nil && errY == nil && string(x) == string(y)
}

func openConfig(p *plan, h host) (*file, config, error) {
	f, err := p.open(h.config)
	if err != nil {
		return nil, config{}, err
	}
	c, err := parseConfig(h.format, f.text)
	if err != nil {
		return nil, c, fmt.Errorf("%s is not valid: %w; correct it and run this again", h.config, err)
	}
	return f, c, nil
}

func addServer(p *plan, h host, m *manifest, want entry) error {
	f, old, err := openConfig(p, h)
	if err != nil {
		return err
	}
	recorded := m.Server.Entry
	m.Server.Entry = want.table()
	switch {
	case old.entry == nil:
		m.Server.placement = placement{Created: !f.exists}
	case len(differences(old.entry, m.Server.Entry)) == 0:
		return nil
	case recorded == nil:
		return fmt.Errorf("%s already has a server named %s, which errand did not write; rename it or run `%s`, then run this again", h.config, h.format.server(), h.removal())
	case len(differences(old.entry, recorded)) > 0:
		return editedEntry(h, old.entry, recorded)
	}
	text, err := h.format.put(f.text, want, &m.Server.placement)
	if err == nil {
		err = verify(h.format, old, text, m.Server.Entry)
	}
	if err != nil {
		return fmt.Errorf("%s cannot be edited safely: %w; change that, or add the entry that `errand install %s --print` shows by hand", h.config, err, h.name)
	}
	return p.write(f, text, addOrUpdate(old.entry != nil), partServer)
}

func removeServer(p *plan, h host, m manifest) error {
	f, old, err := openConfig(p, h)
	if err != nil || old.entry == nil {
		return err
	}
	if len(differences(old.entry, m.Server.Entry)) > 0 {
		return editedEntry(h, old.entry, m.Server.Entry)
	}
	text, err := h.format.cut(f.text, m.Server.placement)
	if err == nil {
		err = verify(h.format, old, text, nil)
	}
	if err != nil {
		return fmt.Errorf("%s cannot be edited safely: %w; run `%s`, then run this again", h.config, err, h.removal())
	}
	return p.take(f, text, m.Server.Created, partServer)
}

// removal is the host's own command that removes the entry.
func (h host) removal() string { return h.name + " mcp remove " + h.format.server() }

func editedEntry(h host, found, recorded map[string]any) error {
	return fmt.Errorf("errand's entry in %s was edited (%s); undo the edit or run `%s`, then run this again",
		h.config, strings.Join(differences(found, recorded), ", "), h.removal())
}

// verify parses the edited text afresh. It must hold the wanted entry, or none
// if want is nil, and otherwise say what the old text said.
func verify(f format, old config, text string, want map[string]any) error {
	now, err := parseConfig(f, text)
	switch {
	case err != nil:
		return fmt.Errorf("the result would not be valid (%w)", err)
	case now.rest != old.rest:
		return errors.New("other settings would change")
	case (now.entry == nil) != (want == nil) || len(differences(now.entry, want)) > 0:
		return errors.New("errand's entry is laid out in a way that errand cannot change")
	}
	return nil
}

// literal writes a string, a number, an empty table or a list of strings in
// the syntax that JSON and TOML share.
func literal(value any) string {
	if list, ok := value.([]string); ok {
		items := make([]string, len(list))
		for i, item := range list {
			items[i] = literal(item)
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(value) // these kinds always encode
	return strings.ReplaceAll(strings.TrimSuffix(b.String(), "\n"), "\x7f", `\u007f`)
}
