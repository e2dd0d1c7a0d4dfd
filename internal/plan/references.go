package plan

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// shortestInWord keeps a very short secret from being found inside every word.
const shortestInWord = 4

// WithReferences returns a copy in which each secret that is spelt out is a reference to its input. It cannot fail.
func WithReferences[T any](p *Plan, value T) T {
	// A reference that is there already stays whole.
	patterns, names := []string{`\{\{[^{}]*\}\}`}, map[string]string{}
	for name, secret := range p.hidden {
		names[secret] = name
	}
	for _, secret := range slices.SortedFunc(maps.Keys(names), func(a, b string) int { return len(b) - len(a) }) {
		if pattern := regexp.QuoteMeta(secret); len(secret) >= shortestInWord && utf8.ValidString(secret) {
			patterns = append(patterns, pattern)
		} else if strings.TrimSpace(secret) != "" && utf8.ValidString(secret) {
			patterns = append(patterns, `(?:^|\b)`+pattern+`(?:$|\b)`)
		}
	}
	if len(patterns) > 1 {
		spelt := regexp.MustCompile(strings.Join(patterns, "|"))
		replaceTexts(reflect.ValueOf(&value).Elem(), func(text string) string {
			return spelt.ReplaceAllStringFunc(text, func(found string) string {
				if name, ok := names[found]; ok {
					return "{{" + name + "}}"
				}
				return found
			})
		})
	}
	return value
}

// takeNoReference are the fields in which {{name}} is not expanded.
var takeNoReference = []string{"Role", "As", "Session", "Compare", "Attribute", "Pattern", "Viewport", "Locale", "Timezone", "ColorScheme", "Device", "Cursor", "Label"}

// replaceTexts changes v in place, and copies whatever v shares with another value before it changes that.
func replaceTexts(v reflect.Value, replace func(string) string) {
	replaced := func(old reflect.Value) reflect.Value {
		copied := reflect.New(old.Type()).Elem()
		copied.Set(old)
		replaceTexts(copied, replace)
		return copied
	}
	if v.IsZero() {
		return
	}
	switch v.Kind() {
	case reflect.String:
		if v.Type() == reflect.TypeFor[string]() { // operations and effects are types of their own
			v.SetString(replace(v.String()))
		}
	case reflect.Pointer:
		v.Set(replaced(v.Elem()).Addr())
	case reflect.Interface:
		v.Set(replaced(v.Elem()))
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() && !slices.Contains(takeNoReference, field.Name) {
				replaceTexts(value, replace)
			}
		}
	case reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		for i := range v.Len() {
			replaceTexts(v.Index(i), replace)
		}
	case reflect.Map:
		copied := reflect.MakeMap(v.Type())
		for key, value := range v.Seq2() {
			copied.SetMapIndex(key, replaced(value))
		}
		v.Set(copied)
	}
}
