//go:build !wasm

package asset_test

import (
	"fmt"
	"os"
	"time"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/uobject"
)

func ExampleWatch() {
	dir := must(os.MkdirTemp("", "content"))
	defer os.RemoveAll(dir)
	check(os.WriteFile(dir+"/Iron.marrow.yaml", []byte("class: game.Item\nPrice: 3\n"), 0o666))
	store := must(asset.OpenDir(uobject.NewHeap(), dir))
	iron, _, err := asset.Load[Item](store, "/Iron")
	check(err)

	watcher := must(asset.Watch(dir))
	defer watcher.Close()
	check(os.WriteFile(dir+"/Iron.marrow.yaml", []byte("class: game.Item\nPrice: 4\n"), 0o666))
	for iron.Price == 3 { // the game's loop
		select {
		case <-watcher.Changes():
			if _, err := store.Reload(); err != nil {
				fmt.Println(err) // the file and the line; nothing has changed
			}
		case <-time.After(time.Second / 60):
		}
	}
	fmt.Println(iron.Price)
	// Output: 4
}
