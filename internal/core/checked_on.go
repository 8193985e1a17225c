//go:build marrowcheck

package core

// Checked is set by the build tag marrowcheck, which turns on costly checks and records.
const Checked = true
