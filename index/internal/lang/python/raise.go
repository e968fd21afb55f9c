package python

import (
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// raiseForm is the call that Python makes when it is given a class to raise.
// What is raised is the form's operand, so that the call has no arguments.
const raiseForm = "raise"

func (x *extractor) noteRaised(id facts.ExprID) {
	if raised := x.Exprs[id]; raised.Kind == facts.Name || raised.Kind == facts.Member {
		form := x.AddExpr(facts.Expr{Kind: facts.Form, Pos: raised.Pos, A: int32(x.Word(raiseForm)), B: int32(id)})
		x.PopCall(form, len(x.Operands))
	}
}

func linkRaised(l *link.FileLinker, c link.Call) {
	exprs := l.Source.Facts.Exprs
	raised := l.Eval(l.Source, exprs[exprs[c.Site].Operand()].Operand())
	for class := range raised.Alternatives {
		if !class.Is(link.Class) {
			continue
		}
		if initialiser := l.Initialiser(class); initialiser != nil {
			flags := graph.Implicit | graph.Bound
			// A subclass or a decorator may take other arguments.
			if class.Has(link.Indirect) || initialiser.Has(link.Loose) || initialiser.Has(link.Unchecked) {
				flags |= graph.Unchecked
			}
			l.Edge(initialiser.Symbol, c.Site, graph.Calls, flags)
		}
	}
}

var errorSynonyms = map[string]string{
	"builtins.IOError": "builtins.OSError", "builtins.EnvironmentError": "builtins.OSError", "socket.error": "builtins.OSError",
	"socket.timeout": "builtins.TimeoutError", "asyncio.TimeoutError": "builtins.TimeoutError",
}

// errorBases has the base of each standard error.
var errorBases = func() map[string]string {
	bases := map[string]string{"json.JSONDecodeError": "builtins.ValueError", "builtins.Exception": "builtins.BaseException"}
	for base, derived := range map[string]string{
		"Exception": `ArithmeticError AssertionError AttributeError BufferError EOFError ImportError LookupError MemoryError NameError OSError
			ReferenceError RuntimeError StopAsyncIteration StopIteration SyntaxError SystemError TypeError ValueError Warning`,
		"ArithmeticError": "FloatingPointError OverflowError ZeroDivisionError",
		"ConnectionError": "BrokenPipeError ConnectionAbortedError ConnectionRefusedError ConnectionResetError",
		"ImportError":     "ModuleNotFoundError",
		"LookupError":     "IndexError KeyError",
		"OSError":         "ConnectionError FileExistsError FileNotFoundError InterruptedError IsADirectoryError NotADirectoryError PermissionError TimeoutError",
		"RuntimeError":    "NotImplementedError RecursionError",
		"UnicodeError":    "UnicodeDecodeError UnicodeEncodeError",
		"ValueError":      "UnicodeError",
	} {
		for name := range lang.Words(derived) {
			bases["builtins."+name] = "builtins." + base
		}
	}
	return bases
}()
