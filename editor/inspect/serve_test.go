package inspect

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func TestOnlyItsOwnPageMayWrite(t *testing.T) {
	const ok, refused = http.StatusOK, http.StatusForbidden
	header := func(name, value string) func(*http.Request) {
		return func(r *http.Request) { r.Header.Set(name, value) }
	}
	host := func(name string) func(*http.Request) { return func(r *http.Request) { r.Host = name } }
	for name, c := range map[string]struct {
		change func(*http.Request)
		status int
		edits  bool
	}{
		"own origin":     {header("Origin", "http://localhost:7070"), ok, true},
		"IPv4":           {host("127.0.0.1:1"), ok, true},
		"IPv6":           {host("[::1]:1"), ok, true},
		"no port":        {host("LocalHost"), ok, true},
		"another host":   {host("game.example:7070"), refused, false},
		"a look-alike":   {host("localhost.game.example"), refused, false},
		"no host":        {host(""), refused, false},
		"a far client":   {func(r *http.Request) { r.RemoteAddr = "192.0.2.1:5000" }, refused, false},
		"another origin": {header("Origin", "http://game.example"), refused, false},
		"another port":   {header("Origin", "http://localhost:8080"), refused, false},
		"a null origin":  {header("Origin", "null"), refused, false},
		"the same site":  {header("Sec-Fetch-Site", "same-site"), refused, false},
		"a GET":          {func(r *http.Request) { r.Method = "GET" }, ok, false},
		"a PUT":          {func(r *http.Request) { r.Method = "PUT" }, http.StatusMethodNotAllowed, false},
	} {
		w := newWorld(t)
		r := post("edit", w.edit("Big", "set", "7"))
		c.change(r)
		if got := w.serve(r).Code; got != c.status || (w.hero.Big == 7) != c.edits {
			t.Errorf("%s: status %d, and Big is %d", name, got, w.hero.Big)
		}
	}
}

func TestBadRequests(t *testing.T) {
	w := newWorld(t)
	for _, c := range []struct {
		call    string
		request any
		want    string
	}{
		{"nothing", nil, "no such call"},
		{"details", objectRequest{5}, "gone"},
		{"search", map[string]int{"offset": -1}, "the request"},
		{"search", map[string]int{"ofset": 1}, "unknown field"},
		{"search", searchRequest{Text: strings.Repeat("x", maxRequestBytes)}, "too large"},
		{"undo", nil, "no step"},
	} {
		if err := w.try(c.call, c.request); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.call, err, c.want)
		}
	}
}

func TestListen(t *testing.T) {
	w := newWorld(t)
	for _, address := range []string{"0.0.0.0:0", "[::]:0", "7070"} {
		if url, err := w.in.Listen(address); err == nil {
			t.Errorf("%s is served at %s", address, url)
		}
	}
	url, err := w.in.Listen(":0")
	if err != nil || !strings.HasPrefix(url, "http://127.0.0.1:") {
		t.Fatal(url, err)
	}
	response, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	if policy := response.Header.Get("Content-Security-Policy"); !strings.Contains(policy, "default-src 'none'") || !strings.Contains(string(body), "function start()") {
		t.Errorf("got %d bytes under the policy %q", len(body), policy)
	}
	w.in.Close()
	if _, err := http.Get(url); err == nil {
		t.Error("it answers after Close")
	}
	if _, err := w.in.Listen(":0"); err == nil {
		t.Error("it listens after Close")
	}
	if got := w.serve(post("status", nil)).Code; got != http.StatusServiceUnavailable {
		t.Errorf("a request after Close gets status %d", got)
	}
}

func TestAnEditThatTimedOutIsNeverMade(t *testing.T) {
	w := newWorld(t)
	w.in.patience = time.Millisecond
	response := httptest.NewRecorder()
	w.in.ServeHTTP(response, post("edit", w.edit("Big", "set", "7")))
	if changed := w.in.Poll(); changed || w.hero.Big != 0 || !strings.Contains(response.Body.String(), "not calling Poll") {
		t.Errorf("changed is %v, Big is %d, and the reply is %q", changed, w.hero.Big, response.Body)
	}
}

func TestPollReportsChanges(t *testing.T) {
	w := newWorld(t)
	for call, want := range map[string]bool{"status": false, "collect": true} {
		go w.in.ServeHTTP(httptest.NewRecorder(), post(call, nil))
		<-w.in.Ready()
		if got := w.in.Poll(); got != want {
			t.Errorf("%s: Poll is %v", call, got)
		}
	}
}

func TestAPanicIsAnError(t *testing.T) {
	w := newWorld(t)
	w.hero.Touchy.Armed = true
	if rows := w.rows(w.hero); rows["Touchy"].Error != "panic: touched" || !rows["Touchy"].Locked || rows["Big"].Text != "0" {
		t.Errorf("got %+v and %+v", rows["Touchy"], rows["Big"])
	}
}

func TestNilIsOff(t *testing.T) {
	var in *Inspector
	if in.Poll() || in.Ready() != nil || in.Close() != nil {
		t.Error("a nil inspector did something")
	}
}
