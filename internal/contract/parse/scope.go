package parse

import (
	"slices"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/source"
	"github.com/errand-gui/errand/internal/suggest"
)

var scopeShape = source.Shape{
	What: "a map such as {origins: [https://example.com], effects: [none, local, submit]}",
	Keys: []string{"origins", "programs", "actions", "effects", "read", "write", "labels", "confirm_risky"},
	Hints: suggest.Synonyms(map[string]string{
		"origins": "domains hosts urls sites allow", "actions": "operations ops",
		"read": "uploads", "write": "downloads", "programs": "apps",
	}),
}

func readScope(r *source.Reader, v source.Value) (s contract.Scope) {
	fields, _ := r.Fields(v, scopeShape)
	folder := func(v source.Value) string {
		text, _ := r.Fixed(v, "a folder")
		return text
	}
	for _, f := range fields {
		switch f.Key {
		case "origins":
			s.Origins = each(f, r.Origin)
		case "programs":
			s.Programs = each(f, func(v source.Value) string {
				text, _ := r.Fixed(v, "a program")
				return text
			})
		case "actions":
			s.Actions = each(f, func(v source.Value) contract.Op {
				return source.OneOf(r, v, "operation", slices.Concat(contract.Ops, contract.Heads), stepShape.Hints)
			})
		case "effects":
			s.Effects = each(f, func(v source.Value) contract.Effect { return readEffect(r, v) })
		case "read":
			s.Read = each(f, folder)
		case "write":
			s.Write = each(f, folder)
		case "labels":
			s.Labels = each(f, func(v source.Value) string {
				text, _ := r.Text(v)
				return text
			})
		case "confirm_risky":
			s.ConfirmRisky = r.Boolean(f)
		}
	}
	return s
}

// each never returns nil, since an empty list in a scope allows nothing.
func each[T any](v source.Value, read func(source.Value) T) []T {
	out := []T{}
	for _, item := range v.List() {
		out = append(out, read(item))
	}
	return out
}
