package mcp

import sdk "github.com/modelcontextprotocol/go-sdk/mcp"

// The descriptions and schemas of all tools are in each request that an agent makes of its model.
// A test holds them to their share of 2,000 tokens.
func (s *server) addTools() {
	addReader(s, "search", "Find code, routes and columns by name, plain words or structure. Use it to get a target for the other tools.", searchTool)
	addReader(s, "slice", "Get just the lines needed to fix a finding (path:line), or to understand a symbol, file, route or path:10-24. "+
		"Use it in place of reading files. No target: the pending change. Lines are exact after number and tab.", sliceTool)
	addReader(s, "impact", "List the routes, functions and tests that depend on a symbol or column. Use it before changing one.", impactTool)
	addReader(s, "check", "List the calls and routes that the pending change breaks. Use it after editing. "+
		"With edits, say what they would break, and write nothing.", checkTool)
	addReader(s, "route", "Show how to call an HTTP route: request, response, routes to call first, tables. "+
		"Use it to write a client or test. No target: list all routes.", routeTool)
	addReader(s, "trace", "Show what uses a target and what it uses. Use it to go from a route to its tables, or a table to its routes. "+
		"With to: a shortest chain between the two.", traceTool)
	addReader(s, "overview", "Sum up the repository, or its import cycles, clusters or unused code. Use it first in one that is new to you.", overviewTool)
	addReader(s, "judge", "Pass or fail the pending change, with the lines to mend and tests to run. Use it before you finish.", judgeTool)
	addReader(s, "recall", "List the decisions, warnings and past failures on a target or query. Use it before you design a change.", recallTool)
	addTool(s, "remember", "Write a note on a target. Use it when you learn what worked or failed.",
		&sdk.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)}, s.rememberTool)
}
