// Package suite runs a set of contracts as tests.
//
// [Find] gives the contracts under some paths, [Suite.Run] runs them, and [JUnit] writes what became of them.
package suite

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/source"
)

// A Suite is the contracts to run, in the order of their paths.
type Suite struct {
	Cases []*Case
	// Included are the files that are left out because the cases include them.
	Included []string
}

// A file is one that may be a contract.
type file struct {
	path, real string
	// tree is nil if it cannot be read, which loading it reports.
	tree *source.Node
	// foreign is set for a text that is no YAML, and has none of a contract's keys either.
	foreign bool
}

// Find loads the files that are named, and the contracts in the folders that are. Each gets those of the inputs that it uses.
// A contract with mistakes is a case too, and has its Problems.
func Find(client *api.Client, paths []string, inputs map[string]string) (s Suite, _ error) {
	files, err := filesUnder(paths)
	if err != nil {
		return s, err
	}
	if len(files) == 0 {
		return s, fmt.Errorf("there is no contract in %s; one ends in .yaml, .yml or .json, and has a `goal`", strings.Join(paths, ", "))
	}
	included, unused := onlyIncluded(files), maps.Clone(inputs)
	for _, f := range files {
		if included[f.real] {
			s.Included = append(s.Included, f.path)
			continue
		}
		own, parts := map[string]string{}, append(f.parts(), f)
		for name, value := range inputs {
			if slices.ContainsFunc(parts, func(part file) bool { return part.mentions(name) }) {
				own[name] = value
				delete(unused, name)
			}
		}
		c := &Case{File: filepath.ToSlash(f.path)}
		if c.request, err = client.Load(f.path, own); err != nil {
			c.refuse(err)
		}
		s.Cases = append(s.Cases, c)
	}
	// A contract with mistakes may be the one that would use it.
	if len(unused) > 0 && !slices.ContainsFunc(s.Cases, func(c *Case) bool { return c.Problems != nil }) {
		return s, fmt.Errorf("no contract uses the input `%s`; check its spelling", strings.Join(slices.Sorted(maps.Keys(unused)), "`, `"))
	}
	return s, nil
}

func filesUnder(paths []string) (files []file, _ error) {
	seen := map[string]bool{}
	for _, root := range paths {
		info, err := os.Stat(root)
		if err != nil {
			return nil, fmt.Errorf("cannot read the contract: %w", err)
		}
		add := func(path string) {
			if f := read(path); !seen[f.real] && (!info.IsDir() || f.mayBeContract()) {
				seen[f.real], files = true, append(files, f)
			}
		}
		if !info.IsDir() {
			add(root)
			continue
		}
		// The separator has a link to a folder followed.
		top := root + string(filepath.Separator)
		err = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || path == top {
				return err
			}
			switch name := entry.Name(); {
			case entry.IsDir() && (strings.HasPrefix(name, ".") || name == "node_modules"):
				return filepath.SkipDir
			case !entry.IsDir() && !strings.HasPrefix(name, ".") && slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name))):
				add(path)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

var contractKey = regexp.MustCompile(`\b(goal|steps)\b`)

func read(path string) file {
	f := file{path: path, real: realPath(path)}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return f // a pipe can be read only once
	}
	opened, err := os.Open(path)
	if err != nil {
		return f
	}
	defer opened.Close()
	if data, err := api.ReadLimited(opened); err == nil {
		f.tree, _ = source.ReadTree(data)
		f.foreign = !contractKey.Match(bytes.ReplaceAll(data, []byte{0}, nil)) // UTF-16 too
	}
	return f
}

func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	absolute, _ := filepath.Abs(path) // the client has found the current folder
	return absolute
}

// mayBeContract tells one from the data and the settings beside it. A file that cannot be read must not pass unnoticed.
func (f file) mayBeContract() bool {
	if f.tree == nil {
		return !f.foreign
	}
	has := source.Value{Node: f.tree}.Has
	return has("goal") || (has("steps") && (has("success") || has("start") || has("title"))) || (has("start") && has("success"))
}

// walk visits a node and all below it, each with its key.
func walk(n *source.Node, key string, visit func(key string, n *source.Node)) {
	if n == nil {
		return
	}
	visit(key, n)
	for _, e := range n.Entries {
		walk(e.Value, e.Key, visit)
	}
	for _, item := range n.Items {
		walk(item, "", visit)
	}
}

// mentions reports whether the file uses an input. A goal without steps may use any that it declares.
func (f file) mentions(name string) (found bool) {
	walk(f.tree, "", func(key string, n *source.Node) {
		found = found || (key == "inputs" && source.Value{Node: n}.Has(name)) ||
			slices.ContainsFunc(contract.Placeholder.FindAllStringSubmatch(n.Text, -1), func(m []string) bool { return m[1] == name })
	})
	return found
}

func (f file) includes() (paths []string) {
	walk(f.tree, "", func(key string, n *source.Node) {
		if path := filepath.FromSlash(n.Text); key == "include" && filepath.IsAbs(path) {
			paths = append(paths, realPath(path))
		} else if key == "include" && path != "" {
			paths = append(paths, realPath(filepath.Join(filepath.Dir(f.path), path)))
		}
	})
	return paths
}

// parts are the files that it includes, and those that they do.
func (f file) parts() (parts []file) {
	for todo := f.includes(); len(todo) > 0; todo = todo[1:] {
		if !slices.ContainsFunc(parts, func(part file) bool { return part.real == realPath(todo[0]) }) {
			part := read(todo[0])
			parts, todo = append(parts, part), append(todo, part.includes()...)
		}
	}
	return parts
}

// onlyIncluded finds the files that are run as a part of another. Those that just include each other are not among them.
func onlyIncluded(files []file) map[string]bool {
	named, reached := map[string]bool{}, map[string]bool{}
	for _, f := range files {
		for _, path := range f.includes() {
			named[path] = true
		}
	}
	for _, f := range files {
		if !named[f.real] {
			for _, part := range f.parts() {
				reached[part.real] = true
			}
		}
	}
	return reached
}

// Spares refuses to write a report over one of the suite's own files.
func (s Suite) Spares(report string) error {
	same := func(path string) bool { return realPath(path) == realPath(report) }
	if slices.ContainsFunc(s.Included, same) || slices.ContainsFunc(s.Cases, func(c *Case) bool { return same(c.File) }) {
		return errors.New(report + " is one of the contracts; write the report to another file")
	}
	return nil
}
