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
	ruleKeys = []string{"OldName", "NewName", "ValueChanges", "MatchSubstring", "MatchWildcard", "InstanceOnly", "Removed", "OverrideClassName"}
)

// Read returns the rules under [CoreRedirects] in an ini file, in order. The
// name is for errors and each rule's Source. A redirect that Unreal takes and
// Marrow does not follow gives a rule that is Skipped. A misspelt key is an
// error, since its author meant something that would not happen.
func Read(name string, data []byte) ([]Rule, error) {
	file, err := ini.Parse(name, data)
	if err != nil {
		return nil, err
	}
	var rules []Rule
	for _, entry := range file.Entries() {
		found, err := parseEntry(entry)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Place(entry.Line), err)
		}
		for _, rule := range found {
			rule.Source = file.Place(entry.Line)
			rules = append(rules, rule)
		}
	}
	return skipUndone(rules), nil
}

// Parse is [Read] without the rules that are skipped.
func Parse(name string, data []byte) ([]Rule, error) {
	rules, err := Read(name, data)
	return slices.DeleteFunc(rules, func(r Rule) bool { return r.Skipped != "" }), err
}

func skip(format string, args ...any) []Rule { return []Rule{{Skipped: fmt.Sprintf(format, args...)}} }

func parseEntry(entry ini.Entry) ([]Rule, error) {
	kind, misspelt := findKey(listKeys, entry.Key)
	inSection := strings.EqualFold(entry.Section, section)
	meantSection := entry.Section == "" || text.Suggest(entry.Section, []string{section}) != ""
	switch {
	case !inSection && kind >= 0 && meantSection:
		return nil, fmt.Errorf("%s must be under [%s]", listKeys[kind], section)
	case !inSection && isListOfRedirects(entry.Key):
		return skip("%s is not followed outside [%s]; write it there, with OldName and NewName", text.Safe(entry.Key), section), nil
	case !inSection:
		return nil, nil
	case strings.Contains(entry.Key, "("):
		return nil, errors.New(`want one rule a line, such as +ClassRedirects=(OldName="A",NewName="B")`)
	case misspelt != nil:
		return nil, misspelt
	case kind < 0:
		return skip("%s is not followed; the lists that are, are %s", text.Short(entry.Key), strings.Join(listKeys, ", ")), nil
	}
	items, err := parseList(entry.Value)
	if err != nil {
		return nil, err
	}
	l, err := readLine(Kind(kind), items)
	if err != nil {
		return nil, err
	}
	return l.rules()
}

// isListOfRedirects knows Unreal's older lists, such as ActiveClassRedirects and K2FieldRedirects.
func isListOfRedirects(key string) bool { return strings.HasSuffix(strings.ToLower(key), "redirects") }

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

// A line is a rule with the keys that only Unreal acts on.
type line struct {
	Rule
	instanceOnly bool
	given        map[string]bool
}

func readLine(kind Kind, items []item) (*line, error) {
	l := &line{Rule: Rule{Kind: kind}, given: map[string]bool{}}
	for _, it := range items {
		if it.key == "" {
			return nil, errors.New(`a value has no key; want (OldName="A",NewName="B")`)
		}
		at, err := findKey(ruleKeys, it.key)
		if err != nil {
			return nil, err
		}
		if at < 0 {
			continue
		}
		key := ruleKeys[at]
		if l.given[key] {
			return nil, fmt.Errorf("%s is given twice", key)
		}
		if err := l.set(key, it); err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
	}
	return l, nil
}

func (l *line) set(key string, it item) (err error) {
	l.given[key] = true
	switch key {
	case "OldName":
		l.Old = it.word
	case "NewName":
		l.New = it.word
	case "ValueChanges":
		l.Values, err = makeValues(it)
	case "MatchSubstring":
		l.Substring, err = ini.ParseBool(it.word)
	case "MatchWildcard":
		l.Wildcard, err = ini.ParseBool(it.word)
	case "InstanceOnly":
		l.instanceOnly, err = ini.ParseBool(it.word)
	}
	return err
}

// rules returns the part of the line that is followed, and the part that is skipped.
func (l *line) rules() ([]Rule, error) {
	rule, old := l.Rule, text.Short(l.Old)
	rule.Wildcard = rule.Wildcard && strings.Contains(rule.Old, wildcard)
	renames := rule.New != "" || len(rule.Values) > 0
	switch {
	case rule.Old == "":
		return nil, errors.New("the rule has no OldName")
	case !renames && (l.given["Removed"] || l.given["OverrideClassName"]):
		return skip("the rule for %s is not followed, since it renames nothing", old), nil
	case !renames:
		return nil, errors.New("the rule has no NewName")
	case l.instanceOnly:
		return skip("the rule for %s is not followed, since a class can't be renamed for its instances only", old), nil
	case rule.Wildcard && (trimWildcards(rule.Old) == "" || strings.Contains(trimWildcards(rule.Old), wildcard)):
		return skip("the rule for %s is not followed, since %q must begin or end a name", old, wildcard), nil
	case len(rule.Values) == 0, rule.Kind == Enum && !rule.isPartial():
		return []Rule{rule}, nil
	}
	skipped := skip("the ValueChanges of %s are not followed; put them on an enum that is named in full", old)
	if rule.New == "" {
		return skipped, nil
	}
	rule.Values = nil
	return append(skipped, rule), nil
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
