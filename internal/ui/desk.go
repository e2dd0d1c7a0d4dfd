package ui

import "context"

// Close asks a program to close its frontmost window. It takes no node.
const Close Kind = "close"

// A Window is one of a desktop's, and the program that it belongs to.
type Window struct {
	Handle uint64 `json:"-"`
	Title  string `json:"title"`
	// Program is the path of the executable, or of the script that it runs.
	Program string `json:"program"`
	PID     int    `json:"process"`
	// Adopted is set for the window of another program than the one that was launched, which that has handed its work to.
	Adopted bool `json:"-"`
}

// A Command is a program to start. Args begins with its name.
type Command struct {
	Path string
	Args []string
	Dir  string
	// Withheld names the caller's variables that it must not be given.
	Withheld []string
}

// A Desk is a surface that shows the windows of one program at a time.
type Desk interface {
	Surface
	// Windows lists those of every program, the frontmost first.
	Windows(ctx context.Context) ([]Window, error)
	// Launch returns *NotReady if the program did not start.
	Launch(ctx context.Context, c Command) error
	// Launched returns the first window of what was last launched, or nil while
	// it has none. The error is *NotReady if the program has failed.
	Launched(ctx context.Context) (*Window, error)
	// Enter makes the surface show a window, and those that its program opens from then on.
	Enter(ctx context.Context, w Window) error
	// Program is the path of the one that was entered, or empty.
	Program() string
	// Place says where the surface is, so that another process can find it again.
	Place() string
}
