package python

import (
	"bytes"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/faultline/faultline/index/internal/lang/walk"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/fingerprint"
	"github.com/faultline/faultline/internal/syntax"
)

// extractor walks one tree, in the order in which Python would run it.
type extractor struct {
	walk.Walker

	depth    uint64    // of the statement being walked, within its owner
	function *function // the innermost, if any
	class    *class    // the innermost, if any
	inType   bool      // strings are forward references

	wildcards     []facts.StmtID
	publicUnknown bool
	overindented  bool
}

var extractors = sync.Pool{New: func() any { return new(extractor) }}

func extract(parser *syntax.Parser, text []byte) (*facts.File, error) {
	tree, err := parser.Parse(grammar(), text)
	if err == nil && tree.Damaged(syntax.Root) {
		if masked := maskMisparsed(text); !bytes.Equal(masked, text) {
			tree, err = parser.Parse(grammar(), masked)
		}
	}
	if err != nil {
		return nil, err
	}

	x := extractors.Get().(*extractor)
	defer extractors.Put(x)
	*x = extractor{Walker: walk.Begin(&x.Walker, tree)}
	x.Start()
	x.block(syntax.Root)
	x.Scopes.Finish()
	x.Scopes.ExportModule()
	x.finishExports()
	x.tagModels()
	x.Silences = x.FindSilences(text, kString, kStringContent)
	if x.overindented {
		return nil, errOverindented
	}
	return x.End(text)
}

// name interns an identifier, in the normal form that Python gives it.
func (x *extractor) name(n syntax.Node) facts.NameID {
	text := x.Tree.Text(n)
	for _, c := range text {
		if c >= 0x80 {
			return x.Intern(norm.NFKC.Bytes(text))
		}
	}
	return x.Intern(text)
}

// unwrap looks through parentheses.
func (x *extractor) unwrap(n syntax.Node) syntax.Node {
	for x.Tree.Kind(n) == kWrapper {
		n = x.Tree.NamedChild(n, 0)
	}
	return n
}

// lastName returns the last identifier of a dotted name, or None.
func (x *extractor) lastName(n syntax.Node) syntax.Node {
	switch x.Tree.Kind(n) {
	case kIdentifier:
		return n
	case kAttribute:
		return x.Tree.NamedChild(n, 1)
	}
	return syntax.None
}

// hash fingerprints the tokens of n, without the blocks that it governs and
// without what a formatter may change: quotes, commas and parentheses.
func (x *extractor) hash(n syntax.Node) uint64 {
	t := x.Tree
	kind := t.Kind(n)
	switch kind {
	case syntax.Dropped, kBlock, kElif, kElse, kExcept, kFinally, kStringEnd, tOpen, tClose, tSeparator:
		return 0
	case kWrapper:
		return x.hash(x.unwrap(n))
	case kStringStart:
		return fingerprint.Bytes(bytes.ToLower(bytes.Trim(t.Text(n), `"'uU`)))
	}
	if t.Leaf(n) {
		return fingerprint.Bytes(t.Text(n))
	}
	return x.hashChildren(n)
}

func (x *extractor) hashChildren(n syntax.Node) uint64 {
	sum := uint64(x.Tree.Kind(n))
	for c := range x.Tree.Children(n) {
		if h := x.hash(c); h != 0 {
			sum = fingerprint.Mix(sum, h)
		}
	}
	return sum
}
