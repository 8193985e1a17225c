package asset

import (
	"bufio"
	"fmt"
	"maps"
	"slices"

	"github.com/marrow/marrow/internal/content"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
)

// Reading a text lays out its prefabs, innermost first, and a few small files
// can nest into billions of objects. So the objects are counted before that.

// A counter adds up the objects of a file and of its prefabs, at any depth.
type counter struct {
	store *Store
	// known is the store's summaries. The game may replace those while a load over frames counts.
	known  map[string]content.Summary
	chain  []string // the files that are being counted, each for the one before
	parsed []string // what it has added to the store's outlines
}

// A parsedText spares the load that follows a count from parsing a prefab again.
type parsedText struct {
	*content.Outline
	sum fingerprint
}

func (s *Store) newCounter() *counter { return &counter{store: s, known: s.summaries} }

// count is [counter.count] for a file that is not about to be loaded.
func (s *Store) count(path string) (content.Summary, error) {
	c := s.newCounter()
	defer c.release()
	return c.count(path)
}

// forgetSummaries is for when files may have changed.
func (s *Store) forgetSummaries() { s.summaries = map[string]content.Summary{} }

func (c *counter) release() {
	for _, path := range c.parsed {
		delete(c.store.outlines, path)
	}
}

// count fails only for a loop or a limit. A file that can't be read counts as one object, and its load says why.
func (c *counter) count(path string) (content.Summary, error) {
	if summary, isKnown := c.known[path]; isKnown {
		return summary, nil
	}
	if start := slices.Index(c.chain, path); start >= 0 {
		return content.Summary{}, loopError(c.chain[start:])
	}
	var parts content.Parts
	var parsed parsedText
	limits := c.store.limits
	at, err := c.store.locate(path)
	if err == nil {
		c.store.pacer().Aside(func() { parts, parsed, err = at.readParts(limits) })
	}
	if err != nil {
		return content.Summary{Objects: 1}, nil
	}
	if parsed.Outline != nil {
		c.store.outlines[path], c.parsed = parsed, append(c.parsed, path)
	}
	return c.addUp(path, parts)
}

// addUp is count for a file that has been read.
func (c *counter) addUp(path string, parts content.Parts) (content.Summary, error) {
	limits := c.store.limits
	if len(c.chain) > limits.Nesting {
		return content.Summary{}, wire.TooDeep(limits.Nesting)
	}
	c.chain = append(c.chain, path)
	defer func() { c.chain = c.chain[:len(c.chain)-1] }()
	total := int64(parts.Plain)
	for _, prefab := range slices.Sorted(maps.Keys(parts.Instances)) {
		inner, err := c.count(c.store.redirects.Path(prefab))
		if err != nil {
			return inner, err
		}
		if prefab == parts.RootPrefab {
			parts.RootClass = inner.Class
		}
		total += int64(parts.Instances[prefab]) * int64(inner.Objects)
		if total > int64(limits.Objects) {
			return content.Summary{Objects: limits.Objects + 1}, fmt.Errorf("%w: %s has %d or more, with those of its prefabs", wire.TooMany(limits.Objects), text.Safe(path), total)
		}
	}
	c.known[path] = content.Summary{Class: parts.RootClass, Objects: int(total)}
	return c.known[path], nil
}

func (l location) readParts(limits wire.Limits) (content.Parts, parsedText, error) {
	if l.form() == BinaryForm {
		parts, err := l.readBinaryParts(limits)
		return parts, parsedText{}, err
	}
	data, err := l.read(limits)
	if err != nil {
		return content.Parts{}, parsedText{}, err
	}
	outline, err := content.Parse(l.String(), data, limits)
	if err != nil {
		return content.Parts{}, parsedText{}, err
	}
	return outline.Parts(), parsedText{outline, fingerprintOf(data)}, nil
}

// readBinaryParts reads the body only of a file that has instances.
func (l location) readBinaryParts(limits wire.Limits) (parts content.Parts, err error) {
	header, err := l.header(bufio.NewReader(nil))
	if err != nil {
		return parts, err
	}
	parts.RootClass = header.Root[len(header.Root)-1]
	if len(header.Prefabs) == 0 {
		parts.Plain = header.Objects
		return parts, nil
	}
	data, err := l.read(limits)
	if err != nil {
		return parts, err
	}
	file, err := wire.Open(data, limits)
	if err == nil {
		err = file.ReadTables()
	}
	if err != nil {
		return parts, err
	}
	for row := range file.Table {
		if file.Role(row) == wire.Plain {
			parts.Plain++
		}
	}
	for _, in := range file.Instances {
		parts.AddInstance(file.Prefabs[in.Prefab], in.Root == 0)
	}
	return parts, nil
}
