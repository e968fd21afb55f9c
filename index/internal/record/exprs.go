package record

import "github.com/faultline/faultline/internal/facts"

// Expressions are half of the cache, so each begins with its kind and a note of what it leaves out.
const (
	hasFlags = 1 << iota
	hasB
	notes = iota
)

// expectedB is the operand that comes just before, for the kinds that have one.
func expectedB(kind facts.ExprKind, i int) int32 {
	if kind == facts.Member || kind == facts.Keyword || kind == facts.Call || kind >= facts.Index && kind < facts.ImportOf {
		return int32(i - 1)
	}
	return 0
}

func (c *coder) exprs(p *[]facts.Expr) {
	if resize(c, p); c.reading {
		c.readExprs(*p)
		return
	}
	var pos uint32
	for i, e := range *p {
		head, flags, b := uint64(e.Kind)<<notes, uint64(e.Wants)<<16|uint64(e.Flags), e.B-expectedB(e.Kind, i)
		if flags != 0 {
			head |= hasFlags
		}
		if b != 0 {
			head |= hasB
		}
		c.put(head)
		c.put(zigzag(int64(int32(e.Pos - pos))))
		c.put(uint64(uint32(e.A)))
		if flags != 0 {
			c.put(flags)
		}
		if b != 0 {
			c.put(zigzag(int64(b)))
		}
		pos = e.Pos
	}
}

func (c *coder) readExprs(exprs []facts.Expr) {
	var pos uint32
	for i := range exprs {
		e, head := &exprs[i], c.get()
		pos += uint32(unzigzag(c.get()))
		e.Kind, e.Pos, e.A = facts.ExprKind(head>>notes), pos, int32(c.get())
		if head&hasFlags != 0 {
			flags := c.get()
			e.Wants, e.Flags = uint8(flags>>16), facts.ExprFlags(flags)
		}
		if e.B = expectedB(e.Kind, i); head&hasB != 0 {
			e.B += int32(unzigzag(c.get()))
		}
	}
}
