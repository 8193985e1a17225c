package main

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/gdamore/tcell/v2"
)

// ui plays a world in a terminal.
type ui struct {
	*world
	screen       tcell.Screen
	saveDir      string
	inspectorURL string
	dialog       *dialog
	unsaved      bool
	quit         bool
}

// dialog covers the map until the next key, which goes to answer.
type dialog struct {
	lines  []string
	answer func(key rune)
}

var (
	keyRunes = map[tcell.Key]rune{
		tcell.KeyUp: 'k', tcell.KeyRight: 'l', tcell.KeyDown: 'j', tcell.KeyLeft: 'h',
		tcell.KeyEnter: '>', tcell.KeyCtrlC: 'q',
	}
	keySteps = map[rune]Pos{'k': {0, -1}, 'l': {1, 0}, 'j': {0, 1}, 'h': {-1, 0}, '.': {}, ' ': {}}
)

func (u *ui) handle(event tcell.Event) {
	switch event := event.(type) {
	case nil, *tcell.EventError: // the terminal has gone
		u.quit = true
	case *tcell.EventResize:
		u.screen.Sync()
	case *tcell.EventKey:
		key := keyRunes[event.Key()]
		if event.Key() == tcell.KeyRune {
			key = event.Rune()
		}
		if event.Key() == tcell.KeyEscape {
			u.problem = nil
		}
		u.press(key)
		u.report(u.collector.Collect().Err)
	}
}

func (u *ui) press(key rune) {
	if open := u.dialog; open != nil {
		u.dialog = nil
		open.answer(key)
		return
	}
	switch step, isStep := keySteps[key]; {
	case isStep:
		u.act(move(step))
	case key >= '1' && key < '1'+packSize:
		u.act(useItem(int(key - '1')))
	case key == '>':
		u.act(take)
	case key == 'x':
		u.act(wander)
	case key == 'f':
		u.act(fight)
	case key == 'S':
		u.chooseSlot("Save to which slot?", u.saveTo)
	case key == 'L':
		u.chooseSlot("Load which slot?", u.loadFrom)
	case key == 'N':
		u.abandon("start a new game", func() {
			u.report(u.start(rand.Uint64N(1e6)))
			u.unsaved = false
		})
	case key == 'q':
		u.abandon("quit", func() { u.quit = true })
	case key == '?':
		u.showHelp()
	}
}

func (u *ui) act(a action) {
	u.do(a)
	u.unsaved = true
}

func (u *ui) show(text string) {
	u.dialog = &dialog{strings.Split(text, "\n"), func(rune) {}}
}

func (u *ui) confirm(question string, yes func()) {
	u.show(question + "\n\ny: yes    any other key: no")
	u.dialog.answer = func(key rune) {
		if key == 'y' {
			yes()
		}
	}
}

// abandon asks first if what follows would lose progress.
func (u *ui) abandon(what string, then func()) {
	if u.unsaved && u.game.playing() {
		u.confirm("This game is not saved. Really "+what+"?", then)
	} else {
		then()
	}
}

func (u *ui) chooseSlot(title string, chosen func(slot)) {
	for number := 1; number <= slotCount; number++ {
		line, _ := slotIn(u.saveDir, number).describe()
		title += fmt.Sprintf("\n%d  %s", number, line)
	}
	u.show(title + "\n\nany other key: back")
	u.dialog.answer = func(key rune) {
		if key >= '1' && key < '1'+slotCount {
			chosen(slotIn(u.saveDir, int(key-'0')))
		}
	}
}

func (u *ui) saveTo(s slot) {
	save := func() {
		if err := s.save(u.game); err != nil {
			u.show("Not saved: " + err.Error())
			return
		}
		u.game.Say("Saved.")
		u.unsaved = false
	}
	if line, empty := s.describe(); empty {
		save()
	} else {
		u.confirm("Replace this save?\n"+line, save)
	}
}

func (u *ui) loadFrom(s slot) {
	if _, empty := s.describe(); empty {
		u.show("That slot is empty.")
		return
	}
	u.abandon("load another", func() {
		losses, err := s.load(u.world)
		if err != nil {
			u.show("Not loaded: " + explain(err))
			return
		}
		if len(losses) > 0 {
			u.show(fmt.Sprintf("Loaded in part. The slot still has it all, until you replace it.\n\nLoss 1 of %d: %s", len(losses), losses[0]))
		}
		u.game.Say("Loaded.")
		u.unsaved = false
	})
}

func (u *ui) showHelp() {
	u.show(`Go down five floors, and kill the lich.

arrows, hjkl   move, or attack      . or space   wait a turn
x              explore              1 to 5       use an item
f              close with the nearest monster, and attack it
Enter          take a gift (*) or the stairs (>)
S, L, N, q     save, load, new game, quit

Red tiles are struck next turn: step off, or lure a foe on.
Sleepers take double damage. Wounds don't heal by waiting.
Each floor has three gifts, and you may take one.

Press any key.`)
}
