package asset

import (
	"slices"

	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/redirect"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/versioning"
)

// rulesOf and tableOf return the only field of their argument, as package handle does for other types.

func rulesOf(r *serialize.Redirect) *[]redirect.Rule { return mem.At[[]redirect.Rule](mem.AddrOf(r)) }

func tableOf(r *serialize.Redirects) *redirect.Table {
	return *mem.At[*redirect.Table](mem.AddrOf(r))
}

// source is a store as its heap's loads see it.
type source struct{ *Store }

func (s source) ReadPackage(path string) ([]byte, string, error) { return s.read(path) }

func (s source) LoadPackage(path string) (*core.Header, error) {
	root, _, err := loadAny(s.Store, path)
	return core.HeaderOf(root), err
}

func (s source) Redirect(path string) string { return s.redirects.Path(path) }

func (s source) Config() *codec.Config { return s.config() }

// config returns what the store's options, and then more, come to.
func (s *Store) config(more ...serialize.Option) *codec.Config {
	return codec.Configure[serialize.Archive](slices.Concat(s.options, more)...)
}

// settings returns the limits and the versions that the store's options, and then more, come to.
func (s *Store) settings(more ...serialize.Option) (wire.Limits, versioning.Stamp) {
	c := s.config(more...)
	return c.Limits, c.Stamp()
}
