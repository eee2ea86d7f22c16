package main

import (
	"bytes"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"paretoboard/server"
	"paretoboard/server/servertest"
	"paretoboard/store"
	"paretoboard/store/storetest"
)

// behindProxy serves a private store under a prefix of a TLS proxy, which replaces Host and adds no header.
// It returns the address at the proxy, and a client that keeps cookies and stays there.
func behindProxy(t *testing.T, st *store.Store, stripsPrefix bool) (string, *http.Client) {
	t.Helper()
	const prefix = "/tools/board"
	mux := http.NewServeMux()
	front := httptest.NewUnstartedServer(mux)
	front.EnableHTTP2 = true
	front.StartTLS()
	t.Cleanup(front.Close)

	base, _ := url.Parse(front.URL + prefix)
	back, _ := url.Parse(servertest.StartOn(t, st, server.Config{BaseURL: base, Private: true}).URL)
	var proxy http.Handler = &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(back) }}
	if stripsPrefix {
		proxy = http.StripPrefix(prefix, proxy)
	}
	mux.Handle(prefix+"/", proxy)

	client := front.Client()
	client.Jar, _ = cookiejar.New(nil)
	client.CheckRedirect = func(next *http.Request, _ []*http.Request) error {
		if !strings.HasPrefix(next.URL.String(), base.String()+"/") {
			t.Errorf("redirected to %s", next.URL)
			return http.ErrUseLastResponse
		}
		return nil
	}
	return base.String(), client
}

// browse gets an address, or posts a form to it, and returns where that ended and what is there.
func browse(t *testing.T, client *http.Client, address string, form url.Values) (*url.URL, []byte) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, strings.NewReader(form.Encode()))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Accept", "text/html")
	if form != nil {
		request.Method = http.MethodPost
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		request.Header.Set("Origin", "https://"+request.Host)
	}
	reply, err := client.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	if err != nil || reply.StatusCode != http.StatusOK {
		t.Errorf("%s: status %d (%v)", address, reply.StatusCode, err)
	}
	return reply.Request.URL, body
}

var (
	// variablePart matches what differs between the addresses of pages of one kind.
	variablePart = regexp.MustCompile(`/(runs|results|models|plans)/[^/]+`)
	// loopbackAddress matches the addresses in a text that are this test's.
	loopbackAddress = regexp.MustCompile(`https?://127\.0\.0\.1[^\s"'<>)]*`)
)

// crawl follows links from the chart to one address of each kind, and returns the kinds. It stays under base.
func crawl(t *testing.T, client *http.Client, base string) map[string]bool {
	t.Helper()
	seen := map[string]bool{"/": true}
	for queue := []string{base + "/"}; len(queue) > 0; queue = queue[1:] {
		at, body := browse(t, client, queue[0], nil)
		for _, address := range loopbackAddress.FindAll(body, -1) {
			if !bytes.HasPrefix(address, []byte(base)) {
				t.Errorf("%s names %s", at, address)
			}
		}
		if !bytes.HasPrefix(body, []byte("<!doctype html>")) {
			continue
		}
		page, _ := goquery.NewDocumentFromReader(bytes.NewReader(body))
		page.Find("[href], [src], [action], [data-png]").Each(func(_ int, e *goquery.Selection) {
			link, err := at.Parse(e.AttrOr("href", "") + e.AttrOr("src", "") + e.AttrOr("action", "") + e.AttrOr("data-png", ""))
			if err != nil || link.Host != at.Host {
				return
			}
			if !strings.HasPrefix(link.String(), base+"/") {
				t.Errorf("%s links to %s", at, link)
				return
			}
			kind := strings.TrimPrefix(link.Scheme+"://"+link.Host+link.Path, base)
			if kind = variablePart.ReplaceAllString(kind, "/$1/*"); !seen[kind+path.Ext(link.Path)] && e.AttrOr("method", "") != "post" {
				seen[kind], seen[kind+path.Ext(link.Path)], queue = true, true, append(queue, link.String())
			}
		})
	}
	return seen
}

func TestBehindATLSProxyUnderAPrefix(t *testing.T) {
	t.Parallel()
	st := storetest.Open(t, store.Options{URL: demoURL(t)})
	for name, stripsPrefix := range map[string]bool{"that it passes on": false, "that it strips": true} {
		t.Run(name, func(t *testing.T) {
			base, client := behindProxy(t, st, stripsPrefix)
			wanted := base + "/ranking?interactivity=40"
			signIn, _ := browse(t, client, wanted, nil)
			form := url.Values{"token": {servertest.AdminToken}, "next": {signIn.Query().Get("next")}}
			if at, _ := browse(t, client, base+"/signin", form); at.String() != wanted {
				t.Fatalf("signing in at %s led to %s", signIn, at)
			}

			seen := crawl(t, client, base)
			for _, kind := range []string{"/results/*", "/runs/*", "/models/*", "/chart.svg", "/chart.csv", "/upload", "/catalog"} {
				if !seen[kind] {
					t.Errorf("no link leads to %s, only to %v", kind, seen)
				}
			}
			if at, _ := browse(t, client, base+"/signout", url.Values{}); at.Path != signIn.Path {
				t.Errorf("signing out led to %s", at)
			}
		})
	}
}
