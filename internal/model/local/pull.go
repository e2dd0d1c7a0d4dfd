package local

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/errand-gui/errand/internal/atomicfile"
)

const (
	// Name is the model, as calls record it.
	Name = "granite-embedding-107m-multilingual"
	// Repository is where it is published on Hugging Face.
	Repository = "ibm-granite/" + Name

	revision = "d6cffd338414d6a1c1f5decfad5fec62eebc90d5"
)

type file struct {
	name   string
	size   int64
	sha256 string
}

var files = []file{
	{"config.json", 697, "aa3b6a5d1d6efeacdb844fb8ba773556463af2195003ad5e70a6f014d11be9cf"},
	{"tokenizer.json", 9081382, "7fc9e475f2ac473f070052d92b0c46ec2b91d9cd672935feb6fd837a65d33f78"},
	{"model.safetensors", 214000232, "ae6f20cc5dc433041118c900b652d87532e1335dade78c37765f0b94d1161283"},
}

// Dir is the model's folder in the user's cache.
func Dir() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(cache, "errand", "models", Name), nil
}

// Installed reports whether dir holds the model's files, without reading them.
func Installed(dir string) bool {
	for _, f := range files {
		if info, err := os.Stat(filepath.Join(dir, f.name)); err != nil || info.Size() != f.size {
			return false
		}
	}
	return true
}

// A Source says where [Pull] gets the model. The zero value is Hugging Face.
type Source struct {
	// Folder, if set, is a copy of the repository, and nothing is downloaded.
	Folder string
	// Endpoint replaces https://huggingface.co, as HF_ENDPOINT does for other tools.
	Endpoint string
	// Progress, if set, is told how many bytes are in hand, of how many.
	Progress func(done, total int64)
}

// Pull installs the model in dir. A file takes its name only when it is whole
// and has its pinned checksum; one that is already there and sound is kept.
func Pull(ctx context.Context, dir string, from Source) error {
	return pull(ctx, dir, from, files)
}

func pull(ctx context.Context, dir string, from Source, files []file) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(dir, ".lock"))
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return fmt.Errorf("waiting for another pull: %w", err)
	}
	defer func() { _ = lock.Close() }()

	var done, total int64
	for _, f := range files {
		total += f.size
	}
	advance := func(n int64) {
		if done += n; from.Progress != nil {
			from.Progress(min(done, total), total)
		}
	}
	for _, f := range files {
		if f.soundIn(dir) {
			advance(f.size)
		} else if err := f.fetch(ctx, dir, from, advance); err != nil {
			return fmt.Errorf("fetching %s of %s: %w", f.name, Repository, err)
		}
	}
	return nil
}

func (f file) soundIn(dir string) bool {
	present, err := os.Open(filepath.Join(dir, f.name))
	if err != nil {
		return false
	}
	defer func() { _ = present.Close() }()
	return f.copy(io.Discard, present) == nil
}

func (f file) copy(to io.Writer, from io.Reader) error {
	hash := sha256.New()
	if _, err := io.Copy(io.MultiWriter(to, hash), io.LimitReader(from, f.size+1)); err != nil {
		return err
	}
	if sum := hex.EncodeToString(hash.Sum(nil)); sum != f.sha256 {
		return fmt.Errorf("its SHA-256 is %s, not %s; it is damaged, or not from revision %s", sum, f.sha256, revision)
	}
	return nil
}

// stall is how long a download may stay silent.
const stall = 5 * time.Minute

func (f file) fetch(ctx context.Context, dir string, from Source, advance func(int64)) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(stall, func() { cancel(fmt.Errorf("nothing arrived for %v", stall)) })
	defer watchdog.Stop()

	source, err := from.open(ctx, f.name)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	// Under the lock, a draft can only be what a killed pull left.
	drafts, _ := filepath.Glob(filepath.Join(dir, atomicfile.Drafts))
	for _, draft := range drafts {
		_ = os.Remove(draft)
	}
	return atomicfile.Stream(filepath.Join(dir, f.name), 0o644, func(draft *os.File) error {
		return f.copy(writerFunc(func(data []byte) (int, error) {
			if err := context.Cause(ctx); err != nil {
				return 0, err
			}
			watchdog.Reset(stall)
			advance(int64(len(data)))
			return draft.Write(data)
		}), source)
	})
}

type writerFunc func([]byte) (int, error)

func (w writerFunc) Write(data []byte) (int, error) { return w(data) }

func (s Source) open(ctx context.Context, name string) (io.ReadCloser, error) {
	if s.Folder != "" {
		return os.Open(filepath.Join(s.Folder, name))
	}
	url := fmt.Sprintf("%s/%s/resolve/%s/%s", strings.TrimRight(cmp.Or(s.Endpoint, "https://huggingface.co"), "/"), Repository, revision, name)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		_ = response.Body.Close()
		return nil, fmt.Errorf("%s answered %s", request.URL.Host, response.Status)
	}
	return response.Body, nil
}
