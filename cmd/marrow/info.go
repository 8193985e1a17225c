package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/marrow/marrow/cmd/marrow/internal/document"
	"github.com/marrow/marrow/versioning"
)

type fileInfo struct {
	File            string               `json:"file"`
	Format          int                  `json:"format"`
	BaseChain       []string             `json:"baseChain"`
	Objects         int                  `json:"objects"`
	Bytes           int                  `json:"bytes"`
	BodyBytes       int64                `json:"bodyBytes"`
	Compressed      bool                 `json:"compressed"`
	SaveGame        bool                 `json:"saveGame"`
	SavedBy         string               `json:"savedBy"`
	CompatibleWith  string               `json:"compatibleWith"`
	ObjectVersion   int                  `json:"objectVersion"`
	LicenseeVersion int                  `json:"licenseeVersion"`
	CustomVersions  []customInfo         `json:"customVersions"`
	Imports         []string             `json:"imports"`
	Soft            []string             `json:"soft"`
	Prefabs         []document.PrefabUse `json:"prefabs"`
	Metadata        map[string][]byte    `json:"metadata"`
	Classes         []document.ClassSize `json:"classes"`
}

type customInfo struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Version int    `json:"version"`
	Used    bool   `json:"used"`
}

func (t *tool) info() *cobra.Command {
	return &cobra.Command{
		Use:   "info FILE",
		Short: "Show a file's versions, imports, prefabs and sizes by class",
		Example: `  marrow info slot1.marrow
  marrow info --json Content/Maps/Start.marrow`,
		Args: takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			doc, size, err := t.readDocument(args[0])
			if err != nil {
				return err
			}
			info := describeFile(args[0], size, doc)
			if t.json {
				return t.printJSON(info)
			}
			return t.printInfo(info)
		},
	}
}

func describeFile(name string, size int, doc *document.Document) fileInfo {
	h := doc.Header()
	info := fileInfo{File: name, Format: h.Format, BaseChain: h.Root, Bytes: size, BodyBytes: h.BodySize,
		Compressed: h.Compressed, SaveGame: h.SaveGame,
		SavedBy: describeEngine(h.Versions.SavedBy), CompatibleWith: describeEngine(h.Versions.CompatibleWith),
		ObjectVersion: h.Versions.Object, LicenseeVersion: h.Versions.Licensee, CustomVersions: []customInfo{},
		Imports: orEmpty(h.Imports), Soft: orEmpty(h.Soft), Prefabs: orEmpty(doc.Prefabs()),
		Metadata: map[string][]byte{}, Classes: doc.Sizes()}
	for _, size := range info.Classes {
		info.Objects += size.Objects
	}
	maps.Copy(info.Metadata, h.Metadata)
	for _, c := range h.Versions.Customs {
		info.CustomVersions = append(info.CustomVersions, customInfo{c.ID.String(), c.Name, c.Version, c.Used})
	}
	return info
}

func describeEngine(e versioning.Engine) string {
	if e.Licensee {
		return e.String() + " (licensee)"
	}
	return e.String()
}

func (t *tool) printInfo(info fileInfo) error {
	w := tabwriter.NewWriter(t.stdout, 0, 0, 2, ' ', 0)
	safef(w, "Root\t%s\n", strings.Join(info.BaseChain, " > "))
	safef(w, "Objects\t%d\nSize\t%d bytes", info.Objects, info.Bytes)
	if info.Compressed {
		safef(w, ", compressed from a body of %d", info.BodyBytes)
	}
	if info.SaveGame {
		safef(w, "\nProperties\tonly those tagged savegame")
	}
	safef(w, "\nFormat\t%d", info.Format)
	safef(w, "\nSaved by\t%s\nCompatible with\t%s\n", info.SavedBy, info.CompatibleWith)
	safef(w, "Object version\t%d\nLicensee version\t%d\n", info.ObjectVersion, info.LicenseeVersion)
	for _, c := range info.CustomVersions {
		use := "not used"
		if c.Used {
			use = "used"
		}
		safef(w, "Custom version\t%s %d, %s (%s)\n", c.Name, c.Version, use, c.ID)
	}
	for _, use := range info.Prefabs {
		safef(w, "Prefab\t%s: %s, with %s changed and %d gone\n", use.Path, count(use.Instances, "instance"), count(use.Changed, "object"), use.Gone)
	}
	for _, path := range info.Imports {
		safef(w, "Import\t%s\n", path)
	}
	for _, path := range info.Soft {
		safef(w, "Soft reference\t%s\n", path)
	}
	for _, key := range slices.Sorted(maps.Keys(info.Metadata)) {
		value := info.Metadata[key]
		shown := count(len(value), "byte")
		if len(value) <= 80 && utf8.Valid(value) {
			shown = fmt.Sprintf("%q", value)
		}
		safef(w, "Metadata\t%s: %s\n", key, shown)
	}
	safef(w, "\nCLASS\tOBJECTS\tBYTES\n")
	for _, c := range info.Classes {
		safef(w, "%s\t%d\t%d\n", c.Class, c.Objects, c.Bytes)
	}
	return w.Flush()
}
