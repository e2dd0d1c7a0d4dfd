// Package win32 is Windows without UI Automation: its windows, input and pictures as a
// desktop.Screen, and its classic controls, worked by messages, as a desktop.App.
package win32
