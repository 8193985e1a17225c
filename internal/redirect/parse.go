package redirect

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/ini"
	"github.com/marrow/marrow/internal/text"
)

const section = "CoreRedirects"

var (
	// listKeys is indexed by Kind.
	listKeys = []string{"ClassRedirects", "StructRedirects", "EnumRedirects", "FunctionRedirects", "PropertyRedirects", "PackageRedirects"}
	ruleKeys = []string{"OldName", "NewName", "ValueChanges", "MatchSubstring", "Removed", "OverrideClassName"}
)

// Parse returns the rules under [CoreRedirects] in an ini file, in order. The
// name is for errors and each rule's Source. Keys that mean nothing to Marrow
// are skipped, but a misspelt one is an error: a rule that is dropped in
// silence loses data.
func Parse(name string, data []byte) ([]Rule, error) {
	file, err := ini.Parse(name, data)
	if err != nil {
		return nil, err
	}
	var rules []Rule
	for _, entry := range file.Entries() {
		rule, ok, err := parseEntry(entry)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Place(entry.Line), err)
		}
		if ok {
			rule.Source = file.Place(entry.Line)
			rules = append(rules, rule)
		}
	}
	return rules, nil
}

func parseEntry(entry ini.Entry) (rule Rule, ok bool, err error) {
	kind, misspelt := findKey(listKeys, entry.Key)
	switch {
	case !strings.EqualFold(entry.Section, section):
		if kind >= 0 && (entry.Section == "" || text.Suggest(entry.Section, []string{section}) != "") {
			err = fmt.Errorf("%s must be under [%s]", listKeys[kind], section)
		}
		return Rule{}, false, err
	case strings.Contains(entry.Key, "("):
		return Rule{}, false, errors.New(`want one rule a line, such as +ClassRedirects=(OldName="A",NewName="B")`)
	case kind < 0:
		return Rule{}, false, misspelt
	}
	items, err := parseList(entry.Value)
	if err != nil {
		return Rule{}, false, err
	}
	return makeRule(Kind(kind), items)
}

// findKey returns key's index or -1, and an error if it is nearly one of keys.
func findKey(keys []string, key string) (int, error) {
	at := slices.IndexFunc(keys, func(k string) bool { return strings.EqualFold(k, key) })
	if at < 0 {
		if hint := text.Suggest(key, keys); hint != "" {
			return -1, fmt.Errorf("unknown key %s%s", text.Safe(key), hint)
		}
	}
	return at, nil
}

func makeRule(kind Kind, items []item) (rule Rule, ok bool, err error) {
	rule.Kind = kind
	given := map[string]bool{}
	for _, it := range items {
		if it.key == "" {
			return Rule{}, false, errors.New(`a value has no key; want (OldName="A",NewName="B")`)
		}
		at, err := findKey(ruleKeys, it.key)
		if err != nil {
			return Rule{}, false, err
		}
		if at < 0 {
			continue
		}
		key := ruleKeys[at]
		if given[key] {
			return Rule{}, false, fmt.Errorf("%s is given twice", key)
		}
		given[key] = true
		switch key {
		case "OldName":
			rule.Old = it.word
		case "NewName":
			rule.New = it.word
		case "ValueChanges":
			rule.Values, err = makeValues(it)
		case "MatchSubstring":
			rule.Substring, err = ini.ParseBool(it.word)
		}
		if err != nil {
			return Rule{}, false, fmt.Errorf("%s: %w", key, err)
		}
	}
	switch {
	case rule.Old == "":
		return Rule{}, false, errors.New("the rule has no OldName")
	case rule.New != "" || len(rule.Values) > 0:
		return rule, true, nil
	case given["Removed"] || given["OverrideClassName"]:
		return Rule{}, false, nil // complete for Unreal, but renames nothing
	}
	return Rule{}, false, errors.New("the rule has no NewName")
}

func makeValues(changes item) (map[string]string, error) {
	errShape := errors.New(`want pairs in parentheses, such as (("Old","New"))`)
	if changes.word != "" {
		return nil, errShape
	}
	values := map[string]string{}
	for _, pair := range changes.list {
		if len(pair.list) != 2 || pair.list[0].word == "" || pair.list[1].word == "" {
			return nil, errShape
		}
		from, to := pair.list[0].word, pair.list[1].word
		if earlier, ok := values[from]; ok && earlier != to {
			return nil, fmt.Errorf("%s becomes both %s and %s", text.Safe(from), text.Safe(earlier), text.Safe(to))
		}
		values[from] = to
	}
	return values, nil
}
