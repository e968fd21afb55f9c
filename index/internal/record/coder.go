package record

import "encoding/binary"

// coder either writes values or reads them back, so that one function describes
// each record in both directions.
type coder struct {
	data    []byte
	reading bool
	damaged bool
}

type integer interface {
	~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32
}

// number codes the difference of *p from base, which is small if base is near.
func number[T integer](c *coder, p *T, base T) {
	if !c.reading {
		c.data = binary.AppendVarint(c.data, int64(*p)-int64(base))
		return
	}
	if len(c.data) > 0 && c.data[0] < 0x80 { // most are
		b := int64(c.data[0])
		*p, c.data = T(int64(base)+(b>>1^-(b&1))), c.data[1:]
		return
	}
	difference, size := binary.Varint(c.data)
	if size <= 0 {
		c.damaged = true
		return
	}
	*p, c.data = T(int64(base)+difference), c.data[size:]
}

func numbers[T integer](c *coder, all ...*T) {
	for _, p := range all {
		number(c, p, 0)
	}
}

// word codes a fingerprint, which has no small form.
func word[T ~uint64](c *coder, p *T) {
	if !c.reading {
		c.data = binary.LittleEndian.AppendUint64(c.data, uint64(*p))
	} else if bytes := c.take(8); bytes != nil {
		*p = T(binary.LittleEndian.Uint64(bytes))
	}
}

func (c *coder) take(n int) []byte {
	if n < 0 || n > len(c.data) {
		c.damaged = true
		return nil
	}
	taken := c.data[:n]
	c.data = c.data[n:]
	return taken
}

func (c *coder) flag(p *bool) {
	var n uint8
	if *p {
		n = 1
	}
	if number(c, &n, 0); c.reading {
		*p = n != 0
	}
}

func (c *coder) text(p *string) {
	size := int64(len(*p))
	if number(c, &size, 0); c.reading {
		*p = string(c.take(int(size)))
	} else {
		c.data = append(c.data, *p...)
	}
}

// list codes each item, given the one before it.
func list[T any](c *coder, p *[]T, code func(i int, item, previous *T)) {
	size := int64(len(*p))
	if number(c, &size, 0); c.reading && size != 0 {
		if size < 0 || size > int64(len(c.data)) {
			c.damaged = true
			return
		}
		*p = make([]T, size)
	}
	previous := new(T)
	for i := range *p {
		code(i, &(*p)[i], previous)
		previous = &(*p)[i]
	}
}

// series codes numbers that are each near the one before.
func series[T integer](c *coder, p *[]T) {
	list(c, p, func(_ int, item, previous *T) { number(c, item, *previous) })
}
