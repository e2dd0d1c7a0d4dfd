package service

import (
	"fmt"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/model"
	"github.com/errand-gui/errand/internal/policy"
)

// capFor reads the user's config anew for each call, so that an edit needs no restart.
func (s *parts) capFor(caller api.Caller) (policy.Cap, error) {
	limits, err := caller.Cap(s.home)
	for _, variable := range model.Variables() {
		if variable.Key {
			limits.Keys = append(limits.Keys, variable.Name)
		}
	}
	return limits, err
}

// checkOptions applies the cap to where a task may run, and fills in the user's browser.
func checkOptions(options *api.Options, session string, limits policy.Cap) error {
	if options.Tab != "" && options.CDP == "" {
		options.CDP = "auto"
	}
	if options.CDP == "auto" && limits.CDP != "" {
		options.CDP = limits.CDP
	}
	if limits.Agent && options.CDP != "" && options.CDP != "auto" && options.CDP != limits.CDP {
		return limits.Deny("attaching to "+options.CDP, fmt.Sprintf("cdp: %q", options.CDP))
	}
	if session != "" {
		return contract.CheckSession(session)
	}
	return nil
}
