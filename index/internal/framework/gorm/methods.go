package gorm

import "github.com/faultline/faultline/index/internal/lang"

// method is one of a chain's.
type method struct {
	// names links what its arguments name.
	names func(*query, step)
	runs  effect
	// rows is set if its first argument holds rows of the model, and leaves if it returns no chain.
	rows, leaves bool
}

// effect is what running a query does to its table.
type effect uint8

const (
	reads effect = iota + 1
	writes
	creates
)

var methods = map[string]*method{}

func init() {
	add := func(names string, m method) {
		for name := range lang.Words(names) {
			methods[name] = &m
		}
	}
	add("Begin Clauses Commit Debug Exec Limit Model New Offset Raw Rollback Scopes Session Set Unscoped WithContext", method{})
	add("Table", method{names: (*query).linkTable})
	add("Where Or Not Having", method{names: (*query).linkCondition})
	add("Order Group", method{names: (*query).linkOrder})
	add("Select Distinct Omit", method{names: (*query).linkSelection})
	add("Joins InnerJoins", method{names: (*query).linkJoin})
	add("Preload Association", method{names: (*query).linkPreload})
	add("Attrs Assign", method{names: (*query).linkAssignment})
	add("First Last Take Find FirstOrInit", method{names: (*query).linkInlineCondition, runs: reads, rows: true})
	add("FindInBatches", method{runs: reads, rows: true})
	add("FirstOrCreate", method{names: (*query).linkInlineCondition, runs: creates, rows: true})
	add("Create CreateInBatches Save", method{names: (*query).linkAssignment, runs: creates, rows: true})
	add("Update Updates UpdateColumn UpdateColumns", method{names: (*query).linkAssignment, runs: writes, rows: true})
	add("Delete", method{names: (*query).linkInlineCondition, runs: writes, rows: true})
	add("Pluck", method{names: (*query).linkSelection, runs: reads})
	add("Count Scan", method{runs: reads})
	add("Related", method{names: (*query).linkRelated, runs: reads})
	add("Row Rows", method{runs: reads, leaves: true})
	add("Append Replace Clear", method{runs: writes})
	add("AutoMigrate CreateTable", method{})
}
