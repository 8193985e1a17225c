package inspect

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type classInfo struct {
	Name       string         `json:"name"`
	Chain      []int          `json:"chain"` // as indices into the reply: a placeholder's name may be taken
	Marks      []string       `json:"marks,omitzero"`
	CastFlag   string         `json:"castFlag,omitzero"` // its own
	Objects    int            `json:"objects"`           // of exactly this class
	Properties []propertyInfo `json:"properties,omitzero"`
	Functions  []string       `json:"functions,omitzero"`
}

type propertyInfo struct {
	Name  string   `json:"name"`
	Type  string   `json:"type"`
	Owner string   `json:"owner,omitzero"`
	Flags []string `json:"flags,omitzero"`
	Min   string   `json:"min,omitzero"`
	Max   string   `json:"max,omitzero"`
}

// classes lists the heap's classes, each after its parent.
func (in *Inspector) classes(ctx context.Context, _ struct{}) (reply []classInfo, err error) {
	counts := map[*uclass.Class]int{}
	var met []*uclass.Class // placeholders are found only by their objects
	err = in.scan(ctx, func(obj *uobject.Object) bool {
		class := obj.Class()
		if counts[class]++; class.IsPlaceholder() && counts[class] == 1 {
			met = append(met, class)
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	err = in.onGame(ctx, func() error {
		indices := map[*uclass.Class]int{}
		for _, listed := range append(in.heap.Classes(), met...) {
			var chain []int
			for _, class := range listed.BaseChain() {
				index, known := indices[class]
				if !known {
					index, indices[class] = len(reply), len(reply)
					reply = append(reply, describeClass(class, slices.Concat(chain, []int{index}), counts[class]))
				}
				chain = append(chain, index)
			}
		}
		return nil
	})
	return reply, err
}

func describeClass(class *uclass.Class, chain []int, objects int) classInfo {
	info := classInfo{Name: class.Name(), Chain: chain, Objects: objects, Functions: class.Functions()}
	if class.IsAbstract() {
		info.Marks = append(info.Marks, "abstract")
	}
	if class.IsScript() {
		info.Marks = append(info.Marks, "script")
	}
	if class.IsPlaceholder() {
		info.Marks = append(info.Marks, "placeholder")
	}
	if flag := class.CastFlag(); flag != 0 {
		info.CastFlag = fmt.Sprintf("%#x", uint64(flag))
	}
	for _, p := range class.Properties() {
		info.Properties = append(info.Properties, describeProperty(p))
	}
	return info
}

var flagNames = []struct {
	flag uclass.Flags
	name string
}{
	{uclass.ReadOnly, "readonly"}, {uclass.Transient, "transient"}, {uclass.Untraced, "untraced"},
	{uclass.Deprecated, "deprecated"}, {uclass.SaveGame, "savegame"},
}

func describeProperty(p *uclass.Property) propertyInfo {
	low, high := p.Range()
	info := propertyInfo{Name: p.Name(), Type: p.Type().String(), Min: boundText(low), Max: boundText(high)}
	if p.Owner() != nil {
		info.Owner = p.Owner().Name()
	}
	for _, f := range flagNames {
		if p.Flags()&f.flag != 0 {
			info.Flags = append(info.Flags, f.name)
		}
	}
	return info
}

func boundText(bound float64) string {
	if math.IsInf(bound, 0) {
		return ""
	}
	return strconv.FormatFloat(bound, 'f', -1, 64)
}
