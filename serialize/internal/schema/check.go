package schema

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/versioning"
)

// Check compares this program with the text that [Write] gave for an earlier one.
func Check(committed []byte, cfg *codec.Config) error {
	old, err := parseSchema(committed)
	if err != nil {
		return err
	}
	return newSchemaCheck(old, cfg).run()
}

// A schemaCheck plans a load of every class in a schema, with the loader's own
// planner, and then reads the plans for what could go wrong.
type schemaCheck struct {
	*codec.Planner
	config   *codec.Config
	old      *schema
	today    map[string]*core.Class // by old name; nil if it is gone
	verdicts map[conversion]string
	problems map[string]string // by place
}

func newSchemaCheck(old *schema, cfg *codec.Config) *schemaCheck {
	c := &schemaCheck{codec.NewPlanner(cfg), cfg, old, map[string]*core.Class{}, map[conversion]string{}, map[string]string{}}
	for _, class := range old.classes {
		c.today[class.name] = core.FindClass(c.config.Redirects.Class(class.name))
	}
	return c
}

func (c *schemaCheck) run() (err error) {
	defer wire.Catch(&err)
	c.checkVersions()
	for _, class := range c.old.classes {
		c.checkClass(class)
	}
	for _, stored := range c.old.registered {
		c.checkRegistered(stored)
	}
	for _, stored := range c.old.enums { // a hook may save one that no property has
		if enum := core.FindEnum(c.config.Redirects.Enum(stored.Name)); enum != nil {
			c.lossIn(stored, enum.Type)
		}
	}
	for _, place := range c.config.Accepted {
		delete(c.problems, place)
	}
	if len(c.problems) == 0 {
		return nil
	}
	var all strings.Builder
	places := slices.Sorted(maps.Keys(c.problems))
	for _, place := range places {
		fmt.Fprintf(&all, "%s: %s\n", text.Safe(place), text.Safe(c.problems[place]))
	}
	return fmt.Errorf("%w:\n%sIf a loss is meant, or a Serialize hook migrates the value, accept it, as with serialize.AcceptLoss(%q)",
		codec.ErrWouldLoseData, &all, places[0])
}

// problem keeps the first for each place, though many subclasses share it.
func (c *schemaCheck) problem(place, format string, args ...any) {
	if c.problems[place] == "" {
		c.problems[place] = fmt.Sprintf(format, args...)
		c.Charge(int64(len(place) + len(c.problems[place])))
	}
}

func (c *schemaCheck) checkVersions() {
	const fell = "the version fell from %v to %v, so old files would be refused as too new; raise it again"
	old, now := c.old.versions, c.config.Stamp()
	release := versioning.Engine{Major: now.SavedBy.Major, Minor: now.SavedBy.Minor, Patch: now.SavedBy.Patch}
	if release.Compare(old.CompatibleWith) < 0 {
		numbers := func(e versioning.Engine) string { return fmt.Sprintf("%d.%d.%d", e.Major, e.Minor, e.Patch) }
		c.problem("engine", fell, numbers(old.CompatibleWith), numbers(release))
	}
	if now.Object < old.Object {
		c.problem("object", fell, old.Object, now.Object)
	}
	if now.Licensee < old.Licensee {
		c.problem("licensee", fell, old.Licensee, now.Licensee)
	}
	for _, saved := range old.Customs {
		place := cmp.Or(saved.Name, saved.ID.String())
		if at := slices.IndexFunc(now.Customs, func(c versioning.CustomStamp) bool { return c.ID == saved.ID }); at < 0 {
			c.problem(place, "the custom version is gone, so old files can't be migrated by it; register it with the GUID %s", saved.ID)
		} else if now.Customs[at].Version < saved.Version {
			c.problem(place, fell, saved.Version, now.Customs[at].Version)
		}
	}
}

// checkClass checks an abstract class too, since a script's or a mod's class may derive from it.
func (c *schemaCheck) checkClass(old *schemaClass) {
	class := c.today[old.name]
	switch {
	case class == nil && !old.abstract:
		c.problem(old.name, "the class is gone, so its objects would load as placeholders; %s", redirectCure("Class", old.name, c.classesLike(old)))
		return
	case class == nil:
		return
	case class.Abstract && !old.abstract:
		c.problem(old.name, "the class is abstract now, so its objects would load as placeholders; redirect it to a class that is not")
	}
	ancestors, entry := old.chain(), &wire.ClassEntry{}
	var chain []string
	var saveGame []bool
	for owner, base := range ancestors {
		entry.Chain, chain = append(entry.Chain, base.name), append(chain, c.config.Redirects.Class(base.name))
		for _, p := range base.props {
			entry.Props, saveGame = append(entry.Props, wire.Prop{Field: p.Field, Owner: owner}), append(saveGame, p.saveGame)
		}
	}
	if old.hooked && class.Hooks&core.Serialize == 0 {
		c.hookGone(ancestors[slices.IndexFunc(ancestors, func(base *schemaClass) bool { return base.hooked })].name)
	}
	c.Charge(int64(256 * (len(chain) + len(entry.Props))))
	fields := c.Match(entry, class, chain)
	added := codec.Unmatched(class.Props, fields)
	for tag, stored := range entry.Props {
		owner := entry.Chain[stored.Owner]
		place := codec.Join(owner, stored.Name)
		if base := c.today[owner]; fields[tag] == nil && base != nil && !class.IsChildOf(base) {
			c.problem(codec.Join(old.name, stored.Name), "the field is gone, since %s no longer derives from %s; declare it again", class.Name, base.Name)
			continue
		}
		c.checkField(place, stored.Field, fields[tag], added)
		if f := fields[tag]; saveGame[tag] && f != nil && f.Saves() && f.Flags&core.SaveGame == 0 {
			c.problem(place, "it is no longer savegame, so the next save with SaveGame would drop it; tag it again")
		}
	}
}

func (c *schemaCheck) hookGone(owner string) {
	c.problem(codec.Join(owner, "Serialize"), "the hook is gone, so any values that it wrote would be skipped; keep one that reads them")
}

// checkField checks a saved field, given the one that loads it, if any, and those that nothing fills.
func (c *schemaCheck) checkField(place string, stored wire.Field, f *core.Field, added []*core.Field) {
	if f != nil {
		if loss := c.lossIn(stored.Type, f.Type); loss != "" {
			c.problem(place, "%s became %s: %s; keep the type, or convert the value with Archive.Stored", stored.Type, c.Describe(f.Type), loss)
		}
		return
	}
	var like []string
	for _, f := range added {
		if c.HoldsAll(f.Type, stored.Type) || c.Describe(f.Type).String() == stored.Type.String() {
			like = append(like, f.Name)
		}
	}
	if len(like) == 0 {
		c.problem(place, "the field is gone; keep it as deprecated, or if it was renamed, tag it `uprop:\"was=%s\"`", stored.Name)
	} else {
		c.problem(place, "the field is gone; if it is now %s, tag that `uprop:\"was=%s\"`", strings.Join(likeliest(stored.Name, like), " or "), stored.Name)
	}
}

func (c *schemaCheck) checkRegistered(stored *wire.Type) {
	if named := core.FindStruct(c.config.Redirects.Struct(stored.Name)); named != nil {
		if loss := c.lossIn(stored, named.Type); loss != "" {
			c.problem(stored.Name, "%s; keep the struct's marshaler as it was, or the lack of one", loss)
		}
		return
	}
	var like []string
	for _, named := range core.Structs() {
		c.Charge(int64(len(c.old.registered)))
		isOld := slices.ContainsFunc(c.old.registered, func(t *wire.Type) bool { return t.Name == named.Name })
		if !isOld && looksAlike(stored.Name, stored.Fields, named.Name, named.Type.Props) {
			like = append(like, named.Name)
		}
	}
	c.problem(stored.Name, "the struct is no longer registered, so an interface that held one would be nil; %s", redirectCure("Struct", stored.Name, like))
}

// classesLike returns the new classes that one that is gone may have become.
func (c *schemaCheck) classesLike(old *schemaClass) (like []string) {
	var fields []wire.Field
	for _, p := range old.props {
		fields = append(fields, p.Field)
	}
	for _, class := range core.Classes() {
		if _, isOld := c.today[class.Name]; !isOld && class.Super != nil && looksAlike(old.name, fields, class.Name, class.Props[len(class.Super.Props):]) {
			like = append(like, class.Name)
		}
	}
	return like
}

// looksAlike reports whether two types share the last part of their names, or most of the old one's fields.
func looksAlike(oldName string, old []wire.Field, name string, props []*core.Field) bool {
	shared := 0
	for _, stored := range old {
		if slices.ContainsFunc(props, func(f *core.Field) bool { return f.Name == stored.Name }) {
			shared++
		}
	}
	last := func(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }
	return 2*shared > len(old) || len(old)+len(props) == 0 || last(oldName) == last(name)
}

// likeliest returns the candidate that is spelled nearly as name is, or else the first few.
func likeliest(name string, candidates []string) []string {
	hint := text.Suggest(name, candidates)
	if at := slices.IndexFunc(candidates, func(c string) bool { return strings.HasSuffix(hint, " "+c+"?") }); at >= 0 {
		return candidates[at : at+1]
	}
	return candidates[:min(len(candidates), 3)]
}

func redirectCure(kind, old string, like []string) string {
	if len(like) == 0 {
		return fmt.Sprintf("if it was renamed, add a serialize.Redirect%s", kind)
	}
	like = likeliest(old, like)
	return fmt.Sprintf("if it is now %s, add serialize.Redirect%s(%q, %q)", strings.Join(like, " or "), kind, old, like[0])
}
