package record

import "encoding/binary"

// coder either writes values or reads them back, so that one function describes
// each record in both directions.
type coder struct {
	data    []byte
	at      int // how much has been read
	reading bool
	damaged bool
}

type integer interface {
	~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32
}

func (c *coder) put(n uint64) { c.data = binary.AppendUvarint(c.data, n) }

func (c *coder) get() uint64 {
	if c.at < len(c.data) && c.data[c.at] < 0x80 { // most are
		c.at++
		return uint64(c.data[c.at-1])
	}
	n, size := binary.Uvarint(c.data[c.at:])
	if size <= 0 {
		c.damaged = true
		return 0
	}
	c.at += size
	return n
}

// zigzag gives numbers near zero, of either sign, a short form.
func zigzag(n int64) uint64   { return uint64(n<<1 ^ n>>63) }
func unzigzag(n uint64) int64 { return int64(n>>1) ^ -int64(n&1) }

// number codes the difference of *p from base, which is small if base is near.
func number[T integer](c *coder, p *T, base T) {
	if c.reading {
		*p = T(int64(base) + unzigzag(c.get()))
	} else {
		c.put(zigzag(int64(*p) - int64(base)))
	}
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
	if n < 0 || n > len(c.data)-c.at {
		c.damaged = true
		return nil
	}
	c.at += n
	return c.data[c.at-n : c.at]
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

// resize codes the length of a list.
func resize[T any](c *coder, p *[]T) {
	if !c.reading {
		c.put(uint64(len(*p)))
	} else if size := c.get(); size > uint64(len(c.data)-c.at) {
		c.damaged = true
	} else if size > 0 {
		// Fresh memory that is read before it is written faults twice.
		*p = make([]T, size)
		clear(*p)
	}
}

// list codes each item, given the one before it.
func list[T any](c *coder, p *[]T, code func(i int, item, previous *T)) {
	if resize(c, p); len(*p) == 0 {
		return
	}
	previous := new(T)
	for i := range *p {
		code(i, &(*p)[i], previous)
		previous = &(*p)[i]
	}
}

// series codes numbers that are each near the one before.
func series[T integer](c *coder, p *[]T) {
	resize(c, p)
	var previous T
	for i := range *p {
		number(c, &(*p)[i], previous)
		previous = (*p)[i]
	}
}
