package asset

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/content"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/internal/override"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/internal/yamltree"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

// texts is what a store knows for its text assets.
type texts struct {
	// newForm is the form of an asset that has no file yet.
	newForm Form
	// classes has the script classes. It is not the store's own heap during a re-save.
	classes *uobject.Heap
	// notes has, by path, the places of the unknown names in each text, as it was last read.
	notes map[string][]content.Note
	// untyped has, by path, the reason that a text can't be made binary: a class in it is unknown.
	untyped map[string]error
	// skipped has, by path, the first line of a text that its load passed over, and why.
	skipped map[string]string
	// needless has, by path, the entries for a text's removals of what is not there.
	needless map[string][]codec.Entry
	// misfits is the same for what only a load can judge, such as a reference to another asset.
	misfits map[string]string
	// doubts has, by path, the places of the values that only a migration or a hook may take.
	doubts map[string][]content.Note
	// unheld has, by path, the objects of a text that no strong reference leads to. A save keeps them.
	unheld map[string]map[string]bool
	// missingTargets has, by path, the assets that a text referred to in vain when it was reloaded.
	missingTargets map[string][]string
	// summaries has those of the prefabs that texts use, and outlines the texts that a count has just parsed.
	summaries map[string]content.Summary
	outlines  map[string]parsedText
	// setByPostInit has the properties that a text left out and a PostInit filled in.
	setByPostInit map[propertyName]bool
}

type propertyName struct{ class, name string }

func newTexts(heap *uobject.Heap) texts {
	return texts{newForm: BinaryForm, classes: heap, notes: map[string][]content.Note{}, untyped: map[string]error{}, outlines: map[string]parsedText{}, needless: map[string][]codec.Entry{},
		doubts: map[string][]content.Note{}, unheld: map[string]map[string]bool{}, skipped: map[string]string{}, misfits: map[string]string{}, missingTargets: map[string][]string{}, setByPostInit: map[propertyName]bool{}}
}

func (s source) Remarks(path string) []codec.Entry { return s.needless[path] }

func (s source) NoteSetByPostInit(f *core.Field) {
	s.setByPostInit[propertyName{f.Owner.Name, f.Name}] = true
}

func (s *Store) textEnv(cfg *codec.Config) *content.Env {
	return &content.Env{
		Heap:            handle.Heap(s.classes),
		Config:          cfg,
		Prefabs:         handle.Heap(s.heap),
		Pace:            s.pacer(),
		Members:         func(path string) ([]codec.Member, error) { return codec.Members(handle.Heap(s.heap), path) },
		Summary:         func(path string) content.Summary { return s.summaries[s.redirects.Path(path)] },
		IsSetByPostInit: func(f *core.Field) bool { return s.setByPostInit[propertyName{f.Owner.Name, f.Name}] },
	}
}

// readText reads no more than is needed to see that a file is too large.
func readText(r io.Reader, size int64, limits wire.Limits) ([]byte, error) {
	limit := yamltree.MaxSize(limits)
	var data bytes.Buffer
	if size <= limit {
		data.Grow(int(max(size, 0)) + bytes.MinRead)
		if _, err := data.ReadFrom(io.LimitReader(r, limit+1)); err != nil {
			return nil, err
		}
	}
	if max(size, int64(data.Len())) > limit {
		return nil, yamltree.TooLarge(limits)
	}
	return data.Bytes(), nil
}

// toWire returns the content of an asset's file, of either form, in the wire format.
func (s *Store) toWire(path string, at location, data []byte) ([]byte, error) {
	delete(s.notes, path)
	delete(s.untyped, path)
	delete(s.skipped, path)
	delete(s.needless, path)
	if at.form() == BinaryForm {
		return data, nil
	}
	outline, err := s.parse(path, at, data)
	if err != nil {
		return nil, err
	}
	counter := s.newCounter()
	defer counter.release()
	var parts content.Parts
	s.pacer().Aside(func() { parts = outline.Parts() })
	if _, err := counter.addUp(path, parts); err != nil {
		return nil, at.about(err)
	}
	result, err := s.textEnv(s.config()).Read(outline)
	if err != nil {
		return nil, err
	}
	if len(result.Notes) > 0 {
		s.notes[path] = result.Notes
	}
	if len(result.Needless) > 0 {
		s.needless[path] = result.Needless
	}
	if result.Untyped != nil {
		s.untyped[path] = result.Untyped
	}
	if result.Skipped != "" {
		s.skipped[path] = result.Skipped
	}
	s.unheld[path], s.doubts[path] = result.Unheld, result.Doubts
	return result.Data, nil
}

func (s *Store) parse(path string, at location, data []byte) (outline *content.Outline, err error) {
	known, limits := s.outlines[path], s.limits
	delete(s.outlines, path)
	s.pacer().Aside(func() {
		outline = known.Outline
		if outline == nil || known.sum != fingerprintOf(data) {
			outline, err = content.Parse(at.String(), data, limits)
		}
	})
	return outline, err
}

// readWire reads the file of the asset at path, and returns it in the wire format.
func (s *Store) readWire(path string, at location) ([]byte, error) {
	data, err := at.read(s.limits)
	if err != nil {
		return nil, err
	}
	return s.toWire(path, at, data)
}

// header returns that of an asset's file. A text has none, so all of it is read.
func (s *Store) header(path string, at location) (wire.Header, error) {
	if at.form() == BinaryForm {
		return at.header(s.buffer)
	}
	data, err := at.read(s.limits)
	if err != nil {
		return wire.Header{}, err
	}
	return s.headerIn(path, at, data)
}

// headerIn is header for a file that has been read.
func (s *Store) headerIn(path string, at location, data []byte) (wire.Header, error) {
	data, err := s.toWire(path, at, data)
	if err != nil {
		return wire.Header{}, err
	}
	h, err := wire.ReadHeader(bytes.NewReader(data))
	return h, at.about(err)
}

// readToEdit returns the text that a save is to change.
func (s *Store) readToEdit(at location) (*content.Outline, error) {
	data, err := at.read(s.limits)
	if err != nil {
		return nil, err
	}
	outline, err := content.ParseToEdit(at.String(), data, s.limits)
	if err != nil {
		return nil, fmt.Errorf("mend or remove the file first, since a save keeps what is written in it:\n%w", err)
	}
	return outline, nil
}

// checkNothingSkipped refuses to drop lines of a text, which someone may have just typed.
func (s *Store) checkNothingSkipped(path string, cfg *codec.Config) error {
	line := cmp.Or(s.skipped[path], s.misfits[path])
	if line == "" || cfg.DropUnresolved {
		return nil
	}
	return fmt.Errorf("%w: %s; mend that line and reload, or drop it by saving with DropUnresolved", serialize.ErrWouldLoseData, line)
}

func (s *Store) forgetSkipped(path string) {
	delete(s.skipped, path)
	delete(s.misfits, path)
}

// A saveFunc is [codec.SaveAsset], or for a save that may not be written, [codec.Save].
type saveFunc func(*core.Header, *codec.Config, func(*codec.Snapshot) error) error

// encode gives deliver the content of an asset's file. old is the text that it has now, or nil.
func (s *Store) encode(save saveFunc, root *core.Header, form Form, old *content.Outline, cfg *codec.Config, deliver func([]byte) error) error {
	if form == TextForm {
		cfg.Compress, cfg.RandomIDs = false, true
	}
	if old != nil {
		cfg.AlsoSave = old.Unreached(s.unheld[root.Name()])
	}
	write := func(snapshot *codec.Snapshot) (err error) {
		var out bytes.Buffer
		if err := snapshot.Write(&out); err != nil {
			return err
		}
		data := out.Bytes()
		if form == TextForm {
			data, err = s.toText(root.Name(), data, old, cfg)
		}
		if err != nil {
			return err
		}
		return deliver(data)
	}
	err := save(root, cfg, write)
	if errors.Is(err, errSaveAgain) {
		err = save(root, cfg, write)
	}
	return err
}

// errSaveAgain ends a save that has added to its config the objects which it should have had.
var errSaveAgain = errors.New("the save lacks some objects")

// toText reads the text again, so that a good file is never replaced by one that can't be loaded.
func (s *Store) toText(path string, saved []byte, old *content.Outline, cfg *codec.Config) ([]byte, error) {
	data, unlisted, err := s.textEnv(cfg).Write(saved, old)
	if err != nil {
		return nil, err
	}
	if len(unlisted) > 0 && cfg.AlsoSaveMembers == nil {
		cfg.AlsoSaveMembers = unlisted
		return nil, errSaveAgain
	}
	outline, err := content.Parse(path, data, cfg.Limits)
	var result *content.Result
	if err == nil {
		result, err = s.textEnv(cfg).Read(outline)
	}
	if err != nil {
		return nil, fmt.Errorf("as text it could not be loaded again, so its file stays as it is:\n%w", err)
	}
	s.unheld[path] = result.Unheld
	return data, nil
}

// addPlaces adds a file and a line to each entry of a report that is about an unknown name in a text.
func (s *Store) addPlaces(report *serialize.Report) {
	if report == nil || len(report.Entries) == 0 || len(s.notes) == 0 {
		return
	}
	places := map[string]string{}
	for _, path := range slices.Backward(slices.Sorted(maps.Keys(s.notes))) {
		for _, note := range slices.Backward(s.notes[path]) {
			places[note.Name] = note.Place
		}
	}
	// The loss that names the object says it all.
	report.Entries = slices.DeleteFunc(report.Entries, func(e serialize.Entry) bool {
		return e.Change == serialize.Placeholder && e.Class == content.MissingClass
	})
	for i := range report.Entries {
		e := &report.Entries[i]
		if e.Class == content.MissingClass {
			e.Class, e.Detail = "", strings.Replace(e.Detail, " as a "+content.MissingClass, "", 1)
		}
		place := placeOf(e, places)
		if e.Change == serialize.Lost && e.Field != "" && strings.HasPrefix(e.Path, "/") {
			place = s.noteMisfit(e)
		}
		if place != "" {
			e.Detail += ", at " + place + s.suggestAsset(e.Path)
		}
	}
}

// noteMisfit returns the place of a reference to another asset's object of the wrong class. A save would write null there.
func (s *Store) noteMisfit(e *serialize.Entry) (place string) {
	for _, path := range slices.Sorted(maps.Keys(s.notes)) {
		for _, note := range s.notes[path] {
			if note.Name == e.Path && note.Property != "" && override.IsWithin(e.Field, note.Property) {
				s.misfits[path] = note.Place + ": " + e.Detail
				place = cmp.Or(place, note.Place)
			}
		}
	}
	return place
}

// noteUntaken finds in a report the values of a text that no migration or hook took.
func (s *Store) noteUntaken(path string, report *serialize.Report) {
	for _, e := range report.Losses() {
		for _, doubt := range s.doubts[path] {
			if e.Class == doubt.Name && doubt.Property != "" && override.IsWithin(e.Field, doubt.Property) {
				s.misfits[path] = doubt.Place + ": " + text.Safe(e.Field) + ": " + e.Detail
				return
			}
		}
	}
}

// withPlace adds the line of a text at which a name stands, if the error of its load is about that.
func (s *Store) withPlace(path string, err error) error {
	for _, note := range s.notes[path] {
		if err != nil && isAboutName(err, note.Name) {
			return fmt.Errorf("%w; it is named at %s%s", err, note.Place, s.suggestAsset(note.Name))
		}
	}
	return err
}

// isAboutName knows the loader's errors for a root's class and for a prefab. Others have their line already.
func isAboutName(err error, name string) bool {
	_, hasLine := errors.AsType[*yamltree.Mistake](err)
	message := err.Error()
	return !hasLine && (strings.Contains(message, " "+name+",") || errors.Is(err, fs.ErrNotExist) && strings.Contains(message, " "+name+":"))
}

// suggestAsset looks in the folder of a path that leads to no file.
func (s *Store) suggestAsset(missing string) string {
	if _, err := s.locate(packageOf(missing)); !errors.Is(err, fs.ErrNotExist) {
		return s.suggestInner(missing)
	}
	missing = packageOf(missing)
	var near []string
	folder := path.Dir(missing)
	for _, m := range s.mounts {
		entries, _ := fs.ReadDir(m.fsys, cmp.Or(folder[1:], "."))
		for _, entry := range entries {
			if ext := extensionOf(entry.Name()); ext != "" {
				near = append(near, path.Join(folder, strings.TrimSuffix(entry.Name(), ext)))
			}
		}
	}
	return text.Suggest(missing, near)
}

// suggestInner looks in a loaded asset for the object that a path such as /Goblin.Dager may mean.
func (s *Store) suggestInner(missing string) string {
	cut := strings.LastIndexByte(missing, '.')
	if cut < 0 || uobject.Find[uobject.Object](s.heap, missing) != nil {
		return ""
	}
	outer := uobject.Find[uobject.Object](s.heap, missing[:cut])
	if outer == nil {
		return ""
	}
	var names []string
	for inner := range uobject.Inner(outer) {
		names = append(names, inner.UObject().Name())
	}
	return text.Suggest(missing[cut+1:], names)
}

// placeOf finds the name that an entry says is unknown. That may be the end of a path.
func placeOf(e *serialize.Entry, places map[string]string) string {
	subject := e.Path
	switch e.Change {
	case serialize.Placeholder:
		return places[e.Class]
	case serialize.Removed:
		subject = e.Field
	}
	for subject != "" && places[subject] == "" {
		_, subject, _ = strings.Cut(subject, ".")
	}
	return places[subject]
}

// noteMissingTargets remembers which reloaded texts refer to assets that have no file yet.
func (r *reload) noteMissingTargets(report *serialize.Report) {
	if report == nil {
		return
	}
	unresolved := map[string]bool{}
	for _, e := range report.Entries {
		unresolved[e.Path] = unresolved[e.Path] || e.Change == serialize.Unresolved
	}
	for path := range r.sums {
		delete(r.missingTargets, path)
		for _, note := range r.notes[path] {
			if unresolved[note.Name] && !r.hasFile(packageOf(note.Name)) {
				r.missingTargets[path] = append(r.missingTargets[path], packageOf(note.Name))
			}
		}
	}
}

// hasGainedTarget reports whether one of those has a file now. A designer may write the two in either order.
func (s *Store) hasGainedTarget(path string) bool {
	return slices.ContainsFunc(s.missingTargets[path], s.hasFile)
}

func (s *Store) hasFile(path string) bool {
	_, err := s.locate(path)
	return err == nil
}
