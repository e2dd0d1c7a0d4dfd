//go:build !unix

package install

import (
	"io/fs"
	"os"
)

// keepOwner has nothing to do where a file inherits its folder's access rules.
func keepOwner(*os.File, fs.FileInfo) {}
