package contract

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var nameWord = regexp.MustCompile(`[\pL\pN][\pL\pM\pN]*`)

// InputName makes a free name for an input from a field's label: "E-mail address *" gives e_mail_address.
func InputName(label string, taken func(name string) bool) string {
	label, _, _ = strings.Cut(strings.ToLower(label), " or ")
	label, _, _ = strings.Cut(label, " (")
	base := cmp.Or(strings.Join(nameWord.FindAllString(label, 3), "_"), "value")
	name := base
	for n := 2; taken(name); n++ {
		name = fmt.Sprint(base, "_", n)
	}
	return name
}

var notInVariable = regexp.MustCompile(`[^A-Z0-9_]`)

// SecretInput is an input that comes from a variable that every front door may read, or else is asked for.
func SecretInput(name string) Input {
	variable := notInVariable.ReplaceAllStringFunc(strings.ToUpper(name), func(letter string) string { return fmt.Sprintf("%X", []rune(letter)[0]) })
	return Input{Env: "ERRAND_INPUT_" + variable, Secret: true, Pending: true}
}

// EffectsOf is the scope.effects that the steps need, or nil if the default will do.
func EffectsOf(steps []Step) []Effect {
	usual := []Effect{None, Local, Submit}
	effects := slices.Clone(usual)
	for _, step := range steps {
		if step.Effect != "" && !slices.Contains(effects, step.Effect) {
			effects = append(effects, step.Effect)
		}
	}
	if len(effects) == len(usual) {
		return nil
	}
	return effects
}

// FormatTarget spells a target as [Format] does.
func FormatTarget(t Target) string { return targetYAML(&t) }
