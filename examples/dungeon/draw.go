package main

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/gdamore/tcell/v2"

	"github.com/marrow/marrow/uobject"
)

const (
	screenW, screenH = 80, 24
	sideX            = width + 1
	logY, logRows    = height + 1, 4
)

var (
	plain = tcell.StyleDefault.Foreground(tcell.ColorSilver).Background(tcell.ColorBlack)
	faint = plain.Foreground(tcell.ColorGray)
	bold  = plain.Foreground(tcell.ColorWhite).Bold(true)
	alarm = bold.Background(tcell.ColorMaroon)
)

func (l Look) style() tcell.Style { return bold.Foreground(tcell.GetColor(l.Color)) }
func (l Look) glyph() string      { return string([]rune(l.Glyph + "?")[0]) }

func (l Look) check(of uobject.Any) error {
	if l.Color != "" && !tcell.GetColor(l.Color).Valid() {
		return fmt.Errorf("%s: the Color %q is no CSS name, such as red", of.UObject().Path(), l.Color)
	}
	return nil
}

// put writes text, which may come from a file or a script, with no control character.
func (u *ui) put(x, y int, style tcell.Style, text string) {
	u.screen.PutStrStyled(x, y, strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, text), style)
}

func (u *ui) draw() {
	defer u.screen.Show()
	u.screen.Fill(' ', plain)
	if w, h := u.screen.Size(); w < screenW || h < screenH {
		u.put(0, 0, alarm, fmt.Sprintf("Needs %d by %d.", screenW, screenH))
		return
	}
	g := u.game
	if g.whole() {
		u.put(0, 0, bold, fmt.Sprintf("Floor %d of %d", g.Level.Depth, lastFloor))
		u.put(14, 0, faint, fmt.Sprintf("turn %d  seed %d  objects %d  %s", g.Turn, g.Seed, u.heap.Len(), u.inspectorURL))
		u.drawMap()
		u.drawSide()
		u.drawLog()
	}
	u.put(0, screenH-1, faint, "arrows move  . wait  x explore  f fight  1-5 use  Enter take  S save  ? help")
	if u.problem != nil {
		cause, _, _ := strings.Cut(u.problem.Error(), "\n") // the rest is a traceback
		for i, line := range wrap(cause+" (Esc hides this)", screenW) {
			u.put(0, logY+i, alarm, fmt.Sprintf("%-*s", screenW, line))
		}
	}
	const whatNext = "N: new game    L: load    q: quit"
	switch {
	case u.dialog != nil:
		u.drawBox(u.dialog.lines...)
	case !g.whole():
		u.drawBox("The game, its hero or its level is gone.", "Undo that in the inspector: "+u.inspectorURL, "", whatNext)
	case g.Outcome == Won:
		u.drawBox("The lich crumbles. You have won!", g.summary(), "", whatNext)
	case g.Outcome == Died:
		u.drawBox("The dungeon keeps you.", g.summary(), "", whatNext)
	}
}

func (u *ui) drawMap() {
	g := u.game
	lit := g.Level.view(g.Hero.Pos)
	tile := func(p Pos, glyph string, style tcell.Style) {
		if !g.Level.Seen.at(p) && !lit.at(p) {
			return
		}
		if lit.at(p) && g.threatened(p) {
			style = style.Background(tcell.ColorMaroon)
		}
		u.put(p.X, p.Y+1, style, glyph)
	}
	for i := range width * height {
		p, glyph, style := Pos{i % width, i / width}, "#", plain.Foreground(tcell.ColorDimGray)
		if g.Level.Floor.at(p) {
			glyph = "."
		}
		if lit.at(p) {
			style = plain.Foreground(tcell.ColorWheat)
		}
		tile(p, glyph, style)
	}
	if g.Level.Stairs != nil {
		tile(*g.Level.Stairs, ">", bold)
	}
	for _, item := range g.items() {
		tile(item.Pos, item.Def.Look.glyph(), item.Def.Look.style())
	}
	for _, m := range g.Foes() {
		tile(m.Pos, m.Look.glyph(), m.Look.style())
	}
	tile(g.Hero.Pos, g.Hero.Look.glyph(), g.Hero.Look.style())
}

func (u *ui) drawSide() {
	g, hero, y := u.game, u.game.Hero, 0
	line := func(style tcell.Style, format string, args ...any) {
		if y++; y <= height {
			u.put(sideX, y, style, fmt.Sprintf(format, args...))
		}
	}
	health := bold
	if hero.isFailing() {
		health = alarm
	}
	line(health, "Health %d/%d", hero.Health, hero.MaxHealth)
	line(plain, "Power %d  Armor %d", hero.Power, hero.Armor)
	var gifts []string
	for _, gift := range hero.Gifts {
		if gift.exists() {
			gifts = append(gifts, gift.Def.Look.Title)
		}
	}
	line(faint, "%.*s", screenW-sideX, strings.Join(gifts, " "))
	for i, item := range hero.Pack {
		if item.exists() {
			line(item.Def.Look.style(), "%d %s: %s", i+1, item.Def.Look.Title, item.Def.Look.Hint)
		} else {
			line(faint, "%d", i+1)
		}
	}
	y++
	hinted := map[string]bool{}
	for _, m := range g.Foes() {
		line(m.Look.style(), "%s %-8s %2d hp %s", m.Look.glyph(), m.Look.Title, m.Health, m.state())
		if !hinted[m.Look.Hint] {
			hinted[m.Look.Hint] = true
			line(faint, "  %s", m.Look.Hint)
		}
	}
	for _, item := range g.items() {
		if look := item.Def.Look; g.Level.Sees(hero.Pos, item.Pos) {
			line(look.style(), "%s %s: %s", look.glyph(), look.Title, look.Hint)
		}
	}
}

func (m *Monster) state() string {
	switch {
	case m.Asleep:
		return "asleep"
	case m.Stunned > 0:
		return fmt.Sprintf("idle for %d", m.Stunned)
	case len(m.Aim) > 0:
		return fmt.Sprintf("AIMS %d!", m.Power)
	}
	return fmt.Sprintf("hits for %d", m.Power)
}

// drawLog gives each turn's messages a paragraph, and shows the last lines.
func (u *ui) drawLog() {
	log, y := u.game.Log, logY+logRows
	for len(log) > 0 {
		turn, text, style := log[len(log)-1].Turn, "", faint
		for ; len(log) > 0 && log[len(log)-1].Turn == turn; log = log[:len(log)-1] {
			text = log[len(log)-1].Text + " " + text
		}
		if turn >= u.game.Turn-1 {
			style = plain
		}
		lines := wrap(text, screenW)
		y -= len(lines)
		for i, line := range lines {
			if y+i >= logY {
				u.put(0, y+i, style, line)
			}
		}
	}
}

func (u *ui) drawBox(text ...string) {
	const boxW = 66
	lines := []string{""}
	for _, line := range text {
		lines = append(lines, wrap(line, boxW)...)
	}
	for i, line := range append(lines, "") {
		u.put((screenW-boxW)/2-2, 3+i, bold.Background(tcell.ColorNavy), fmt.Sprintf("  %-*s  ", boxW, line))
	}
}

// wrap breaks text into lines of at most limit characters, at spaces where it can.
func wrap(text string, limit int) (lines []string) {
	rest := []rune(strings.TrimSpace(text))
	for len(rest) > limit {
		end := limit
		for end > 0 && rest[end-1] != ' ' {
			end--
		}
		if end == 0 {
			end = limit
		}
		lines, rest = append(lines, string(rest[:end])), rest[end:]
	}
	return append(lines, string(rest))
}
