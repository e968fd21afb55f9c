package main

import (
	"math"
	"os"
	"slices"
	"time"
)

// A measure is one row of the report.
type measure string

const (
	coldCPU         measure = "cold index, CPU"
	coldWall        measure = "cold index, wall"
	coldCores       measure = "cold index, cores busy"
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

// The measures at scale.
const (
	firstLens          measure = "first lens of a cold index"
	unmarked           measure = "first lenses not marked as partial"
	warmServer         measure = "warm server, to a complete answer"
	warmImpact         measure = "warm impact"
	warmCheck          measure = "warm check"
	attachedImpact     measure = "attached impact, p95"
	attachedCheck      measure = "attached check, p95"
	bodyP95            measure = "keystroke in a body, Python, p95"
	scriptBodyP95      measure = "keystroke in a body, TypeScript, p95"
	signatureP95       measure = "keystroke in a signature, Python, p95"
	scriptSignatureP95 measure = "keystroke in a signature, TypeScript, p95"
	longP95            measure = "keystroke in a long file, p95"
	longestP95         measure = "keystroke in the longest file, p95"
	wideP95            measure = "keystroke with many callers, p95"
	widestP95          measure = "keystroke with the most callers, p95"
	cancelP95          measure = "that keystroke taken back, p95"
	uncancelled        measure = "rounds that showed its findings all the same"
	busyHoverP95       measure = "hover during updates, p95"
	busyLensesP95      measure = "lenses during updates, p95"
	notedBodyP95       measure = "keystroke in a body, with 2,000 notes, p95"
	notedSignatureP95  measure = "keystroke in a signature, with 2,000 notes, p95"
	switchWall         measure = "branch switch"
	switchStates       measure = "branch switch, states shown"
	switchUpdates      measure = "branch switch, updates announced"
	steadyMemory       measure = "server, steady memory"
	idleCPU            measure = "server, CPU in 10 s of rest"
	cacheShare         measure = "cache on disk, against the sources"
)

type unit string

const (
	seconds      unit = "s"
	milliseconds unit = "ms"
	megabytes    unit = "MB"
	ratio        unit = "×"
	count        unit = "count"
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
	{coldCores, count, 0.5},
	{coldMemory, megabytes, 0.5},
	{firstLens, seconds, 0.5},
	{unmarked, count, 1},
	{warmServer, seconds, 0.5},
	{warmImpact, seconds, 0.5},
	{warmCheck, seconds, 0.5},
	{attachedImpact, milliseconds, 0.95},
	{attachedCheck, milliseconds, 0.95},
	{bodyP95, milliseconds, 0.95},
	{scriptBodyP95, milliseconds, 0.95},
	{signatureP95, milliseconds, 0.95},
	{scriptSignatureP95, milliseconds, 0.95},
	{notedBodyP95, milliseconds, 0.95},
	{notedSignatureP95, milliseconds, 0.95},
	{longP95, milliseconds, 0.95},
	{longestP95, milliseconds, 0.95},
	{wideP95, milliseconds, 0.95},
	{widestP95, milliseconds, 0.95},
	{cancelP95, milliseconds, 0.95},
	{uncancelled, count, 1},
	{keystrokeMedian, milliseconds, 0.5},
	{keystrokeP95, milliseconds, 0.95},
	{routerP95, milliseconds, 0.95},
	{columnP95, milliseconds, 0.95},
	{hoverP95, milliseconds, 0.95},
	{lensesP95, milliseconds, 0.95},
	{resolvedP95, milliseconds, 0.95},
	{busyHoverP95, milliseconds, 0.95},
	{busyLensesP95, milliseconds, 0.95},
	{switchWall, seconds, 0.5},
	{switchStates, count, 1},
	{switchUpdates, count, 1},
	{firstSearch, seconds, 0.5},
	{searchP95, milliseconds, 0.95},
	{traceP95, milliseconds, 0.95},
	{pathP95, milliseconds, 0.95},
	{serverMemory, megabytes, 1},
	{steadyMemory, megabytes, 1},
	{idleCPU, milliseconds, 1},
	{cacheShare, ratio, 1},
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
