package local

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/errand-gui/errand/internal/choice"
)

const content = "some weights"

var oneFile = []file{{"weights", int64(len(content)), fmt.Sprintf("%x", sha256.Sum256([]byte(content)))}}

func hub(t *testing.T, status int, body string) (Source, *atomic.Int32) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1); r.URL.Path != "/"+Repository+"/resolve/"+revision+"/weights" {
			t.Errorf("asked for %s", r.URL)
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(server.Close)
	return Source{Endpoint: server.URL}, &requests
}

func holds(dir string) string {
	text, _ := os.ReadFile(filepath.Join(dir, "weights"))
	return string(text)
}

func TestPullsAtOnceFetchOnce(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	source, requests := hub(t, 200, content)
	var group sync.WaitGroup
	for range 3 {
		group.Go(func() {
			source, finished := source, false
			source.Progress = func(done, total int64) { finished = done == total && total == oneFile[0].size }
			if err := pull(t.Context(), dir, source, oneFile); err != nil || !finished {
				t.Errorf("finished %v, %v", finished, err)
			}
		})
	}
	group.Wait()
	if holds(dir) != content || requests.Load() != 1 {
		t.Errorf("%d requests left %q", requests.Load(), holds(dir))
	}
}

func TestPullRepairsFromAFolder(t *testing.T) {
	dir, folder := t.TempDir(), t.TempDir()
	err := errors.Join(
		os.WriteFile(filepath.Join(dir, "weights"), []byte(strings.ToUpper(content)), 0o600),
		os.WriteFile(filepath.Join(folder, "weights"), []byte(content), 0o600),
		pull(t.Context(), dir, Source{Folder: folder}, oneFile))
	if err != nil || holds(dir) != content {
		t.Errorf("left %q, %v", holds(dir), err)
	}
}

func TestAFailedPullLeavesNothing(t *testing.T) {
	for _, tt := range []struct {
		status        int
		body, message string
	}{
		{200, strings.ToUpper(content), "SHA-256"},
		{200, content[:4], "SHA-256"},
		{200, content + "!", "SHA-256"},
		{404, content, "404"},
	} {
		dir := t.TempDir()
		source, _ := hub(t, tt.status, tt.body)
		err := pull(t.Context(), dir, source, oneFile)
		if left, _ := filepath.Glob(filepath.Join(dir, "weights*")); err == nil || !strings.Contains(err.Error(), tt.message) || len(left) > 0 {
			t.Errorf("%+v left %v, %v", tt, left, err)
		}
	}
}

func TestCancelledPull(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	dir := t.TempDir()
	source, _ := hub(t, 200, content)
	if err := pull(ctx, dir, source, oneFile); !errors.Is(err, context.Canceled) || holds(dir) != "" {
		t.Errorf("left %q, %v", holds(dir), err)
	}
}

func TestDamagedFiles(t *testing.T) {
	dir := t.TempDir()
	for _, f := range files {
		path := filepath.Join(dir, f.name)
		if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, f.size)); err != nil {
			t.Fatal(err)
		}
	}
	_, _, err := New(dir).Similarity(t.Context(), nil, nil)
	if unavailable, ok := errors.AsType[*choice.Unavailable](err); !ok || !strings.Contains(unavailable.Fix, "repair") {
		t.Errorf("got %v", err)
	}
}
