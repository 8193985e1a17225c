package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"runtime"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

func init() { suites["assets"] = benchAssets }

type assetItem struct {
	uobject.Object
	Title   string
	Price   int
	Curve   []float32
	Needs   []*assetItem
	Upgrade uobject.Soft[assetItem]
}

var _ = uclass.Register[assetItem]("bench.assetItem", uobject.ObjectClass)

// assetFolder is content in which the last asset needs all the others, in a chain.
type assetFolder struct {
	dir, last string
	files     []string
}

func makeAssetFolder(dir string, n int) *assetFolder {
	check(os.Mkdir(dir, 0o777))
	f := &assetFolder{dir: dir}
	store, items := f.open(), make([]*assetItem, n)
	for i := range items {
		f.last = fmt.Sprintf("/Items/Set%d/Item%d", i/100, i)
		item := must(asset.Create[assetItem](store, f.last))
		item.Title, item.Price, item.Curve = fmt.Sprint("Item number ", i), i, make([]float32, 256)
		for j := range item.Curve {
			item.Curve[j] = float32(i%7 + j/4)
		}
		if items[i] = item; i > 0 {
			item.Needs, item.Upgrade = []*assetItem{items[i-1], items[i/2]}, uobject.MakeSoft[assetItem](items[i/3].Path())
		}
		// Not Store.Save, which would wait for the disk each time.
		var data bytes.Buffer
		check(serialize.Save(&data, item))
		f.files = append(f.files, filepath.Join(dir, f.last+".marrow"))
		check(os.MkdirAll(filepath.Dir(f.files[i]), 0o777))
		check(os.WriteFile(f.files[i], data.Bytes(), 0o666))
	}
	return f
}

func (f *assetFolder) open() *asset.Store { return must(asset.OpenDir(uobject.NewHeap(), f.dir)) }

func (f *assetFolder) expectAll(n int) {
	if n != len(f.files) {
		log.Panicf("%d assets of %d", n, len(f.files))
	}
}

func (f *assetFolder) scan() {
	f.expectAll(len(must(f.open().Scan(context.Background(), asset.ScanOptions{})).List("/")))
}

func (f *assetFolder) load() {
	last, _, err := asset.Load[assetItem](f.open(), f.last)
	check(err)
	f.expectAll(last.Heap().Len())
}

func (f *assetFolder) cook(out string) {
	f.expectAll(len(must(f.open().Cook(context.Background(), out, asset.CookOptions{Roots: []string{f.last}})).Assets))
}

func (f *assetFolder) resave() {
	f.expectAll(len(must(f.open().Resave(context.Background(), asset.ResaveOptions{DryRun: true}))))
}

// peek is given the files' names, which a scan has to find.
func (f *assetFolder) peek() {
	buffer := make([]byte, 4096)
	for _, name := range f.files {
		file := must(os.Open(name))
		if _, err := file.Read(buffer); err != io.EOF {
			check(err)
		}
		file.Close()
	}
}

func (f *assetFolder) readAll() {
	for _, name := range f.files {
		must(os.ReadFile(name))
	}
}

func benchAssets(t *table) {
	top := must(os.MkdirTemp("", "assets"))
	defer os.RemoveAll(top)
	n := scaled(10_000)
	large, small := makeAssetFolder(filepath.Join(top, "large"), n), makeAssetFolder(filepath.Join(top, "small"), n/10)
	out := filepath.Join(top, "out")
	reset := func() {
		check(os.RemoveAll(out))
		runtime.GC()
	}
	for _, job := range []struct {
		row
		rounds int
		ours   func(*assetFolder)
		peer   func()
	}{
		{row{"scan", "open each file and read 4 KiB", 2}, 11, (*assetFolder).scan, large.peek},
		{row{"load", "os.ReadFile of each file", 0}, 5, (*assetFolder).load, large.readAll},
		{row{"dry run of a re-save", "os.ReadFile of each file", 0}, 3, (*assetFolder).resave, large.readAll},
		{row{"cook to a zip", "os.ReadFile of each file", 0}, 3, func(f *assetFolder) { f.cook(filepath.Join(out, "game.zip")) }, large.readAll},
		{row{"cook to a folder", "os.CopyFS", 0}, 3, func(f *assetFolder) { f.cook(out) }, func() { check(os.CopyFS(out, os.DirFS(large.dir))) }},
	} {
		times := turns(job.rounds, contender{reset, func() { job.ours(large) }}, contender{reset, job.peer}, contender{reset, func() { job.ours(small) }})
		job.name = fmt.Sprintf("%s, per asset of %d", job.name, n)
		t.add(job.row, times[0]/float64(n), times[1]/float64(n), nanoseconds)
		t.add(row{job.name, fmt.Sprintf("ours, per asset of %d", n/10), 1.5}, times[0]/float64(n), times[2]/float64(n/10), nanoseconds)
	}
}
