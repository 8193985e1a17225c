package document

import (
	"math"

	"github.com/marrow/marrow/internal/wire"
)

// A digest is a hash that is the same in every run and on every platform,
// since labels are made from it.
type digest uint64

const allLevels = math.MaxInt

func (d digest) number(n uint64) digest {
	d = (d*0x9e3779b97f4a7c15 ^ digest(n) + 1) * 0xbf58476d1ce4e5b9
	return d ^ d>>29
}

func (d digest) text(s string) digest { return digestBytes(d, s) }

func digestBytes[S string | []byte](d digest, s S) digest {
	for i := range len(s) {
		d = (d ^ digest(s[i])) * 0x100000001b3
	}
	return d.number(uint64(len(s)))
}

// digestOf covers so many levels of v. ref is asked about each reference,
// which is negative for an import. Parts that give 0 leave no trace, so a
// list of references has the same digest at any length if ref returns 0.
func digestOf(v *wire.Value, levels int, ref func(int32) digest) (sum digest) {
	switch t := v.Type; {
	case v.Nil || levels == 0:
		return 0
	case isRef(t):
		return ref(int32(v.Number))
	case t.Kind == wire.Enum && v.Items == nil:
		return sum.text(t.Members[v.Number].Name)
	case t.Kind == wire.Bool || t.IsNumber():
		return sum.number(v.Number)
	case len(v.Data) > 0 || t.Kind == wire.String:
		return digestBytes(sum, v.Data)
	}
	for i := range v.Items {
		place := 0
		if v.Type.Kind == wire.Struct || v.Type.Kind == wire.Array {
			place = i
		}
		if part := digestOf(&v.Items[i], levels-1, ref); part != 0 {
			sum = sum.number(uint64(part) + uint64(place))
		}
	}
	for i := range v.Named {
		if part := digestOf(&v.Named[i].Value, levels-1, ref); part != 0 {
			sum = sum.text(v.Named[i].Name).number(uint64(part))
		}
	}
	return sum
}
