package asset

import (
	"github.com/marrow/marrow/serialize"
)

// Option changes how a store is opened, or one mount added to it.
type Option struct{ apply func(*config) }

type config struct {
	name      string
	text      bool
	buildID   *string
	inis      []iniFile
	redirects []serialize.Redirect
	archive   []serialize.Option
}

type iniFile struct {
	name string
	data []byte
}

func configure(opts []Option) *config {
	c := &config{}
	for _, opt := range opts {
		if opt.apply != nil {
			opt.apply(c)
		}
	}
	return c
}

// WithName gives a mount the name that messages put before its files, such as a zip's.
func WithName(name string) Option { return Option{func(c *config) { c.name = name }} }

// RequireBuildID refuses a mount unless it has a .modules manifest at its top,
// and each one there has this ID. For another ID the error matches
// [versioning.ErrStale] and gives both.
func RequireBuildID(id string) Option { return Option{func(c *config) { c.buildID = &id }} }

// WithConfig reads an ini file that is kept elsewhere, after the mount's own
// DefaultEngine.ini and in the same way. The name is for errors.
func WithConfig(name string, ini []byte) Option {
	return Option{func(c *config) { c.inis = append(c.inis, iniFile{name, ini}) }}
}

// WithRedirects adds renames to those of the ini files.
func WithRedirects(redirects ...serialize.Redirect) Option {
	return Option{func(c *config) { c.redirects = append(c.redirects, redirects...) }}
}

// WithOptions applies options, such as [serialize.WithLimits] or
// [serialize.WithProgram], to every asset of the store, whatever its mount.
// Give redirects to [WithRedirects] instead: the store's own replace any here.
func WithOptions(opts ...serialize.Option) Option {
	return Option{func(c *config) { c.archive = append(c.archive, opts...) }}
}
