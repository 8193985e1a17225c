package redirect

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Encode returns an ini file that holds these rules, which [New] has accepted, and nothing else.
func Encode(rules []Rule) ([]byte, error) {
	out := bytes.NewBufferString("[" + section + "]\n")
	for _, rule := range rules {
		if rule.Skipped != "" {
			continue
		}
		fmt.Fprintf(out, "+%s=(OldName=%q", listKeys[rule.Kind], rule.Old)
		if rule.New != "" {
			fmt.Fprintf(out, ",NewName=%q", rule.New)
		}
		var changes []string
		for _, old := range slices.Sorted(maps.Keys(rule.Values)) {
			changes = append(changes, fmt.Sprintf("(%q,%q)", old, rule.Values[old]))
		}
		if changes != nil {
			fmt.Fprintf(out, ",ValueChanges=(%s)", strings.Join(changes, ","))
		}
		if rule.Substring {
			out.WriteString(",MatchSubstring=true")
		}
		if rule.Wildcard {
			out.WriteString(",MatchWildcard=true")
		}
		out.WriteString(")\n")
	}
	if bytes.ContainsRune(out.Bytes(), '\\') {
		return nil, errors.New("a redirect has a quote, a backslash or an unprintable character in it, which an ini file can't hold")
	}
	return out.Bytes(), nil
}
