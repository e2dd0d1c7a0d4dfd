package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

func (r *run) upload(ctx context.Context) error {
	var files []string
	for _, path := range r.step.Values {
		resolved, err := r.scope.ReadPath(path)
		if err != nil {
			return err
		}
		if info, err := os.Stat(resolved); err != nil || !info.Mode().IsRegular() {
			return &halt{reason: api.ValueRejected, message: fmt.Sprintf("there is no file %s; make it and resume, or resume with --steps", resolved)}
		}
		files = append(files, resolved)
	}
	q := r.ownQuest()
	_, _, err := r.act(ctx, func() (found, ui.Action, error) {
		f, err := r.find(ctx, q)
		if err == nil && f.node.Closest(func(up *ui.Node) bool { return up.Control || up.Reacts }) == nil {
			f.node, err = r.captioned(ctx, f.node)
		}
		if err == nil && f.node.Field == ui.FileField && f.node.Visible() && !f.node.Multiple && len(files) > 1 {
			err = &ui.Rejected{Why: "it takes only one file"}
		}
		return f, ui.Action{Kind: ui.Attach, Files: files}, err
	})
	var rejected *ui.Rejected
	if errors.As(err, &rejected) {
		return &halt{reason: api.ValueRejected, message: fmt.Sprintf("%s was not given the files: %s; resume with --steps", r.found, rejected.Why)}
	}
	r.passed("the page was given %d file(s)", len(files))
	return err
}

// longestUploadCard is how many characters a box may hold and yet be one field, with its hints.
const longestUploadCard = 200

// captioned returns the one file input, seen or not, in the card that some plain words head; or else those words.
func (r *run) captioned(ctx context.Context, words *ui.Node) (*ui.Node, error) {
	if _, web := r.surface.(ui.Exporter); !web {
		return words, nil
	}
	v, err := r.observe(ctx, ui.Query{IDs: []ui.ID{words.ID}, CSS: []string{"input[type=file]"}})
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

// destination checks where a file is to go. Replacing one takes the overwrite effect.
func (r *run) destination(path string) (string, error) {
	resolved, err := r.scope.WritePath(path)
	if err != nil {
		return "", err
	}
	info, _ := os.Lstat(resolved) // any other trouble comes again when it is written
	switch {
	case info == nil:
	case !info.Mode().IsRegular():
		return "", &halt{reason: api.ValueRejected, message: path + " is a folder, or no ordinary file; resume with --steps that name a file"}
	case r.step.Effect != contract.Overwrite:
		return resolved, r.allowEffect(contract.Overwrite, path+" exists, so writing it")
	}
	return resolved, nil
}

func (r *run) intoFolder() bool {
	if strings.HasSuffix(r.step.Path, "/") || strings.HasSuffix(r.step.Path, string(filepath.Separator)) {
		return true
	}
	resolved, err := r.scope.WritePath(r.step.Path)
	info, statErr := os.Stat(resolved)
	return err == nil && statErr == nil && info.IsDir()
}

func (r *run) download(ctx context.Context) (err error) {
	downloads, ok := r.surface.(ui.Downloads)
	if !ok {
		return r.lacks()
	}
	if r.intoFolder() {
		_, err = r.scope.WritePath(r.step.Path)
	} else {
		_, err = r.destination(r.step.Path)
	}
	if err != nil {
		return err
	}
	release, err := downloads.AwaitDownload(ctx)
	if err != nil {
		return err
	}
	defer release()
	if err := r.actOn(ctx, r.ownQuest(), ui.Action{Kind: ui.Click}); err != nil {
		return err
	}
	r.restart()
	_, err = r.awaitDownload(ctx, downloads)
	return err
}

// awaitDownload gives a download the step's time to begin, and then as long as the budget allows.
func (r *run) awaitDownload(ctx context.Context, downloads ui.Downloads) (*ui.Download, error) {
	for {
		_, err := r.look(ctx, ui.Query{})
		file := downloads.Download()
		switch {
		case err != nil:
			return nil, err
		case file != nil && file.Done:
			return file, nil
		case file != nil && file.Failed:
			return nil, &halt{reason: api.ExpectationFailed, message: "the download broke off, and nothing was saved; resume with --outcome not-done to fetch it again"}
		case file != nil:
			r.deadline = time.Now().Add(r.step.Limit())
		}
		if err := r.wait(ctx); errors.Is(err, errTimeout) {
			why := ""
			if load := r.load(); r.pending != nil && load.Serial > r.pending.Load && load.Status >= 400 {
				why = fmt.Sprintf(" (HTTP %d)", load.Status)
			}
			return nil, &halt{reason: api.ExpectationFailed, message: fmt.Sprintf("it was clicked, but no download began%s; resume to wait longer, or with --steps", why)}
		} else if err != nil {
			return nil, err
		}
	}
}

// keepDownload moves the finished file to where the step says.
func (r *run) keepDownload(ctx context.Context) error {
	downloads, ok := r.surface.(ui.Downloads)
	if !ok || r.blind {
		return errNotAgain
	}
	file, err := r.awaitDownload(ctx, downloads)
	if err != nil {
		return err
	}
	path := r.step.Path
	if r.intoFolder() {
		path = strings.TrimRight(path, `/\`) + "/" + SafeName(file.Name)
	}
	source, err := os.Open(file.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // saved before the task last stopped
	} else if err != nil {
		return err
	}
	defer source.Close()
	if err := r.save(path, source); err != nil {
		return err
	}
	if r.intoFolder() {
		r.note("saved " + path)
	}
	source.Close()
	return os.Remove(file.Path)
}

// SafeName makes a server's suggestion into one visible file name.
func SafeName(suggested string) string {
	name := strings.Trim(strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, suggested), ". ")
	if name == "" || !filepath.IsLocal(name) {
		return "download"
	}
	return name
}

// save writes a file whole or not at all.
func (r *run) save(path string, content io.Reader) error {
	resolved, err := r.destination(path)
	if err != nil {
		return err
	}
	if err := writeWhole(resolved, content); err != nil {
		return &halt{reason: api.ValueRejected, message: fmt.Sprintf("%s cannot be written (%v); mend that and resume", path, err)}
	}
	r.passed("%s is written", path)
	return nil
}

func writeWhole(path string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".errand-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = io.Copy(draft, content)
	if err = errors.Join(err, draft.Chmod(0o644), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// export is screenshot, export and logs.
func (r *run) export(ctx context.Context) error {
	if err := r.allowStep(nil, r.step.String()); err != nil {
		return err
	}
	if _, err := r.destination(r.step.Arg); err != nil {
		return err
	}
	if _, err := r.await(ctx, ui.Query{}, func(v view) bool { return v.settled }); err != nil && !errors.Is(err, errTimeout) {
		return err
	}
	calling, cancel := context.WithTimeout(ctx, r.step.Limit())
	defer cancel()
	data, err := r.exported(calling)
	if err != nil {
		return err
	}
	return r.save(r.step.Arg, bytes.NewReader(data))
}

func (r *run) exported(ctx context.Context) ([]byte, error) {
	format := strings.TrimPrefix(strings.ToLower(filepath.Ext(r.step.Arg)), ".")
	if r.step.Op == contract.Screenshot {
		return r.capture(ctx, format)
	}
	exporter, ok := r.surface.(ui.Exporter)
	switch {
	case !ok:
		return nil, r.lacks()
	case r.step.Op == contract.Logs:
		format = "log"
	case format == "pdf":
		if boxes, err := r.secretBoxes(ctx); err != nil || len(boxes) > 0 {
			return nil, cmpErr(err, &halt{reason: api.NotActionable, message: "the page shows a secret, which a PDF would keep; resume with --steps that take a screenshot, or export .md or .html"})
		}
		return exporter.Export(ctx, format)
	case format != "md" && format != "html":
		return nil, badArgument(errors.New("export writes .pdf, .md or .html"))
	}
	data, err := exporter.Export(ctx, format)
	return []byte(r.secrets.Mask(string(data))), err
}
