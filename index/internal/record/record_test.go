package record

import (
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/faultline/faultline/internal/facts"
)

// fill sets every field to a value of its own, so that one that is not coded shows.
func fill(v reflect.Value, next *int64) {
	*next = (*next*31 + 7) % 100_003
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i), next)
		}
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 3, 3))
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			fill(v.Index(i), next)
		}
	case reflect.String:
		v.SetString("naïve")
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int32, reflect.Int64:
		v.SetInt(*next - 50_000)
	default:
		v.SetUint(uint64(*next) | 1)
	}
}

func roundTrip[T any](t *testing.T, encode func(*T) []byte, decode func([]byte) *T) {
	t.Helper()
	want := new(T)
	fill(reflect.ValueOf(want).Elem(), new(int64))
	data := encode(want)
	if diff := cmp.Diff(want, decode(data)); diff != "" {
		t.Errorf("(-written +read):\n%s", diff)
	}
	for size := range data {
		if decode(data[:size]) != nil {
			t.Errorf("the first %d of %d bytes passed for a record", size, len(data))
		}
	}
}

func TestFile(t *testing.T)  { roundTrip(t, EncodeFile, DecodeFile) }
func TestFacts(t *testing.T) { roundTrip[facts.File](t, EncodeFacts, DecodeFacts) }
