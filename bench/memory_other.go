//go:build !unix

package main

import "os"

func peakMemory(*os.ProcessState) (bytes float64, known bool) { return 0, false }

func allocated(file os.FileInfo) int64 { return file.Size() }
