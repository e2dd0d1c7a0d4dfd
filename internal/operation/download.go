package operation

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/truth"
	"github.com/errand-gui/errand/internal/ui"
)

func intoFolder(s Step) bool {
	path := s.Spec.Path
	if strings.HasSuffix(path, "/") || strings.HasSuffix(path, string(filepath.Separator)) {
		return true
	}
	resolved, err := s.Plan.Scope.WritePath(path)
	info, statErr := os.Stat(resolved)
	return err == nil && statErr == nil && info.IsDir()
}

func download(ctx context.Context, s Step) (err error) {
	downloads := s.Driver.Can.Downloads
	if downloads == nil {
		return drive.Unable(s.Spec.Op)
	}
	if intoFolder(s) {
		_, err = s.Plan.Scope.WritePath(s.Spec.Path)
	} else {
		_, err = destination(s, s.Spec.Path)
	}
	if err != nil {
		return err
	}
	release, err := downloads.AwaitDownload(ctx)
	if err != nil {
		return err
	}
	defer release()
	if err := s.actOn(ctx, s.target(), ui.Action{Kind: ui.Click}); err != nil {
		return err
	}
	s.Restart()
	_, err = awaitDownload(ctx, s, downloads)
	return err
}

// awaitDownload gives a download the step's time to begin, and then as long as the budget allows.
func awaitDownload(ctx context.Context, s Step, downloads ui.Downloads) (file *ui.Download, err error) {
	err = s.Poll(ctx, "the download", func() (drive.Next, error) {
		_, err := s.Look(ctx, ui.Query{})
		switch file = downloads.Download(); {
		case err != nil || (file != nil && file.Done):
			return drive.End, err
		case file != nil && file.Failed:
			return drive.End, stop.New(api.ExpectationFailed, "the download broke off, and nothing was saved").Resume(stop.NotDone.For("to fetch it again"))
		case file != nil:
			s.EndIn(s.Limit())
		}
		return drive.Wait, nil
	})
	if drive.TimedOut(err) {
		why := ""
		if load, a := s.Driver.Load(), s.Attempt(); a != nil && load.Serial > a.Load && load.Status >= 400 {
			why = fmt.Sprintf(" (HTTP %d)", load.Status)
		}
		err = stop.New(api.ExpectationFailed, "it was clicked, but no download began%s", why).Resume(stop.Again.For("to wait longer"), stop.Steps)
	}
	return file, err
}

// keepDownload moves the finished file to where the step says.
func keepDownload(ctx context.Context, s Step) error {
	downloads := s.Driver.Can.Downloads
	if a := s.Attempt(); downloads == nil || (a != nil && a.Blind) {
		return drive.ErrNotAgain
	}
	file, err := awaitDownload(ctx, s, downloads)
	if err != nil {
		return err
	}
	path := s.Spec.Path
	if intoFolder(s) {
		path = strings.TrimRight(path, `/\`) + "/" + policy.SafeName(file.Name)
	}
	if s.Driver.Page.Saved == file.Path && isFile(s, path) {
		return nil // it was saved before the task last stopped
	}
	source, err := os.Open(file.Path)
	if err != nil {
		return stop.New(api.ExpectationFailed, "the browser has fetched the file, but errand cannot open it (%v), so nothing was saved", err).Resume(stop.NotDone.For("to fetch it again"))
	}
	defer source.Close()
	content := bufio.NewReaderSize(source, truth.Sniffed)
	head, _ := content.Peek(truth.Sniffed) // it may be shorter, and any other trouble comes again
	if why := truth.WrongDownload(*file, path, head); why != "" {
		return stop.New(api.ExpectationFailed, "the download was not saved, as %s", why).Resume(stop.NotDone.For("to fetch it again"), stop.Steps)
	}
	if err := save(s, path, content); err != nil {
		return err
	}
	if s.Driver.Page.Saved = file.Path; intoFolder(s) {
		s.Note("saved " + path)
	}
	source.Close()
	return os.Remove(file.Path)
}

func isFile(s Step, path string) bool {
	resolved, err := s.Plan.Scope.WritePath(path)
	info, statErr := os.Stat(resolved)
	return err == nil && statErr == nil && info.Mode().IsRegular()
}
