//go:build !unix

package atomicfile

import (
	"io/fs"
	"os"
)

// keepOwner has nothing to do where a file inherits its folder's access rules.
func keepOwner(*os.File, fs.FileInfo) {}
