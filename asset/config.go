package asset

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/marrow/marrow/internal/ini"
	"github.com/marrow/marrow/internal/redirect"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/versioning"
)

const (
	configFile   = "DefaultEngine.ini"
	manifestFile = "Content.modules"
	maxTextSize  = 64 << 20 // of either
)

// configure reads the files at the mount's top that say how to treat its assets.
func (m *mount) configure(c *config) error {
	entries, err := fs.ReadDir(m.fsys, ".")
	if errors.Is(err, fs.ErrNotExist) {
		return text.NoFolder(cmp.Or(m.name, text.Folder(m.fsys)))
	}
	if err != nil {
		return m.about(".", err)
	}
	if c.buildID != nil {
		if err := m.checkBuild(entries, *c.buildID); err != nil {
			return err
		}
	}
	var inis []iniFile
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), configFile) {
			data, err := m.readText(entry.Name())
			if err != nil {
				return err
			}
			inis = append(inis, iniFile{m.shown(entry.Name()), data})
		}
	}
	for _, file := range append(inis, c.inis...) {
		if err := m.apply(file); err != nil {
			return err
		}
	}
	for _, r := range c.redirects {
		m.rules = append(m.rules, *rulesOf(&r)...)
	}
	return nil
}

func (m *mount) readText(file string) ([]byte, error) {
	if err := m.find(file); err != nil {
		return nil, err
	}
	f, err := m.open(file)
	if err != nil {
		return nil, m.about(file, err)
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxTextSize+1))
	if len(data) > maxTextSize {
		err = fmt.Errorf("%w: it has more than %d bytes", serialize.ErrLimit, maxTextSize)
	}
	if err != nil {
		return nil, m.about(file, err)
	}
	return data, nil
}

func (m *mount) apply(file iniFile) error {
	rules, err := redirect.Read(file.name, file.data)
	if err != nil {
		return err
	}
	m.rules = append(m.rules, rules...)
	settings, err := ini.Parse(file.name, file.data)
	if err != nil {
		return err
	}
	const section, key = "Core.System", "ZeroEngineVersionWarning"
	if _, isSet := settings.Value(section, key); !isSet {
		return nil
	}
	warn, err := settings.Bool(section, key, true)
	m.warnOfZero = &warn
	return err
}

func (m *mount) readManifest(file string) (versioning.Manifest, error) {
	data, err := m.readText(file)
	if err != nil {
		return versioning.Manifest{}, err
	}
	manifest, err := versioning.ParseManifest(data)
	if err != nil {
		return versioning.Manifest{}, m.about(file, err)
	}
	return manifest, nil
}

func (m *mount) checkBuild(top []fs.DirEntry, id string) error {
	checked := false
	for _, entry := range top {
		name := entry.Name()
		if name[0] == '.' || !strings.EqualFold(path.Ext(name), path.Ext(manifestFile)) {
			continue
		}
		manifest, err := m.readManifest(name)
		if err != nil {
			return err
		}
		if err := manifest.Check(id); err != nil {
			return m.about(name, err)
		}
		checked = true
	}
	if !checked {
		return m.about(".", fmt.Errorf("it has no .modules manifest, and the build ID %q is required; cook it", id))
	}
	return nil
}
