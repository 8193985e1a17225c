package main

const (
	width, height = 52, 18
	sightRadius   = 7
)

// Pos is a tile, or the step from one to another.
type Pos struct{ X, Y int }

var directions = []Pos{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}

func (p Pos) plus(q Pos) Pos    { return Pos{p.X + q.X, p.Y + q.Y} }
func (p Pos) inside() bool      { return p.X >= 0 && p.X < width && p.Y >= 0 && p.Y < height }
func (p Pos) stepsTo(q Pos) int { return abs(p.X-q.X) + abs(p.Y-q.Y) }

func abs(n int) int { return max(n, -n) }

// Grid has a value for each tile. Scripts and the inspector can put a creature
// anywhere, so it takes any position, and is zero beyond its edges.
type Grid[T any] [height][width]T

func (g *Grid[T]) at(p Pos) (value T) {
	if p.inside() {
		value = g[p.Y][p.X]
	}
	return value
}

func (g *Grid[T]) set(p Pos, value T) {
	if p.inside() {
		g[p.Y][p.X] = value
	}
}

// Line lists the tiles after from, up to and including to.
func (l *Level) Line(from, to Pos) (line []Pos) {
	if !from.inside() || !to.inside() {
		return nil
	}
	n := max(abs(to.X-from.X), abs(to.Y-from.Y))
	for i := 1; i <= n; i++ {
		between := func(a, b int) int { return (2*(a*(n-i)+b*i) + n) / (2 * n) }
		line = append(line, Pos{between(from.X, to.X), between(from.Y, to.Y)})
	}
	return line
}

// Sees reports whether two tiles are in sight of each other.
func (l *Level) Sees(from, to Pos) bool {
	dx, dy := from.X-to.X, from.Y-to.Y
	if !from.inside() || !to.inside() || dx*dx+dy*dy > sightRadius*(sightRadius+1) {
		return false
	}
	for _, p := range l.Line(from, to) {
		if p != to && !l.Floor.at(p) {
			return false
		}
	}
	return true
}

// Around lists the floor tiles in a square about center, which is among them.
func (l *Level) Around(center Pos, radius int) (tiles []Pos) {
	for y := max(center.Y-radius, 0); y <= min(center.Y+radius, height-1); y++ {
		for x := max(center.X-radius, 0); x <= min(center.X+radius, width-1); x++ {
			if l.Floor[y][x] {
				tiles = append(tiles, Pos{x, y})
			}
		}
	}
	return tiles
}

// view marks the floor in sight of eye, and the walls beside it.
func (l *Level) view(eye Pos) (lit Grid[bool]) {
	for _, p := range l.Around(eye, sightRadius) {
		if !l.Sees(eye, p) {
			continue
		}
		lit.set(p, true)
		for i := range 9 {
			if wall := p.plus(Pos{i%3 - 1, i/3 - 1}); !l.Floor.at(wall) {
				lit.set(wall, true)
			}
		}
	}
	return lit
}

// walk searches outwards from start over the tiles that are open, and returns
// the first step of a shortest way to a goal.
func (l *Level) walk(start Pos, open, goal func(Pos) bool) (step Pos, found bool) {
	var first Grid[Pos]
	for queue := []Pos{start}; len(queue) > 0; queue = queue[1:] {
		for _, step := range directions {
			next := queue[0].plus(step)
			if next == start || !l.Floor.at(next) || first.at(next) != (Pos{}) {
				continue
			}
			if queue[0] != start {
				step = first.at(queue[0])
			}
			if goal(next) {
				return step, true
			}
			if first.set(next, step); open(next) {
				queue = append(queue, next)
			}
		}
	}
	return Pos{}, false
}

func anywhere(Pos) bool { return true }
