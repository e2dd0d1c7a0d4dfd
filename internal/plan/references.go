package plan

import (
	"reflect"
	"slices"
	"strings"
)

// shortestSpelt keeps a very short secret from being found in every word.
const shortestSpelt = 6

// WithReferences returns a copy in which each secret that is spelt out is a reference to its input. It cannot fail.
func WithReferences[T any](p *Plan, value T) T {
	var pairs []string
	for name, secret := range p.hidden {
		if len(secret) >= shortestSpelt {
			pairs = append(pairs, secret, "{{"+name+"}}")
		}
	}
	if pairs != nil {
		replaceTexts(reflect.ValueOf(&value).Elem(), strings.NewReplacer(pairs...).Replace)
	}
	return value
}

// takeNoReference are the fields in which {{name}} is not expanded.
var takeNoReference = []string{"Role", "As", "Session"}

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
