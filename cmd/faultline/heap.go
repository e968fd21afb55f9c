package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

const (
	// smallestHeap is the size below which collecting garbage costs a keystroke more than it saves.
	smallestHeap = 128 << 20
	// A process is at rest when it allocates less than stir in restTime.
	restTime = 2 * time.Second
	stir     = 1 << 20
	// worthReturning is the unused memory for which a process at rest collects once more.
	worthReturning = 32 << 20
)

// paceCollector lets a small heap grow that far, and a large one by half.
// It looks again after each collection.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	collected := make(chan struct{}, 1)
	go returnMemoryAtRest(collected)
	var pace func(struct{})
	pace = func(struct{}) {
		const runtimeMinimum = 4 << 20
		percent := int(100 * smallestHeap / max(measure("/gc/heap/live:bytes"), runtimeMinimum))
		debug.SetGCPercent(max(50, percent-100))
		runtime.AddCleanup(new([32]byte), pace, struct{}{})
		select {
		case collected <- struct{}{}:
		default:
		}
	}
	pace(struct{}{})
}

// collectEarly begins a collection that is nearly due, so that it falls between two keystrokes and not into one.
func collectEarly() {
	live, goal := measure("/gc/heap/live:bytes"), measure("/gc/heap/goal:bytes")
	if measure("/memory/classes/heap/objects:bytes")-live > (goal-live)*2/3 && collecting.TryLock() {
		go func() {
			defer collecting.Unlock()
			runtime.GC()
		}()
	}
}

var collecting sync.Mutex

// returnMemoryAtRest gives the system what a burst of work has left, which the runtime would keep for minutes.
func returnMemoryAtRest(collected <-chan struct{}) {
	for range collected {
		for before, now := int64(-stir), measure("/gc/heap/allocs:bytes"); now-before >= stir; {
			time.Sleep(restTime)
			before, now = now, measure("/gc/heap/allocs:bytes")
		}
		held := measure("/memory/classes/heap/objects:bytes") + measure("/memory/classes/heap/free:bytes")
		if held-measure("/gc/heap/live:bytes") > worthReturning {
			debug.FreeOSMemory()
		}
	}
}

func measure(name string) int64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
