//go:build !linux

package main

import "os"

// narrow has nothing to do where pipes are small already.
func narrow(*os.File) {}
