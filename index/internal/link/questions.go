package link

import (
	"cmp"
	"path"
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/fingerprint"
	"github.com/faultline/faultline/internal/graph"
)

// A file learns about others only by asking questions, and publishes the
// fingerprints of its own answers. An edit relinks those that asked a question
// whose answer is now different. No answer at all is an answer too.
type topic uint32

const (
	askBinding topic = iota // what a name in a module or class is
	askShape                // a module's wildcard imports and public names, a manifest's settings, an interface's methods, or a function's generic parameters
	askResult               // a function's result, a class's lineage, or what leaves a module's names open
	askParams
	askTag // which declarations have some tag
	askPath
	askStem
	askWhole // anything at all: it changes whenever the file is linked
)

const topicBits = 3

func question(t topic, key graph.Key) graph.Question {
	return graph.Question(key)<<topicBits | graph.Question(t)
}

func topicOf(question graph.Question) topic { return topic(question & (1<<topicBits - 1)) }

func wholeQuestion(source *graph.Source) graph.Question {
	return question(askWhole, source.Keys[facts.Module])
}

func tagQuestion(name string) graph.Question { return question(askTag, graph.ModuleKey(name)) }

func (e *Evaluator) ask(question graph.Question) { e.pending = append(e.pending, question) }

// askAbout notes a question about a symbol, unless it is the asker's own.
func (e *Evaluator) askAbout(t topic, s graph.Symbol) {
	if s.Source != e.own {
		e.ask(question(t, s.Key()))
	}
}

// askGenerics asks only about those of a function's parameters that have type variables.
func (e *Evaluator) askGenerics(function graph.Symbol) {
	if function.Source != e.own {
		e.ask(question(askShape, function.Key()))
	}
}

// Consult notes that the facts of another file are being read directly.
func (e *Evaluator) Consult(source *graph.Source) { e.ask(wholeQuestion(source)) }

// takeQuestions returns all that was asked since the last time.
func (e *Evaluator) takeQuestions() []graph.Question {
	asked := append(e.asked, e.pending...) //nolint:gocritic // both are scratch space
	e.asked, e.pending = asked[:0], e.pending[:0]
	// Most are repeats, which cost less to drop than to sort.
	var recent [1024]graph.Question
	asked = slices.DeleteFunc(asked, func(q graph.Question) bool {
		slot := &recent[(q>>topicBits+q)%graph.Question(len(recent))]
		repeated := *slot == q
		*slot = q
		return repeated
	})
	slices.Sort(asked)
	return slices.Clone(slices.Compact(asked))
}

// answers works out all that other files can ask of one.
func (e *Evaluator) answers(source *graph.Source) []graph.Answer {
	f := source.Facts
	answers := make([]graph.Answer, 0, len(f.Bindings)+len(f.Decls))
	answer := func(question graph.Question, sum uint64) {
		if sum != 0 {
			answers = append(answers, graph.Answer{Question: question, Sum: sum})
		}
	}
	answer(question(askShape, source.Keys[facts.Module]), e.shapeSum(source))
	answer(question(askResult, source.Keys[facts.Module]), e.opened(source).sum())
	for name, star := range e.stars(source) {
		answer(question(askBinding, source.Keys[facts.Module].Child(name)), uint64(star.holder.Symbol.Key())+uint64(star.position))
	}
	for i := range f.Bindings {
		b := &f.Bindings[i]
		answer(question(askBinding, source.Keys[b.Scope].Child(f.Name(b.Name))), e.bindingSum(source, b))
		if b.Scope == facts.Module && f.Package != 0 {
			answer(question(askBinding, packageOf(source).key().Child(f.Name(b.Name))), e.bindingSum(source, b)+uint64(e.rank(source)))
		}
	}
	if f.Package != 0 {
		answer(question(askShape, graph.ModuleKey(path.Dir(source.Path))), fingerprint.String(f.Name(f.Package))+uint64(e.rank(source)))
	}
	answers = append(answers, tagAnswers(source)...)
	for id := range f.Decls {
		switch s := source.Symbol(facts.DeclID(id)); {
		case s.Decl().Kind == facts.Class:
			answer(question(askResult, s.Key()), e.lineage(s).sum())
			if e.language.Embedding && s.Decl().Form == facts.Interface {
				answer(question(askShape, s.Key()), membersSum(s))
			}
		case s.Decl().Kind.Callable():
			result := e.result(s)
			answer(question(askResult, s.Key()), result.sum())
			// Few callers need to ask this, so most edits of a signature relink nobody.
			answer(question(askParams, s.Key()), e.paramsSum(s))
			answer(question(askShape, s.Key()), e.genericsSum(s))
		}
	}
	return answers
}

func sorted(answers []graph.Answer) []graph.Answer {
	slices.SortFunc(answers, func(a, b graph.Answer) int {
		return cmp.Or(cmp.Compare(a.Question, b.Question), cmp.Compare(a.Sum, b.Sum))
	})
	return answers
}

func tagAnswers(source *graph.Source) (answers []graph.Answer) {
	for _, tag := range source.Facts.Tags {
		answers = append(answers, graph.Answer{Question: tagQuestion(source.Facts.Name(tag.Name)), Sum: uint64(source.Keys[tag.Decl])})
	}
	return answers
}

// manifestAnswers are those of a file that holds no code.
func manifestAnswers(source *graph.Source) []graph.Answer {
	answers := tagAnswers(source)
	if sum := settingsSum(source.Facts); sum != 0 {
		answers = append(answers, graph.Answer{Question: question(askShape, source.Keys[facts.Module]), Sum: sum})
	}
	return sorted(answers)
}

func settingsSum(f *facts.File) (sum uint64) {
	for _, s := range f.Settings {
		sum = fingerprint.Mix(sum+fingerprint.String(f.Name(s.Key)), fingerprint.String(f.Name(s.Value)))
	}
	return sum
}

func membersSum(class graph.Symbol) (sum uint64) {
	for _, b := range class.Source.Facts.BindingsOf(class.Index) {
		sum = fingerprint.Mix(sum, uint64(class.Source.Keys[b.Decl]))
	}
	return sum
}

func (e *Evaluator) bindingSum(source *graph.Source, b *facts.Binding) uint64 {
	m := e.bound(source, b)
	sum := fingerprint.Mix(m.Value.sum(), uint64(m.Decl.Key()))
	if m.Decl.Exists() {
		sum += uint64(m.Decl.Decl().Kind)<<8 + uint64(m.Decl.Decl().Form)
	}
	if b.Def == 0 {
		sum = fingerprint.Mix(sum, 0)
	}
	if b.Scope == facts.Module {
		sum = fingerprint.Mix(sum, uint64(len(e.memo(source).wildcards)-int(b.Wildcards)))
	}
	return sum
}

func (e *Evaluator) paramsSum(function graph.Symbol) uint64 {
	sum := e.params(function).sum() + uint64(function.Decl().Results)
	for _, id := range function.Source.Facts.List(function.Decl().Overloads) {
		sum = fingerprint.Mix(sum, uint64(function.Source.Keys[id]))
	}
	for _, p := range function.Params() {
		sum = fingerprint.Mix(sum+uint64(p.Kind)<<1+uint64(min(p.Default, 1)), fingerprint.String(function.Source.Facts.Name(p.Name)))
	}
	return sum
}

func (e *Evaluator) genericsSum(function graph.Symbol) (sum uint64) {
	declared := e.params(function)
	for _, variable := range declared.typeParams() {
		sum = fingerprint.Mix(sum, variable.sum())
	}
	for i, p := range function.Params() {
		if declared.Arg(i).Has(generic) {
			sum = fingerprint.Mix(sum+uint64(i)<<8+uint64(p.Kind), declared.Arg(i).sum()+fingerprint.String(function.Source.Facts.Name(p.Name)))
		}
	}
	return sum
}

// differing adds the questions that two versions of a file answer differently.
func differing(changed map[graph.Question]bool, old, fresh []graph.Answer) {
	for len(old) > 0 || len(fresh) > 0 {
		switch {
		case len(fresh) == 0 || len(old) > 0 && old[0].Question < fresh[0].Question:
			changed[old[0].Question], old = true, old[1:]
		case len(old) == 0 || fresh[0].Question < old[0].Question:
			changed[fresh[0].Question], fresh = true, fresh[1:]
		default:
			if old[0].Sum != fresh[0].Sum {
				changed[old[0].Question] = true
			}
			old, fresh = old[1:], fresh[1:]
		}
	}
}

// anyChanged reports whether any of the sorted questions has a new answer.
func anyChanged(asked []graph.Question, changed map[graph.Question]bool, list []graph.Question) bool {
	if len(list) > len(asked)/4 {
		return slices.ContainsFunc(asked, func(q graph.Question) bool { return changed[q] })
	}
	return slices.ContainsFunc(list, func(q graph.Question) bool {
		_, found := slices.BinarySearch(asked, q)
		return found
	})
}
