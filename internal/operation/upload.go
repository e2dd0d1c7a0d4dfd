package operation

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

func upload(ctx context.Context, s Step) error {
	var files []string
	folder := false
	for _, path := range s.Spec.Values {
		resolved, err := s.Plan.Scope.ReadPath(path)
		if err != nil {
			return err
		}
		switch info, err := os.Stat(resolved); {
		case err == nil && info.IsDir():
			if folder = true; len(s.Spec.Values) > 1 {
				return stop.New(api.ValueRejected, "%s is a folder, and must be the only value", resolved).Resume(stop.Steps)
			} else if err := checkFolder(s, resolved); err != nil {
				return err
			}
		case err != nil || !info.Mode().IsRegular():
			return stop.New(api.ValueRejected, "there is no file %s", resolved).Resume(stop.Again.For("once there is"), stop.Steps)
		}
		files = append(files, resolved)
	}
	search := s.target()
	_, _, err := s.Act(ctx, func() (drive.Found, ui.Action, error) {
		f, err := s.Resolver.Find(ctx, search)
		if err == nil && f.Node.Field != ui.FileField {
			f, err = s.Resolver.IntoUploadMenu(ctx, search, f, folder)
		}
		if err == nil && f.Node.Closest(func(up *ui.Node) bool { return up.Control || up.Reacts }) == nil {
			f.Node, err = captioned(ctx, s, f.Node)
		}
		if err == nil && f.Node.Field == ui.FileField && f.Node.Visible() && !f.Node.Multiple && len(files) > 1 {
			err = &ui.Rejected{Why: "it takes only one file"}
		}
		if err == nil && f.Node.Field == ui.FileField && f.Node.Visible() && folder != (f.Node.Type == "folder") {
			err = &ui.Rejected{Why: map[bool]string{true: "it takes files, and no folder", false: "it takes a folder"}[folder]}
		}
		return f, ui.Action{Kind: ui.Attach, Files: files}, err
	})
	if rejected, ok := errors.AsType[*ui.Rejected](err); ok {
		return stop.New(api.ValueRejected, "%s was not given the files: %s", s.Found, rejected.Why).Resume(stop.Steps)
	}
	s.Passed("the page was given %d file(s)", len(files))
	return err
}

// checkFolder applies the scope to all that is in a folder, as the browser follows its links.
func checkFolder(s Step, folder string) error {
	return filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return stop.New(api.ValueRejected, "%s cannot be read: %v", path, err).Resume(stop.LookAgain, stop.Steps)
		}
		if info, err := os.Stat(path); err == nil && info.IsDir() && !entry.IsDir() {
			return stop.New(api.ValueRejected, "%s is a link to another folder, which is not uploaded", path).Resume(stop.Again.For("once it is gone"), stop.Steps)
		}
		_, err = s.Plan.Scope.ReadPath(path)
		return err
	})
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
