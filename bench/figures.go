package main

import (
	"math"
	"os"
	"slices"
	"time"
)

// A measure is one row of the report. Less is always better.
type measure string

const (
	coldCPU         measure = "cold index, CPU"
	coldWall        measure = "cold index, wall"
	coldMemory      measure = "cold index, peak memory"
	keystrokeMedian measure = "keystroke, median"
	keystrokeP95    measure = "keystroke, p95"
	routerP95       measure = "keystroke in a router, p95"
	columnP95       measure = "keystroke in a column, p95"
	hoverP95        measure = "hover, p95"
	lensesP95       measure = "lenses of a file, p95"
	resolvedP95     measure = "lenses of a file, all resolved, p95"
	firstSearch     measure = "first search"
	searchP95       measure = "search, p95"
	traceP95        measure = "trace, p95"
	pathP95         measure = "path, p95"
	serverMemory    measure = "server, peak memory"
	impactCold      measure = "impact, cold"
	impactWarm      measure = "impact, warm"
	impactRatio     measure = "impact, warm against cold"
)

type unit string

const (
	seconds      unit = "s"
	milliseconds unit = "ms"
	megabytes    unit = "MB"
	ratio        unit = "×"
)

// A row says how a measure sums up its samples.
type row struct {
	measure  measure
	unit     unit
	quantile float64
}

// In the order of the report.
var rows = []row{
	{coldCPU, seconds, 0.5},
	{coldWall, seconds, 0.5},
	{coldMemory, megabytes, 0.5},
	{keystrokeMedian, milliseconds, 0.5},
	{keystrokeP95, milliseconds, 0.95},
	{routerP95, milliseconds, 0.95},
	{columnP95, milliseconds, 0.95},
	{hoverP95, milliseconds, 0.95},
	{lensesP95, milliseconds, 0.95},
	{resolvedP95, milliseconds, 0.95},
	{firstSearch, seconds, 0.5},
	{searchP95, milliseconds, 0.95},
	{traceP95, milliseconds, 0.95},
	{pathP95, milliseconds, 0.95},
	{serverMemory, megabytes, 0.5},
	{impactCold, seconds, 0.5},
	{impactWarm, seconds, 0.5},
	{impactRatio, ratio, 0.5},
}

func (m measure) row() row {
	for _, r := range rows {
		if r.measure == m {
			return r
		}
	}
	return row{}
}

func (m measure) unit() unit { return m.row().unit }

// figures holds the samples taken on one corpus, in each measure's unit.
type figures map[series][]float64

type series struct {
	tool
	measure
}

func (f figures) add(t tool, m measure, sample float64) {
	f[series{t, m}] = append(f[series{t, m}], sample)
}

func (f figures) addTimes(t tool, m measure, times ...time.Duration) {
	for _, elapsed := range times {
		if m.unit() == milliseconds {
			f.add(t, m, elapsed.Seconds()*1e3)
		} else {
			f.add(t, m, elapsed.Seconds())
		}
	}
}

func (f figures) addKeystrokes(t tool, times []time.Duration) {
	f.addTimes(t, keystrokeMedian, times...)
	f.addTimes(t, keystrokeP95, times...)
}

func (f figures) addMemory(t tool, m measure, state *os.ProcessState) {
	if bytes, known := peakMemory(state); known {
		f.add(t, m, bytes/1e6)
	}
}

// value sums up a series by nearest rank, so that a figure is always one that was seen.
func (f figures) value(t tool, m measure) (value float64, measured bool) {
	samples := slices.Sorted(slices.Values(f[series{t, m}]))
	if len(samples) == 0 {
		return 0, false
	}
	rank := int(math.Ceil(m.row().quantile * float64(len(samples))))
	return samples[rank-1], true
}
