package policy

import (
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// realPath follows every link in a path, whose last parts need not exist yet.
// For links that lead in a circle it is empty, which lies in no folder.
func realPath(dir, path string) string {
	if !filepath.IsAbs(path) {
		path = dir + string(filepath.Separator) + path // not Join, which would take .. before a link is followed
	}
	linksLeft := 40
	if resolved := follow(path, &linksLeft); linksLeft > 0 {
		return resolved
	}
	return ""
}

func follow(path string, linksLeft *int) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		// On Windows that leaves a junction as it is.
		if _, notLink := os.Readlink(resolved); notLink != nil {
			return resolved
		}
	}
	parent, name := filepath.Split(strings.TrimRight(filepath.FromSlash(path), string(filepath.Separator)))
	if parent == "" || name == "" || *linksLeft <= 0 {
		return filepath.Clean(path)
	}
	parent = follow(parent, linksLeft)
	// A link to nothing still decides where a new file would be written.
	if target, err := os.Readlink(filepath.Join(parent, name)); err == nil {
		if !filepath.IsAbs(target) {
			target = parent + string(filepath.Separator) + target
		}
		*linksLeft--
		return follow(target, linksLeft)
	}
	return filepath.Join(parent, name)
}

// under returns the path relative to the folder, if it lies in it. Both must be real paths.
func under(folder, path string) (string, bool) {
	if runtime.GOOS == "darwin" { // its usual file system ignores case
		folder, path = strings.ToLower(folder), strings.ToLower(path)
	}
	rel, err := filepath.Rel(folder, path)
	return rel, err == nil && filepath.IsLocal(rel)
}

func underAny(dir string, folders []string, path string) bool {
	for _, folder := range folders {
		if _, ok := under(realPath(dir, folder), path); ok {
			return true
		}
	}
	return false
}

func isDotted(rel string) bool {
	for part := range strings.SplitSeq(rel, string(filepath.Separator)) {
		if part != "." && strings.HasPrefix(part, ".") {
			return true
		}
	}
	return false
}

// filePath is the path of a file: address on this machine.
func filePath(address string) (string, bool) {
	u, err := url.Parse(address)
	if err != nil || (u.Host != "" && u.Host != "localhost") {
		return "", false
	}
	if runtime.GOOS == "windows" {
		return filepath.FromSlash(strings.TrimPrefix(u.Path, "/")), true
	}
	return u.Path, true
}
