package serialize

import (
	"fmt"

	"github.com/marrow/marrow/internal/redirect"
)

// Redirect is one rename. A load follows chains of them.
type Redirect struct{ rules []redirect.Rule }

func redirectOf(kind redirect.Kind, old, current string) Redirect {
	return Redirect{[]redirect.Rule{{Kind: kind, Old: old, New: current}}}
}

// RedirectClass renames a class: "game.Monster" to "game.Enemy". In every
// redirect the old name may leave out its first parts, to match any, and the
// current one too, to keep them.
func RedirectClass(old, current string) Redirect { return redirectOf(redirect.Class, old, current) }

// RedirectStruct renames a registered struct.
func RedirectStruct(old, current string) Redirect { return redirectOf(redirect.Struct, old, current) }

// RedirectEnum renames an enum.
func RedirectEnum(old, current string) Redirect { return redirectOf(redirect.Enum, old, current) }

// RedirectMember renames a member of an enum: "game.Team", "Red" to "Crimson".
func RedirectMember(enum, old, current string) Redirect {
	return Redirect{[]redirect.Rule{{Kind: redirect.Enum, Old: enum, Values: map[string]string{old: current}}}}
}

// RedirectProperty renames a property of a class or struct: "game.Enemy.HP" to "Health".
func RedirectProperty(old, current string) Redirect {
	return redirectOf(redirect.Property, old, current)
}

// RedirectFunction renames a function that saved events are bound to: "game.Door.Open" to "Unlock".
func RedirectFunction(old, current string) Redirect {
	return redirectOf(redirect.Function, old, current)
}

// RedirectPackage moves an asset: "/Items/Sword" to "/Weapons/Sword".
func RedirectPackage(old, current string) Redirect { return redirectOf(redirect.Package, old, current) }

// ParseRedirects reads all the renames under [CoreRedirects] in an Unreal-style
// ini file, as one Redirect. The name is for errors. [Redirects.Skipped] lists
// the lines that Unreal follows and Marrow does not.
//
// These rules hold for renames from Go too, where they apply:
//
//   - Names are case-sensitive, though the ini file's keys are not. /Script/game.Enemy is
//     game.Enemy.
//   - The old name may leave out its first parts, to match any, and the new one too, to keep
//     them. The more specific rule wins.
//   - A property's rule may name its owner by the old name or the new, and applies to
//     subclasses.
//   - Chains are followed. Where one ini file renames something and later renames it back, its
//     last line gives today's name. Any other loop is an error, and so are two rules that send
//     one name different ways.
//   - MatchSubstring=true replaces a part of a name. With MatchWildcard=true, Pro... matches
//     its start and ...Pro its end. Such a rule applies once in a chain.
//   - Redirects.Skipped lists the lines that Unreal follows and Marrow does not, such as
//     InstanceOnly=true and +ActiveClassRedirects. A cook warns of them.
//   - The line prefixes +, ., - and ! add, add again, remove and clear, in the file's order.
//   - A chain has at most 1,000 renames, and a name at most 1,024 bytes.
func ParseRedirects(name string, ini []byte) (Redirect, error) {
	rules, err := redirect.Read(name, ini)
	if err != nil {
		return Redirect{}, fmt.Errorf("serialize: redirects: %w", err)
	}
	return Redirect{rules}, nil
}

// Redirects is a checked set of renames, for [WithRedirects]. Goroutines may share one.
type Redirects struct{ table *redirect.Table }

// NewRedirects checks a set of renames. A loop is an error, and so are two
// renames that send one name different ways.
func NewRedirects(redirects ...Redirect) (*Redirects, error) {
	var rules []redirect.Rule
	for _, r := range redirects {
		rules = append(rules, r.rules...)
	}
	table, err := redirect.New(rules)
	if err != nil {
		return nil, fmt.Errorf("serialize: redirects: %w", err)
	}
	return &Redirects{table}, nil
}

// Skipped returns a line, with the place and the reason, for each redirect of
// an ini file that is not followed.
func (r *Redirects) Skipped() []string {
	if r == nil {
		return nil
	}
	return r.table.Skipped()
}
