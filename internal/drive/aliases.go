package drive

import (
	"maps"
	"slices"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/ui"
)

// Meant notes which control a step's words were taken for, so that the same words in a condition mean it too.
func (s *Screen) Meant(written contract.Target, n *ui.Node) {
	d := s.driver
	words, alias := match.Alias(written, n)
	if words == "" || d.log.Progress().Aliases[words] == alias || d.plan.Secrets.In(words+" "+alias.String()) {
		return
	}
	d.log.Update(func(p *progress.Progress) {
		aliases := map[string]contract.Target{}
		maps.Copy(aliases, p.Aliases)
		if aliases[words] = alias; alias == (contract.Target{}) {
			delete(aliases, words)
		}
		p.Aliases = aliases
	})
}

// askAliases adds to a query the controls that its words were taken for.
func (s *Screen) askAliases(q *ui.Query) {
	aliases := s.driver.log.Progress().Aliases
	for _, words := range q.Names {
		if alias, ok := aliases[words]; ok {
			q.Names, q.Keys = slices.Clip(q.Names), slices.Clip(q.Keys)
			match.Ask(q, alias)
		}
	}
}
