// Package uia is the Windows desktop as a desktop.Platform: programs are read and worked
// through UI Automation, and where that gives nothing, through package win32.
//
// It has not run on real Windows. Its numbers are checked against the headers, in package
// winapi, and it is run under Wine against a fake. Start with Connect.
package uia
