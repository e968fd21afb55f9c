// Package record writes facts and links as bytes for the cache, and reads them back.
//
// The format is private to one build, and the store checks the bytes, so a
// record is neither versioned nor checked beyond its length.
package record

import (
	"bytes"
	"sync"

	"github.com/klauspost/compress/s2"

	"github.com/faultline/faultline/index/internal/source"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// File is what is remembered under a file's path.
type File struct {
	Stamp source.Stamp
	Hash  source.Hash
	Links graph.Links
	// Digest is that of the answers that Links rests on.
	Digest uint64
}

// EncodeFile returns the bytes of f.
func EncodeFile(f *File) []byte { return encode(f, (*coder).file) }

// DecodeFile returns nil if data is not a whole record.
func DecodeFile(data []byte) *File { return decode(data, (*coder).file) }

// EncodeFacts returns the bytes of f.
func EncodeFacts(f *facts.File) []byte { return encode(f, (*coder).facts) }

// DecodeFacts returns nil if data is not a whole record.
func DecodeFacts(data []byte) *facts.File { return decode(data, (*coder).facts) }

// scratch holds records before they are compressed, and after.
var scratch = sync.Pool{New: func() any { return new([2][]byte) }}

func encode[T any](value *T, code func(*coder, *T)) []byte {
	room := scratch.Get().(*[2][]byte)
	defer scratch.Put(room)
	c := coder{data: room[0][:0]}
	code(&c, value)
	room[0], room[1] = c.data, s2.Encode(room[1][:cap(room[1])], c.data)
	return bytes.Clone(room[1])
}

// maxSize is far above what the largest file gives, and bounds what a damaged record can claim.
const maxSize = 256 << 20

func decode[T any](data []byte, code func(*coder, *T)) *T {
	if size, err := s2.DecodedLen(data); err != nil || size > maxSize {
		return nil
	}
	room := scratch.Get().(*[2][]byte)
	defer scratch.Put(room)
	plain, err := s2.Decode(room[0], data)
	if err != nil {
		return nil
	}
	room[0] = plain
	c, value := coder{data: plain, reading: true}, new(T)
	if code(&c, value); c.damaged || c.at < len(c.data) {
		return nil
	}
	return value
}

func (c *coder) file(f *File) {
	numbers(c, &f.Stamp.Size, &f.Stamp.ModTime)
	for i := range f.Hash {
		number(c, &f.Hash[i], 0)
	}
	word(c, &f.Digest)

	l := &f.Links
	list(c, &l.Edges, func(_ int, e, previous *graph.Edge) {
		word(c, &e.To)
		number(c, &e.From, previous.From)
		number(c, &e.Site, previous.Site)
		number(c, &e.Kind, 0)
		number(c, &e.Flags, 0)
		number(c, &e.Arguments, 0)
		numbers(c, &e.Part.Offset, &e.Part.Length)
	})
	list(c, &l.Misses, func(_ int, m, previous *graph.Miss) {
		word(c, &m.Owner)
		number(c, &m.Site, previous.Site)
		numbers(c, &m.Part.Offset, &m.Part.Length)
		if c.text(&m.Name); m.Name != "" {
			word(c, &m.Via)
		}
		c.flag(&m.Proven)
		c.flag(&m.Queried)
	})
	list(c, &l.Stores, func(_ int, s, _ *graph.Store) {
		c.text(&s.Table)
		c.text(&s.Column)
		word(c, &s.Decl)
		word(c, &s.Refers)
		c.flag(&s.Primary)
	})
	list(c, &l.Roles, func(_ int, r, _ *graph.Role) {
		number(c, &r.Decl, 0)
		number(c, &r.Kind, 0)
		c.text(&r.Name)
	})
	list(c, &l.Entries, func(_ int, e, _ *graph.EntryPoint) {
		number(c, &e.Kind, 0)
		c.text(&e.Name)
		c.text(&e.Framework)
		word(c, &e.Handler)
		list(c, &e.Runs, func(_ int, key, _ *graph.Key) { word(c, key) })
		number(c, &e.Site, 0)
	})
	series(c, &l.Unresolved)
	series(c, &l.SetUp)
	word(c, &l.Sum)
	list(c, &l.Answers, func(_ int, a, previous *graph.Answer) {
		number(c, &a.Question, previous.Question)
		word(c, &a.Sum)
	})
	series(c, &l.Asked)
	c.flag(&l.Entangled)
}

func (c *coder) span(s *facts.Span, near uint32) {
	number(c, &s.Start, near)
	number(c, &s.End, s.Start)
}

func (c *coder) facts(f *facts.File) {
	c.text(&f.Names.Text)
	series(c, &f.Names.Ends)
	list(c, &f.Decls, c.decl)
	list(c, &f.Params, func(_ int, p, previous *facts.Param) {
		number(c, &p.Kind, 0)
		number(c, &p.Name, 0)
		number(c, &p.Def, previous.Def)
		numbers(c, &p.Type, &p.Default)
		number(c, &p.Decorators, 0)
		if p.Type != 0 {
			word(c, &p.TypeHash)
		}
		if p.Default != 0 {
			word(c, &p.DefaultHash)
		}
	})
	list(c, &f.Bindings, func(_ int, b, _ *facts.Binding) {
		numbers(c, &b.Scope, &b.Decl)
		number(c, &b.Name, 0)
		numbers(c, &b.Def, &b.Assigned)
		number(c, &b.Wildcards, 0)
	})
	list(c, &f.Imports, func(_ int, imported, _ *facts.Import) {
		numbers(c, &imported.Module, &imported.Member)
		c.flag(&imported.Wildcard)
		c.flag(&imported.Head)
		c.flag(&imported.Whole)
		c.flag(&imported.Unnamed)
	})
	list(c, &f.Defs, func(_ int, d, previous *facts.Def) {
		number(c, &d.Kind, 0)
		number(c, &d.Name, 0)
		number(c, &d.Stmt, previous.Stmt)
		number(c, &d.Decl, 0)
		number(c, &d.Value, previous.Value)
		number(c, &d.Type, 0)
		number(c, &d.Of, 0)
	})
	list(c, &f.Stmts, func(i int, s, previous *facts.Stmt) {
		number(c, &s.Kind, 0)
		number(c, &s.Clause, 0)
		number(c, &s.Parent, previous.Parent)
		number(c, &s.After, facts.StmtID(i))
		number(c, &s.Owner, previous.Owner)
		number(c, &s.First, previous.First)
		c.span(&s.Span, previous.Span.End)
	})
	c.exprs(&f.Exprs)
	series(c, &f.Lists)
	series(c, &f.Public)
	c.flag(&f.HasPublic)
	number(c, &f.Package, 0)
	number(c, &f.Dialect, 0)
	list(c, &f.Tags, func(_ int, t, _ *facts.Tag) {
		number(c, &t.Name, 0)
		number(c, &t.Decl, 0)
	})
	list(c, &f.Settings, func(_ int, s, _ *facts.Setting) { numbers(c, &s.Key, &s.Value) })
	list(c, &f.Silences, func(_ int, s, _ *facts.Silence) {
		number(c, &s.Covers, 0)
		numbers(c, &s.Codes, &s.Reason)
	})
	list(c, &f.Errors, func(_ int, s, _ *facts.Span) { c.span(s, 0) })
	number(c, &f.Layout.Size, 0)
	series(c, &f.Layout.Lines)
	list(c, &f.Layout.Wide, func(_ int, w, previous *facts.WideChar) {
		number(c, &w.Pos, previous.Pos)
		number(c, &w.Extra, 0)
	})
}

func (c *coder) decl(_ int, d, previous *facts.Decl) {
	number(c, &d.Kind, 0)
	number(c, &d.Flags, 0)
	number(c, &d.Form, 0)
	number(c, &d.Results, 0)
	numbers(c, &d.Name, &d.Receiver)
	number(c, &d.Parent, 0)
	c.span(&d.Span, previous.Span.End)
	number(c, &d.Pos, d.Span.Start)
	number(c, &d.Stmt, previous.Stmt)
	number(c, &d.Type, 0)
	numbers(c, &d.Ordinal, &d.FirstParam, &d.EndParam)
	numbers(c, &d.Decorators, &d.Bases, &d.TypeParams, &d.Overloads, &d.Returns, &d.Yields)
	word(c, &d.HeaderHash)
	word(c, &d.TypeHash)
	word(c, &d.BodyHash)
}
