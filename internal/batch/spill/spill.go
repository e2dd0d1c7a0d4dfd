// Package spill keeps in a temporary file what would take too much memory.
package spill

import (
	"bufio"
	"os"
)

// A File is appended to, and read at any place. Its zero value is empty. After an error it reads as zeros, so check [File.Err].
type File struct {
	file   *os.File
	unsent *bufio.Writer
	err    error
}

// Append adds data at the end.
func (f *File) Append(data []byte) {
	if f.file == nil && f.err == nil {
		if f.file, f.err = os.CreateTemp("", "errand-"); f.err == nil {
			f.unsent = bufio.NewWriterSize(f.file, 64<<10)
			_ = os.Remove(f.file.Name()) // so that a kill leaves nothing; Windows refuses, and Close does it
		}
	}
	if f.err == nil {
		_, f.err = f.unsent.Write(data)
	}
}

// Slice returns some of what was appended.
func (f *File) Slice(start int64, length int) []byte {
	data := make([]byte, length)
	if f.err != nil || length == 0 {
		return data
	}
	if f.err = f.unsent.Flush(); f.err == nil {
		_, f.err = f.file.ReadAt(data, start)
	}
	return data
}

// Err is the first error.
func (f *File) Err() error { return f.err }

// Close removes the file.
func (f *File) Close() {
	if f.file != nil {
		f.file.Close()
		os.Remove(f.file.Name())
	}
}
