package operation

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

func upload(ctx context.Context, s Step) error {
	var files []string
	for _, path := range s.Spec.Values {
		resolved, err := s.Plan.Scope.ReadPath(path)
		if err != nil {
			return err
		}
		if info, err := os.Stat(resolved); err != nil || !info.Mode().IsRegular() {
			return stop.New(api.ValueRejected, "there is no file %s", resolved).Resume(stop.Again.For("once there is"), stop.Steps)
		}
		files = append(files, resolved)
	}
	search := s.target()
	_, _, err := s.Act(ctx, func() (drive.Found, ui.Action, error) {
		f, err := s.Resolver.Find(ctx, search)
		if err == nil && f.Node.Closest(func(up *ui.Node) bool { return up.Control || up.Reacts }) == nil {
			f.Node, err = captioned(ctx, s, f.Node)
		}
		if err == nil && f.Node.Field == ui.FileField && f.Node.Visible() && !f.Node.Multiple && len(files) > 1 {
			err = &ui.Rejected{Why: "it takes only one file"}
		}
		return f, ui.Action{Kind: ui.Attach, Files: files}, err
	})
	if rejected, ok := errors.AsType[*ui.Rejected](err); ok {
		return stop.New(api.ValueRejected, "%s was not given the files: %s", s.Found, rejected.Why).Resume(stop.Steps)
	}
	s.Passed("the page was given %d file(s)", len(files))
	return err
}

// longestUploadCard is how many characters a box may hold and yet be one field, with its hints.
const longestUploadCard = 200

// captioned returns the one file input, seen or not, in the card that some plain words head; or else those words.
func captioned(ctx context.Context, s Step, words *ui.Node) (*ui.Node, error) {
	if s.Driver.Can.Exporter == nil {
		return words, nil
	}
	v, err := s.Glance(ctx, ui.Query{IDs: []ui.ID{words.ID}, CSS: []string{"input[type=file]"}})
	if err != nil {
		return nil, err
	}
	for card := v.Node(words.ID); card != nil && card.Size <= longestUploadCard && card.Role != "form" && card.Role != "document"; card = card.Parent {
		inputs := slices.DeleteFunc(slices.Clone(v.Nodes[card.Order:card.End]), func(n *ui.Node) bool { return n.Field != ui.FileField })
		if len(inputs) == 1 && inputs[0].Order > v.Node(words.ID).Order {
			return inputs[0], nil
		} else if len(inputs) > 0 {
			break
		}
	}
	return words, nil
}
