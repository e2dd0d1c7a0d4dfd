package policy

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
)

// FindProgram returns the path of the program that a name stands for: a path
// from dir, or a bare name among the folders of a PATH.
func FindProgram(name, dir, searchPath string) (string, error) {
	folders := filepath.SplitList(searchPath)
	if filepath.IsAbs(name) {
		folders = []string{""}
	} else if !isBare(name) {
		folders = []string{dir}
	}
	for _, folder := range folders {
		// A relative entry of PATH would let the working folder supply any name.
		if path := filepath.Join(folder, name); filepath.IsAbs(path) {
			if found, err := exec.LookPath(path); err == nil {
				return found, nil
			}
		}
	}
	if isBare(name) {
		return "", fmt.Errorf("there is no program %q on PATH; install it, or give its path", name)
	}
	return "", fmt.Errorf("%s is not a program that can be run; check the path", name)
}

func isBare(name string) bool { return !strings.ContainsAny(name, `/\`) }

// SameProgram reports whether two paths lead to one file.
func SameProgram(a, b string) bool {
	a, b = realPath("", a), realPath("", b)
	return a == b || (runtime.GOOS == "windows" && strings.EqualFold(a, b))
}

// lists reports whether an entry leads to the program, or with byName, is its file's name.
func lists(entries []string, path, dir, searchPath string, byName bool) bool {
	return slices.ContainsFunc(entries, func(entry string) bool {
		if found, err := FindProgram(entry, dir, searchPath); err == nil && SameProgram(found, path) {
			return true
		}
		return byName && isBare(entry) && contract.ProgramURL(entry) == contract.ProgramURL(path)
	})
}

// CheckProgram says why no task may launch a program, or work in its windows.
// To be launched it must be the very file that the config names.
func (c Cap) CheckProgram(path string, launch bool) error {
	if (c.Programs == nil && !c.Agent) || lists(orForAgents(c.Programs, c.ForAgents.Programs), path, c.Home, c.Path, !launch) {
		return nil
	}
	if launch {
		return c.deny("launching "+path, "programs", "program", filepath.ToSlash(path))
	}
	return c.deny("working in "+path, "programs", "program", filepath.ToSlash(path))
}

// CheckProgram says why the task may not launch a program, or work in its
// windows. Named is set for one that the contract's start or steps lead to,
// which is in scope unless the scope lists programs.
func (s Scope) CheckProgram(path string, launch, named bool) error {
	if err := s.Cap.CheckProgram(path, launch); err != nil {
		return err
	}
	if (s.Programs == nil && named) || lists(s.Programs, path, s.Dir, s.Cap.Path, true) {
		return nil
	}
	return &Denial{Key: "programs", Message: fmt.Sprintf("the program %s is out of scope; add `%s` to scope.programs", path, filepath.Base(path))}
}

func (s Scope) checkLiteralProgram(name string) error {
	path, err := FindProgram(name, s.Dir, s.Cap.Path)
	if err != nil {
		return err
	}
	return s.CheckProgram(path, true, true)
}

// SwitchOrigins is what a contract's `switch_to` steps add to its default origins.
// Lookup must know only inputs, as nothing that was read may widen the scope.
func SwitchOrigins(c *contract.Contract, lookup contract.Lookup) (origins []string) {
	for _, place := range c.Places() {
		// What follows the origin may well come from a read.
		address, err := contract.ExpandAddress(place.URL, lookup)
		if err != nil {
			address = Origin(place.URL)
		}
		if !strings.Contains(Origin(address), "{{") {
			origins = append(origins, DefaultOrigins(address)...)
		}
	}
	return origins
}
