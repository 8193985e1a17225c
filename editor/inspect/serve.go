package inspect

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/marrow/marrow/asset"
)

const maxRequestBytes = 1 << 20

// Listen serves the inspector in the background until [Inspector.Close], and
// returns the page's URL. The address must be on loopback: "localhost:7070",
// ":7070" for the same, or "localhost:0" for any free port.
func (in *Inspector) Listen(address string) (pageURL string, err error) {
	host, port, err := net.SplitHostPort(address)
	switch {
	case err != nil:
		return "", fmt.Errorf("inspect: %w; want one like localhost:7070", err)
	case host == "" || strings.EqualFold(host, "localhost"):
		host = "127.0.0.1"
	case !isLoopback(address):
		return "", fmt.Errorf("inspect: %q is not on loopback; listen on localhost:%s, and reach that through a tunnel", address, port)
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.isClosed() {
		return "", fmt.Errorf("inspect: %w", errClosed)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return "", fmt.Errorf("inspect: %w", err)
	}
	server := &http.Server{Handler: in, ReadHeaderTimeout: 10 * time.Second}
	in.stops = append(in.stops, func() error {
		defer listener.Close() // the server knows it only once Serve has begun
		return server.Close()
	})
	go server.Serve(listener)
	return "http://" + listener.Addr().String() + "/", nil
}

func isLoopback(hostAndPort string) bool {
	host := (&url.URL{Host: hostAndPort}).Hostname()
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.Unmap().IsLoopback()
}

// ServeHTTP serves the page and its requests. It ignores the URL's path, so it
// can be mounted anywhere. It answers only clients on loopback that also name a
// loopback host, and refuses what pages of other origins send.
func (in *Inspector) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	call := calls[r.URL.Query().Get("call")]
	switch {
	case !isLoopback(r.RemoteAddr) || !isLoopback(r.Host): // the Host gives DNS rebinding away
		http.Error(w, "the inspector answers only on localhost", http.StatusForbidden)
	case r.Method == http.MethodGet || r.Method == http.MethodHead:
		servePage(w)
	case r.Method != http.MethodPost:
		w.Header().Set("Allow", "GET, HEAD, POST")
		http.Error(w, "want GET or POST", http.StatusMethodNotAllowed)
	case new(http.CrossOriginProtection).Check(r) != nil:
		http.Error(w, "the inspector answers only its own page", http.StatusForbidden)
	case call == nil:
		http.Error(w, "no such call", http.StatusNotFound)
	default:
		in.answer(w, r, call)
	}
}

func (in *Inspector) answer(w http.ResponseWriter, r *http.Request, call handler) {
	ctx := r.Context()
	// A request may have lain unread while the process was stopped, so the page
	// says when it gives up: in milliseconds since 1970, by the game's clock.
	if until := r.URL.Query().Get("until"); until != "" {
		milliseconds, err := strconv.ParseInt(until, 10, 64)
		if err != nil {
			http.Error(w, "until: want a whole number", http.StatusBadRequest)
			return
		}
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadlineCause(ctx, time.UnixMilli(milliseconds), errNotPolled)
		defer cancel()
	}
	reply, err := call(in, ctx, json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes)))
	if err != nil {
		http.Error(w, err.Error(), statusOf(err))
		return
	}
	w.Header().Set("Content-Type", "application/json")
	json.NewEncoder(w).Encode(reply)
}

func statusOf(err error) int {
	switch {
	case errors.Is(err, errGone):
		return http.StatusGone
	case errors.Is(err, errShifted), errors.Is(err, errOtherStep), errors.Is(err, asset.ErrChanged):
		return http.StatusConflict
	case errors.Is(err, errNotPolled), errors.Is(err, errClosed):
		return http.StatusServiceUnavailable
	}
	return http.StatusBadRequest
}

// calls is what the page can ask for. Even reads are POSTs, since some make
// the game pause, and another site can cause a GET.
var calls = map[string]handler{
	"status":  withJSON((*Inspector).status),
	"tree":    withJSON((*Inspector).tree),
	"search":  withJSON((*Inspector).search),
	"details": withJSON((*Inspector).details),
	"why":     withJSON((*Inspector).why),
	"classes": withJSON((*Inspector).classes),
	"assets":  withJSON((*Inspector).assets),
	"deleted": withJSON((*Inspector).deleted),
	"edit":    withJSON(changing((*Inspector).edit)),
	"delete":  withJSON(changing((*Inspector).delete)),
	"undo":    withJSON(changing((*Inspector).undo)),
	"redo":    withJSON(changing((*Inspector).redo)),
	"forget":  withJSON(changing((*Inspector).forget)),
	"open":    withJSON(changing((*Inspector).openAsset)),
	"close":   withJSON(changing((*Inspector).closeAsset)),
	"save":    withJSON(changing((*Inspector).saveAsset)),
	"reload":  withJSON(changing((*Inspector).reloadAsset)),
	"pin":     withJSON(changing((*Inspector).pin)),
	"revert":  withJSON(changing((*Inspector).revert)),
	"collect": withJSON(changing((*Inspector).collect)),
}

// A handler runs on the request's goroutine. Its reply holds nothing of the heap.
type handler func(*Inspector, context.Context, *json.Decoder) (reply any, err error)

func withJSON[Request, Reply any](call func(*Inspector, context.Context, Request) (Reply, error)) handler {
	return func(in *Inspector, ctx context.Context, body *json.Decoder) (any, error) {
		var request Request
		body.DisallowUnknownFields()
		if err := body.Decode(&request); err != nil {
			return nil, fmt.Errorf("the request: %w", err)
		}
		return call(in, ctx, request)
	}
}

// changing runs all of a change in one Poll.
func changing[Request, Reply any](change func(*Inspector, Request) (Reply, error)) func(*Inspector, context.Context, Request) (Reply, error) {
	return func(in *Inspector, ctx context.Context, request Request) (reply Reply, err error) {
		err = in.onGame(ctx, func() (err error) {
			in.changed = true // an undo that fails may have done a part
			in.overrides.forget()
			reply, err = change(in, request)
			return err
		})
		return reply, err
	}
}
