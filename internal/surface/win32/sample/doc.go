// Package sample is a small window of classic controls that tells what happens to it.
// `errand verify --desktop` drives it, and so does the conformance suite, whose desk it is.
package sample
