package inspect

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type (
	mood  uint8
	point struct{ X, Y int }
	stats struct {
		Rolls []int `uprop:"min=1,max=20"`
		Seed  int   `uprop:"readonly"`
	}
	dice struct {
		Sides [2]int  `uprop:"min=4"`
		Malus float32 `uprop:"max=-0.5"`
	}
	loop    struct{ Next *loop }
	hidden  struct{ n int }
	fighter interface{ fight() }
	touchy  struct{ Armed bool }

	actor struct {
		uobject.Object
		Health float32 `uprop:"min=0,max=100"`
		Big    int64
		Huge   uint64
		Awake  bool
		Note   string
		Mood   mood
		Born   time.Time
		Stats  stats
		Home   *point
		Loop   *loop
		Data   []byte
		Target *actor
		Seen   uobject.Weak[actor]
		Skin   uobject.Soft[actor]
		Rival  fighter
		Squad  []*actor
		Extra  any
		Spawns *uclass.Class
		Bag    map[string]int
		Scores map[int]int
		Moods  map[mood]int
		Dice   []dice
		Tiles  map[point]mood
		Grudge map[*actor]int
		Died   uobject.Event[int]
		Touchy touchy

		Odd     map[hidden]int `uprop:"transient"`
		Service *stats         `uprop:"transient"`
		Shared  map[int]int    `uprop:"untraced"`
		Status  string         `uprop:"untraced"`
	}
	knight struct{ actor }
)

func (*knight) fight() {}

func (t touchy) MarshalText() ([]byte, error) {
	if t.Armed {
		panic("touched")
	}
	return nil, nil
}

func (*touchy) UnmarshalText([]byte) error { return nil }

var (
	_           = uclass.RegisterEnum("test.Mood", map[string]mood{"Calm": 0, "Angry": 1})
	_           = uclass.RegisterStruct[point]("test.Point")
	actorClass  = uclass.Register[actor]("test.Actor", uobject.ObjectClass, uclass.CastFlag())
	knightClass = uclass.Register[knight]("test.Knight", actorClass)
)

// world is a game whose goroutine is the test's.
type world struct {
	*testing.T
	heap      *uobject.Heap
	collector *gc.Collector
	in        *Inspector
	hero      *actor
	eachFrame func()
}

func newWorld(t *testing.T) *world {
	w := &world{T: t, heap: uobject.NewHeap(), eachFrame: func() {}}
	w.collector = gc.New(w.heap)
	w.in = New(w.heap, w.collector, nil)
	t.Cleanup(func() { w.in.Close() })
	w.hero = named[actor](w.heap, "Hero")
	w.heap.AddRoot(w.hero)
	return w
}

func named[T any, P uobject.Ptr[T]](outer uobject.Outer, name string) *T {
	obj, err := uobject.NewNamed[T, P](outer, name)
	if err != nil {
		panic(err)
	}
	return obj
}

func (w *world) id(obj uobject.Any) objectID { return w.in.link(obj).ID }

func post(call string, request any) *http.Request {
	body, _ := json.Marshal(request)
	r := httptest.NewRequest("POST", "http://localhost:7070/any/where?call="+call, bytes.NewReader(body))
	r.RemoteAddr = "127.0.0.1:5000"
	return r
}

// serve polls, as a turn-based game does, until the request is answered.
func (w *world) serve(r *http.Request) *httptest.ResponseRecorder {
	response, done := httptest.NewRecorder(), make(chan struct{})
	go func() {
		defer close(done)
		w.in.ServeHTTP(response, r)
	}()
	for {
		select {
		case <-done:
			return response
		case <-w.in.Ready():
			w.in.Poll()
			w.eachFrame()
		}
	}
}

func (w *world) try(call string, request any) error {
	if response := w.serve(post(call, request)); response.Code != http.StatusOK {
		return errors.New(strings.TrimSpace(response.Body.String()))
	}
	return nil
}

func ask[Reply any](w *world, call string, request any) (reply Reply) {
	w.Helper()
	response := w.serve(post(call, request))
	if err := json.Unmarshal(response.Body.Bytes(), &reply); err != nil {
		w.Fatalf("%s %+v: %d %s", call, request, response.Code, response.Body)
	}
	return reply
}

func (w *world) do(call string, request any) {
	w.Helper()
	ask[struct{}](w, call, request)
}

// rows returns an object's rows by path, with these paths open.
func (w *world) rows(obj uobject.Any, open ...string) map[string]*row {
	w.Helper()
	request := detailsRequest{ID: w.id(obj), Open: map[string]uint32{}}
	for _, path := range open {
		request.Open[path] = 0
	}
	byPath := map[string]*row{}
	for queue := ask[detailsReply](w, "details", request).Rows; len(queue) > 0; queue = append(queue[1:], queue[0].Rows...) {
		byPath[queue[0].Path] = queue[0]
	}
	return byPath
}

func (w *world) edit(path, action, text string) editRequest {
	return editRequest{place: place{w.id(w.hero), path}, Action: action, Text: text}
}

func names(list *listing) string {
	var all []string
	for _, n := range list.Nodes {
		all = append(all, n.Name)
	}
	return strings.Join(all, " ")
}
