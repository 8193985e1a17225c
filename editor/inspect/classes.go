package inspect

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/call"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type classInfo struct {
	Name       string            `json:"name"`
	Key        string            `json:"key"`
	Chain      []int             `json:"chain"` // as indices into the reply
	Marks      []string          `json:"marks,omitzero"`
	CastFlag   string            `json:"castFlag,omitzero"` // its own
	Objects    int               `json:"objects"`           // of exactly this class
	Properties []propertyInfo    `json:"properties,omitzero"`
	Functions  []string          `json:"functions,omitzero"`
	Signatures map[string]string `json:"signatures,omitzero"` // of the functions that Go declares
}

// classKey is how the page names a class. A placeholder's name alone may be another class's too.
func classKey(class *uclass.Class) string {
	if class.IsPlaceholder() {
		return fmt.Sprintf("%s#%d", class.Name(), handle.Class(class).ID())
	}
	return class.Name()
}

// classes lists the heap's classes, each after its parent.
func (in *Inspector) classes(ctx context.Context, _ struct{}) (reply []classInfo, err error) {
	counts := map[*uclass.Class]int{}
	var met []*uclass.Class // placeholders are found only by their objects
	err = in.scan(ctx, func(obj *uobject.Object) bool {
		class := obj.Class()
		counts[class]++
		if class.IsPlaceholder() && counts[class] == 1 {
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
	info := classInfo{Name: class.Name(), Key: classKey(class), Chain: chain, Objects: objects, Functions: class.Functions()}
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
	for _, f := range handle.Class(class).Props {
		info.Properties = append(info.Properties, describeProperty(f))
	}
	info.Signatures = map[string]string{}
	for _, name := range info.Functions {
		if f := call.Find(handle.Class(class), name); f != nil && f.Signature != nil {
			info.Signatures[name] = signatureText(f.Signature)
		}
	}
	return info
}

func signatureText(s *call.Signature) string {
	var in, out []string
	for _, t := range s.In {
		in = append(in, typeName(t))
	}
	if s.Variadic {
		in[len(in)-1] = "..." + typeName(s.In[len(in)-1].Elem)
	}
	for _, t := range s.Out {
		out = append(out, typeName(t))
	}
	if s.Fails {
		out = append(out, "error")
	}
	results := strings.Join(out, ", ")
	if len(out) > 1 {
		results = "(" + results + ")"
	}
	return strings.TrimSpace("func(" + strings.Join(in, ", ") + ") " + results)
}
