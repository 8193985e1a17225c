//go:build unix

package browsertest

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const beTheGame = "INSPECTOR_TEST_GAME"

// playAsChild prints the game's address, and then the goblin's speed for each line that it reads.
func playAsChild(t *testing.T) {
	g := startGame(t)
	fmt.Println(g.url)
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		g.do(func() { fmt.Println(g.goblin.Speed) })
	}
}

// The game is a process of its own here, so that it can be stopped as a debugger stops it.
func TestAStoppedGame(t *testing.T) {
	if os.Getenv(beTheGame) != "" {
		playAsChild(t)
		return
	}
	p := openPage(t)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), beTheGame+"=1")
	input, err := child.StdinPipe()
	must(err)
	output, err := child.StdoutPipe()
	must(err)
	must(child.Start())
	t.Cleanup(func() { child.Wait() })
	lines := bufio.NewScanner(output)
	readLine := func() string {
		lines.Scan()
		return lines.Text()
	}
	expectSpeed := func(want string) {
		t.Helper()
		p.settle()
		fmt.Fprintln(input)
		if got := readLine(); got != want {
			t.Fatalf("the speed is %q, want %s", got, want)
		}
	}
	p.run(chromedp.Navigate(readLine()))
	p.choose("Goblin")
	speed := row("Speed", "[type=text]")

	must(child.Process.Signal(syscall.SIGSTOP))
	p.see("#connection.bad", "stopped in a debugger")
	p.replace(speed, "9"+kb.Enter)
	p.see(row("Speed", ".problem"), "did not answer in time")
	p.seeExactly(speed, "4")
	p.screenshot("stopped")
	must(child.Process.Signal(syscall.SIGCONT))
	p.see("#connection", "live")
	p.see(row("Speed", ".problem"), "Not done")
	expectSpeed("4")

	p.replace(speed, "9"+kb.Enter)
	expectSpeed("9")
	must(child.Process.Kill())
	p.see("#connection.bad", "not answering")
}
