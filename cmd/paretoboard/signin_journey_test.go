package main

import (
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/oauth2-proxy/mockoidc"

	"paretoboard/server"
	"paretoboard/server/browsertest"
	"paretoboard/server/servertest"
	"paretoboard/store"
	"paretoboard/store/storetest"
)

// The provider is another site than the server, so the cookies' SameSite and the content security policy both apply.
func TestSignInThroughAProviderAndOutAgain(t *testing.T) {
	t.Parallel()
	browser := browsertest.Start(t)
	provider, err := mockoidc.Run()
	if err != nil {
		t.Fatal(err)
	}
	defer provider.Server.Close()
	settings, err := oidcFlags{
		Issuer: provider.Issuer(), ClientID: provider.ClientID, ClientSecret: provider.ClientSecret, Admin: []string{"group:engineering"}, Lifetime: time.Hour,
	}.settings()
	if err != nil {
		t.Fatal(err)
	}
	running := httptest.NewUnstartedServer(nil)
	base, _ := url.Parse("http://" + strings.Replace(running.Listener.Addr().String(), "127.0.0.1", "localhost", 1) + "/board")
	running.Config.Handler = server.New(storetest.Open(t, store.Options{}), server.Config{OIDC: settings, Private: true, BaseURL: base, Logger: servertest.Logger(t)})
	running.Start()
	defer running.Close()

	tab := browser.Open(t, browsertest.Desktop, base.String()+"/ranking?interactivity=40")
	tab.Click("#provider")
	tab.Await(`location.href.endsWith("/board/ranking?interactivity=40") && document.querySelector("a[href$='/account']")`)
	tab.Do(chromedp.Navigate(base.String() + "/tokens"))
	tab.Type("[name=name]", "nightly\r")
	tab.Await(`document.querySelector("#created code")?.innerText.startsWith("pb_")`)
	tab.Click(".admin-pages [href$='/events']")
	tab.Await(`document.querySelector("#events")?.innerText.includes("jane.doe@example.com")`)
	tab.Click("a[href$='/account']")
	tab.Await(`document.querySelector("[action$='/signout']")`)
	tab.Click("[action$='/signout'] button")
	tab.Await(`document.querySelector("#provider")`)

	// The page of the new secret answered a form, and is stepped over.
	for _, back := range []struct{ steps, page string }{{"-1", "account"}, {"-1", "events"}, {"-2", "tokens"}, {"-1", "ranking"}} {
		browsertest.Eval[chromedp.Void](tab, `history.go(`+back.steps+`)`)
		tab.Await(`location.search.startsWith("?next=%2F` + back.page + `") && document.querySelector("#provider")`)
	}
}

func TestServeRefusesWrongProviderSettings(t *testing.T) {
	isolate(t)
	const provider = "serve --oidc-issuer http://127.0.0.1:0 --oidc-client-id board "
	for line, want := range map[string]string{
		"serve --oidc-admin group:ops":              "--oidc-issuer must be",
		"serve --oidc-issuer http://provider.test":  "--oidc-issuer must be",
		"serve --oidc-issuer http://127.0.0.1:0":    "--oidc-client-id is missing",
		provider:                                    "nobody could sign in",
		provider + "--oidc-read example.com":        `--oidc-read: "example.com" is no rule`,
		provider + "--oidc-read domain:*.test":      "is no rule",
		provider + "--oidc-admin group:a,email:ana": `--oidc-admin: "email:ana" is no rule`,
		provider + "--oidc-lifetime 0s":             "a minute or more",
	} {
		command(t, line).want(exitUsage, want)
	}
}
