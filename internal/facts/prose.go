package facts

// The keys of the settings of a note, and of the workspace's configuration.
const (
	Note           = "note"   // all of a text with our front matter
	DecisionRecord = "record" // all of a decision record without it

	Rule     = "rule"     // four values for each: its line, from, to and reason
	BadRule  = "bad-rule" // two values for each: its line, and what is wrong
	Included = "include"
	Excluded = "exclude"
	Base     = "base"
)
