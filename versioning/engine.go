package versioning

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// maxChangelist is Unreal's limit: it keeps the top bit for the licensee flag.
const maxChangelist = math.MaxInt32

// Engine is the version of a whole program.
type Engine struct {
	Major, Minor, Patch uint16
	// Changelist is the source control revision, of at most 31 bits. Zero
	// marks a local build, which is compatible with everything.
	Changelist uint32
	// Licensee says that Changelist counts in a game studio's source
	// control, not in that of the engine's maker.
	Licensee bool
	// Branch is for display only. A + in it stands for a /.
	Branch string
}

// ParseEngine reads text such as "5.4.4-35576357+++UE5+Release-5.4". The
// changelist and the branch may be left out. The text has no licensee flag.
func ParseEngine(s string) (Engine, error) {
	numbers, branch, _ := strings.Cut(strings.TrimSpace(s), "+")
	release, changelist, hasChangelist := strings.Cut(numbers, "-")
	parts := strings.SplitN(release, ".", 4)
	if len(parts) != 3 {
		return Engine{}, fmt.Errorf("engine version %.80q: want Major.Minor.Patch[-Changelist][+Branch]", s)
	}
	if hasChangelist {
		parts = append(parts, changelist)
	}
	names := [4]string{"major version", "minor version", "patch version", "changelist"}
	limits := [4]uint64{math.MaxUint16, math.MaxUint16, math.MaxUint16, maxChangelist}
	var values [4]uint64
	for i, part := range parts {
		value, err := parseNumber(part, limits[i])
		if err != nil {
			return Engine{}, fmt.Errorf("engine version %.80q: %s is %.40q; %w", s, names[i], part, err)
		}
		values[i] = value
	}
	return Engine{
		Major: uint16(values[0]), Minor: uint16(values[1]), Patch: uint16(values[2]),
		Changelist: uint32(values[3]), Branch: branch,
	}, nil
}

func parseNumber(digits string, limit uint64) (uint64, error) {
	n, err := strconv.ParseUint(digits, 10, 64)
	if err != nil || n > limit {
		return 0, fmt.Errorf("want a whole number from 0 to %d", limit)
	}
	return n, nil
}

// String returns the text that [ParseEngine] reads.
func (e Engine) String() string {
	s := fmt.Sprintf("%d.%d.%d-%d", e.Major, e.Minor, e.Patch, e.Changelist)
	if e.Branch != "" {
		s += "+" + strings.ReplaceAll(e.Branch, "/", "+")
	}
	return s
}

// Compare returns -1, 0 or +1 as e is older than, the same as or newer than
// other. Within one Major.Minor.Patch, a licensee's changelist is newer than
// any of the engine maker's. The branch plays no part.
func (e Engine) Compare(other Engine) int {
	return cmp.Or(
		cmp.Compare(e.Major, other.Major),
		cmp.Compare(e.Minor, other.Minor),
		cmp.Compare(e.Patch, other.Patch),
		cmp.Compare(bit(e.Licensee), bit(other.Licensee)),
		cmp.Compare(e.Changelist, other.Changelist),
	)
}

// CanLoad reports whether a program at version e may load what version saved
// wrote: saved is no newer, or either has changelist 0.
func (e Engine) CanLoad(saved Engine) bool {
	return e.Changelist == 0 || saved.Changelist == 0 || e.Compare(saved) >= 0
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
