package record

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/faultline/faultline/internal/facts"
)

func FuzzFile(f *testing.F)  { fuzzDecoder(f, EncodeFile, DecodeFile) }
func FuzzFacts(f *testing.F) { fuzzDecoder[facts.File](f, EncodeFacts, DecodeFacts) }

// fuzzDecoder checks that whatever passes for a record can be written and read back as it is.
func fuzzDecoder[T any](f *testing.F, encode func(*T) []byte, decode func([]byte) *T) {
	full := new(T)
	fill(reflect.ValueOf(full).Elem(), new(int64))
	f.Add(encode(full))
	f.Add(encode(new(T)))
	f.Add(bytes.Repeat([]byte{0xff}, 64))
	f.Fuzz(func(t *testing.T, data []byte) {
		read := decode(data)
		if read == nil {
			return
		}
		written := encode(read)
		if again := decode(written); again == nil || !bytes.Equal(encode(again), written) {
			t.Fatalf("%+v was read back as %+v", read, again)
		}
	})
}
