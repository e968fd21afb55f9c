package facts

// Silence is a comment that asks for the findings of one line to be left out.
type Silence struct {
	Covers uint32 // an offset on that line
	Codes  NameID // separated by commas; none stands for all
	Reason NameID // without one it silences nothing
}
