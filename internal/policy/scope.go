// Package policy says what a task may do: its scope, the user's cap over that,
// which words signal an effect, and what must be kept secret. It needs no browser.
package policy

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
)

// A Denial is something that the scope or the cap does not allow.
type Denial struct {
	// Message names the line that would allow it.
	Message string
	// Key is that of the scope or the config that would have to change, if one would do.
	Key string
	// Capped is set when it is the user's config that forbids it, which no caller can change.
	Capped bool
}

func (d *Denial) Error() string { return d.Message }

// A Scope is a contract's scope under the user's cap. It is not changed once in use.
type Scope struct {
	contract.Scope
	// Dir is where relative paths start.
	Dir string
	Cap Cap
}

var defaultEffects = []contract.Effect{contract.None, contract.Local, contract.Submit}

// Allows reports whether the task may be at an address.
func (s Scope) Allows(address string) bool { return s.CheckURL(address) == nil }

// CheckURL says why the task may not be at an address.
func (s Scope) CheckURL(address string) error {
	origin := Origin(address)
	scheme, _, _ := strings.Cut(origin, ":")
	switch scheme {
	case "about", "data":
		if address == "about:blank" {
			return nil
		}
	case "file":
		if path, ok := filePath(address); ok {
			_, err := s.ReadPath(path)
			return err
		}
	case "http", "https":
		if err := s.Cap.CheckOrigin(origin); err != nil {
			return err
		}
		if !Covered(s.Origins, origin) {
			return &Denial{Message: fmt.Sprintf("%s is out of scope; add `%s` to scope.origins", origin, origin)}
		}
		return nil
	}
	return &Denial{Message: fmt.Sprintf("%s addresses are out of scope; errand goes only to http, https and file ones", scheme+":"), Capped: true}
}

// CheckAction says why an operation may not be used.
func (s Scope) CheckAction(op contract.Op) error {
	if s.Actions == nil || slices.Contains(s.Actions, op) {
		return nil
	}
	return &Denial{Key: "actions", Message: fmt.Sprintf("%s is out of scope; add `%s` to scope.actions", op, op)}
}

// AllowsEffect reports whether an effect may be caused without asking.
func (s Scope) AllowsEffect(effect contract.Effect) bool {
	allowed := s.Effects
	if allowed == nil {
		allowed = defaultEffects
	}
	// Naming a stronger effect does not take the weakest away.
	return !effect.BeyondLocal() && (effect == contract.None || !slices.Equal(allowed, defaultEffects[:1])) || slices.Contains(allowed, effect)
}

// ReadPath returns the real path of a file that the task may read.
func (s Scope) ReadPath(path string) (string, error) { return s.path(path, "read", s.Read, s.Cap.Read) }

// WritePath returns the real path of a file that the task may write.
func (s Scope) WritePath(path string) (string, error) {
	return s.path(path, "write", s.Write, s.Cap.Write)
}

// StatPath returns the real path of a file whose presence the task may test.
func (s Scope) StatPath(path string) (string, error) {
	if resolved, err := s.ReadPath(path); err == nil {
		return resolved, nil
	}
	return s.WritePath(path)
}

func (s Scope) path(path, key string, folders, capped []string) (string, error) {
	resolved := realPath(s.Dir, path)
	if resolved == "" {
		return "", &Denial{Message: path + " has links that lead in a circle; use another path"}
	}
	if err := s.Cap.checkPath(resolved, key, capped); err != nil {
		return "", err
	}
	if !underAny(s.Dir, folders, resolved) {
		folder := filepath.Dir(resolved)
		if strings.HasSuffix(path, "/") {
			folder = resolved
		}
		if rel, ok := under(realPath(s.Dir, "."), folder); ok {
			folder = rel
		}
		return "", &Denial{Message: fmt.Sprintf("%s is out of scope; add `%s: [%q]` under scope", path, key, filepath.ToSlash(folder))}
	}
	return resolved, nil
}

// Literals returns the check of a contract's literal addresses and paths, for parse.Options.
func Literals(dir string, limits Cap) func(*contract.Contract, contract.Use, string) string {
	return func(c *contract.Contract, use contract.Use, text string) string {
		s := Scope{Scope: c.Scope, Dir: dir, Cap: limits}
		var err error
		switch use {
		case contract.UseStart, contract.UseURL:
			err = s.checkLiteralURL(c, text, use == contract.UseStart)
		case contract.UseProgram:
			err = s.checkLiteralProgram(text)
		case contract.UseRead:
			_, err = s.ReadPath(text)
		case contract.UseWrite:
			_, err = s.WritePath(text)
		case contract.UseFile:
			_, err = s.StatPath(text)
		}
		if err != nil {
			return err.Error()
		}
		return ""
	}
}

func (s Scope) checkLiteralURL(c *contract.Contract, text string, isStart bool) error {
	start := c.Start
	if !isStart && !strings.Contains(Origin(text), "://") {
		return nil // relative to a page that is not known yet
	}
	address, err := Resolve("", text)
	if err != nil {
		return err
	}
	if s.Origins == nil {
		first, err := Resolve("", start)
		if err != nil || strings.Contains(Origin(start), "{{") || strings.HasPrefix(start, "{{") {
			first = address // the default scope is not known yet, but the cap is
		}
		s.Origins = append(DefaultOrigins(first), SwitchOrigins(c, nil)...)
	}
	return s.CheckURL(address)
}
