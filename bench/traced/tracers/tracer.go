//go:build traced

// This file is laid over the traced program, whose functions each begin with a call of traceStart.

package main

import (
	"encoding/json"
	"log"
	"os"
	"runtime"
)

func traceStart(line int) {
	var stack []string
	for depth := 1; ; depth++ {
		_, file, _, exists := runtime.Caller(depth)
		if !exists {
			break
		}
		stack = append(stack, file)
	}
	file, err := os.OpenFile(os.Getenv("TRACE_FILE"), os.O_WRONLY|os.O_APPEND, 0)
	if err == nil {
		defer file.Close()
		err = json.NewEncoder(file).Encode(map[string]any{"line": line, "stack": stack})
	}
	if err != nil {
		log.Fatal(err)
	}
}
