//go:build !marrowcheck

package cast

const checked = false
