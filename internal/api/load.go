package api

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/parse"
	"github.com/errand-gui/errand/internal/policy"
)

// Cap reads the user's config, as it binds this caller.
func (c Caller) Cap(home string) (policy.Cap, error) {
	config, err := policy.LoadConfig(home)
	return policy.Cap{Config: config, Home: home, Agent: c.Agent, Folder: c.Folder, Path: c.Getenv("PATH")}, err
}

// Parse reads a contract and checks its literal addresses and paths, so that
// each mistake has its line. Dir is where its relative paths start.
func (c *Client) Parse(name string, data []byte, dir string, inputs map[string]string) (Run, error) {
	limits, err := c.Caller.Cap(c.Home)
	if err != nil {
		return Run{}, err
	}
	parsed, err := parse.With(name, data, parse.Options{Given: slices.Collect(maps.Keys(inputs)), Literal: policy.Literals(dir, limits), Open: Includes(dir, limits)})
	if err == nil {
		err = parsed.CheckGiven(inputs)
	}
	return Run{Contract: parsed, Dir: dir, Inputs: inputs}, err
}

// Load is Parse for a file. An agent may name only one that the user's cap allows.
func (c *Client) Load(file string, inputs map[string]string) (Run, error) {
	path := file
	if !filepath.IsAbs(path) {
		path = filepath.Join(c.Caller.Folder, file)
	}
	if c.Caller.Agent {
		limits, err := c.Caller.Cap(c.Home)
		if err == nil {
			path, err = limits.CheckContractFile(file)
		}
		if err != nil {
			return Run{}, err
		}
	}
	opened, err := os.Open(path)
	if err != nil {
		return Run{}, fmt.Errorf("cannot read the contract: %w", err)
	}
	defer opened.Close()
	data, err := ReadLimited(opened)
	if err != nil {
		return Run{}, fmt.Errorf("cannot read the contract: %w", err)
	}
	return c.Parse(file, data, filepath.Dir(path), inputs)
}

// Includes reads the contracts that one in a folder includes, as far as the user's cap allows.
func Includes(dir string, limits policy.Cap) parse.Opener {
	return func(path string) (resolved string, data []byte, err error) {
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		if resolved, err = limits.CheckContractFile(path); err != nil {
			return "", nil, err
		}
		// Opening a pipe would wait for ever.
		if info, err := os.Stat(resolved); err == nil && !info.Mode().IsRegular() {
			return "", nil, fmt.Errorf("%s is a folder, or no ordinary file; name a contract", path)
		}
		opened, err := os.Open(resolved)
		if err != nil {
			return "", nil, fmt.Errorf("cannot read the contract: %w", err)
		}
		defer opened.Close()
		data, err = ReadLimited(opened)
		return resolved, data, err
	}
}

// ReadLimited reads just enough of an oversized contract for it to be refused.
func ReadLimited(r io.Reader) ([]byte, error) {
	return io.ReadAll(io.LimitReader(r, contract.MaxBytes+1))
}

// ProblemsOf lists the mistakes in a refusal.
func ProblemsOf(err error) (problems contract.Problems) {
	if errors.Is(err, ErrUnanswered) {
		return contract.Problems{{Message: err.Error()}}
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, each := range joined.Unwrap() {
			problems = append(problems, ProblemsOf(each)...)
		}
	} else if !errors.As(err, &problems) {
		problems = contract.Problems{{Message: err.Error()}}
	}
	return problems
}
