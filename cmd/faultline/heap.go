package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// smallestHeap is the size below which collecting garbage costs a keystroke more than it saves.
const smallestHeap = 128 << 20

// paceCollector lets a small heap grow that far, a middling one double, and a large one grow by half. It looks again after each collection.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	const runtimeMinimum = 4 << 20
	percent := int(100 * smallestHeap / max(live[0].Value.Uint64(), runtimeMinimum))
	debug.SetGCPercent(max(50, min(100, percent), percent-100))
	runtime.AddCleanup(new([32]byte), func(struct{}) { paceCollector() }, struct{}{})
}
