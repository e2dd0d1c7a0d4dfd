package errand

import (
	"bytes"
	"errors"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/parse"
)

// The service trusts that what it is sent has been through the parser, so typed values are written out and read again.

func checkSteps(steps *[]Step) (err error) {
	if err = checkBlocks(*steps); err == nil && len(*steps) > 0 {
		*steps, err = parse.Steps("", part(Contract{Steps: *steps}), nil)
	}
	return withoutLines(err)
}

// checkBlocks finds the one mistake that writing steps out would hide.
func checkBlocks(steps []Step) error {
	if len(contract.Around(steps, len(steps))) > 0 {
		return Problems{{Key: "steps", Message: "a loop has no end; make it with errand.Block"}}
	}
	return nil
}

func checkSuccess(conditions *[]Condition) (err error) {
	if len(*conditions) > 0 {
		*conditions, err = parse.Success("", part(Contract{Success: *conditions}))
	}
	return withoutLines(err)
}

// part writes a contract that has one key, without the version and the goal that come first.
func part(c Contract) []byte { return bytes.SplitN(contract.Format(&c), []byte("\n"), 3)[2] }

// withoutLines drops the lines of a text that the caller never saw. Each mistake keeps its key.
func withoutLines(err error) error {
	problems, _ := errors.AsType[Problems](err)
	for i := range problems {
		problems[i].Line = 0
	}
	return err
}
