package gate

// rule explains a code.
type rule struct{ summary, cure string }

const (
	fixCall = "Change the call to fit the new signature, or keep the old form working."
	fixUse  = "Follow the steps from the change, and adapt this use, or give it the value in its former shape."
)

var rules = map[string]rule{
	"missing-argument":         {"A call lacks an argument that is now required", "Pass the argument, or give the parameter a default."},
	"unknown-argument":         {"A call names a parameter that is gone", "Drop the argument, or call it by the parameter's new name."},
	"too-many-arguments":       {"A call passes more arguments than are now taken", fixCall},
	"repeated-argument":        {"A call now gives one parameter twice", "Pass it by position or by name, and check the order of the others."},
	"positional-only-argument": {"A call names a parameter that is now positional only", "Pass the argument by position."},
	"missing-receiver":         {"A method no longer has a parameter for its receiver", "Restore the first parameter, or make the method static."},
	"result-count":             {"A call is used as another number of values than it now returns", "Take each of the results."},
	"misplaced-spread":         {"A slice is no longer spread over the variadic parameter", fixCall},
	"missing-field":            {"A value lacks a field that is now required", "Give the field, or make it optional."},
	"shifted-argument":         {"A positional argument now goes to another parameter", "Reorder the arguments, or pass them by name."},
	"missing-name":             {"A name is imported or used that is gone", "Use its new name or place, or keep the old one as an alias."},
	"missing-module":           {"A module is imported that is gone", "Import what is needed from where it is now."},
	"missing-member":           {"A member is used that is gone", "Use its new name, or keep the old one as an alias."},
	"missing-column":           {"A column is used that no model has any more", "Use the column's new name, or restore it in the model."},
	"missing-table":            {"A table is used that no model has any more", "Use the table's new name, or restore its model."},
	"unsupported-use":          {"A value is used in a way that its new shape does not allow", fixUse},
	"missing-await":            {"A result that must now be awaited is not", "Await the call, which may make its caller asynchronous too."},
	"tuple-length":             {"A tuple is unpacked or indexed by its former length", fixUse},
	"missing-key":              {"A key is read that the value no longer has", "Read the key that took its place, or put it back."},
	"may-be-nothing":           {"A value that may now be nothing is used without a test", "Test for nothing before this use, or raise an error where there is no value."},
	"mismatched-type":          {"A value no longer has the type that is declared for it", "Convert the value, or change the declared type."},
	"exhausted-iterator":       {"What is now an iterator is gone through twice", "Collect it in a list first."},
	"passed-on":                {"A changed value is passed on to code that may expect the old one", "Check those who receive it, or convert it here."},
	"argument-type":            {"An argument does not have the parameter's new type", "Convert the argument, or let the parameter take both types."},
	"uncaught-error":           {"A handler misses an error that is now raised", "Catch the new error too, or derive it from one that is caught."},
	"missing-implementation":   {"A type lacks a member that its interface or base now requires", "Implement the member, or give it a default in the base."},
	"unfit-override":           {"An override no longer fits the method of its base", "Give it the name and signature that the base has now."},
	"unhandled-member":         {"Each member of an enumeration has a case but a new one", "Add a case for the new member, or a default."},

	routeChanged: {"A route changed in a way that breaks its clients", "Keep the old form working until its clients have moved, or release them together."},
	forbidden:    {"A new import or call breaks a rule", "Take it out, or have the rule in .faultline.toml changed first. The judge fails it."},
	syntaxError:  {"A file has a new syntax error", "Mend it. Until then, what it damages is checked as it was last seen whole."},
}

func ruleFor(code string) rule {
	if r, ok := rules[code]; ok {
		return r
	}
	return rule{"A change breaks code that uses it", "Adapt this code to the change, or keep the old form working."}
}
