package main

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// restTime is given to a server to finish its background work, and then again to watch it.
const restTime = 10 * time.Second

// rest measures a server that is left alone. Only Linux tells of a running process in a file.
func (s session) rest() error {
	if runtime.GOOS != "linux" {
		return nil
	}
	var cpu [2]time.Duration
	var resident int
	for i := range cpu {
		time.Sleep(restTime)
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", s.pid))
		if err != nil {
			return err
		}
		cpu[i], resident = parseStat(string(stat))
	}
	s.figures.addTimes(faultline, idleCPU, cpu[1]-cpu[0])
	s.figures.add(faultline, steadyMemory, float64(resident)/1e6)
	return nil
}

// parseStat returns the CPU time, children included, and the resident bytes.
func parseStat(stat string) (cpu time.Duration, resident int) {
	const tick = 10 * time.Millisecond
	afterName := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
	field := func(number int) int { // as proc(5) counts them
		value, _ := strconv.Atoi(afterName[number-3])
		return value
	}
	return time.Duration(field(14)+field(15)+field(16)+field(17)) * tick, field(24) * os.Getpagesize()
}
