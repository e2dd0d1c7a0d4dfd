package match

import "github.com/errand-gui/errand/internal/contract"

// UseOf says what an operation wants its control for.
func UseOf(op contract.Op) Use {
	switch op {
	case contract.Click, contract.DoubleClick, contract.RightClick, contract.Download:
		return Clicking
	case contract.Fill, contract.Type:
		return Filling
	case contract.Select:
		return Selecting
	case contract.Check, contract.Uncheck:
		return Checking
	case contract.Upload:
		return Uploading
	}
	return Anything
}
