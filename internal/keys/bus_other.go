//go:build !linux

package keys

const keyringFix = "unlock it from a desktop session"

func reachable() error { return nil }
