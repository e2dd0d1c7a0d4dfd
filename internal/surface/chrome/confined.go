package chrome

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// A browser from a snap or a sandbox has a temporary folder of its own, and may not read the user's files.
// Linux shows what it sees under /proc/PID/root, so files are handed over there.

// ownRoot returns the root of the files that the browser sees, or "" if they are the ones that errand sees.
func (b *Browser) ownRoot() string {
	ours, err := os.Readlink("/proc/self/ns/mnt")
	if err != nil || b.remote {
		return ""
	}
	// What was started may be only a wrapper.
	for queue := []string{strconv.Itoa(b.process())}; len(queue) > 0; queue = queue[1:] {
		process := "/proc/" + queue[0]
		if theirs, err := os.Readlink(process + "/ns/mnt"); err == nil && theirs != ours {
			return process + "/root"
		}
		children, _ := os.ReadFile(process + "/task/" + queue[0] + "/children") // it may have ended
		queue = append(queue, strings.Fields(string(children))...)
	}
	return ""
}

func (b *Browser) process() int {
	if !b.borrowed {
		return b.pid
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	var reply struct {
		ProcessInfo []struct {
			Type string
			ID   int
		}
	}
	_ = b.conn.Do(ctx, "", "SystemInfo.getProcessInfo", nil, &reply) // without it, the browser is taken to see our files
	for _, process := range reply.ProcessInfo {
		if process.Type == "browser" {
			return process.ID
		}
	}
	return 0
}

// handOver returns paths at which the browser can read the files.
func (b *Browser) handOver(folder string, paths []string) ([]string, error) {
	root := b.root()
	if root == "" {
		return paths, nil
	}
	if err := os.MkdirAll(root+folder, 0o700); err != nil {
		return nil, fmt.Errorf("the browser has no folder that errand can write to: %w", err)
	}
	copies := make([]string, len(paths))
	for i, path := range paths {
		own, err := os.MkdirTemp(root+folder, "upload-")
		if err == nil {
			copies[i] = filepath.Join(strings.TrimPrefix(own, root), filepath.Base(path))
			if info, _ := os.Stat(path); info != nil && info.IsDir() {
				err = os.CopyFS(root+copies[i], os.DirFS(path))
			} else {
				err = copyFile(path, root+copies[i])
			}
		}
		if err != nil {
			return nil, fmt.Errorf("%s cannot be copied to where the browser can read it: %w", path, err)
		}
	}
	return copies, nil
}

// takeOver brings a file that the browser has saved to the same path as errand sees it.
func (b *Browser) takeOver(path string) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) || b.root() == "" {
		return err
	}
	if err := copyFile(b.root()+path, path); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return os.Remove(b.root() + path)
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

// removeFolder removes one of errand's folders, and the browser's own at that path.
func (b *Browser) removeFolder(folder string) {
	if root := b.root(); root != "" {
		_ = os.RemoveAll(root + folder)
	}
	_ = os.RemoveAll(folder)
}
