package parse

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/source"
	"github.com/errand-gui/errand/internal/suggest"
)

var inputShape = source.Shape{
	What:    "text, or a map such as {env: NAME} or {pending: true}",
	Keys:    []string{"value", "env", "secret", "pending", "purpose", "totp"},
	Hints:   suggest.Synonyms(map[string]string{"value": "default", "purpose": "description prompt", "secret": "sensitive"}),
	Private: true,
}

var envName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func readInputs(r *source.Reader, v source.Value) map[string]contract.Input {
	if v.Kind == source.EmptyNode || v.IsNull() {
		return nil
	}
	if v.Kind != source.MapNode {
		r.Fail(v, "expected a map from names to texts, as in `inputs: {title: Hello}`")
		r.Names = nil // or every use would be reported too
		return nil
	}
	var inputs map[string]contract.Input
	for _, e := range v.Entries {
		if !contract.ValidName.MatchString(e.Key) {
			// Not shown: `password:hunter2` without its space is all key.
			r.Fail(source.Value{Path: v.Path, Line: e.Line}, "not a name for an input; %s, and put a space after the colon", contract.NameRule)
			continue
		}
		f := v.Child(e)
		if _, twice := inputs[e.Key]; twice {
			r.Fail(f, "the input is given twice; remove one")
		}
		if inputs == nil {
			inputs = map[string]contract.Input{}
		}
		inputs[e.Key] = readInput(r, f)
		r.Inputs[e.Key] = true
		if r.Names != nil {
			r.Names[e.Key] = true
		}
	}
	// Longest first, so that a secret within another leaves no part of it.
	slices.SortFunc(r.Secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return inputs
}

func readInput(r *source.Reader, v source.Value) (in contract.Input) {
	if v.Kind == source.ScalarNode {
		return contract.Input{Value: v.Text}
	}
	fields, clean := r.Fields(v, inputShape)
	var hasValue, public bool
	for _, f := range fields {
		switch f.Key {
		case "value":
			in.Value, _ = r.Text(f)
			hasValue = true
		case "env", "totp":
			if in.TOTP = f.Key == "totp"; in.Env != "" {
				r.Fail(f, "both `env` and `totp` are given; `totp` itself names the variable, as in {totp: SHOP_SEED}")
			}
			var ok bool
			if in.Env, ok = r.Words(f, "the name of an environment variable"); ok && !envName.MatchString(in.Env) {
				r.Fail(f, "expected the name of an environment variable, without $ or braces, as in {env: SHOP_PASSWORD}")
			}
		case "secret":
			in.Secret = r.Boolean(f)
			public = !in.Secret
		case "pending":
			in.Pending = r.Boolean(f)
		case "purpose":
			in.Purpose, _ = r.Text(f)
		}
	}
	switch {
	case hasValue && in.Env != "":
		r.Fail(v, "both `value` and `env` are given; keep one (--input overrides either)")
	case hasValue && in.Pending:
		r.Fail(v, "an input with a `value` is not `pending`; keep one")
	case public && in.Env != "":
		r.Fail(v, "an input from `env` is always secret; remove `secret`, or pass the text with --input")
	case !hasValue && in.Env == "":
		in.Pending = true
	}
	in.Secret = in.Secret || in.Env != ""
	if secret := strings.TrimSpace(in.Value); secret != "" && (in.Secret || !clean || v.Has("secret") && !public) {
		r.Secrets = append(r.Secrets, secret)
	}
	return in
}
